//! What a transaction has done, so that it can be undone.
//!
//! An edit adds values and swaps rows, and leaves the old values where they are. So undoing it
//! means putting the old rows back, and dropping the values that were added. Only new ids and
//! shapes stay behind, and no row leads to them.

use crate::store::{Dataset, GrownList, Mark, Row, RowId, Store};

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

pub(super) struct Journal {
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

    pub fn record(&mut self, entry: Entry) {
        self.entries.push(entry);
    }

    /// Undoes every change, the latest first.
    pub fn undo_all(&mut self, dataset: &mut Dataset) {
        while let Some(entry) = self.entries.pop() {
            match entry {
                Entry::Added => dataset.pop_row(),
                Entry::Replaced { row_id, old_row } => dataset.store.rows[row_id.index()] = old_row,
                Entry::Removed { row_id, old_row } => dataset.restore_row(row_id, old_row),
                Entry::Appended(list) => dataset.store.undo_append(list),
            }
        }
        dataset.store.rewind(self.start);
    }
}

#[cfg(test)]
mod tests {
    use crate::{Class, Model, Property};

    #[test]
    fn failed_transactions_do_not_pile_up_garbage() {
        let mut model = Model::new();
        let package = model.create(Class::Package).unwrap();
        let long_name = "n".repeat(10_000);
        for _ in 0..100 {
            let refused = model.transaction(|edits| {
                edits.set(package, Property::DeclaredName, long_name.as_str())?;
                edits.set(package, Property::DeclaredName, 1)
            });
            assert!(refused.is_err());
        }
        assert!(model.store().size() < long_name.len());
    }
}
