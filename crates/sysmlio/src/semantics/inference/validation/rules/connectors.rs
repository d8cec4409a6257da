//! Associations, connectors and flows.

use super::{Rule, rule};
use crate::semantics::inference::validation::verdict::{
    HOLDS, Verdict, as_warning, forbid_each, require,
};
use crate::semantics::inference::{Number, Query};
use crate::{Class as C, Property as P};

pub(super) const RULES: &[Rule] = &[
    rule(
        C::Association,
        "validateAssociationRelatedTypes",
        |query, association| {
            if query.is_true(association, P::IsAbstract) {
                return HOLDS;
            }
            require(
                query.elements(association, P::RelatedElement)?.len() >= 2,
                "{0} relates fewer than two types; give it two ends, or make it abstract",
                &[],
            )
        },
    ),
    rule(
        C::Association,
        "validateAssociationBinarySpecialization",
        forbid_binary,
    ),
    rule(
        C::Association,
        "validateAssociationEndTypes",
        |query, association| {
            let ends = query.owned_ends(association)?;
            let offenders = query.filter(&ends, &|query, end| Ok(query.types(end)?.len() != 1))?;
            let mut objections = Vec::new();
            for end in offenders.iter() {
                objections.extend(match query.types(end)?[..] {
                    [first, second, ..] => forbid_each(
                        &[end],
                        "the end {0} has both the types {1} and {2}, counting those of the ends \
                         that it redefines; give it one that specializes both",
                        &[first, second],
                    )?,
                    _ => forbid_each(&[end], "the end {0} has no type; give it one", &[])?,
                });
            }
            Ok(objections)
        },
    ),
    rule(
        C::Association,
        "validateAssociationStructureIntersection",
        |query, association| {
            require(
                query.is_a(association, C::Structure)
                    == query.is_a(association, C::AssociationStructure),
                "{0} is both an association and a structure; declare it as `assoc struct`",
                &[],
            )
        },
    ),
    rule(
        C::ConnectionDefinition,
        "validateConnectionDefinitionIsSufficient",
        |query, definition| {
            // The Pilot Implementation's full exports all have this fault, which no text can cause or mend.
            as_warning(require(
                query.is_true(definition, P::IsSufficient),
                "{0} must be sufficient, as every connection definition is; set `isSufficient`",
                &[],
            ))
        },
    ),
    rule(
        C::FlowDefinition,
        "validateFlowDefinitionFlowEnds",
        |query, definition| {
            let template = "a flow has two ends, and {1} has more; remove {2}";
            match query.all_ends(definition)?.at(2) {
                Some(third) if query.owning_type(third)? == Some(definition) => {
                    forbid_each(&[third], template, &[definition, third])
                }
                Some(third) => require(false, template, &[definition, third]),
                None => HOLDS,
            }
        },
    ),
    rule(
        C::Connector,
        "validateConnectorRelatedFeatures",
        |query, connector| {
            if query.is_true(connector, P::IsAbstract) {
                return HOLDS;
            }
            let template = match query.is_a(connector, C::Flow) {
                true => {
                    "{0} does not say between which two things it flows; write each end with \
                     a dot, as in `port.item`, or use `message` or `bind`"
                }
                false => {
                    "{0} connects fewer than two features; \
                     let two ends refer to features with `::>`, or make it abstract"
                }
            };
            require(query.related_features(connector)?.len() >= 2, template, &[])
        },
    ),
    rule(
        C::Connector,
        "validateConnectorBinarySpecialization",
        forbid_binary,
    ),
    rule(
        C::BindingConnector,
        "validateBindingConnectorIsBinary",
        |query, binding| {
            require(
                query.related_features(binding)?.len() == 2,
                "{0} must bind exactly two features; write it as `a = b`",
                &[],
            )
        },
    ),
    rule(C::Flow, "validateFlowPayloadFeature", |query, flow| {
        let features = query.owned_features(flow)?;
        let payloads = query.select(features, C::PayloadFeature)?;
        forbid_each(
            payloads.get(1..).unwrap_or_default(),
            "{1} has a payload already; remove {0}",
            &[flow],
        )
    }),
    rule(C::FlowEnd, "validateFlowEndIsEnd", |query, end| {
        require(
            query.is_true(end, P::IsEnd),
            "{0} is the end of a flow, but does not say so; set `isEnd`",
            &[],
        )
    }),
    rule(C::FlowEnd, "validateFlowEndNestedFeature", |query, end| {
        require(
            query.owned_features(end)?.len() == 1,
            "{0} must own exactly one feature, which stands for what flows out or in; \
             add it, or remove the others",
            &[],
        )
    }),
    rule(C::FlowEnd, "validateFlowEndOwningType", |query, end| {
        query.require_owning_type(
            end,
            &[C::Flow],
            "{0} is the end of a flow, but lies in none; move it into one",
        )
    }),
];

fn forbid_binary(query: &mut Query, owner: Number) -> Verdict {
    require(
        query.all_ends(owner)?.len() <= 2
            || !query.specializes_library(owner, "Links::BinaryLink")?,
        "{0} has more than two ends, but specializes something that has just two; \
         remove an end, or that specialization",
        &[],
    )
}
