//! Features: their flags, chains, ends, values and multiplicities.

use super::{Rule, rule};
use crate::semantics::inference::Query;
use crate::semantics::inference::validation::results::Wanted;
use crate::semantics::inference::validation::verdict::{
    HOLDS, as_warning, forbid, require, undecided,
};
use crate::{Class as C, Property as P};

pub(super) const RULES: &[Rule] = &[
    rule(
        C::Feature,
        "validateFeatureMultiplicityDomain",
        |query, feature| {
            let Some(multiplicity) = query.first_member(feature, C::Multiplicity)? else {
                return HOLDS;
            };
            // Unless it says otherwise, a multiplicity is featured like its owner.
            if query.declared_domains(multiplicity)?.is_empty()
                && query.owning_type(multiplicity)?.is_none()
            {
                return HOLDS;
            }
            let (of_multiplicity, of_feature) =
                (query.domains(multiplicity)?, query.domains(feature)?);
            require(
                Query::has_same_elements(&of_multiplicity, &of_feature),
                "the multiplicity of {0} is featured by other types than {0} is; \
                 remove its own featuring",
                &[],
            )
        },
    ),
    rule(
        C::Feature,
        "validateFeatureChainingFeatureNotOne",
        |query, feature| {
            let chain = query.chain(feature)?;
            forbid(
                chain.first().filter(|_| chain.len() == 1),
                "{0} is a chain of {1} alone; chain at least two features, or subset that one",
            )
        },
    ),
    rule(
        C::Feature,
        "validateFeatureChainingFeaturesNotSelf",
        |query, feature| {
            require(
                !query.chain(feature)?.contains(&feature),
                "{0} is a step of its own chain; remove that step",
                &[],
            )
        },
    ),
    rule(
        C::Feature,
        "validateFeatureChainingFeatureConformance",
        |query, feature| {
            for pair in query.chain(feature)?.windows(2) {
                if !query.is_within(pair[1], query.present(pair[0])?)? {
                    return require(
                        false,
                        "in {0}, {2} is no feature of {1}; \
                         after a dot, name a feature of what stands before it",
                        pair,
                    );
                }
            }
            HOLDS
        },
    ),
    rule(
        C::Feature,
        "validateFeatureOwnedReferenceSubsetting",
        |query, feature| {
            query.at_most_one_owned(
                feature,
                C::ReferenceSubsetting,
                "a feature may refer to only one other; remove {0} or {1}",
            )
        },
    ),
    rule(
        C::Feature,
        "validateFeatureOwnedCrossSubsetting",
        |query, feature| {
            query.at_most_one_owned(
                feature,
                C::CrossSubsetting,
                "an end may cross only one feature; remove {0} or {1}",
            )
        },
    ),
    rule(
        C::Feature,
        "validateFeatureCrossFeatureType",
        |query, feature| {
            let Some(cross_feature) = query.cross_feature(feature)? else {
                return HOLDS;
            };
            let (end_types, cross_types) = (query.types(feature)?, query.types(cross_feature)?);
            require(
                Query::has_same_elements(&end_types, &cross_types),
                "{0} has other types than its cross feature {1}; give both the same",
                &[cross_feature],
            )
        },
    ),
    rule(
        C::Feature,
        "validateFeatureCrossFeatureSpecialization",
        |query, feature| {
            let Some(cross_feature) = query.cross_feature(feature)? else {
                return HOLDS;
            };
            for redefined in query.redefined(feature)?.iter() {
                if let Some(general) = query.cross_feature(redefined)?
                    && !query.conforms(cross_feature, general)?
                {
                    return require(
                        false,
                        "{0} redefines {1}, so its cross feature {2} must specialize {3}; \
                         let it subset that",
                        &[redefined, cross_feature, general],
                    );
                }
            }
            HOLDS
        },
    ),
    rule(
        C::Feature,
        "checkFeatureCrossingSpecialization",
        |query, feature| {
            // An end that crosses nothing gets this by implication. One that crosses another feature cannot.
            let Some(cross_feature) = query.owned_cross_feature(feature)? else {
                return HOLDS;
            };
            let crossed = query.cross_feature(feature)?;
            require(
                crossed == Some(cross_feature),
                "{0} has the cross feature {1}, but crosses another; \
                 remove `crosses`, or lead it to {1}",
                &[cross_feature],
            )
        },
    ),
    rule(
        C::Feature,
        "validateFeatureEndMultiplicity",
        |query, feature| {
            if !query.is_end(feature)? {
                return HOLDS;
            }
            query.require_bounds(
                feature,
                [1.0, 1.0],
                "{0} is an end, and so has exactly one value; \
                 write its multiplicity right after `end`, where it counts the links",
            )
        },
    ),
    rule(
        C::Feature,
        "validateFeatureEndNoDirection",
        |query, feature| {
            require(
                query.direction(feature).is_none() || !query.is_end(feature)?,
                "{0} is an end, and cannot have a direction; remove that",
                &[],
            )
        },
    ),
    rule(
        C::Feature,
        "validateFeatureEndNotDerivedAbstractCompositeOrPortion",
        |query, feature| {
            let flags = [P::IsDerived, P::IsAbstract, P::IsComposite, P::IsPortion];
            require(
                !query.is_end(feature)?
                    || !flags.into_iter().any(|flag| query.is_true(feature, flag)),
                "{0} is an end, and cannot be derived, abstract, composite or a portion; \
                 remove that",
                &[],
            )
        },
    ),
    rule(
        C::Feature,
        "validateFeatureEndIsConstant",
        |query, feature| {
            let verdict = require(
                !query.is_end(feature)?
                    || query.is_true(feature, P::IsConstant)
                    || !query.is_variable(feature)?,
                "{0} is an end that may vary, and so must be constant; set `isConstant`",
                &[],
            );
            // SysML's text implies this, so a tool that leaves it out means the same.
            if query.is_a(feature, C::Usage) {
                as_warning(verdict)
            } else {
                verdict
            }
        },
    ),
    rule(C::Feature, "validateFeatureIsVariable", |query, feature| {
        // Whether a usage may vary is derived from just this condition.
        if query.is_a(feature, C::Usage) || !query.is_variable(feature)? {
            return HOLDS;
        }
        let is_in_occurrence = match query.owning_type(feature)? {
            Some(owner) => query.specializes_library(owner, "Occurrences::Occurrence")?,
            None => false,
        };
        require(
            is_in_occurrence,
            "{0} is variable, but its owner does not exist in time; \
             move it into a class, or remove `var`",
            &[],
        )
    }),
    rule(
        C::Feature,
        "validateFeaturePortionNotVariable",
        |query, feature| {
            require(
                !query.is_true(feature, P::IsPortion) || !query.is_variable(feature)?,
                "{0} is a portion, and cannot be variable; remove `var`",
                &[],
            )
        },
    ),
    rule(
        C::Feature,
        "validateFeatureConstantIsVariable",
        |query, feature| {
            require(
                !query.is_true(feature, P::IsConstant) || query.is_variable(feature)?,
                "{0} could not vary anyway, and so cannot be constant; \
                 remove that, or make it a feature of something that exists in time",
                &[],
            )
        },
    ),
    rule(
        C::EndFeatureMembership,
        "validateEndFeatureMembershipIsEnd",
        |query, membership| {
            query.judge_target(membership, |query, end| {
                require(
                    query.is_true(end, P::IsEnd),
                    "{0} is owned as an end, but is none; set `isEnd`",
                    &[],
                )
            })
        },
    ),
    rule(
        C::FeatureValue,
        "validateFeatureValueIsInitial",
        |query, valuation| {
            if !query.is_true(valuation, P::IsInitial) {
                return HOLDS;
            }
            query.require_owner_that(
                valuation,
                &|query, feature| query.is_variable(feature),
                "{1} cannot vary, and so cannot have an initial value; write `=` in place of `:=`",
            )
        },
    ),
    rule(
        C::FeatureValue,
        "validateFeatureValueOverriding",
        |query, valuation| {
            let Some(feature) = query.container(valuation) else {
                return undecided("the relationship has no owner");
            };
            let redefined = query.all_redefined(query.present(feature)?)?;
            let fixed = query.find_first(&redefined[1..], &|query, redefined| {
                let valuations = query.owned(redefined, C::FeatureValue)?;
                Ok(valuations.iter().any(|it| !query.is_true(it, P::IsDefault)))
            })?;
            let Some(fixed) = fixed else {
                return HOLDS;
            };
            let template = if query.owning(feature, C::SatisfyRequirementUsage)?.is_some() {
                "the requirement has fixed the value of {2} already; \
                 remove `by`, or make that value a `default`"
            } else if query
                .reachable(&[feature], Query::declared_redefined)?
                .contains(&fixed)
            {
                "{1} gets a value, but it redefines {2}, whose value is fixed; \
                 make that one a `default`, or remove this one"
            } else {
                "{1} gets a value, but by its position it redefines {2}, whose value is fixed; \
                 keep the order of the parameters, or make that value a `default`"
            };
            require(false, template, &[feature, fixed])
        },
    ),
    rule(
        C::MultiplicityRange,
        "validateMultiplicityRangeBounds",
        |query, range| {
            let members = query.owned_members(range, C::Element)?;
            let bound_count = query.select(members.clone(), C::Expression)?.len().min(2);
            let misplaced = query.first_other_than(&members[..bound_count], C::Expression)?;
            require(
                bound_count > 0 && misplaced.is_none(),
                "{0} must begin with its one or two bounds; put those before its other members",
                &[],
            )
        },
    ),
    rule(
        C::MultiplicityRange,
        "validateMultiplicityRangeBoundResultTypes",
        |query, range| {
            let template = "the bound {1} is not a natural number; \
                            give a whole number from 0 up, or `*`";
            let mut objections = Vec::new();
            for bound in query.bounds(range)?.iter() {
                objections.extend(match query.model_level_number(bound)? {
                    Some(number) if number < 0.0 => forbid(Some(bound), template)?,
                    _ => query.require_result(bound, Wanted::Integer, template)?,
                });
            }
            Ok(objections)
        },
    ),
];
