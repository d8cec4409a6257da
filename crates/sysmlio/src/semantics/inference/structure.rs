//! Steps from an element to what it declares or is declared in. They need no implied relationship.

use super::{Found, List, Number, Query, Question};
use crate::{Class, Property};

impl<'m> Query<'m> {
    /// Those of `elements` that are of `class`. A missing one might be, so it stops the rule.
    #[inline(never)]
    pub(super) fn select(&self, elements: List, class: Class) -> Found<List> {
        if class == Class::Element {
            return Ok(elements);
        }
        // Mostly none, one or all are selected, and counting first spares those an allocation.
        let (mut count, mut last) = (0, None);
        for element in elements.iter() {
            if self.is_a(self.present(element)?, class) {
                (count, last) = (count + 1, Some(element));
            }
        }
        if count == elements.len() {
            return Ok(elements);
        }
        if count <= 1 {
            return Ok(last.into());
        }
        let mut selected = elements.to_vec();
        selected.retain(|&element| self.is_a(element, class));
        Ok(selected.into())
    }

    /// Those of `elements` that pass a test.
    #[inline(never)]
    pub(super) fn filter(
        &mut self,
        elements: &[Number],
        passes: &dyn Fn(&mut Self, Number) -> Found<bool>,
    ) -> Found<List> {
        let mut passing = Vec::new();
        for &element in elements {
            if passes(self, self.present(element)?)? {
                passing.push(element);
            }
        }
        Ok(passing.into())
    }

    /// What `step` gives for each of `elements`, end to end.
    #[inline(never)]
    pub(super) fn gather(
        &mut self,
        elements: &[Number],
        step: &dyn Fn(&mut Self, Number) -> Found<List>,
    ) -> Found<List> {
        if let [only] = *elements {
            return step(self, self.present(only)?);
        }
        let mut gathered = Vec::new();
        for &element in elements {
            gathered.extend_from_slice(&step(self, self.present(element)?)?);
        }
        Ok(gathered.into())
    }

    /// The target of each relationship.
    #[inline(never)]
    pub(super) fn targets(&mut self, relationships: &[Number]) -> Found<List> {
        if let [only] = *relationships {
            return Ok(self.target(self.present(only)?).into());
        }
        let mut targets = Vec::with_capacity(relationships.len());
        for &relationship in relationships {
            targets.extend(self.target(self.present(relationship)?));
        }
        Ok(targets.into())
    }

    /// Its declared relationships of `class`.
    #[inline(never)]
    pub(super) fn owned(&mut self, element: Number, class: Class) -> Found<List> {
        /// Up to this many, looking through them again is faster than remembering.
        const FEW: usize = 32;

        let relationships = self.relationships(self.present(element)?);
        if relationships.len() <= FEW {
            return self.select(relationships, class);
        }
        if let Some(known) = self.memory.owned_by_class.get(&(element, class)) {
            return known.clone();
        }
        let selected = self.select(relationships, class);
        let remembered = &mut self.memory.owned_by_class;
        remembered.insert((element, class), selected.clone());
        selected
    }

    /// The targets of those.
    #[inline(never)]
    pub(super) fn targets_of(&mut self, element: Number, class: Class) -> Found<List> {
        let relationships = self.owned(element, class)?;
        self.targets(&relationships)
    }

    /// The first of those.
    #[inline(never)]
    pub(super) fn first_target_of(
        &mut self,
        element: Number,
        class: Class,
    ) -> Found<Option<Number>> {
        Ok(self.targets_of(element, class)?.first())
    }

    /// The members that it has through memberships of `class` with this `kind`.
    pub(super) fn members_of_kind(
        &mut self,
        owner: Number,
        class: Class,
        kind: &str,
    ) -> Found<List> {
        let memberships = self.owned(owner, class)?;
        let memberships = self.filter(&memberships, &|query, membership| {
            Ok(query.has_text(membership, Property::Kind, kind))
        })?;
        self.targets(&memberships)
    }

    /// The members that it has through any membership but those of `class`.
    pub(super) fn members_beside(&mut self, owner: Number, class: Class) -> Found<List> {
        let memberships = self.owned(owner, Class::Membership)?;
        let memberships = self.filter(&memberships, &|query, membership| {
            Ok(!query.is_a(membership, class))
        })?;
        self.targets(&memberships)
    }

    /// The membership that owns it, if that is of `class`.
    #[inline(never)]
    pub(super) fn membership(&mut self, member: Number, class: Class) -> Found<Option<Number>> {
        let Some(container) = self.container(self.present(member)?) else {
            return Ok(None);
        };
        let is_wanted = self.is_a(self.present(container)?, class);
        Ok((is_wanted && !self.is_owned_relationship(member)).then_some(container))
    }

    /// The namespace that owns it through a membership of `class`.
    #[inline(never)]
    pub(super) fn owner_through(&mut self, member: Number, class: Class) -> Found<Option<Number>> {
        let membership = self.membership(member, class)?;
        let owner = membership.and_then(|membership| self.container(membership));
        owner.map(|owner| self.present(owner)).transpose()
    }

