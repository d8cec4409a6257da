//! Warnings and errors about a model, grouped and counted.
//!
//! A tool that makes a mistake makes it for every element, so occurrences are grouped by kind,
//! metaclass and property.
//!
//! Invariant: the number of groups is bounded. So is the number of elements that each names, unless
//! all were asked for. The counts are exact.

use std::fmt;
use std::hash::BuildHasher;
use std::sync::Arc;

use super::Map;
use super::place::{Occurrence, Place};
use crate::base::sorting;
use crate::{Id, printable};

/// How many elements a finding names, unless all were asked for.
pub(crate) const EXAMPLES: usize = 5;
/// Past this many groups, new ones are told apart by their kind alone.
const MAX_GROUPS: usize = 1000;

/// How grave a finding is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// The model contradicts itself or the metamodel.
    Error,
    /// Something was repaired, not understood, or lies outside the model.
    Warning,
    /// No fault: a rule could not be checked. Only [`Report::not_checked`](crate::Report::not_checked) has these.
    Note,
}

impl Severity {
    /// `error`, `warning` or `note`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Note => "note",
        }
    }
}

macro_rules! finding_kinds {
    ($($variant:ident $severity:ident $code:literal $message:literal,)*) => {
        /// What a [`Finding`] is about.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum FindingKind {
            $(#[doc = concat!("`", $code, "`: ", $message, ".")] $variant,)*
        }

        impl FindingKind {
            /// Every kind.
            pub const ALL: &'static [Self] = &[$(Self::$variant),*];

            /// A stable name, the same in every language binding.
            pub fn code(self) -> &'static str {
                match self { $(Self::$variant => $code,)* }
            }

            /// How [`Model::check`](crate::Model::check) rates it.
            pub fn severity(self) -> Severity {
                match self { $(Self::$variant => Severity::$severity,)* }
            }

            /// What it means, in words.
            pub fn message(self) -> &'static str {
                match self { $(Self::$variant => $message,)* }
            }
        }
    };
}

finding_kinds! {
    DuplicateId Error "duplicate-id" "differing elements have one id; the later is kept",
    MissingId Error "missing-id" "an element has no id",
    WrongKind Error "wrong-kind" "a value is of the wrong kind; it is kept, and reads as the default or as no value",
    WrongTarget Error "wrong-target" "a reference leads to the wrong metaclass",
    AbstractClass Error "abstract-class" "the metaclass is abstract",
    TwoOwners Error "two-owners" "an element has two owners",
    OwnershipCycle Error "ownership-cycle" "an element owns itself, directly or not",
    OwnerMismatch Error "owner-mismatch" "an element and its owner disagree about their ownership",
    IdFromElementId Warning "id-from-element-id" "there is no @id, so elementId was taken",
    BareId Warning "bare-id" "a bare UUID was read as a reference",
    NullInArray Warning "null-in-array" "null was left out of an array",
    ScalarForArray Warning "scalar-for-array" "a single value was read as an array",
    ArrayForScalar Warning "array-for-scalar" "an array was read as a single value",
    QuotedValue Warning "quoted-value" "a string was read as the boolean, number or empty array that it spells",
    LiteralCase Warning "literal-case" "an enumeration value was put into lower case",
    KeyCase Warning "key-case" "a key's first letter was put into lower case",
    RenamedClass Warning "renamed-class" "a metaclass was given its present name",
    DuplicateKey Warning "duplicate-key" "a key stands twice in one object; the later is kept",
    NothingToDelete Warning "nothing-to-delete" "a change deletes an element that is not there",
    UnknownClass Warning "unknown-class" "the metaclass is unknown or missing; the element is kept",
    UnknownKey Warning "unknown-key" "the metaclass has no such property; the value is kept",
    UnknownLiteral Warning "unknown-literal" "the enumeration has no such value; it is kept, and reads as the default",
    InexactNumber Warning "inexact-number" "a number does not fit 64 bits exactly; its text is kept",
    ForeignItem Warning "foreign-item" "another writer's extra MessagePack item was passed over",
    MissingValue Warning "missing-value" "a mandatory stored value is missing",
    UnresolvedReference Warning "unresolved-reference" "a reference leads to no element of the model",
    ReplacedElement Warning "replaced-element" "a later input that is not a commit replaced a differing element",
    UnorderedCommits Warning "unordered-commits" "commits could not be put in order, so an older state may have been kept",
    NestedElements Warning "nested-elements" "what an element held in an array was read as part of the model",
    SkippedElement Warning "skipped-element" "an element stood where none is read, and was left out of the model",
    NullValue Warning "null-value" "a literal's value is null; it is kept, and reads as no value",
    RealForInteger Warning "real-for-integer" "a whole number that was written as a real was read as an integer",
    IdNotUuid Warning "id-not-uuid" "an id is not a UUID",
    ElementIdMismatch Warning "element-id-mismatch" "elementId differs from @id",
    ReferenceWithoutId Warning "reference-without-id" "a reference has no @id; it is kept",
    UnresolvedName Error "unresolved-name" "a name leads to no element; it is kept as written",
    ImportWithoutVisibility Warning "import-without-visibility" "an import does not say `public` or `private`; it was read as public",
    LostNotes Warning "lost-notes" "`//` notes and XML comments are no part of a model, and are not written",
    LostId Warning "lost-id" "text holds no ids; reading it gives new ones",
    LostElement Warning "lost-element" "the format cannot hold this element here; it is left out",
    LostValue Warning "lost-value" "the format cannot hold this value here; it is left out or changed",
    LostTarget Warning "lost-target" "no name leads to a target; its best name or its id is written",
    SkippedXml Warning "skipped-xml" "XML that is part of no element was left out",
    WrongChecksum Error "wrong-checksum" "a file differs from its checksum in the manifest",
    MissingFile Error "missing-file" "a file in the manifest is missing",
    UncheckedFile Warning "unchecked-file" "a file's checksum is not one of SHA-2, or its name is encoded in another way",
    MissingProject Warning "missing-project" "a used project is neither given nor standard",
    AddedRelationship Warning "added-relationship" "a relationship is added for a value that has none",
    LostFile Warning "lost-file" "an archive's files that hold no model are left out",
    LostProject Warning "lost-project" "a project's manifest is left out",
    RuleError Error "rule-error" "a rule is broken",
    RuleWarning Warning "rule-warning" "a rule is broken",
    NotChecked Note "not-checked" "a rule was not checked",
}

