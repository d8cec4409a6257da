//! Makes the result of several commits independent of the order in which they were read.
//!
//! A commit's changes are applied as they come, because its `previousCommit` may follow them, and
//! the commit that links it to another may be in a later file. So each replacement and deletion is
//! noted, and at the end of the load every element that several commits touched is given the
//! version of the newest.
//!
//! A new element needs no note, since the number of its row tells which commit added it. So a load
//! without commits pays nothing, and neither does one commit that holds a whole model.
//!
//! Invariant: no row is renumbered or compacted away before [`History::settle`].

use std::ops::Range;

use super::ancestry::Ancestry;
use crate::FindingKind;
use crate::base::sorting;
use crate::store::copies::{Comparison, compare};
use crate::store::{CommitLinks, Dataset, Link, Row, RowId};

/// The position of a commit among those of one load, in the order of reading.
#[derive(Clone, Copy)]
pub(crate) struct CommitNumber(usize);

impl CommitNumber {
    pub fn index(self) -> usize {
        self.0
    }
}

struct Commit {
    /// The rows of the elements that it added.
    rows: Range<RowId>,
    links: CommitLinks,
}

/// One replacement or deletion.
struct Change {
    id: Link,
    commit: Option<CommitNumber>,
    /// The element that it found, if any.
    before: Option<(RowId, Row)>,
    /// `None` for a deletion.
    after: Option<Row>,
}

/// One state that an element has had.
#[derive(Clone, Copy)]
struct Version {
    /// The rank of the commit that wrote it, if that is part of a history.
    rank: Option<usize>,
    /// `None` for a deletion.
    row: Option<Row>,
}

#[derive(Default)]
pub(super) struct History {
    commits: Vec<Commit>,
    /// The commit whose changes are being read.
    open_commit: Option<CommitNumber>,
    changes: Vec<Change>,
}

impl History {
    /// Whether changes have to be noted. Those before the first commit cannot be overruled.
    pub fn has_commits(&self) -> bool {
        !self.commits.is_empty()
    }

    pub fn is_in_commit(&self) -> bool {
        self.open_commit.is_some()
    }

    pub fn begin_commit(&mut self, next_row: RowId) -> CommitNumber {
        self.end_commit(next_row);
        let number = CommitNumber(self.commits.len());
        self.open_commit = Some(number);
        self.commits.push(Commit {
            rows: next_row..next_row,
            links: CommitLinks::default(),
        });
        number
    }

    /// Ends the changes of the open commit, if there is one.
    pub fn end_commit(&mut self, next_row: RowId) {
        if let Some(CommitNumber(index)) = self.open_commit.take() {
            self.commits[index].rows.end = next_row;
        }
    }

    pub fn set_links(&mut self, CommitNumber(index): CommitNumber, links: CommitLinks) {
        self.commits[index].links = links;
    }

    pub fn note_change(&mut self, id: Link, before: Option<(RowId, Row)>, after: Option<Row>) {
        self.changes.push(Change {
            id,
            commit: self.open_commit,
            before,
            after,
        });
    }

    /// Gives each element its newest version, and warns where that cannot be told. Returns
    /// the rank of each commit.
    pub fn settle(mut self, dataset: &mut Dataset) -> Vec<Option<usize>> {
        if !self.has_commits() {
            return Vec::new();
        }
        let links = self.commits.iter().map(|commit| &commit.links);
        let mut ancestry = Ancestry::new(links, dataset);
        self.check_chain(&ancestry, dataset);

        let ids = &dataset.store.ids;
        // The sort is stable, so the changes of one element stay in the order of reading.
        sorting::sort_by_key(&mut self.changes, |change| ids.number(change.id).index());
        let changes_by_element: Vec<&[Change]> = self
            .changes
            .chunk_by(|left, right| ids.number(left.id) == ids.number(right.id))
            .collect();

        // The elements with versions from several commits, and for each the rank of the newest.
        let mut contested = Vec::new();
        let mut versions = Vec::new();
        for changes in changes_by_element {
            self.find_versions(changes, &ancestry, dataset, &mut versions);
            warn_of_empty_deletions(changes, &versions, dataset);
            let ranks = versions.iter().filter_map(|version| version.rank);
            if ranks.clone().min() != ranks.clone().max() {
                contested.push((ranks.max(), changes));
            }
        }
        sorting::sort_by_key(&mut contested, |&(newest_rank, _)| newest_rank);
        for (_, changes) in contested {
            self.find_versions(changes, &ancestry, dataset, &mut versions);
            keep_newest(changes[0].id, &versions, &mut ancestry, dataset);
        }
        ancestry.ranks
    }

