//! Specializations, subsettings and redefinitions.

use super::{Rule, rule};
use crate::semantics::inference::validation::verdict::{HOLDS, Verdict, forbid, require};
use crate::semantics::inference::{Number, Query};
use crate::{Class as C, Property as P};

pub(super) const RULES: &[Rule] = &[
    rule(
        C::Specialization,
        "validateSpecificationSpecificNotConjugated",
        |query, specialization| {
            let specific = query.elements(specialization, P::Source)?;
            let conjugated = query.find_first(&specific, &|query, specific| {
                Ok(!query.owned(specific, C::Conjugation)?.is_empty())
            })?;
            forbid(
                conjugated,
                "{1} is a conjugate, and cannot also specialize; let its original do that",
            )
        },
    ),
    rule(
        C::Subsetting,
        "validateSubsettingFeaturingTypes",
        |query, subsetting| {
            query.judge_ends(subsetting, |query, subset, superset| {
                if query.can_access(subset, superset)? {
                    return HOLDS;
                }
                let template = match query.declared_redefined(subset)?.contains(&superset) {
                    true => {
                        "{1} redefines {2}, which its owner does not have; \
                         let the owner specialize the type that has it"
                    }
                    false => {
                        "{2} cannot be reached from here; name it by a path with dots in \
                         place of `::`, which begins at a feature of the owner"
                    }
                };
                require(false, template, &[subset, superset])
            })
        },
    ),
    rule(
        C::Subsetting,
        "validateSubsettingUniquenessConformance",
        |query, subsetting| {
            query.judge_ends(subsetting, |query, subset, superset| {
                require(
                    query.is_true(subset, P::IsUnique) || !query.is_true(superset, P::IsUnique),
                    "{1} is nonunique, but specializes {2}, which is unique; \
                     remove `nonunique`, or add it there",
                    &[subset, superset],
                )
            })
        },
    ),
    rule(
        C::Subsetting,
        "validateSubsettingConstantConformance",
        |query, subsetting| {
            query.judge_ends(subsetting, |query, subset, superset| {
                require(
                    !query.is_true(superset, P::IsConstant)
                        || query.is_true(subset, P::IsConstant)
                        || !query.is_variable(subset)?,
                    "{1} may vary, but specializes {2}, which is constant; make it constant too",
                    &[subset, superset],
                )
            })
        },
    ),
    rule(
        C::Redefinition,
        "validateRedefinitionFeaturingTypes",
        |query, redefinition| {
            query.judge_ends(redefinition, |query, feature, redefined| {
                // A chain is featured like its first step, which says nothing of where its last one is inherited.
                if !query.chain(feature)?.is_empty() {
                    return HOLDS;
                }
                let (of_feature, of_redefined) =
                    (query.domains(feature)?, query.domains(redefined)?);
                require(
                    !Query::has_same_elements(&of_feature, &of_redefined),
                    "{1} redefines {2}, which it does not inherit but stands beside; \
                     subset that with `:>`, or move {1} into a subtype",
                    &[feature, redefined],
                )
            })
        },
    ),
    rule(
        C::Redefinition,
        "validateRedefinitionEndConformance",
        |query, redefinition| {
            query.judge_ends(redefinition, |query, feature, redefined| {
                require(
                    !query.is_end(redefined)? || query.is_end(feature)?,
                    "{1} redefines the end {2}, and so must be an end; add `end`",
                    &[feature, redefined],
                )
            })
        },
    ),
    rule(
        C::Feature,
        "validateRedefinitionDirectionConformance",
        |query, feature| {
            // This goes by the feature, since a parameter mostly redefines another by its position alone.
            let mut objections = Vec::new();
            for redefined in query.redefined(feature)?.iter() {
                for domain in query.domains(feature)?.iter() {
                    objections.extend(require_direction(
                        query,
                        feature,
                        query.present(redefined)?,
                        domain,
                    )?);
                }
            }
            Ok(objections)
        },
    ),
    rule(
        C::CrossSubsetting,
        "validateCrossSubsettingCrossingFeature",
        |query, subsetting| {
            let has_other_end = |query: &mut Query, feature| match query.owning_type(feature)? {
                Some(owner) => Ok(query.is_end(feature)? && query.all_ends(owner)?.len() > 1),
                None => Ok(false),
            };
            query.require_owner_that(
                subsetting,
                &has_other_end,
                "{1} crosses a feature, but is not one of several ends; \
                 make it one, or remove `crosses`",
            )
        },
    ),
    rule(
        C::CrossSubsetting,
        "validateCrossSubsettingCrossedFeature",
        |query, subsetting| {
            query.judge_ends(subsetting, |query, end, crossed| {
                let Some(owner) = query
                    .owning_type(end)?
                    .filter(|_| query.is_true(end, P::IsEnd))
                else {
                    return HOLDS;
                };
                let ends = query.all_ends(owner)?;
                let is_from_other_end = match query.chain(crossed)?[..] {
                    [first, _] => {
                        ends.len() != 2 || (query.present(first)? != end && ends.contains(&first))
                    }
                    _ => false,
                };
                require(
                    is_from_other_end,
                    "{1} crosses {2}; \
                     it must cross a feature of the other end, as in `crosses otherEnd.feature`",
                    &[end, crossed],
                )
            })
        },
    ),
];

/// A feature must have the direction that the redefined one would have in `domain`.
fn require_direction(
    query: &mut Query,
    feature: Number,
    redefined: Number,
    domain: Number,
) -> Verdict {
    let direction = query.direction(feature);
    let is_declared = query.declared_redefined(feature)?.contains(&redefined);
    let template = match (query.direction_in(domain, redefined)?, direction) {
        (Some(wanted @ ("in" | "out")), Some(actual)) if wanted != actual && !is_declared => {
            "{0} has the position of {1} among the parameters, and so redefines that with another \
             direction; declare the parameters in the order of the supertype, leaving none out"
        }
        (Some("in"), None | Some("out" | "inout")) => {
            "{0} redefines {1}, which is an input here; declare it with `in`"
        }
        (Some("out"), None | Some("in" | "inout")) => {
            "{0} redefines {1}, which is an output here; declare it with `out`"
        }
        (Some("inout"), None) => {
            "{0} redefines {1}, and so needs a direction; declare it with `in`, `out` or `inout`"
        }
        _ => return HOLDS,
    };
    // What the domain does not inherit has no direction there. Nor does a missing supertype tell one.
    query.require_supertypes(domain)?;
    require(!query.is_within(redefined, domain)?, template, &[redefined])
}
