//! What a commit says about its place in a history.

use super::Record;
use crate::Id;

/// UUIDs are in lower case, so that ids can be compared as text.
#[derive(Clone, Default)]
pub(crate) struct CommitLinks {
    pub id: Option<String>,
    /// The ids under `previousCommit`.
    pub previous: Vec<String>,
    /// Whether it names the commits before it, or says that there are none. A commit that does
    /// neither, such as the body of a request to a server, is a plain set of changes.
    pub tells_its_place: bool,
    pub created: Option<String>,
}

impl CommitLinks {
    pub fn of(commit: &Record) -> Self {
        let id = commit.id().map(comparable);
        let previous = commit.previous_commits();
        let is_first = id.is_some() && commit.has_key("previousCommit");
        Self {
            id,
            created: commit.created(),
            tells_its_place: is_first || !previous.is_empty(),
            previous: previous.into_iter().map(comparable).collect(),
        }
    }

    /// Whether nothing speaks against applying it straight after `last`.
    pub fn may_follow(&self, last: &Self) -> bool {
        if self.tells_its_place {
            self.id == last.id || self.names_as_previous(last)
        } else {
            !last.names_as_previous(self)
        }
    }

    fn names_as_previous(&self, other: &Self) -> bool {
        let id = other.id.as_ref();
        id.is_some_and(|id| self.previous.contains(id))
    }
}

fn comparable(mut id: String) -> String {
    if Id::from(&id).uuid().is_some() {
        id.make_ascii_lowercase();
    }
    id
}
