//! Everything that was read into one model: the elements, the API records, and the log of repairs.
//!
//! Invariant: an id leads to a row if and only if that row is present and has the id. The batch of
//! a stream is the exception, since there no id leads to a row.

use std::sync::Arc;

use super::{
    CommitLinks, Draft, Key, Link, MaybeRow, Project, Record, Row, RowId, Store, warnings,
};
use crate::base::Set;
use crate::base::finding::{Findings, Group};
use crate::{Error, FindingKind, Id};

#[derive(Clone)]
pub(crate) struct Dataset {
    pub store: Store,
    /// The repairs made while reading.
    pub log: Findings,
    /// Whether it holds just the latest elements of a stream.
    pub is_stream: bool,
    /// How many elements were read from text, and so have ids that follow from their names.
    pub elements_from_text: usize,
    /// How many `//` notes and XML comments the inputs had. They are no part of the model.
    pub notes_in_inputs: u64,
    /// How many files its archives had beside their models and manifests.
    pub other_files: u64,
    /// What the manifests among the inputs said. Sharing them keeps the code that copies them out of a browser.
    pub projects: Arc<Vec<Project>>,
    /// The names of the inputs, as far as they had any.
    pub input_names: Vec<String>,
    /// Those of them that held no element. A text is not among them, since it always gives a root.
    pub empty_inputs: Vec<String>,
    /// The texts that were read, and where each element stands in them.
    #[cfg(feature = "text")]
    pub origins: Option<Arc<super::origins::Origins>>,
    /// The files that had text, by their canonical paths.
    #[cfg(all(feature = "fs", feature = "text"))]
    pub text_files: Vec<std::path::PathBuf>,
    /// The files that had XMI, by their absolute paths.
    #[cfg(all(feature = "fs", feature = "xmi"))]
    pub xmi_files: Vec<std::path::PathBuf>,
    /// The rows from this one on were made by edits, and not by the tool that wrote the inputs.
    pub first_edited_row: usize,
    /// Whether collecting garbage leaves the numbers of rows alone, at the price of a gap for each removed one.
    pub keeps_row_numbers: bool,
    /// How many rows a later copy has replaced. Their values still take room.
    pub(super) superseded_rows: usize,
    removed_rows: usize,
    /// The store's size after its first load or its last compaction, or 0 before either.
    compact_size: usize,
    records: Vec<Record>,
    /// The JSON of each record, by which a repeated one is told.
    record_texts: Set<String>,
    /// The newest commit whose changes are final, because a load has ended or a stream has handed
    /// them over.
    last_commit: Option<CommitLinks>,
}

impl Dataset {
    /// An empty dataset whose hash tables use `seed`.
    pub fn new(seed: u64) -> Self {
        let store = Store::new(seed);
        Self {
            record_texts: Set::with_hasher(store.hasher()),
            store,
            log: Findings::default(),
            is_stream: false,
            elements_from_text: 0,
            notes_in_inputs: 0,
            other_files: 0,
            projects: Arc::default(),
            input_names: Vec::new(),
            empty_inputs: Vec::new(),
            #[cfg(feature = "text")]
            origins: None,
            #[cfg(all(feature = "fs", feature = "text"))]
            text_files: Vec::new(),
            #[cfg(all(feature = "fs", feature = "xmi"))]
            xmi_files: Vec::new(),
            first_edited_row: usize::MAX,
            keeps_row_numbers: false,
            superseded_rows: 0,
            removed_rows: 0,
            compact_size: 0,
            records: Vec::new(),
            last_commit: None,
        }
    }

    /// How many elements it has.
    pub fn len(&self) -> usize {
        self.store.rows.len() - self.removed_rows
    }

    /// The row of the element with this id.
    pub fn find(&self, id: Id<'_>) -> Option<RowId> {
        self.store.ids.row(self.store.ids.find(id)?)
    }

    /// The API records, in the order of reading.
    pub fn records(&self) -> &[Record] {
        &self.records
    }

    /// Adds a record, unless an equal one is there already.
    pub fn add_record(&mut self, record: Record) {
        if self.record_texts.insert(record.json().to_owned()) {
            self.records.push(record);
        }
    }

    /// Whether a commit with these links may be applied after those whose changes are final.
    pub(super) fn is_next_commit(&self, links: &CommitLinks) -> bool {
        let last = self.last_commit.as_ref();
        last.is_none_or(|last| links.may_follow(last))
    }

    /// Says that the changes of this commit are final. One without an id is passed over, since no
    /// other could name it.
    pub(super) fn set_last_commit(&mut self, links: CommitLinks) {
        if links.id.is_some() {
            self.last_commit = Some(links);
        }
    }

    /// Makes `row` the element with this id, or removes that element if there is no `row`.
    pub(super) fn set_element(&mut self, id: Link, row: Option<Row>) {
        match (self.store.ids.row(id), row) {
            (Some(row_id), Some(row)) => self.store.rows[row_id.index()] = row,
            (Some(row_id), None) => _ = self.remove_row(row_id),
            (None, Some(row)) => _ = self.store.push_row(row),
            (None, None) => {}
        }
    }

    /// Removes an element and returns its row. The other rows keep their numbers.
    pub fn remove_row(&mut self, row_id: RowId) -> Row {
        let row = std::mem::replace(&mut self.store.rows[row_id.index()], Row::removed());
        debug_assert!(!row.is_removed());
        self.store.ids.set_row(row.id, MaybeRow::NONE);
        self.removed_rows += 1;
        row
    }

