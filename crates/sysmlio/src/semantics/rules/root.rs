//! The rules for KerML's root layer: elements, relationships, annotations and namespaces.

use super::{Rule, directly_owned};
use crate::semantics::node::{links_of_each, links_to};
use crate::semantics::ownership::{owned_links, owning_link};
use crate::semantics::{Answer, Known, Links, Node, OwnedAs, Unknown, names};
use crate::store::{Link, Stored};
use crate::{Class, Property};

/// The rule for the `property` that `class` declares.
pub(super) fn rule(class: Class, property: Property) -> Option<Rule> {
    use {Class as C, Property as P};
    Some(match (class, property) {
        (C::Element, P::Name) => {
            Rule::Value(|element| names::computed_name(element, P::Name).map(Answer::optional_text))
        }
        (C::Element, P::ShortName) => Rule::Value(|element| {
            names::computed_name(element, P::ShortName).map(Answer::optional_text)
        }),
        (C::Element, P::QualifiedName) => Rule::Value(|element| {
            names::computed_qualified_name(element).map(Answer::optional_text)
        }),
        (C::Element, P::IsLibraryElement) => {
            Rule::Value(|element| names::computed_is_library_element(element).map(Answer::boolean))
        }
        (C::Element, P::Owner) => Rule::Links(owner),
        (C::Element, P::OwnedElement) => Rule::Links(owned_elements),
        (C::Element, P::OwningNamespace) => {
            Rule::Links(|element| names::owning_namespace(element).map(Links::from))
        }
        (C::Element, P::Documentation | P::TextualRepresentation) => {
            Rule::SelectFrom(P::OwnedElement)
        }
        (C::Element, P::OwnedAnnotation) => {
            Rule::Links(|element| owned_annotations(element, End::Annotated))
        }
        (C::Relationship, P::RelatedElement) => Rule::Links(sources_and_targets),

        (C::AnnotatingElement, P::OwnedAnnotatingRelationship) => {
            Rule::Links(|element| owned_annotations(element, End::Annotating))
        }
        (C::AnnotatingElement, P::Annotation) => Rule::Links(annotations),
        (C::AnnotatingElement, P::AnnotatedElement) => Rule::Links(annotated_elements),
        (C::Documentation, P::DocumentedElement) => Rule::SameAs(P::Owner),
        (C::TextualRepresentation, P::RepresentedElement) => Rule::SameAs(P::Owner),
        (C::Annotation, P::OwningAnnotatedElement) => {
            Rule::Links(|annotation| Ok(annotation_owner(annotation, End::Annotated).into()))
        }
        (C::Annotation, P::OwningAnnotatingElement) => {
            Rule::Links(|annotation| Ok(annotation_owner(annotation, End::Annotating).into()))
        }
        (C::Annotation, P::AnnotatingElement) => Rule::Links(annotating_element),

        (C::Namespace, P::OwnedMember) => Rule::Links(owned_members),
        (C::Namespace, P::OwnedImport) => Rule::Links(owned_imports),
        (C::Membership, P::MemberElementId) => Rule::Value(member_element_id),
        (C::OwningMembership, P::OwnedMemberName) => {
            Rule::Value(|membership| member_name(membership, P::Name))
        }
        (C::OwningMembership, P::OwnedMemberShortName) => {
            Rule::Value(|membership| member_name(membership, P::ShortName))
        }
        (C::Import, P::ImportedElement) => Rule::Links(imported_element),
        (C::Package, P::FilterCondition) => Rule::TargetsOf(C::ElementFilterMembership),
        _ => return None,
    })
}

