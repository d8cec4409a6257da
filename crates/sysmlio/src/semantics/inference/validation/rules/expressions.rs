//! Functions, expressions and their parameters.

use super::{Rule, rule};
use crate::semantics::inference::validation::steps::LACKS_REDEFINITION;
use crate::semantics::inference::validation::verdict::{
    HOLDS, Verdict, forbid, require, undecided,
};
use crate::semantics::inference::{Found, List, Number, Query};
use crate::{Class as C, Property as P};

pub(super) const RULES: &[Rule] = &[
    rule(
        C::ParameterMembership,
        "validateParameterMembershipOwningType",
        |query, membership| {
            let may_have_parameters = |query: &mut Query, owner| {
                let expression = query.owner_through(owner, C::ReturnParameterMembership)?;
                Ok(query.is_any_of(owner, &[C::Behavior, C::Step])
                    || expression.is_some_and(|it| query.is_a(it, C::ConstructorExpression)))
            };
            query.require_owner_that(
                membership,
                &may_have_parameters,
                "{0} is a parameter of {1}, which is {1 kind}; \
                 move it into an action, a function or the like",
            )
        },
    ),
    rule(
        C::ParameterMembership,
        "validateParameterMembershipParameterDirection",
        |query, membership| match query.is_a(membership, C::ReturnParameterMembership) {
            true => query.judge_target(membership, |query, result| {
                require(
                    query.direction(result) == Some("out"),
                    "{0} is a result; set its `direction` to `out`",
                    &[],
                )
            }),
            false => query.judge_target(membership, |query, parameter| {
                require(
                    query.direction(parameter) == Some("in"),
                    "{0} is owned as an input; set its `direction` to `in`",
                    &[],
                )
            }),
        },
    ),
    rule(
        C::ReturnParameterMembership,
        "validateReturnParameterMembershipOwningType",
        |query, membership| {
            query.require_owner(
                membership,
                &[C::Function, C::Expression],
                "{1} is {1 kind}, and cannot return {0}; declare that with `out`",
            )
        },
    ),
    rule(
        C::ResultExpressionMembership,
        "validateResultExpressionMembershipOwningType",
        |query, membership| {
            query.require_owner(
                membership,
                &[C::Function, C::Expression],
                "{1} is {1 kind}, and cannot have the result expression {0}; \
                 make that the value of a feature",
            )
        },
    ),
    rule(
        C::Function,
        "validateFunctionResultParameterMembership",
        require_one_result,
    ),
    rule(
        C::Function,
        "validateFunctionResultExpressionMembership",
        forbid_second_result_expression,
    ),
    rule(
        C::Expression,
        "validateExpressionResultParameterMembership",
        require_one_result,
    ),
    rule(
        C::Expression,
        "validateExpressionResultExpressionMembership",
        forbid_second_result_expression,
    ),
    rule(
        C::FeatureReferenceExpression,
        "validateFeatureReferenceExpressionReferentIsFeature",
        |query, expression| match query.referent(expression)? {
            Some(referent) => require(
                query.is_a(query.present(referent)?, C::Feature),
                "{1} is {1 kind}, and has no value; \
                 refer to a usage of it, or if it is a calculation call it with `()`",
                &[referent],
            ),
            None => require(
                query.may_omit_referent(expression)?,
                "{0} refers to nothing; give it a membership that leads to a feature",
                &[],
            ),
        },
    ),
    rule(
        C::FeatureReferenceExpression,
        "checkConnectorTypeFeaturing",
        |query, expression| {
            // A reference is bound to its feature by an implied connector, which needs a context that has both.
            let referent = query.referent(expression)?;
            let Some(feature) = query.select(referent.into(), C::Feature)?.first() else {
                return HOLDS;
            };
            // A filter or the like reads a feature of metadata for whichever element it is asked about. An operand that may be
            // skipped is owned by its reference.
            if query.owning(feature, C::Metaclass)?.is_some()
                || query.owning_type(feature)? == Some(expression)
            {
                return HOLDS;
            }
            require(
                query.can_access(expression, feature)?,
                "{1} has no value here; give a path to it with dots, from a feature of the owner",
                &[feature],
            )
        },
    ),
    rule(
        C::FeatureReferenceExpression,
        "validateFeatureReferenceExpressionResult",
        require_own_result,
    ),
    rule(
        C::MetadataAccessExpression,
        "validateMetadataAccessExpressionReferencedElement",
        |query, expression| {
            require(
                !query
                    .members_beside(expression, C::FeatureMembership)?
                    .is_empty(),
                "{0} reads the metadata of nothing; give it a membership that leads to an element",
                &[],
            )
        },
    ),
    rule(
        C::InstantiationExpression,
        "validateInstantiationExpressionInstantiatedType",
        |query, expression| {
            let instantiated = query.instantiated_type(expression)?;
            let is_no_type = query
                .first_other_than(instantiated.as_slice(), C::Type)?
                .is_some();
            require(
                instantiated.is_some() && !is_no_type,
                "{0} calls or constructs no type; \
                 name a function or a definition, or a known operator",
                &[],
            )
        },
    ),
    rule(
        C::InstantiationExpression,
        "validateInstantiationExpressionResult",
        require_own_result,
    ),
    rule(
        C::InvocationExpression,
        "validateInvocationExpressionInstantiatedType",
        |query, invocation| {
            let Some(invoked) = query.instantiated_type(invocation)? else {
                return HOLDS;
            };
            let types = match query.is_a(query.present(invoked)?, C::Feature) {
                true => query.types(invoked)?,
                false => List::One(invoked),
            };
            require(
                matches!(types[..], [only] if query.is_a(only, C::Behavior)),
                "{0} calls {1}, which is {1 kind} and not one behavior; \
                 call a function or an action, or construct it with `new`",
                &[invoked],
            )
        },
    ),
    rule(
        C::InvocationExpression,
        "validateInvocationExpressionOwnedFeatures",
        |query, invocation| {
            let features = query.owned_features(invocation)?;
            let offender = query.find_first(&features, &|query, feature| {
                Ok(query.direction(feature) != Some("in") && !query.is_result(feature)?)
            })?;
            forbid(
                offender,
                "{0} owns {1}, which is neither an argument nor its result; \
                 give that the direction `in`, or remove it",
            )
        },
    ),
    rule(
        C::InvocationExpression,
        "validateInvocationExpressionParameterRedefinition",
        |query, invocation| {
            let Some(invoked) = query.instantiated_type(invocation)? else {
                return HOLDS;
            };
            let inputs = query.elements(invoked, P::Input)?;
            let arguments = query.owned_inputs(invocation)?;
            let offender = query.find_first(&arguments, &|query, argument| {
                Ok(redefined_among(query, argument, &inputs)?.len() != 1)
            })?;
            if let Some(argument) = offender
                && arguments.len() <= inputs.len()
                && query.lacks_implied_redefinition(argument)?
            {
                return undecided(LACKS_REDEFINITION);
            }
            require(
                offender.is_none(),
                "{0} has an argument that is for no input of {1}; remove it, or name an input",
                &[invoked],
            )
        },
    ),
    rule(
        C::InvocationExpression,
        "validateInvocationExpressionNoDuplicateParameterRedefinition",
        |query, invocation| {
            let arguments = query.owned_inputs(invocation)?;
            forbid(
                redefined_twice(query, invocation, &arguments)?,
                "{0} has two arguments for {1}; remove one",
            )
        },
    ),
    rule(
        C::ConstructorExpression,
        "validateConstructorExpressionOwnedFeatures",
        |query, constructor| {
            let features = query.owned_features(constructor)?;
            let offender =
                query.find_first(&features, &|query, feature| Ok(!query.is_result(feature)?))?;
            forbid(
                offender,
                "{0} owns {1} beside its result; move an argument into the result",
            )
        },
    ),
    rule(
        C::ConstructorExpression,
        "validateConstructorExpressionNoDuplicateFeatureRedefinition",
        |query, constructor| {
            let results = query.targets_of(constructor, C::ReturnParameterMembership)?;
            let arguments = query.gather(&results, &Query::owned_features)?;
            forbid(
                redefined_twice(query, constructor, &arguments)?,
                "{0} has two arguments for {1}; remove one",
            )
        },
    ),
    rule(
        C::FeatureChainExpression,
        "validateFeatureChainExpressionConformance",
        |query, expression| {
            let (Some(source), Some(target)) =
                (query.argument(expression, 0)?, query.referent(expression)?)
            else {
                return HOLDS;
            };
            let Some(result) = query.result(source)? else {
                return HOLDS;
            };
            require(
                query.is_a(query.present(target)?, C::Feature)
                    && query.is_within(target, result)?,
                "{2} is no feature of {1}; after a dot, name a feature of what stands before it",
                &[source, target],
            )
        },
    ),
    rule(
        C::FeatureChainExpression,
        "validateFeatureChainExpressionOperator",
        |query, expression| {
            require(
                query.has_text(expression, P::Operator, "."),
                "{0} is {0 kind}; set its `operator` to `.`",
                &[],
            )
        },
    ),
    rule(
        C::IndexExpression,
        "validateIndexExpressionOperator",
        |query, expression| {
            require(
                query.has_text(expression, P::Operator, "#"),
                "{0} is {0 kind}; set its `operator` to `#`",
                &[],
            )
        },
    ),
    rule(
        C::SelectExpression,
        "validateSelectExpressionOperator",
        |query, expression| {
            require(
                query.has_text(expression, P::Operator, "select"),
                "{0} is {0 kind}; set its `operator` to `select`",
                &[],
            )
        },
    ),
    rule(
        C::CollectExpression,
        "validateCollectExpressionOperator",
        |query, expression| {
            require(
                query.has_text(expression, P::Operator, "collect"),
                "{0} is {0 kind}; set its `operator` to `collect`",
                &[],
            )
        },
    ),
];

