//! The fast path for JSON. It learns templates from items that the general path has read, and then
//! reads every item that differs from one of those only in its values.
//!
//! An exporter writes the same keys in the same order thousands of times. The fast path does not
//! parse those bytes again. It compares them with what it saw before, 64 bytes at a time.
//!
//! # Templates
//!
//! An *item* is one object of the input (an element, or a change around one) together with the
//! separator before it. The [`cutter`] cuts an item into *holes*, whose content may vary, and the
//! *runs* of constant bytes between them. Take these three, whose ids are shortened to one letter:
//!
//! ```text
//! A  ,{"@type":"Package","@id":"a","elementId":"a"}
//! B  ,{"@type":"Package","@id":"b","declaredName":"rotor","owner":{"@id":"a"}}
//! C  ,{"@type":"Package","@id":"c","elementId":"x"}
//! ```
//!
//! With each hole in angle brackets, and everything else a run, they become:
//!
//! ```text
//! A  ,{"@type":"Package","@id":"<OwnId>","elementId":"<OwnIdAgain>"}
//! B  ,{"@type":"Package","@id":"<OwnId>","declaredName":"<Text>","owner":{"@id":"<Link>"}}
//! C  ,{"@type":"Package","@id":"<OwnId>","elementId":"<OtherElementId>"}
//! ```
//!
//! Each such chain is a *template*. An [`Action`] says how to read each hole. The last run leads to
//! an [`Ending`], which holds the shape of the row and the warnings that the general path gave.
//! Keys, booleans, `null`, enumeration literals and white space all lie in runs, so they cost
//! nothing but the comparison.
//!
//! Templates that begin alike share their beginning in a tree, the [`automaton`], whose page shows
//! the tree for A, B and C and then matches a later element step by step. A and C *conflict*: their
//! runs are equal up to a hole that they read differently, so the bytes before that hole cannot
//! decide between them. C therefore goes into a second [`TemplateSet`], which has a tree of its
//! own.
//!
//! # When it learns
//!
//! There are no templates at first, and none outlive the load. Each time that the general path has
//! read an element, the decoder offers it to the [`learner`], unless it is the first item of its
//! array or input, which has no separator. In the chunks that begin within the first 64 KiB of an
//! input, a template is made only for a shape that has come before. Later it is made at once,
//! unless there are thousands of templates already. The memory for templates is bounded, and when
//! it is full the learning stops and nothing else changes.
//!
//! # Why a match is safe
//!
//! **Invariant:** an item that matches gives the same values and warnings as on the general path.
//!
//! - Every byte of the item is either compared with a run or checked by a hole. Nothing is skipped
//!   on trust.
//! - The runs come from an item that the general path accepted. They hold the `@type` and all keys,
//!   which decide how each value is read, so equal runs are read equally.
//! - A hole refuses any content that the general path would reject or read in another way.
//! - The limits on depth, size and number of elements are checked before a row is added.
//!
//! Only the storage may differ. An unknown key whose value happens to repeat the id is
//! `Code::OwnId` on the general path, and may be plain text here. All readers treat the two alike.
//!
//! # What happens on a miss
//!
//! Holes write straight into the store. If a run or a hole then fails, the [`matcher`] rewinds the
//! store to where the item began, and tries the same item in the next template set. When every set
//! has refused it, and the member templates too, the matcher returns. The general path then reads
//! that one item, the learner may add its template, and the matcher starts again at the next. The
//! fast path never reports an error: invalid input is only a miss.
//!
//! A run cannot be compared within about 136 bytes of the end of a chunk, so an item there misses
//! too. The decoder then waits for the next chunk if it can.
//!
//! # How ids get their numbers
//!
//! The store refers to an id by a number, but a hole does not normally look that up. It stores a
//! *pending* link, and notes the id and the place of that link in
//! [`Deferred`](crate::store::Deferred), where the finished row waits too. Whenever a batch is
//! full, and always before the matcher returns, all noted ids are interned together and their
//! numbers are written into those places. The rows are then added in the order of the input. So the
//! general path never sees a pending link. An id gets its number when it is first interned, whether
//! or not its element has been read yet.
//!
//! # Smaller templates
//!
//! Two more kinds keep the number of whole templates down. [`references`] matches the inside of a
//! reference that has more keys than `@id`. [`members`] matches an element one member at a time,
//! for inputs that write their keys in no fixed order.

mod automaton;
mod cutter;
mod holes;
mod learner;
mod matcher;
mod members;
mod references;
mod run;

use std::ops::Range;

use self::automaton::{Automaton, Pointer};
pub(super) use self::learner::ParsedItem;
pub(super) use self::matcher::{Matcher, Progress};
use self::members::MemberTemplates;
use self::references::ReferenceTemplates;
use self::run::Separator;
use crate::FindingKind;
use crate::base::finding::Group;
use crate::base::json_text::Tape;
use crate::store::builder::{Expected, ValueBuilder};
use crate::store::{Field, Origin, ShapeId, TextId};

