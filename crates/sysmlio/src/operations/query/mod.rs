//! The questions that people ask of a model: where something is, what it is called, and what there
//! is.
//!
//! Unlike the answers of the `semantics` layer, these are not fixed by the specification. They are
//! what a person would want to see, and the wording of labels may improve.

pub(crate) mod counts;
pub(crate) mod label;
pub(crate) mod lookup;
pub(crate) mod naming;
pub(crate) mod outer;
pub(crate) mod outline;
pub(crate) mod search;
mod table;
pub(crate) mod users;

pub use self::table::Table;
