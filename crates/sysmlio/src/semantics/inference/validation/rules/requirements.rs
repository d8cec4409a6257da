//! Constraints, requirements, cases and views.

use super::{Rule, rule};
use crate::semantics::inference::validation::verdict::{HOLDS, Verdict, require};
use crate::semantics::inference::{Number, Query};
use crate::{Class as C, Property as P};

pub(super) const RULES: &[Rule] = &[
    rule(
        C::AssertConstraintUsage,
        "validateAssertConstraintUsageReference",
        |query, usage| {
            // `satisfy` asks for more, and a second finding would say nothing new.
            if query.is_a(usage, C::SatisfyRequirementUsage) {
                return HOLDS;
            }
            query.require_referenced(
                usage,
                C::ConstraintUsage,
                "{1} is {1 kind}, and cannot be asserted; refer to a constraint",
            )
        },
    ),
    rule(
        C::SatisfyRequirementUsage,
        "validateSatisfyRequirementUsageReference",
        |query, usage| {
            query.require_referenced(
                usage,
                C::RequirementUsage,
                "{1} is {1 kind}, and cannot be satisfied; refer to a requirement usage",
            )
        },
    ),
    rule(
        C::RequirementDefinition,
        "validateRequirementDefinitionOnlyOneSubject",
        |query, definition| query.at_most_one(definition, C::SubjectMembership, TWO_SUBJECTS),
    ),
    rule(
        C::RequirementDefinition,
        "validateRequirementDefinitionSubjectParameterPosition",
        require_subject_first,
    ),
    rule(
        C::RequirementUsage,
        "validateRequirementUsageOnlyOneSubject",
        |query, requirement| query.at_most_one(requirement, C::SubjectMembership, TWO_SUBJECTS),
    ),
    rule(
        C::RequirementUsage,
        "validateRequirementUsageSubjectParameterPosition",
        require_subject_first,
    ),
    rule(
        C::RequirementConstraintMembership,
        "validateRequirementConstraintMembershipOwningType",
        |query, membership| {
            query.require_owner(
                membership,
                &REQUIREMENTS,
                "{1} is {1 kind}, and cannot assume or require {0}; \
                 move that into a requirement, or use `assert`",
            )
        },
    ),
    rule(
        C::RequirementConstraintMembership,
        "validateRequirementConstraintMembershipIsComposite",
        |query, membership| {
            query.judge_target(membership, |query, constraint| {
                query.require_composite(
                    constraint,
                    "{0} is assumed or required, and so must be composite; set `isComposite`",
                )
            })
        },
    ),
    rule(
        C::FramedConcernMembership,
        "validateFramedConcernMembershipConstraintKind",
        |query, membership| {
            require(
                query.has_text(membership, P::Kind, "requirement"),
                "the framed concern {0} is required, and not assumed; set `kind` to `requirement`",
                &[],
            )
        },
    ),
    rule(
        C::SubjectMembership,
        "validateSubjectMembershipOwningType",
        |query, membership| {
            query.require_owner(
                membership,
                &REQUIREMENTS_AND_CASES,
                "{1} is {1 kind}, and has no subject; move {0} into a requirement or a case",
            )
        },
    ),
    rule(
        C::ActorMembership,
        "validateActorMembershipOwningType",
        |query, membership| {
            query.require_owner(
                membership,
                &REQUIREMENTS_AND_CASES,
                "{1} is {1 kind}, and has no actors; move {0} into a requirement or a case",
            )
        },
    ),
    rule(
        C::StakeholderMembership,
        "validateStakeholderMembershipOwningType",
        |query, membership| {
            query.require_owner(
                membership,
                &REQUIREMENTS,
                "{1} is {1 kind}, and has no stakeholders; \
                 move {0} into a requirement or a concern",
            )
        },
    ),
    rule(
        C::RequirementVerificationMembership,
        "validateRequirementVerificationMembershipKind",
        |query, membership| {
            require(
                query.has_text(membership, P::Kind, "requirement"),
                "the verified {0} is required, and not assumed; set `kind` to `requirement`",
                &[],
            )
        },
    ),
    rule(
        C::RequirementVerificationMembership,
        "validateRequirementVerificationMembershipOwningType",
        |query, membership| {
            let is_objective = |query: &mut Query, owner| {
                // The metaclass's description asks for a verification case, and only that has verifications to subset.
                let case = query.owner_through(owner, C::ObjectiveMembership)?;
                Ok(query.is_a(owner, C::RequirementUsage)
                    && case.is_some_and(|case| {
                        query.is_any_of(
                            case,
                            &[C::VerificationCaseDefinition, C::VerificationCaseUsage],
                        )
                    }))
            };
            query.require_owner_that(
                membership,
                &is_objective,
                "{0} is verified in {1}; move it into the objective of a verification",
            )
        },
    ),
    rule(
        C::CaseDefinition,
        "validateCaseDefinitionOnlyOneObjective",
        |query, definition| query.at_most_one(definition, C::ObjectiveMembership, TWO_OBJECTIVES),
    ),
    rule(
        C::CaseDefinition,
        "validateCaseDefinitionOnlyOneSubject",
        |query, definition| query.at_most_one(definition, C::SubjectMembership, TWO_SUBJECTS),
    ),
    rule(
        C::CaseDefinition,
        "validateCaseDefinitionSubjectParameterPosition",
        require_subject_first,
    ),
    rule(
        C::CaseUsage,
        "validateCaseUsageOnlyOneObjective",
        |query, case| query.at_most_one(case, C::ObjectiveMembership, TWO_OBJECTIVES),
    ),
    rule(
        C::CaseUsage,
        "validateCaseUsageOnlyOneSubject",
        |query, case| query.at_most_one(case, C::SubjectMembership, TWO_SUBJECTS),
    ),
    rule(
        C::CaseUsage,
        "validateCaseUsageSubjectParameterPosition",
        require_subject_first,
    ),
    rule(
        C::ObjectiveMembership,
        "validateObjectiveMembershipOwningType",
        |query, membership| {
            query.require_owner(
                membership,
                &[C::CaseDefinition, C::CaseUsage],
                "{1} is {1 kind}, and has no objective; move {0} into a case",
            )
        },
    ),
    rule(
        C::ObjectiveMembership,
        "validateObjectiveMembershipIsComposite",
        |query, membership| {
            query.judge_target(membership, |query, objective| {
                query.require_composite(
                    objective,
                    "the objective {0} must be composite; set `isComposite`",
                )
            })
        },
    ),
    rule(
        C::IncludeUseCaseUsage,
        "validateIncludeUseCaseUsageReference",
        |query, usage| {
            query.require_referenced(
                usage,
                C::UseCaseUsage,
                "{1} is {1 kind}, and cannot be included; refer to a use case",
            )
        },
    ),
    rule(
        C::ViewDefinition,
        "validateViewDefinitionOnlyOneViewRendering",
        |query, definition| {
            query.at_most_one(definition, C::ViewRenderingMembership, TWO_RENDERINGS)
        },
    ),
    rule(
        C::ViewUsage,
        "validateViewUsageOnlyOneViewRendering",
        |query, view| query.at_most_one(view, C::ViewRenderingMembership, TWO_RENDERINGS),
    ),
    rule(
        C::ViewRenderingMembership,
        "validateViewRenderingMembershipOwningType",
        |query, membership| {
            query.require_owner(
                membership,
                &[C::ViewDefinition, C::ViewUsage],
                "{1} is {1 kind}, and renders nothing; move {0} into a view",
            )
        },
    ),
];

const REQUIREMENTS: [C; 2] = [C::RequirementDefinition, C::RequirementUsage];
const REQUIREMENTS_AND_CASES: [C; 4] = [
    C::RequirementDefinition,
    C::RequirementUsage,
    C::CaseDefinition,
    C::CaseUsage,
];

const TWO_SUBJECTS: &str = "there are two subjects, {1} and {2}; declare just one `subject` \
                            here, which redefines those that are inherited";
const TWO_OBJECTIVES: &str = "there are two objectives, {1} and {2}; \
                              declare just one `objective` here, and in each supertype";
const TWO_RENDERINGS: &str = "there are two renderings, {1} and {2}; \
                              keep one, or declare one that redefines both";

fn require_subject_first(query: &mut Query, owner: Number) -> Verdict {
    let subject = query.first_feature_through(owner, C::SubjectMembership)?;
    let first_input = match query.input(owner, 0)? {
        Some(input) => Some(input),
        None => query.elements(owner, P::Input)?.first(),
    };
    match first_input {
        Some(first) => require(
            subject == Some(first),
            "{1} comes before the subject of {0}; write `subject` first, even if it has no name",
            &[first],
        ),
        None => require(false, "{0} has no subject; give it one with `subject`", &[]),
    }
}
