//! The longer rules for features: what they refer to, and the ends of connectors.

use super::node::links_of_each;
use super::{Known, Links, Node, Unknown, tree};
use crate::store::{Link, Stored};
use crate::{Class, Property};

/// The last feature of a chain, or else the feature itself.
pub(super) fn feature_target(feature: Node) -> Known<Link> {
    let last_chaining = feature.owned(Class::FeatureChaining)?.pop();
    let last_chained = last_chaining.and_then(|chaining| chaining.supplied_link(Property::Target));
    Ok(last_chained.unwrap_or(feature.as_link()))
}

/// The [`feature_target`] of the feature that a usage refers to, if it refers to one.
pub(super) fn referenced_feature_target(usage: Node) -> Known<Option<Link>> {
    let Some(subsetting) = usage.first_owned(Class::ReferenceSubsetting)? else {
        return Ok(None);
    };
    let Some(link) = subsetting.supplied_link(Property::Target) else {
        return Ok(None);
    };
    if let Some(referenced) = usage.context().resolve(link) {
        return feature_target(referenced).map(Some);
    }
    // A chain is owned by the relationship that refers to it. So if that owns nothing, the missing
    // feature is not a chain, and is its own target.
    match subsetting.supplied_link(Property::OwnedRelatedElement) {
        Some(_) => Err(Unknown),
        None => Ok(Some(link)),
    }
}

/// The feature that a usage refers to, or else the usage itself.
pub(super) fn referenced_or_itself(usage: Node<'_>) -> Known<Links<'_>> {
    Ok(referenced_feature_target(usage)?
        .unwrap_or(usage.as_link())
        .into())
}

/// The end features that a type owns.
pub(super) fn owned_ends(owner: Node<'_>) -> Known<Vec<Node<'_>>> {
    let mut ends = Vec::new();
    for membership in owner.owned(Class::FeatureMembership)? {
        if let Some(feature) = membership.target(Property::Target)?
            && (feature.is_true(Property::IsEnd) || membership.is_a(Class::EndFeatureMembership))
        {
            ends.push(feature);
        }
    }
    Ok(ends)
}

/// All ends of a connector or association, of which there are at least two. With fewer of its own
/// it inherits some, and they are not available.
pub(super) fn all_ends(owner: Node<'_>) -> Known<Vec<Node<'_>>> {
    let ends = owned_ends(owner)?;
    if ends.len() < 2 {
        return Err(Unknown);
    }
    Ok(ends)
}

/// The features that the ends of a connector refer to.
pub(super) fn features_at_ends(connector: Node<'_>) -> Known<Links<'_>> {
    let mut subsettings = Vec::new();
    for end in all_ends(connector)? {
        // An end that refers to nothing may get an implied reference.
        subsettings.push(
            end.first_owned(Class::ReferenceSubsetting)?
                .ok_or(Unknown)?,
        );
    }
    links_of_each(subsettings, Property::Target)
}

/// Each operand is the value of an input parameter.
pub(crate) fn operands(expression: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let input_memberships = expression.contents().filter(|content| {
        content.is_a(Class::ParameterMembership) && !content.is_a(Class::ReturnParameterMembership)
    });
    input_memberships
        .flat_map(Node::contents)
        .filter_map(|parameter| {
            let valuation = parameter
                .contents()
                .find(|content| content.is_a(Class::FeatureValue))?;
            valuation.contents().next()
        })
}

/// The payload of a transition's trigger, if `feature` is the transition's second parameter, which
/// stands for that.
pub(super) fn trigger_payload(feature: Node<'_>) -> Option<Node<'_>> {
    fn parameters(owner: Node<'_>) -> impl Iterator<Item = Node<'_>> {
        tree::children(owner).filter(|child| child.supplied(Property::Direction).is_some())
    }
    let transition = tree::parent(feature).filter(|owner| owner.is_a(Class::TransitionUsage))?;
    if parameters(transition).nth(1) != Some(feature) {
        return None;
    }
    let mut memberships = transition.contents();
    let trigger = memberships
        .find(|membership| membership.supplied_text(Property::Kind) == Some("trigger"))?;
    parameters(trigger.contents().next()?).next()
}
