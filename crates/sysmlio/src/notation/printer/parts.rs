//! What an element owns, as far as text would show it.

pub(super) use crate::semantics::names::has_declared_name as has_name;
use crate::semantics::{Answer, Links, Node, OwnedAs};
use crate::store::{Cell, Link, Stored};
use crate::{Class, Property};

/// One relationship that an element owns, with its member if it is a membership that owns one. A file
/// without memberships has only the member.
#[derive(Clone, Copy)]
pub(crate) struct Part<'m> {
    pub via: Option<Node<'m>>,
    pub member: Option<Node<'m>>,
}

impl<'m> Part<'m> {
    /// The part that an element is of its owner.
    pub fn of(element: Node<'m>) -> Self {
        if is_relationship_of_owner(element) {
            return Self {
                via: Some(element),
                member: None,
            };
        }
        let container = element.container().map(|(container, _)| container);
        Self {
            via: container.filter(|container| container.is_owned_relationship()),
            member: Some(element),
        }
    }

    /// The metaclass of its relationship, or `Element`.
    pub fn via_class(self) -> Class {
        self.via.and_then(Node::class).unwrap_or(Class::Element)
    }

    /// The metaclass of its member, or `Element`.
    pub fn member_class(self) -> Class {
        self.member.and_then(Node::class).unwrap_or(Class::Element)
    }

    /// The `kind` of its membership, or nothing.
    pub fn kind(self) -> &'m str {
        let kind = self.via.and_then(|via| via.supplied_text(Property::Kind));
        kind.unwrap_or_default()
    }

    /// Whether it is a parameter other than the result.
    pub fn is_parameter(self) -> bool {
        self.via_class() == Class::ParameterMembership && self.member.is_some()
    }

    /// Whether it gives its owner a value.
    pub fn is_value(self) -> bool {
        match self.via {
            Some(via) => via.is_a(Class::FeatureValue),
            None => self.member.is_some_and(is_bare_default_value),
        }
    }

    /// Whether it names an element in the way that an expression does: without owning it, or as a chain.
    pub fn is_reference(self) -> bool {
        match self.member {
            Some(chain) => !self.via_class().is_a(Class::FeatureMembership) && is_chain(chain),
            None => self.via_class() == Class::Membership && !self.is_alias(),
        }
    }

    pub fn is_alias(self) -> bool {
        let names = [Property::MemberName, Property::MemberShortName];
        self.via
            .is_some_and(|via| names.into_iter().any(|name| via.supplied(name).is_some()))
    }
}

/// The parts of one element that have not been written yet, in their order.
pub(crate) struct Parts<'m>(pub Vec<Part<'m>>);

impl<'m> Parts<'m> {
    /// It leaves out what is implied, and what a reader adds by itself.
    pub fn of(owner: Node<'m>) -> Self {
        let mut parts = Vec::new();
        for content in owner.contents() {
            let before = parts.len();
            let via = Some(content).filter(|&content| is_relationship_of_owner(content));
            let owns_members = content.is_a(Class::Membership) || content.is_a(Class::Annotation);
            if via.is_none() {
                parts.push(Part {
                    via,
                    member: Some(content),
                });
            } else if owns_members {
                let members = content
                    .contents()
                    .filter(|it| it.owned_as() == Some(OwnedAs::RelatedElement));
                parts.extend(members.map(|member| Part {
                    via,
                    member: Some(member),
                }));
            }
            if parts.len() == before {
                parts.push(Part { via, member: None });
            }
        }
        parts
            .retain(|part| !part.via.is_some_and(is_unsaid) && !part.member.is_some_and(is_unsaid));
        Self(parts)
    }

    #[inline(never)]
    pub fn find(&self, is_wanted: &dyn Fn(Part<'m>) -> bool) -> Option<Part<'m>> {
        self.0.iter().copied().find(|&part| is_wanted(part))
    }

    /// Takes the first part that is wanted.
    #[inline(never)]
    pub fn take(&mut self, is_wanted: &dyn Fn(Part<'m>) -> bool) -> Option<Part<'m>> {
        let position = self.0.iter().position(|&part| is_wanted(part))?;
        Some(self.0.remove(position))
    }

    /// Takes the first part whose relationship is of this metaclass.
    pub fn take_via(&mut self, class: Class) -> Option<Part<'m>> {
        self.take(&|part| part.via_class().is_a(class))
    }

    #[inline(never)]
    pub fn take_all(&mut self, is_wanted: &dyn Fn(Part<'m>) -> bool) -> Vec<Part<'m>> {
        let mut taken = Vec::new();
        self.0.retain(|&part| {
            let is_taken = is_wanted(part);
            taken.extend(is_taken.then_some(part));
            !is_taken
        });
        taken
    }
}

/// Whether its owner holds it as `defaultValue`, which older files of Ansys have in place of a `FeatureValue`.
pub(crate) fn is_bare_default_value(element: Node) -> bool {
    let value = (element.container()).and_then(|(owner, _)| owner.cell_named("defaultValue"));
    matches!(value, Some(Cell::Link(link)) if element.is_target_of(link))
}

/// Whether text and XMI lose a field that is no property of the element's metaclass.
#[cfg(any(feature = "text", feature = "xmi"))]
pub(crate) fn is_other_key_lost(element: Node, field: crate::store::Field) -> bool {
    match element.store().shapes.name(field.key()) {
        // It is about the JSON, and says nothing of the model.
        "@context" => false,
        // This is written as a feature's value.
        "defaultValue" => !element.contents().any(is_bare_default_value),
        _ => !element.tag().understands(field),
    }
}

/// Whether an element is no part of any text, since a reader adds it or a rule implies it.
#[inline(never)]
pub(crate) fn is_unsaid(element: Node) -> bool {
    let has_only_implied = || {
        element
            .contents()
            .all(|content| content.is_true(Property::IsImplied))
    };
    match element.class() {
        Some(Class::ConjugatedPortDefinition) => true,
        Some(Class::Multiplicity) => !has_name(element) && has_only_implied(),
        _ => element.is_true(Property::IsImplied),
    }
}

/// Whether it stands between its owner and what that owns or refers to. Tools that write no memberships
/// list such relationships among the owned elements.
fn is_relationship_of_owner(element: Node) -> bool {
    let classes = [Class::Membership, Class::Import, Class::Specialization];
    match element.owned_as() {
        Some(OwnedAs::Relationship) => {
            !element.is_a(Class::Type) && !element.is_a(Class::Dependency)
        }
        Some(OwnedAs::RelatedElement) => false,
        _ => classes.into_iter().any(|class| element.is_a(class)),
    }
}

pub(super) fn is_public(part: Part) -> bool {
    let visibility = part
        .via
        .and_then(|via| via.supplied_text(Property::Visibility));
    visibility.is_none_or(|visibility| visibility == "public")
}

/// Whether it is a feature that only stands for `a.b`.
#[inline(never)]
pub(super) fn is_chain(feature: Node) -> bool {
    feature.class() == Some(Class::Feature)
        && !has_name(feature)
        && feature
            .contents()
            .any(|content| content.is_a(Class::FeatureChaining))
}

/// The references of a property. One that is not available has none.
#[inline(never)]
pub(crate) fn known_links(element: Node<'_>, property: Property) -> Links<'_> {
    element
        .get(property)
        .map(Answer::into_links)
        .unwrap_or_default()
}

pub(super) fn target_of(relationship: Node) -> Option<Link> {
    known_links(relationship, Property::Target).first()
}