    pub(super) fn owning_namespace(&mut self, member: Number) -> Found<Option<Number>> {
        self.owner_through(member, Class::Membership)
    }

    pub(super) fn owning_type(&mut self, feature: Number) -> Found<Option<Number>> {
        self.owner_through(feature, Class::FeatureMembership)
    }

    /// Its owning type, if that is of `class`.
    #[inline(never)]
    pub(super) fn owning(&mut self, feature: Number, class: Class) -> Found<Option<Number>> {
        Ok(self
            .owning_type(feature)?
            .filter(|&owner| self.is_a(owner, class)))
    }

    pub(super) fn owned_features(&mut self, owner: Number) -> Found<List> {
        self.remember(Question::OwnedFeatures, owner, |query, owner| {
            query.targets_of(owner, Class::FeatureMembership)
        })
    }

    /// Whether it is an end. Some tools say so only by the kind of its membership.
    pub(super) fn is_end(&mut self, feature: Number) -> Found<bool> {
        if let Some(entry) = self.entry(feature) {
            return Ok(entry.flags.literal(Property::IsEnd).is_some());
        }
        Ok(self.is_true(feature, Property::IsEnd)
            || self
                .membership(feature, Class::EndFeatureMembership)?
                .is_some())
    }

    pub(super) fn owned_ends(&mut self, owner: Number) -> Found<List> {
        self.remember(Question::OwnedEnds, owner, |query, owner| {
            let features = query.owned_features(owner)?;
            query.filter(&features, &Self::is_end)
        })
    }

