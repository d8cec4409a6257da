//! The outline: the containment tree as the textual notation would show it.
//!
//! It adds imports and aliases to the tree, and leaves out what is implied or an element's label shows already.

use crate::base::{Set, sorting};
use crate::semantics::{Context, Node, OwnedAs, library, names, tree};
use crate::store::Stored;
use crate::{Class, Property};

/// The roots, with the members of an unnamed root namespace in its place. The user's own come first, then bare stubs,
/// and then what is of a library.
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
    sorting::sort_by_key(&mut top, |&node| {
        let is_stub = node.container().is_none() && node.contents().next().is_none();
        (is_of_library(node), is_stub && !node.is_a(Class::Package))
    });
    top
}

fn is_of_library(node: Node) -> bool {
    node.is_true(Property::IsStandard) || node.id().and_then(library::number).is_some()
}

/// How many missing elements own or are owned by those of the model. One page of a server's reply has many, and a whole
/// export has none.
pub(crate) fn missing_relatives(context: &Context) -> usize {
    let ids = &context.store().ids;
    let mut missing = Set::with_hasher(context.store().hasher());
    for node in context.nodes() {
        // An export of one package may leave out what lies around it.
        let owners = OwnedAs::ALL
            .into_iter()
            .filter_map(|way| way.pointer_of(node));
        let owners = owners.filter(|_| !node.is_a(Class::Package) && node.container().is_none());
        let owned = OwnedAs::STORED
            .into_iter()
            .flat_map(|way| node.supplied_links(way.list_property()).iter());
        let absent = owners
            .chain(owned)
            .filter(|&link| context.resolve(link).is_none());
        for id in absent.filter_map(|link| ids.target_id(link)) {
            if library::number(id).is_none() && !is_of_library(node) {
                missing.insert(id);
            }
        }
    }
    missing.len()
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

/// Whether a membership gives its member another name. A reference from an expression or a transition is a membership
/// too, and a full export fills in the member's own name there.
pub(super) fn is_alias(membership: Node) -> bool {
    let given = [Property::MemberName, Property::MemberShortName];
    let is_named = given
        .into_iter()
        .any(|it| membership.supplied_text(it).is_some());
    is_named
        && tree::parent(membership).is_some_and(|owner| {
            !owner.is_a(Class::Feature) || inside(owner).any(|listed| listed == membership)
        })
}
