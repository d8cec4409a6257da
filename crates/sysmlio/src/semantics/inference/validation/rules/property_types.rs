//! What the metamodel asks only by the type and the bounds of a derived property, such as `attributeDefinition`.
//!
//! It has no names for these constraints, so the codes are the project's own. The types of stored properties are for
//! the plain check.

use super::{Rule, rule};
use crate::base::metamodel::ValueType;
use crate::semantics::inference::validation::verdict::{
    HOLDS, Verdict, forbid, forbid_each, require,
};
use crate::semantics::inference::{Number, Query};
use crate::{Class as C, Property as P};

pub(super) const RULES: &[Rule] = &[
    rule(C::Usage, "validateUsageType", |query, usage| {
        require_types(
            query,
            usage,
            C::Usage,
            C::Classifier,
            "{0} is typed by {1}, which is {1 kind}; type it by a definition",
        )
    }),
    rule(
        C::AttributeUsage,
        "validateAttributeUsageType",
        |query, attribute| {
            require_types(
                query,
                attribute,
                C::AttributeUsage,
                C::DataType,
                "the attribute {0} is typed by {1}, which is {1 kind}; \
                 type it by an attribute definition",
            )
        },
    ),
    rule(
        C::EnumerationUsage,
        "validateEnumerationUsageType",
        |query, usage| {
            require_one_type(
                query,
                usage,
                C::EnumerationUsage,
                C::EnumerationDefinition,
                "{0} is typed by {1}, which is {1 kind}; type it by one enumeration definition",
            )
        },
    ),
    rule(
        C::OccurrenceUsage,
        "validateOccurrenceUsageType",
        |query, usage| {
            require_types(
                query,
                usage,
                C::OccurrenceUsage,
                C::Class,
                "{0} is typed by {1}, which is {1 kind}; \
                 type it by the definition of an occurrence, an item or a part",
            )
        },
    ),
    rule(C::PartUsage, "validatePartUsageType", |query, part| {
        // Every part has the library's `Part` among its types, so `validatePartUsagePartDefinition` lets any other pass.
        if narrowest_kind(query, part) != C::OccurrenceUsage {
            return HOLDS;
        }
        let types = query.types(part)?;
        let offender = query.find_first(&types, &|query, it| {
            Ok(query.is_a(it, C::PortDefinition)
                || (query.is_a(it, C::Class) && !query.is_a(it, C::Structure)))
        })?;
        forbid(
            offender,
            "the part {0} is typed by {1}, which is {1 kind}; type it by a part or item definition",
        )
    }),
    rule(C::PortUsage, "validatePortUsageType", |query, port| {
        require_types(
            query,
            port,
            C::PortUsage,
            C::PortDefinition,
            "the port {0} is typed by {1}, which is {1 kind}; type it by a port definition",
        )
    }),
    rule(
        C::ConnectionUsage,
        "validateConnectionUsageType",
        |query, connection| {
            // The property is of association structures, but the library itself types connections by plain associations.
            require_types(
                query,
                connection,
                C::ConnectionUsage,
                C::Association,
                "{0} is typed by {1}, which is {1 kind}; type it by a connection definition",
            )
        },
    ),
    rule(
        C::InterfaceUsage,
        "validateInterfaceUsageType",
        |query, interface| {
            require_types(
                query,
                interface,
                C::InterfaceUsage,
                C::InterfaceDefinition,
                "{0} is typed by {1}, which is {1 kind}; type it by an interface definition",
            )
        },
    ),
    rule(
        C::AllocationUsage,
        "validateAllocationUsageType",
        |query, allocation| {
            require_types(
                query,
                allocation,
                C::AllocationUsage,
                C::AllocationDefinition,
                "{0} is typed by {1}, which is {1 kind}; type it by an allocation definition",
            )
        },
    ),
    rule(
        C::ActionUsage,
        "validateActionUsageType",
        |query, action| {
            require_types(
                query,
                action,
                C::ActionUsage,
                C::Behavior,
                "{0} is typed by {1}, which is {1 kind}; type it by an action definition",
            )
        },
    ),
    rule(C::FlowUsage, "validateFlowUsageType", |query, flow| {
        require_types(
            query,
            flow,
            C::FlowUsage,
            C::Interaction,
            "{0} is typed by {1}, which is {1 kind}; \
             type it by a flow definition, and name its payload after `of`",
        )
    }),
    rule(C::StateUsage, "validateStateUsageType", |query, state| {
        require_types(
            query,
            state,
            C::StateUsage,
            C::Behavior,
            "{0} is typed by {1}, which is {1 kind}; type it by a state definition",
        )
    }),
    rule(
        C::CalculationUsage,
        "validateCalculationUsageType",
        |query, calculation| {
            require_one_type(
                query,
                calculation,
                C::CalculationUsage,
                C::Function,
                "{0} is typed by {1}, which is {1 kind}; type it by one calculation definition",
            )
        },
    ),
    rule(
        C::ConstraintUsage,
        "validateConstraintUsageType",
        |query, constraint| {
            require_one_type(
                query,
                constraint,
                C::ConstraintUsage,
                C::Predicate,
                "{0} is typed by {1}, which is {1 kind}; type it by one constraint definition",
            )
        },
    ),
    rule(
        C::RequirementUsage,
        "validateRequirementUsageType",
        |query, requirement| {
            require_one_type(
                query,
                requirement,
                C::RequirementUsage,
                C::RequirementDefinition,
                "{0} is typed by {1}, which is {1 kind}; type it by one requirement definition",
            )
        },
    ),
    rule(
        C::ConcernUsage,
        "validateConcernUsageType",
        |query, concern| {
            require_one_type(
                query,
                concern,
                C::ConcernUsage,
                C::ConcernDefinition,
                "{0} is typed by {1}, which is {1 kind}; type it by one concern definition",
            )
        },
    ),
    rule(
        C::ViewpointUsage,
        "validateViewpointUsageType",
        |query, viewpoint| {
            require_one_type(
                query,
                viewpoint,
                C::ViewpointUsage,
                C::ViewpointDefinition,
                "{0} is typed by {1}, which is {1 kind}; type it by one viewpoint definition",
            )
        },
    ),
    rule(C::CaseUsage, "validateCaseUsageType", |query, case| {
        require_one_type(
            query,
            case,
            C::CaseUsage,
            C::CaseDefinition,
            "{0} is typed by {1}, which is {1 kind}; type it by one case definition",
        )
    }),
    rule(
        C::AnalysisCaseUsage,
        "validateAnalysisCaseUsageType",
        |query, case| {
            require_one_type(
                query,
                case,
                C::AnalysisCaseUsage,
                C::AnalysisCaseDefinition,
                "{0} is typed by {1}, which is {1 kind}; type it by one analysis definition",
            )
        },
    ),
    rule(
        C::VerificationCaseUsage,
        "validateVerificationCaseUsageType",
        |query, case| {
            require_one_type(
                query,
                case,
                C::VerificationCaseUsage,
                C::VerificationCaseDefinition,
                "{0} is typed by {1}, which is {1 kind}; type it by one verification definition",
            )
        },
    ),
    rule(
        C::UseCaseUsage,
        "validateUseCaseUsageType",
        |query, case| {
            require_one_type(
                query,
                case,
                C::UseCaseUsage,
                C::UseCaseDefinition,
                "{0} is typed by {1}, which is {1 kind}; type it by one use case definition",
            )
        },
    ),
    rule(C::ViewUsage, "validateViewUsageType", |query, view| {
        require_one_type(
            query,
            view,
            C::ViewUsage,
            C::ViewDefinition,
            "{0} is typed by {1}, which is {1 kind}; type it by one view definition",
        )
    }),
    rule(
        C::RenderingUsage,
        "validateRenderingUsageType",
        |query, rendering| {
            require_one_type(
                query,
                rendering,
                C::RenderingUsage,
                C::RenderingDefinition,
                "{0} is typed by {1}, which is {1 kind}; type it by one rendering definition",
            )
        },
    ),
    rule(
        C::MetadataUsage,
        "validateMetadataUsageType",
        |query, metadata| {
            require_types(
                query,
                metadata,
                C::MetadataUsage,
                C::Metaclass,
                "{0} is typed by {1}, which is {1 kind}; type it by a metadata definition",
            )
        },
    ),
    rule(C::Connector, "validateConnectorType", |query, connector| {
        if query.is_a(connector, C::Usage) {
            return HOLDS;
        }
        let types = query.types(connector)?;
        forbid(
            query.first_other_than(&types, C::Association)?,
            "the connector {0} is typed by {1}, which is {1 kind}; type it by an association",
        )
    }),
    rule(
        C::InterfaceDefinition,
        "validateInterfaceDefinitionEnd",
        |query, definition| {
            let ends = query.owned_ends(definition)?;
            let offenders =
                query.filter(&ends, &|query, end| Ok(!query.is_a(end, C::PortUsage)))?;
            forbid_each(
                &offenders,
                "the end {0} of an interface is {0 kind}; make it a port",
                &[],
            )
        },
    ),
    rule(
        C::OwningMembership,
        "validateOwningMembershipMemberType",
        |query, membership| {
            let member = query.target(membership);
            let wanted = type_of(query, membership, P::OwnedMemberElement);
            let offender = query.first_other_than(member.as_slice(), wanted)?;
            require(
                offender.is_none(),
                "{0} is {0 kind}, which cannot be owned in this role; \
                 see which metaclass its membership takes",
                &[],
            )
        },
    ),
    rule(
        C::Membership,
        "validateMembershipOwningNamespaceType",
        |query, membership| {
            let wanted = type_of(query, membership, P::MembershipOwningNamespace);
            query.require_owner(
                membership,
                &[wanted],
                "{1} is {1 kind}, and cannot have {0} in this role; \
                 move that into a type, or give it a plain `OwningMembership`",
            )
        },
    ),
];

