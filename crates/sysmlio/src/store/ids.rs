//! Interns ids. An id gets its [`IdNumber`] when it is first seen, as an element or as a reference,
//! so a reference to a later element needs no second pass. The number leads to the element's row
//! once that has been read.
//!
//! Invariants:
//! - All spellings of one UUID have one number. The [`Link`] remembers the spelling.
//! - Number 0 is the nil UUID, which never has a row.
//! - Outside of interning, `rows` has one entry for each number.

use foldhash::fast::FixedState;
use uuid::Uuid;

use super::capacity::reserve;
use super::decorations::{Decorations, ID_MARK};
use super::texts::TextSet;
use super::uuids::Uuids;
use super::{Form, Link, MaybeRow, RowId};
use crate::base::id::Spelling;
use crate::base::json_text::is_same_value;
use crate::base::simd::{Kernel, UuidText};
use crate::{Error, Id};

/// The number of an id in its store. All spellings of one UUID have the same.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(crate) struct IdNumber(u32);

impl IdNumber {
    /// The number of the nil UUID, and of a reference that names no id.
    pub const NIL: Self = Self(0);

    #[inline(always)]
    pub(super) fn new(number: u32) -> Self {
        Self(number)
    }

    /// The position, for tables that have an entry for each id.
    #[inline(always)]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone)]
pub(crate) struct Ids {
    pub(super) uuids: Uuids,
    /// By id number, the element's row.
    rows: Vec<MaybeRow>,
    /// The ids whose text must be kept: those that are not UUIDs, and UUIDs in mixed case.
    pub(super) spellings: TextSet,
    /// The id number of each of `spellings`.
    spelled_numbers: Vec<IdNumber>,
    pub decorations: Decorations,
}

impl Ids {
    pub fn new(seed: u64) -> Self {
        let hasher = FixedState::with_seed(seed);
        Self {
            uuids: Uuids::new(&hasher),
            rows: vec![MaybeRow::NONE],
            spellings: TextSet::new(hasher.clone()),
            spelled_numbers: Vec::new(),
            decorations: Decorations::new(hasher),
        }
    }

    /// How many id numbers there are, that of the nil UUID included.
    pub fn count(&self) -> usize {
        self.rows.len()
    }

    /// How near it is to [`Link::LIMIT`], counted in indexes. The text of ids may be eight times
    /// that long.
    pub(super) fn fullness(&self) -> usize {
        let text_bytes = self.spellings.bytes().max(self.decorations.pattern_size());
        self.count()
            .max(self.spellings.len())
            .max(self.decorations.len())
            .max(text_bytes / 8)
    }

    /// By id number, whether it belongs to an element or is that of the nil UUID.
    pub(super) fn resolved_by_number(&self) -> Vec<bool> {
        let mut is_resolved: Vec<_> = self.rows.iter().map(|&row| row != MaybeRow::NONE).collect();
        is_resolved[0] = true;
        is_resolved
    }

    #[inline]
    pub fn intern_uuid(&mut self, uuid: &[u8; 16]) -> Link {
        if *uuid == [0; 16] {
            return Link::NIL;
        }
        let number = self.uuids.intern(uuid);
        self.cover_new_numbers();
        Link::new(Form::Plain, number)
    }

    /// Starts to fetch what [`Ids::intern_uuid`] will need for this UUID.
    #[cfg(feature = "xmi")]
    #[inline(always)]
    pub fn prefetch_uuid<K: Kernel>(&self, kernel: K, uuid: &[u8; 16]) {
        self.uuids.prefetch(kernel, uuid);
    }

    /// Gives each number that was added to `uuids` its entry in `rows`.
    #[inline]
    pub(super) fn cover_new_numbers(&mut self) {
        self.rows.resize(self.uuids.by_number.len(), MaybeRow::NONE);
    }

    #[inline]
    pub fn intern_id(&mut self, id: Id<'_>) -> Link {
        match id.spelling() {
            Spelling::LowerCase(uuid) => self.intern_uuid(uuid.as_bytes()),
            Spelling::UpperCase(uuid) => {
                Link::new(Form::UpperCase, self.intern_uuid(uuid.as_bytes()).index())
            }
            Spelling::MixedCase(text) | Spelling::Text(text) => {
                self.intern_spelling(text, self.spellings.hash(text.as_bytes()), || id.uuid())
            }
        }
    }

    /// Interns an id that is known not to be a UUID in lower or upper case. `uuid` is called only
    /// for a new one.
    #[inline(always)]
    pub(super) fn intern_spelling(
        &mut self,
        text: &str,
        hash: u32,
        uuid: impl FnOnce() -> Option<Uuid>,
    ) -> Link {
        let index = self.spellings.intern(text, hash);
        if index as usize == self.spelled_numbers.len() {
            let number = match uuid() {
                Some(uuid) => IdNumber(self.intern_uuid(uuid.as_bytes()).index()),
                None => self.push_number_without_uuid(),
            };
            self.spelled_numbers.push(number);
        }
        Link::new(Form::Spelled, index)
    }

