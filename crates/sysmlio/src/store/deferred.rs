//! Batched interning: rows whose ids are looked up a batch at a time.
//!
//! The table of ids is larger than the fast caches, so each lookup waits for memory, and waiting
//! for each in turn would cost more than parsing. So a fast path does not look an id up when it
//! reads it. It stores a *pending* link, which has its [`Form`] but no index yet, and notes the id
//! together with the place of that link, its *gap*.
//!
//! Say that two elements have been read: `A` with the owner `B`, and `B` with the members `A` and
//! `C`.
//!
//! ```text
//! row ids  [?, ?]               mentions  A for row id 0
//! words    [?, list at 0]                 B for word 0
//! lists    [2 items, ?, ?]                B for row id 1
//!                                         A for list item 1
//!                                         C for list item 2
//! ```
//!
//! [`Deferred::resolve`] hashes all five mentions and prefetches their slots, so that the waits
//! overlap. It then interns them in order, here as A = 1, B = 2 and C = 3, writes each number into
//! its gap, and gives up the rows:
//!
//! ```text
//! row ids  [1, 2]
//! words    [2, list at 0]
//! lists    [2 items, 1, 3]
//! ```
//!
//! Invariants: every pending link has exactly one gap that leads to it. Nothing may read a row's
//! links, or add a row in another way, until [`Deferred::resolve`] has given that row up.

use super::{Form, Ids, Link, Origin, Row, ShapeId, Store, Word, WordIndex};
use crate::Id;
use crate::base::simd::Kernel;

/// About how many mentions make a batch: enough to overlap the waits, and few enough that a
/// prefetched slot is still in the cache when its turn comes.
const BATCH: usize = 256;

/// The arrays in which a pending link may lie.
#[derive(Clone, Copy)]
enum Arena {
    Words,
    Lists,
    DecorationTargets,
    RowIds,
}

/// Those arrays, by [`Arena`].
type Arenas<'a> = [&'a mut [Word]; 4];

/// The place of a pending link: its [`Arena`] in the top two bits, and its position there in the
/// rest.
#[derive(Clone, Copy)]
pub(crate) struct Gap(u32);

impl Gap {
    const POSITION_BITS: u32 = 30;

    #[inline(always)]
    fn new(arena: Arena, position: usize) -> Self {
        debug_assert!(position < 1 << Self::POSITION_BITS);
        Self((arena as u32) << Self::POSITION_BITS | position as u32)
    }

    /// The next word of the store.
    #[inline(always)]
    pub fn next_word(store: &Store) -> Self {
        Self::new(Arena::Words, store.words.len())
    }

    /// The next item of the list that is open.
    #[inline(always)]
    pub fn next_item(store: &Store) -> Self {
        Self::new(Arena::Lists, store.lists.len())
    }

    /// The target of the next decorated link.
    #[inline(always)]
    pub fn next_decoration(store: &Store) -> Self {
        Self::new(Arena::DecorationTargets, store.ids.decorations.len())
    }

    /// The id of the next row.
    #[inline(always)]
    pub fn next_row_id(deferred: &Deferred) -> Self {
        Self::new(Arena::RowIds, deferred.row_ids.len())
    }

    /// The number of its [`Arena`]. Indexing by it needs no branch, which could not be predicted.
    #[inline(always)]
    fn arena(self) -> usize {
        (self.0 >> Self::POSITION_BITS) as usize
    }

    #[inline(always)]
    fn position(self) -> usize {
        (self.0 & ((1 << Self::POSITION_BITS) - 1)) as usize
    }

