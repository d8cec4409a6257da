//! The elements of the library that a type specializes for what it is and where it stands.
//!
//! Each table stands for a family of `check…Specialization` rules, from the most specific to the most
//! general. The first line that applies gives the table's base. The library makes that one specialize
//! the bases of the later lines, so those would be redundant.

use self::When::*;
use crate::Class::*;
use crate::Property;
use crate::semantics::inference::{Found, Number, Query};

/// A condition on the element.
#[derive(Clone, Copy)]
enum When {
    /// It has this boolean property.
    Is(Property),
    /// It is composite.
    Composite,
    /// Its owning type is of one of these metaclasses.
    In(crate::Class, crate::Class),
    /// Its owning type is of this metaclass, or is a feature with such a type.
    InInstanceOf(crate::Class),
    /// A membership of this metaclass owns it.
    Through(crate::Class),
    /// That membership, or else the element itself, has this literal.
    OfKind(&'static str),
    /// It is typed by a classifier of this metaclass.
    TypedBy(crate::Class),
    /// It is a step of an action, and no entry or exit action.
    Subaction,
    /// It is a state within a state, which is parallel or not.
    Substate(bool),
    /// It is a transition whose source is a state, or is none.
    FromState(bool),
    HasEnds,
    Binary,
    HasElse,
    /// It is the multiplicity that a tool gave a usage or an individual that declares none.
    DefaultFor(crate::Class),
}

type Base = (crate::Class, &'static [When], &'static str);

const IN_ITEM: When = In(ItemDefinition, ItemUsage);
const IN_PART: When = In(PartDefinition, PartUsage);
const IN_REQUIREMENT: When = In(RequirementDefinition, RequirementUsage);
const IN_VIEW: When = In(ViewDefinition, ViewUsage);
const IN_USE_CASE: When = In(UseCaseDefinition, UseCaseUsage);
const NEGATED: When = Is(Property::IsNegated);

#[rustfmt::skip]
const CLASSIFIERS: &[Base] = &[
    (UseCaseDefinition, &[], "UseCases::UseCase"),
    (AnalysisCaseDefinition, &[], "AnalysisCases::AnalysisCase"),
    (VerificationCaseDefinition, &[], "VerificationCases::VerificationCase"),
    (CaseDefinition, &[], "Cases::Case"),
    (CalculationDefinition, &[], "Calculations::Calculation"),
    (StateDefinition, &[], "States::StateAction"),
    (FlowDefinition, &[Binary], "Flows::Message"),
    (FlowDefinition, &[], "Flows::MessageAction"),
    (ActionDefinition, &[], "Actions::Action"),
    (ViewpointDefinition, &[], "Views::ViewpointCheck"),
    (ConcernDefinition, &[], "Requirements::ConcernCheck"),
    (RequirementDefinition, &[], "Requirements::RequirementCheck"),
    (ConstraintDefinition, &[], "Constraints::ConstraintCheck"),
    (AllocationDefinition, &[], "Allocations::Allocation"),
    (InterfaceDefinition, &[Binary], "Interfaces::BinaryInterface"),
    (InterfaceDefinition, &[], "Interfaces::Interface"),
    (ConnectionDefinition, &[Binary], "Connections::BinaryConnection"),
    (ConnectionDefinition, &[], "Connections::Connection"),
    (ViewDefinition, &[], "Views::View"),
    (RenderingDefinition, &[], "Views::Rendering"),
    (PartDefinition, &[], "Parts::Part"),
    (MetadataDefinition, &[], "Metadata::MetadataItem"),
    (ItemDefinition, &[], "Items::Item"),
    (PortDefinition, &[], "Ports::Port"),
    (Metaclass, &[], "Metaobjects::Metaobject"),
    (AssociationStructure, &[Binary], "Objects::BinaryLinkObject"),
    (AssociationStructure, &[], "Objects::LinkObject"),
    (Structure, &[], "Objects::Object"),
    (Predicate, &[], "Performances::BooleanEvaluation"),
    (Function, &[], "Performances::Evaluation"),
    (Behavior, &[], "Performances::Performance"),
    (Class, &[], "Occurrences::Occurrence"),
    (Association, &[Binary], "Links::BinaryLink"),
    (Association, &[], "Links::Link"),
    (DataType, &[], "Base::DataValue"),
    (Classifier, &[], "Base::Anything"),
];

/// What a classifier is besides.
#[rustfmt::skip]
const FURTHER_CLASSIFIERS: &[Base] = &[
    (OccurrenceDefinition, &[Is(Property::IsIndividual)], "Occurrences::Life"),
    (Interaction, &[Binary], "Links::BinaryLink"),
    (Interaction, &[], "Links::Link"),
];

/// What a feature is.
#[rustfmt::skip]
const KINDS: &[Base] = &[
    (UseCaseUsage, &[Composite, IN_USE_CASE], "UseCases::UseCase::subUseCases"),
    (UseCaseUsage, &[], "UseCases::useCases"),
    (AnalysisCaseUsage, &[Composite, In(AnalysisCaseDefinition, AnalysisCaseUsage)], "AnalysisCases::AnalysisCase::subAnalysisCases"),
    (AnalysisCaseUsage, &[], "AnalysisCases::analysisCases"),
    (VerificationCaseUsage, &[Composite, In(VerificationCaseDefinition, VerificationCaseUsage)], "VerificationCases::VerificationCase::subVerificationCases"),
    (VerificationCaseUsage, &[], "VerificationCases::verificationCases"),
    (CaseUsage, &[], "Cases::cases"),
    (CalculationUsage, &[], "Calculations::calculations"),
    (StateUsage, &[Substate(false)], "States::StateAction::exclusiveStates"),
    (StateUsage, &[Substate(true)], "States::StateAction::substates"),
    (StateUsage, &[], "States::stateActions"),
    (TransitionUsage, &[Composite, In(StateDefinition, StateUsage), FromState(true)], "States::StateAction::stateTransitions"),
    (TransitionUsage, &[Composite, In(ActionDefinition, ActionUsage), FromState(false)], "Actions::Action::decisionTransitions"),
    (TransitionUsage, &[], "Actions::transitionActions"),
    // A trigger redefines its transition's `accepter` instead.
    (AcceptActionUsage, &[Through(TransitionFeatureMembership), OfKind("trigger")], "Actions::TransitionAction::accepter"),
    (AcceptActionUsage, &[Subaction], "Actions::Action::acceptSubactions"),
    (AcceptActionUsage, &[], "Actions::acceptActions"),
    (SendActionUsage, &[Subaction], "Actions::Action::sendSubactions"),
    (SendActionUsage, &[], "Actions::sendActions"),
    (AssignmentActionUsage, &[Subaction], "Actions::Action::assignments"),
    (AssignmentActionUsage, &[], "Actions::assignmentActions"),
    (TerminateActionUsage, &[Subaction], "Actions::Action::terminateSubactions"),
    (TerminateActionUsage, &[], "Actions::terminateActions"),
    (IfActionUsage, &[HasElse], "Actions::ifThenElseActions"),
    (IfActionUsage, &[], "Actions::ifThenActions"),
    (WhileLoopActionUsage, &[Subaction], "Actions::Action::whileLoops"),
    (WhileLoopActionUsage, &[], "Actions::whileLoopActions"),
    (ForLoopActionUsage, &[Subaction], "Actions::Action::forLoops"),
    (ForLoopActionUsage, &[], "Actions::forLoopActions"),
    (ForkNode, &[], "Actions::Action::forks"),
    (JoinNode, &[], "Actions::Action::joins"),
    (DecisionNode, &[], "Actions::Action::decisions"),
    (MergeNode, &[], "Actions::Action::merges"),
    (SuccessionFlowUsage, &[], "Flows::successionFlows"),
    (FlowUsage, &[HasEnds], "Flows::flows"),
    (FlowUsage, &[], "Flows::messages"),
    (ActionUsage, &[], "Actions::actions"),
    (SatisfyRequirementUsage, &[NEGATED], "Requirements::notSatisfiedRequirementChecks"),
    (SatisfyRequirementUsage, &[], "Requirements::satisfiedRequirementChecks"),
    (ViewpointUsage, &[], "Views::viewpointChecks"),
    (ConcernUsage, &[], "Requirements::concernChecks"),
    (RequirementUsage, &[], "Requirements::requirementChecks"),
    (AssertConstraintUsage, &[NEGATED], "Constraints::negatedConstraintChecks"),
    (AssertConstraintUsage, &[], "Constraints::assertedConstraintChecks"),
    (ConstraintUsage, &[], "Constraints::constraintChecks"),
    (AllocationUsage, &[], "Allocations::allocations"),
    (InterfaceUsage, &[Binary], "Interfaces::binaryInterfaces"),
    (InterfaceUsage, &[], "Interfaces::interfaces"),
    (ConnectionUsage, &[Binary], "Connections::binaryConnections"),
    (ConnectionUsage, &[], "Connections::connections"),
    (ViewUsage, &[Composite, IN_VIEW], "Views::View::subviews"),
    (ViewUsage, &[], "Views::views"),
    (RenderingUsage, &[Composite, In(RenderingDefinition, RenderingUsage)], "Views::Rendering::subrenderings"),
    (RenderingUsage, &[], "Views::renderings"),
    (PartUsage, &[], "Parts::parts"),
    (MetadataUsage, &[], "Metadata::metadataItems"),
    (ItemUsage, &[], "Items::items"),
    (PortUsage, &[], "Ports::ports"),
    (OccurrenceUsage, &[], "Occurrences::occurrences"),
    (AttributeUsage, &[], "Base::dataValues"),
    (SuccessionFlow, &[], "Transfers::flowTransfersBefore"),
    (Flow, &[HasEnds], "Transfers::flowTransfers"),
    (Flow, &[], "Transfers::transfers"),
    (Succession, &[], "Occurrences::happensBeforeLinks"),
    (BindingConnector, &[], "Links::selfLinks"),
    (Connector, &[Binary, TypedBy(AssociationStructure)], "Objects::binaryLinkObjects"),
    (Connector, &[TypedBy(AssociationStructure)], "Objects::linkObjects"),
    (Connector, &[Binary], "Links::binaryLinks"),
    (Connector, &[], "Links::links"),
    (LiteralBoolean, &[], "Performances::literalBooleanEvaluations"),
    (LiteralInteger, &[], "Performances::literalIntegerEvaluations"),
    (LiteralInfinity, &[], "Performances::literalIntegerEvaluations"),
    (LiteralRational, &[], "Performances::literalRationalEvaluations"),
    (LiteralString, &[], "Performances::literalStringEvaluations"),
    (LiteralExpression, &[], "Performances::literalEvaluations"),
    (NullExpression, &[], "Performances::nullEvaluations"),
    (MetadataAccessExpression, &[], "Performances::metadataAccessEvaluations"),
    (ConstructorExpression, &[], "Performances::constructorEvaluations"),
    (Invariant, &[NEGATED], "Performances::falseEvaluations"),
    (Invariant, &[], "Performances::trueEvaluations"),
    (BooleanExpression, &[], "Performances::booleanEvaluations"),
    (Expression, &[], "Performances::evaluations"),
    (Step, &[], "Performances::performances"),
    (MetadataFeature, &[], "Metaobjects::metaobjects"),
    (Multiplicity, &[DefaultFor(Usage)], "Base::exactlyOne"),
    (Multiplicity, &[DefaultFor(OccurrenceDefinition)], "Base::zeroOrOne"),
    (Multiplicity, &[], "Base::naturals"),
    (Feature, &[], "Base::things"),
];

/// What a feature is to its owner.
#[rustfmt::skip]
const ROLES: &[Base] = &[
    (IncludeUseCaseUsage, &[IN_USE_CASE], "UseCases::UseCase::includedUseCases"),
    (ExhibitStateUsage, &[IN_PART], "Parts::Part::exhibitedStates"),
    (PerformActionUsage, &[IN_PART], "Parts::Part::performedActions"),
    (CaseUsage, &[Composite, In(CaseDefinition, CaseUsage)], "Cases::Case::subcases"),
    (CalculationUsage, &[Composite, In(CalculationDefinition, CalculationUsage)], "Calculations::Calculation::subcalculations"),
    (StateUsage, &[Composite, IN_PART], "Parts::Part::ownedStates"),
    (IfActionUsage, &[Subaction], "Actions::Action::ifSubactions"),
    (ActionUsage, &[Subaction], "Actions::Action::subactions"),
    (ActionUsage, &[Composite, IN_PART], "Parts::Part::ownedActions"),
    (EventOccurrenceUsage, &[In(OccurrenceDefinition, OccurrenceUsage)], "Occurrences::Occurrence::timeEnclosedOccurrences"),
    (RequirementUsage, &[Through(RequirementVerificationMembership)], "VerificationCases::VerificationCase::obj::requirementVerifications"),
    (ConcernUsage, &[Through(FramedConcernMembership)], "Requirements::RequirementCheck::concerns"),
    (ConstraintUsage, &[Composite, Through(RequirementConstraintMembership), OfKind("assumption")], "Requirements::RequirementCheck::assumptions"),
    (RequirementUsage, &[Composite, IN_REQUIREMENT], "Requirements::RequirementCheck::subrequirements"),
    (ConstraintUsage, &[Composite, Through(RequirementConstraintMembership)], "Requirements::RequirementCheck::constraints"),
    (ViewpointUsage, &[Composite, IN_VIEW], "Views::View::viewpointSatisfactions"),
    (ConstraintUsage, &[Composite, IN_ITEM], "Items::Item::checkedConstraints"),
    (PartUsage, &[Through(StakeholderMembership)], "Requirements::RequirementCheck::stakeholders"),
    (PartUsage, &[Through(ActorMembership), IN_REQUIREMENT], "Requirements::RequirementCheck::actors"),
    (PartUsage, &[Through(ActorMembership)], "Cases::Case::actors"),
    (PartUsage, &[Composite, IN_ITEM], "Items::Item::subparts"),
    (ItemUsage, &[Composite, IN_ITEM], "Items::Item::subitems"),
    (PortUsage, &[Composite, In(PortDefinition, PortUsage)], "Ports::Port::subports"),
    (PortUsage, &[IN_PART], "Parts::Part::ownedPorts"),
];

/// What a step is to a behavior or an object.
#[rustfmt::skip]
const STEPS: &[Base] = &[
    (Step, &[Composite, In(Behavior, Step)], "Performances::Performance::subperformances"),
    (Step, &[In(Behavior, Step)], "Performances::Performance::enclosedPerformances"),
    (Step, &[Composite, InInstanceOf(Structure)], "Objects::Object::ownedPerformances"),
];

/// What a feature is by its types.
#[rustfmt::skip]
const VALUES: &[Base] = &[
    (Feature, &[Composite, TypedBy(Structure), InInstanceOf(Structure)], "Objects::Object::subobjects"),
    (Feature, &[TypedBy(Structure)], "Objects::objects"),
    (Feature, &[TypedBy(Class)], "Occurrences::occurrences"),
    (Feature, &[TypedBy(DataType)], "Base::dataValues"),
];

/// What part of an occurrence it is, in space.
#[rustfmt::skip]
const PARTS: &[Base] = &[
    (OccurrenceUsage, &[Composite, InInstanceOf(Class)], "Occurrences::Occurrence::suboccurrences"),
    (Feature, &[Composite, TypedBy(Class), InInstanceOf(Class)], "Occurrences::Occurrence::suboccurrences"),
];

/// What part of an occurrence it is, in time.
#[rustfmt::skip]
const PORTIONS: &[Base] = &[
    (OccurrenceUsage, &[OfKind("snapshot")], "Occurrences::Occurrence::snapshots"),
    (OccurrenceUsage, &[OfKind("timeslice")], "Occurrences::Occurrence::timeSlices"),
    (Feature, &[Is(Property::IsPortion), TypedBy(Class), InInstanceOf(Class)], "Occurrences::Occurrence::portions"),
];

impl Query<'_> {
    /// Appends the element's bases. `types` are a feature's own, declared or implied.
    pub(super) fn library_bases(
        &mut self,
        element: Number,
        types: &[Number],
        bases: &mut Vec<Number>,
    ) -> Found<()> {
        let class = self.class(element);
        let tables: &[&[Base]] = match class.is_a(Feature) {
            true => &[KINDS, ROLES, STEPS, VALUES, PARTS, PORTIONS],
            false => &[CLASSIFIERS, FURTHER_CLASSIFIERS],
        };
        // A missing owner leaves some conditions open. What holds without it is still implied.
        let mut outcome = Ok(());
        for table in tables {
            'lines: for &(_, conditions, path) in table.iter().filter(|base| class.is_a(base.0)) {
                for &condition in conditions {
                    let holds = self.holds(element, types, condition);
                    outcome = outcome.and(holds.map(drop));
                    if Self::unless_missing(holds)? != Some(true) {
                        continue 'lines;
                    }
                }
                bases.push(self.library(path)?);
                break;
            }
        }
        outcome
    }

    fn holds(&mut self, element: Number, types: &[Number], condition: When) -> Found<bool> {
        let mut all_hold = |conditions: &[When]| {
            for &condition in conditions {
                if !self.holds(element, types, condition)? {
                    return Ok(false);
                }
            }
            Ok(true)
        };
        Ok(match condition {
            Subaction => {
                all_hold(&[Composite, In(ActionDefinition, ActionUsage)])?
                    && (!all_hold(&[Through(StateSubactionMembership)])?
                        || all_hold(&[OfKind("do")])?)
            }
            Substate(is_parallel) => {
                all_hold(&[Composite, In(StateDefinition, StateUsage)])?
                    && !all_hold(&[Through(StateSubactionMembership)])?
                    && (self.owning_type(element)?).is_some_and(|owner| {
                        self.is_true(owner, Property::IsParallel) == is_parallel
                    })
            }
            Is(property) => self.is_true(element, property),
            Composite => self.is_true(element, Property::IsComposite),
            In(definition, usage) => {
                self.owning(element, definition)?.is_some()
                    || self.owning(element, usage)?.is_some()
            }
            InInstanceOf(class) => match self.owning_type(element)? {
                // These always have such a type, even where the model lacks it.
                Some(owner) if self.is_a(owner, ItemUsage) => true,
                Some(owner) if class == Class && self.is_a(owner, OccurrenceUsage) => true,
                Some(owner) => self.is_or_has_type(owner, class)?,
                None => false,
            },
            Through(class) => self.membership(element, class)?.is_some(),
            OfKind(kind) => {
                self.has_text(element, Property::PortionKind, kind)
                    || (self.container(element))
                        .is_some_and(|membership| self.has_text(membership, Property::Kind, kind))
            }
            TypedBy(class) => !self.select(types.into(), class)?.is_empty(),
            FromState(is_state) => match self.transition_source(element)? {
                Some(source) => {
                    let source = self.feature_target(source)?;
                    self.is_a(self.present(source)?, StateUsage) == is_state
                }
                None => false,
            },
            HasEnds => !self.owned_ends(element)?.is_empty(),
            Binary => self.owned_ends(element)?.len() == 2,
            HasElse => self.input(element, 2)?.is_some(),
            DefaultFor(class) => {
                self.class(element) == Multiplicity
                    && self
                        .owned(element, Specialization)?
                        .iter()
                        .all(|relationship| self.is_implied(relationship))
                    && self
                        .owning_namespace(element)?
                        .is_some_and(|owner| self.is_a(owner, class))
            }
        })
    }
}
