//! Definitions and usages: variations, attributes, occurrences, parts and ports.

use super::{Rule, rule};
use crate::semantics::inference::validation::verdict::{
    HOLDS, Verdict, as_warning, forbid, forbid_each, require, undecided,
};
use crate::semantics::inference::{Found, List, Number, Query};
use crate::{Class as C, Property as P};

pub(super) const RULES: &[Rule] = &[
    rule(
        C::Definition,
        "validateDefinitionVariationIsAbstract",
        require_abstract_variation,
    ),
    rule(
        C::Definition,
        "validateDefinitionVariationOwnedFeatureMembership",
        forbid_features_of_variation,
    ),
    rule(
        C::Definition,
        "validateDefinitionVariationSpecialization",
        forbid_general_variations,
    ),
    rule(
        C::Usage,
        "validateUsageVariationIsAbstract",
        require_abstract_variation,
    ),
    rule(
        C::Usage,
        "validateUsageVariationOwnedFeatureMembership",
        forbid_features_of_variation,
    ),
    rule(
        C::Usage,
        "validateUsageVariationSpecialization",
        forbid_general_variations,
    ),
    rule(C::Usage, "validateUsageIsReferential", |query, usage| {
        if !query.is_true(usage, P::IsComposite) {
            return HOLDS;
        }
        if query.direction(usage).is_some() || query.is_end(usage)? {
            return require(
                false,
                "{0} has a direction or is an end, and so cannot be composite; unset `isComposite`",
                &[],
            );
        }
        if query.container(usage).is_none() {
            return undecided("it has no owner");
        }
        require(
            !query.domains(usage)?.is_empty(),
            "{0} is a feature of nothing, and so cannot be composite; unset `isComposite`",
            &[],
        )
    }),
    rule(
        C::VariantMembership,
        "validateVariantMembershipOwningNamespace",
        |query, membership| {
            query.require_owner_that(
                membership,
                &|query, owner| Ok(query.is_true(owner, P::IsVariation)),
                "{0} is a variant of {1}, which is no variation; declare that with `variation`",
            )
        },
    ),
    rule(
        C::ReferenceUsage,
        "validateReferenceUsageIsReference",
        forbid_composite,
    ),
    rule(
        C::AttributeUsage,
        "validateAttributeUsageIsReference",
        forbid_composite,
    ),
    rule(
        C::AttributeUsage,
        "validateAttributeUsageFeatures",
        forbid_composite_features,
    ),
    rule(
        C::AttributeDefinition,
        "validateAttributeDefinitionFeatures",
        forbid_composite_features,
    ),
    rule(
        C::EnumerationDefinition,
        "validateEnumerationDefinitionIsVariation",
        |query, definition| {
            require(
                query.is_true(definition, P::IsVariation),
                "{0} is an enumeration, and so a variation; set `isVariation`",
                &[],
            )
        },
    ),
    rule(
        C::OccurrenceUsage,
        "validateOccurrenceUsageIndividualDefinition",
        |query, usage| match individual_definitions(query, usage)?[..] {
            [first, second, ..] => require(
                false,
                "{0} cannot be both the individuals {1} and {2}; keep one as its type",
                &[first, second],
            ),
            _ => HOLDS,
        },
    ),
    rule(
        C::OccurrenceUsage,
        "validateOccurrenceUsageIndividualUsage",
        |query, usage| {
            require(
                !query.is_true(usage, P::IsIndividual)
                    || !individual_definitions(query, usage)?.is_empty(),
                "{0} is an individual, but no type says which; type it by an `individual def`",
                &[],
            )
        },
    ),
    rule(
        C::OccurrenceUsage,
        "validateOccurrenceUsageIsPortion",
        |query, usage| {
            require(
                query.text(usage, P::PortionKind).is_none() || query.is_true(usage, P::IsPortion),
                "{0} is a snapshot or a time slice, and so a portion; set `isPortion`",
                &[],
            )
        },
    ),
    rule(
        C::OccurrenceUsage,
        "validateOccurrenceUsagePortionKind",
        |query, usage| {
            if query.text(usage, P::PortionKind).is_none() {
                return HOLDS;
            }
            query.require_owning_type(
                usage,
                &[C::OccurrenceDefinition, C::OccurrenceUsage],
                "{0} is a snapshot or a time slice of nothing; \
                 move it into the occurrence that it is a portion of",
            )
        },
    ),
    rule(
        C::EventOccurrenceUsage,
        "validateEventOccurrenceUsageIsReference",
        forbid_composite,
    ),
    rule(
        C::EventOccurrenceUsage,
        "validateEventOccurrenceUsageReference",
        |query, event| {
            // `perform` and its kin ask for more, and a second finding would say nothing new.
            if query.is_a(event, C::PerformActionUsage) {
                return HOLDS;
            }
            query.require_referenced(
                event,
                C::OccurrenceUsage,
                "the event refers to {1}, which is {1 kind}; refer to an occurrence",
            )
        },
    ),
    rule(
        C::PartUsage,
        "validatePartUsagePartDefinition",
        |query, part| {
            // A feature among its types hides that feature's own. It is reported as a wrong type.
            require(
                query.is_or_has_type(part, C::PartDefinition)?
                    || query.is_or_has_type(part, C::Feature)?,
                "no type of {0} is a part definition; \
                 type it by one, or let it subset `Parts::parts`",
                &[],
            )
        },
    ),
    rule(
        C::PortDefinition,
        "validatePortDefinitionConjugatedPortDefinition",
        |query, definition| {
            if query.is_a(definition, C::ConjugatedPortDefinition) {
                return HOLDS;
            }
            match query
                .owned_members(definition, C::ConjugatedPortDefinition)?
                .len()
            {
                // Text implies it, so a tool that leaves it out means the same.
                0 => as_warning(require(
                    false,
                    "{0} lacks its conjugate; let it own a `ConjugatedPortDefinition`",
                    &[],
                )),
                count => require(count == 1, "{0} has several conjugates; keep one", &[]),
            }
        },
    ),
    rule(
        C::PortDefinition,
        "validatePortDefinitionOwnedUsagesNotComposite",
        forbid_composites_in_port,
    ),
    rule(
        C::ConjugatedPortDefinition,
        "validateConjugatedPortDefinitionConjugatedPortDefinitionIsEmpty",
        |query, conjugate| {
            forbid(
                query
                    .owned_members(conjugate, C::ConjugatedPortDefinition)?
                    .first(),
                "{0} is a conjugate, and cannot have one itself; remove {1}",
            )
        },
    ),
    rule(
        C::ConjugatedPortDefinition,
        "validateConjugatedPortDefinitionOriginalPortDefinition",
        |query, conjugate| {
            let Some(owner) = query.owning_namespace(conjugate)? else {
                return undecided("it has no owner");
            };
            let original = query.first_target_of(conjugate, C::PortConjugation)?;
            require(
                original.map(|it| query.present(it)).transpose()? == Some(owner),
                "{0} must be the conjugate of its owner {1}; lead its `PortConjugation` there",
                &[owner],
            )
        },
    ),
    rule(
        C::PortUsage,
        "validatePortUsageIsReference",
        |query, port| {
            if !query.is_true(port, P::IsComposite) {
                return HOLDS;
            }
            query.require_owning_type(
                port,
                &[C::PortDefinition, C::PortUsage],
                "{0} is not inside another port, and so cannot be composite; unset `isComposite`",
            )
        },
    ),
    rule(
        C::PortUsage,
        "validatePortUsageNestedUsagesNotComposite",
        forbid_composites_in_port,
    ),
];

