//! The derived references of SysML's definitions and usages.
//!
//! A rule may give more than the property holds. What is not of the property's type is then left out.

use crate::semantics::inference::{Found, List, Number, Query};
use crate::{Class, Property};

impl Query<'_> {
    /// The elements of the `property` that `class` declares, if its rule is here.
    pub(super) fn systems_elements(
        &mut self,
        element: Number,
        class: Class,
        property: Property,
    ) -> Found<Option<List>> {
        use {Class as C, Property as P};

        Ok(Some(match (class, property) {
            (C::Definition | C::Usage, P::Usage)
            | (C::ActionDefinition, P::Action)
            | (C::StateDefinition, P::State)
            | (C::CalculationDefinition, P::Calculation)
            | (C::AllocationDefinition, P::Allocation)
            | (C::ViewDefinition, P::View)
            | (C::RenderingDefinition, P::Rendering) => self.features(element)?,
            (C::Definition | C::Usage, P::DirectedUsage) => {
                self.elements(element, P::DirectedFeature)?
            }
            (C::Definition, P::OwnedMetadata)
            | (C::PortDefinition, P::ConjugatedPortDefinition) => {
                let members = self.targets_of(element, C::OwningMembership)?;
                self.select(members, C::Type)?
            }
            (C::OccurrenceUsage, P::IndividualDefinition) => {
                let types = self.types(element)?;
                self.filter(&types, &|query, definition| {
                    Ok(query.is_true(definition, P::IsIndividual))
                })?
            }
            (C::EventOccurrenceUsage, P::EventOccurrence)
            | (C::AssertConstraintUsage, P::AssertedConstraint) => {
                self.referenced_or_itself(element)?
            }
            (C::RequirementConstraintMembership, P::ReferencedConstraint)
            | (C::ViewRenderingMembership, P::ReferencedRendering) => {
                let member = self.target(element);
                self.gather(member.as_slice(), &Self::referenced_or_itself)?
            }

            (C::AcceptActionUsage, P::PayloadParameter) => {
                match self.owned_parameters(element)?.first() {
                    Some(own) => List::One(own),
                    None => self.parameters(element)?.first().into(),
                }
            }
            (
                _,
                P::PayloadArgument
                | P::TargetArgument
                | P::SeqArgument
                | P::TerminatedOccurrenceArgument,
            ) => self.argument(element, 0)?.into(),
            (C::AcceptActionUsage, P::ReceiverArgument)
            | (_, P::SenderArgument | P::ValueExpression) => self.argument(element, 1)?.into(),
            (C::SendActionUsage, P::ReceiverArgument) => self.argument(element, 2)?.into(),
            (C::AssignmentActionUsage, P::Referent) => self.assigned_feature(element)?.into(),
            (_, P::WhileArgument) => self.loop_condition(element)?,
            (_, P::IfArgument) => self.input(element, 0)?.into(),
            (_, P::ThenAction | P::BodyAction) => self.input(element, 1)?.into(),
            (_, P::ElseAction | P::UntilArgument) => self.input(element, 2)?.into(),
            (_, P::LoopVariable) => self.first_feature(Some(element))?.into(),
            (C::TransitionUsage, P::Succession) => {
                self.first_member(element, C::Succession)?.into()
            }
            (C::TransitionUsage, P::Source | P::Target) => {
                let end = match property {
                    P::Source => self.transition_source(element)?,
                    _ => self.transition_target(element)?,
                };
                end.map(|end| self.feature_target(end)).transpose()?.into()
            }

            (_, P::SubjectParameter) => self
                .first_feature_through(element, C::SubjectMembership)?
                .into(),
            (_, P::ObjectiveRequirement) => self
                .first_feature_through(element, C::ObjectiveMembership)?
                .into(),
            (_, P::ResultExpression) => self
                .first_feature_through(element, C::ResultExpressionMembership)?
                .into(),
            (_, P::ActorParameter) => self.features_through(element, C::ActorMembership)?,
            (_, P::StakeholderParameter) => {
                self.features_through(element, C::StakeholderMembership)?
            }
            (_, P::FramedConcern) => self.features_through(element, C::FramedConcernMembership)?,
            (_, P::ViewpointStakeholder) => {
                self.path(element, P::FramedConcern, P::StakeholderParameter)?
            }
            (C::SatisfyRequirementUsage, P::SatisfyingFeature) => {
                self.satisfying_feature(element)?.into()
            }
            (C::VerificationCaseDefinition | C::VerificationCaseUsage, P::VerifiedRequirement) => {
                let objective = self.elements(element, P::ObjectiveRequirement)?;
                let verifications = self.gather(&objective, &|query, objective| {
                    query.features_through(objective, C::RequirementVerificationMembership)
                })?;
                let verified = self.gather(&verifications, &Self::referenced_or_itself)?;
                self.distinct(verified.to_vec()).into()
            }
            (_, P::IncludedUseCase) => {
                let inclusions =
                    self.elements_of(element, P::OwnedFeature, C::IncludeUseCaseUsage)?;
                self.gather(&inclusions, &Self::referenced_or_itself)?
            }

            (_, P::SatisfiedViewpoint) => {
                let features = self.owned_features(element)?;
                self.filter(&features, &|query, feature| {
                    Ok(query.is_true(feature, P::IsComposite))
                })?
            }
            (_, P::ViewRendering) => {
                let rendering = self.first_feature_through(element, C::ViewRenderingMembership)?;
                self.gather(rendering.as_slice(), &Self::referenced_or_itself)?
            }
            (C::ViewUsage, P::ExposedElement) => self.exposed(element)?,
            _ => return Ok(None),
        }))
    }

    fn referenced_or_itself(&mut self, usage: Number) -> Found<List> {
        Ok(List::One(self.referenced_target(usage)?.unwrap_or(usage)))
    }

    /// The `whileArgument`, which is required. A `loop` has none of its own, and goes on by the
    /// library's default condition.
    fn loop_condition(&mut self, action: Number) -> Found<List> {
        if let Some(own) = self.input(action, 0)?
            && self.is_a(self.present(own)?, Class::Expression)
        {
            return Ok(List::One(own));
        }
        let test = self.library("Actions::WhileLoopAction::whileTest")?;
        Ok(self.value_of(test)?.into())
    }

    /// The feature after `by`, which is the value of the subject. Without one, it is whatever the
    /// subject stands for, and so the subject itself.
    pub(in super::super) fn satisfying_feature(
        &mut self,
        satisfaction: Number,
    ) -> Found<Option<Number>> {
        let Some(subject) = self.first_feature_through(satisfaction, Class::SubjectMembership)?
        else {
            return Ok(None);
        };
        if let Some(value) = self.value_of(subject)? {
            return match self.class(self.present(value)?) {
                Class::FeatureReferenceExpression | Class::FeatureChainExpression => {
                    let referent = self.referent(value)?;
                    referent
                        .map(|referent| self.feature_target(referent))
                        .transpose()
                }
                _ => self.result(value),
            };
        }
        // The specification has a binding connector in place of the value.
        let members = self.targets_of(satisfaction, Class::OwningMembership)?;
        for binding in self.select(members, Class::BindingConnector)?.iter() {
            let related = self.related_features(binding)?;
            if related.contains(&subject) {
                return Ok(related.iter().find(|&feature| feature != subject));
            }
        }
        Ok(Some(subject))
    }
}
