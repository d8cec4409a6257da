//! The rule for each derived property that needs no inheritance and no implied relationships.

use std::borrow::Cow;

use super::features::{self, own_ends, referenced_or_itself};
use super::{Known, Links, Way, collect, links_to, one};
use crate::metamodel::{Declaration, ValueType};
use crate::store::Link;
use crate::{Class, Element, NotAvailable, Property, References, Value};

pub(super) enum Rule {
    /// Those values of another property that have this one's type.
    Select(Property),
    /// The values of another property.
    Same(Property),
    /// For each owned relationship of a metaclass, its target.
    Targets(Class),
    /// The same for the memberships of one `kind`.
    TargetsOfKind(Class, &'static str),
    /// The values of the second property of each element of the first.
    Path(Property, Property),
    Links(for<'m> fn(Element<'m>) -> Known<Links<'m>>),
    Value(for<'m> fn(Element<'m>) -> Known<Value<'m>>),
}

impl Rule {
    pub fn apply<'m>(&self, element: Element<'m>, declaration: &Declaration) -> Known<Value<'m>> {
        let links = match *self {
            Self::Select(base) => match declaration.value_type() {
                ValueType::Reference(class) if class != Class::Element => {
                    links_to(element.targets(base, class)?)
                }
                _ => element.links(base)?,
            },
            Self::Same(other) => element.links(other)?,
            Self::Targets(class) => collect(element.owned(class)?, Property::Target)?,
            Self::TargetsOfKind(class, kind) => {
                let is_of_kind = |own: &Element| {
                    own.get(Property::Kind)
                        .is_ok_and(|value| value.as_str() == Some(kind))
                };
                collect(
                    element.owned(class)?.into_iter().filter(is_of_kind),
                    Property::Target,
                )?
            }
            Self::Path(first, second) => collect(element.targets(first, Class::Element)?, second)?,
            Self::Links(rule) => rule(element)?,
            Self::Value(rule) => return rule(element),
        };
        Ok(Value::References(References::new(element.model(), links)))
    }
}

/// Whether the element alone settles it, as it must in a stream.
pub(super) fn is_local(element: Element, declaration: &Declaration) -> bool {
    match declaration.property() {
        Property::Name | Property::ShortName => element.has_own_name(),
        property => property == Property::IsReference,
    }
}

pub(super) fn rule(declaration: &Declaration) -> Option<Rule> {
    let (owner, property) = (declaration.owner(), declaration.property());
    let is_owning_end = || {
        declaration
            .subsets()
            .any(|own| own.property() == Property::OwningRelatedElement)
    };
    let by_name = || {
        root_rule(owner, property)
            .or_else(|| type_rule(owner, property))
            .or_else(|| system_rule(owner, property))
    };
    let by_subsetting = || match declaration.selects_from() {
        _ if declaration.is_required() && is_owning_end() => {
            Some(Rule::Same(Property::OwningRelatedElement))
        }
        base => base.map(Rule::Select),
    };
    declaration
        .is_derived()
        .then(|| by_name().or_else(by_subsetting))?
}

