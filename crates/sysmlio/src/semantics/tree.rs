//! The containment tree as people think of it, in which an element's members hang directly below
//! it.
//!
//! This is the ownership forest with the owned relationships skipped. Like that, it has no cycles
//! for any input.

use super::{Context, Node, OwnedAs};
use crate::Property;
use crate::store::Stored;

/// The elements whose owner is not in the model, and one of each ownership cycle. A membership
/// whose own owner is missing is not among them, since its member is.
pub(crate) fn roots(context: &Context) -> impl Iterator<Item = Node<'_>> {
    let is_shown_by_member =
        |node: Node| node.is_owned_relationship() && related_elements(node).next().is_some();
    context
        .nodes()
        .filter(move |&node| parent(node).is_none() && !is_shown_by_member(node))
}

/// The owner, if the model has it. For an owned relationship, that is the element that owns it.
pub(crate) fn parent(node: Node<'_>) -> Option<Node<'_>> {
    let (container, owned_as) = node.container()?;
    if owned_as == OwnedAs::RelatedElement && container.is_owned_relationship() {
        return container.container().map(|(owner, _)| owner);
    }
    Some(container)
}

/// The elements that `owner` owns and that the model has, without the relationships through which
/// it owns them.
pub(crate) fn children(owner: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    owner
        .contents()
        .flat_map(move |content| children_through(owner, content))
}

/// The children that one of the owner's contents stands for: the members of a relationship, or else
/// itself.
pub(crate) fn children_through<'m>(
    owner: Node<'m>,
    content: Node<'m>,
) -> impl Iterator<Item = Node<'m>> {
    let owned_as = content.owned_as();
    let is_child = match owned_as {
        Some(OwnedAs::Relationship) => false,
        // What an owned relationship holds is a child of that relationship's owner.
        Some(OwnedAs::RelatedElement) => !owner.is_owned_relationship(),
        Some(OwnedAs::DirectElement) | None => true,
    };
    let has_members = owned_as == Some(OwnedAs::Relationship);
    let members = has_members.then(|| related_elements(content));
    is_child
        .then_some(content)
        .into_iter()
        .chain(members.into_iter().flatten())
}

/// What a relationship holds as its `ownedRelatedElement`.
fn related_elements(relationship: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    relationship
        .contents()
        .filter(|content| content.owned_as() == Some(OwnedAs::RelatedElement))
}

/// Whether anything is more than `depth` levels deep. Memberships count as levels here.
pub(crate) fn is_deeper_than(context: &Context, depth: usize) -> bool {
    let mut level: Vec<_> = context
        .nodes()
        .filter(|node| node.container().is_none())
        .collect();
    for _ in 0..depth {
        level = level.into_iter().flat_map(Node::contents).collect();
    }
    !level.is_empty()
}

/// The sum over all elements of the declared names from the top down to each, in bytes.
pub(crate) fn total_path_bytes(context: &Context) -> u64 {
    let tops = context.nodes().filter(|node| node.container().is_none());
    let mut waiting: Vec<_> = tops.map(|top| (top, 0)).collect();
    let mut total: u64 = 0;
    while let Some((node, bytes_above)) = waiting.pop() {
        let name = node.supplied_text(Property::DeclaredName);
        let bytes = bytes_above + name.map_or(0, str::len) as u64;
        if name.is_some() {
            total = total.saturating_add(bytes);
        }
        waiting.extend(node.contents().map(|content| (content, bytes)));
    }
    total
}
