//! The words of the two notations, and which metaclass each declares.

use std::sync::OnceLock;

use crate::Class::{self, *};
use crate::base::Set;

/// One of the two notations. They share expressions, and little else.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Dialect {
    SysML,
    KerML,
}

const SHARED_KEYWORDS: &str = "about abstract alias all and as binding by comment crosses default dependency \
    derived doc else end false filter first flow for from hastype if implies import in inout istype language \
    library locale meta metadata nonunique not null of or ordered out package private protected public \
    redefines references rep return specializes standard subsets succession then to true xor";
const SYSML_KEYWORDS: &str = "accept action actor after allocate allocation analysis assert assign assume at \
    attribute bind calc case concern connect connection constant constraint decide def defined do entry enum \
    event exhibit exit expose fork frame include individual interface item join loop merge message objective \
    occurrence parallel part perform port ref render rendering require requirement satisfy send snapshot \
    stakeholder state subject terminate timeslice transition until use variant variation verification verify \
    via view viewpoint when while";
const KERML_KEYWORDS: &str = "assoc behavior bool chains class classifier composite conjugate conjugates \
    conjugation connector const datatype differences disjoining disjoint expr feature featured featuring \
    function interaction intersects inv inverse inverting member metaclass multiplicity namespace portion \
    predicate redefinition specialization step struct subclassifier subset subtype type typed typing unions var";

impl Dialect {
    /// The reserved word that is spelled like this, if there is one.
    pub fn keyword(self, word: &str) -> Option<&'static str> {
        static KEYWORDS: [OnceLock<Set<&str>>; 2] = [const { OnceLock::new() }; 2];
        let keywords = KEYWORDS[self as usize].get_or_init(|| {
            let own = [SYSML_KEYWORDS, KERML_KEYWORDS][self as usize];
            SHARED_KEYWORDS.split(' ').chain(own.split(' ')).collect()
        });
        keywords.get(word).copied()
    }

    /// The notation that has a keyword for this metaclass. It is `None` for those that both have, such as
    /// packages, comments and the parts of expressions.
    pub fn of(class: Class) -> Option<Self> {
        if class.is_a(Definition) || class.is_a(Usage) {
            return Some(Self::SysML);
        }
        let is_declared = (KERML_KINDS.iter()).any(|&(_, kind)| kind == class);
        is_declared.then_some(Self::KerML)
    }
}

/// Each keyword of SysML with its definition and its usage, the more special ones first.
#[rustfmt::skip]
pub(crate) const SYSML_KINDS: [(&str, Class, Class); 24] = [
    ("use case", UseCaseDefinition, UseCaseUsage),
    ("analysis", AnalysisCaseDefinition, AnalysisCaseUsage),
    ("verification", VerificationCaseDefinition, VerificationCaseUsage),
    ("case", CaseDefinition, CaseUsage),
    ("calc", CalculationDefinition, CalculationUsage),
    ("state", StateDefinition, StateUsage),
    ("flow", FlowDefinition, FlowUsage),
    ("action", ActionDefinition, ActionUsage),
    ("viewpoint", ViewpointDefinition, ViewpointUsage),
    ("concern", ConcernDefinition, ConcernUsage),
    ("requirement", RequirementDefinition, RequirementUsage),
    ("constraint", ConstraintDefinition, ConstraintUsage),
    ("allocation", AllocationDefinition, AllocationUsage),
    ("interface", InterfaceDefinition, InterfaceUsage),
    ("connection", ConnectionDefinition, ConnectionUsage),
    ("view", ViewDefinition, ViewUsage),
    ("rendering", RenderingDefinition, RenderingUsage),
    ("part", PartDefinition, PartUsage),
    ("metadata", MetadataDefinition, MetadataUsage),
    ("item", ItemDefinition, ItemUsage),
    ("port", PortDefinition, PortUsage),
    ("occurrence", OccurrenceDefinition, OccurrenceUsage),
    ("enum", EnumerationDefinition, EnumerationUsage),
    ("attribute", AttributeDefinition, AttributeUsage),
];

/// Each keyword of KerML with its metaclass, the more special ones first.
pub(crate) const KERML_KINDS: [(&str, Class); 24] = [
    ("succession flow", SuccessionFlow),
    ("flow", Flow),
    ("succession", Succession),
    ("binding", BindingConnector),
    ("connector", Connector),
    ("inv", Invariant),
    ("bool", BooleanExpression),
    ("expr", Expression),
    ("step", Step),
    ("metadata", MetadataFeature),
    ("feature", Feature),
    ("predicate", Predicate),
    ("function", Function),
    ("interaction", Interaction),
    ("behavior", Behavior),
    ("metaclass", Metaclass),
    ("assoc struct", AssociationStructure),
    ("assoc", Association),
    ("struct", Structure),
    ("class", Class),
    ("datatype", DataType),
    ("classifier", Classifier),
    ("type", Type),
    ("namespace", Namespace),
];

/// The usages that may name what they refer to in place of a name of their own, as in `perform start;`.
/// Each has its keyword, and the one that it takes besides when it declares a name.
pub(crate) const REFERRING_USAGES: [(&str, &str, Class); 6] = [
    ("exhibit", "state", ExhibitStateUsage),
    ("include", "use case", IncludeUseCaseUsage),
    ("perform", "action", PerformActionUsage),
    ("event", "occurrence", EventOccurrenceUsage),
    ("satisfy", "requirement", SatisfyRequirementUsage),
    ("assert", "constraint", AssertConstraintUsage),
];

