//! Every metaclass, property, view and accessor of release 0.1.0, which the compiler checks. This file is never edited
//! to make it compile, and is not regenerated.

use std::borrow::Cow;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::str::FromStr;

use sysmlio::metamodel::{
    self, FeatureDirectionKind, PortionKind, RequirementConstraintKind, StateSubactionKind,
    TransitionFeatureKind, TriggerKind, VisibilityKind,
};
use sysmlio::views::*;
use sysmlio::{Element, NotAvailable, Reference, References};

use crate::signatures::bounds;

/// Each enum has these variants.
macro_rules! enums {
    ($($type:ident: $($variant:ident)*;)*) => {$(
        const _: &[metamodel::$type] = &[$(metamodel::$type::$variant),*];
        const _: &[metamodel::$type] = metamodel::$type::ALL;
        const _: fn(metamodel::$type) -> &'static str = metamodel::$type::name;
        const _: fn(&str) -> Option<metamodel::$type> = metamodel::$type::from_name;
        bounds! { [Copy + Debug + Display + Ord + Hash + FromStr + Send + Sync] metamodel::$type; }
    )*};
}

/// The view has the trait, whose accessors give these types.
macro_rules! accessors {
    ($life:lifetime; $($view:ident: $trait:ident { $($accessor:ident: $result:ty,)* })*) => {$(
        const _: () = {
            fn _check<$life>(view: $view<$life>) {
                $(let _: $result = properties::$trait::$accessor(&view);)*
            }
        };
    )*};
}

enums! {
    Class:
        AcceptActionUsage ActionDefinition ActionUsage ActorMembership AllocationDefinition AllocationUsage
        AnalysisCaseDefinition AnalysisCaseUsage AnnotatingElement Annotation AssertConstraintUsage
        AssignmentActionUsage Association AssociationStructure AttributeDefinition AttributeUsage Behavior
        BindingConnector BindingConnectorAsUsage BooleanExpression CalculationDefinition CalculationUsage CaseDefinition
        CaseUsage Class Classifier CollectExpression Comment ConcernDefinition ConcernUsage ConjugatedPortDefinition
        ConjugatedPortTyping Conjugation ConnectionDefinition ConnectionUsage Connector ConnectorAsUsage
        ConstraintDefinition ConstraintUsage ConstructorExpression ControlNode CrossSubsetting DataType DecisionNode
        Definition Dependency Differencing Disjoining Documentation Element ElementFilterMembership EndFeatureMembership
        EnumerationDefinition EnumerationUsage EventOccurrenceUsage ExhibitStateUsage Expose Expression Feature
        FeatureChainExpression FeatureChaining FeatureInverting FeatureMembership FeatureReferenceExpression
        FeatureTyping FeatureValue Flow FlowDefinition FlowEnd FlowUsage ForkNode ForLoopActionUsage
        FramedConcernMembership Function IfActionUsage Import IncludeUseCaseUsage IndexExpression
        InstantiationExpression Interaction InterfaceDefinition InterfaceUsage Intersecting Invariant
        InvocationExpression ItemDefinition ItemUsage JoinNode LibraryPackage LiteralBoolean LiteralExpression
        LiteralInfinity LiteralInteger LiteralRational LiteralString LoopActionUsage Membership MembershipExpose
        MembershipImport MergeNode Metaclass MetadataAccessExpression MetadataDefinition MetadataFeature MetadataUsage
        Multiplicity MultiplicityRange Namespace NamespaceExpose NamespaceImport NullExpression ObjectiveMembership
        OccurrenceDefinition OccurrenceUsage OperatorExpression OwningMembership Package ParameterMembership
        PartDefinition PartUsage PayloadFeature PerformActionUsage PortConjugation PortDefinition PortUsage Predicate
        Redefinition ReferenceSubsetting ReferenceUsage Relationship RenderingDefinition RenderingUsage
        RequirementConstraintMembership RequirementDefinition RequirementUsage RequirementVerificationMembership
        ResultExpressionMembership ReturnParameterMembership SatisfyRequirementUsage SelectExpression SendActionUsage
        Specialization StakeholderMembership StateDefinition StateSubactionMembership StateUsage Step Structure
        Subclassification SubjectMembership Subsetting Succession SuccessionAsUsage SuccessionFlow SuccessionFlowUsage
        TerminateActionUsage TextualRepresentation TransitionFeatureMembership TransitionUsage
        TriggerInvocationExpression Type TypeFeaturing Unioning Usage UseCaseDefinition UseCaseUsage VariantMembership
        VerificationCaseDefinition VerificationCaseUsage ViewDefinition ViewpointDefinition ViewpointUsage
        ViewRenderingMembership ViewUsage WhileLoopActionUsage;
    Property:
        Action ActionDefinition ActorParameter AliasIds Allocation AllocationDefinition AnalysisCaseDefinition
        AnnotatedElement AnnotatingElement Annotation Argument AssertedConstraint Association AssociationEnd
        AssumedConstraint AttributeDefinition Behavior Body BodyAction Bound Calculation CalculationDefinition
        CaseDefinition ChainingFeature Client ConcernDefinition Condition ConjugatedPortDefinition ConjugatedType
        ConnectionDefinition ConnectionEnd ConnectorEnd ConstraintDefinition CrossedFeature CrossFeature CrossingFeature
        DeclaredName DeclaredShortName DefaultFeaturingType Definition DifferencingType DirectedFeature DirectedUsage
        Direction DisjoiningType DoAction Documentation DocumentedElement EffectAction ElementId ElseAction EndFeature
        EndOwningType EntryAction EnumeratedValue EnumerationDefinition EventOccurrence ExhibitedState ExitAction
        ExposedElement Expression Feature FeatureChained FeatureInverted FeatureMembership FeatureOfType FeatureTarget
        FeatureWithValue FeaturingType FilterCondition FlowDefinition FlowEnd FramedConcern Function General
        GuardExpression IfArgument ImportedElement ImportedMembership ImportedNamespace ImportOwningNamespace
        IncludedUseCase IndividualDefinition InheritedFeature InheritedMembership Input InstantiatedType Interaction
        InterfaceDefinition InterfaceEnd IntersectingType InvertingFeature IsAbstract IsComposite IsConjugated
        IsConstant IsDefault IsDerived IsEnd IsImplied IsImpliedIncluded IsImportAll IsIndividual IsInitial
        IsLibraryElement IsModelLevelEvaluable IsNegated IsOrdered IsParallel IsPortion IsRecursive IsReference
        IsStandard IsSufficient IsUnique IsVariable IsVariation ItemDefinition Kind Language Locale LoopVariable
        LowerBound MayTimeVary Member MemberElement MemberElementId MemberName Membership MembershipOwningNamespace
        MemberShortName Metaclass MetadataDefinition Multiplicity Name NestedAction NestedAllocation NestedAnalysisCase
        NestedAttribute NestedCalculation NestedCase NestedConcern NestedConnection NestedConstraint NestedEnumeration
        NestedFlow NestedInterface NestedItem NestedMetadata NestedOccurrence NestedPart NestedPort NestedReference
        NestedRendering NestedRequirement NestedState NestedTransition NestedUsage NestedUseCase NestedVerificationCase
        NestedView NestedViewpoint ObjectiveRequirement OccurrenceDefinition Operator OriginalPortDefinition
        OriginalType Output OwnedAction OwnedActorParameter OwnedAllocation OwnedAnalysisCase OwnedAnnotatingElement
        OwnedAnnotatingRelationship OwnedAnnotation OwnedAttribute OwnedCalculation OwnedCase OwnedConcern
        OwnedConjugator OwnedConnection OwnedConstraint OwnedCrossSubsetting OwnedDifferencing OwnedDisjoining
        OwnedElement OwnedEndFeature OwnedEnumeration OwnedFeature OwnedFeatureChaining OwnedFeatureInverting
        OwnedFeatureMembership OwnedFlow OwnedImport OwnedInterface OwnedIntersecting OwnedItem OwnedMember
        OwnedMemberElement OwnedMemberElementId OwnedMemberFeature OwnedMemberName OwnedMemberParameter OwnedMembership
        OwnedMemberShortName OwnedMetadata OwnedObjectiveRequirement OwnedOccurrence OwnedPart OwnedPort
        OwnedPortConjugator OwnedRedefinition OwnedReference OwnedReferenceSubsetting OwnedRelatedElement
        OwnedRelationship OwnedRendering OwnedRequirement OwnedResultExpression OwnedSpecialization
        OwnedStakeholderParameter OwnedState OwnedSubclassification OwnedSubjectParameter OwnedSubsetting
        OwnedTransition OwnedTypeFeaturing OwnedTyping OwnedUnioning OwnedUsage OwnedUseCase OwnedVariantUsage
        OwnedVerificationCase OwnedView OwnedViewpoint Owner OwningAnnotatedElement OwningAnnotatingElement
        OwningAnnotatingRelationship OwningClassifier OwningDefinition OwningFeature OwningFeatureMembership
        OwningFeatureOfType OwningMembership OwningNamespace OwningRelatedElement OwningRelationship OwningType
        OwningUsage Parameter PartDefinition PayloadArgument PayloadFeature PayloadParameter PayloadType PerformedAction
        PortDefinition PortionKind Predicate QualifiedName ReceiverArgument RedefinedFeature RedefiningFeature
        ReferencedConcern ReferencedConstraint ReferencedElement ReferencedFeature ReferencedRendering
        ReferencingFeature Referent RelatedElement RelatedFeature RelatedType Rendering RenderingDefinition
        RepresentedElement ReqId RequiredConstraint RequirementDefinition Result ResultExpression SatisfiedRequirement
        SatisfiedViewpoint SatisfyingFeature SenderArgument SeqArgument ShortName Source SourceFeature
        SourceOutputFeature SourceType Specific StakeholderParameter State StateDefinition Step Subclassifier
        SubjectParameter SubsettedFeature SubsettingFeature Succession Superclassifier Supplier Target TargetArgument
        TargetFeature TargetInputFeature TargetType TerminatedOccurrenceArgument Text TextualRepresentation ThenAction
        TransitionFeature TriggerAction Type TypedFeature TypeDifferenced TypeDisjoined TypeIntersected TypeUnioned
        UnioningType UntilArgument UpperBound Usage UseCaseDefinition UseCaseIncluded Value ValueExpression Variant
        VariantMembership VerificationCaseDefinition VerifiedRequirement View ViewCondition ViewDefinition
        ViewpointDefinition ViewpointStakeholder ViewRendering Visibility WhileArgument;
    Enumeration:
        FeatureDirectionKind PortionKind RequirementConstraintKind StateSubactionKind TransitionFeatureKind TriggerKind
        VisibilityKind;
    FeatureDirectionKind:
        In Inout Out;
    PortionKind:
        Timeslice Snapshot;
    RequirementConstraintKind:
        Assumption Requirement;
    StateSubactionKind:
        Entry Do Exit;
    TransitionFeatureKind:
        Trigger Guard Effect;
    TriggerKind:
        When At After;
    VisibilityKind:
        Private Protected Public;
}