fn forbid_second_result_expression(query: &mut Query, owner: Number) -> Verdict {
    // These specialize just one function, and that is judged for itself.
    let has_one_function = [
        C::LiteralExpression,
        C::FeatureReferenceExpression,
        C::OperatorExpression,
    ];
    let only_inherits_one = query.is_any_of(owner, &has_one_function)
        && query
            .owned(owner, C::ResultExpressionMembership)?
            .is_empty();
    if only_inherits_one || !query.may_have_result_expression(owner)? {
        return HOLDS;
    }
    query.at_most_one(
        owner,
        C::ResultExpressionMembership,
        "there are two result expressions, {1} and {2}; \
         keep one, and mind that an inherited one counts",
    )
}

fn require_one_result(query: &mut Query, owner: Number) -> Verdict {
    // A result of its own redefines all that it would inherit, also where a file leaves that out.
    if query.owned(owner, C::ReturnParameterMembership)?.len() == 1 {
        return HOLDS;
    }
    if query.result(owner)?.is_none() {
        query.require_supertypes(owner)?;
        return require(false, "{0} has no result; give it one with `return`", &[]);
    }
    // A literal inherits a second result where it stands for a condition and is no boolean. For a guard, the guard's
    // own rule says that.
    let template = match query.is_a(owner, C::LiteralExpression) {
        true if query
            .membership(owner, C::TransitionFeatureMembership)?
            .is_some() =>
        {
            return HOLDS;
        }
        true => {
            "{0} stands where another kind of value is needed, and so has two results; \
             give a condition there"
        }
        false => "there are two results, {1} and {2}; keep one, or declare one that redefines both",
    };
    query.at_most_one(owner, C::ReturnParameterMembership, template)
}

fn require_own_result(query: &mut Query, expression: Number) -> Verdict {
    require(
        !query
            .owned(expression, C::ReturnParameterMembership)?
            .is_empty(),
        "{0} must own its result; give it a `ReturnParameterMembership`",
        &[],
    )
}

/// Those of `features` that an argument directly redefines.
fn redefined_among(query: &mut Query, argument: Number, features: &[Number]) -> Found<List> {
    let redefined = query.redefined(argument)?;
    query.filter(&redefined, &|_, feature| Ok(features.contains(&feature)))
}

/// A feature of what an expression instantiates that two of its arguments are for.
fn redefined_twice(
    query: &mut Query,
    expression: Number,
    arguments: &[Number],
) -> Found<Option<Number>> {
    let Some(instantiated) = query
        .instantiated_type(expression)?
        .filter(|_| arguments.len() > 1)
    else {
        return Ok(None);
    };
    let features = query.features(instantiated)?;
    let redefined = query.gather(arguments, &|query, argument| {
        redefined_among(query, argument, &features)
    })?;
    let mut seen = query.new_set();
    Ok(redefined.iter().find(|&feature| !seen.insert(feature)))
}
