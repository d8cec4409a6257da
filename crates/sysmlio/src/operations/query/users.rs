//! What uses an element.
//!
//! A reference is made by a relationship, often deep inside an expression or the end of a connection. People want the
//! declaration that all of those belong to, which is the *user*.

use super::outline;
use crate::base::{Set, sorting};
use crate::semantics::{Node, incoming, names, tree};
use crate::store::Stored;
use crate::{Class, Element, Property};

/// The users of an element, each once and in the order of the model.
pub(crate) fn of_element(element: Element<'_>) -> Vec<Node<'_>> {
    let context = element.model().context();
    let mut mentions = Vec::new();
    match (element.stored(), element.id()) {
        (Some(node), _) => append_mentions(node, &mut mentions),
        (None, Some(id)) => {
            let references = incoming::references_to_id(context, id);
            mentions.extend(references.into_iter().map(|(source, _)| source));
        }
        (None, None) => {}
    }
    let mut seen = Set::with_hasher(context.store().hasher());
    seen.insert(element.number());
    let mut users: Vec<_> = mentions.into_iter().filter_map(user_of).collect();
    users.retain(|user| seen.insert(user.number()));
    sorting::sort_by_key(&mut users, |user| user.number());
    users
}

/// Appends the relationships that lead to `used` and do not own it.
fn append_mentions<'m>(used: Node<'m>, mentions: &mut Vec<Node<'m>>) {
    let membership = used.container().map(|(container, _)| container);
    // A port with the type `~P` refers to the conjugate that `P` owns.
    let conjugates = tree::children(used).filter(|it| it.is_a(Class::ConjugatedPortDefinition));
    for target in conjugates.chain([used]) {
        for (source, _) in incoming::references_to(target) {
            let container = source.container().map(|(container, _)| container);
            let is_ownership = Some(source) == membership || container == Some(target);
            if source.is_a(Class::Relationship) && !is_ownership && !only_repeats_its_ends(source) {
                mentions.push(source);
            }
        }
    }
    // An import of one member refers to its membership.
    if let Some(membership) = membership.filter(|it| it.is_a(Class::Membership)) {
        let sources = incoming::references_to(membership).into_iter();
        mentions.extend(sources.map(|it| it.0).filter(|it| it.is_a(Class::Import)));
    }
}

/// Whether the `source` and `target` of a relationship follow from its ends, so that only a full export has them.
fn only_repeats_its_ends(relationship: Node) -> bool {
    relationship.is_a(Class::Association)
        || relationship.is_a(Class::Connector)
            && tree::children(relationship).any(|member| member.is_true(Property::IsEnd))
}

/// The declaration that a relationship is part of. What is only implied has none, since a lean export would lack it.
fn user_of(mention: Node<'_>) -> Option<Node<'_>> {
    let mut part = mention;
    let mut user = None;
    loop {
        let is_implied = |node: Node| node.is_true(Property::IsImplied);
        if is_implied(part)
            || part
                .container()
                .is_some_and(|(container, _)| is_implied(container))
        {
            return None;
        }
        let Some(owner) = tree::parent(part) else {
            return user.or(Some(part));
        };
        // All that lies in an expression belongs to the declaration around that.
        if is_part_of_declaration(part, owner) {
            user = None;
        } else if !owner.is_a(Class::Feature) {
            return user.or(Some(part));
        } else {
            user = user.or(Some(part));
        }
        part = owner;
    }
}

fn is_part_of_declaration(part: Node, owner: Node) -> bool {
    let is_expression = |node: Node| node.is_a(Class::Expression) && !node.is_a(Class::Usage);
    let is_alias = part.is_a(Class::Membership)
        && !part.is_a(Class::OwningMembership)
        && outline::is_alias(part);
    if part.is_owned_relationship() {
        return !is_alias;
    }
    if names::has_declared_name(part) && !owner.is_a(Class::TransitionUsage) {
        return part.is_a(Class::ConjugatedPortDefinition) || part.is_a(Class::PayloadFeature);
    }
    if is_expression(part) || is_expression(owner) || part.is_a(Class::ConjugatedPortDefinition) {
        return true;
    }
    // Only these have members that their label shows, or that their owner's label does.
    let may_show_members = owner.is_a(Class::Connector)
        || owner.is_a(Class::Step)
        || owner.is_a(Class::FlowEnd)
        || part.is_a(Class::Multiplicity)
        || part.class() == Some(Class::Feature);
    may_show_members && (owner.is_a(Class::FlowEnd) || !outline::inside(owner).any(|it| it == part))
}
