//! Which features can be reached from where.
//!
//! The specification features a variable feature by the snapshots of its owner, and then lets the owner stand for
//! those wherever it compares featuring types. Here the owner is taken at once, which spares making the snapshots.

use crate::Class;
use crate::semantics::inference::featuring::MAX_NESTING;
use crate::semantics::inference::{Found, List, Number, Query};

impl Query<'_> {
    /// The types in whose instances a feature has its values. Without any, it has them everywhere.
    pub(super) fn domains(&mut self, feature: Number) -> Found<List> {
        let mut feature = self.chain(feature)?.first().unwrap_or(feature);
        // A variant is featured like its variation, and a value like its feature. Tools differ in what they imply for
        // these, so a file's implied featurings are passed over.
        while let Some(owner) = self
            .owner_through(feature, Class::VariantMembership)?
            .or(self.owner_through(feature, Class::FeatureValue)?)
            && self.is_a(owner, Class::Feature)
            && self.declared_domains(feature)?.is_empty()
        {
            feature = owner;
        }
        let Some(owner) = self.owning_type(feature)? else {
            let types = self.featuring_types(feature)?;
            return self.gather(&types, &Self::without_snapshots);
        };
        let mut declared = self.declared_domains(feature)?.to_vec();
        declared.retain(|&other| other != owner);
        Ok(List::One(owner).followed_by(&declared))
    }

    /// The types that feature it by a relationship that somebody declared, whoever owns that.
    pub(super) fn declared_domains(&mut self, feature: Number) -> Found<List> {
        let unowned = self.select(
            self.unowned_relationships(feature).into(),
            Class::TypeFeaturing,
        )?;
        let featurings = self
            .declared(feature, Class::TypeFeaturing)?
            .followed_by(&unowned);
        self.targets(&featurings)
    }

    /// The type itself, or if it is implied the types that it was made from.
    fn without_snapshots(&mut self, featuring_type: Number) -> Found<List> {
        let container = self.container(featuring_type);
        let is_in_file = container.is_some_and(|it| !it.is_added() && self.is_implied(it));
        match is_in_file && self.is_a(featuring_type, Class::Feature) {
            true => {
                let outer = self.featuring_types(featuring_type)?;
                Ok(outer.followed_by(&self.targets_of(featuring_type, Class::FeatureTyping)?))
            }
            false => self.declared_featuring_types(featuring_type),
        }
    }

    /// Whether every instance of `context` has values for `feature`.
    pub(super) fn is_within(&mut self, feature: Number, context: Number) -> Found<bool> {
        for domain in self.domains(feature)?.iter() {
            if !self.is_compatible(context, self.present(domain)?, MAX_NESTING)? {
                self.require_supertypes(context)?;
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether `target` has values in what features `feature`, or in anything further out.
    pub(super) fn can_access(&mut self, feature: Number, target: Number) -> Found<bool> {
        let anything = self.library("Base::Anything")?;
        if self
            .domains(target)?
            .iter()
            .all(|domain| domain == anything)
        {
            return Ok(true);
        }
        // A context that lacks a supertype leaves the answer open only if no other gives it.
        let mut answer = Ok(false);
        let mut contexts = self.domains(feature)?.to_vec();
        let mut seen = self.new_set();
        while let Some(context) = contexts.pop() {
            if !seen.insert(context) {
                continue;
            }
            let is_within = self.is_within(target, self.present(context)?);
            match Self::unless_missing(is_within)? {
                Some(true) => return Ok(true),
                Some(false) => {}
                None => answer = is_within,
            }
            if self.is_a(context, Class::Feature) {
                contexts.extend_from_slice(&self.domains(context)?);
            }
        }
        answer
    }
}
