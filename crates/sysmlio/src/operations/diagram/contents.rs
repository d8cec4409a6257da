//! What an element contains, and how a diagram shows each of its members.

use std::collections::{BTreeMap, BTreeSet};

use super::{Builder, Shape};
use crate::operations::evaluation::evaluator;
use crate::operations::query::{label, outer, outline};
use crate::semantics::{ElementNumber, OwnedAs, names, tree};
use crate::store::Stored;
use crate::{Class, Element, Property};

/// What sort of thing a node is. That decides which of its members are worth a box.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Subject {
    /// A package, or anything else that is no type.
    Package,
    Structure,
    States,
    Actions,
    Requirement,
}

impl Subject {
    pub(super) fn of(element: Element) -> Self {
        let is_any = |classes: [Class; 2]| classes.into_iter().any(|class| element.is_a(class));
        if is_any([Class::RequirementUsage, Class::RequirementDefinition]) {
            Self::Requirement
        } else if is_any([Class::StateUsage, Class::StateDefinition]) {
            Self::States
        } else if is_any([Class::Step, Class::Behavior]) {
            Self::Actions
        } else if element.is_a(Class::Type) {
            Self::Structure
        } else {
            Self::Package
        }
    }

    pub(super) fn is_behavior(self) -> bool {
        matches!(self, Self::States | Self::Actions)
    }
}

/// How a member is shown where there is room for it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Node(Shape),
    Edge,
    /// A line in the compartment with this title.
    Line(&'static str),
    Hidden,
}

#[derive(Clone)]
pub(super) struct Member<'m> {
    pub element: Element<'m>,
    pub role: Role,
    pub is_inherited: bool,
    /// The member and all that it redefines. An inherited connection names one of those.
    pub declarations: Vec<ElementNumber>,
}

/// The compartment of a state's `entry`, `do` and `exit`. Its lines say what they are, so it has no title.
pub(super) const STATE_ACTIONS: &str = "";

/// The compartments that a membership of one of these metaclasses leads to, whatever its member is.
const COMPARTMENTS_BY_MEMBERSHIP: [(Class, &str); 7] = [
    (Class::StateSubactionMembership, STATE_ACTIONS),
    (Class::SubjectMembership, "subject"),
    (Class::ActorMembership, "actors"),
    (Class::StakeholderMembership, "stakeholders"),
    (Class::ObjectiveMembership, "objective"),
    (Class::FramedConcernMembership, "frames"),
    (Class::RequirementVerificationMembership, "verifies"),
];

/// The compartment of a member that has no node or edge. It is that of the first metaclass that fits.
const COMPARTMENTS_BY_CLASS: [(Class, &str); 16] = [
    (Class::SatisfyRequirementUsage, "satisfies"),
    (Class::RequirementUsage, "requirements"),
    (Class::ConstraintUsage, "constraints"),
    (Class::CaseUsage, "cases"),
    (Class::CalculationUsage, "calculations"),
    (Class::Expression, "expressions"),
    (Class::Connector, "connections"),
    (Class::StateUsage, "states"),
    (Class::Step, "actions"),
    (Class::PortUsage, "ports"),
    (Class::PartUsage, "parts"),
    (Class::ItemUsage, "items"),
    (Class::OccurrenceUsage, "occurrences"),
    (Class::EnumerationUsage, "values"),
    (Class::Usage, "attributes"),
    (Class::Feature, "features"),
];

const CONTROL_SHAPES: [(Class, Shape); 5] = [
    (Class::DecisionNode, Shape::Decision),
    (Class::MergeNode, Shape::Merge),
    (Class::ForkNode, Shape::Fork),
    (Class::JoinNode, Shape::Join),
    (Class::TerminateActionUsage, Shape::Terminate),
];

