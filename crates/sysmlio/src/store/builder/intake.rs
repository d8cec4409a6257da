//! Where every format's reader delivers its rows.
//!
//! A *change set* is one input, or one commit within an input. A commit's change may replace an
//! element of an earlier change set. Any other repeated id must be a copy, and is otherwise a
//! finding.
//!
//! Invariant: every element, deletion and record is counted against the limit before it takes
//! effect.

use super::BuildOptions;
use super::history::{CommitNumber, History};
use super::timeline::Timeline;
use crate::base::simd::Kernel;
use crate::store::copies::{Comparison, compare};
use crate::store::{
    CommitLinks, Dataset, Deferred, Draft, Key, Link, Locality, Record, Row, RowId, ShapeId,
    TypeTag, WordIndex, redundancy,
};
use crate::{Error, ErrorKind, FindingKind, Id};

/// What stood around an element in its input, which decides whether it may replace another.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Origin {
    /// Nothing.
    Plain,
    /// A `{payload, identity}` envelope without a type. Whole exports have this form too, so it is
    /// a change only within a commit.
    Envelope,
    /// An envelope whose type says that it is a change.
    DataVersion,
}

/// A dataset while it is being read into.
pub(crate) struct Intake {
    pub dataset: Dataset,
    pub options: BuildOptions,
    /// The row under construction.
    pub draft: Draft,
    /// The rows that wait for their ids to be interned.
    pub deferred: Deferred,
    /// Whether it has met a commit's changes, a `DataVersion` or a deletion.
    pub has_met_changes: bool,
    /// How many elements a reader has taken and not yet placed, because their order is still to come.
    pub waiting_rows: usize,
    /// The first row of the present change set.
    change_set_start: RowId,
    /// How many elements, deletions and records it has taken.
    count: u64,
    history: History,
    timeline: Timeline,
}

impl Intake {
    pub fn new(dataset: Dataset, options: BuildOptions) -> Self {
        Self {
            change_set_start: dataset.store.next_row_id(),
            timeline: Timeline::new(dataset.store.next_row_id()),
            dataset,
            options,
            draft: Draft::default(),
            deferred: Deferred::default(),
            has_met_changes: false,
            waiting_rows: 0,
            count: 0,
            history: History::default(),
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
        self.begin_change_set_of(None);
    }

    fn begin_change_set_of(&mut self, commit: Option<CommitNumber>) {
        self.change_set_start = self.dataset.store.next_row_id();
        if !self.is_stream() {
            self.timeline
                .begin_change_set(self.change_set_start, commit);
        }
    }

    /// Begins the changes of a commit, as a change set of their own.
    pub fn begin_commit(&mut self) -> CommitNumber {
        self.has_met_changes = true;
        if self.is_stream() {
            // A stream has no use for earlier commits, and must not grow.
            self.history = History::default();
        }
        let commit = self.history.begin_commit(self.dataset.store.next_row_id());
        self.begin_change_set_of(Some(commit));
        commit
    }

    /// Ends the changes of the open commit, if there is one.
    pub fn end_commit(&mut self) {
        self.history.end_commit(self.dataset.store.next_row_id());
    }

    /// Takes the other keys of a commit whose changes have been read. They are kept as a record if
    /// it has an id.
    pub fn describe_commit(&mut self, commit: CommitNumber, record: Record) -> Result<(), Error> {
        let links = CommitLinks::of(&record);
        if self.is_stream() {
            // Its changes have been handed over, so all that is left to do is to warn.
            if !self.dataset.is_next_commit(&links) {
                self.dataset.note_unordered(&links);
            }
            self.dataset.set_last_commit(links);
        } else {
            self.history.set_links(commit, links);
        }
        if record.has_key("@id") {
            self.add_record(record)?;
        }
        Ok(())
    }

    /// Puts the commits in order, and gives up the dataset with the story of its changes. The
    /// caller ends the load.
    pub fn finish(mut self) -> (Dataset, Timeline) {
        let ranks = self.history.settle(&mut self.dataset);
        self.timeline.set_commit_ranks(ranks);
        (self.dataset, self.timeline)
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
    pub fn add(&mut self, row: Row, origin: Origin) -> Result<(), Error> {
        self.count_one()?;
        self.place(row, origin);
        Ok(())
    }

    /// Adds a row that was counted already, at a place from [`Dataset::reserve_row`].
    #[cfg(any(feature = "syson", feature = "xmi"))]
    #[inline]
    pub fn place_at(&mut self, reserved: RowId, row: Row) {
        match self.dataset.store.ids.row(row.id) {
            Some(earlier) => self.merge(earlier, row.id, row.shape, row.start, Origin::Plain),
            None => self.dataset.restore_row(reserved, row),
        }
    }

    /// Adds the deferred rows, which were counted already.
    #[inline(always)]
    pub fn place_deferred<K: Kernel>(&mut self, kernel: K) {
        kernel.out_of_line(
            #[inline(always)]
            || {
                let mut deferred = std::mem::take(&mut self.deferred);
                for (row, origin) in
                    deferred.resolve(kernel, &mut self.dataset.store, Locality::Clustered)
                {
                    self.place(row, origin);
                }
                self.deferred = deferred;
            },
        );
    }

    /// Adds a row that was counted already.
    #[inline(always)]
    pub fn place(&mut self, row: Row, origin: Origin) {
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
            Some(earlier) => self.merge(earlier, row.id, row.shape, row.start, origin),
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
        origin: Origin,
    ) {
        let row = Row { id, shape, start };
        self.dataset.superseded_rows += 1;
        let earlier_row = self.dataset.store.rows[earlier.index()];
        let is_change = match origin {
            Origin::Plain => false,
            Origin::Envelope => self.history.is_in_commit(),
            Origin::DataVersion => true,
        };
        let follows_change_set = earlier < self.change_set_start;
        let mut kept_row = row;
        let mut is_update = is_change && follows_change_set;
        if !is_update {
            match compare(&mut self.dataset.store, earlier_row, row) {
                Comparison::AddsNothing => kept_row = earlier_row,
                Comparison::Fuller => {}
                Comparison::Differs if origin == Origin::Envelope && follows_change_set => {
                    self.dataset.note_element(FindingKind::ReplacedElement, id);
                    is_update = true;
                }
                Comparison::Differs => _ = self.dataset.note(FindingKind::DuplicateId, row, None),
            }
        }
        self.dataset.store.rows[earlier.index()] = kept_row;
        let before = Some((earlier, earlier_row));
        if self.history.has_commits() {
            self.history.note_change(id, before, Some(kept_row));
        }
        if is_update {
            self.timeline.note_change(id, before, Some(row));
        }
    }

    /// Applies a change that deletes the element with this id.
    pub fn delete(&mut self, id: Option<Id<'_>>) -> Result<(), Error> {
        self.count_one()?;
        self.has_met_changes = true;
        let row_id = id.and_then(|id| self.dataset.find(id));
        let before = row_id.map(|row_id| (row_id, self.dataset.remove_row(row_id)));
        if let Some(id) = id
            && self.history.has_commits()
            && !self.is_stream()
        {
            // An older commit may yet bring the element, so the history decides about a warning.
            let id = self.dataset.store.ids.intern_element_id(id);
            self.history.note_change(id, before, None);
            self.timeline.note_change(id, before, None);
        } else if let Some((_, row)) = before {
            self.timeline.note_change(row.id, before, None);
        } else {
            let log = &mut self.dataset.log;
            log.note(FindingKind::NothingToDelete, None, None, id);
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