/// Elements, relationships, annotations and namespaces.
fn root_rule(owner: Class, property: Property) -> Option<Rule> {
    use {Class as C, Property as P};
    Some(match (owner, property) {
        (C::Element, P::Name) => Rule::Value(|own| own.computed_name(P::Name).map(text)),
        (C::Element, P::ShortName) => Rule::Value(|own| own.computed_name(P::ShortName).map(text)),
        (C::Element, P::QualifiedName) => {
            Rule::Value(|own| own.computed_qualified_name().map(text))
        }
        (C::Element, P::IsLibraryElement) => {
            Rule::Value(|own| own.computed_is_library_element().map(Value::Boolean))
        }
        (C::Element, P::Owner) => Rule::Links(|own| match own.owning_link(Way::RelatedElement) {
            Some(relationship) => own.open(relationship)?.links(P::OwningRelatedElement),
            None => Ok(one(own
                .container()
                .filter(|(_, way)| *way == Way::Element)
                .map(|(owner, _)| owner.row().id))),
        }),
        (C::Element, P::OwnedElement) => Rule::Links(|own| {
            with_direct(
                own,
                collect(own.owned(C::Element)?, P::OwnedRelatedElement),
                |_| true,
            )
        }),
        (C::Element, P::OwningNamespace) => Rule::Links(|own| own.owning_namespace_link().map(one)),
        (C::Element, P::Documentation | P::TextualRepresentation) => Rule::Select(P::OwnedElement),
        (C::Element, P::OwnedAnnotation) => Rule::Links(|own| annotations(own, true)),
        (C::Relationship, P::RelatedElement) => Rule::Links(|own| {
            Ok([own.links(P::Source)?, own.links(P::Target)?]
                .concat()
                .into())
        }),

        (C::AnnotatingElement, P::OwnedAnnotatingRelationship) => {
            Rule::Links(|own| annotations(own, false))
        }
        (C::AnnotatingElement, P::Annotation) => Rule::Links(|own| {
            Ok([
                own.links(P::OwningAnnotatingRelationship)?,
                own.links(P::OwnedAnnotatingRelationship)?,
            ]
            .concat()
            .into())
        }),
        (C::AnnotatingElement, P::AnnotatedElement) => {
            Rule::Links(|own| match own.targets(P::Annotation, C::Annotation)? {
                annotations if annotations.is_empty() => own.links(P::OwningNamespace),
                annotations => collect(annotations, P::Target),
            })
        }
        (C::Documentation, P::DocumentedElement)
        | (C::TextualRepresentation, P::RepresentedElement) => Rule::Same(P::Owner),
        (C::Annotation, P::OwningAnnotatedElement) => {
            Rule::Links(|own| Ok(one(annotation_owner(own, true))))
        }
        (C::Annotation, P::OwningAnnotatingElement) => {
            Rule::Links(|own| Ok(one(annotation_owner(own, false))))
        }
        (C::Annotation, P::AnnotatingElement) => Rule::Links(|own| {
            let found = own
                .owned_links(Way::RelatedElement)
                .first()
                .map(|&word| Link(word));
            found
                .or_else(|| annotation_owner(own, false))
                .map(|link| one(Some(link)))
                .ok_or(NotAvailable)
        }),

        (C::Namespace, P::OwnedMember) => Rule::Links(|own| {
            with_direct(
                own,
                collect(own.owned(C::Membership)?, P::OwnedRelatedElement),
                |child| !child.is_a(C::Import),
            )
        }),
        (C::Namespace, P::OwnedImport) => Rule::Links(|own| {
            with_direct(own, own.owned(C::Import).map(links_to), |child| {
                child.is_a(C::Import)
            })
        }),
        (C::Membership, P::MemberElementId) => Rule::Value(|own| match own.link(P::Target)? {
            Some(link) => own.open(link)?.get(P::ElementId),
            None => Ok(Value::Null),
        }),
        (C::OwningMembership, P::OwnedMemberName) => Rule::Value(|own| member_name(own, P::Name)),
        (C::OwningMembership, P::OwnedMemberShortName) => {
            Rule::Value(|own| member_name(own, P::ShortName))
        }
        (C::Import, P::ImportedElement) => Rule::Links(|own| match own.is_a(C::MembershipImport) {
            true => collect(own.target(P::Target)?, P::Target),
            false => own.links(P::Target),
        }),
        (C::Package, P::FilterCondition) => Rule::Targets(C::ElementFilterMembership),
        _ => return None,
    })
}

