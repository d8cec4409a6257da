//! Rows whose ids are interned a batch at a time.
//!
//! The table of ids is larger than the fast caches. So a fast path only asks for an id's place in it and leaves a gap,
//! and the gaps are filled once those places have arrived.

use super::{Link, Row, ShapeId, Store};
use crate::simd::Kernel;

const BATCH: usize = 96;

/// A gap is an index, with its arena in the two bits above.
const IN_WORDS: u32 = 0;
const IN_LISTS: u32 = 1 << 30;
const IN_OWN_IDS: u32 = 2 << 30;

struct Mention {
    uuid: [u8; 16],
    hash: u32,
    gap: u32,
}

#[derive(Default)]
pub(crate) struct Deferred {
    mentions: Vec<Mention>,
    /// How many of them belong to whole rows.
    complete: usize,
    /// Each with its start, and whether it is a change.
    rows: Vec<(ShapeId, u32, bool)>,
    own_ids: Vec<u32>,
}

impl Deferred {
    #[inline(always)]
    fn mention<K: Kernel>(&mut self, kernel: K, store: &Store, uuid: [u8; 16], gap: u32) {
        let hash = store.ids.hash(&uuid);
        kernel.prefetch(store.ids.home(hash));
        self.mentions.push(Mention { uuid, hash, gap });
    }

    /// Pushes the word of a reference, or of the first of a list.
    #[inline(always)]
    pub fn link<K: Kernel>(&mut self, kernel: K, store: &mut Store, uuid: [u8; 16]) {
        self.mention(kernel, store, uuid, IN_WORDS | store.words.len() as u32);
        store.words.push(0);
    }

    /// Extends the list that the last call began or extended.
    #[inline(always)]
    pub fn next_link<K: Kernel>(&mut self, kernel: K, store: &mut Store, uuid: [u8; 16]) {
        store.extend_last_list(0);
        let gap = IN_LISTS | (store.lists.len() as u32 - 1);
        // The second item moves the first from its word into the lists.
        self.mentions.last_mut().into_iter().for_each(|earlier| earlier.gap = gap - 1);
        self.mention(kernel, store, uuid, gap);
    }

    #[inline(always)]
    pub fn end_row<K: Kernel>(
        &mut self,
        kernel: K,
        store: &Store,
        id: [u8; 16],
        shape: ShapeId,
        start: u32,
        is_change: bool,
    ) {
        self.mention(kernel, store, id, IN_OWN_IDS | self.own_ids.len() as u32);
        self.end_row_with_id(Row { id: Link::NIL, shape, start }, is_change);
    }

    #[inline(always)]
    pub fn end_row_with_id(&mut self, row: Row, is_change: bool) {
        self.rows.push((row.shape, row.start, is_change));
        self.own_ids.push(row.id.0);
        self.complete = self.mentions.len();
    }

    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.mentions.len() + self.rows.len() >= BATCH
    }

    /// Fills the gaps of the whole rows and gives them up. A row that was not ended is forgotten.
    #[inline]
    pub fn resolve(&mut self, store: &mut Store) -> impl Iterator<Item = (Row, bool)> + use<'_> {
        let arenas = [&mut store.words[..], &mut store.lists[..], &mut self.own_ids[..]];
        let mentions = self.mentions[..self.complete].iter().map(|own| (&own.uuid, own.hash, own.gap));
        store
            .ids
            .intern_all(mentions, |gap, link| arenas[(gap >> 30) as usize][(gap & (IN_LISTS - 1)) as usize] = link.0);
        self.mentions.clear();
        self.complete = 0;
        let rows = self.rows.drain(..).zip(self.own_ids.drain(..));
        rows.map(|((shape, start, is_change), id)| (Row { id: Link(id), shape, start }, is_change))
    }
}
