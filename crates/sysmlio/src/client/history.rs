//! Finds the newest of a project's commits, for a server that has no branches to say which it is.
//!
//! Invariant: the order in which the server lists the commits makes no difference.

use std::collections::HashSet;

use time::OffsetDateTime;
use time::format_description::well_known::Rfc3339;

use crate::{Id, Record};

/// The commits that could be the newest. There is exactly one unless the records leave it open.
///
/// `previousCommit` counts before `created`, because clocks can be wrong and times can be equal.
pub(super) fn newest(mut commits: Vec<Record>) -> Vec<Record> {
    let previous_ids: Vec<_> = commits.iter().flat_map(Record::previous_commits).collect();
    // Comparing them as `Id`s ignores the case of a UUID.
    let previous_ids: HashSet<_> = previous_ids.iter().map(Id::from).collect();
    commits.retain(|commit| !previous_ids.contains(&Id::from(&commit.id().unwrap_or_default())));

    let times: Option<Vec<_>> = commits.iter().map(time_of_creation).collect();
    if let Some(latest) = times.and_then(|times| times.into_iter().max()) {
        commits.retain(|commit| time_of_creation(commit) == Some(latest));
    }
    commits
}

/// Times carry offsets, so their texts cannot be compared.
fn time_of_creation(commit: &Record) -> Option<OffsetDateTime> {
    OffsetDateTime::parse(&commit.created()?, &Rfc3339).ok()
}
