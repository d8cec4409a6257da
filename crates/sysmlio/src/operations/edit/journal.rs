//! What a transaction has done, so that it can be undone.
//!
//! An edit adds values and swaps rows, and leaves the old values where they are. So undoing it
//! means little more than putting the old rows back. What it added stays behind as garbage, which
//! no row leads to.

use crate::store::{Dataset, GrownList, Row, RowId};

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
}

#[derive(Default)]
pub(super) struct Journal(Vec<Entry>);

impl Journal {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn record(&mut self, entry: Entry) {
        self.0.push(entry);
    }

    /// Undoes every change, the latest first.
    pub fn undo_all(&mut self, dataset: &mut Dataset) {
        while let Some(entry) = self.0.pop() {
            match entry {
                Entry::Added => dataset.pop_row(),
                Entry::Replaced { row_id, old_row } => dataset.store.rows[row_id.index()] = old_row,
                Entry::Removed { row_id, old_row } => dataset.restore_row(row_id, old_row),
                Entry::Appended(list) => dataset.store.undo_append(list),
            }
        }
    }
}
