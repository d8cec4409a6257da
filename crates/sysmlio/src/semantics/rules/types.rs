//! The rules for KerML's core and kernel layers: types, features, connectors and expressions.

use super::root::sources_and_targets;
use super::{Rule, directly_owned};
use crate::semantics::features::{self, all_ends};
use crate::semantics::node::{links_of_each, links_to};
use crate::semantics::ownership::owning_link;
use crate::semantics::{Answer, Known, Links, Node, OwnedAs, Unknown, types};
use crate::store::Stored;
use crate::{Class, Property};

/// The rule for the `property` that `class` declares.
pub(super) fn rule(class: Class, property: Property) -> Option<Rule> {
    use {Class as C, Property as P};
    Some(match (class, property) {
        (C::Type, P::OwnedFeature) => Rule::Links(owned_features),
        (C::Type, P::OwnedEndFeature) => {
            Rule::Links(|owner| features::owned_ends(owner).map(links_to))
        }
        (C::Type, P::Multiplicity) => Rule::SelectFrom(P::OwnedMember),
        (C::Type, P::IsConjugated) => Rule::Value(is_conjugated),
        (C::Type, P::DifferencingType) => Rule::TargetsOf(C::Differencing),
        (C::Type, P::IntersectingType) => Rule::TargetsOf(C::Intersecting),
        (C::Type, P::UnioningType) => Rule::TargetsOf(C::Unioning),

        (C::Feature, P::Type) => Rule::Links(types::computed),
        (C::Feature, P::OwningType) => Rule::Links(owning_type),
        (C::Feature, P::EndOwningType) => Rule::Links(end_owning_type),
        (C::Feature, P::ChainingFeature) => Rule::TargetsOf(C::FeatureChaining),
        (C::Feature, P::FeatureTarget) => {
            Rule::Links(|feature| features::feature_target(feature).map(Links::from))
        }
        (C::FeatureValue, P::FeatureWithValue) => Rule::SameAs(P::OwningRelatedElement),
        (C::Step, P::Behavior) => Rule::SelectFrom(P::Type),
        (C::MetadataFeature, P::Metaclass) => Rule::SelectFrom(P::Type),

        (C::Connector, P::ConnectorEnd) | (C::Association, P::AssociationEnd) => {
            Rule::Links(|owner| all_ends(owner).map(links_to))
        }
        (C::Connector, P::RelatedFeature) => Rule::Links(related_features),
        (C::Association, P::RelatedType) => Rule::Links(related_types),
        (C::Connector, P::SourceFeature) | (C::Association, P::SourceType) => {
            Rule::Links(|relationship| relationship.link(P::RelatedElement).map(Links::from))
        }
        (C::Connector, P::TargetFeature) | (C::Association, P::TargetType) => {
            Rule::Links(|relationship| {
                Ok(relationship
                    .links(P::RelatedElement)?
                    .iter()
                    .skip(1)
                    .collect())
            })
        }
        (C::Flow, P::FlowEnd) => Rule::SelectFrom(P::ConnectorEnd),
        (C::Flow, P::PayloadFeature) => Rule::SelectFrom(P::OwnedFeature),
        (C::Flow, P::PayloadType) => Rule::Path(P::PayloadFeature, P::Type),
        (C::Flow, P::SourceOutputFeature) => {
            Rule::Links(|flow| all_ends(flow)?[0].links(P::OwnedFeature))
        }
        (C::Flow, P::TargetInputFeature) => {
            Rule::Links(|flow| all_ends(flow)?[1].links(P::OwnedFeature))
        }

        (C::MultiplicityRange, P::Bound) => Rule::Links(bounds),
        (C::MultiplicityRange, P::LowerBound) => Rule::Links(lower_bound),
        (C::MultiplicityRange, P::UpperBound) => Rule::Links(upper_bound),
        (C::FeatureReferenceExpression, P::Referent) => Rule::Links(first_member_beside_parameters),
        (C::FeatureChainExpression, P::TargetFeature) => {
            Rule::Links(first_member_beside_parameters)
        }
        _ => return None,
    })
}

/// Whether a type would own it through a `FeatureMembership`.
fn is_featured(member: Node) -> bool {
    member.class().is_some_and(Class::is_featured)
}

fn owned_features(owner: Node<'_>) -> Known<Links<'_>> {
    let features = links_of_each(owner.owned(Class::FeatureMembership)?, Property::Target)?;
    Ok(features.followed_by(directly_owned(owner, is_featured)))
}

fn is_conjugated(node: Node<'_>) -> Known<Answer<'_>> {
    Ok(Answer::boolean(
        node.first_owned(Class::Conjugation)?.is_some(),
    ))
}

fn owning_type(feature: Node<'_>) -> Known<Links<'_>> {
    if let Some((owner, OwnedAs::DirectElement)) = feature.container()
        && owning_link(feature, OwnedAs::RelatedElement).is_none()
    {
        let is_owning_type = owner.is_a(Class::Type) && is_featured(feature);
        return Ok(links_to(is_owning_type.then_some(owner)));
    }
    let memberships = feature.targets(Property::OwningRelationship, Class::FeatureMembership)?;
    links_of_each(memberships, Property::OwningRelatedElement)
}

fn end_owning_type(feature: Node<'_>) -> Known<Links<'_>> {
    if !feature.is_true(Property::IsEnd) {
        return Ok(Links::default());
    }
    feature.links(Property::OwningType)
}

/// Some tools give a connector its `source` and `target`, and no ends.
fn related_features(connector: Node<'_>) -> Known<Links<'_>> {
    let is_supplied = |property| connector.supplied_link(property).is_some();
    if is_supplied(Property::Source) && is_supplied(Property::Target) {
        return sources_and_targets(connector);
    }
    features::features_at_ends(connector)
}

fn related_types(association: Node<'_>) -> Known<Links<'_>> {
    let mut related = Links::default();
    for end in all_ends(association)? {
        let types = end.links(Property::Type)?;
        // An end without a type of its own inherits one.
        if types.is_empty() {
            return Err(Unknown);
        }
        related = related.followed_by(types);
    }
    Ok(related)
}

/// Syside writes both bounds as the operands of one `..`.
fn bounds(range: Node<'_>) -> Known<Links<'_>> {
    let expressions = range.targets(Property::OwnedMember, Class::Expression)?;
    if let [only] = expressions[..]
        && only.supplied_text(Property::Operator) == Some("..")
        && features::operands(only).count() == 2
    {
        return Ok(links_to(features::operands(only)));
    }
    Ok(links_to(expressions))
}

/// A range with a single bound has no lower one.
fn lower_bound(range: Node<'_>) -> Known<Links<'_>> {
    let bounds = range.links(Property::Bound)?;
    let has_two = bounds.iter().nth(1).is_some();
    Ok(bounds.first().filter(|_| has_two).into())
}

fn upper_bound(range: Node<'_>) -> Known<Links<'_>> {
    Ok(range.links(Property::Bound)?.iter().take(2).last().into())
}

/// An expression names the feature that it refers to through a membership that is not for a
/// parameter.
fn first_member_beside_parameters(expression: Node<'_>) -> Known<Links<'_>> {
    let mut memberships = expression.owned(Class::Membership)?.into_iter();
    let membership = memberships.find(|membership| !membership.is_a(Class::ParameterMembership));
    links_of_each(membership, Property::Target)
}
