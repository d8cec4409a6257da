//! Questions that people ask of a model.

mod expression;
mod incoming;
mod label;
mod lookup;
mod supertypes;
mod table;
mod tree;

pub(crate) use self::incoming::Incoming;
pub use self::table::Table;
