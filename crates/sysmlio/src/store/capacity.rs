//! Growing the store. Fresh pages cost about as much as parsing, so each arena should be allocated once.

use std::collections::TryReserveError;

use super::{Link, Store};
use crate::{Error, ErrorKind};

/// The arenas of values are indexed by 30 bits, which leaves two for tags. Ids have one bit less.
const CAPACITY: usize = 1 << 30;
/// A forecast reserves no more items than this in any arena, since an input's start may mislead.
const MAX_FORECAST: f64 = (32 << 20) as f64;
/// Nor more than this beyond what it expects. Large blocks grow without being copied.
const MAX_SPARE: usize = 2 << 20;

/// How much the arenas that grow with an input hold.
#[derive(Clone, Copy)]
pub(crate) struct Fill([usize; 6]);

impl Store {
    /// Refuses `bytes` more input if an index could then overflow, and reserves what such input usually needs, so
    /// that running out of memory is an error and no abort. No arena grows by more items than the input has bytes,
    /// and no id takes less than two.
    pub fn make_room(&mut self, bytes: usize) -> Result<(), Error> {
        let lengths = [
            self.rows.len(),
            self.words.len(),
            self.lists.len(),
            self.numbers.len(),
            self.texts.ends.len(),
        ];
        let fullest = lengths
            .into_iter()
            .chain([self.texts.text.len() / 4, self.shapes.fullness()])
            .max();
        let is_full = |used: usize, capacity: usize| used.saturating_add(bytes) >= capacity;
        if is_full(fullest.unwrap_or(0), CAPACITY)
            || is_full(2 * self.ids.fullness(), 2 * Link::LIMIT)
        {
            let message =
                "the model is past the store's capacity (2^30 values, 2^29 ids, or 4 GiB of text)";
            return Err(Error::new(ErrorKind::Limit, message));
        }
        reserve(&mut self.rows, bytes / 32)?;
        reserve(&mut self.words, bytes / 16)?;
        reserve(&mut self.lists, bytes / 16)?;
        reserve(&mut self.numbers, bytes / 64)?;
        reserve(&mut self.texts.ends, bytes / 16)?;
        let text = &mut self.texts.text;
        if text.capacity() - text.len() < bytes {
            text.shrink_to_fit();
            text.try_reserve(with_margin(bytes))?;
        }
        self.shapes.reserve(bytes / 16)?;
        self.ids.reserve(bytes / 32)
    }

    pub fn fill(&self) -> Fill {
        Fill([
            self.words.len(),
            self.lists.len(),
            self.texts.ends.len(),
            self.texts.text.len(),
            self.rows.len(),
            self.ids.count(),
        ])
    }

    /// Sizes the store for `factor` times what it gained since `start`, which was `elements` elements. `piece` is the
    /// most that [`Store::make_room`] will be asked for. A failure only means growing later.
    pub fn forecast(&mut self, start: Fill, elements: usize, factor: f64, piece: usize) {
        let more = |gained: usize| (gained as f64 * factor).min(MAX_FORECAST) as usize;
        // What is reserved and never touched costs nothing, but a size that falls short costs a copy.
        let ample = |gained: usize, needed: usize, free: usize| {
            if more(gained) + needed > free {
                more(gained) + (more(gained) / 2).min(MAX_SPARE) + needed
            } else {
                0
            }
        };
        let [words, lists, texts, text, placed, numbers] =
            std::array::from_fn(|arena| self.fill().0[arena].saturating_sub(start.0[arena]));
        // MessagePack's rows are all still to come.
        let rows = ample(
            elements,
            elements.saturating_sub(self.rows.len()) + piece / 32,
            self.rows.capacity() - self.rows.len(),
        );
        let reserved = (self.rows.try_reserve_exact(rows))
            .and(self.words.try_reserve_exact(ample(
                words,
                piece / 16,
                self.words.capacity() - self.words.len(),
            )))
            .and(self.lists.try_reserve_exact(ample(
                lists,
                piece / 16,
                self.lists.capacity() - self.lists.len(),
            )))
            .and(self.texts.ends.try_reserve_exact(ample(
                texts,
                piece / 16,
                self.texts.ends.capacity() - self.texts.ends.len(),
            )))
            .and(self.texts.text.try_reserve_exact(ample(
                text,
                piece,
                self.texts.text.capacity() - self.texts.text.len(),
            )));
        if reserved.is_ok() {
            let by_elements =
                (self.rows.len().max(elements) + more(elements)).saturating_sub(self.ids.count());
            // Some files mostly refer to elements that they lack. MessagePack, which places no row before its end,
            // mentions most of its ids early on, so there the rate says nothing.
            let by_rate = if placed > 0 { more(numbers) * 7 / 8 } else { 0 };
            self.ids.forecast(by_elements.max(by_rate), piece / 32);
        }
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

/// Makes room for `more` items. An arena that must grow first gives up the room that it has not used, which the
/// allocator would otherwise copy too.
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