/// Types, features, connectors and expressions.
fn type_rule(owner: Class, property: Property) -> Option<Rule> {
    use {Class as C, Property as P};
    Some(match (owner, property) {
        (C::Type, P::OwnedFeature) => Rule::Links(|own| {
            with_direct(
                own,
                collect(own.owned(C::FeatureMembership)?, P::Target),
                is_featured,
            )
        }),
        (C::Type, P::OwnedEndFeature) => Rule::Links(|own| features::owned_ends(own).map(links_to)),
        (C::Type, P::Multiplicity) => Rule::Select(P::OwnedMember),
        (C::Type, P::IsConjugated) => {
            Rule::Value(|own| Ok(Value::Boolean(own.first_owned(C::Conjugation)?.is_some())))
        }
        (C::Type, P::DifferencingType) => Rule::Targets(C::Differencing),
        (C::Type, P::IntersectingType) => Rule::Targets(C::Intersecting),
        (C::Type, P::UnioningType) => Rule::Targets(C::Unioning),

        (C::Feature, P::Type) => Rule::Links(features::types),
        (C::Feature, P::OwningType) => Rule::Links(|own| match own.container() {
            Some((owner, Way::Element)) if own.owning_link(Way::RelatedElement).is_none() => Ok(
                links_to(Some(owner).filter(|owner| owner.is_a(C::Type) && is_featured(own))),
            ),
            _ => collect(
                own.targets(P::OwningRelationship, C::FeatureMembership)?,
                P::OwningRelatedElement,
            ),
        }),
        (C::Feature, P::EndOwningType) => Rule::Links(|own| {
            if own.is_true(P::IsEnd) {
                own.links(P::OwningType)
            } else {
                Ok(one(None))
            }
        }),
        (C::Feature, P::ChainingFeature) => Rule::Targets(C::FeatureChaining),
        (C::Feature, P::FeatureTarget) => {
            Rule::Links(|own| Ok(one(Some(features::feature_target(own)?))))
        }
        (C::FeatureValue, P::FeatureWithValue) => Rule::Same(P::OwningRelatedElement),
        (C::Step, P::Behavior) | (C::MetadataFeature, P::Metaclass) => Rule::Select(P::Type),

        (C::Connector, P::ConnectorEnd) | (C::Association, P::AssociationEnd) => {
            Rule::Links(|own| own_ends(own).map(links_to))
        }
        (C::Connector, P::RelatedFeature) => Rule::Links(|own| {
            match own
                .supplied_link(P::Source)
                .zip(own.supplied_link(P::Target))
            {
                Some(_) => Ok([own.links(P::Source)?, own.links(P::Target)?]
                    .concat()
                    .into()),
                None => features::related_features(&own_ends(own)?),
            }
        }),
        (C::Association, P::RelatedType) => Rule::Links(|own| {
            let types: Vec<_> = own_ends(own)?
                .into_iter()
                .map(|end| end.links(P::Type))
                .collect::<Known<_>>()?;
            if types.iter().any(|own| own.is_empty()) {
                Err(NotAvailable)
            } else {
                Ok(types.concat().into())
            }
        }),
        (C::Connector, P::SourceFeature) | (C::Association, P::SourceType) => {
            Rule::Links(|own| Ok(one(own.link(P::RelatedElement)?)))
        }
        (C::Connector, P::TargetFeature) | (C::Association, P::TargetType) => Rule::Links(|own| {
            Ok(own
                .links(P::RelatedElement)?
                .iter()
                .skip(1)
                .copied()
                .collect())
        }),
        (C::Flow, P::FlowEnd) => Rule::Select(P::ConnectorEnd),
        (C::Flow, P::PayloadFeature) => Rule::Select(P::OwnedFeature),
        (C::Flow, P::PayloadType) => Rule::Path(P::PayloadFeature, P::Type),
        (C::Flow, P::SourceOutputFeature) => {
            Rule::Links(|own| own_ends(own)?[0].links(P::OwnedFeature))
        }
        (C::Flow, P::TargetInputFeature) => {
            Rule::Links(|own| own_ends(own)?[1].links(P::OwnedFeature))
        }

        (C::MultiplicityRange, P::Bound) => Rule::Select(P::OwnedMember),
        (C::MultiplicityRange, P::LowerBound) => Rule::Links(|own| {
            Ok(one(own
                .links(P::Bound)?
                .first_chunk()
                .map(|&[lower, _]| Link(lower))))
        }),
        (C::MultiplicityRange, P::UpperBound) => Rule::Links(|own| {
            Ok(one(own
                .links(P::Bound)?
                .iter()
                .take(2)
                .next_back()
                .map(|&upper| Link(upper))))
        }),
        (C::FeatureReferenceExpression, P::Referent)
        | (C::FeatureChainExpression, P::TargetFeature) => Rule::Links(|own| {
            collect(
                own.owned(C::Membership)?
                    .into_iter()
                    .find(|own| !own.is_a(C::ParameterMembership)),
                P::Target,
            )
        }),
        _ => return None,
    })
}

