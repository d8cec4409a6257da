//! Interning of ids. An id gets its number when first seen, as an element or as a reference, so that forward
//! references need no second pass.

use foldhash::fast::FixedState;
use uuid::Uuid;

use super::{Map, Texts};
use crate::{Error, Id};

/// One mention of an id: a handle, or an index into the spellings when it is no plain lower-case UUID.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(crate) struct Link(pub u32);

impl Link {
    /// The nil UUID, which stands for "unset".
    pub const NIL: Link = Link(0);
    const SPELLED: u32 = 1 << 30;

    #[inline(always)]
    pub fn is_plain(self) -> bool {
        self.0 & Self::SPELLED == 0
    }
}

#[derive(Clone, Copy)]
struct Spelling {
    handle: u32,
    /// The id as written, unless that is its plain form.
    text: Option<u32>,
    /// The whole reference, when it has more to it than `@id`.
    json: Option<u32>,
}

const NO_ROW: u32 = u32::MAX;
/// Not zero, because a page of zeroes that is first read and then written faults twice.
const FREE: u32 = u32::MAX;
const FIRST_TABLE_SIZE: usize = 1 << 10;

#[derive(Clone)]
pub(crate) struct Ids {
    /// By handle. Zero for the nil UUID and for ids that are no UUIDs.
    uuids: Vec<[u8; 16]>,
    rows: Vec<u32>,
    /// Open addressing. An entry is a handle, with hash bits above it that spare most comparisons.
    table: Vec<u32>,
    seeds: [u64; 2],
    spellings: Vec<Spelling>,
    texts: Texts,
    by_text: Map<Box<str>, Link>,
}

impl Ids {
    pub fn new(seed: u64) -> Self {
        let hasher = FixedState::with_seed(seed);
        Self {
            uuids: vec![[0; 16]],
            rows: vec![NO_ROW],
            table: vec![FREE; FIRST_TABLE_SIZE],
            seeds: [1u64, 2].map(|salt| std::hash::BuildHasher::hash_one(&hasher, salt)),
            spellings: Vec::new(),
            texts: Texts::default(),
            by_text: Map::with_hasher(hasher),
        }
    }

    /// One more than the highest handle.
    pub fn handles(&self) -> usize {
        self.uuids.len()
    }

    pub fn len(&self) -> usize {
        self.uuids.len().max(self.spellings.len()).max(self.texts.text.len() / 4)
    }

    pub fn all_plain(&self) -> bool {
        self.spellings.is_empty()
    }

    pub fn all_have_rows(&self) -> bool {
        !self.rows[1..].contains(&NO_ROW)
    }

    #[inline(always)]
    pub fn hash(&self, uuid: &[u8; 16]) -> u32 {
        let bits = u128::from_le_bytes(*uuid);
        let (low, high) = (bits as u64 ^ self.seeds[0], (bits >> 64) as u64 ^ self.seeds[1]);
        // WebAssembly has no 128-bit product.
        let mixed = if cfg!(target_pointer_width = "64") {
            let product = u128::from(low) * u128::from(high);
            product as u64 ^ (product >> 64) as u64
        } else {
            let cross = |a: u64, b: u64| (a & 0xffff_ffff) * (b >> 32);
            (cross(low, high) ^ cross(high, low).rotate_left(32)).wrapping_add(low ^ high.rotate_left(17))
        };
        (mixed.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32
    }

    /// Where the search for an id with this hash begins.
    #[inline(always)]
    pub fn home(&self, hash: u32) -> *const u8 {
        self.table.as_ptr().wrapping_add(hash as usize & (self.table.len() - 1)).cast()
    }

    pub fn intern(&mut self, uuid: [u8; 16]) -> Link {
        let mut link = Link::NIL;
        self.intern_all([(&uuid, self.hash(&uuid), ())].into_iter(), |(), found| link = found);
        link
    }

    /// Interns ids whose hashes are known, and gives each one's link to `put`.
    #[inline(always)]
    pub fn intern_all<'a, T>(
        &mut self,
        mut ids: impl ExactSizeIterator<Item = (&'a [u8; 16], u32, T)>,
        mut put: impl FnMut(T, Link),
    ) {
        while ids.len() > 0 {
            self.grow_for(1);
            let (table, uuids) = (&mut self.table[..], &mut self.uuids);
            for (uuid, hash, destination) in ids.by_ref().take(table.len() / 2 - uuids.len()) {
                let link = probe(table, uuids, uuid, hash).unwrap_or_else(|(place, tag)| {
                    if *uuid == [0; 16] {
                        return Link::NIL;
                    }
                    table[place] = tag | uuids.len() as u32;
                    uuids.push(*uuid);
                    Link(uuids.len() as u32 - 1)
                });
                put(destination, link);
            }
        }
        self.rows.resize(self.uuids.len(), NO_ROW);
    }

    /// Keeps the table at most half full.
    #[inline(always)]
    fn grow_for(&mut self, more: usize) {
        if (self.uuids.len() + more) * 2 > self.table.len() {
            self.rebuild(self.table.len() * 2);
        }
    }

    fn push_handle_without_uuid(&mut self) -> u32 {
        self.grow_for(1);
        self.uuids.push([0; 16]);
        self.rows.push(NO_ROW);
        self.uuids.len() as u32 - 1
    }

    #[cold]
    fn rebuild(&mut self, size: usize) {
        self.table.clear();
        self.table.resize(size, FREE);
        let mask = size as u32 - 1;
        for (handle, uuid) in (0..).zip(&self.uuids).filter(|(_, uuid)| **uuid != [0; 16]) {
            let hash = self.hash(uuid);
            let mut place = hash & mask;
            while self.table[place as usize] != FREE {
                place = (place + 1) & mask;
            }
            self.table[place as usize] = hash & !mask | handle;
        }
    }

    pub fn intern_id(&mut self, id: Id<'_>) -> Link {
        let Some(text) = id.spelling() else { return self.intern(id.uuid().unwrap_or_default().into_bytes()) };
        if let Some(&link) = self.by_text.get(text) {
            return link;
        }
        let handle = match id.uuid() {
            Some(uuid) => self.intern(uuid.into_bytes()).0,
            None => self.push_handle_without_uuid(),
        };
        let spelling = Spelling { handle, text: Some(self.texts.push(text)), json: None };
        let link = self.push_spelling(spelling);
        self.by_text.insert(text.into(), link);
        link
    }

    /// The id of an element, for which the nil UUID is an id like any other.
    pub fn intern_own(&mut self, id: Id<'_>) -> Link {
        self.intern_id(id.as_own())
    }

    /// A link to the same element that also keeps the reference's whole JSON text.
    pub fn decorate(&mut self, link: Link, json: &str) -> Link {
        let spelling = Spelling { json: Some(self.texts.push(json)), ..self.spelling(link) };
        self.push_spelling(spelling)
    }

    fn push_spelling(&mut self, spelling: Spelling) -> Link {
        self.spellings.push(spelling);
        Link(Link::SPELLED | (self.spellings.len() as u32 - 1))
    }

    /// Interns a link of another store.
    pub fn adopt(&mut self, other: &Ids, link: Link) -> Link {
        let own = self.intern_id(other.id(link));
        other.json(link).map_or(own, |json| self.decorate(own, json))
    }

    #[inline(always)]
    fn spelling(&self, link: Link) -> Spelling {
        if link.is_plain() {
            Spelling { handle: link.0, text: None, json: None }
        } else {
            self.spellings[(link.0 ^ Link::SPELLED) as usize]
        }
    }

    /// The same number for every spelling of one id, and 0 for none.
    #[inline(always)]
    pub fn handle(&self, link: Link) -> u32 {
        self.spelling(link).handle
    }

    #[inline(always)]
    pub fn plain_uuid(&self, link: Link) -> &[u8; 16] {
        &self.uuids[link.0 as usize]
    }

    #[inline]
    pub fn id(&self, link: Link) -> Id<'_> {
        let spelling = self.spelling(link);
        let uuid = Uuid::from_bytes(self.uuids[spelling.handle as usize]);
        let is_uuid = !uuid.is_nil() || spelling.handle == 0;
        Id::from_parts(is_uuid.then_some(uuid), spelling.text.map(|index| self.texts.get(index)))
    }