/// All occurrences of one kind of trouble, for one metaclass and property.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    kind: FindingKind,
    class: Option<String>,
    property: Option<String>,
    count: u64,
    elements: Vec<String>,
    places: Vec<Place>,
    /// Sharing these keeps the code that copies them out of a browser's first download.
    pub(crate) details: Option<Arc<Details>>,
}

/// What a check with options adds to a finding.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Details {
    /// The name of the validation rule, if the finding is about one.
    pub rule: Option<&'static str>,
    pub occurrences: Vec<Occurrence>,
}

impl Finding {
    /// A finding about a validation rule of `class`. There must be an occurrence.
    #[cfg(feature = "rules")]
    pub(crate) fn of_rule(
        kind: FindingKind,
        (rule, class): (&'static str, crate::Class),
        count: u64,
        occurrences: Vec<Occurrence>,
    ) -> Self {
        let mut elements: Vec<_> = (occurrences.iter())
            .filter_map(|occurrence| occurrence.element.clone())
            .collect();
        elements.dedup();
        let places = occurrences.iter().filter_map(Occurrence::place);
        Self {
            kind,
            class: Some(class.name().into()),
            property: None,
            count,
            elements,
            places: places.cloned().collect(),
            details: Some(Arc::new(Details {
                rule: Some(rule),
                occurrences,
            })),
        }
    }

    /// A stable name: that of the validation rule, or else the [code of its kind](FindingKind::code).
    pub fn code(&self) -> &'static str {
        self.rule().unwrap_or(self.kind.code())
    }

    pub(crate) fn rule(&self) -> Option<&'static str> {
        self.details.as_ref()?.rule
    }

    /// What it means, in words. For a validation rule, that is the message of its first occurrence.
    pub fn message(&self) -> &str {
        match (self.rule(), self.occurrences().first()) {
            (Some(_), Some(first)) => first.message(),
            _ => self.kind.message(),
        }
    }

    /// The first few elements with their names and places, or all if those were asked for. Only
    /// [`Model::check_with`](crate::Model::check_with) gives them.
    pub fn occurrences(&self) -> &[Occurrence] {
        (self.details.as_ref()).map_or(&[], |details| &details.occurrences)
    }

    /// What it is about.
    pub fn kind(&self) -> FindingKind {
        self.kind
    }

    /// The metaclass concerned, as the file names it.
    pub fn class(&self) -> Option<&str> {
        self.class.as_deref()
    }

    /// The key concerned.
    pub fn property(&self) -> Option<&str> {
        self.property.as_deref()
    }

    /// How often it occurs.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// The ids of the first few elements.
    pub fn elements(&self) -> &[String] {
        &self.elements
    }

    /// For a finding about text, where it occurs. This stops at a few hundred places.
    pub fn places(&self) -> &[Place] {
        &self.places
    }

    /// Its metaclass and its key, as far as it has them, such as `Comment.body`.
    pub(crate) fn subject(&self) -> String {
        let names: Vec<_> = self.class().into_iter().chain(self.property()).collect();
        names.join(".")
    }

    /// What tells it from other findings.
    fn description(&self) -> (FindingKind, Option<&str>, Option<&str>) {
        (self.kind, self.class(), self.property())
    }
}

