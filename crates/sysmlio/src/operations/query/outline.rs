//! The outline: the containment tree as the textual notation would show it.
//!
//! It adds imports and aliases to the tree, and leaves out what is implied or an element's label shows already.

use crate::semantics::{Context, Node, OwnedAs, names, tree};
use crate::store::Stored;
use crate::{Class, Property};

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
    // The label of an expression shows all of it. A calculation is an expression too, but has
    // members.
    let is_shown_whole = owner.is_a(Class::Expression) && !owner.is_a(Class::Usage);
    owner
        .contents()
        .filter(move |_| !is_shown_whole)
        .flat_map(move |content| {
            let holds_only_details = holds_only_details(content);
            let members = tree::children_through(owner, content)
                .filter(move |&member| !holds_only_details && !is_in_label_of(owner, member))
                .filter(|member| !member.is_true(Property::IsImplied));
            is_import_or_alias(content)
                .then_some(content)
                .into_iter()
                .chain(members)
        })
}

fn is_import_or_alias(content: Node) -> bool {
    let is_alias = content.class() == Some(Class::Membership)
        && content.contents().next().is_none()
        && content.supplied(Property::MemberName).is_some();
    content.owned_as() == Some(OwnedAs::Relationship) && (content.is_a(Class::Import) || is_alias)
}

/// Whether it is a relationship that owns only parts of a declaration: a value, a feature chain, an
/// import's filter or something implied.
fn holds_only_details(content: Node) -> bool {
    let classes = [Class::FeatureValue, Class::Specialization, Class::Import];
    content.is_owned_relationship()
        && (content.is_true(Property::IsImplied)
            || classes.into_iter().any(|class| content.is_a(class)))
}

/// Whether the declaration of `owner` stands for `member` too.
fn is_in_label_of(owner: Node, member: Node) -> bool {
    let is_multiplicity = member.is_a(Class::Multiplicity) && owner.is_a(Class::Type);
    let is_unnamed_end = || {
        owner.is_a(Class::Connector)
            && member.is_true(Property::IsEnd)
            && member.supplied(Property::DeclaredName).is_none()
    };
    is_multiplicity || member.is_a(Class::ConjugatedPortDefinition) || is_unnamed_end()
}
