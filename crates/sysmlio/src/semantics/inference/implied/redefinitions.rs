//! What a feature redefines without saying so, because of its role in its owner.

use crate::semantics::inference::{Found, List, Number, Query, Question};
use crate::{Class, Property};

impl Query<'_> {
    /// The features that the `check…Redefinition` rules make it redefine. It may declare some of them.
    pub(in super::super) fn redefined_by_role(&mut self, feature: Number) -> Found<List> {
        if self.needs_none_implied(feature) || !self.is_a(feature, Class::Feature) {
            return Ok(List::Empty);
        }
        self.remember(Question::RedefinedByRole, feature, |query, feature| {
            let Some(owner) = query.owning_type(feature)? else {
                return Ok(List::Empty);
            };
            let mut redefined = Vec::new();
            if let Some(path) = query.redefined_in_library(feature, owner)? {
                redefined.push(query.library(path)?);
            }
            redefined.extend(query.redefined_by_access(feature, owner)?);
            redefined.extend_from_slice(&query.redefined_in_generals(feature, owner)?);
            redefined.retain(|&other| other != feature);
            Ok(query.distinct(redefined).into())
        })
    }

    /// The path of the library's feature for its role.
    fn redefined_in_library(
        &mut self,
        feature: Number,
        owner: Number,
    ) -> Found<Option<&'static str>> {
        let Some(membership) = self.container(feature) else {
            return Ok(None);
        };
        let is_first = self.owned_features(owner)?.first() == Some(feature);
        Ok(Some(
            match (
                self.class(membership),
                self.text(membership, Property::Kind),
            ) {
                (_, Some("entry")) => "States::StateAction::entryAction",
                (_, Some("do")) => "States::StateAction::doAction",
                (_, Some("exit")) => "States::StateAction::exitAction",
                (_, Some("trigger")) => "Actions::TransitionAction::accepter",
                (_, Some("guard")) => "TransitionPerformances::TransitionPerformance::guard",
                (_, Some("effect")) => "Actions::TransitionAction::effect",
                (Class::ViewRenderingMembership, _) => "Views::View::viewRendering",
                _ if self.is_a(feature, Class::PayloadFeature) => "Transfers::Transfer::payload",
                _ if self.is_a(owner, Class::TransitionUsage)
                    && self.transition_link(owner)? == Some(feature) =>
                {
                    "TransitionPerformances::TransitionPerformance::transitionLink"
                }
                _ if !is_first => return Ok(None),
                _ if self.is_a(owner, Class::ForLoopActionUsage)
                    && self.direction(feature).is_none() =>
                {
                    "Actions::ForLoopAction::var"
                }
                _ if self.is_a(owner, Class::FlowEnd) => match self.end_position(owner)? {
                    Some(0) => "Transfers::Transfer::source::sourceOutput",
                    Some(1) => "Transfers::Transfer::target::targetInput",
                    _ => return Ok(None),
                },
                _ if self
                    .whose_first_input(owner, Class::FeatureChainExpression)?
                    .is_some() =>
                {
                    "ControlFunctions::.::source::target"
                }
                _ if self
                    .whose_first_input(owner, Class::AssignmentActionUsage)?
                    .is_some() =>
                {
                    "FeatureReferencingPerformances::FeatureAccessPerformance::onOccurrence::startingAt"
                }
                _ if self.assignment_accessing(feature, owner)?.is_some() => {
                    "FeatureReferencingPerformances::FeatureAccessPerformance::onOccurrence::startingAt::accessedFeature"
                }
                _ => return Ok(None),
            },
        ))
    }

    /// The unnamed reference by which a transition has its succession. Not every tool writes one.
    pub(super) fn transition_link(&mut self, transition: Number) -> Found<Option<Number>> {
        Ok(self.owned_features(transition)?.iter().find(|&feature| {
            self.class(feature) == Class::ReferenceUsage
                && self.direction(feature).is_none()
                && self.text(feature, Property::DeclaredName).is_none()
        }))
    }

    /// Its position among its owner's own ends.
    pub(super) fn end_position(&mut self, end: Number) -> Found<Option<usize>> {
        match self.owning_type(end)? {
            Some(owner) => Ok(self.owned_ends(owner)?.position(end)),
            None => Ok(None),
        }
    }

    /// The element of `class` that has it as its first input.
    fn whose_first_input(&mut self, parameter: Number, class: Class) -> Found<Option<Number>> {
        match self.owning(parameter, class)? {
            Some(owner) if self.input(owner, 0)? == Some(parameter) => Ok(Some(owner)),
            _ => Ok(None),
        }
    }

    /// The assignment whose target has `feature` two levels down, where it stands for what is assigned.
    fn assignment_accessing(&mut self, feature: Number, owner: Number) -> Found<Option<Number>> {
        if self.first_feature(Some(owner))? == Some(feature)
            && let Some(target) = self.owning_type(owner)?
            && self.first_feature(Some(target))? == Some(owner)
        {
            return self.whose_first_input(target, Class::AssignmentActionUsage);
        }
        Ok(None)
    }

    /// The feature that a chain expression reads or an assignment changes, if `feature` stands for it.
    fn redefined_by_access(&mut self, feature: Number, owner: Number) -> Found<Option<Number>> {
        if self.first_feature(Some(owner))? != Some(feature) {
            return Ok(None);
        }
        if let Some(expression) = self.whose_first_input(owner, Class::FeatureChainExpression)? {
            return self.referent(expression);
        }
        match self.assignment_accessing(feature, owner)? {
            Some(assignment) => self.assigned_feature(assignment),
            None => Ok(None),
        }
    }

    /// The features that have the same role in the generals of its owner.
    fn redefined_in_generals(&mut self, feature: Number, owner: Number) -> Found<List> {
        if self.is_end(feature)? {
            let position = self.end_position(feature)?.unwrap_or(0);
            return self.in_each_general(owner, &|query, general| {
                Ok(query.ends(general)?.at(position))
            });
        }
        if self
            .membership(feature, Class::ObjectiveMembership)?
            .is_some()
        {
            return self.in_each_general(owner, &|query, general| {
                query.first_feature_through(general, Class::ObjectiveMembership)
            });
        }
        let is_result = self.is_result(feature)?;
        let declares_any = !self.owned(feature, Class::Redefinition)?.is_empty();
        if let Some(constructor) = self.owning(owner, Class::ConstructorExpression)?
            && self.is_result(owner)?
        {
            return match declares_any {
                true => Ok(List::Empty),
                false => self.constructed_feature(constructor, owner, feature),
            };
        }
        let is_behavior = |query: &Self, element| {
            query.is_a(element, Class::Behavior) || query.is_a(element, Class::Step)
        };
        if !is_behavior(self, owner) || (self.direction(feature).is_none() && !is_result) {
            return Ok(List::Empty);
        }
        if is_result {
            return self.in_each_general(owner, &Self::result);
        }
        // A named argument says which parameter it is for.
        if declares_any && self.is_a(owner, Class::InvocationExpression) {
            return Ok(List::Empty);
        }
        let position = self.owned_parameters(owner)?.position(feature).unwrap_or(0);
        self.in_each_general(owner, &|query, general| {
            Ok(query.parameters(general)?.at(position))
        })
    }

    fn in_each_general(
        &mut self,
        owner: Number,
        find: &dyn Fn(&mut Self, Number) -> Found<Option<Number>>,
    ) -> Found<List> {
        let generals = self.generals(owner)?;
        self.gather(
            &generals,
            &|query, general| Ok(find(query, general)?.into()),
        )
    }

    /// The public feature of the constructed type that has the position of this argument.
    fn constructed_feature(
        &mut self,
        constructor: Number,
        result: Number,
        argument: Number,
    ) -> Found<List> {
        let position = self.owned_features(result)?.position(argument).unwrap_or(0);
        let Some(constructed) = self.instantiated_type(constructor)? else {
            return Ok(List::Empty);
        };
        let memberships = self.feature_memberships(constructed)?;
        let public = self.filter(&memberships, &|query, membership| {
            Ok(query.has_text(membership, Property::Visibility, "public"))
        })?;
        self.targets(public.at(position).as_slice())
    }
}