const TYPED_BY_FEATURE: &str = "{0} is typed by {1}, which is {1 kind}; \
                                type it by a definition, or subset that with `:>`";

/// The metaclasses that narrow what a usage may be typed by, each before those that it is a kind of.
const KINDS: [C; 23] = [
    C::MetadataUsage,
    C::RenderingUsage,
    C::ViewUsage,
    C::UseCaseUsage,
    C::VerificationCaseUsage,
    C::AnalysisCaseUsage,
    C::CaseUsage,
    C::ViewpointUsage,
    C::ConcernUsage,
    C::RequirementUsage,
    C::ConstraintUsage,
    C::CalculationUsage,
    C::StateUsage,
    C::FlowUsage,
    C::ActionUsage,
    C::AllocationUsage,
    C::InterfaceUsage,
    C::ConnectionUsage,
    C::PortUsage,
    C::OccurrenceUsage,
    C::EnumerationUsage,
    C::AttributeUsage,
    C::Usage,
];

/// The one of [`KINDS`] whose rule judges a usage. What that allows, the wider ones allow too.
fn narrowest_kind(query: &Query, usage: Number) -> C {
    let mut kinds = KINDS.into_iter();
    kinds
        .find(|&kind| query.is_a(usage, kind))
        .unwrap_or(C::Usage)
}