    pub(super) fn direction(&self, feature: Number) -> Option<&'m str> {
        match self.entry(feature) {
            // Most inherited features are the library's, and this spares a look at the metamodel.
            Some(entry) => entry.flags.literal(Property::Direction),
            None => self.text(feature, Property::Direction),
        }
    }

    pub(super) fn is_result(&mut self, feature: Number) -> Found<bool> {
        Ok(self
            .membership(feature, Class::ReturnParameterMembership)?
            .is_some())
    }

    /// Its own features that have a direction, without its result.
    pub(super) fn owned_parameters(&mut self, owner: Number) -> Found<List> {
        self.remember(Question::OwnedParameters, owner, |query, owner| {
            let features = query.owned_features(owner)?;
            query.filter(&features, &|query, feature| {
                Ok(query.direction(feature).is_some() && !query.is_result(feature)?)
            })
        })
    }

    /// Its own input parameter at this position, from 0.
    #[inline(never)]
    pub(super) fn input(&mut self, owner: Number, position: usize) -> Found<Option<Number>> {
        let parameters = self.owned_parameters(owner)?;
        let inputs = parameters.iter();
        Ok(inputs
            .filter(|&parameter| self.direction(parameter) != Some("out"))
            .nth(position))
    }

    /// The expression that gives a feature its value.
    pub(super) fn value_of(&mut self, feature: Number) -> Found<Option<Number>> {
        self.first_target_of(feature, Class::FeatureValue)
    }

    /// The value of its input parameter at this position.
    #[inline(never)]
    pub(super) fn argument(&mut self, owner: Number, position: usize) -> Found<Option<Number>> {
        match self.input(owner, position)? {
            Some(parameter) => self.value_of(parameter),
            None => Ok(None),
        }
    }

    /// The first feature that `owner` owns, if there is an `owner`.
    pub(super) fn first_feature(&mut self, owner: Option<Number>) -> Found<Option<Number>> {
        match owner {
            Some(owner) => Ok(self.owned_features(owner)?.first()),
            None => Ok(None),
        }
    }

    pub(super) fn chain(&mut self, feature: Number) -> Found<List> {
        self.targets_of(feature, Class::FeatureChaining)
    }

    /// The last feature of a chain, or else the feature itself. A chain is owned by what refers to
    /// it, so a missing feature is taken to be none.
    #[inline(never)]
    pub(super) fn feature_target(&mut self, feature: Number) -> Found<Number> {
        if feature.is_missing() {
            return Ok(feature);
        }
        Ok(self.chain(feature)?.last().copied().unwrap_or(feature))
    }

    /// The [`feature_target`](Self::feature_target) of what a usage is declared to refer to.
    pub(super) fn referenced_target(&mut self, usage: Number) -> Found<Option<Number>> {
        let referenced = self.first_target_of(usage, Class::ReferenceSubsetting)?;
        referenced
            .map(|feature| self.feature_target(feature))
            .transpose()
    }

    /// The feature that a reference expression or a chain expression names.
    pub(super) fn referent(&mut self, expression: Number) -> Found<Option<Number>> {
        Ok(self
            .members_beside(expression, Class::ParameterMembership)?
            .first())
    }

    /// The same, where a reference to nothing means `self`. That is how `@Safety` has its operand.
    pub(super) fn referent_or_self(&mut self, expression: Number) -> Found<Number> {
        match self.referent(expression)? {
            Some(referent) => Ok(referent),
            None => self.library("Base::Anything::self"),
        }
    }

    /// Whether a reference expression is the operand of a test or cast, which `@Safety` leaves out.
    pub(super) fn may_omit_referent(&mut self, expression: Number) -> Found<bool> {
        let Some(parameter) = self.owner_through(expression, Class::FeatureValue)? else {
            return Ok(false);
        };
        let test = self.owning(parameter, Class::OperatorExpression)?;
        let operator = test.and_then(|test| self.text(test, Property::Operator));
        Ok(matches!(operator, Some("@" | "istype" | "hastype" | "as")))
    }

    /// The feature that an assignment changes.
    pub(super) fn assigned_feature(&mut self, assignment: Number) -> Found<Option<Number>> {
        let members = self.members_beside(assignment, Class::FeatureMembership)?;
        Ok(members.iter().find(|&member| {
            member.is_missing()
                || (self.is_a(member, Class::Feature) && !self.is_a(member, Class::MetadataFeature))
        }))
    }

    /// The function, behavior or other type that an expression invokes or constructs.
    pub(super) fn instantiated_type(&mut self, expression: Number) -> Found<Option<Number>> {
        if self.is_a(expression, Class::TriggerInvocationExpression) {
            return Ok(Some(self.library(
                match self.text(expression, Property::Kind) {
                    Some("when") => "Triggers::TriggerWhen",
                    Some("at") => "Triggers::TriggerAt",
                    _ => "Triggers::TriggerAfter",
                },
            )?));
        }
        if self.is_a(expression, Class::OperatorExpression) {
            let operator = self.text(expression, Property::Operator);
            let Some(operator) = operator.filter(|operator| !operator.is_empty()) else {
                return Ok(None);
            };
            return Ok(self.operator_function(operator));
        }
        let members = self.members_beside(expression, Class::FeatureMembership)?;
        // Some tools type the expression instead.
        let typing = self.first_target_of(expression, Class::FeatureTyping)?;
        let is_named_type = |&member: &Number| member.is_missing() || !self.is_implied(member);
        Ok(members.iter().find(is_named_type).or(typing))
    }

    pub(super) fn is_implied(&self, relationship: Number) -> bool {
        self.is_true(relationship, Property::IsImplied)
    }

    /// The feature that an end owns to say how it is seen from the other ends.
    pub(super) fn owned_cross_feature(&mut self, end: Number) -> Found<Option<Number>> {
        if !self.is_true(end, Property::IsEnd) || self.owning_type(end)?.is_none() {
            return Ok(None);
        }
        let mut memberships = self.owned(end, Class::OwningMembership)?.to_vec();
        memberships.retain(|&membership| self.class(membership) == Class::OwningMembership);
        let members = self.targets(&memberships)?;
        let features = self.select(members, Class::Feature)?;
        Ok(features
            .iter()
            .find(|&feature| self.class(feature).is_featured() && !self.is_implied(feature)))
    }

    /// The end whose [cross feature](Self::owned_cross_feature) it is.
    pub(super) fn crossed_end(&mut self, feature: Number) -> Found<Option<Number>> {
        let Some(end) = self.owning_namespace(feature)? else {
            return Ok(None);
        };
        Ok((self.owned_cross_feature(end)? == Some(feature)).then_some(end))
    }

    pub(super) fn trigger(&mut self, transition: Number) -> Found<Option<Number>> {
        let class = Class::TransitionFeatureMembership;
        Ok(self.members_of_kind(transition, class, "trigger")?.first())
    }

    /// The trigger and its payload, if `feature` is the parameter by which a transition has that
    /// payload.
    pub(super) fn trigger_payload(&mut self, feature: Number) -> Found<Option<[Number; 2]>> {
        if let Some(transition) = self.owning(feature, Class::TransitionUsage)?
            && self.input(transition, 1)? == Some(feature)
            && let Some(trigger) = self.trigger(transition)?
            && let Some(payload) = self.owned_parameters(trigger)?.first()
        {
            return Ok(Some([trigger, payload]));
        }
        Ok(None)
    }

    /// Its owned members that are of `class`.
    pub(super) fn owned_members(&mut self, owner: Number, class: Class) -> Found<List> {
        let members = self.targets_of(owner, Class::OwningMembership)?;
        self.select(members, class)
    }

    /// The first of those.
    pub(super) fn first_member(&mut self, owner: Number, class: Class) -> Found<Option<Number>> {
        Ok(self.owned_members(owner, class)?.first())
    }

    /// The metadata features that are about an element, and that it owns.
    pub(super) fn metadata(&mut self, element: Number) -> Found<List> {
        let relationships = self.owned(element, Class::Element)?;
        let owned = self.gather(&relationships, &|query, relationship| {
            Ok(query.related_elements(relationship))
        })?;
        let metadata = self.select(owned, Class::MetadataFeature)?;
        self.filter(&metadata, &|query, feature| {
            let subjects = query.targets_of(feature, Class::Annotation)?;
            Ok(subjects.is_empty() || subjects.contains(&element))
        })
    }
}
