//! The outline: the containment tree as the textual notation would show it.
//!
//! It adds imports and aliases to the tree, and leaves out what is implied or an element's label shows already.

use crate::Class;
use crate::semantics::{Context, Node, names, tree};
use crate::store::Stored;

/// The roots, with the members of an unnamed root namespace in its place.
pub(crate) fn top_level(context: &Context) -> Vec<Node<'_>> {
    let mut top = Vec::new();
    for root in tree::roots(context) {
        let length_before = top.len();
        if root.class() == Some(Class::Namespace) && names::name_or_short_name(root) == Ok(None) {
            top.extend(inside(root));
        }
        // An empty root namespace is shown itself, so that the model does not look empty.
        if top.len() == length_before {
            top.push(root);
        }
    }
    top
}

/// The members, imports and aliases of `owner`, without implied ones and those that its label shows.
pub(crate) fn inside(owner: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let parts = super::label::parts_beside_label(owner).0.into_iter();
    parts.filter_map(|part| {
        let class = part.via_class();
        let is_listed = class.is_a(Class::Import) || class == Class::Membership;
        part.member.or(part.via.filter(|_| is_listed))
    })
}