fn owner(element: Node<'_>) -> Known<Links<'_>> {
    if let Some(relationship) = owning_link(element, OwnedAs::RelatedElement) {
        return element
            .follow(relationship)?
            .links(Property::OwningRelatedElement);
    }
    Ok(match element.container() {
        Some((owner, OwnedAs::DirectElement)) => owner.as_link().into(),
        _ => Links::default(),
    })
}

fn owned_elements(owner: Node<'_>) -> Known<Links<'_>> {
    let through_relationships =
        links_of_each(owner.owned(Class::Element)?, Property::OwnedRelatedElement)?;
    Ok(through_relationships.followed_by(directly_owned(owner, |_| true)))
}

pub(super) fn sources_and_targets(relationship: Node<'_>) -> Known<Links<'_>> {
    Ok(relationship
        .links(Property::Source)?
        .followed_by(relationship.links(Property::Target)?))
}

/// An annotation may be owned by the element at either of its ends.
#[derive(Clone, Copy, PartialEq)]
enum End {
    Annotated,
    Annotating,
}

impl End {
    fn annotated_if(is_annotated: bool) -> Self {
        if is_annotated {
            Self::Annotated
        } else {
            Self::Annotating
        }
    }
}

/// The annotations that `owner` owns and is at this end of. One without a target annotates its
/// owner.
fn owned_annotations(owner: Node<'_>, end: End) -> Known<Links<'_>> {
    let mut annotations = owner.owned(Class::Annotation)?;
    annotations.retain(|annotation| {
        let annotated = annotation.supplied_link(Property::Target);
        End::annotated_if(annotated.is_none_or(|link| owner.is_target_of(link))) == end
    });
    Ok(links_to(annotations))
}

/// The owner of an annotation, if it is at this end. The model need not have that element.
fn annotation_owner(annotation: Node, end: End) -> Option<Link> {
    let ids = &annotation.store().ids;
    let owner = owning_link(annotation, OwnedAs::Relationship)?;
    let annotated = annotation.supplied_link(Property::Target);
    let owner_end =
        End::annotated_if(annotated.is_none_or(|link| ids.number(link) == ids.number(owner)));
    (owner_end == end).then_some(owner)
}

fn annotations(annotating: Node<'_>) -> Known<Links<'_>> {
    let owning = annotating.links(Property::OwningAnnotatingRelationship)?;
    Ok(owning.followed_by(annotating.links(Property::OwnedAnnotatingRelationship)?))
}

/// Without an annotation, a comment is about the namespace that it stands in.
fn annotated_elements(annotating: Node<'_>) -> Known<Links<'_>> {
    let annotations = annotating.targets(Property::Annotation, Class::Annotation)?;
    if annotations.is_empty() {
        return annotating.links(Property::OwningNamespace);
    }
    links_of_each(annotations, Property::Target)
}

/// An annotation either owns its annotating element, or is owned by it.
fn annotating_element(annotation: Node<'_>) -> Known<Links<'_>> {
    let owned = owned_links(annotation, OwnedAs::RelatedElement).first();
    let annotating = owned.or_else(|| annotation_owner(annotation, End::Annotating));
    annotating.map(Links::from).ok_or(Unknown)
}

fn owned_members(namespace: Node<'_>) -> Known<Links<'_>> {
    let members = links_of_each(
        namespace.owned(Class::Membership)?,
        Property::OwnedRelatedElement,
    )?;
    Ok(members.followed_by(directly_owned(namespace, |content| {
        !content.is_a(Class::Import)
    })))
}

fn owned_imports(namespace: Node<'_>) -> Known<Links<'_>> {
    let imports = links_to(namespace.owned(Class::Import)?);
    Ok(imports.followed_by(directly_owned(namespace, |content| {
        content.is_a(Class::Import)
    })))
}

fn member_element_id(membership: Node<'_>) -> Known<Answer<'_>> {
    match membership.target(Property::Target)? {
        Some(member) => member.get(Property::ElementId),
        None => Ok(Answer::NULL),
    }
}

/// The member's `name` or `shortName`, whichever `property` is.
fn member_name(membership: Node<'_>, property: Property) -> Known<Answer<'_>> {
    match membership.target(Property::Target)? {
        Some(member) => names::effective_name(member, property).map(Answer::optional_text),
        None => Ok(Answer::NULL),
    }
}

/// The target of a membership import is a membership, and what it imports is the member.
fn imported_element(import: Node<'_>) -> Known<Links<'_>> {
    if import.is_a(Class::MembershipImport) {
        return links_of_each(import.target(Property::Target)?, Property::Target);
    }
    import.links(Property::Target)
}