bounds! {
    [View<'static> + Copy + Debug + Eq + Hash + Send + Sync]
        AcceptActionUsage, ActionDefinition, ActionUsage, ActorMembership, AllocationDefinition, AllocationUsage,
        AnalysisCaseDefinition, AnalysisCaseUsage, AnnotatingElement, Annotation, AssertConstraintUsage,
        AssignmentActionUsage, Association, AssociationStructure, AttributeDefinition, AttributeUsage, Behavior,
        BindingConnector, BindingConnectorAsUsage, BooleanExpression, CalculationDefinition, CalculationUsage,
        CaseDefinition, CaseUsage, Class, Classifier, CollectExpression, Comment, ConcernDefinition, ConcernUsage,
        ConjugatedPortDefinition, ConjugatedPortTyping, Conjugation, ConnectionDefinition, ConnectionUsage, Connector,
        ConnectorAsUsage, ConstraintDefinition, ConstraintUsage, ConstructorExpression, ControlNode, CrossSubsetting,
        DataType, DecisionNode, Definition, Dependency, Differencing, Disjoining, Documentation,
        ElementFilterMembership, EndFeatureMembership, EnumerationDefinition, EnumerationUsage, EventOccurrenceUsage,
        ExhibitStateUsage, Expose, Expression, Feature, FeatureChainExpression, FeatureChaining, FeatureInverting,
        FeatureMembership, FeatureReferenceExpression, FeatureTyping, FeatureValue, Flow, FlowDefinition, FlowEnd,
        FlowUsage, ForkNode, ForLoopActionUsage, FramedConcernMembership, Function, IfActionUsage, Import,
        IncludeUseCaseUsage, IndexExpression, InstantiationExpression, Interaction, InterfaceDefinition, InterfaceUsage,
        Intersecting, Invariant, InvocationExpression, ItemDefinition, ItemUsage, JoinNode, LibraryPackage,
        LiteralBoolean, LiteralExpression, LiteralInfinity, LiteralInteger, LiteralRational, LiteralString,
        LoopActionUsage, Membership, MembershipExpose, MembershipImport, MergeNode, Metaclass, MetadataAccessExpression,
        MetadataDefinition, MetadataFeature, MetadataUsage, Multiplicity, MultiplicityRange, Namespace, NamespaceExpose,
        NamespaceImport, NullExpression, ObjectiveMembership, OccurrenceDefinition, OccurrenceUsage, OperatorExpression,
        OwningMembership, Package, ParameterMembership, PartDefinition, PartUsage, PayloadFeature, PerformActionUsage,
        PortConjugation, PortDefinition, PortUsage, Predicate, Redefinition, ReferenceSubsetting, ReferenceUsage,
        Relationship, RenderingDefinition, RenderingUsage, RequirementConstraintMembership, RequirementDefinition,
        RequirementUsage, RequirementVerificationMembership, ResultExpressionMembership, ReturnParameterMembership,
        SatisfyRequirementUsage, SelectExpression, SendActionUsage, Specialization, StakeholderMembership,
        StateDefinition, StateSubactionMembership, StateUsage, Step, Structure, Subclassification, SubjectMembership,
        Subsetting, Succession, SuccessionAsUsage, SuccessionFlow, SuccessionFlowUsage, TerminateActionUsage,
        TextualRepresentation, TransitionFeatureMembership, TransitionUsage, TriggerInvocationExpression, Type,
        TypeFeaturing, Unioning, Usage, UseCaseDefinition, UseCaseUsage, VariantMembership, VerificationCaseDefinition,
        VerificationCaseUsage, ViewDefinition, ViewpointDefinition, ViewpointUsage, ViewRenderingMembership, ViewUsage,
        WhileLoopActionUsage;
}

accessors! {
    'm;
    AcceptActionUsage: AcceptActionUsageProperties {
        payload_argument: Result<Option<Reference<'m, Expression<'m>>>, NotAvailable>,
        payload_parameter: Result<Option<Reference<'m, ReferenceUsage<'m>>>, NotAvailable>,
        receiver_argument: Result<Option<Reference<'m, Expression<'m>>>, NotAvailable>,
    }
    ActionDefinition: ActionDefinitionProperties {
        action: Result<References<'m, ActionUsage<'m>>, NotAvailable>,
    }
    ActionUsage: ActionUsageProperties {
        action_definition: Result<References<'m, Behavior<'m>>, NotAvailable>,
    }
    ActorMembership: ActorMembershipProperties {
        owned_actor_parameter: Result<Option<Reference<'m, PartUsage<'m>>>, NotAvailable>,
    }
    AllocationDefinition: AllocationDefinitionProperties {
        allocation: Result<References<'m, AllocationUsage<'m>>, NotAvailable>,
    }
    AllocationUsage: AllocationUsageProperties {
        allocation_definition: Result<References<'m, AllocationDefinition<'m>>, NotAvailable>,
    }
    AnalysisCaseDefinition: AnalysisCaseDefinitionProperties {
        result_expression: Result<Option<Reference<'m, Expression<'m>>>, NotAvailable>,
    }
    AnalysisCaseUsage: AnalysisCaseUsageProperties {
        analysis_case_definition: Result<Option<Reference<'m, AnalysisCaseDefinition<'m>>>, NotAvailable>,
        result_expression: Result<Option<Reference<'m, Expression<'m>>>, NotAvailable>,
    }
    AnnotatingElement: AnnotatingElementProperties {
        annotated_element: Result<References<'m, Element<'m>>, NotAvailable>,
        annotation: Result<References<'m, Annotation<'m>>, NotAvailable>,
        owned_annotating_relationship: Result<References<'m, Annotation<'m>>, NotAvailable>,
        owning_annotating_relationship: Result<Option<Reference<'m, Annotation<'m>>>, NotAvailable>,
    }
    Annotation: AnnotationProperties {
        annotated_element: Option<Reference<'m, Element<'m>>>,
        annotating_element: Result<Option<Reference<'m, AnnotatingElement<'m>>>, NotAvailable>,
        owned_annotating_element: Result<Option<Reference<'m, AnnotatingElement<'m>>>, NotAvailable>,
        owning_annotated_element: Result<Option<Reference<'m, Element<'m>>>, NotAvailable>,
        owning_annotating_element: Result<Option<Reference<'m, AnnotatingElement<'m>>>, NotAvailable>,
    }
    AssertConstraintUsage: AssertConstraintUsageProperties {
        asserted_constraint: Result<Option<Reference<'m, ConstraintUsage<'m>>>, NotAvailable>,
    }
    AssignmentActionUsage: AssignmentActionUsageProperties {
        referent: Result<Option<Reference<'m, Feature<'m>>>, NotAvailable>,
        target_argument: Result<Option<Reference<'m, Expression<'m>>>, NotAvailable>,
        value_expression: Result<Option<Reference<'m, Expression<'m>>>, NotAvailable>,
    }
    Association: AssociationProperties {
        association_end: Result<References<'m, Feature<'m>>, NotAvailable>,
        related_type: Result<References<'m, Type<'m>>, NotAvailable>,
        source_type: Result<Option<Reference<'m, Type<'m>>>, NotAvailable>,
        target_type: Result<References<'m, Type<'m>>, NotAvailable>,
    }
    AttributeUsage: AttributeUsageProperties {
        attribute_definition: Result<References<'m, DataType<'m>>, NotAvailable>,
    }
    Behavior: BehaviorProperties {
        parameter: Result<References<'m, Feature<'m>>, NotAvailable>,
        step: Result<References<'m, Step<'m>>, NotAvailable>,
    }
    BooleanExpression: BooleanExpressionProperties {
        predicate: Result<Option<Reference<'m, Predicate<'m>>>, NotAvailable>,
    }
    CalculationDefinition: CalculationDefinitionProperties {
        calculation: Result<References<'m, CalculationUsage<'m>>, NotAvailable>,
    }
    CalculationUsage: CalculationUsageProperties {
        calculation_definition: Result<Option<Reference<'m, Function<'m>>>, NotAvailable>,
    }
    CaseDefinition: CaseDefinitionProperties {
        actor_parameter: Result<References<'m, PartUsage<'m>>, NotAvailable>,
        objective_requirement: Result<Option<Reference<'m, RequirementUsage<'m>>>, NotAvailable>,
        subject_parameter: Result<Option<Reference<'m, Usage<'m>>>, NotAvailable>,
    }
    CaseUsage: CaseUsageProperties {
        actor_parameter: Result<References<'m, PartUsage<'m>>, NotAvailable>,
        case_definition: Result<Option<Reference<'m, CaseDefinition<'m>>>, NotAvailable>,
        objective_requirement: Result<Option<Reference<'m, RequirementUsage<'m>>>, NotAvailable>,
        subject_parameter: Result<Option<Reference<'m, Usage<'m>>>, NotAvailable>,
    }
    Classifier: ClassifierProperties {
        owned_subclassification: Result<References<'m, Subclassification<'m>>, NotAvailable>,
    }
    Comment: CommentProperties {
        body: Option<&'m str>,
        locale: Option<&'m str>,
    }
    ConcernUsage: ConcernUsageProperties {
        concern_definition: Result<Option<Reference<'m, ConcernDefinition<'m>>>, NotAvailable>,
    }
    ConjugatedPortDefinition: ConjugatedPortDefinitionProperties {
        original_port_definition: Result<Option<Reference<'m, PortDefinition<'m>>>, NotAvailable>,
        owned_port_conjugator: Result<Option<Reference<'m, PortConjugation<'m>>>, NotAvailable>,
    }
    ConjugatedPortTyping: ConjugatedPortTypingProperties {
        conjugated_port_definition: Option<Reference<'m, ConjugatedPortDefinition<'m>>>,
        port_definition: Result<Option<Reference<'m, PortDefinition<'m>>>, NotAvailable>,
    }
    Conjugation: ConjugationProperties {
        conjugated_type: Option<Reference<'m, Type<'m>>>,
        original_type: Option<Reference<'m, Type<'m>>>,
        owning_type: Result<Option<Reference<'m, Type<'m>>>, NotAvailable>,
    }
    ConnectionDefinition: ConnectionDefinitionProperties {
        connection_end: Result<References<'m, Usage<'m>>, NotAvailable>,
    }
    ConnectionUsage: ConnectionUsageProperties {
        connection_definition: Result<References<'m, AssociationStructure<'m>>, NotAvailable>,
    }
    Connector: ConnectorProperties {
        association: Result<References<'m, Association<'m>>, NotAvailable>,
        connector_end: Result<References<'m, Feature<'m>>, NotAvailable>,
        default_featuring_type: Result<Option<Reference<'m, Type<'m>>>, NotAvailable>,
        related_feature: Result<References<'m, Feature<'m>>, NotAvailable>,
        source_feature: Result<Option<Reference<'m, Feature<'m>>>, NotAvailable>,
        target_feature: Result<References<'m, Feature<'m>>, NotAvailable>,
    }
    ConstraintUsage: ConstraintUsageProperties {
        constraint_definition: Result<Option<Reference<'m, Predicate<'m>>>, NotAvailable>,
    }
    CrossSubsetting: CrossSubsettingProperties {
        crossed_feature: Option<Reference<'m, Feature<'m>>>,
        crossing_feature: Result<Option<Reference<'m, Feature<'m>>>, NotAvailable>,
    }
    Definition: DefinitionProperties {
        directed_usage: Result<References<'m, Usage<'m>>, NotAvailable>,
        is_variation: bool,
        owned_action: Result<References<'m, ActionUsage<'m>>, NotAvailable>,
        owned_allocation: Result<References<'m, AllocationUsage<'m>>, NotAvailable>,
        owned_analysis_case: Result<References<'m, AnalysisCaseUsage<'m>>, NotAvailable>,
        owned_attribute: Result<References<'m, AttributeUsage<'m>>, NotAvailable>,
        owned_calculation: Result<References<'m, CalculationUsage<'m>>, NotAvailable>,
        owned_case: Result<References<'m, CaseUsage<'m>>, NotAvailable>,
        owned_concern: Result<References<'m, ConcernUsage<'m>>, NotAvailable>,
        owned_connection: Result<References<'m, ConnectorAsUsage<'m>>, NotAvailable>,
        owned_constraint: Result<References<'m, ConstraintUsage<'m>>, NotAvailable>,
        owned_enumeration: Result<References<'m, EnumerationUsage<'m>>, NotAvailable>,
        owned_flow: Result<References<'m, FlowUsage<'m>>, NotAvailable>,
        owned_interface: Result<References<'m, InterfaceUsage<'m>>, NotAvailable>,
        owned_item: Result<References<'m, ItemUsage<'m>>, NotAvailable>,
        owned_metadata: Result<References<'m, MetadataUsage<'m>>, NotAvailable>,
        owned_occurrence: Result<References<'m, OccurrenceUsage<'m>>, NotAvailable>,
        owned_part: Result<References<'m, PartUsage<'m>>, NotAvailable>,
        owned_port: Result<References<'m, PortUsage<'m>>, NotAvailable>,
        owned_reference: Result<References<'m, ReferenceUsage<'m>>, NotAvailable>,
        owned_rendering: Result<References<'m, RenderingUsage<'m>>, NotAvailable>,
        owned_requirement: Result<References<'m, RequirementUsage<'m>>, NotAvailable>,
        owned_state: Result<References<'m, StateUsage<'m>>, NotAvailable>,
        owned_transition: Result<References<'m, TransitionUsage<'m>>, NotAvailable>,
        owned_usage: Result<References<'m, Usage<'m>>, NotAvailable>,
        owned_use_case: Result<References<'m, UseCaseUsage<'m>>, NotAvailable>,
        owned_verification_case: Result<References<'m, VerificationCaseUsage<'m>>, NotAvailable>,
        owned_view: Result<References<'m, ViewUsage<'m>>, NotAvailable>,
        owned_viewpoint: Result<References<'m, ViewpointUsage<'m>>, NotAvailable>,
        usage: Result<References<'m, Usage<'m>>, NotAvailable>,
        variant: Result<References<'m, Usage<'m>>, NotAvailable>,
        variant_membership: Result<References<'m, VariantMembership<'m>>, NotAvailable>,
    }
    Dependency: DependencyProperties {
        client: References<'m, Element<'m>>,
        supplier: References<'m, Element<'m>>,
    }
    Differencing: DifferencingProperties {
        differencing_type: Option<Reference<'m, Type<'m>>>,
        type_differenced: Result<Option<Reference<'m, Type<'m>>>, NotAvailable>,
    }
    Disjoining: DisjoiningProperties {
        disjoining_type: Option<Reference<'m, Type<'m>>>,
        owning_type: Result<Option<Reference<'m, Type<'m>>>, NotAvailable>,
        type_disjoined: Option<Reference<'m, Type<'m>>>,
    }
    Documentation: DocumentationProperties {
        documented_element: Result<Option<Reference<'m, Element<'m>>>, NotAvailable>,
    }
    Element: ElementProperties {
        alias_ids: Vec<&'m str>,
        declared_name: Option<&'m str>,
        declared_short_name: Option<&'m str>,
        documentation: Result<References<'m, Documentation<'m>>, NotAvailable>,
        element_id: Option<Cow<'m, str>>,
        is_implied_included: bool,
        is_library_element: Result<bool, NotAvailable>,
        name: Result<Option<Cow<'m, str>>, NotAvailable>,
        owned_annotation: Result<References<'m, Annotation<'m>>, NotAvailable>,
        owned_element: Result<References<'m, Element<'m>>, NotAvailable>,
        owned_relationship: References<'m, Relationship<'m>>,
        owner: Result<Option<Reference<'m, Element<'m>>>, NotAvailable>,
        owning_membership: Result<Option<Reference<'m, OwningMembership<'m>>>, NotAvailable>,
        owning_namespace: Result<Option<Reference<'m, Namespace<'m>>>, NotAvailable>,
        owning_relationship: Option<Reference<'m, Relationship<'m>>>,
        qualified_name: Result<Option<Cow<'m, str>>, NotAvailable>,
        short_name: Result<Option<Cow<'m, str>>, NotAvailable>,
        textual_representation: Result<References<'m, TextualRepresentation<'m>>, NotAvailable>,
    }
    ElementFilterMembership: ElementFilterMembershipProperties {
        condition: Result<Option<Reference<'m, Expression<'m>>>, NotAvailable>,
    }
    EnumerationDefinition: EnumerationDefinitionProperties {
        enumerated_value: Result<References<'m, EnumerationUsage<'m>>, NotAvailable>,
    }
    EnumerationUsage: EnumerationUsageProperties {
        enumeration_definition: Result<Option<Reference<'m, EnumerationDefinition<'m>>>, NotAvailable>,
    }
    EventOccurrenceUsage: EventOccurrenceUsageProperties {
        event_occurrence: Result<Option<Reference<'m, OccurrenceUsage<'m>>>, NotAvailable>,
    }
    ExhibitStateUsage: ExhibitStateUsageProperties {
        exhibited_state: Result<Option<Reference<'m, StateUsage<'m>>>, NotAvailable>,
    }
    Expression: ExpressionProperties {
        function: Result<Option<Reference<'m, Function<'m>>>, NotAvailable>,
        is_model_level_evaluable: Result<bool, NotAvailable>,
        result: Result<Option<Reference<'m, Feature<'m>>>, NotAvailable>,
    }
    Feature: FeatureProperties {
        chaining_feature: Result<References<'m, Feature<'m>>, NotAvailable>,
        cross_feature: Result<Option<Reference<'m, Feature<'m>>>, NotAvailable>,
        direction: Option<FeatureDirectionKind>,
        end_owning_type: Result<Option<Reference<'m, Type<'m>>>, NotAvailable>,
        feature_target: Result<Option<Reference<'m, Feature<'m>>>, NotAvailable>,
        featuring_type: Result<References<'m, Type<'m>>, NotAvailable>,
        is_composite: bool,
        is_constant: bool,
        is_derived: bool,
        is_end: bool,
        is_ordered: bool,
        is_portion: bool,
        is_unique: bool,
        is_variable: Result<bool, NotAvailable>,
        owned_cross_subsetting: Result<Option<Reference<'m, CrossSubsetting<'m>>>, NotAvailable>,
        owned_feature_chaining: Result<References<'m, FeatureChaining<'m>>, NotAvailable>,
        owned_feature_inverting: Result<References<'m, FeatureInverting<'m>>, NotAvailable>,
        owned_redefinition: Result<References<'m, Redefinition<'m>>, NotAvailable>,
        owned_reference_subsetting: Result<Option<Reference<'m, ReferenceSubsetting<'m>>>, NotAvailable>,
        owned_subsetting: Result<References<'m, Subsetting<'m>>, NotAvailable>,
        owned_type_featuring: Result<References<'m, TypeFeaturing<'m>>, NotAvailable>,
        owned_typing: Result<References<'m, FeatureTyping<'m>>, NotAvailable>,
        owning_feature_membership: Result<Option<Reference<'m, FeatureMembership<'m>>>, NotAvailable>,
        owning_type: Result<Option<Reference<'m, Type<'m>>>, NotAvailable>,
        r#type: Result<References<'m, Type<'m>>, NotAvailable>,
    }
    FeatureChainExpression: FeatureChainExpressionProperties {
        target_feature: Result<Option<Reference<'m, Feature<'m>>>, NotAvailable>,
    }
    FeatureChaining: FeatureChainingProperties {
        chaining_feature: Option<Reference<'m, Feature<'m>>>,
        feature_chained: Result<Option<Reference<'m, Feature<'m>>>, NotAvailable>,
    }
    FeatureInverting: FeatureInvertingProperties {
        feature_inverted: Option<Reference<'m, Feature<'m>>>,
        inverting_feature: Option<Reference<'m, Feature<'m>>>,
        owning_feature: Result<Option<Reference<'m, Feature<'m>>>, NotAvailable>,
    }
    FeatureMembership: FeatureMembershipProperties {
        owned_member_feature: Result<Option<Reference<'m, Feature<'m>>>, NotAvailable>,
        owning_type: Result<Option<Reference<'m, Type<'m>>>, NotAvailable>,
    }
    FeatureReferenceExpression: FeatureReferenceExpressionProperties {
        referent: Result<Option<Reference<'m, Feature<'m>>>, NotAvailable>,
    }
    FeatureTyping: FeatureTypingProperties {
        owning_feature: Result<Option<Reference<'m, Feature<'m>>>, NotAvailable>,
        r#type: Option<Reference<'m, Type<'m>>>,
        typed_feature: Option<Reference<'m, Feature<'m>>>,
    }
    FeatureValue: FeatureValueProperties {
        feature_with_value: Result<Option<Reference<'m, Feature<'m>>>, NotAvailable>,
        is_default: bool,
        is_initial: bool,
        value: Result<Option<Reference<'m, Expression<'m>>>, NotAvailable>,
    }
    Flow: FlowProperties {
        flow_end: Result<References<'m, FlowEnd<'m>>, NotAvailable>,
        interaction: Result<References<'m, Interaction<'m>>, NotAvailable>,
        payload_feature: Result<Option<Reference<'m, PayloadFeature<'m>>>, NotAvailable>,
        payload_type: Result<References<'m, Classifier<'m>>, NotAvailable>,
        source_output_feature: Result<Option<Reference<'m, Feature<'m>>>, NotAvailable>,
        target_input_feature: Result<Option<Reference<'m, Feature<'m>>>, NotAvailable>,
    }
    FlowDefinition: FlowDefinitionProperties {
        flow_end: Result<References<'m, Usage<'m>>, NotAvailable>,
    }
    FlowUsage: FlowUsageProperties {
        flow_definition: Result<References<'m, Interaction<'m>>, NotAvailable>,
    }
    ForLoopActionUsage: ForLoopActionUsageProperties {
        loop_variable: Result<Option<Reference<'m, ReferenceUsage<'m>>>, NotAvailable>,
        seq_argument: Result<Option<Reference<'m, Expression<'m>>>, NotAvailable>,
    }
    FramedConcernMembership: FramedConcernMembershipProperties {
        owned_concern: Result<Option<Reference<'m, ConcernUsage<'m>>>, NotAvailable>,
        referenced_concern: Result<Option<Reference<'m, ConcernUsage<'m>>>, NotAvailable>,
    }
    Function: FunctionProperties {
        expression: Result<References<'m, Expression<'m>>, NotAvailable>,
        is_model_level_evaluable: Result<bool, NotAvailable>,
        result: Result<Option<Reference<'m, Feature<'m>>>, NotAvailable>,
    }
    IfActionUsage: IfActionUsageProperties {
        else_action: Result<Option<Reference<'m, ActionUsage<'m>>>, NotAvailable>,
        if_argument: Result<Option<Reference<'m, Expression<'m>>>, NotAvailable>,
        then_action: Result<Option<Reference<'m, ActionUsage<'m>>>, NotAvailable>,
    }
    Import: ImportProperties {
        import_owning_namespace: Result<Option<Reference<'m, Namespace<'m>>>, NotAvailable>,
        imported_element: Result<Option<Reference<'m, Element<'m>>>, NotAvailable>,
        is_import_all: bool,
        is_recursive: bool,
        visibility: Option<VisibilityKind>,
    }
    IncludeUseCaseUsage: IncludeUseCaseUsageProperties {
        use_case_included: Result<Option<Reference<'m, UseCaseUsage<'m>>>, NotAvailable>,
    }
    InstantiationExpression: InstantiationExpressionProperties {
        argument: Result<References<'m, Expression<'m>>, NotAvailable>,
        instantiated_type: Result<Option<Reference<'m, Type<'m>>>, NotAvailable>,
    }
    InterfaceDefinition: InterfaceDefinitionProperties {
        interface_end: Result<References<'m, PortUsage<'m>>, NotAvailable>,
    }
    InterfaceUsage: InterfaceUsageProperties {
        interface_definition: Result<References<'m, InterfaceDefinition<'m>>, NotAvailable>,
    }
    Intersecting: IntersectingProperties {
        intersecting_type: Option<Reference<'m, Type<'m>>>,
        type_intersected: Result<Option<Reference<'m, Type<'m>>>, NotAvailable>,
    }
    Invariant: InvariantProperties {
        is_negated: bool,
    }
    ItemUsage: ItemUsageProperties {
        item_definition: Result<References<'m, Structure<'m>>, NotAvailable>,
    }
    LibraryPackage: LibraryPackageProperties {
        is_standard: bool,
    }
    LiteralBoolean: LiteralBooleanProperties {
        value: bool,
    }
    LiteralInteger: LiteralIntegerProperties {
        value: Option<i64>,
    }
    LiteralRational: LiteralRationalProperties {
        value: Option<f64>,
    }
    LiteralString: LiteralStringProperties {
        value: Option<&'m str>,
    }
    LoopActionUsage: LoopActionUsageProperties {
        body_action: Result<Option<Reference<'m, ActionUsage<'m>>>, NotAvailable>,
    }
    Membership: MembershipProperties {
        member_element: Result<Option<Reference<'m, Element<'m>>>, NotAvailable>,
        member_element_id: Result<Option<Cow<'m, str>>, NotAvailable>,
        member_name: Result<Option<Cow<'m, str>>, NotAvailable>,
        member_short_name: Result<Option<Cow<'m, str>>, NotAvailable>,
        membership_owning_namespace: Result<Option<Reference<'m, Namespace<'m>>>, NotAvailable>,
        visibility: Option<VisibilityKind>,
    }
    MembershipImport: MembershipImportProperties {
        imported_membership: Option<Reference<'m, Membership<'m>>>,
    }
    MetadataAccessExpression: MetadataAccessExpressionProperties {
        referenced_element: Result<Option<Reference<'m, Element<'m>>>, NotAvailable>,
    }
    MetadataFeature: MetadataFeatureProperties {
        metaclass: Result<Option<Reference<'m, Metaclass<'m>>>, NotAvailable>,
    }
    MetadataUsage: MetadataUsageProperties {
        metadata_definition: Result<Option<Reference<'m, Metaclass<'m>>>, NotAvailable>,
    }
    MultiplicityRange: MultiplicityRangeProperties {
        bound: Result<References<'m, Expression<'m>>, NotAvailable>,
        lower_bound: Result<Option<Reference<'m, Expression<'m>>>, NotAvailable>,
        upper_bound: Result<Option<Reference<'m, Expression<'m>>>, NotAvailable>,
    }
    Namespace: NamespaceProperties {
        imported_membership: Result<References<'m, Membership<'m>>, NotAvailable>,
        member: Result<References<'m, Element<'m>>, NotAvailable>,
        membership: Result<References<'m, Membership<'m>>, NotAvailable>,
        owned_import: Result<References<'m, Import<'m>>, NotAvailable>,
        owned_member: Result<References<'m, Element<'m>>, NotAvailable>,
        owned_membership: Result<References<'m, Membership<'m>>, NotAvailable>,
    }
    NamespaceImport: NamespaceImportProperties {
        imported_namespace: Option<Reference<'m, Namespace<'m>>>,
    }
    ObjectiveMembership: ObjectiveMembershipProperties {
        owned_objective_requirement: Result<Option<Reference<'m, RequirementUsage<'m>>>, NotAvailable>,
    }
    OccurrenceDefinition: OccurrenceDefinitionProperties {
        is_individual: bool,
    }
    OccurrenceUsage: OccurrenceUsageProperties {
        individual_definition: Result<Option<Reference<'m, OccurrenceDefinition<'m>>>, NotAvailable>,
        is_individual: bool,
        occurrence_definition: Result<References<'m, Class<'m>>, NotAvailable>,
        portion_kind: Option<PortionKind>,
    }
    OperatorExpression: OperatorExpressionProperties {
        operator: Option<&'m str>,
    }
    OwningMembership: OwningMembershipProperties {
        owned_member_element: Result<Option<Reference<'m, Element<'m>>>, NotAvailable>,
        owned_member_element_id: Result<Option<Cow<'m, str>>, NotAvailable>,
        owned_member_name: Result<Option<Cow<'m, str>>, NotAvailable>,
        owned_member_short_name: Result<Option<Cow<'m, str>>, NotAvailable>,
    }
    Package: PackageProperties {
        filter_condition: Result<References<'m, Expression<'m>>, NotAvailable>,
    }
    ParameterMembership: ParameterMembershipProperties {
        owned_member_parameter: Result<Option<Reference<'m, Feature<'m>>>, NotAvailable>,
    }
    PartUsage: PartUsageProperties {
        part_definition: Result<References<'m, PartDefinition<'m>>, NotAvailable>,
    }
    PerformActionUsage: PerformActionUsageProperties {
        performed_action: Result<Option<Reference<'m, ActionUsage<'m>>>, NotAvailable>,
    }
    PortConjugation: PortConjugationProperties {
        conjugated_port_definition: Result<Option<Reference<'m, ConjugatedPortDefinition<'m>>>, NotAvailable>,
        original_port_definition: Option<Reference<'m, PortDefinition<'m>>>,
    }
    PortDefinition: PortDefinitionProperties {
        conjugated_port_definition: Result<Option<Reference<'m, ConjugatedPortDefinition<'m>>>, NotAvailable>,
    }
    PortUsage: PortUsageProperties {
        port_definition: Result<References<'m, PortDefinition<'m>>, NotAvailable>,
    }
    Redefinition: RedefinitionProperties {
        redefined_feature: Option<Reference<'m, Feature<'m>>>,
        redefining_feature: Option<Reference<'m, Feature<'m>>>,
    }
    ReferenceSubsetting: ReferenceSubsettingProperties {
        referenced_feature: Option<Reference<'m, Feature<'m>>>,
        referencing_feature: Result<Option<Reference<'m, Feature<'m>>>, NotAvailable>,
    }
    Relationship: RelationshipProperties {
        is_implied: bool,
        owned_related_element: References<'m, Element<'m>>,
        owning_related_element: Option<Reference<'m, Element<'m>>>,
        related_element: Result<References<'m, Element<'m>>, NotAvailable>,
        source: Result<References<'m, Element<'m>>, NotAvailable>,
        target: Result<References<'m, Element<'m>>, NotAvailable>,
    }
    RenderingDefinition: RenderingDefinitionProperties {
        rendering: Result<References<'m, RenderingUsage<'m>>, NotAvailable>,
    }
    RenderingUsage: RenderingUsageProperties {
        rendering_definition: Result<Option<Reference<'m, RenderingDefinition<'m>>>, NotAvailable>,
    }
    RequirementConstraintMembership: RequirementConstraintMembershipProperties {
        kind: Option<RequirementConstraintKind>,
        owned_constraint: Result<Option<Reference<'m, ConstraintUsage<'m>>>, NotAvailable>,
        referenced_constraint: Result<Option<Reference<'m, ConstraintUsage<'m>>>, NotAvailable>,
    }
    RequirementDefinition: RequirementDefinitionProperties {
        actor_parameter: Result<References<'m, PartUsage<'m>>, NotAvailable>,
        assumed_constraint: Result<References<'m, ConstraintUsage<'m>>, NotAvailable>,
        framed_concern: Result<References<'m, ConcernUsage<'m>>, NotAvailable>,
        req_id: Option<&'m str>,
        required_constraint: Result<References<'m, ConstraintUsage<'m>>, NotAvailable>,
        stakeholder_parameter: Result<References<'m, PartUsage<'m>>, NotAvailable>,
        subject_parameter: Result<Option<Reference<'m, Usage<'m>>>, NotAvailable>,
        text: Result<Vec<&'m str>, NotAvailable>,
    }
    RequirementUsage: RequirementUsageProperties {
        actor_parameter: Result<References<'m, PartUsage<'m>>, NotAvailable>,
        assumed_constraint: Result<References<'m, ConstraintUsage<'m>>, NotAvailable>,
        framed_concern: Result<References<'m, ConcernUsage<'m>>, NotAvailable>,
        req_id: Option<&'m str>,
        required_constraint: Result<References<'m, ConstraintUsage<'m>>, NotAvailable>,
        requirement_definition: Result<Option<Reference<'m, RequirementDefinition<'m>>>, NotAvailable>,
        stakeholder_parameter: Result<References<'m, PartUsage<'m>>, NotAvailable>,
        subject_parameter: Result<Option<Reference<'m, Usage<'m>>>, NotAvailable>,
        text: Result<Vec<&'m str>, NotAvailable>,
    }
    RequirementVerificationMembership: RequirementVerificationMembershipProperties {
        owned_requirement: Result<Option<Reference<'m, RequirementUsage<'m>>>, NotAvailable>,
        verified_requirement: Result<Option<Reference<'m, RequirementUsage<'m>>>, NotAvailable>,
    }
    ResultExpressionMembership: ResultExpressionMembershipProperties {
        owned_result_expression: Result<Option<Reference<'m, Expression<'m>>>, NotAvailable>,
    }
    SatisfyRequirementUsage: SatisfyRequirementUsageProperties {
        satisfied_requirement: Result<Option<Reference<'m, RequirementUsage<'m>>>, NotAvailable>,
        satisfying_feature: Result<Option<Reference<'m, Feature<'m>>>, NotAvailable>,
    }
    SendActionUsage: SendActionUsageProperties {
        payload_argument: Result<Option<Reference<'m, Expression<'m>>>, NotAvailable>,
        receiver_argument: Result<Option<Reference<'m, Expression<'m>>>, NotAvailable>,
        sender_argument: Result<Option<Reference<'m, Expression<'m>>>, NotAvailable>,
    }
    Specialization: SpecializationProperties {
        general: Option<Reference<'m, Type<'m>>>,
        owning_type: Result<Option<Reference<'m, Type<'m>>>, NotAvailable>,
        specific: Result<Option<Reference<'m, Type<'m>>>, NotAvailable>,
    }
    StakeholderMembership: StakeholderMembershipProperties {
        owned_stakeholder_parameter: Result<Option<Reference<'m, PartUsage<'m>>>, NotAvailable>,
    }
    StateDefinition: StateDefinitionProperties {
        do_action: Result<Option<Reference<'m, ActionUsage<'m>>>, NotAvailable>,
        entry_action: Result<Option<Reference<'m, ActionUsage<'m>>>, NotAvailable>,
        exit_action: Result<Option<Reference<'m, ActionUsage<'m>>>, NotAvailable>,
        is_parallel: bool,
        state: Result<References<'m, StateUsage<'m>>, NotAvailable>,
    }
    StateSubactionMembership: StateSubactionMembershipProperties {
        action: Result<Option<Reference<'m, ActionUsage<'m>>>, NotAvailable>,
        kind: Option<StateSubactionKind>,
    }
    StateUsage: StateUsageProperties {
        do_action: Result<Option<Reference<'m, ActionUsage<'m>>>, NotAvailable>,
        entry_action: Result<Option<Reference<'m, ActionUsage<'m>>>, NotAvailable>,
        exit_action: Result<Option<Reference<'m, ActionUsage<'m>>>, NotAvailable>,
        is_parallel: bool,
        state_definition: Result<References<'m, Behavior<'m>>, NotAvailable>,
    }
    Step: StepProperties {
        behavior: Result<References<'m, Behavior<'m>>, NotAvailable>,
        parameter: Result<References<'m, Feature<'m>>, NotAvailable>,
    }
    Subclassification: SubclassificationProperties {
        owning_classifier: Result<Option<Reference<'m, Classifier<'m>>>, NotAvailable>,
        subclassifier: Option<Reference<'m, Classifier<'m>>>,
        superclassifier: Option<Reference<'m, Classifier<'m>>>,
    }
    SubjectMembership: SubjectMembershipProperties {
        owned_subject_parameter: Result<Option<Reference<'m, Usage<'m>>>, NotAvailable>,
    }
    Subsetting: SubsettingProperties {
        owning_feature: Result<Option<Reference<'m, Feature<'m>>>, NotAvailable>,
        subsetted_feature: Option<Reference<'m, Feature<'m>>>,
        subsetting_feature: Result<Option<Reference<'m, Feature<'m>>>, NotAvailable>,
    }
    TerminateActionUsage: TerminateActionUsageProperties {
        terminated_occurrence_argument: Result<Option<Reference<'m, Expression<'m>>>, NotAvailable>,
    }
    TextualRepresentation: TextualRepresentationProperties {
        body: Option<&'m str>,
        language: Option<&'m str>,
        represented_element: Result<Option<Reference<'m, Element<'m>>>, NotAvailable>,
    }
    TransitionFeatureMembership: TransitionFeatureMembershipProperties {
        kind: Option<TransitionFeatureKind>,
        transition_feature: Result<Option<Reference<'m, Step<'m>>>, NotAvailable>,
    }
    TransitionUsage: TransitionUsageProperties {
        effect_action: Result<References<'m, ActionUsage<'m>>, NotAvailable>,
        guard_expression: Result<References<'m, Expression<'m>>, NotAvailable>,
        source: Result<Option<Reference<'m, ActionUsage<'m>>>, NotAvailable>,
        succession: Result<Option<Reference<'m, Succession<'m>>>, NotAvailable>,
        target: Result<Option<Reference<'m, ActionUsage<'m>>>, NotAvailable>,
        trigger_action: Result<References<'m, AcceptActionUsage<'m>>, NotAvailable>,
    }
    TriggerInvocationExpression: TriggerInvocationExpressionProperties {
        kind: Option<TriggerKind>,
    }
    Type: TypeProperties {
        differencing_type: Result<References<'m, Type<'m>>, NotAvailable>,
        directed_feature: Result<References<'m, Feature<'m>>, NotAvailable>,
        end_feature: Result<References<'m, Feature<'m>>, NotAvailable>,
        feature: Result<References<'m, Feature<'m>>, NotAvailable>,
        feature_membership: Result<References<'m, FeatureMembership<'m>>, NotAvailable>,
        inherited_feature: Result<References<'m, Feature<'m>>, NotAvailable>,
        inherited_membership: Result<References<'m, Membership<'m>>, NotAvailable>,
        input: Result<References<'m, Feature<'m>>, NotAvailable>,
        intersecting_type: Result<References<'m, Type<'m>>, NotAvailable>,
        is_abstract: bool,
        is_conjugated: Result<bool, NotAvailable>,
        is_sufficient: bool,
        multiplicity: Result<Option<Reference<'m, Multiplicity<'m>>>, NotAvailable>,
        output: Result<References<'m, Feature<'m>>, NotAvailable>,
        owned_conjugator: Result<Option<Reference<'m, Conjugation<'m>>>, NotAvailable>,
        owned_differencing: Result<References<'m, Differencing<'m>>, NotAvailable>,
        owned_disjoining: Result<References<'m, Disjoining<'m>>, NotAvailable>,
        owned_end_feature: Result<References<'m, Feature<'m>>, NotAvailable>,
        owned_feature: Result<References<'m, Feature<'m>>, NotAvailable>,
        owned_feature_membership: Result<References<'m, FeatureMembership<'m>>, NotAvailable>,
        owned_intersecting: Result<References<'m, Intersecting<'m>>, NotAvailable>,
        owned_specialization: Result<References<'m, Specialization<'m>>, NotAvailable>,
        owned_unioning: Result<References<'m, Unioning<'m>>, NotAvailable>,
        unioning_type: Result<References<'m, Type<'m>>, NotAvailable>,
    }
    TypeFeaturing: TypeFeaturingProperties {
        feature_of_type: Option<Reference<'m, Feature<'m>>>,
        featuring_type: Option<Reference<'m, Type<'m>>>,
        owning_feature_of_type: Result<Option<Reference<'m, Feature<'m>>>, NotAvailable>,
    }
    Unioning: UnioningProperties {
        type_unioned: Result<Option<Reference<'m, Type<'m>>>, NotAvailable>,
        unioning_type: Option<Reference<'m, Type<'m>>>,
    }
    Usage: UsageProperties {
        definition: Result<References<'m, Classifier<'m>>, NotAvailable>,
        directed_usage: Result<References<'m, Usage<'m>>, NotAvailable>,
        is_reference: Result<bool, NotAvailable>,
        is_variation: bool,
        may_time_vary: Result<bool, NotAvailable>,
        nested_action: Result<References<'m, ActionUsage<'m>>, NotAvailable>,
        nested_allocation: Result<References<'m, AllocationUsage<'m>>, NotAvailable>,
        nested_analysis_case: Result<References<'m, AnalysisCaseUsage<'m>>, NotAvailable>,
        nested_attribute: Result<References<'m, AttributeUsage<'m>>, NotAvailable>,
        nested_calculation: Result<References<'m, CalculationUsage<'m>>, NotAvailable>,
        nested_case: Result<References<'m, CaseUsage<'m>>, NotAvailable>,
        nested_concern: Result<References<'m, ConcernUsage<'m>>, NotAvailable>,
        nested_connection: Result<References<'m, ConnectorAsUsage<'m>>, NotAvailable>,
        nested_constraint: Result<References<'m, ConstraintUsage<'m>>, NotAvailable>,
        nested_enumeration: Result<References<'m, EnumerationUsage<'m>>, NotAvailable>,
        nested_flow: Result<References<'m, FlowUsage<'m>>, NotAvailable>,
        nested_interface: Result<References<'m, InterfaceUsage<'m>>, NotAvailable>,
        nested_item: Result<References<'m, ItemUsage<'m>>, NotAvailable>,
        nested_metadata: Result<References<'m, MetadataUsage<'m>>, NotAvailable>,
        nested_occurrence: Result<References<'m, OccurrenceUsage<'m>>, NotAvailable>,
        nested_part: Result<References<'m, PartUsage<'m>>, NotAvailable>,
        nested_port: Result<References<'m, PortUsage<'m>>, NotAvailable>,
        nested_reference: Result<References<'m, ReferenceUsage<'m>>, NotAvailable>,
        nested_rendering: Result<References<'m, RenderingUsage<'m>>, NotAvailable>,
        nested_requirement: Result<References<'m, RequirementUsage<'m>>, NotAvailable>,
        nested_state: Result<References<'m, StateUsage<'m>>, NotAvailable>,
        nested_transition: Result<References<'m, TransitionUsage<'m>>, NotAvailable>,
        nested_usage: Result<References<'m, Usage<'m>>, NotAvailable>,
        nested_use_case: Result<References<'m, UseCaseUsage<'m>>, NotAvailable>,
        nested_verification_case: Result<References<'m, VerificationCaseUsage<'m>>, NotAvailable>,
        nested_view: Result<References<'m, ViewUsage<'m>>, NotAvailable>,
        nested_viewpoint: Result<References<'m, ViewpointUsage<'m>>, NotAvailable>,
        owning_definition: Result<Option<Reference<'m, Definition<'m>>>, NotAvailable>,
        owning_usage: Result<Option<Reference<'m, Usage<'m>>>, NotAvailable>,
        usage: Result<References<'m, Usage<'m>>, NotAvailable>,
        variant: Result<References<'m, Usage<'m>>, NotAvailable>,
        variant_membership: Result<References<'m, VariantMembership<'m>>, NotAvailable>,
    }
    UseCaseDefinition: UseCaseDefinitionProperties {
        included_use_case: Result<References<'m, UseCaseUsage<'m>>, NotAvailable>,
    }
    UseCaseUsage: UseCaseUsageProperties {
        included_use_case: Result<References<'m, UseCaseUsage<'m>>, NotAvailable>,
        use_case_definition: Result<Option<Reference<'m, UseCaseDefinition<'m>>>, NotAvailable>,
    }
    VariantMembership: VariantMembershipProperties {
        owned_variant_usage: Result<Option<Reference<'m, Usage<'m>>>, NotAvailable>,
    }
    VerificationCaseDefinition: VerificationCaseDefinitionProperties {
        verified_requirement: Result<References<'m, RequirementUsage<'m>>, NotAvailable>,
    }
    VerificationCaseUsage: VerificationCaseUsageProperties {
        verification_case_definition: Result<Option<Reference<'m, VerificationCaseDefinition<'m>>>, NotAvailable>,
        verified_requirement: Result<References<'m, RequirementUsage<'m>>, NotAvailable>,
    }
    ViewDefinition: ViewDefinitionProperties {
        satisfied_viewpoint: Result<References<'m, ViewpointUsage<'m>>, NotAvailable>,
        view: Result<References<'m, ViewUsage<'m>>, NotAvailable>,
        view_condition: Result<References<'m, Expression<'m>>, NotAvailable>,
        view_rendering: Result<Option<Reference<'m, RenderingUsage<'m>>>, NotAvailable>,
    }
    ViewpointDefinition: ViewpointDefinitionProperties {
        viewpoint_stakeholder: Result<References<'m, PartUsage<'m>>, NotAvailable>,
    }
    ViewpointUsage: ViewpointUsageProperties {
        viewpoint_definition: Result<Option<Reference<'m, ViewpointDefinition<'m>>>, NotAvailable>,
        viewpoint_stakeholder: Result<References<'m, PartUsage<'m>>, NotAvailable>,
    }
    ViewRenderingMembership: ViewRenderingMembershipProperties {
        owned_rendering: Result<Option<Reference<'m, RenderingUsage<'m>>>, NotAvailable>,
        referenced_rendering: Result<Option<Reference<'m, RenderingUsage<'m>>>, NotAvailable>,
    }
    ViewUsage: ViewUsageProperties {
        exposed_element: Result<References<'m, Element<'m>>, NotAvailable>,
        satisfied_viewpoint: Result<References<'m, ViewpointUsage<'m>>, NotAvailable>,
        view_condition: Result<References<'m, Expression<'m>>, NotAvailable>,
        view_definition: Result<Option<Reference<'m, ViewDefinition<'m>>>, NotAvailable>,
        view_rendering: Result<Option<Reference<'m, RenderingUsage<'m>>>, NotAvailable>,
    }
    WhileLoopActionUsage: WhileLoopActionUsageProperties {
        until_argument: Result<Option<Reference<'m, Expression<'m>>>, NotAvailable>,
        while_argument: Result<Option<Reference<'m, Expression<'m>>>, NotAvailable>,
    }
}
