//! Metadata, and the conditions of filters.

use super::{Rule, rule};
use crate::semantics::inference::validation::results::Wanted;
use crate::semantics::inference::validation::verdict::{HOLDS, forbid, forbid_each, require};
use crate::semantics::inference::{Found, List, Number, Query};
use crate::{Class as C, Property as P};

pub(super) const RULES: &[Rule] = &[
    rule(
        C::MetadataFeature,
        "validateMetadataFeatureMetaclass",
        |query, metadata| {
            require(
                metaclasses(query, metadata)?.len() == 1,
                "{0} must have exactly one metaclass or metadata definition as its type; keep one",
                &[],
            )
        },
    ),
    rule(
        C::MetadataFeature,
        "validateMetadataFeatureMetaclassNotAbstract",
        |query, metadata| {
            let metaclasses = metaclasses(query, metadata)?;
            forbid(
                query.first_with(&metaclasses, P::IsAbstract)?,
                "{0} is typed by {1}, which is abstract; \
                 name a concrete metadata definition or metaclass",
            )
        },
    ),
    rule(
        C::MetadataFeature,
        "validateMetadataFeatureAnnotatedElement",
        |query, metadata| {
            let base = query.library("Metaobjects::Metaobject::annotatedElement")?;
            let features = query.features(metadata)?;
            let restrictions = query.filter(&features, &|query, feature| {
                Ok(feature != base && query.specializes(feature, base)?)
            })?;
            let mut permitted = Vec::new();
            for metaclass in query.gather(&restrictions, &Query::types)?.iter() {
                permitted.extend(query.reflected_class(metaclass)?);
            }
            if restrictions.is_empty() {
                return HOLDS;
            }
            let annotated = query.elements(metadata, P::AnnotatedElement)?;
            let offender = query.find_first(&annotated, &|query, element| {
                Ok(!query.is_any_of(element, &permitted))
            })?;
            forbid(
                offender,
                "{0} cannot be about {1}, which is {1 kind}; \
                 see what its definition allows as `annotatedElement`",
            )
        },
    ),
    rule(
        C::MetadataFeature,
        "validateMetadataFeatureBody",
        |query, metadata| {
            let mut objections = Vec::new();
            for &feature in &query.reachable(&[metadata], Query::owned_features)?[1..] {
                if let Some(template) = fault_in_body(query, query.present(feature)?)? {
                    objections.extend(forbid_each(&[feature], template, &[])?);
                }
            }
            Ok(objections)
        },
    ),
    rule(
        C::ElementFilterMembership,
        "validateElementFilterMembershipConditionIsBoolean",
        |query, filter| {
            query.judge_target(filter, |query, condition| {
                query.require_result(
                    condition,
                    Wanted::Boolean,
                    "the filter {1} is neither true nor false; give a condition, such as `@Safety`",
                )
            })
        },
    ),
    rule(
        C::ElementFilterMembership,
        "validateElementFilterMembershipConditionIsModelLevelEvaluable",
        |query, filter| {
            query.judge_target(filter, |query, condition| {
                require(
                    query.is_evaluable(condition)?,
                    "the filter {0} cannot be worked out on the model; \
                     use only literals, metadata and the basic operators",
                    &[],
                )
            })
        },
    ),
];

fn metaclasses(query: &mut Query, metadata: Number) -> Found<List> {
    let types = query.types(metadata)?;
    query.select(types, C::Metaclass)
}

/// The message for a feature in the body of metadata that does more than give a constant to another.
fn fault_in_body(query: &mut Query, feature: Number) -> Found<Option<&'static str>> {
    let names = [P::DeclaredName, P::DeclaredShortName];
    let redefined = query.redefined(feature)?;
    let owner = query.owning_type(feature)?.unwrap_or(feature);
    let value = query.value_of(feature)?;
    Ok(
        if names
            .into_iter()
            .any(|name| query.text(feature, name).is_some())
        {
            Some(
                "{0} is a new feature in metadata, which may only give values; \
                 declare it in the definition",
            )
        } else if redefined.len() != 1
            || query.domains(redefined[0])?.is_empty()
            || !query.is_within(redefined[0], owner)?
        {
            Some("{0} must stand for one feature of the metadata's type; name one of those")
        } else if value.map(|value| query.is_evaluable(value)).transpose()? == Some(false) {
            Some(
                "the value of {0} cannot be worked out on the model; \
                 use only literals without a unit, metadata and the basic operators",
            )
        } else {
            None
        },
    )
}
