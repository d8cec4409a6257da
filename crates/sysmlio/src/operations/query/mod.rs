//! The questions that people ask of a model: where something is, what it is called, and what there
//! is.
//!
//! Unlike the answers of the `semantics` layer, these are not fixed by the specification. They are
//! what a person would want to see, and the wording of labels may improve.

pub(crate) mod counts;
mod expression;
pub(crate) mod keyword;
pub(crate) mod label;
pub(crate) mod lookup;
pub(crate) mod naming;
pub(crate) mod outer;
pub(crate) mod outline;
mod table;

pub use self::table::Table;
use crate::Property;
use crate::semantics::{Answer, Links, Node};

/// The references of a property. One that is not available shows as none, which suits text for
/// people.
fn known_links(node: Node<'_>, property: Property) -> Links<'_> {
    node.get(property)
        .map(Answer::into_links)
        .unwrap_or_default()
}
