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
            table: vec![0; FIRST_TABLE_SIZE],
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
    fn hash(&self, uuid: &[u8; 16]) -> u32 {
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

    /// The link, or else the free place in the table and the hash bits to put there.
    #[inline(always)]
    fn probe(&self, uuid: &[u8; 16]) -> Result<Link, (usize, u32)> {
        let (hash, mask) = (self.hash(uuid), self.table.len() as u32 - 1);
        let (mut place, tag) = (hash & mask, hash & !mask);
        loop {
            let entry = self.table[place as usize];
            if entry == 0 {
                return Err((place as usize, tag));
            }
            if entry & !mask == tag && self.uuids[(entry & mask) as usize] == *uuid {
                return Ok(Link(entry & mask));
            }
            place = (place + 1) & mask;
        }
    }

    #[inline(always)]
    pub fn intern(&mut self, uuid: [u8; 16]) -> Link {
        match self.probe(&uuid) {
            Ok(link) => link,
            Err(_) if uuid == [0; 16] => Link::NIL,
            Err((place, tag)) => {
                self.table[place] = tag | self.uuids.len() as u32;
                Link(self.push_handle(uuid))
            }
        }
    }

    #[inline(always)]
    fn push_handle(&mut self, uuid: [u8; 16]) -> u32 {
        self.uuids.push(uuid);
        self.rows.push(NO_ROW);
        if self.uuids.len() * 2 > self.table.len() {
            self.rebuild(vec![0; self.table.len() * 2]);
        }
        self.uuids.len() as u32 - 1
    }

    #[cold]
    fn rebuild(&mut self, table: Vec<u32>) {
        self.table = table;
        let mask = self.table.len() as u32 - 1;
        for (handle, uuid) in (0..).zip(&self.uuids).filter(|(_, uuid)| **uuid != [0; 16]) {
            let hash = self.hash(uuid);
            let mut place = hash & mask;
            while self.table[place as usize] != 0 {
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
            None => self.push_handle([0; 16]),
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
            Some(uuid) => self.probe(uuid.as_bytes()).ok(),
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
        if size > self.table.len() {
            // `vec!` takes zeroed pages from the system, but cannot report failure.
            Vec::<u32>::new().try_reserve_exact(size)?;
            self.rebuild(vec![0; size]);
        }
        Ok(())
    }

    pub fn expect(&mut self, more: usize) {
        // Without the room, the table grows step by step.
        self.reserve(more).ok();
    }

    pub fn clear(&mut self) {
        self.uuids.truncate(1);
        self.rows.truncate(1);
        self.table.fill(0);
        self.spellings.clear();
        self.texts.truncate(0);
        self.by_text.clear();
    }

    pub fn shrink_to_fit(&mut self) {
        self.uuids.shrink_to_fit();
        self.rows.shrink_to_fit();
        let enough = (self.uuids.len() * 2).next_power_of_two().max(FIRST_TABLE_SIZE);
        if self.table.len() > enough * 2 {
            self.rebuild(vec![0; enough]);
        }
    }

    pub fn size(&self) -> usize {
        let spelled = size_of_val(&self.spellings[..]) + 2 * self.texts.text.len() + 32 * self.by_text.len();
        20 * self.uuids.len() + 4 * self.table.len() + spelled
    }
}