impl<'m> Builder<'m> {
    /// Its own members, and then the features that it inherits and does not redefine. Those from the standard library
    /// are not among them, because they would bury what the model says.
    pub(super) fn contents(&self, holder: Element<'m>) -> Vec<Member<'m>> {
        let subject = Subject::of(holder);
        let owners = self.evaluator().with_generals(holder.number());
        let mut members = Vec::new();
        for owner in owners.into_iter().filter_map(|owner| self.present(owner)) {
            let is_inherited = owner.number() != holder.number();
            for element in listed_in(owner) {
                if !is_inherited || element.is_a(Class::Feature) {
                    members.push(Member {
                        element,
                        role: role(element, subject),
                        is_inherited,
                        declarations: self.evaluator().with_redefined(element.number()),
                    });
                }
            }
        }
        drop_overridden(&mut members);
        members
    }
}

/// What the tree lists inside an element.
pub(super) fn listed_in(owner: Element<'_>) -> Vec<Element<'_>> {
    match owner.stored() {
        Some(node) => outline::inside(node)
            .map(|member| owner.model().element(member))
            .collect(),
        None => outer::outline(owner),
    }
}

/// Drops the inherited features that another redefines. Some tools write no memberships and no redefinitions, and there
/// a feature hides those of its name that come from further away.
fn drop_overridden(members: &mut Vec<Member>) {
    let mut redefined = BTreeSet::new();
    for member in members.iter() {
        // Of features that redefine each other, the first stays.
        if !redefined.contains(&member.element.number()) {
            redefined.extend(member.declarations[1..].iter().copied());
        }
    }
    let mut nearest_owners = BTreeMap::new();
    members.retain(|member| {
        if member.is_inherited && redefined.contains(&member.element.number()) {
            return false;
        }
        let feature = member.element.stored().filter(|it| it.is_a(Class::Feature));
        let feature = feature.filter(|it| it.owned_as() == Some(OwnedAs::DirectElement));
        let name = feature.and_then(|it| names::name_or_short_name(it).ok()?);
        let owner = feature.and_then(tree::parent).map(|owner| owner.number());
        name.is_none_or(|name| *nearest_owners.entry(name).or_insert(owner) == owner)
    });
}

/// Whether it joins other elements. A connector without ends only says that there is some connection.
pub(super) fn is_edge(element: Element) -> bool {
    element.is_a(Class::TransitionUsage)
        || element.is_a(Class::Dependency)
        || element.is_a(Class::Connector) && evaluator(element.model()).has_ends(element.number())
}

fn role(member: Element, holder: Subject) -> Role {
    if is_edge(member) {
        return Role::Edge;
    }
    let is_annotation = [Class::AnnotatingElement, Class::Import, Class::Membership]
        .into_iter()
        .any(|class| member.is_a(class));
    if is_annotation {
        return Role::Hidden;
    }
    if let Some(title) = compartment_by_membership(member) {
        return Role::Line(title);
    }
    if !member.is_a(Class::Feature) {
        return match member.is_a(Class::Relationship) && !member.is_a(Class::Namespace) {
            true => Role::Line("relationships"),
            false if holder.is_behavior() => Role::Line("definitions"),
            false => Role::Node(Shape::Box),
        };
    }
    let is_action = member.is_a(Class::Step) && !member.is_a(Class::Connector);
    let is_calculated = member.is_a(Class::Expression) && !member.is_a(Class::CaseUsage);
    let has_direction = stored_text(member, Property::Direction).is_some();
    let is_end = member
        .stored()
        .is_some_and(|it| it.is_true(Property::IsEnd));
    let is_box = match holder {
        _ if member.is_a(Class::Connector) || member.is_a(Class::SatisfyRequirementUsage) => false,
        Subject::Package => member.is_a(Class::OccurrenceUsage) || !member.is_a(Class::Usage),
        _ if is_end => true,
        _ if member.is_a(Class::PortUsage) => return Role::Node(Shape::Port),
        // The body of a branch or a loop is a parameter of it.
        _ if has_direction && !(is_action && is_body(member)) => return Role::Line("parameters"),
        Subject::Requirement => member.is_a(Class::RequirementUsage),
        Subject::States | Subject::Actions => is_action && !is_calculated,
        Subject::Structure if is_action => !is_calculated && has_flow_of_its_own(member),
        Subject::Structure => {
            member.is_a(Class::OccurrenceUsage) && !member.is_a(Class::EventOccurrenceUsage)
        }
    };
    match CONTROL_SHAPES.iter().find(|(class, _)| member.is_a(*class)) {
        Some(&(_, shape)) => Role::Node(shape),
        None if is_box => Role::Node(Shape::Box),
        None => Role::Line(compartment_by_class(member)),
    }
}

fn is_body(parameter: Element) -> bool {
    let owner = parameter.stored().and_then(tree::parent);
    owner.is_some_and(|it| it.is_a(Class::IfActionUsage) || it.is_a(Class::LoopActionUsage))
}

/// Whether an action or a state of a part spells out its steps, and does not only name a behavior from elsewhere.
fn has_flow_of_its_own(behavior: Element) -> bool {
    listed_in(behavior).into_iter().any(is_edge)
}

fn compartment_by_membership(member: Element) -> Option<&'static str> {
    let (membership, _) = member.stored()?.container()?;
    let mut titles = COMPARTMENTS_BY_MEMBERSHIP.iter();
    if let Some(&(_, title)) = titles.find(|(class, _)| membership.is_a(*class)) {
        return Some(title);
    }
    match membership.class()? {
        Class::RequirementConstraintMembership => match membership.supplied_text(Property::Kind) {
            Some("assumption") => Some("assumes"),
            _ => Some("requires"),
        },
        Class::ResultExpressionMembership => Some("result"),
        _ => None,
    }
}

pub(super) fn compartment_by_class(member: Element) -> &'static str {
    // A usage without a keyword, such as `:>> mass = 2`, is of this metaclass too, and mostly stands for an attribute.
    if member.class() == Some(Class::ReferenceUsage)
        && label::keyword_in_any_layer(member).ends_with("ref")
    {
        return "references";
    }
    let mut titles = COMPARTMENTS_BY_CLASS.iter();
    let found = titles.find(|(class, _)| member.is_a(*class));
    found.map_or("members", |&(_, title)| title)
}

/// The expression that a constraint checks, unless its label shows that.
pub(super) fn formula(constraint: Element<'_>) -> Option<Element<'_>> {
    let mut members = listed_in(constraint).into_iter();
    members.find(|&member| compartment_by_membership(member) == Some("result"))
}

/// Whether it is the action after a state's `entry`.
pub(super) fn is_entry(action: Element) -> bool {
    let membership = action.stored().and_then(|node| node.container());
    membership.is_some_and(|(it, _)| it.supplied_text(Property::Kind) == Some("entry"))
}

fn stored_text(element: Element<'_>, property: Property) -> Option<&str> {
    element.stored()?.supplied_text(property)
}

/// The bodies of an element's documentation, each on one line.
pub(super) fn documentation(element: Element<'_>) -> Vec<(String, Element<'_>)> {
    let model = element.model();
    let bodies = evaluator(model).documentation(element.number());
    let on_one_line = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let lines = bodies
        .iter()
        .map(|body| (on_one_line(&body.text), model.numbered(body.element)));
    lines.collect()
}
