//! Rows whose ids are interned a batch at a time.
//!
//! The tables of ids are larger than the fast caches, and waiting for each slot in turn would cost more than parsing.
//! So a fast path stores a *pending* link, which has its form but no index yet, and notes that *gap* beside the id. For
//! a batch, all slots are then fetched at once, and the gaps are filled.
//!
//! Nothing may read a row's links, or add a row in another way, until [`Deferred::resolve`] has given the row up.

use super::{Form, Ids, Link, Row, Store};
use crate::Id;
use crate::simd::Kernel;

/// About how many ids make a batch.
const BATCH: usize = 256;

/// Where a link lacks its index: one of four arenas in the top two bits, and a position in it.
#[derive(Clone, Copy)]
pub(crate) struct Gap(u32);

impl Gap {
    const POSITION_BITS: u32 = 30;

    #[inline(always)]
    fn new(arena: u32, position: usize) -> Self {
        Self(arena << Self::POSITION_BITS | position as u32)
    }

    /// The next word of the store.
    #[inline(always)]
    pub fn next_word(store: &Store) -> Self {
        Self::new(0, store.words.len())
    }

    /// The next item of the list that is open.
    #[inline(always)]
    pub fn next_item(store: &Store) -> Self {
        Self::new(1, store.lists.len())
    }

    /// The target of the next decorated link.
    #[inline(always)]
    pub fn next_decoration(store: &Store) -> Self {
        Self::new(2, store.ids.decorations.len())
    }

    /// The id of the next row.
    #[inline(always)]
    pub fn next_row_id(deferred: &Deferred) -> Self {
        Self::new(3, deferred.rows.as_flattened().len())
    }

    #[inline(always)]
    fn fill(self, arenas: &mut [&mut [u32]; 4], index: u32) {
        let (arena, position) = (
            self.0 >> Self::POSITION_BITS,
            self.0 & ((1 << Self::POSITION_BITS) - 1),
        );
        let word = &mut arenas[arena as usize][position as usize];
        *word = Link(*word).with_index(index).0;
    }
}

/// How the mentions of one id lie in an input.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Locality {
    /// Mostly close together, so that a known UUID is still in the cache.
    Clustered,
    /// Far apart, as when elements are sorted by metaclass. Known UUIDs are then fetched ahead too.
    Scattered,
}

struct TextMention {
    /// Where it ends in [`Deferred::texts`].
    end: u32,
    gap: Gap,
}

#[derive(Default)]
pub(crate) struct Deferred {
    uuids: Vec<([u8; 16], Gap)>,
    /// Room for the hashes of part of a batch, which then give way to the handles.
    hashes: Vec<u32>,
    spellings: Vec<TextMention>,
    /// The ids of `spellings`, end to end. The next is written here, and then mentioned or discarded.
    pub texts: String,
    /// How many of `uuids` and of `spellings` belong to whole rows.
    complete: (usize, usize),
    /// Each as its id, shape and start, and whether it is a change. As plain numbers they are an arena too.
    rows: Vec<[u32; 4]>,
}

impl Deferred {
    /// Returns the pending link that the caller must store at `gap`. The UUID must not be nil.
    #[inline(always)]
    pub fn mention_uuid(&mut self, uuid: [u8; 16], form: Form, gap: Gap) -> Link {
        debug_assert!(uuid != [0; 16]);
        self.uuids.push((uuid, gap));
        Link::pending(form)
    }

    /// The same for the id that was just written to `texts`, which must be no UUID in lower or upper case.
    #[inline(always)]
    pub fn mention_text(&mut self, gap: Gap) -> Link {
        self.spellings.push(TextMention {
            end: self.texts.len() as u32,
            gap,
        });
        Link::pending(Form::Spelled)
    }

    /// Drops what was written to `texts` since the last mention.
    pub fn discard_text(&mut self) {
        self.texts
            .truncate(self.spellings.last().map_or(0, |last| last.end as usize));
    }

