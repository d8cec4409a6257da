//! The fast path for JSON, which learns from the general path and then takes every item that is like an earlier one.
//!
//! An item is cut into *holes*, whose content may vary, and the *runs* of constant bytes between them:
//!
//! ```text
//! ,{"@type":"PartUsage","@id":"  7c9b…  ","isEnd":"true","declaredName":"  rotor  ","owner":{"@id":"  91e3…  "}}
//! run                            OwnId  run                                Text   run                 Link   run
//! ```
//!
//! That chain is a *template*. Its last run names an [`Ending`], which holds the row's shape and the warnings that the
//! general path gave, here one for the quoted `"true"`. Matching a later item means comparing each run, and letting
//! each hole check its content and push its word. Keys, booleans, white space and envelopes cost only that comparison.
//!
//! **Invariant:** an item that matches gives the same values and the same warnings as on the general path. Equal runs
//! are read equally, and a hole refuses any content that the general path would read in another way. Whatever does not
//! match is left to the general path, which also gives every error. (Only storage may differ: an unknown key that
//! happens to repeat the id is `Code::OwnId` on the general path and may be plain text here. All readers treat the two
//! alike.)
//!
//! Templates that begin alike share their beginning in an [`Automaton`]. Two of them *conflict* where the bytes so far
//! cannot tell which hole comes next, such as an `elementId` that repeats the id in one element and not in another.
//! The later one then goes into another [`Layer`], and the matcher tries the layers in turn.
//!
//! Two smaller kinds of template keep the number of whole ones down: those of [`references`] with more keys than
//! `@id`, and those of single [`members`].

mod automaton;
mod cutter;
mod holes;
mod learner;
mod matcher;
mod members;
mod references;
mod run;

use std::ops::Range;

use self::automaton::{Automaton, Target};
pub(super) use self::learner::Lesson;
pub(super) use self::matcher::{Matcher, Progress};
use self::members::MemberTemplates;
use self::references::ReferenceTemplates;
use self::run::Separator;
use crate::FindingKind;
use crate::base::finding::Group;
use crate::base::json_text::Tape;
use crate::store::builder::{Expected, ValueBuilder};
use crate::store::{Field, ShapeId, TextId};

/// An item that fits no layer stays on the general path, after each has been tried in vain.
const MAX_LAYERS: usize = 8;

/// What follows a run. A hole for a string or an id lies between its quotes, and one for a list spans all its items.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
enum Action {
    /// The first mention of the element's id, in any spelling.
    OwnId,
    /// The same bytes once more.
    OwnIdAgain,
    /// The id of a reference that has no other key. The nil UUID takes the second exit.
    Link,
    /// A list of those. A list of just the nil UUID takes the second exit.
    Links,
    Text,
    /// A string that is likely to repeat a recent one.
    SharedText,
    /// A string that is checked and dropped.
    SkipText,
    /// The item ends. The detail is the number of its ending.
    End,

    /// A UUID that stands for a reference without `{"@id": …}` around it. How many there were is counted.
    BareLink,
    BareLinks,
    /// A reference with any keys, from just after its opening brace.
    Reference,
    References,
    /// An `elementId` that must differ from the id.
    OtherElementId,
    Texts,
    /// An integer. A real takes the second exit.
    Number,
    /// Any other value, which the general path reads by itself. The detail is the number of its [`ValueHole`].
    Value,
    /// A list of references that is checked and dropped.
    SkipLinks,
    /// Any other value that is dropped. The detail is how many of its bytes belong to the run before it.
    SkipValue,
}

/// What every item with one template has in common.
struct Ending {
    shape: ShapeId,
    /// The line breaks in its runs.
    newlines: u32,
    /// Whether it has warnings or an `Action::OtherElementId`.
    needs_care: bool,
    /// Whether the element stood in a `{payload, identity}` envelope.
    is_change: bool,
    /// Whether an [`Action::OtherElementId`] is still to be compared with the id.
    has_other_id: bool,
    /// The warnings that each match adds one to, as positions in [`Known::warnings`].
    fixed_warnings: Range<u32>,
    /// The warnings whose counts the holes give, in the order of the holes.
    counted_warnings: Range<u32>,
}

/// A value that the general path must read as it did when the template was learned.
#[derive(PartialEq)]
struct ValueHole {
    /// How many of the value's bytes belong to the run before it. They settle what kind of value it is.
    lead: u16,
    expected: Option<Expected>,
    field: Field,
    /// The kinds of repair that it needs, each once.
    repairs: Vec<FindingKind>,
}

/// A kept value as the input had it and as compact JSON. If it comes again, it needs no parsing.
struct Sample {
    source: Box<str>,
    compact: Box<str>,
}

/// The kinds of list, by what stands between the holes of two items.
#[derive(Clone, Copy)]
enum ListKind {
    /// `"},{"@id":"`
    Links,
    /// `","`
    Strings,
    /// `,{`
    References,
}

/// Templates that do not conflict with each other.
#[derive(Default)]
struct Layer {
    /// Where matching begins outside an array, and inside one.
    roots: [Target; 2],
    /// By [`ListKind`].
    separators: [Separator; 3],
}

/// What the templates of all layers share. Matching does not change it.
#[derive(Default)]
struct Known {
    automaton: Automaton,
    endings: Vec<Ending>,
    warnings: Vec<Group>,
    values: Vec<(ValueHole, Option<Sample>)>,
    /// The deepest nesting in any item that was learned.
    depth: usize,
}

/// What holes work with, and leave for the ending.
#[derive(Default)]
struct Workspace {
    references: ReferenceTemplates,
    tape: Tape,
    values: ValueBuilder,
    /// How deeply the value in a hole may nest.
    max_depth: usize,
    /// For [`Ending::counted_warnings`].
    repair_counts: Vec<u32>,
    /// The number of the text that [`Action::OtherElementId`] stored.
    other_id: TextId,
    /// How each value of an element that is matched member by member was read.
    expectations: Vec<(Field, Option<Expected>)>,
    /// By shape, how often it was matched member by member.
    sightings: Vec<u8>,
}

/// All that the fast path has learned. It names shapes, patterns and warnings of one model.
#[derive(Default)]
pub(super) struct Templates {
    known: Known,
    layers: Vec<Layer>,
    members: MemberTemplates,
    workspace: Workspace,
    /// The layer that matched last, and is tried first.
    layer: usize,
}
