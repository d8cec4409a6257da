//! What may be written where, and what holds there without being said.

use crate::Class::{self, *};

/// What the braces of a declaration may hold, beside packages, definitions, imports and comments.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Body {
    Package,
    Type,
    Enumeration,
    Metadata,
    Interface,
    Action,
    State,
    Calculation,
    Case,
    Requirement,
    View,
}

impl Body {
    /// The body of a namespace of this metaclass.
    pub fn of(class: Class) -> Self {
        #[rustfmt::skip]
        const BODIES: [(Class, Class, Body); 12] = [
            (CaseDefinition, CaseUsage, Body::Case),
            (RequirementDefinition, RequirementUsage, Body::Requirement),
            (Function, Expression, Body::Calculation),
            (StateDefinition, StateUsage, Body::State),
            (InterfaceDefinition, InterfaceUsage, Body::Interface),
            (FlowDefinition, FlowUsage, Body::Type),
            (ActionDefinition, ActionUsage, Body::Action),
            (ViewDefinition, ViewUsage, Body::View),
            (EnumerationDefinition, EnumerationDefinition, Body::Enumeration),
            (MetadataFeature, MetadataFeature, Body::Metadata),
            (Type, Type, Body::Type),
            (Element, Element, Body::Package),
        ];
        let mut bodies = BODIES.iter();
        let found = bodies.find(|&&(one, other, _)| class.is_a(one) || class.is_a(other));
        found.map_or(Self::Package, |&(_, _, body)| body)
    }

    /// Whether it may hold `send`, `if`, `first start;` and the like.
    pub fn has_action_nodes(self) -> bool {
        matches!(self, Self::Action | Self::Calculation | Self::Case)
    }

    /// Whether it may hold a membership of this metaclass.
    pub fn allows(self, membership: Class) -> bool {
        match membership {
            SubjectMembership | ActorMembership => matches!(self, Self::Requirement | Self::Case),
            StakeholderMembership => self == Self::Requirement,
            _ if membership.is_a(RequirementConstraintMembership) => self == Self::Requirement,
            ObjectiveMembership => self == Self::Case,
            ReturnParameterMembership | ResultExpressionMembership => {
                matches!(self, Self::Calculation | Self::Case)
            }
            StateSubactionMembership => self == Self::State,
            ViewRenderingMembership => self == Self::View,
            ElementFilterMembership => matches!(self, Self::Package | Self::View),
            VariantMembership => !matches!(self, Self::Package | Self::Metadata),
            _ => true,
        }
    }
}

/// Whether a usage is composite unless it says `ref`, has a direction or is an end. `featuring` is the
/// metaclass of the type that has it as a feature.
pub(crate) fn is_composite_by_default(usage: Class, featuring: Option<Class>) -> bool {
    let is_referential = [
        AttributeUsage,
        ReferenceUsage,
        BindingConnectorAsUsage,
        SuccessionAsUsage,
        EventOccurrenceUsage,
        MetadataUsage,
    ];
    let Some(featuring) = featuring else {
        return false;
    };
    let is_in_port = featuring.is_a(PortDefinition) || featuring.is_a(PortUsage);
    usage.is_a(Usage)
        && !is_referential.into_iter().any(|class| usage.is_a(class))
        && (!usage.is_a(PortUsage) || is_in_port)
}

/// What a piece of text may be.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[cfg_attr(not(feature = "edit"), allow(dead_code))]
pub(crate) enum Snippet {
    /// What stands in braces, or in a file.
    Members,
    /// What follows `=`. The flags hold unless the text has `=`, `:=` or `default` itself.
    Value { is_default: bool, is_initial: bool },
    /// What follows `:`.
    Type,
}
