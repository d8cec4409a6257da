//! Remembers which change set wrote which version of an element.
//!
//! A change can outdate the derived values that other elements supplied. To find those, the
//! `semantics` layer goes through the change sets again when the load has ended, oldest first.
//!
//! A new element needs no note, since the number of its row tells which change set added it. So a
//! load without replacements and deletions pays nothing.
//!
//! Invariant: no row is renumbered or compacted away before [`Timeline::into_steps`].

use super::history::CommitNumber;
use crate::base::sorting;
use crate::store::{Link, Row, RowId, Store, redundancy};

struct ChangeSet {
    first_row: RowId,
    commit: Option<CommitNumber>,
}

/// One replacement or deletion.
struct Change {
    id: Link,
    /// The position of its change set.
    change_set: usize,
    /// The element that it found, if any.
    before: Option<(RowId, Row)>,
    /// `None` for a deletion.
    after: Option<Row>,
}

/// What one change set did.
#[derive(Default)]
pub(crate) struct Step {
    pub is_commit: bool,
    /// The rows that it wrote, with `None` for a deletion. Each comes only once.
    pub versions: Vec<(RowId, Option<Row>)>,
}

pub(crate) struct Timeline {
    /// In the order of reading. The first has what the model held before the load.
    change_sets: Vec<ChangeSet>,
    changes: Vec<Change>,
    /// By commit, its place among the others, where that is known.
    commit_ranks: Vec<Option<usize>>,
}

impl Timeline {
    pub(super) fn new(next_row: RowId) -> Self {
        let change_set = |first_row| ChangeSet {
            first_row,
            commit: None,
        };
        Self {
            change_sets: vec![change_set(RowId::new(0)), change_set(next_row)],
            changes: Vec::new(),
            commit_ranks: Vec::new(),
        }
    }

    pub(super) fn begin_change_set(&mut self, first_row: RowId, commit: Option<CommitNumber>) {
        self.change_sets.push(ChangeSet { first_row, commit });
    }

    pub(super) fn note_change(
        &mut self,
        id: Link,
        before: Option<(RowId, Row)>,
        after: Option<Row>,
    ) {
        self.changes.push(Change {
            id,
            change_set: self.change_sets.len() - 1,
            before,
            after,
        });
    }

    pub(super) fn set_commit_ranks(&mut self, ranks: Vec<Option<usize>>) {
        self.commit_ranks = ranks;
    }

    /// Whether anything came that was meant to change what had been read before it.
    pub fn has_changes(&self) -> bool {
        let follows_elements = |set: &ChangeSet| set.commit.is_some() && set.first_row.index() > 0;
        !self.changes.is_empty() || self.change_sets.iter().any(follows_elements)
    }

    /// The steps that lead from an empty model to `store`. A change set has two, so that it can add
    /// an element and then delete it.
    pub fn into_steps(mut self, store: &Store) -> Vec<Step> {
        let first_steps = self.first_steps();
        let mut steps: Vec<Step> = Vec::new();
        steps.resize_with(2 * self.change_sets.len(), Step::default);
        for (change_set, &step) in self.change_sets.iter().zip(&first_steps) {
            steps[step].is_commit = change_set.commit.is_some();
        }
        let mut changes = std::mem::take(&mut self.changes);
        let step_that_added = |row_id: RowId| {
            let sets = &self.change_sets;
            first_steps[sets.partition_point(|set| set.first_row <= row_id) - 1]
        };

        let mut is_changed = vec![false; store.rows.len()];
        let number = |change: &Change| store.ids.number(change.id).index();
        sorting::sort_by_key(&mut changes, number);
        for of_one_element in changes.chunk_by(|left, right| number(left) == number(right)) {
            // An element that was deleted and added again has had several rows. One serves here.
            let final_row_id = store.ids.row(of_one_element[0].id);
            let mut found_rows = of_one_element.iter().filter_map(|change| change.before);
            let Some(row_id) = final_row_id.or(found_rows.next().map(|(row_id, _)| row_id)) else {
                continue;
            };
            is_changed[row_id.index()] = true;

            let mut versions: Vec<(usize, Option<Row>)> = Vec::new();
            let mut last_row_id = None;
            for change in of_one_element {
                let mut step = first_steps[change.change_set];
                if let Some((found_at, found)) = change.before {
                    if last_row_id.replace(found_at) != Some(found_at) {
                        versions.push((step_that_added(found_at), Some(found)));
                    }
                    step += usize::from(step == step_that_added(found_at));
                }
                versions.push((step, change.after));
            }
            sorting::sort_by_key(&mut versions, |&(step, _)| step);
            // Whatever the order says, the last version must be the one that the load has kept.
            let final_row = final_row_id.map(|row_id| store.rows[row_id.index()]);
            let last_step = versions.last().map_or(0, |&(step, _)| step);
            let added_again = final_row_id.filter(|_| final_row_id != last_row_id);
            versions.push((
                last_step.max(added_again.map_or(0, step_that_added)),
                final_row,
            ));
            for of_one_step in versions.chunk_by(|left, right| left.0 == right.0) {
                let (step, row) = of_one_step[of_one_step.len() - 1];
                steps[step].versions.push((row_id, row));
            }
        }
        for row_id in store.row_ids().filter(|row_id| !is_changed[row_id.index()]) {
            let version = (row_id, Some(store.rows[row_id.index()]));
            steps[step_that_added(row_id)].versions.push(version);
        }
        steps.retain(|step| !step.versions.is_empty());
        join_lean_steps(steps, store)
    }

    /// By change set, the position of its first step. The commits change places among themselves,
    /// so that the oldest comes first.
    fn first_steps(&self) -> Vec<usize> {
        let rank = |position: usize| self.commit_ranks[self.change_sets[position].commit?.index()];
        let mut first_steps: Vec<usize> = (0..self.change_sets.len()).map(|set| 2 * set).collect();
        let places: Vec<usize> = (0..first_steps.len())
            .filter(|&position| rank(position).is_some())
            .collect();
        let mut oldest_first = places.clone();
        sorting::sort_by_key(&mut oldest_first, |&position| rank(position));
        for (commit, place) in oldest_first.into_iter().zip(places) {
            first_steps[commit] = 2 * place;
        }
        first_steps
    }
}

/// Joins the steps in a row that supply no derived values, since applying one may take a pass over
/// the model. Only their net effect matters.
fn join_lean_steps(steps: Vec<Step>, store: &Store) -> Vec<Step> {
    let is_lean = |row: Row| {
        let tag = store.shapes.get(row.shape).tag;
        let mut fields = store.shapes.fields(row.shape).iter();
        fields.all(|&field| redundancy::derived_property(tag, field).is_none())
    };
    let mut joined: Vec<Step> = Vec::new();
    let mut may_join = false;
    // By row, the step and the place in it where it was last written.
    let mut places = vec![(usize::MAX, 0); store.rows.len()];
    for step in steps {
        let is_lean = step
            .versions
            .iter()
            .all(|&(_, row)| row.is_none_or(is_lean));
        if !(may_join && is_lean) {
            joined.push(Step::default());
        }
        may_join = is_lean;
        let position = joined.len() - 1;
        let Step {
            is_commit,
            versions,
        } = &mut joined[position];
        *is_commit |= step.is_commit;
        for (row_id, row) in step.versions {
            match places[row_id.index()] {
                (writer, place) if writer == position => versions[place].1 = row,
                _ => {
                    places[row_id.index()] = (position, versions.len());
                    versions.push((row_id, row));
                }
            }
        }
    }
    joined
}