/// One line, without raw control characters.
impl fmt::Display for Finding {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let subject = self.subject();
        if !subject.is_empty() {
            write!(formatter, "{}: ", printable(&subject))?;
        }
        write!(formatter, "{} ({}×)", printable(self.message()), self.count)
    }
}

/// One group of a [`Findings`], to add to without looking it up again.
#[derive(Clone, Copy)]
pub(crate) struct Group(u32);

/// Collects findings without allocating for each occurrence.
#[derive(Clone, Default)]
pub(crate) struct Findings {
    groups: Vec<Finding>,
    /// The index of each group, by the hash of its description. That can be looked up without
    /// allocating a key.
    by_hash: Map<u64, usize>,
    /// Whether a finding names all its elements and places, and not the first few.
    pub lists_all: bool,
}

impl Findings {
    /// How many elements a finding names.
    #[inline]
    pub fn most_named(&self) -> usize {
        if self.lists_all { usize::MAX } else { EXAMPLES }
    }

    /// Counts one occurrence.
    pub fn note(
        &mut self,
        kind: FindingKind,
        class: Option<&str>,
        property: Option<&str>,
        element: Option<Id<'_>>,
    ) {
        self.note_many(kind, class, property, element, 1);
    }

    /// Counts `count` occurrences.
    pub fn note_many(
        &mut self,
        kind: FindingKind,
        class: Option<&str>,
        property: Option<&str>,
        element: Option<Id<'_>>,
        count: u64,
    ) {
        let group = self.group(kind, class, property);
        self.add(group, count, || element);
    }

    /// Finds or begins a group, to which something must then be added.
    pub fn group(
        &mut self,
        kind: FindingKind,
        class: Option<&str>,
        property: Option<&str>,
    ) -> Group {
        let description = (kind, class, property);
        let hash = self.by_hash.hasher().hash_one(description);
        if let Some(&index) = self.by_hash.get(&hash)
            && self.groups[index].description() == description
        {
            return Group(index as u32);
        }
        if self.groups.len() >= MAX_GROUPS && (class.is_some() || property.is_some()) {
            return self.group(kind, None, None);
        }
        let index = self.groups.len();
        self.by_hash.insert(hash, index);
        self.groups.push(Finding {
            kind,
            class: class.map(String::from),
            property: property.map(String::from),
            count: 0,
            elements: Vec::new(),
            places: Vec::new(),
            details: None,
        });
        Group(index as u32)
    }

    /// Counts occurrences. `element` is called only while the group still names elements.
    #[inline]
    pub fn add<'a>(&mut self, group: Group, count: u64, element: impl FnOnce() -> Option<Id<'a>>) {
        let most_named = self.most_named();
        let group = &mut self.groups[group.0 as usize];
        group.count += count;
        // The occurrences of one element come together, so a look at the latest finds a repetition.
        let mut latest = group.elements.iter().rev().take(EXAMPLES);
        if group.elements.len() < most_named
            && let Some(id) = element()
            && !latest.any(|named| Id::from(named) == id)
        {
            group.elements.push(id.to_string());
        }
    }

    /// Says where an occurrence is. `place` is called only while the group still lists places.
    #[cfg(feature = "text")]
    pub fn add_place(&mut self, group: Group, place: impl FnOnce() -> Place) {
        const MAX_PLACES: usize = 200;

        let places = &mut self.groups[group.0 as usize].places;
        if self.lists_all || places.len() < MAX_PLACES {
            places.push(place());
        }
    }

    /// The findings, errors first.
    pub fn into_sorted(mut self) -> Vec<Finding> {
        sorting::sort_by(&mut self.groups, |left, right| {
            let key = |finding| {
                (
                    Finding::kind(finding).severity(),
                    Finding::description(finding),
                )
            };
            key(left).cmp(&key(right))
        });
        self.groups
    }
}