    /// Says that `link`, if it is pending and so the last that was mentioned, goes to `gap` after all.
    #[inline(always)]
    pub fn redirect(&mut self, link: Link, gap: Gap) {
        if link == Link::pending(Form::Spelled) {
            self.spellings
                .last_mut()
                .into_iter()
                .for_each(|last| last.gap = gap);
        } else if link.is_pending() {
            self.uuids
                .last_mut()
                .into_iter()
                .for_each(|last| last.1 = gap);
        }
    }

    #[inline(always)]
    pub fn end_row(&mut self, row: Row, is_change: bool) {
        self.rows
            .push([row.id.0, row.shape, row.start, is_change.into()]);
        self.complete = (self.uuids.len(), self.spellings.len());
    }

    /// How many mentions there are, to return to with [`Deferred::rewind`].
    #[inline(always)]
    pub fn mark(&self) -> (usize, usize) {
        (self.uuids.len(), self.spellings.len())
    }

    pub fn rewind(&mut self, (uuids, spellings): (usize, usize)) {
        self.uuids.truncate(uuids);
        self.spellings.truncate(spellings);
        self.discard_text();
    }

    /// Forgets what was mentioned since the last row ended.
    pub fn abandon_row(&mut self) {
        self.rewind(self.complete);
    }

    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.uuids.len() + self.spellings.len() >= BATCH || self.rows.len() >= BATCH
    }

    /// Fills the gaps of the whole rows and gives them up, each with whether it is a change.
    #[inline(always)]
    pub fn resolve<K: Kernel>(
        &mut self,
        kernel: K,
        store: &mut Store,
        locality: Locality,
    ) -> impl Iterator<Item = (Row, bool)> + use<'_, K> {
        self.abandon_row();
        // The ids are changed while the targets are filled in.
        let mut targets = std::mem::take(&mut store.ids.decorations.targets);
        let mut arenas = [
            &mut store.words[..],
            &mut store.lists[..],
            &mut targets[..],
            self.rows.as_flattened_mut(),
        ];
        self.hashes.resize(2 * BATCH, 0);
        let (ids, hashes) = (&mut store.ids, &mut self.hashes[..]);
        for mentions in self.uuids.chunks(hashes.len()) {
            ids.uuids.intern_all(kernel, mentions, hashes, locality);
            for ((_, gap), &handle) in mentions.iter().zip(&*hashes) {
                gap.fill(&mut arenas, handle);
            }
        }
        ids.cover_new_handles();

        if !self.spellings.is_empty() {
            intern_spellings(
                kernel,
                ids,
                &self.spellings,
                &self.texts,
                hashes,
                &mut arenas,
            );
        }

        ids.decorations.targets = targets;
        self.complete = (0, 0);
        self.abandon_row();
        self.rows.drain(..).map(|[id, shape, start, is_change]| {
            (
                Row {
                    id: Link(id),
                    shape,
                    start,
                },
                is_change != 0,
            )
        })
    }
}

/// `texts` are the ids of `spellings`, and `hashes` is a buffer.
#[inline(never)]
fn intern_spellings<K: Kernel>(
    kernel: K,
    ids: &mut Ids,
    spellings: &[TextMention],
    texts: &str,
    hashes: &mut [u32],
    arenas: &mut [&mut [u32]; 4],
) {
    let mut start = 0;
    for mentions in spellings.chunks(hashes.len()) {
        let text = |start: &mut usize, end: u32| {
            &texts[std::mem::replace(start, end as usize)..end as usize]
        };
        let mut ahead = start;
        for (mention, hash) in mentions.iter().zip(&mut *hashes) {
            *hash = ids.spellings.hash(text(&mut ahead, mention.end));
            kernel.fetch(ids.spellings.home(*hash));
        }
        for (mention, &hash) in mentions.iter().zip(&*hashes) {
            let text = text(&mut start, mention.end);
            let link = ids.intern_spelling(text, hash, || Id::from(text).uuid());
            mention.gap.fill(arenas, link.index());
        }
    }
}
