//! What a transaction has done, so that it can be undone.
//!
//! An edit adds values and swaps rows, and leaves the old values where they are. So undoing it
//! means putting the old rows back, and dropping the values that were added. Only new ids and
//! shapes stay behind, and no row leads to them.

// A load changes rows too, but only an edit is ever undone.
#![cfg_attr(not(feature = "edit"), expect(dead_code))]

use super::arenas::Mark;
use super::list_edits::GrownList;
use super::{Row, RowId, Store};

/// One change to the store.
pub(super) enum Entry {
    /// A row was added after the last one.
    Added,
    Replaced {
        row_id: RowId,
        old_row: Row,
    },
    Removed {
        row_id: RowId,
        old_row: Row,
    },
    /// A list that an old row shares got one more item.
    Appended(GrownList),
    /// Such a list lost an item.
    #[cfg(feature = "edit")]
    Shortened(super::list_edits::ShortenedList),
}

/// How many entries a journal had at some moment, and where the store's values ended then.
#[derive(Clone, Copy)]
pub(crate) struct Savepoint(usize, Mark);

pub(crate) struct Journal {
    entries: Vec<Entry>,
    /// Where the store's values ended before the first edit.
    start: Mark,
}

impl Journal {
    pub fn new(store: &Store) -> Self {
        Self {
            entries: Vec::new(),
            start: store.mark(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub(super) fn record(&mut self, entry: Entry) {
        self.entries.push(entry);
    }

    /// Undoes every change, the latest first.
    #[cfg(feature = "edit")]
    pub fn undo_all(&mut self, dataset: &mut super::Dataset) {
        self.undo_to(Savepoint(0, self.start), dataset);
    }

    #[cfg(all(feature = "edit", feature = "text"))]
    pub fn savepoint(&self, store: &Store) -> Savepoint {
        Savepoint(self.entries.len(), store.mark())
    }

    #[cfg(all(feature = "edit", feature = "text"))]
    pub fn has_entries_since(&self, savepoint: Savepoint) -> bool {
        self.entries.len() > savepoint.0
    }

    #[cfg(feature = "edit")]
    pub fn undo_to(&mut self, Savepoint(length, mark): Savepoint, dataset: &mut super::Dataset) {
        for entry in self.entries.drain(length..).rev() {
            match entry {
                Entry::Added => dataset.pop_row(),
                Entry::Replaced { row_id, old_row } => dataset.store.rows[row_id.index()] = old_row,
                Entry::Removed { row_id, old_row } => dataset.restore_row(row_id, old_row),
                Entry::Appended(list) => dataset.store.undo_append(list),
                Entry::Shortened(list) => dataset.store.undo_shortening(list),
            }
        }
        dataset.store.rewind(mark);
    }
}
