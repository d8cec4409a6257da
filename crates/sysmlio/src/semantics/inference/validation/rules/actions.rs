//! Actions, their control nodes, and their triggers.

use super::{Rule, rule};
use crate::semantics::inference::validation::results::Wanted;
use crate::semantics::inference::validation::successions::{End, Way};
use crate::semantics::inference::validation::verdict::{HOLDS, Verdict, require};
use crate::semantics::inference::{Number, Query};
use crate::{Class as C, Property as P};

pub(super) const RULES: &[Rule] = &[
    rule(
        C::PerformActionUsage,
        "validatePerformActionUsageReference",
        |query, usage| {
            // `exhibit` and `include` ask for more, and a second finding would say nothing new.
            if query.is_any_of(usage, &[C::ExhibitStateUsage, C::IncludeUseCaseUsage]) {
                return HOLDS;
            }
            query.require_referenced(
                usage,
                C::ActionUsage,
                "{1} is {1 kind}, and cannot be performed; refer to an action",
            )
        },
    ),
    rule(
        C::AcceptActionUsage,
        "validateAcceptActionUsageParameters",
        |query, action| query.require_inputs(action, 1, "{0} has no payload; say what it accepts"),
    ),
    rule(
        C::SendActionUsage,
        "validateSendActionUsagePayloadArgument",
        |query, action| {
            let membership = query.membership(action, C::FeatureMembership)?;
            let needs_payload = membership.is_some_and(|it| {
                query.is_any_of(
                    it,
                    &[C::StateSubactionMembership, C::TransitionFeatureMembership],
                )
            });
            require(
                !needs_payload || query.argument(action, 0)?.is_some(),
                "{0} belongs to a state or a transition, where nothing can flow into it; \
                 say what it sends",
                &[],
            )
        },
    ),
    rule(
        C::AssignmentActionUsage,
        "validateAssignmentActionUsageReferent",
        |query, action| {
            let assigned = query.assigned_feature(action)?;
            require(
                assigned.map(|it| query.present(it)).transpose()?.is_some(),
                "{0} assigns to no feature; name one before `:=`",
                &[],
            )
        },
    ),
    rule(
        C::AssignmentActionUsage,
        "validateAssignmentActionUsageReferentIsTimeVarying",
        |query, action| {
            let Some(assigned) = query.assigned_feature(action)? else {
                return HOLDS;
            };
            let target = query.feature_target(assigned)?;
            require(
                query.is_variable(query.present(target)?)?,
                "{1} cannot vary, and so cannot be assigned to; \
                 make it a feature of an action, a part or another occurrence",
                &[target],
            )
        },
    ),
    rule(
        C::IfActionUsage,
        "validateIfActionUsageParameters",
        |query, action| {
            query.require_inputs(
                action,
                2,
                "{0} lacks its condition or its action; give it both as input parameters",
            )
        },
    ),
    rule(
        C::WhileLoopActionUsage,
        "validateWhileLoopActionUsage",
        |query, action| {
            query.require_inputs(
                action,
                2,
                "{0} lacks its condition or its body; give it both as input parameters",
            )
        },
    ),
    rule(
        C::ForLoopActionUsage,
        "validateForLoopActionUsageLoopVariable",
        |query, action| {
            let first = query.first_feature(Some(action))?;
            require(
                first.is_some()
                    && query
                        .first_other_than(first.as_slice(), C::ReferenceUsage)?
                        .is_none(),
                "{0} has no loop variable; make a reference usage its first feature",
                &[],
            )
        },
    ),
    rule(
        C::ForLoopActionUsage,
        "validateForLoopActionUsageParameters",
        |query, action| {
            require(
                query.owned_inputs(action)?.len() == 2,
                "{0} must have just two input parameters; give it its sequence and its body",
                &[],
            )
        },
    ),
    rule(
        C::ControlNode,
        "validateControlNodeIsComposite",
        |query, node| {
            query.require_composite(
                node,
                "{0} is a control node, and must be composite; remove `ref` or its direction",
            )
        },
    ),
    rule(
        C::ControlNode,
        "validateControlNodeOwningType",
        |query, node| {
            query.require_owning_type(
                node,
                &[C::ActionDefinition, C::ActionUsage],
                "{0} is a control node outside every action; move it into one",
            )
        },
    ),
    rule(
        C::ControlNode,
        "validateControlNodeIncomingSuccessions",
        |query, node| {
            query.require_succession_bounds(
                node,
                (Way::Incoming, End::Target),
                [1.0, 1.0],
                "a succession into {0} must lead to it exactly once; \
                 give that end `[1]`, or no multiplicity",
            )
        },
    ),
    rule(
        C::ControlNode,
        "validateControlNodeOutgoingSuccessions",
        |query, node| {
            query.require_succession_bounds(
                node,
                (Way::Outgoing, End::Source),
                [1.0, 1.0],
                "a succession out of {0} must come from it exactly once; \
                 give that end `[1]`, or no multiplicity",
            )
        },
    ),
    rule(
        C::DecisionNode,
        "validateDecisionNodeIncomingSuccessions",
        |query, node| {
            query.at_most_one_succession(
                node,
                Way::Incoming,
                "{0} is a second succession into the decision {1}; put a `merge` before that",
            )
        },
    ),
    rule(
        C::DecisionNode,
        "validateDecisionNodeOutgoingSuccessions",
        |query, node| {
            query.require_succession_bounds(
                node,
                (Way::Outgoing, End::Target),
                [0.0, 1.0],
                "the decision {0} takes only one branch, so each is optional; \
                 give the far end of its successions `[0..1]`, or no multiplicity",
            )
        },
    ),
    rule(
        C::MergeNode,
        "validateMergeNodeIncomingSuccessions",
        |query, node| {
            query.require_succession_bounds(
                node,
                (Way::Incoming, End::Source),
                [0.0, 1.0],
                "the merge {0} waits for only one branch, so each is optional; \
                 give the far end of its successions `[0..1]`, or no multiplicity",
            )
        },
    ),
    rule(
        C::MergeNode,
        "validateMergeNodeOutgoingSuccessions",
        |query, node| {
            query.at_most_one_succession(
                node,
                Way::Outgoing,
                "{0} is a second succession out of the merge {1}; \
                 put a `fork` or a `decide` after that",
            )
        },
    ),
    rule(
        C::ForkNode,
        "validateForkNodeIncomingSuccessions",
        |query, node| {
            query.at_most_one_succession(
                node,
                Way::Incoming,
                "{0} is a second succession into the fork {1}; \
                 put a `join` or a `merge` before that",
            )
        },
    ),
    rule(
        C::JoinNode,
        "validateJoinNodeOutgoingSuccessions",
        |query, node| {
            query.at_most_one_succession(
                node,
                Way::Outgoing,
                "{0} is a second succession out of the join {1}; \
                 put a `fork` or a `decide` after that",
            )
        },
    ),
    rule(
        C::TriggerInvocationExpression,
        "validateTriggerInvocationExpressionAfterArgument",
        |query, trigger| {
            require_trigger_argument(
                query,
                trigger,
                ("after", Wanted::Duration),
                "{1} is no duration; write one such as `after 5 [SI::s]`",
            )
        },
    ),
    rule(
        C::TriggerInvocationExpression,
        "validateTriggerInvocationExpressionAtArgument",
        |query, trigger| {
            require_trigger_argument(
                query,
                trigger,
                ("at", Wanted::TimeInstant),
                "{1} is no point in time; give a `Time::TimeInstantValue` after `at`",
            )
        },
    ),
    rule(
        C::TriggerInvocationExpression,
        "validateTriggerInvocationExpressionWhenArgument",
        |query, trigger| {
            if !query.has_text(trigger, P::Kind, "when") {
                return HOLDS;
            }
            // The condition is watched and not evaluated once, so the argument refers to it.
            let argument = query.argument(trigger, 0)?;
            let references = query.select(argument.into(), C::FeatureReferenceExpression)?;
            let referents =
                query.gather(&references, &|query, it| Ok(query.referent(it)?.into()))?;
            match query.select(referents, C::Expression)?.first() {
                Some(condition) => query.require_result(
                    condition,
                    Wanted::Boolean,
                    "{1} is neither true nor false; give a condition after `when`",
                ),
                None => require(
                    false,
                    "{0} refers to no condition; give one after `when`",
                    &[],
                ),
            }
        },
    ),
];

fn require_trigger_argument(
    query: &mut Query,
    trigger: Number,
    (kind, wanted): (&str, Wanted),
    template: &'static str,
) -> Verdict {
    if !query.has_text(trigger, P::Kind, kind) {
        return HOLDS;
    }
    match query.argument(trigger, 0)? {
        Some(argument) => query.require_result(argument, wanted, template),
        None => require(false, "{0} does not say when; give it an argument", &[]),
    }
}