    /// Warns of gaps among the commits, and between them and those of an earlier load.
    fn check_chain(&self, ancestry: &Ancestry, dataset: &mut Dataset) {
        let gaps = ancestry.gaps();
        let mut by_rank = vec![None; gaps.len()];
        let mut last_time = None;
        for (commit, &rank) in self.commits.iter().zip(&ancestry.ranks) {
            if let Some(rank) = rank {
                by_rank[rank] = Some(&commit.links);
            } else if let Some(time) = &commit.links.created {
                // Clocks and time zones can mislead, so a time only warns and does not reorder.
                if last_time.replace(time) > Some(time) {
                    dataset.note_unordered(&commit.links);
                }
            }
        }
        let mut newest = None;
        for (links, follows_gap) in by_rank.into_iter().zip(gaps) {
            let Some(links) = links else { continue };
            let is_oldest = newest.replace(links).is_none();
            if follows_gap || (is_oldest && !dataset.is_next_commit(links)) {
                dataset.note_unordered(links);
            }
        }
        if let Some(newest) = newest {
            dataset.set_last_commit(newest.clone());
        }
    }

    /// Lists the versions of one element in the order of reading, given all of its changes.
    fn find_versions(
        &self,
        changes: &[Change],
        ancestry: &Ancestry,
        dataset: &Dataset,
        versions: &mut Vec<Version>,
    ) {
        let version = |commit: Option<CommitNumber>, row| Version {
            rank: commit.and_then(|CommitNumber(index)| ancestry.ranks[index]),
            row,
        };
        versions.clear();
        // A replacement keeps the row's number. So a number that has not come before belongs to an
        // element that was added.
        let mut last_row_id = None;
        for change in changes {
            if let Some((row_id, row)) = change.before
                && last_row_id.replace(row_id) != Some(row_id)
            {
                versions.push(version(self.commit_that_added(row_id), Some(row)));
            }
            versions.push(version(change.commit, change.after));
        }
        if let Some(row_id) = dataset.store.ids.row(changes[0].id)
            && last_row_id != Some(row_id)
        {
            let row = dataset.store.rows[row_id.index()];
            versions.push(version(self.commit_that_added(row_id), Some(row)));
        }
    }

    fn commit_that_added(&self, row_id: RowId) -> Option<CommitNumber> {
        let commits = &self.commits;
        let index = commits.partition_point(|commit| commit.rows.end <= row_id);
        let is_inside = commits.get(index)?.rows.contains(&row_id);
        is_inside.then_some(CommitNumber(index))
    }
}

/// Warns of each deletion that found no element, unless it may just have been read too early.
fn warn_of_empty_deletions(changes: &[Change], versions: &[Version], dataset: &mut Dataset) {
    let ranks = versions.iter().filter_map(|version| version.rank);
    if !ranks.is_sorted() && versions.iter().any(|version| version.row.is_some()) {
        return;
    }
    for change in changes.iter().filter(|change| change.before.is_none()) {
        dataset.note_element(FindingKind::NothingToDelete, change.id);
    }
}

/// Gives an element the version of the newest commit, and warns if another branch has another one.
fn keep_newest(id: Link, versions: &[Version], ancestry: &mut Ancestry, dataset: &mut Dataset) {
    // Of several versions from one commit, this finds the last.
    let by_rank = |&(_, version): &(usize, &Version)| version.rank;
    let Some((position, newest)) = versions.iter().enumerate().max_by_key(by_rank) else {
        return;
    };
    // What is not part of the history applies to all that was read before it.
    let later_versions = &versions[position..];
    if let Some(outside) = later_versions.iter().rfind(|later| later.rank.is_none()) {
        return dataset.set_element(id, outside.row);
    }
    let mut has_rival = false;
    for other in versions {
        let (Some(newest_rank), Some(other_rank)) = (newest.rank, other.rank) else {
            continue;
        };
        if !ancestry.descends(newest_rank, other_rank) {
            has_rival |= match (newest.row, other.row) {
                (Some(left), Some(right)) => {
                    compare(&mut dataset.store, left, right) == Comparison::Differs
                }
                (left, right) => left.is_some() != right.is_some(),
            };
        }
    }
    if has_rival {
        dataset.note_element(FindingKind::UnorderedCommits, id);
    }
    dataset.set_element(id, newest.row);
}