fn require_abstract_variation(query: &mut Query, element: Number) -> Verdict {
    require(
        !query.is_true(element, P::IsVariation) || query.is_true(element, P::IsAbstract),
        "{0} is a variation, and so abstract; set `isAbstract`",
        &[],
    )
}

fn forbid_features_of_variation(query: &mut Query, element: Number) -> Verdict {
    if !query.is_true(element, P::IsVariation) {
        return HOLDS;
    }
    let memberships = query.owned(element, C::FeatureMembership)?;
    forbid_each(
        &memberships,
        "{0} is a plain feature of the variation {1}; \
         declare it with `variant`, or move it to a supertype",
        &[element],
    )
}

/// The metamodel's OCL tests the specific type, which is the variation itself. Its description means the general one.
fn forbid_general_variations(query: &mut Query, element: Number) -> Verdict {
    if !query.is_true(element, P::IsVariation) {
        return HOLDS;
    }
    query.forbid_generals(
        element,
        &|query, general| query.is_true(general, P::IsVariation),
        "the variation {1} cannot specialize {2}, which is a variation too; \
         give both a common supertype instead",
    )
}

fn forbid_composite(query: &mut Query, usage: Number) -> Verdict {
    require(
        !query.is_true(usage, P::IsComposite),
        "{0} is {0 kind}, which is never composite; unset `isComposite`",
        &[],
    )
}

/// This is a warning, because SysML 7.6.3 makes such a feature referential whatever its text says, while tools and the
/// library leave the flag set. A constraint is left alone, as the usual way to restrict a value. An inherited feature
/// is reported where it is declared, or as a wrong type.
fn forbid_composite_features(query: &mut Query, attribute: Number) -> Verdict {
    let features = query.owned_features(attribute)?;
    let offenders = query.filter(&features, &|query, feature| {
        Ok(query.is_true(feature, P::IsComposite) && !query.is_a(feature, C::Expression))
    })?;
    as_warning(forbid_each(
        &offenders,
        "{1} is only a value, and cannot be composed of {0}; \
         declare that with `ref`, or make {1} an item",
        &[attribute],
    ))
}

fn forbid_composites_in_port(query: &mut Query, port: Number) -> Verdict {
    let features = query.owned_features(port)?;
    let offenders = query.filter(&features, &|query, feature| {
        Ok(query.is_a(feature, C::Usage)
            && !query.is_a(feature, C::PortUsage)
            && query.is_true(feature, P::IsComposite))
    })?;
    forbid_each(
        &offenders,
        "the port {1} can be composed only of ports; \
         declare {0} with `ref`, or give it a direction",
        &[port],
    )
}

fn individual_definitions(query: &mut Query, usage: Number) -> Found<List> {
    let types = query.types(usage)?;
    query.filter(&types, &|query, definition| {
        Ok(query.is_true(definition, P::IsIndividual))
    })
}
