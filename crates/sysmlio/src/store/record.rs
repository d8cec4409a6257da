//! Records of the Systems Modeling API, which files may hold beside elements.
//!
//! Servers differ in the keys that they give, and there are few records. So each is kept as its
//! JSON, and read on demand.

use crate::base::json_text::Tape;
use crate::base::simd::Baseline;

/// The type of a [`Record`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum RecordKind {
    Project,
    Branch,
    Tag,
    Commit,
    Query,
    ProjectUsage,
    ExternalData,
    ExternalRelationship,
    DataIdentity,
}

/// In the order of the variants.
const KINDS: [(RecordKind, &str); 9] = [
    (RecordKind::Project, "Project"),
    (RecordKind::Branch, "Branch"),
    (RecordKind::Tag, "Tag"),
    (RecordKind::Commit, "Commit"),
    (RecordKind::Query, "Query"),
    (RecordKind::ProjectUsage, "ProjectUsage"),
    (RecordKind::ExternalData, "ExternalData"),
    (RecordKind::ExternalRelationship, "ExternalRelationship"),
    (RecordKind::DataIdentity, "DataIdentity"),
];

impl RecordKind {
    /// Its `@type`.
    pub fn name(self) -> &'static str {
        KINDS[self as usize].1
    }

    pub(crate) fn from_name(name: &str) -> Option<Self> {
        KINDS
            .into_iter()
            .map(|(kind, _)| kind)
            .find(|kind| kind.name() == name)
    }

    /// Some servers leave out `@type`, and then the keys tell.
    pub(crate) fn from_keys(has: impl Fn(&str) -> bool) -> Option<Self> {
        let telling_keys = [
            ("defaultBranch", Self::Project),
            ("taggedCommit", Self::Tag),
            ("head", Self::Branch),
            ("referencedCommit", Self::Branch),
            ("previousCommit", Self::Commit),
            ("owningProject", Self::Commit),
        ];
        telling_keys
            .into_iter()
            .find(|(key, _)| has(key))
            .map(|(_, kind)| kind)
    }
}

/// A project, branch, commit or other record, with every key it was read with. A commit's `change`
/// is applied to the model and is not part of the record.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    kind: RecordKind,
    json: String,
}

impl Record {
    /// `json` is a valid, compact object.
    pub(crate) fn new(kind: RecordKind, json: String) -> Self {
        debug_assert!(json.starts_with('{') && json.ends_with('}'));
        Self { kind, json }
    }

    /// Its type.
    pub fn kind(&self) -> RecordKind {
        self.kind
    }

    /// The whole record as compact JSON.
    pub fn json(&self) -> &str {
        &self.json
    }

    /// Its `@id`.
    pub fn id(&self) -> Option<String> {
        self.strings("@id").pop()
    }

    /// Its `name`.
    pub fn name(&self) -> Option<String> {
        self.strings("name").pop()
    }

    /// Its `description`.
    pub fn description(&self) -> Option<String> {
        self.strings("description").pop()
    }

    /// Its other names.
    pub fn aliases(&self) -> Vec<String> {
        self.strings("alias")
    }

    /// When it was made, as an RFC 3339 time. Older servers call this `timestamp`.
    pub fn created(&self) -> Option<String> {
        self.strings("created")
            .pop()
            .or_else(|| self.strings("timestamp").pop())
    }

    /// When a branch or tag was deleted, as an RFC 3339 time.
    pub fn deleted(&self) -> Option<String> {
        self.strings("deleted").pop()
    }

    /// The id of the project that a branch, tag or commit belongs to.
    pub fn owning_project(&self) -> Option<String> {
        self.strings("owningProject").pop()
    }

    /// The id of a project's default branch.
    pub fn default_branch(&self) -> Option<String> {
        self.strings("defaultBranch").pop()
    }

    /// The id of a branch's head, or of the commit that a tag marks.
    pub fn commit(&self) -> Option<String> {
        ["head", "taggedCommit", "referencedCommit"]
            .into_iter()
            .find_map(|key| self.strings(key).pop())
    }

    /// The ids of the commits that a commit follows.
    pub fn previous_commits(&self) -> Vec<String> {
        self.strings("previousCommit")
    }

    /// Whether it has this key, with any value.
    pub(super) fn has_key(&self, key: &str) -> bool {
        let mut tape = Tape::default();
        let root = tape.whole(Baseline, self.json.as_bytes());
        root.is_some_and(|root| root.member(key).is_some())
    }

    /// The strings or referenced ids under `key`, whether it holds one or an array.
    fn strings(&self, key: &str) -> Vec<String> {
        let mut tape = Tape::default();
        let Some(value) = tape
            .whole(Baseline, self.json.as_bytes())
            .and_then(|root| root.member(key))
        else {
            return Vec::new();
        };
        let items: Vec<_> = if value.is_array() {
            value.items().collect()
        } else {
            vec![value]
        };
        items
            .into_iter()
            .filter_map(|item| item.member("@id").unwrap_or(item).text().map(Into::into))
            .collect()
    }
}