pub(crate) const CONTROL_NODES: [(&str, Class); 4] = [
    ("merge", MergeNode),
    ("decide", DecisionNode),
    ("join", JoinNode),
    ("fork", ForkNode),
];

/// A keyword that stands for a membership.
pub(crate) struct Role {
    pub word: &'static str,
    pub membership: Class,
    /// The membership's `kind`, or nothing.
    pub kind: &'static str,
    pub member: Class,
    /// The keyword that the member takes when it declares a name. Without that it refers to something.
    /// If this is empty, it always declares.
    pub keyword: &'static str,
}

#[rustfmt::skip]
pub(crate) const ROLES: [Role; 12] = {
    const fn role(word: &'static str, membership: Class, kind: &'static str, member: Class, keyword: &'static str) -> Role {
        Role { word, membership, kind, member, keyword }
    }
    [
        role("subject", SubjectMembership, "", ReferenceUsage, ""),
        role("actor", ActorMembership, "", PartUsage, ""),
        role("stakeholder", StakeholderMembership, "", PartUsage, ""),
        role("objective", ObjectiveMembership, "", RequirementUsage, ""),
        role("assume", RequirementConstraintMembership, "assumption", ConstraintUsage, "constraint"),
        role("require", RequirementConstraintMembership, "requirement", ConstraintUsage, "constraint"),
        role("frame", FramedConcernMembership, "", ConcernUsage, "concern"),
        role("verify", RequirementVerificationMembership, "", RequirementUsage, "requirement"),
        role("render", ViewRenderingMembership, "", RenderingUsage, "rendering"),
        role("entry", StateSubactionMembership, "entry", PerformActionUsage, "action"),
        role("do", StateSubactionMembership, "do", PerformActionUsage, "action"),
        role("exit", StateSubactionMembership, "exit", PerformActionUsage, "action"),
    ]
};

/// The relationships that a feature lists after its name. Each has a symbol, and words that mean the same.
pub(crate) const FEATURE_SPECIALIZATIONS: [(&str, &str, Class); 5] = [
    (":", "", FeatureTyping),
    (":>>", "redefines", Redefinition),
    ("::>", "references", ReferenceSubsetting),
    ("=>", "crosses", CrossSubsetting),
    (":>", "subsets", Subsetting),
];

/// The further relationships that a declaration of KerML may list.
pub(crate) const KERML_CLAUSES: [(&str, Class); 6] = [
    ("disjoint from", Disjoining),
    ("unions", Unioning),
    ("intersects", Intersecting),
    ("differences", Differencing),
    ("inverse of", FeatureInverting),
    ("featured by", TypeFeaturing),
];

/// The relationships that KerML can declare on their own. Each has the word before its name, the one
/// before its source, and the one between its ends.
pub(crate) const KERML_RELATIONSHIPS: [(&str, &str, &str, Class); 9] = [
    ("specialization", "subclassifier", ":>", Subclassification),
    ("specialization", "typing", ":", FeatureTyping),
    ("specialization", "redefinition", ":>>", Redefinition),
    ("specialization", "subset", ":>", Subsetting),
    ("specialization", "subtype", ":>", Specialization),
    ("conjugation", "conjugate", "~", Conjugation),
    ("disjoining", "disjoint", "from", Disjoining),
    ("inverting", "inverse", "of", FeatureInverting),
    ("featuring", "of", "by", TypeFeaturing),
];

/// How tightly an expression holds together, from the loosest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub(crate) enum Precedence {
    Conditional,
    NullCoalescing,
    Implication,
    Or,
    Xor,
    And,
    Equality,
    Classification,
    Comparison,
    Range,
    Sum,
    Product,
    Power,
    Unary,
    Extent,
    Primary,
}

impl Precedence {
    /// That of an operator between two operands, with the least that its left and its right one may have.
    pub fn of_binary(operator: &str) -> Option<[Self; 3]> {
        use Precedence::*;
        Some(match operator {
            "??" => [NullCoalescing, NullCoalescing, Implication],
            "implies" => [Implication, Implication, Or],
            "|" | "or" => [Or, Or, Xor],
            "xor" => [Xor, Xor, And],
            "&" | "and" => [And, And, Equality],
            "==" | "!=" | "===" | "!==" => [Equality, Equality, Classification],
            "istype" | "hastype" | "@" | "@@" | "as" | "meta" => {
                [Classification, Comparison, Primary]
            }
            "<" | ">" | "<=" | ">=" => [Comparison, Comparison, Range],
            ".." => [Range, Sum, Sum],
            "+" | "-" => [Sum, Sum, Product],
            "*" | "/" | "%" => [Product, Product, Power],
            "^" | "**" => [Power, Unary, Power],
            _ => return None,
        })
    }
}

/// Whether an operator may do without its later operands. It gets each as a reference to an expression.
pub(crate) fn is_lazy(operator: &str) -> bool {
    matches!(operator, "if" | "??" | "implies" | "or" | "and")
}
