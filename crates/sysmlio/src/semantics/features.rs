//! The longer rules for features: their types, what they refer to, and the ends of connectors.

use super::node::links_of_each;
use super::{Context, Known, Links, Node, NotAvailable, supertypes};
use crate::base::Set;
use crate::store::{IdNumber, Link, Stored};
use crate::{Class, Property};

/// The types of a feature and of those that it subsets, conjugates or chains, as far as the model
/// has them.
pub(super) fn types(feature: Node<'_>) -> Known<Links<'_>> {
    let context = feature.context();
    let ids = &feature.store().ids;
    let mut types = Vec::new();
    // The features whose typings count, in the order in which they are visited.
    let mut features = vec![feature];
    let mut seen = Set::with_hasher(feature.store().hasher());
    seen.insert(ids.number(feature.as_link()));
    let mut lacks_a_feature = false;

    let mut next = 0;
    while let Some(&current) = features.get(next) {
        next += 1;
        let relationships = match current.owned(Class::Relationship) {
            Ok(relationships) => relationships,
            Err(NotAvailable) if current == feature => return Err(NotAvailable),
            Err(NotAvailable) => {
                lacks_a_feature = true;
                continue;
            }
        };
        for relationship in sources_of_types(&relationships) {
            let Some(link) = relationship.supplied_link(Property::Target) else {
                continue;
            };
            // References by name alone all have the nil number, and are not repetitions of each
            // other.
            let id_number = ids.number(link);
            if id_number != IdNumber::NIL && !seen.insert(id_number) {
                continue;
            }
            if relationship.is_a(Class::FeatureTyping) {
                types.push(link);
            } else if let Some(general) = context.resolve(link) {
                features.push(general);
            } else {
                lacks_a_feature = true;
            }
        }
    }

    if types.is_empty() && lacks_a_feature {
        return Err(NotAvailable);
    }
    if types.len() > 1 {
        keep_most_specific(context, &mut types);
    }
    Ok(types.into_iter().collect())
}

/// Of a feature's relationships, its typings and then those through which it has the types of
/// another feature.
fn sources_of_types<'m>(relationships: &[Node<'m>]) -> impl Iterator<Item = Node<'m>> {
    let all = relationships.iter().copied();
    let typings = all
        .clone()
        .filter(|relationship| relationship.is_a(Class::FeatureTyping));
    let last_chaining = all
        .clone()
        .rfind(|relationship| relationship.is_a(Class::FeatureChaining));
    let generalizing = all.filter(|relationship| {
        let is_subsetting =
            relationship.is_a(Class::Subsetting) && !relationship.is_a(Class::CrossSubsetting);
        is_subsetting || relationship.is_a(Class::Conjugation)
    });
    typings.chain(generalizing).chain(last_chaining)
}

/// Drops each type that another of them specializes.
fn keep_most_specific(context: &Context, types: &mut Vec<Link>) {
    let store = context.store();
    let resolved = types.iter().filter_map(|&link| context.resolve(link));
    let mut specialized = Set::with_hasher(store.hasher());
    for supertype in supertypes::above_any(context, resolved) {
        specialized.insert(store.ids.number(supertype));
    }
    let is_most_specific = |link: &Link| !specialized.contains(&store.ids.number(*link));
    // Types that specialize each other in a cycle all stay.
    if types.iter().any(is_most_specific) {
        types.retain(is_most_specific);
    }
}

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
        Some(_) => Err(NotAvailable),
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
        return Err(NotAvailable);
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
                .ok_or(NotAvailable)?,
        );
    }
    links_of_each(subsettings, Property::Target)
}