/// Bounds the cost of a miss, which tries every set. An item that conflicts with all of them stays
/// on the general path.
const MAX_SETS: usize = 8;

/// How to read the hole that follows a run.
///
/// The hole for a string or an id lies between its quotes, and the hole for a list spans all of its
/// items. The matcher's loop handles the actions up to `End` itself, and calls a function for the
/// rarer ones after it.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
enum Action {
    /// The first mention of the element's id, in any spelling.
    OwnId,
    /// A repetition of the id, which must have the same bytes as its first mention.
    OwnIdAgain,
    /// The id of a reference that has no other key. The nil UUID takes the second exit, because it
    /// has no word and so gives another shape.
    Link,
    /// A list of such references. A list of just the nil UUID takes the second exit.
    Links,
    /// A string.
    Text,
    /// A string that is likely to repeat a recent one.
    SharedText,
    /// A string that is checked and dropped.
    SkipText,
    /// No hole follows, and the template ends. The operand is the index of its ending.
    End,

    /// A UUID that stands for a reference without `{"@id": …}` around it. Each one counts as a
    /// repair.
    BareLink,
    /// A list of such UUIDs.
    BareLinks,
    /// A reference with any keys, from just after its opening brace.
    Reference,
    /// A list of such references.
    References,
    /// An `elementId` that must differ from the id.
    OtherElementId,
    /// A list of strings.
    Texts,
    /// A number. An integer takes the first exit, and a real the second.
    Number,
    /// Any other value, which is parsed and stored as on the general path. The operand is the index
    /// of its [`ValueHole`].
    Value,
    /// A list of references that is checked and dropped.
    SkipLinks,
    /// Any other value that is checked and dropped. The operand is the length of its prefix, which
    /// is the part of it that lies in the run before the hole.
    SkipValue,
}

/// What every item with one template has in common.
struct Ending {
    shape: ShapeId,
    /// The line breaks in its runs.
    newlines: u32,
    /// Whether it has warnings or an [`Action::OtherElementId`]. Most have neither, and so skip
    /// both with one test.
    has_check_or_warnings: bool,
    /// An envelope's `@type` lies in a run, so this is the same for every match.
    origin: Origin,
    /// Whether an [`Action::OtherElementId`] is still to be compared with the id.
    has_other_element_id: bool,
    /// The warnings that each match adds one to, as positions in [`Tables::warnings`].
    fixed_warnings: Range<u32>,
    /// The warnings whose counts vary from item to item, in the order of the holes that count them.
    counted_warnings: Range<u32>,
}

/// What an [`Action::Value`] must find: the value has to give the same field and the same kinds of
/// repair as when the template was learned.
#[derive(PartialEq)]
struct ValueHole {
    /// How many of the value's bytes lie in the run before the hole. They settle what kind of value
    /// it is.
    prefix_length: u16,
    expected: Option<Expected>,
    field: Field,
    /// The kinds of repair that it needs, each once.
    repairs: Vec<FindingKind>,
}

/// A value that is kept as JSON, both as the input had it and in compact form. If the same bytes
/// come again, they need no parsing.
struct CachedValue {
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

/// Templates that do not conflict with each other, and that agree on the separators in lists.
#[derive(Default)]
struct TemplateSet {
    /// Where matching begins for an item outside an array (0), and for one inside an array (1).
    roots: [Pointer; 2],
    /// By [`ListKind`].
    separators: [Separator; 3],
}

/// The tables that all template sets share. Only learning changes them.
#[derive(Default)]
struct Tables {
    automaton: Automaton,
    endings: Vec<Ending>,
    warnings: Vec<Group>,
    value_holes: Vec<(ValueHole, Option<CachedValue>)>,
    /// The deepest nesting in any item that was learned.
    depth: usize,
}

/// All that matching may change: the buffers of the holes, and what they leave for the ending.
#[derive(Default)]
struct MatchState {
    /// These are learned during matching, unlike all other templates.
    references: ReferenceTemplates,
    tape: Tape,
    values: ValueBuilder,
    /// How deeply the value in a hole may nest.
    max_depth: usize,
    /// One count for each of the [`Ending::counted_warnings`] of the present item.
    repair_counts: Vec<u32>,
    /// The number of the text that [`Action::OtherElementId`] stored.
    other_element_id: TextId,
    /// How each value of an element that is matched member by member was read.
    expectations: Vec<(Field, Option<Expected>)>,
    /// For each shape, how often an element with it was matched member by member.
    match_counts: Vec<u8>,
}

/// All that the fast path has learned. It names shapes, patterns and warnings of one model.
#[derive(Default)]
pub(super) struct Templates {
    tables: Tables,
    sets: Vec<TemplateSet>,
    members: MemberTemplates,
    state: MatchState,
    /// The index of the set that the matcher tries next.
    current_set: usize,
}
