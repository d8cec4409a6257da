//! Strings, stored end to end and known by their [`TextId`].
//!
//! Invariant: a string never changes once it is closed, so any number of rows may share it.

use std::hash::{BuildHasher, Hasher};
use std::ops::Range;

use foldhash::fast::FixedState;

use super::index_table::{IndexTable, Vacancy};
use super::{TextId, TextList};

/// How many strings [`Texts::end_shared`] remembers.
const RECENT: usize = 1024;

#[derive(Clone, Default)]
pub(crate) struct Texts {
    /// A string is written here and then closed with [`Texts::end`].
    pub text: String,
    /// Where in `text` each string ends.
    pub(super) ends: Vec<u32>,
    /// A small cache of strings that may be shared: by the low bits of a hash, its high bits and
    /// the string. An entry may be out of date after a rewind, so it is checked before use.
    recent: Vec<(u32, TextId)>,
}

impl Texts {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn push(&mut self, text: &str) -> TextId {
        self.text.push_str(text);
        self.end()
    }

    /// Like [`Texts::push`], with the sharing of [`Texts::end_shared`].
    pub fn push_shared(&mut self, text: &str) -> TextId {
        self.text.push_str(text);
        self.end_shared()
    }

    /// Closes the string that was just written, and returns its number.
    #[inline(always)]
    pub fn end(&mut self) -> TextId {
        self.ends.push(self.text.len() as u32);
        TextId(self.ends.len() as u32 - 1)
    }

    /// Like [`Texts::end`], but takes a recent equal string in its place. This is for the values of
    /// unknown keys, such as `@context`, which tools tend to repeat on every element.
    pub fn end_shared(&mut self) -> TextId {
        if self.recent.is_empty() {
            self.recent.resize(RECENT, (0, TextId(u32::MAX)));
        }
        let start = self.closed_length();
        let written = &self.text.as_bytes()[start..];
        let hash = FixedState::default().hash_one(written);
        let slot = hash as usize % RECENT;
        let hash_bits = (hash >> 32) as u32;
        let (earlier_bits, earlier) = self.recent[slot];
        if earlier_bits == hash_bits
            && (earlier.0 as usize) < self.len()
            && self.bytes(earlier) == written
        {
            self.text.truncate(start);
            return earlier;
        }
        let text = self.end();
        self.recent[slot] = (hash_bits, text);
        text
    }

    #[inline]
    pub fn get(&self, text: TextId) -> &str {
        &self.text[self.span(text)]
    }

    /// The strings of a list.
    pub fn get_all<'s>(&'s self, list: TextList<'s>) -> impl ExactSizeIterator<Item = &'s str> {
        list.iter().map(|text| self.get(text))
    }

    #[inline(always)]
    pub fn bytes(&self, text: TextId) -> &[u8] {
        &self.text.as_bytes()[self.span(text)]
    }

    #[inline(always)]
    fn span(&self, TextId(index): TextId) -> Range<usize> {
        let start = index
            .checked_sub(1)
            .map_or(0, |before| self.ends[before as usize]);
        start as usize..self.ends[index as usize] as usize
    }

    /// Keeps the first `count` strings, and drops one that was not closed.
    pub(super) fn truncate(&mut self, count: usize) {
        self.ends.truncate(count);
        self.text.truncate(self.closed_length());
    }

    fn closed_length(&self) -> usize {
        self.ends.last().map_or(0, |&end| end as usize)
    }
}

/// Strings that are each stored once, and can be looked up.
#[derive(Clone)]
pub(super) struct TextSet {
    texts: Texts,
    table: IndexTable,
    hasher: FixedState,
}

impl TextSet {
    pub fn new(hasher: FixedState) -> Self {
        Self {
            texts: Texts::default(),
            table: IndexTable::new(2),
            hasher,
        }
    }

    pub fn len(&self) -> usize {
        self.texts.len()
    }

    /// The length of all its strings together.
    pub fn bytes(&self) -> usize {
        self.texts.text.len()
    }

    #[inline]
    pub fn get(&self, index: u32) -> &str {
        self.texts.get(TextId(index))
    }

    #[inline(always)]
    pub fn hash(&self, text: &[u8]) -> u32 {
        hash(&self.hasher, text)
    }

    /// Where the search for a string with this hash begins.
    #[inline(always)]
    pub fn home(&self, hash: u32) -> &u32 {
        self.table.home(hash)
    }

    pub fn find(&self, text: &str) -> Option<u32> {
        self.search(text, self.hash(text.as_bytes())).ok()
    }

    /// The string's number. A new string gets the next one.
    #[inline(always)]
    pub fn intern(&mut self, text: &str, hash: u32) -> u32 {
        if self.len() == self.table.capacity() {
            self.rebuild(self.len() + 1);
        }
        self.search(text, hash).unwrap_or_else(|vacancy| {
            let TextId(index) = self.texts.push(text);
            self.table.fill(vacancy, index);
            index
        })
    }

    #[inline(always)]
    fn search(&self, text: &str, hash: u32) -> Result<u32, Vacancy> {
        self.table.find(
            hash,
            #[inline(always)]
            |index| self.texts.bytes(TextId(index)) == text.as_bytes(),
        )
    }

    /// Makes room at once for this many more strings and bytes, if there is that much memory.
    pub fn forecast(&mut self, strings: usize, bytes: usize) {
        let capacity = self.len() + strings;
        let reserved = self
            .texts
            .text
            .try_reserve(bytes)
            .and(self.texts.ends.try_reserve(strings));
        if capacity > self.table.capacity() && reserved.and(self.table.reserve(capacity)).is_ok() {
            self.rebuild(capacity);
        }
    }

    #[cold]
    fn rebuild(&mut self, capacity: usize) {
        let entries = (0..self.len() as u32)
            .map(|index| (index, hash(&self.hasher, self.texts.bytes(TextId(index)))));
        self.table.rebuild(capacity, entries);
    }

    pub fn clear(&mut self) {
        self.texts.truncate(0);
        self.table.clear();
    }

    pub fn shrink_to_fit(&mut self) {
        self.texts.text.shrink_to_fit();
        self.texts.ends.shrink_to_fit();
    }

    pub fn size(&self) -> usize {
        self.bytes() + 4 * self.len() + self.table.size()
    }
}

#[inline(always)]
fn hash(hasher: &FixedState, bytes: &[u8]) -> u32 {
    let mut state = hasher.build_hasher();

    // The text goes in as 16-byte numbers, which needs no call. The last of them may overlap the
    // one before.
    match bytes.last_chunk() {
        Some(&last) => {
            let (earlier_blocks, _) = bytes[..bytes.len() - 1].as_chunks();
            for &block in earlier_blocks {
                state.write_u128(u128::from_le_bytes(block));
            }
            state.write_u128(u128::from_le_bytes(last));
            state.write_usize(bytes.len());
        }
        None => state.write(bytes),
    }
    state.finish() as u32
}
