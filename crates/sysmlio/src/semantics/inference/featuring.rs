//! The types that feature a feature, which say in whose instances it has values.

use super::{Found, List, Number, Query, Question};
use crate::store::Stored;
use crate::{Class, Property};

/// Features that redefine the same one can stand for each other if their owners can. This many owners
/// are compared, which is more than any real model nests such redefinitions.
pub(super) const MAX_NESTING: usize = 6;

impl Query<'_> {
    /// Its `featuringType`.
    pub(super) fn featuring_types(&mut self, feature: Number) -> Found<List> {
        self.remember(Question::FeaturingTypes, feature, |query, feature| {
            let mut featurings = query.owned(feature, Class::Element)?.to_vec();
            featurings.extend(query.unowned_relationships(feature));
            featurings.extend_from_slice(&query.implied_featurings(feature)?);
            let featurings = query.select(featurings.into(), Class::TypeFeaturing)?;
            let mut types = query.targets(&featurings)?;
            if let Some(first) = query.chain(feature)?.first() {
                types = types.followed_by(&query.featuring_types(first)?);
            }
            if types.is_empty()
                && query.is_featured_through_binding(feature)?
                && let Some(bound) = query.owning_namespace(feature)?
            {
                return query.featuring_types(bound);
            }
            // Before 2024 a file could have all implied relationships, and this was none of them.
            if types.is_empty() {
                return Ok(query.owning_type(feature)?.into());
            }
            Ok(query.distinct(types.to_vec()).into())
        })
    }

    /// These features, what features them, what features that, and so on outwards.
    fn with_all_featuring_types(&mut self, features: &[Number]) -> Found<Vec<Number>> {
        self.reachable(features, Self::featuring_types)
    }

    /// A connector's `defaultFeaturingType`.
    pub(super) fn default_featuring_type(&mut self, connector: Number) -> Found<List> {
        self.remember(
            Question::DefaultFeaturingType,
            connector,
            |query, connector| {
                let related = query.related_features(connector)?;
                Ok(query.common_featuring_type(&related)?.into())
            },
        )
    }

    /// The innermost type within which all of these features have values.
    fn common_featuring_type(&mut self, features: &[Number]) -> Found<Option<Number>> {
        let nearest = self.gather(features, &Self::featuring_types)?;
        let candidates = self.with_all_featuring_types(&nearest)?;
        let common = self.filter(&candidates, &|query, candidate| {
            let outside = query.filter(features, &|query, feature| {
                Ok(!query.is_featured_within(feature, candidate, MAX_NESTING)?)
            })?;
            Ok(outside.is_empty())
        })?;
        for candidate in common.iter() {
            let further_in = self.filter(&common, &|query, other| {
                Ok(other != candidate
                    && query
                        .with_all_featuring_types(&[other])?
                        .contains(&candidate))
            })?;
            if further_in.is_empty() {
                return Ok(Some(candidate));
            }
        }
        Ok(None)
    }

    fn is_featured_within(
        &mut self,
        feature: Number,
        context: Number,
        nesting: usize,
    ) -> Found<bool> {
        // A variable feature belongs to its owner's snapshots, and may be reached from the owner.
        let first = self.chain(feature)?.first().unwrap_or(feature);
        if self.is_variable(first)?
            && let Some(owner) = self.owning_type(first)?
            && self.specializes(context, owner)?
        {
            return Ok(true);
        }
        for featuring_type in self.featuring_types(feature)?.iter() {
            if !self.is_compatible(context, featuring_type, nesting)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether `context` has all the features of `other`.
    pub(super) fn is_compatible(
        &mut self,
        context: Number,
        other: Number,
        nesting: usize,
    ) -> Found<bool> {
        if self.specializes(context, other)? {
            return Ok(true);
        }
        for element in [context, other] {
            if nesting == 0
                || !self.is_a(element, Class::Feature)
                || !self.owned_features(element)?.is_empty()
            {
                return Ok(false);
            }
        }
        let redefined_by_other = self.all_redefined(other)?;
        let redefined = self.all_redefined(context)?;
        if !redefined[1..]
            .iter()
            .any(|feature| redefined_by_other.contains(feature))
        {
            return Ok(false);
        }
        for &outer in &self.with_all_featuring_types(&[context])?[1..] {
            if self.is_featured_within(other, outer, nesting - 1)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The features that a connector's ends refer to.
    pub(super) fn related_features(&mut self, connector: Number) -> Found<List> {
        let ends = self.all_ends(connector)?;
        let related = self.gather(&ends, &|query, end| {
            Ok(query.referenced_by_end(end)?.into())
        })?;
        if let Some(node) = self.node(connector).filter(|_| related.is_empty()) {
            // Some tools give a connector its `source` and `target`, and no ends.
            let mut supplied = self.follow_all(node.supplied_links(Property::Source).into());
            supplied.extend(self.follow_all(node.supplied_links(Property::Target).into()));
            return Ok(supplied.into());
        }
        Ok(related)
    }

    /// Its `endFeature`.
    pub(super) fn all_ends(&mut self, owner: Number) -> Found<List> {
        // An element that we add has just the two ends that it was made with.
        if owner.is_added() && self.is_a(owner, Class::Connector) {
            return self.owned_ends(owner);
        }
        let features = self.features(owner)?;
        self.filter(&features, &Self::is_end)
    }
}
