//! The storage layer: how elements lie in memory, and how they get there.
//!
//! An element is a [`Row`]: an id, a *shape* and the position of its *words*. The shape holds the
//! metaclass, the keys and every value that is a constant (`null`, booleans, `[]`, enumeration
//! literals). Elements that are alike share one shape, so only strings, numbers and references cost
//! an element anything, namely one [`Word`] each.
//!
//! ```text
//! {"@type": "PartUsage", "@id": "7c9b…", "isEnd": false, "declaredName": "rotor", "owner": {"@id": "91e3…"}}
//!
//! row     id: link to id 1, shape: 0, start: 0
//! shape 0 PartUsage, [isEnd: False, declaredName: Text in word 0, owner: Link in word 1]
//! words   [text 0, link to id 2]
//! texts   ["rotor"]
//! ids     [nil, 7c9b… (row 0), 91e3… (no row yet)]
//! ```
//!
//! Invariant: the store holds what was read, but for the repairs and merges that the builder makes,
//! and the derived values that the user chose to skip. It keeps the order of keys, the spelling of
//! ids, and the difference between absent, null and default, and it computes nothing. That is left
//! to the `semantics` layer.
//!
//! | To | See |
//! |---|---|
//! | read a row | [`Stored`] |
//! | add rows from an input | [`builder`] |
//! | change a row | [`Rewriter`], whose [`Journal`] can undo that |
//! | hold all that was read | [`Dataset`], which is a [`Store`] with the API records and the log of repairs |

mod arenas;
pub(crate) mod builder;
mod capacity;
mod cell;
mod commit_links;
mod copies;
mod dataset;
mod decorations;
mod deferred;
mod draft;
mod field;
mod ids;
mod index_table;
mod journal;
mod link;
mod list_edits;
#[cfg(feature = "text")]
#[cfg_attr(not(feature = "rules"), expect(dead_code))]
pub(crate) mod origins;
pub(crate) mod pattern;
mod project;
mod record;
pub(crate) mod redundancy;
mod rewriter;
mod row;
mod shapes;
mod stored;
mod texts;
mod unresolved;
mod uuids;
mod warnings;
mod word;

pub(crate) use self::arenas::{Mark, Store};
pub(crate) use self::builder::{Intake, Origin, Step, Timeline};
pub(crate) use self::capacity::Fill;
pub(crate) use self::cell::{Cell, exact_real};
pub(crate) use self::commit_links::CommitLinks;
pub(crate) use self::dataset::Dataset;
pub(crate) use self::decorations::{ID_MARK, Pattern};
pub(crate) use self::deferred::{Deferred, Gap, Locality};
pub(crate) use self::draft::Draft;
pub(crate) use self::field::{Code, Field, Key, is_literal_value};
pub(crate) use self::ids::{IdNumber, Ids};
pub(crate) use self::journal::Journal;
pub(crate) use self::link::{Form, Link};
pub use self::project::{Project, UsedProject};
pub use self::record::{Record, RecordKind};
pub(crate) use self::rewriter::Rewriter;
pub(crate) use self::row::{MaybeRow, Row, RowId};
pub(crate) use self::shapes::{ShapeId, Shapes, TypeTag};
pub(crate) use self::stored::{RowRef, Stored};
pub(crate) use self::texts::Texts;
pub(crate) use self::word::{LinkList, NumberId, TextId, TextList, Word, WordIndex};
