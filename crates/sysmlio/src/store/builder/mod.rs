//! The row builder, which any format's reader can feed.
//!
//! A reader knows its syntax, and nothing of what the metamodel allows. It names an element's
//! metaclass and id, and hands over each key with a value that implements [`SourceValue`]. The
//! builder does the rest:
//!
//! | Part | Job |
//! |---|---|
//! | [`ElementBuilder`] | Makes one row. Repairs old names of metaclasses, capitalized keys and repeated keys |
//! | [`ValueBuilder`] | Stores one value. Repairs one of the wrong form, such as `"true"` for a boolean |
//! | `nested` | Feeds those two from a format that nests its elements, and adds the owners |
//! | [`Intake`] | Adds rows to the dataset. Limits their number, merges copies, applies deletions and orders commits |
//!
//! Invariants: every repair is logged as a warning, and a value that no repair can make fit is kept
//! as it stands. So nothing is dropped or changed silently.
//!
//! A reader may also push words itself and hand the [`Intake`] whole rows. The MessagePack reader
//! does, since that format's values need no repairs. So does the fast path for JSON, which repeats
//! what the builder did for an earlier element.

mod ancestry;
pub(crate) mod element;
mod history;
mod intake;
#[cfg(any(feature = "syson", feature = "xmi"))]
pub(crate) mod nested;
mod options;
mod source;
#[cfg(test)]
mod tests;
mod timeline;
mod value;

pub(crate) use self::element::{BuiltRow, ElementBuilder, GivenId, MemberOutcome};
pub(crate) use self::history::CommitNumber;
pub(crate) use self::intake::{Intake, Origin};
pub(crate) use self::options::BuildOptions;
pub use self::options::Limits;
pub(crate) use self::source::{SourceKind, SourceValue};
pub(crate) use self::timeline::{Step, Timeline};
pub(crate) use self::value::{Expected, ValueBuilder};
