//! The longer rules for features: their types, their targets and the ends of connectors.

use super::{Known, Links, collect, links_to};
use crate::store::{Link, Set};
use crate::{Class, Element, NotAvailable, Property};

/// The types of a feature and of those it subsets or chains, as far as the model has them.
pub(super) fn types(feature: Element<'_>) -> Known<Links<'_>> {
    let (model, ids) = (feature.model(), &feature.store().ids);
    let (mut types, mut features, mut has_gap) = (Vec::new(), vec![feature], false);
    let mut seen = Set::with_hasher(feature.store().hasher());
    seen.insert(ids.handle(feature.row().id));
    let mut next = 0;
    while let Some(&current) = features.get(next) {
        next += 1;
        let relationships = match current.owned(Class::Relationship) {
            Err(gap) if current == feature => return Err(gap),
            other => other.inspect_err(|_| has_gap = true).unwrap_or_default(),
        };
        let last_chained = relationships
            .iter()
            .rfind(|own| own.is_a(Class::FeatureChaining));
        let passes_type = |own: &&Element| {
            own.is_a(Class::Conjugation)
                || own.is_a(Class::Subsetting) && !own.is_a(Class::CrossSubsetting)
        };
        let typings = relationships
            .iter()
            .filter(|own| own.is_a(Class::FeatureTyping));
        for relationship in typings
            .chain(relationships.iter().filter(passes_type))
            .chain(last_chained)
        {
            let Some(link) = relationship.supplied_link(Property::Target) else {
                continue;
            };
            match model.resolve(link) {
                _ if ids.handle(link) != 0 && !seen.insert(ids.handle(link)) => {}
                _ if relationship.is_a(Class::FeatureTyping) => types.push(link.0),
                Some(general) => features.push(general),
                None => has_gap = true,
            }
        }
    }
    if types.len() > 1 {
        drop_redundant(feature, &mut types);
    }
    if types.is_empty() && has_gap {
        Err(NotAvailable)
    } else {
        Ok(types.into())
    }
}

/// Drops each type that another of them specializes.
fn drop_redundant(feature: Element, types: &mut Vec<u32>) {
    let (model, ids) = (feature.model(), &feature.store().ids);
    let above = model.supertypes_of(types.iter().filter_map(|&word| model.resolve(Link(word))));
    let mut implied = Set::with_hasher(feature.store().hasher());
    implied.extend(above.into_iter().map(|word| ids.handle(Link(word))));
    let is_needed = |word: &u32| !implied.contains(&ids.handle(Link(*word)));
    // Types that specialize each other in a circle all stay.
    if types.iter().any(is_needed) {
        types.retain(is_needed);
    }
}

/// The last feature of a chain, or else the feature itself.
pub(super) fn feature_target(feature: Element) -> Known<Link> {
    let last = feature.owned(Class::FeatureChaining)?.pop();
    Ok(last
        .and_then(|chaining| chaining.supplied_link(Property::Target))
        .unwrap_or(feature.row().id))
}

/// A chain is owned by its relationship, so a feature outside the model is none.
pub(super) fn referenced_feature_target(usage: Element) -> Known<Option<Link>> {
    let Some(subsetting) = usage.first_owned(Class::ReferenceSubsetting)? else {
        return Ok(None);
    };
    let Some(link) = subsetting.supplied_link(Property::Target) else {
        return Ok(None);
    };
    match usage.open(link) {
        Ok(feature) => feature_target(feature).map(Some),
        Err(gap)
            if subsetting
                .supplied_link(Property::OwnedRelatedElement)
                .is_some() =>
        {
            Err(gap)
        }
        Err(_) => Ok(Some(link)),
    }
}

pub(super) fn owned_ends(owner: Element<'_>) -> Known<Vec<Element<'_>>> {
    let mut ends = Vec::new();
    for membership in owner.owned(Class::FeatureMembership)? {
        let is_end = |feature: &Element| {
            feature.is_true(Property::IsEnd) || membership.is_a(Class::EndFeatureMembership)
        };
        ends.extend(membership.target(Property::Target)?.filter(is_end));
    }
    Ok(ends)
}

/// All ends of a connector or association. With fewer than two of its own, it inherits some.
pub(super) fn own_ends(owner: Element<'_>) -> Known<Vec<Element<'_>>> {
    Some(owned_ends(owner)?)
        .filter(|ends| ends.len() >= 2)
        .ok_or(NotAvailable)
}

pub(super) fn related_features<'m>(ends: &[Element<'m>]) -> Known<Links<'m>> {
    let mut subsettings = Vec::new();
    for end in ends {
        subsettings.extend(end.first_owned(Class::ReferenceSubsetting)?);
    }
    // An end that refers to nothing may get an implied reference.
    if subsettings.len() < ends.len() {
        Err(NotAvailable)
    } else {
        collect(subsettings, Property::Target)
    }
}

/// The feature that a usage refers to, or else the usage itself.
pub(super) fn referenced_or_itself(usage: Element<'_>) -> Known<Links<'_>> {
    Ok(referenced_feature_target(usage)?
        .map_or_else(|| links_to([usage]), |link| vec![link.0].into()))
}