    /// Reports its API records as lost, for a format that holds none.
    #[cfg(any(feature = "text", feature = "xmi"))]
    pub fn note_lost_records(&self, losses: &mut Findings) {
        for record in self.records() {
            let kind = Some(record.kind().name());
            losses.note(FindingKind::LostElement, kind, None, None);
        }
    }

    /// Keeps a place among the rows, which counts as removed until [`Dataset::restore_row`] fills it.
    #[cfg(any(feature = "syson", feature = "xmi"))]
    pub fn reserve_row(&mut self) -> RowId {
        let row_id = self.store.next_row_id();
        self.store.rows.push(Row::removed());
        self.removed_rows += 1;
        row_id
    }

    /// Undoes [`Dataset::remove_row`].
    pub fn restore_row(&mut self, row_id: RowId, row: Row) {
        debug_assert!(self.store.rows[row_id.index()].is_removed());
        self.store.rows[row_id.index()] = row;
        self.store.ids.set_row(row.id, row_id.into());
        self.removed_rows -= 1;
    }

    /// Puts `row` in the place of another version of the same element, either of which may be
    /// absent.
    pub fn set_row(&mut self, row_id: RowId, row: Option<Row>) {
        if !self.store.rows[row_id.index()].is_removed() {
            self.remove_row(row_id);
        }
        if let Some(row) = row {
            self.restore_row(row_id, row);
        }
    }

    /// Undoes [`Store::push_row`].
    #[cfg(feature = "edit")]
    pub fn pop_row(&mut self) {
        if let Some(row) = self.store.rows.pop() {
            debug_assert!(!row.is_removed());
            self.store.ids.set_row(row.id, MaybeRow::NONE);
        }
    }

    /// Logs one repair of `row`, and returns the group that counts such repairs.
    pub fn note(&mut self, kind: FindingKind, row: Row, key: Option<Key>) -> Group {
        let shapes = &self.store.shapes;
        let class = shapes.class_name(shapes.get(row.shape).tag);
        let group = self.log.group(kind, class, key.map(|key| shapes.name(key)));
        self.log.add(group, 1, || {
            (row.id != Link::NIL).then(|| self.store.ids.id(row.id))
        });
        group
    }

    /// Logs a finding that is counted as one group, whatever the element's metaclass.
    pub(super) fn note_element(&mut self, kind: FindingKind, id: Link) {
        self.log.note(kind, None, None, Some(self.store.ids.id(id)));
    }

    /// Logs that a commit does not follow the others.
    pub(super) fn note_unordered(&mut self, commit: &CommitLinks) {
        let kind = FindingKind::UnorderedCommits;
        let id = commit.id.as_ref().map(Id::from);
        self.log
            .note(kind, Some("Commit"), Some("previousCommit"), id);
    }

    /// What reading repaired, and what the store keeps without recognizing it.
    pub fn warnings(&self) -> Findings {
        self.warnings_listing(false)
    }

    /// The same. With `lists_all`, they name every element that is still known.
    pub fn warnings_listing(&self, lists_all: bool) -> Findings {
        let mut findings = self.log.clone();
        findings.lists_all |= lists_all;
        warnings::find_unrecognized(&self.store, &mut findings);
        findings
    }

    /// Forgets the elements of a stream's batch, and keeps the warnings about them.
    pub fn clear_batch(&mut self) {
        debug_assert!(self.is_stream);
        warnings::find_unrecognized(&self.store, &mut self.log);
        self.store.clear();
    }

    /// Gives back the memory that a load no longer needs.
    pub fn end_load(&mut self) -> Result<(), Error> {
        if self.superseded_rows + self.removed_rows > self.len() {
            self.compact()?;
        }
        self.store.shrink_to_fit();
        if self.compact_size == 0 {
            self.compact_size = self.store.size();
        }
        Ok(())
    }

    /// Compacts the store if edits have doubled it, which bounds both the garbage and the mean cost
    /// of an edit. Returns whether it did so, and thereby may have renumbered the rows.
    #[cfg(feature = "edit")]
    pub fn collect_garbage(&mut self) -> Result<bool, Error> {
        /// Less garbage than this is not worth a copy.
        const SLACK_BYTES: usize = 256 << 10;

        let has_doubled = self.store.size() > 2 * self.compact_size + SLACK_BYTES;
        if has_doubled {
            self.compact()?;
        }
        Ok(has_doubled)
    }

    /// Copies what is still in use to a new store. After an error nothing has changed.
    fn compact(&mut self) -> Result<(), Error> {
        let mut store = Store::new(self.store.seed());
        let mut draft = Draft::default();
        let mut first_edited_row = usize::MAX;
        for (index, &row) in self.store.rows.iter().enumerate() {
            if index == self.first_edited_row {
                first_edited_row = store.rows.len();
            }
            if !row.is_removed() {
                let copy = draft.copy(&mut store, &self.store, row)?;
                store.push_row(copy);
            } else if self.keeps_row_numbers {
                store.rows.push(row);
            }
        }
        self.first_edited_row = first_edited_row;
        self.compact_size = store.size();
        self.superseded_rows = 0;
        self.removed_rows = store.rows.len() - self.len();
        self.store = store;
        Ok(())
    }
}
