//! States and transitions.

use super::{Rule, rule};
use crate::semantics::inference::validation::results::Wanted;
use crate::semantics::inference::validation::verdict::{
    HOLDS, Verdict, forbid, forbid_each, require,
};
use crate::semantics::inference::{Number, Query};
use crate::{Class as C, Property as P};

pub(super) const RULES: &[Rule] = &[
    rule(
        C::StateDefinition,
        "validateStateDefinitionParallelSubactions",
        forbid_transitions_if_parallel,
    ),
    rule(
        C::StateDefinition,
        "validateStateDefinitionStateSubactionKind",
        forbid_repeated_subactions,
    ),
    rule(
        C::StateUsage,
        "validateStateUsageParallelSubactions",
        forbid_transitions_if_parallel,
    ),
    rule(
        C::StateUsage,
        "validateStateUsageStateSubactionKind",
        forbid_repeated_subactions,
    ),
    rule(
        C::ExhibitStateUsage,
        "validateExhibitStateUsageReference",
        |query, usage| {
            query.require_referenced(
                usage,
                C::StateUsage,
                "{1} is {1 kind}, and cannot be exhibited; refer to a state",
            )
        },
    ),
    rule(
        C::StateSubactionMembership,
        "validateStateSubactionMembershipOwningType",
        |query, membership| {
            query.require_owner(
                membership,
                &[C::StateDefinition, C::StateUsage],
                "{1} is {1 kind}, and has no entry, do or exit action; move {0} into a state",
            )
        },
    ),
    rule(
        C::TransitionUsage,
        "validateTransitionUsageParameters",
        |query, transition| {
            let count = if query.trigger(transition)?.is_some() {
                2
            } else {
                1
            };
            query.require_inputs(
                transition,
                count,
                "{0} lacks an input parameter; \
                 give it one for its source, and one for the payload of a trigger",
            )
        },
    ),
    rule(
        C::TransitionUsage,
        "validateTransitionUsageSuccession",
        |query, transition| {
            let Some(target) = query.transition_target(transition)? else {
                return require(
                    false,
                    "{0} leads nowhere; name its target after `then`",
                    &[],
                );
            };
            let target = query.feature_target(target)?;
            forbid(
                query.first_other_than(&[target], C::ActionUsage)?,
                "{0} leads to {1}, which is {1 kind}; lead it to a state or an action",
            )
        },
    ),
    rule(
        C::TransitionUsage,
        "validateTransitionUsageTriggerActions",
        |query, transition| {
            let Some(trigger) = query.trigger(transition)? else {
                return HOLDS;
            };
            let source = query.elements(transition, P::Source)?;
            match query.first_other_than(&source, C::StateUsage)? {
                Some(source) => forbid_each(
                    query.container(trigger).as_slice(),
                    "only a transition out of a state can have a trigger, and {1} is {1 kind}; \
                     remove {0}",
                    &[source],
                ),
                None => HOLDS,
            }
        },
    ),
    rule(
        C::TransitionFeatureMembership,
        "validateTransitionFeatureMembershipOwningType",
        |query, membership| {
            query.require_owner(
                membership,
                &[C::TransitionUsage],
                "{1} is {1 kind}, and has no trigger, guard or effect; move {0} into a transition",
            )
        },
    ),
    rule(
        C::TransitionFeatureMembership,
        "validateTransitionFeatureMembershipTriggerAction",
        |query, membership| {
            if !query.has_text(membership, P::Kind, "trigger") {
                return HOLDS;
            }
            query.judge_target(membership, |query, trigger| {
                require(
                    query.is_a(trigger, C::AcceptActionUsage),
                    "the trigger {0} is {1 kind}; make it an accept action",
                    &[trigger],
                )
            })
        },
    ),
    rule(
        C::TransitionFeatureMembership,
        "validateTransitionFeatureMembershipGuardExpression",
        |query, membership| {
            if !query.has_text(membership, P::Kind, "guard") {
                return HOLDS;
            }
            // The OCL also asks the result to own the multiplicity 1, which no text can say. The library's `guard` has that.
            query.judge_target(membership, |query, guard| {
                match query.is_a(guard, C::Expression) {
                    true => query.require_result(
                        guard,
                        Wanted::Boolean,
                        "the guard {1} is neither true nor false; give a condition after `if`",
                    ),
                    false => require(
                        false,
                        "the guard {0} is {1 kind}; make it an expression",
                        &[guard],
                    ),
                }
            })
        },
    ),
    rule(
        C::TransitionFeatureMembership,
        "validateTransitionFeatureMembershipEffectAction",
        |query, membership| {
            if !query.has_text(membership, P::Kind, "effect") {
                return HOLDS;
            }
            query.judge_target(membership, |query, effect| {
                require(
                    query.is_a(effect, C::ActionUsage),
                    "the effect {0} is {1 kind}; make it an action",
                    &[effect],
                )
            })
        },
    ),
];

fn forbid_transitions_if_parallel(query: &mut Query, state: Number) -> Verdict {
    if !query.is_true(state, P::IsParallel) {
        return HOLDS;
    }
    let features = query.owned_features(state)?;
    // The OCL names only transitions. A plain succession between substates says the same.
    let transitions = query.filter(&features, &|query, it| {
        Ok(query.is_any_of(it, &[C::TransitionUsage, C::Succession]))
    })?;
    let offenders = query.filter(&transitions, &|query, transition| {
        let ends = query
            .elements(transition, P::Source)?
            .followed_by(&query.elements(transition, P::Target)?);
        Ok(query
            .find_first(&ends, &|query, end| {
                Ok(query.owning_type(end)? == Some(state))
            })?
            .is_some())
    })?;
    forbid_each(
        &offenders,
        "the substates of {1} are parallel, so none follows another; remove {0}, or `parallel`",
        &[state],
    )
}

fn forbid_repeated_subactions(query: &mut Query, state: Number) -> Verdict {
    let mut kinds = Vec::new();
    let mut repeated = Vec::new();
    for membership in query.owned(state, C::StateSubactionMembership)?.iter() {
        match query.text(membership, P::Kind) {
            Some(kind) if kinds.contains(&kind) => repeated.push(membership),
            kind => kinds.extend(kind),
        }
    }
    forbid_each(
        &repeated,
        "{1} may have one entry, one do and one exit action, and {0} is a second; \
         nest both in one action",
        &[state],
    )
}
