//! Types and classifiers.

use super::{Rule, rule};
use crate::Class as C;
use crate::semantics::inference::validation::verdict::{Verdict, forbid, forbid_each, require};
use crate::semantics::inference::{Number, Query};

pub(super) const RULES: &[Rule] = &[
    rule(
        C::Type,
        "validateTypeAtMostOneConjugator",
        |query, owner| {
            query.at_most_one_owned(
                owner,
                C::Conjugation,
                "{0} is a second conjugation of one type; remove it or {1}",
            )
        },
    ),
    rule(C::Type, "validateTypeOwnedMultiplicity", |query, owner| {
        let multiplicities = query.owned_members(owner, C::Multiplicity)?;
        let memberships =
            query.gather(&multiplicities, &|query, it| Ok(query.container(it).into()))?;
        forbid_each(
            memberships.get(1..).unwrap_or_default(),
            "{1} has a multiplicity already; remove {0}",
            &[owner],
        )
    }),
    rule(
        C::Type,
        "validateTypeOwnedUnioningNotOne",
        |query, owner| {
            forbid_only_one(
                query,
                owner,
                C::Unioning,
                "{0} is a union of {1} alone; name at least two types after `unions`",
            )
        },
    ),
    rule(
        C::Type,
        "validateTypeOwnedIntersectingNotOne",
        |query, owner| {
            forbid_only_one(
                query,
                owner,
                C::Intersecting,
                "{0} is an intersection of {1} alone; name at least two types after `intersects`",
            )
        },
    ),
    rule(
        C::Type,
        "validateTypeOwnedDifferencingNotOne",
        |query, owner| {
            forbid_only_one(
                query,
                owner,
                C::Differencing,
                "{0} is a difference of {1} alone; name at least two types after `differences`",
            )
        },
    ),
    rule(
        C::Type,
        "validateTypeUnioningTypesNotSelf",
        |query, owner| {
            require(
                !query.targets_of(owner, C::Unioning)?.contains(&owner),
                "{0} is a union with itself; remove it from `unions`",
                &[],
            )
        },
    ),
    rule(
        C::Type,
        "validateTypeIntersectingTypesNotSelf",
        |query, owner| {
            require(
                !query.targets_of(owner, C::Intersecting)?.contains(&owner),
                "{0} is an intersection with itself; remove it from `intersects`",
                &[],
            )
        },
    ),
    rule(
        C::Type,
        "validateTypeDifferencingTypesNotSelf",
        |query, owner| {
            require(
                !query.targets_of(owner, C::Differencing)?.contains(&owner),
                "{0} is a difference with itself; remove it from `differences`",
                &[],
            )
        },
    ),
    rule(
        C::Classifier,
        "validateClassifierMultiplicityDomain",
        |query, classifier| {
            let multiplicity = query.first_member(classifier, C::Multiplicity)?;
            let domains = query.gather(multiplicity.as_slice(), &Query::domains)?;
            forbid(
                domains.first(),
                "the multiplicity of {0} counts all its instances, and cannot be featured by {1}; \
                 remove that featuring",
            )
        },
    ),
    rule(
        C::DataType,
        "validateDataTypeSpecialization",
        |query, data_type| {
            query.forbid_generals(
                data_type,
                &|query, general| query.is_any_of(general, &[C::Class, C::Association]),
                "{1} is {1 kind}, and cannot specialize {2}, which is {2 kind}; \
                 specialize a data type or an attribute definition",
            )
        },
    ),
    rule(C::Class, "validateClassSpecialization", |query, class| {
        let is_association = query.is_a(class, C::Association);
        query.forbid_generals(
            class,
            &|query, general| {
                query.is_a(general, C::DataType)
                    || (!is_association && query.is_a(general, C::Association))
            },
            "{1} is {1 kind}, and cannot specialize {2}, which is {2 kind}; \
             make the two of one kind",
        )
    }),
    rule(
        C::Structure,
        "validateStructureSpecialization",
        |query, structure| {
            query.forbid_generals(
                structure,
                &|query, general| query.is_a(general, C::Behavior),
                "{1} is {1 kind}, and cannot specialize {2}, which is {2 kind}; \
                 let it perform that instead",
            )
        },
    ),
    rule(
        C::Behavior,
        "validateBehaviorSpecialization",
        |query, behavior| {
            query.forbid_generals(
                behavior,
                &|query, general| query.is_a(general, C::Structure),
                "{1} is {1 kind}, and cannot specialize {2}, which is {2 kind}; \
                 give it a parameter of that type instead",
            )
        },
    ),
];

fn forbid_only_one(query: &mut Query, owner: Number, class: C, template: &'static str) -> Verdict {
    let targets = query.targets_of(owner, class)?;
    forbid(targets.first().filter(|_| targets.len() == 1), template)
}
