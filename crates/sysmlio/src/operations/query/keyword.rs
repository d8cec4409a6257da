//! The words that begin a declaration in the textual notation, such as `abstract part def`.

use crate::semantics::Node;
use crate::store::Stored;
use crate::{Class, Property};

/// The keywords of the textual notation that do not follow from the metaclass's name, by that name
/// without `Usage` or `Definition`.
const KEYWORDS: [(&str, &str); 30] = [
    ("AcceptAction", "accept"),
    ("AnalysisCase", "analysis"),
    ("AssignmentAction", "assign"),
    ("Association", "assoc"),
    ("AssociationStructure", "assoc struct"),
    ("BindingConnector", "binding"),
    ("BindingConnectorAs", "binding"),
    ("Calculation", "calc"),
    ("DataType", "datatype"),
    ("DecisionNode", "decide"),
    ("Documentation", "doc"),
    ("Enumeration", "enum"),
    ("Expression", "expr"),
    ("ForkNode", "fork"),
    ("Invariant", "inv"),
    ("JoinNode", "join"),
    ("Membership", "alias"),
    ("MembershipExpose", "expose"),
    ("MembershipImport", "import"),
    ("MergeNode", "merge"),
    ("MetadataFeature", "metadata"),
    ("NamespaceExpose", "expose"),
    ("NamespaceImport", "import"),
    ("Reference", "ref"),
    ("SendAction", "send"),
    ("Structure", "struct"),
    ("SuccessionAs", "succession"),
    ("TextualRepresentation", "rep"),
    ("VerificationCase", "verification"),
    ("EventOccurrence", "event"),
];

/// The memberships that give their member a keyword.
const ROLES: [(Class, &str); 5] = [
    (Class::SubjectMembership, "subject"),
    (Class::ActorMembership, "actor"),
    (Class::StakeholderMembership, "stakeholder"),
    (Class::ObjectiveMembership, "objective"),
    (Class::ReturnParameterMembership, "return"),
];

/// What an element's keywords follow from.
pub(super) struct Declared<'a> {
    pub class: Option<Class>,
    pub class_name: &'a str,
    /// The metaclass of the relationship that owns it.
    pub membership: Option<Class>,
    pub direction: Option<&'a str>,
    pub is_abstract: bool,
    pub is_end: bool,
}

/// The keywords of an element, separated by spaces. An unknown metaclass gives its own name.
pub(crate) fn keyword(node: Node) -> String {
    let container = node.container().filter(|_| !node.is_owned_relationship());
    keyword_of(&Declared {
        class: node.class(),
        class_name: node.class_name(),
        membership: container.and_then(|(membership, _)| membership.class()),
        direction: node.supplied_text(Property::Direction),
        is_abstract: node.is_true(Property::IsAbstract),
        is_end: node.is_true(Property::IsEnd),
    })
}

pub(super) fn keyword_of(declared: &Declared) -> String {
    if let Some(role) = declared.membership.and_then(role) {
        return role.to_owned();
    }
    let class_name = declared.class_name;
    let stem = class_name
        .strip_suffix("Usage")
        .or_else(|| class_name.strip_suffix("Definition"));
    // The metaclasses `Usage` and `Definition` keep their whole names.
    let stem = stem.filter(|stem| !stem.is_empty());

    let mut words = Vec::new();
    words.extend(declared.direction);
    if declared.is_abstract {
        words.push("abstract");
    }
    if declared.is_end {
        words.push("end");
    }
    let kind = stem.unwrap_or(class_name);
    let main_word = match KEYWORDS.iter().find(|(name, _)| *name == kind) {
        Some(&(_, keyword)) => keyword.to_owned(),
        None if declared.class.is_none() => class_name.to_owned(),
        None => lower_case_words(kind),
    };
    words.push(&main_word);
    if declared
        .class
        .is_some_and(|class| class.is_a(Class::Definition))
        && stem.is_some()
    {
        words.push("def");
    }
    words.join(" ")
}

/// The keyword that a membership gives its member, if any.
fn role(membership: Class) -> Option<&'static str> {
    ROLES
        .iter()
        .find(|&&(class, _)| membership.is_a(class))
        .map(|&(_, role)| role)
}

/// Turns `UseCase` into `use case`.
fn lower_case_words(name: &str) -> String {
    let mut words = String::new();
    for letter in name.chars() {
        if letter.is_ascii_uppercase() && !words.is_empty() {
            words.push(' ');
        }
        words.push(letter.to_ascii_lowercase());
    }
    words
}