    fn push_number_without_uuid(&mut self) -> IdNumber {
        self.uuids.by_number.push([0; 16]);
        self.rows.push(MaybeRow::NONE);
        IdNumber(self.rows.len() as u32 - 1)
    }

    /// The id of an element, for which the nil UUID is an id like any other.
    pub fn intern_element_id(&mut self, id: Id<'_>) -> Link {
        self.intern_id(id.as_element_id())
    }

    /// Interns a link of another store.
    pub fn adopt(&mut self, other: &Ids, link: Link) -> Link {
        let target = self.intern_id(other.id(link));
        let Some(pattern) = other.decorations.pattern(link) else {
            return target;
        };
        let pattern = self
            .decorations
            .intern_pattern(other.decorations.text(pattern));
        self.decorations.decorate(target, pattern)
    }

    /// Gives this store a decorated link if `other` has any. A writer makes simpler plans for a store
    /// that has none, and those must still hold when links of `other` come.
    pub fn expect_decorations_of(&mut self, other: &Ids) {
        if other.decorations.len() > 0 {
            self.adopt(other, Link::new(Form::Decorated, 0));
        }
    }

    /// The number of the id that `link` names, whatever its form.
    #[inline(always)]
    pub fn number(&self, link: Link) -> IdNumber {
        if let Some(number) = link.direct_id_number() {
            return number;
        }
        let target = self.decorations.target(link);
        if target.form() == Form::Spelled {
            self.spelled_numbers[target.index() as usize]
        } else {
            IdNumber(target.index())
        }
    }

    /// The UUID with this number, or zeroes for an id that is not a UUID.
    #[inline(always)]
    pub fn uuid(&self, number: IdNumber) -> &[u8; 16] {
        &self.uuids.by_number[number.index()]
    }

    /// The UUID of a link that is known to be [`Form::Plain`].
    #[inline(always)]
    pub fn plain_uuid(&self, link: Link) -> &[u8; 16] {
        debug_assert!(link.is_plain());
        self.uuid(IdNumber(link.index()))
    }

    /// The id that `link` names, as it was written.
    #[inline(always)]
    pub fn id(&self, link: Link) -> Id<'_> {
        let target = self.decorations.target(link);
        let uuid = || Uuid::from_bytes(*self.uuid(IdNumber(target.index())));
        Id::spelled(match target.form() {
            Form::Plain | Form::Decorated => Spelling::LowerCase(uuid()),
            Form::UpperCase => Spelling::UpperCase(uuid()),
            Form::Spelled if *self.uuid(self.number(target)) == [0; 16] => {
                Spelling::Text(self.spellings.get(target.index()))
            }
            Form::Spelled => Spelling::MixedCase(self.spellings.get(target.index())),
        })
    }

