//! Which other elements have supplied derived values that an edit is likely to outdate.

use crate::Property;
use crate::base::metamodel::Declaration;
use crate::semantics::{Node, OwnedAs, ownership};
use crate::store::{RowId, Stored};

/// The properties that the qualified names below an element depend on.
const NAME_AND_OWNER: [Property; 4] = [
    Property::DeclaredName,
    Property::DeclaredShortName,
    Property::OwningRelationship,
    Property::OwningRelatedElement,
];

/// The rows whose derived values must be dropped when the property `changed` of `node` is edited:
/// its membership and its owner, and everything below it if its qualified name changes.
pub(super) fn rows_outdated_by(node: Node, changed: &Declaration) -> Vec<RowId> {
    let membership = supplied_container(node);
    let owner = membership.and_then(supplied_container);
    let mut rows: Vec<_> = membership
        .into_iter()
        .chain(owner)
        .map(Node::row_id)
        .collect();

    // The cheap tests come first, since the subtree needs the forest, which the edit before may
    // have discarded.
    let lists_anything = |owned_as: OwnedAs| node.supplied(owned_as.list_property()).is_some();
    if changed
        .chain()
        .any(|declaration| NAME_AND_OWNER.contains(&declaration.property()))
        && OwnedAs::STORED.into_iter().any(lists_anything)
        && node.store().shapes.any_fills(&[Property::QualifiedName])
    {
        rows.extend(ownership::subtree(node).into_iter().skip(1));
    }
    rows
}

/// What its stored back-pointer leads to. This needs no forest.
fn supplied_container(node: Node<'_>) -> Option<Node<'_>> {
    let pointer = node
        .supplied_link(Property::OwningRelationship)
        .or_else(|| node.supplied_link(Property::OwningRelatedElement))?;
    node.context().resolve(pointer)
}
