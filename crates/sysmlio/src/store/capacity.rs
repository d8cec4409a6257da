//! Grows the store. Fresh pages cost about as much as parsing, so each arena should be allocated
//! only once.
//!
//! Invariant: [`Store::make_room`] comes before anything is added. So no index can overflow its
//! bits, and running out of memory is mostly an error and not an abort.

use std::collections::TryReserveError;

use super::{Link, Store};
use crate::{Error, ErrorKind};

/// The arenas of values are indexed by 30 bits, which leaves two for tags. Ids have one bit less.
const CAPACITY: usize = 1 << 30;
/// A forecast reserves no more items than this in any arena, since an input's start may mislead.
const MAX_FORECAST: f64 = (32 << 20) as f64;
/// The most items that an arena reserves beyond what it expects. Large blocks grow without being
/// copied.
const MAX_SPARE: usize = 2 << 20;

// How many bytes of input it takes, as a rule, to add one item. These err on the small side.
const BYTES_PER_ROW: usize = 32;
const BYTES_PER_ID: usize = 32;
const BYTES_PER_VALUE: usize = 16;
const BYTES_PER_NUMBER: usize = 64;

/// How many items the arenas that grow with an input hold.
#[derive(Clone, Copy)]
pub(crate) struct Fill {
    rows: usize,
    words: usize,
    lists: usize,
    texts: usize,
    text_bytes: usize,
    ids: usize,
}

impl Fill {
    /// What was added since `earlier`.
    fn since(self, earlier: Self) -> Self {
        Self {
            rows: self.rows.saturating_sub(earlier.rows),
            words: self.words.saturating_sub(earlier.words),
            lists: self.lists.saturating_sub(earlier.lists),
            texts: self.texts.saturating_sub(earlier.texts),
            text_bytes: self.text_bytes.saturating_sub(earlier.text_bytes),
            ids: self.ids.saturating_sub(earlier.ids),
        }
    }
}

impl Store {
    /// Refuses `bytes` more input if an index could then overflow, and reserves what such input
    /// usually needs.
    pub fn make_room(&mut self, bytes: usize) -> Result<(), Error> {
        if self.could_overflow(bytes) {
            let message = "the model is larger than the store's capacity (2^30 values, 2^29 ids, or 4 GiB of text)";
            return Err(Error::new(ErrorKind::Limit, message));
        }
        reserve(&mut self.rows, bytes / BYTES_PER_ROW)?;
        reserve(&mut self.words, bytes / BYTES_PER_VALUE)?;
        reserve(&mut self.lists, bytes / BYTES_PER_VALUE)?;
        reserve(&mut self.numbers, bytes / BYTES_PER_NUMBER)?;
        reserve(&mut self.texts.ends, bytes / BYTES_PER_VALUE)?;
        // This is `reserve` for a string.
        let text = &mut self.texts.text;
        if text.capacity() - text.len() < bytes {
            text.shrink_to_fit();
            text.try_reserve(with_margin(bytes))?;
        }
        self.shapes.reserve(bytes / BYTES_PER_VALUE)?;
        self.ids.reserve(bytes / BYTES_PER_ID)
    }

    /// No arena grows by more items than the input has bytes, and no id takes fewer than two bytes.
    fn could_overflow(&self, bytes: usize) -> bool {
        let lengths = [
            self.rows.len(),
            self.words.len(),
            self.lists.len(),
            self.numbers.len(),
            self.texts.len(),
            // Offsets into the text have all 32 bits, which is four times the capacity.
            self.texts.text.len() / 4,
            self.shapes.fullness(),
        ];
        lengths
            .into_iter()
            .any(|length| length.saturating_add(bytes) >= CAPACITY)
            || (2 * self.ids.fullness()).saturating_add(bytes) >= 2 * Link::LIMIT
    }

    pub fn fill(&self) -> Fill {
        Fill {
            rows: self.rows.len(),
            words: self.words.len(),
            lists: self.lists.len(),
            texts: self.texts.len(),
            text_bytes: self.texts.text.len(),
            ids: self.ids.count(),
        }
    }

