//! The implied type featurings of a feature, by the `check…TypeFeaturing` rules.

use crate::semantics::inference::{Found, List, Number, Query, Question, Stop};
use crate::{Class, Property};

impl Query<'_> {
    pub(in super::super) fn implied_featurings(&mut self, feature: Number) -> Found<List> {
        if self.needs_none_implied(feature) || !self.is_a(feature, Class::Feature) {
            return Ok(List::Empty);
        }
        self.remember(
            Question::ImpliedFeaturings,
            feature,
            Self::work_out_featurings,
        )
    }

    fn work_out_featurings(&mut self, feature: Number) -> Found<List> {
        let declared = self.owned(feature, Class::TypeFeaturing)?;
        if declared.iter().any(|featuring| self.is_implied(featuring)) {
            return Ok(List::Empty);
        }
        let declared = self.targets(&declared)?;
        let types = match self.owning_type(feature)? {
            Some(_) if self.is_variable(feature)? => self.owners_snapshots(feature)?,
            Some(owner) => List::One(owner),
            None if !declared.is_empty() || self.is_featured_through_binding(feature)? => {
                List::Empty
            }
            None => match self.crossed_end(feature)? {
                Some(end) => return self.featured_by_other_ends(feature, end),
                None if self.binds_initial_value(feature)? => {
                    return self.featured_by_start(feature);
                }
                None => self.featuring_types_from_context(feature)?,
            },
        };
        Ok(self.featured_by(feature, &types, &declared))
    }

    fn featured_by(&mut self, feature: Number, types: &[Number], declared: &[Number]) -> List {
        let mut featurings = Vec::new();
        for (index, &featuring_type) in types.iter().enumerate() {
            // Snapshots come with the one featuring that owns them.
            let owning = self.added(featuring_type).map(|added| added.container);
            if let Some(owning) = owning.filter(|&owning| self.container(owning) == Some(feature)) {
                featurings.push(owning);
            } else if !declared.contains(&featuring_type) {
                let featuring = self.add_implied(feature, Class::TypeFeaturing, index);
                self.aim(featuring, &[featuring_type]);
                featurings.push(featuring);
            }
        }
        featurings.into()
    }

    /// For a feature that no type owns as such.
    fn featuring_types_from_context(&mut self, feature: Number) -> Found<List> {
        let class = self.class(feature);
        if let Some(owner) = self.owning_namespace(feature)?
            && self.is_a(owner, Class::Feature)
        {
            if class.is_a(Class::Multiplicity) {
                // The bounds of a cross multiplicity are written, and are evaluated, where its end is.
                let end = self.crossed_end(owner)?;
                return self.featuring_types(end.unwrap_or(owner));
            }
            if (class.is_a(Class::Expression) && self.is_a(owner, Class::MultiplicityRange))
                || self.membership(feature, Class::FeatureValue)?.is_some()
                || self
                    .membership(feature, Class::VariantMembership)?
                    .is_some()
                || (feature.is_added() && self.value_binding(owner)? == Some(feature))
            {
                return self.featuring_types(owner);
            }
        }
        match class.is_a(Class::Connector) {
            true => self.default_featuring_type(feature),
            false => Ok(List::Empty),
        }
    }

    /// Whether it is the expression that a variable feature is bound to. It has that feature's
    /// `featuringType`, but no relationship says so: as in the Pilot Implementation's exports, only the
    /// binding connector between the two has one. Triggers and the values of metadata have their own.
    pub(in super::super) fn is_featured_through_binding(
        &mut self,
        expression: Number,
    ) -> Found<bool> {
        let Some(feature) = self.owner_through(expression, Class::FeatureValue)? else {
            return Ok(false);
        };
        Ok(!self.is_a(expression, Class::TriggerInvocationExpression)
            && self.owning(feature, Class::MetadataFeature)?.is_none()
            && self.owning(feature, Class::Metaclass)?.is_none()
            && self.bound_value(feature)?.is_some()
            && self.is_variable(feature)?)
    }

    fn binds_initial_value(&mut self, connector: Number) -> Found<bool> {
        match self.owning_namespace(connector)? {
            Some(feature)
                if connector.is_added() && self.value_binding(feature)? == Some(connector) =>
            {
                let valuations = self.owned(feature, Class::FeatureValue)?;
                Ok(valuations
                    .iter()
                    .any(|valuation| self.is_true(valuation, Property::IsInitial)))
            }
            _ => Ok(false),
        }
    }

    /// An initial value holds only at the start of the feature's owner.
    fn featured_by_start(&mut self, connector: Number) -> Found<List> {
        let that = self.library("Base::things::that")?;
        let start = self.library("Occurrences::Occurrence::startShot")?;
        let featuring = self.add_implied(connector, Class::TypeFeaturing, 0);
        self.aim(featuring, &[that, start]);
        Ok(List::One(featuring))
    }

    /// The feature for the snapshots of a variable feature's owner, in each of which that has its values.
    fn owners_snapshots(&mut self, feature: Number) -> Found<List> {
        let snapshots = self.library("Occurrences::Occurrence::snapshots")?;
        let owner = self.owning_type(feature)?.unwrap_or(feature);
        if owner == self.library("Occurrences::Occurrence")? {
            return Ok(List::One(snapshots));
        }
        let first_featured = self.first_featured_with(feature)?;
        let featuring = self.add_implied(first_featured, Class::TypeFeaturing, 0);
        let owners_snapshots = self.add_content(featuring, Class::Feature);
        self.add_relationship(owners_snapshots, Class::Redefinition, &[snapshots]);
        self.add_relationship(owners_snapshots, Class::TypeFeaturing, &[owner]);
        Ok(List::One(owners_snapshots))
    }

    /// Of a variable feature and the parts of it that get the same featuring type, the one whose
    /// featuring comes first in the model. That featuring owns the type. The specification leaves the
    /// owner open, and this is the one that the Pilot Implementation chooses.
    fn first_featured_with(&mut self, feature: Number) -> Found<Number> {
        let cross_feature = self.owned_cross_feature(feature)?;
        let mut parts = self.targets_of(feature, Class::OwningMembership)?.to_vec();
        parts.extend(self.value_binding(feature)?);
        for mut part in parts {
            if Some(part) == cross_feature {
                part = self
                    .first_member(part, Class::Multiplicity)?
                    .unwrap_or(feature);
            }
            let shares_featuring = self.is_a(self.present(part)?, Class::Multiplicity)
                || self.membership(part, Class::VariantMembership)?.is_some()
                || (self.membership(part, Class::FeatureValue)?.is_some()
                    && !self.is_featured_through_binding(part)?)
                || (part.is_added() && !self.binds_initial_value(part)?);
            if shares_featuring && self.is_open_to_featuring(part)? {
                let bound = self.first_member(part, Class::Expression)?;
                return match bound.filter(|_| self.is_a(part, Class::MultiplicityRange)) {
                    Some(bound) if self.is_open_to_featuring(bound)? => Ok(bound),
                    _ => Ok(part),
                };
            }
        }
        Ok(feature)
    }

    /// Whether it takes its featuring types from where it stands.
    fn is_open_to_featuring(&mut self, feature: Number) -> Found<bool> {
        Ok(!self.needs_none_implied(feature)
            && self.is_a(feature, Class::Feature)
            && self.owning_type(feature)?.is_none()
            && self.owned(feature, Class::TypeFeaturing)?.is_empty())
    }

    /// A cross feature is seen from the other end. With several, it is seen from their Cartesian
    /// product: a feature that has the types of the last end, and is featured by the product of the
    /// rest.
    fn featured_by_other_ends(&mut self, cross_feature: Number, end: Number) -> Found<List> {
        /// Each end nests the product two levels deeper.
        const MAX_ENDS: usize = 16;

        let owner = self.owning_type(end)?.unwrap_or(end);
        let mut types_by_end = Vec::new();
        for other in self.ends_beside(end, owner)?.iter() {
            types_by_end.push(self.types(other)?);
        }
        let (first, rest) = match &types_by_end[..] {
            [] => return Ok(List::Empty),
            [only] => return Ok(self.featured_by(cross_feature, only, &[])),
            all if all.len() > MAX_ENDS => return Err(Stop::Limit),
            [first, rest @ ..] => (first, rest),
        };
        let outermost = self.add_implied(cross_feature, Class::TypeFeaturing, 0);
        let mut featuring = outermost;
        for types in rest.iter().rev() {
            let product = self.add_content(featuring, Class::Feature);
            for end_type in types.iter() {
                self.add_relationship(product, Class::FeatureTyping, &[end_type]);
            }
            featuring = self.add_content(product, Class::TypeFeaturing);
        }
        self.added_mut(featuring).target = first.first();
        Ok(List::One(outermost))
    }
}