    /// Gives the pending link at this place its index.
    #[inline(always)]
    fn fill(self, arenas: &mut Arenas, index: u32) {
        let word = &mut arenas[self.arena()][self.position()];
        *word = word.link().with_index(index).into();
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

/// A mention of an id that is not a UUID in lower or upper case.
struct TextMention {
    /// Where the id ends in [`Deferred::texts`]. It begins where the one before it ends.
    end: u32,
    gap: Gap,
}

/// How many mentions of each kind there are.
#[derive(Clone, Copy, Default)]
pub(crate) struct MentionCount {
    uuids: usize,
    texts: usize,
}

/// A row without its id, which lies in an arena of its own so that a [`Gap`] can lead to it.
struct PendingRow {
    shape: ShapeId,
    start: WordIndex,
    origin: Origin,
}

/// The rows of the present batch, and the ids that they mention.
#[derive(Default)]
pub(crate) struct Deferred {
    uuid_mentions: Vec<([u8; 16], Gap)>,
    text_mentions: Vec<TextMention>,
    /// The ids of `text_mentions`, end to end. The next id is written here, and then mentioned or
    /// discarded.
    pub texts: String,
    /// How many mentions belong to rows that have ended.
    ended: MentionCount,
    rows: Vec<PendingRow>,
    /// The id of each of `rows`.
    row_ids: Vec<Word>,
    /// Room for the hashes of the mentions, which interning replaces by their indexes.
    scratch: Vec<u32>,
}

impl Deferred {
    /// Returns the pending link that the caller must store at `gap`. The UUID must not be nil.
    #[inline(always)]
    pub fn mention_uuid(&mut self, uuid: [u8; 16], form: Form, gap: Gap) -> Link {
        debug_assert!(uuid != [0; 16]);
        debug_assert!(matches!(form, Form::Plain | Form::UpperCase));
        self.uuid_mentions.push((uuid, gap));
        Link::pending(form)
    }

    /// The same for the id that was just written to `texts`, which must not be a UUID in lower or
    /// upper case.
    #[inline(always)]
    pub fn mention_text(&mut self, gap: Gap) -> Link {
        self.text_mentions.push(TextMention {
            end: self.texts.len() as u32,
            gap,
        });
        Link::pending(Form::Spelled)
    }

    /// Drops what was written to `texts` since the last mention.
    pub fn discard_text(&mut self) {
        let end = self
            .text_mentions
            .last()
            .map_or(0, |last| last.end as usize);
        self.texts.truncate(end);
    }

    /// Says that `link`, which was the last to be read, goes to `gap` after all. The first item of
    /// a list needs this once a second follows.
    #[inline(always)]
    pub fn redirect(&mut self, link: Link, gap: Gap) {
        if link == Link::pending(Form::Spelled) {
            if let Some(last) = self.text_mentions.last_mut() {
                last.gap = gap;
            }
        } else if link.is_pending()
            && let Some((_, last_gap)) = self.uuid_mentions.last_mut()
        {
            *last_gap = gap;
        }
    }

    /// Adds a row to the batch.
    #[inline(always)]
    pub fn end_row(&mut self, row: Row, origin: Origin) {
        self.row_ids.push(row.id.into());
        self.rows.push(PendingRow {
            shape: row.shape,
            start: row.start,
            origin,
        });
        self.ended = self.mark();
    }

    /// How many mentions there are, to return to with [`Deferred::rewind`].
    #[inline(always)]
    pub fn mark(&self) -> MentionCount {
        MentionCount {
            uuids: self.uuid_mentions.len(),
            texts: self.text_mentions.len(),
        }
    }

    /// Forgets what was mentioned since `mark`.
    pub fn rewind(&mut self, mark: MentionCount) {
        self.uuid_mentions.truncate(mark.uuids);
        self.text_mentions.truncate(mark.texts);
        self.discard_text();
    }

    /// Forgets what was mentioned since the last row ended.
    pub fn abandon_row(&mut self) {
        self.rewind(self.ended);
    }

    /// Whether it is time to [`resolve`](Deferred::resolve).
    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.uuid_mentions.len() + self.text_mentions.len() >= BATCH || self.rows.len() >= BATCH
    }

    /// Whether it has no row.
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// Fills the gaps of the rows that have ended, and gives those rows up, each with its origin.
    #[inline(always)]
    pub fn resolve<K: Kernel>(
        &mut self,
        kernel: K,
        store: &mut Store,
        locality: Locality,
    ) -> impl Iterator<Item = (Row, Origin)> + use<'_, K> {
        self.abandon_row();
        // The targets are part of the ids, which interning borrows. So they are taken out for that
        // time.
        let mut decoration_targets = std::mem::take(&mut store.ids.decorations.targets);
        let mut arenas: Arenas = [
            &mut store.words,
            &mut store.lists,
            &mut decoration_targets,
            &mut self.row_ids,
        ];
        let ids = &mut store.ids;
        self.scratch.resize(2 * BATCH, 0);
        let scratch = &mut self.scratch[..];

        // One row may have any number of mentions, so a batch can be longer than the scratch space.
        for mentions in self.uuid_mentions.chunks(scratch.len()) {
            ids.uuids.intern_all(kernel, mentions, scratch, locality);
            for ((_, gap), &id_number) in mentions.iter().zip(&*scratch) {
                gap.fill(&mut arenas, id_number);
            }
        }
        ids.cover_new_numbers();
        if !self.text_mentions.is_empty() {
            intern_texts(
                kernel,
                ids,
                &self.text_mentions,
                &self.texts,
                scratch,
                &mut arenas,
            );
        }

        ids.decorations.targets = decoration_targets;
        self.ended = MentionCount::default();
        self.abandon_row();
        self.rows
            .drain(..)
            .zip(self.row_ids.drain(..))
            .map(|(pending, id)| {
                debug_assert!(!id.link().is_pending());
                let row = Row {
                    id: id.link(),
                    shape: pending.shape,
                    start: pending.start,
                };
                (row, pending.origin)
            })
    }
}

/// Interns the ids in `texts` and fills their gaps. As for UUIDs, a first pass fetches the slots.
#[inline(never)]
fn intern_texts<K: Kernel>(
    kernel: K,
    ids: &mut Ids,
    all_mentions: &[TextMention],
    texts: &str,
    hashes: &mut [u32],
    arenas: &mut Arenas,
) {
    let mut hashed_up_to = 0;
    let mut interned_up_to = 0;
    for mentions in all_mentions.chunks(hashes.len()) {
        for (mention, hash) in mentions.iter().zip(&mut *hashes) {
            let text = &texts.as_bytes()[hashed_up_to..mention.end as usize];
            hashed_up_to = mention.end as usize;
            *hash = ids.spellings.hash(text);
            kernel.fetch(ids.spellings.home(*hash));
        }
        for (mention, &hash) in mentions.iter().zip(&*hashes) {
            let text = &texts[interned_up_to..mention.end as usize];
            interned_up_to = mention.end as usize;
            let link = ids.intern_spelling(text, hash, || Id::from(text).uuid());
            mention.gap.fill(arenas, link.index());
        }
    }
}
