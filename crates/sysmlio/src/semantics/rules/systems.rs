//! The rules for SysML's definitions and usages.

use super::Rule;
use crate::semantics::features::referenced_or_itself;
use crate::semantics::{Answer, Known, Links, Node, Unknown};
use crate::store::Stored;
use crate::{Class, Property};

/// The rule for the `property` that `class` declares.
pub(super) fn rule(class: Class, property: Property) -> Option<Rule> {
    use {Class as C, Property as P};
    Some(match (class, property) {
        (C::Usage, P::IsReference) => Rule::Value(is_reference),
        (C::Definition | C::Usage, P::VariantMembership) => Rule::SelectFrom(P::OwnedRelationship),
        (C::Definition | C::Usage, P::Variant) => Rule::TargetsOf(C::VariantMembership),
        (C::ItemUsage, P::ItemDefinition) => Rule::SelectFrom(P::Type),
        (C::PartUsage, P::PartDefinition) => Rule::SelectFrom(P::Type),
        (C::VerificationCaseUsage, P::VerificationCaseDefinition) => Rule::SelectFrom(P::Type),
        (C::PortDefinition, P::ConjugatedPortDefinition) => Rule::SelectFrom(P::OwnedMember),
        (C::TransitionUsage, P::Succession) => Rule::SelectFrom(P::OwnedMember),
        (C::ConjugatedPortTyping, P::PortDefinition) => Rule::Path(P::Target, P::OwningNamespace),
        (C::EventOccurrenceUsage, P::EventOccurrence) => Rule::Links(referenced_or_itself),
        (C::AssertConstraintUsage, P::AssertedConstraint) => Rule::Links(referenced_or_itself),
        (C::RequirementConstraintMembership, P::ReferencedConstraint) => {
            Rule::Links(referenced_by_member)
        }
        (C::ViewRenderingMembership, P::ReferencedRendering) => Rule::Links(referenced_by_member),
        (C::RequirementDefinition | C::RequirementUsage, P::Text) => Rule::Value(requirement_text),

        // Each of these has the same rule in every metaclass that declares it.
        (_, P::SubjectParameter) => {
            Rule::Links(|owner| owned_member_through(owner, C::SubjectMembership))
        }
        (_, P::ObjectiveRequirement) => {
            Rule::Links(|owner| owned_member_through(owner, C::ObjectiveMembership))
        }
        (_, P::AssumedConstraint) => {
            Rule::TargetsOfKind(C::RequirementConstraintMembership, "assumption")
        }
        (_, P::RequiredConstraint) => {
            Rule::TargetsOfKind(C::RequirementConstraintMembership, "requirement")
        }
        (_, P::EntryAction) => Rule::TargetsOfKind(C::StateSubactionMembership, "entry"),
        (_, P::DoAction) => Rule::TargetsOfKind(C::StateSubactionMembership, "do"),
        (_, P::ExitAction) => Rule::TargetsOfKind(C::StateSubactionMembership, "exit"),
        (_, P::TriggerAction) => Rule::TargetsOfKind(C::TransitionFeatureMembership, "trigger"),
        (_, P::GuardExpression) => Rule::TargetsOfKind(C::TransitionFeatureMembership, "guard"),
        (_, P::EffectAction) => Rule::TargetsOfKind(C::TransitionFeatureMembership, "effect"),
        (_, P::ViewCondition) => Rule::TargetsOf(C::ElementFilterMembership),
        _ => return None,
    })
}

/// Some metaclasses, such as `AttributeUsage`, are references whatever `isComposite` says.
fn is_reference(usage: Node<'_>) -> Known<Answer<'_>> {
    let effective = usage
        .tag()
        .effective_class()
        .effective(Property::IsReference);
    let is_always_reference =
        effective.is_some_and(|declaration| declaration.default() == Some("true"));
    Ok(Answer::boolean(
        is_always_reference || !usage.is_true(Property::IsComposite),
    ))
}

/// The feature that a membership's member refers to, or else that member.
fn referenced_by_member(membership: Node<'_>) -> Known<Links<'_>> {
    match membership.target(Property::Target)? {
        Some(member) => referenced_or_itself(member),
        None => Ok(Links::default()),
    }
}

fn requirement_text(requirement: Node<'_>) -> Known<Answer<'_>> {
    let comments = requirement.targets(Property::Documentation, Class::Documentation)?;
    let bodies = comments
        .into_iter()
        .filter_map(|comment| comment.supplied_text(Property::Body));
    Ok(Answer::Texts(bodies.collect()))
}

/// The member of its first membership of `class`. Without such a membership it inherits one, which
/// is not available.
fn owned_member_through(owner: Node<'_>, class: Class) -> Known<Links<'_>> {
    owner
        .first_owned(class)?
        .ok_or(Unknown)?
        .links(Property::Target)
}