    /// Sizes the store for the rest of an input, which is `factor` times as long as what has been
    /// read.
    ///
    /// The input began at the fill `start`, and has had `elements` elements so far. `piece` is the
    /// most that [`Store::make_room`] will be asked for. If memory is short, this does nothing, and
    /// the store grows later.
    pub fn forecast(&mut self, start: Fill, elements: usize, factor: f64, piece: usize) {
        let gained = self.fill().since(start);
        let expected = |so_far: usize| (so_far as f64 * factor).min(MAX_FORECAST) as usize;

        // MessagePack's rows wait for their order, so there the elements so far are still to be
        // added too.
        let waiting_rows = elements.saturating_sub(self.rows.len());
        let values = piece / BYTES_PER_VALUE;
        let text = &mut self.texts.text;
        let text_room = ample_room(
            expected(gained.text_bytes),
            piece,
            text.capacity() - text.len(),
        );
        let is_reserved = reserve_amply(
            &mut self.rows,
            expected(elements),
            waiting_rows + piece / BYTES_PER_ROW,
        ) & reserve_amply(&mut self.words, expected(gained.words), values)
            & reserve_amply(&mut self.lists, expected(gained.lists), values)
            & reserve_amply(&mut self.texts.ends, expected(gained.texts), values)
            & text.try_reserve_exact(text_room).is_ok();
        if !is_reserved {
            return;
        }

        // Every element has an id, and most references lead to an element.
        let all_elements = self.rows.len().max(elements) + expected(elements);
        let ids_by_elements = all_elements.saturating_sub(self.ids.count());
        // Some files mostly refer to elements that they lack, and there the rate of new ids says
        // more. It says nothing for MessagePack, which mentions most of its ids early on, and has
        // added no row yet.
        let ids_by_rate = if gained.rows > 0 {
            expected(gained.ids) * 7 / 8
        } else {
            0
        };
        self.ids
            .forecast(ids_by_elements.max(ids_by_rate), piece / BYTES_PER_ID);
    }

    pub fn shrink_to_fit(&mut self) {
        self.rows.shrink_to_fit();
        self.words.shrink_to_fit();
        self.lists.shrink_to_fit();
        self.numbers.shrink_to_fit();
        self.texts.text.shrink_to_fit();
        self.texts.ends.shrink_to_fit();
        self.ids.shrink_to_fit();
        self.shapes.shrink_to_fit();
    }
}

/// How much to reserve in an arena that has room for `free` items, expects `expected` more, and
/// must always have room for `needed` beyond those. What is reserved and never touched costs
/// nothing, but falling short costs a copy.
fn ample_room(expected: usize, needed: usize, free: usize) -> usize {
    if expected + needed <= free {
        return 0;
    }
    expected + (expected / 2).min(MAX_SPARE) + needed
}

/// Reserves [`ample_room`], and returns whether there was that much memory.
fn reserve_amply<T>(arena: &mut Vec<T>, expected: usize, needed: usize) -> bool {
    let room = ample_room(expected, needed, arena.capacity() - arena.len());
    arena.try_reserve_exact(room).is_ok()
}

/// Makes room for `more` items. An arena that must grow first gives up the room that it has not
/// used, which the allocator would otherwise copy too.
pub(super) fn reserve<T>(arena: &mut Vec<T>, more: usize) -> Result<(), TryReserveError> {
    if arena.capacity() - arena.len() >= more {
        return Ok(());
    }
    arena.shrink_to_fit();
    arena.try_reserve(with_margin(more))
}

/// A little more than is asked for, so that the next request need not grow the arena again.
fn with_margin(items: usize) -> usize {
    items + items.min(MAX_SPARE)
}

#[cfg(test)]
mod tests {
    #[test]
    fn input_that_could_overflow_an_index_is_refused() {
        let error = super::Store::new(1).make_room(super::CAPACITY).unwrap_err();
        assert!(error.message().contains("capacity"), "{error}");
    }
}