/// All types of a usage of this `kind` must be of the `wanted` metaclass.
fn require_types(
    query: &mut Query,
    usage: Number,
    kind: C,
    wanted: C,
    template: &'static str,
) -> Verdict {
    if narrowest_kind(query, usage) != kind {
        return HOLDS;
    }
    let types = query.types(usage)?;
    match query.first_other_than(&types, wanted)? {
        Some(other) if query.is_a(other, C::Feature) => forbid(Some(other), TYPED_BY_FEATURE),
        offender => forbid(offender, template),
    }
}

/// The same, and it may have just one.
fn require_one_type(
    query: &mut Query,
    usage: Number,
    kind: C,
    wanted: C,
    template: &'static str,
) -> Verdict {
    let objections = require_types(query, usage, kind, wanted, template)?;
    if !objections.is_empty() || narrowest_kind(query, usage) != kind {
        return Ok(objections);
    }
    match query.types(usage)?[..] {
        [first, second, ..] => require(
            false,
            "{0} is {0 kind}, and cannot have both the types {1} and {2}; \
             type it by one that specializes both",
            &[first, second],
        ),
        _ => HOLDS,
    }
}

/// The metaclass that a reference has in the element's metaclass, which may redefine it.
fn type_of(query: &Query, element: Number, property: P) -> C {
    match query
        .class(element)
        .effective(property)
        .map(|it| it.value_type())
    {
        Some(ValueType::Reference(class)) => class,
        _ => C::Element,
    }
}