/// SysML's definitions and usages.
fn system_rule(owner: Class, property: Property) -> Option<Rule> {
    use {Class as C, Property as P};
    Some(match (owner, property) {
        (C::Usage, P::IsReference) => Rule::Value(|own| {
            let is_always = own
                .tag()
                .reading()
                .effective(P::IsReference)
                .is_some_and(|own| own.default() == Some("true"));
            Ok(Value::Boolean(is_always || !own.is_true(P::IsComposite)))
        }),
        (C::Definition | C::Usage, P::VariantMembership) => Rule::Select(P::OwnedRelationship),
        (C::Definition | C::Usage, P::Variant) => Rule::Targets(C::VariantMembership),
        (C::ItemUsage, P::ItemDefinition) | (C::PartUsage, P::PartDefinition) => {
            Rule::Select(P::Type)
        }
        (C::VerificationCaseUsage, P::VerificationCaseDefinition) => Rule::Select(P::Type),
        (C::PortDefinition, P::ConjugatedPortDefinition) | (C::TransitionUsage, P::Succession) => {
            Rule::Select(P::OwnedMember)
        }
        (C::ConjugatedPortTyping, P::PortDefinition) => Rule::Path(P::Target, P::OwningNamespace),
        (C::EventOccurrenceUsage, P::EventOccurrence)
        | (C::AssertConstraintUsage, P::AssertedConstraint) => Rule::Links(referenced_or_itself),
        (C::RequirementConstraintMembership, P::ReferencedConstraint)
        | (C::ViewRenderingMembership, P::ReferencedRendering) => Rule::Links(|own| {
            own.target(P::Target)?
                .map_or(Ok(one(None)), referenced_or_itself)
        }),

        (C::RequirementDefinition | C::RequirementUsage, P::Text) => Rule::Value(|own| {
            let documentation = own.targets(P::Documentation, C::Documentation)?;
            Ok(Value::Texts(
                documentation
                    .into_iter()
                    .filter_map(|own| own.supplied_text(P::Body))
                    .collect(),
            ))
        }),
        (_, P::SubjectParameter) => Rule::Links(|own| own_or_inherited(own, C::SubjectMembership)),
        (_, P::ObjectiveRequirement) => {
            Rule::Links(|own| own_or_inherited(own, C::ObjectiveMembership))
        }
        (_, P::AssumedConstraint) => {
            Rule::TargetsOfKind(C::RequirementConstraintMembership, "assumption")
        }
        (_, P::RequiredConstraint) => {
            Rule::TargetsOfKind(C::RequirementConstraintMembership, "requirement")
        }
        (_, P::EntryAction) => Rule::TargetsOfKind(C::StateSubactionMembership, "entry"),
        (_, P::DoAction) => Rule::TargetsOfKind(C::StateSubactionMembership, "do"),
        (_, P::ExitAction) => Rule::TargetsOfKind(C::StateSubactionMembership, "exit"),
        (_, P::TriggerAction) => Rule::TargetsOfKind(C::TransitionFeatureMembership, "trigger"),
        (_, P::GuardExpression) => Rule::TargetsOfKind(C::TransitionFeatureMembership, "guard"),
        (_, P::EffectAction) => Rule::TargetsOfKind(C::TransitionFeatureMembership, "effect"),
        (_, P::ViewCondition) => Rule::Targets(C::ElementFilterMembership),
        _ => return None,
    })
}

/// Adds what `owner` holds with no membership between, as some tools write it.
fn with_direct<'m>(
    owner: Element<'m>,
    found: Known<Links<'m>>,
    wanted: fn(Element) -> bool,
) -> Known<Links<'m>> {
    let direct = owner
        .contents()
        .filter(|child| child.way() == Some(Way::Element) && wanted(*child));
    Ok([found?, links_to(direct)].concat().into())
}

fn is_featured(member: Element) -> bool {
    member.class().is_some_and(Class::is_featured)
}

fn text(name: Option<Cow<'_, str>>) -> Value<'_> {
    name.map_or(Value::Null, Value::Text)
}

fn member_name(membership: Element<'_>, property: Property) -> Known<Value<'_>> {
    membership
        .target(Property::Target)?
        .map_or(Ok(Value::Null), |member| {
            member.effective_name(property).map(text)
        })
}

/// The owned annotations that annotate their owner, or the others.
fn annotations(owner: Element<'_>, of_owner: bool) -> Known<Links<'_>> {
    let annotates_owner = |own: &Element| {
        own.supplied_link(Property::Target)
            .is_none_or(|link| owner.is(link))
    };
    Ok(links_to(
        owner
            .owned(Class::Annotation)?
            .into_iter()
            .filter(|own| annotates_owner(own) == of_owner),
    ))
}

/// An annotation's owner, if that is the annotated element or else if it is not.
fn annotation_owner(annotation: Element, is_annotated: bool) -> Option<Link> {
    let (ids, annotated) = (
        &annotation.store().ids,
        annotation.supplied_link(Property::Target),
    );
    annotation.owning_link(Way::Relationship).filter(|&owner| {
        annotated.is_none_or(|link| ids.handle(link) == ids.handle(owner)) == is_annotated
    })
}

/// The member of its first membership of `class`. Without one of its own, it inherits one.
fn own_or_inherited(owner: Element<'_>, class: Class) -> Known<Links<'_>> {
    owner
        .first_owned(class)?
        .ok_or(NotAvailable)?
        .links(Property::Target)
}
