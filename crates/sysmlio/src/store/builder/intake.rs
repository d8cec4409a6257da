//! Where every format's reader delivers its rows.
//!
//! A *change set* is one input, or one commit within an input. A change may replace an element of
//! an earlier change set. Any other repeated id must be a copy, and is otherwise a finding.
//!
//! Invariant: every element, deletion and record is counted against the limit before it takes
//! effect.

use super::BuildOptions;
use crate::base::simd::Kernel;
use crate::store::copies::covers;
use crate::store::{
    Dataset, Deferred, Draft, Key, Link, Locality, Record, Row, RowId, RowRef, ShapeId, TypeTag,
    WordIndex, redundancy,
};
use crate::{Error, ErrorKind, FindingKind, Id};

/// A dataset while it is being read into.
pub(crate) struct Intake {
    pub dataset: Dataset,
    pub options: BuildOptions,
    /// The row under construction.
    pub draft: Draft,
    /// The rows that wait for their ids to be interned.
    pub deferred: Deferred,
    /// The first row of the present change set.
    change_set_start: RowId,
    /// How many elements, deletions and records it has taken.
    count: u64,
}

impl Intake {
    pub fn new(dataset: Dataset, options: BuildOptions) -> Self {
        Self {
            change_set_start: dataset.store.next_row_id(),
            dataset,
            options,
            draft: Draft::default(),
            deferred: Deferred::default(),
            count: 0,
        }
    }

    /// How many elements, deletions and records it has taken.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// Whether its rows are handed over and forgotten, batch by batch.
    pub fn is_stream(&self) -> bool {
        self.dataset.is_stream
    }

    /// From now on, a change may replace any of the rows so far.
    pub fn begin_change_set(&mut self) {
        self.change_set_start = self.dataset.store.next_row_id();
    }

    #[inline(always)]
    pub fn is_at_limit(&self) -> bool {
        self.count >= self.options.limits.elements
    }

    /// Counts an element, deletion or record against the limit.
    #[inline(always)]
    pub fn count_one(&mut self) -> Result<(), Error> {
        if self.is_at_limit() {
            return Err(self.too_many());
        }
        self.count_below_limit();
        Ok(())
    }

    /// Like [`Intake::count_one`], for a caller that has looked at the limit already.
    #[inline(always)]
    pub fn count_below_limit(&mut self) {
        debug_assert!(!self.is_at_limit());
        self.count += 1;
    }

    /// Refuses at once an input that announces more elements than the limit leaves room for.
    pub fn check_claim(&self, elements: u64) -> Result<(), Error> {
        if elements > self.options.limits.elements - self.count {
            return Err(self.too_many());
        }
        Ok(())
    }

    #[cold]
    fn too_many(&self) -> Error {
        let limit = self.options.limits.elements;
        Error::new(
            ErrorKind::Limit,
            format!("there are more elements than the limit `max-elements` of {limit}"),
        )
    }

    /// The error for an element that is past the limit on its size.
    #[cold]
    pub fn too_large(&self) -> Error {
        let limit = self.options.limits.element_bytes;
        Error::new(
            ErrorKind::Limit,
            format!("an element is larger than the limit `max-element-bytes` of {limit}"),
        )
    }

    /// Whether the value under `key` is dropped, whatever else the element holds.
    #[inline]
    pub fn skips(&self, tag: TypeTag, key: Key) -> bool {
        if !self.options.skip_derived {
            return false;
        }
        let effective = key
            .property()
            .and_then(|property| tag.effective_class().effective(property));
        effective.is_some_and(redundancy::is_always_redundant)
    }

    /// Turns the draft into a row, without the derived values that are being skipped.
    pub fn finish_draft(&mut self, tag: TypeTag, id: Link) -> Result<Row, Error> {
        if self.options.skip_derived {
            redundancy::drop_redundant(tag, &mut self.draft.fields);
        }
        self.draft.finish(&mut self.dataset.store, tag, id)
    }

    /// Counts a row and adds it.
    pub fn add(&mut self, row: Row, is_change: bool) -> Result<(), Error> {
        self.count_one()?;
        self.place(row, is_change);
        Ok(())
    }

    /// Adds the deferred rows, which were counted already.
    #[inline(always)]
    pub fn place_deferred<K: Kernel>(&mut self, kernel: K) {
        kernel.out_of_line(
            #[inline(always)]
            || {
                let mut deferred = std::mem::take(&mut self.deferred);
                for (row, is_change) in
                    deferred.resolve(kernel, &mut self.dataset.store, Locality::Clustered)
                {
                    self.place(row, is_change);
                }
                self.deferred = deferred;
            },
        );
    }

    /// Adds a row that was counted already.
    #[inline(always)]
    pub fn place(&mut self, row: Row, is_change: bool) {
        let store = &mut self.dataset.store;
        // In a batch no id leads to a row, so that what a stream shows does not depend on where its
        // chunks end.
        let earlier = if self.dataset.is_stream {
            None
        } else {
            store.ids.claim_row(row.id, store.next_row_id())
        };
        match earlier {
            // The row is passed in parts. Passed whole, it would be copied through memory on both
            // branches.
            Some(earlier) => self.merge(earlier, row.id, row.shape, row.start, is_change),
            None => store.rows.push(row),
        }
    }

    /// Decides between the row `earlier` and a new one with the same id.
    #[cold]
    fn merge(
        &mut self,
        earlier: RowId,
        id: Link,
        shape: ShapeId,
        start: WordIndex,
        is_change: bool,
    ) {
        let row = Row { id, shape, start };
        self.dataset.superseded_rows += 1;
        let is_update = is_change && earlier < self.change_set_start;
        if !is_update {
            // To be compared, the new row needs a place for a moment.
            let store = &mut self.dataset.store;
            let new_row_id = store.next_row_id();
            store.rows.push(row);
            let old = RowRef {
                store,
                row_id: earlier,
            };
            let new = RowRef {
                store,
                row_id: new_row_id,
            };
            let adds_nothing = covers(old, new);
            let loses_nothing = covers(new, old);
            store.rows.pop();
            if adds_nothing {
                return;
            }
            if !loses_nothing {
                self.dataset.note(FindingKind::DuplicateId, row, None);
            }
        }
        self.dataset.store.rows[earlier.index()] = row;
    }

    /// Applies a change that deletes the element with this id.
    pub fn delete(&mut self, id: Option<Id<'_>>) -> Result<(), Error> {
        self.count_one()?;
        match id.and_then(|id| self.dataset.find(id)) {
            Some(row_id) => _ = self.dataset.remove_row(row_id),
            None => self
                .dataset
                .log
                .note(FindingKind::NothingToDelete, None, None, id),
        }
        Ok(())
    }

    /// Counts an API record and adds it.
    pub fn add_record(&mut self, record: Record) -> Result<(), Error> {
        self.count_one()?;
        self.dataset.add_record(record);
        Ok(())
    }
}
