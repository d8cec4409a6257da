//! What a type specializes, by the relationships that the model has. Implied ones are not
//! considered.

use std::collections::VecDeque;

use super::{Context, Links, Node};
use crate::base::Set;
use crate::store::{Link, Stored};
use crate::{Class, Property};

/// What it directly specializes or conjugates, and the last feature of its chain.
pub(crate) fn direct(node: Node<'_>) -> impl Iterator<Item = Link> {
    let relationships = node
        .contents()
        .filter(|content| content.is_owned_relationship());
    let last_chaining = relationships
        .clone()
        .rfind(|relationship| relationship.is_a(Class::FeatureChaining));
    relationships
        .filter(|relationship| {
            relationship.is_a(Class::Specialization) || relationship.is_a(Class::Conjugation)
        })
        .chain(last_chaining)
        .filter_map(|relationship| relationship.supplied_link(Property::Target))
}

/// Its direct supertypes, theirs and so on, each once and nearest first. A cycle does not bring in
/// the type itself.
pub(crate) fn all(node: Node<'_>) -> Links<'_> {
    let supertypes = above_any(node.context(), [node]).into_iter();
    supertypes
        .filter(|&link| !node.is_target_of(link))
        .collect()
}

/// Everything that any of `types` specializes, directly or not, each once and nearest first.
pub(super) fn above_any<'m>(
    context: &'m Context,
    types: impl IntoIterator<Item = Node<'m>>,
) -> Vec<Link> {
    let store = context.store();
    let mut queue = VecDeque::from_iter(types);
    let mut seen = Set::with_hasher(store.hasher());
    let mut supertypes = Vec::new();
    while let Some(subtype) = queue.pop_front() {
        for link in direct(subtype) {
            if seen.insert(store.ids.number(link)) {
                supertypes.push(link);
                queue.extend(context.resolve(link));
            }
        }
    }
    supertypes
}