    /// The id that a reference names. A reference by name alone, such as `{"@ref": …}`, has none.
    #[inline]
    pub fn target_id(&self, link: Link) -> Option<Id<'_>> {
        (self.number(link) != IdNumber::NIL).then(|| self.id(link))
    }

    /// Whether a reference gives no id at all, not even the nil UUID.
    pub fn is_without_id(&self, link: Link) -> bool {
        let lacks_id_mark = |pattern| !self.decorations.text(pattern).contains(ID_MARK);
        self.number(link) == IdNumber::NIL
            && self.decorations.pattern(link).is_some_and(lacks_id_mark)
    }

    /// Whether a link of this store and one of `other` name the same id, or name none and are
    /// written alike.
    pub fn same_target(&self, link: Link, other: &Ids, other_link: Link) -> bool {
        match (self.target_id(link), other.target_id(other_link)) {
            (None, None) => self.same_json(link, other, other_link),
            (id, other_id) => id == other_id,
        }
    }

    /// Whether what [`Ids::json`] gives for the two is one value.
    pub(super) fn same_json(&self, link: Link, other: &Ids, other_link: Link) -> bool {
        match (self.json(link), other.json(other_link)) {
            (Some(json), Some(other_json)) => is_same_value(&json, &other_json),
            (json, other_json) => json == other_json,
        }
    }

    /// The whole reference as compact JSON, if it has more to it than `@id`.
    pub fn json(&self, link: Link) -> Option<String> {
        let pattern = self.decorations.text(self.decorations.pattern(link)?);
        Some(pattern.replace(ID_MARK, self.id(link).text(&mut [0; 36])))
    }

    /// Appends what [`Ids::json`] gives, without allocating.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    #[cfg_attr(target_family = "wasm", inline(never))]
    pub fn write_json<K: Kernel>(&self, kernel: K, link: Link, out: &mut Vec<u8>) {
        let Some(pattern) = self.decorations.pattern(link) else {
            return;
        };
        let mut buffer = [0; 36];
        let id = self.text(kernel, link, &mut buffer);
        // Patterns are short, where this beats a search that is made for long texts.
        let mut pieces = self
            .decorations
            .text(pattern)
            .as_bytes()
            .split(|&byte| byte == ID_MARK as u8);
        out.extend_from_slice(pieces.next().unwrap_or_default());
        for piece in pieces {
            out.extend_from_slice(id);
            out.extend_from_slice(piece);
        }
    }

    /// The link's id as it was written, for the writers' hot loops.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    #[cfg_attr(target_family = "wasm", inline(never))]
    pub fn text<'a, K: Kernel>(
        &'a self,
        kernel: K,
        link: Link,
        buffer: &'a mut UuidText,
    ) -> &'a [u8] {
        let target = self.decorations.target(link);
        if target.form() == Form::Spelled {
            return self.spellings.get(target.index()).as_bytes();
        }
        *buffer = kernel.format_uuid(self.uuid(IdNumber(target.index())));
        if target.form() == Form::UpperCase {
            buffer.make_ascii_uppercase();
        }
        buffer
    }

    /// A link to this id, if the id has been seen. It may have another spelling.
    pub fn find(&self, id: Id<'_>) -> Option<Link> {
        let id = id.as_element_id();
        match (id.uuid(), id.spelling()) {
            (Some(uuid), _) => self
                .uuids
                .find(uuid.as_bytes())
                .map(|number| Link::new(Form::Plain, number)),
            (None, Spelling::Text(text)) => self
                .spellings
                .find(text)
                .map(|index| Link::new(Form::Spelled, index)),
            (None, _) => None,
        }
    }

    /// The row of the element that `link` leads to, if there is one.
    #[inline(always)]
    pub fn row(&self, link: Link) -> Option<RowId> {
        self.rows[self.number(link).index()].get()
    }

    /// Gives the id this row and returns `None`. If the id has a row already, it returns that one
    /// instead.
    #[inline(always)]
    pub fn claim_row(&mut self, link: Link, row: RowId) -> Option<RowId> {
        debug_assert_eq!(self.rows.len(), self.uuids.by_number.len());
        let number = self.number(link);
        let known = &mut self.rows[number.index()];
        if let Some(earlier) = known.get() {
            return Some(earlier);
        }
        if number != IdNumber::NIL {
            *known = row.into();
        }
        None
    }

    /// Says which row has this id. It does nothing for an element without an id.
    #[inline(always)]
    pub(super) fn set_row(&mut self, link: Link, row: MaybeRow) {
        let number = self.number(link);
        if number != IdNumber::NIL {
            self.rows[number.index()] = row;
        }
    }

    /// Makes room for this many more ids.
    pub fn reserve(&mut self, more: usize) -> Result<(), Error> {
        reserve(&mut self.uuids.by_number, more)?;
        reserve(&mut self.rows, more)?;
        Ok(self.uuids.table.reserve(self.count() + more)?)
    }

    /// Grows the tables at once for `more` more ids, if there is room. They are taken to be UUIDs
    /// or other texts in the same proportion as so far. `spare` is the most that [`Ids::reserve`]
    /// will be asked for.
    pub fn forecast(&mut self, more: usize, spare: usize) {
        let growth = more as f64 / self.count() as f64;
        let expected = |so_far: usize| (so_far as f64 * growth) as usize;
        self.spellings.forecast(
            expected(self.spellings.len()),
            expected(self.spellings.bytes()),
        );

        let capacity = self.count() + more;
        let has_uuids = self.spellings.len() + 1 < self.count();
        let room = more + more / 4 + spare;
        let is_reserved = self.uuids.by_number.try_reserve(room).is_ok()
            && self.rows.try_reserve(room).is_ok()
            && self.uuids.table.reserve(capacity).is_ok();
        if is_reserved && has_uuids && capacity > self.uuids.table.capacity() {
            self.uuids.rebuild(capacity);
        }
    }

    /// Forgets every id, and keeps the patterns.
    pub fn clear(&mut self) {
        self.uuids.by_number.truncate(1);
        self.uuids.table.clear();
        self.rows.truncate(1);
        self.spellings.clear();
        self.spelled_numbers.clear();
        self.decorations.truncate(0);
    }

    pub fn shrink_to_fit(&mut self) {
        self.uuids.shrink_to_fit();
        self.rows.shrink_to_fit();
        self.spellings.shrink_to_fit();
        self.spelled_numbers.shrink_to_fit();
        self.decorations.shrink_to_fit();
    }

    /// About how many bytes it uses.
    pub fn size(&self) -> usize {
        let spelled = self.spellings.size() + size_of_val(&self.spelled_numbers[..]);
        let decorated = self.decorations.size();
        (size_of::<Uuid>() + size_of::<MaybeRow>()) * self.count()
            + self.uuids.table.size()
            + spelled
            + decorated
    }
}