    pub fn json(&self, link: Link) -> Option<&str> {
        self.spelling(link).json.map(|index| self.texts.get(index))
    }

    pub fn find(&self, id: Id<'_>) -> Option<Link> {
        let id = id.as_own();
        match id.uuid() {
            Some(uuid) => probe(&self.table, &self.uuids, uuid.as_bytes(), self.hash(uuid.as_bytes())).ok(),
            None => self.by_text.get(id.spelling()?).copied(),
        }
    }

    #[inline(always)]
    pub fn row(&self, link: Link) -> Option<u32> {
        Some(self.rows[self.handle(link) as usize]).filter(|&row| row != NO_ROW)
    }

    #[inline(always)]
    pub fn set_row(&mut self, link: Link, row: Option<u32>) {
        let handle = self.handle(link);
        if handle != 0 {
            self.rows[handle as usize] = row.unwrap_or(NO_ROW);
        }
    }

    pub fn reserve(&mut self, more: usize) -> Result<(), Error> {
        self.uuids.try_reserve(more)?;
        self.rows.try_reserve(more)?;
        let size = ((self.uuids.len() + more) * 2).next_power_of_two();
        Ok(self.table.try_reserve_exact(size.saturating_sub(self.table.len()))?)
    }

    /// Grows the table at once for this many ids in all, if there is room for it.
    pub fn expect(&mut self, ids: usize) {
        let size = (ids * 2).next_power_of_two();
        if size > self.table.len() && self.table.try_reserve_exact(size - self.table.len()).is_ok() {
            self.rebuild(size);
        }
    }

    pub fn clear(&mut self) {
        self.uuids.truncate(1);
        self.rows.truncate(1);
        self.table.fill(FREE);
        self.spellings.clear();
        self.texts.truncate(0);
        self.by_text.clear();
    }

    pub fn shrink_to_fit(&mut self) {
        self.uuids.shrink_to_fit();
        self.rows.shrink_to_fit();
        let enough = (self.uuids.len() * 2).next_power_of_two().max(FIRST_TABLE_SIZE);
        if self.table.len() > enough * 2 {
            self.rebuild(enough);
        }
        self.table.shrink_to_fit();
    }

    pub fn size(&self) -> usize {
        let spelled = size_of_val(&self.spellings[..]) + 2 * self.texts.text.len() + 32 * self.by_text.len();
        20 * self.uuids.len() + 4 * self.table.len() + spelled
    }
}

/// The link, or else the free place in the table and the hash bits to put there.
#[inline(always)]
fn probe(table: &[u32], uuids: &[[u8; 16]], uuid: &[u8; 16], hash: u32) -> Result<Link, (usize, u32)> {
    let mask = table.len() as u32 - 1;
    let (mut place, tag) = (hash & mask, hash & !mask);
    loop {
        let entry = table[place as usize];
        // With other hash bits, this is no handle.
        if uuids.get((entry ^ tag) as usize).is_some_and(|own| own == uuid) {
            return Ok(Link(entry ^ tag));
        }
        if entry == FREE {
            return Err((place as usize, tag));
        }
        place = (place + 1) & mask;
    }
}
