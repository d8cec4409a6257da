//! Labels, names and neighbours for what a model does not store: the library's elements, and implied ones.
//!
//! Invariant: nothing here is called without the library's outline, which is there if an element is not
//! stored or the model shows what is implied. A browser fetches this code with the outline, and
//! `#[inline(never)]` keeps it out of the callers.

use super::label::lower_case_words;
use super::naming;
use crate::notation::words::{
    CONTROL_NODES, FEATURE_SPECIALIZATIONS, KERML_KINDS, REFERRING_USAGES, ROLES, SYSML_KINDS,
};
use crate::semantics::inference::Query;
use crate::semantics::notation::write_name;
use crate::semantics::{Node, library};
use crate::{Class, Element, Property, Reference, References, Value};

fn text(element: Element, property: Property) -> Option<String> {
    element.get(property).ok()?.as_str().map(str::to_owned)
}

fn is_true(element: Element, property: Property) -> bool {
    element.get(property) == Ok(Value::Boolean(true))
}

/// The elements of a property, also those of the library where the model hides them.
fn elements(element: Element<'_>, property: Property) -> Vec<Element<'_>> {
    let value = element.get(property).unwrap_or(Value::Null);
    value
        .references()
        .filter_map(Reference::element_in_any_layer)
        .collect()
}

#[inline(never)]
pub(crate) fn keyword(element: Element) -> String {
    let membership = elements(element, Property::OwningMembership)
        .pop()
        .and_then(Element::class);
    if let Some(role) = ROLES
        .iter()
        .find(|role| Some(role.membership) == membership && role.keyword.is_empty())
    {
        return role.word.to_owned();
    }
    let mut words = Vec::new();
    let direction = text(element, Property::Direction);
    words.extend(match membership {
        Some(Class::ReturnParameterMembership) => Some("return"),
        _ => direction.as_deref(),
    });
    words.extend(is_true(element, Property::IsAbstract).then_some("abstract"));
    words.extend(is_true(element, Property::IsEnd).then_some("end"));
    let kind = element.class().map(keyword_of_class).unwrap_or_default();
    words.push(&kind);
    words.join(" ")
}

fn keyword_of_class(class: Class) -> String {
    let sysml = SYSML_KINDS.iter().map(|&(word, _, usage)| (word, usage));
    let referring = REFERRING_USAGES
        .iter()
        .map(|&(word, _, usage)| (word, usage));
    let others = [
        ("ref", Class::ReferenceUsage),
        ("binding", Class::BindingConnectorAsUsage),
        ("succession", Class::SuccessionAsUsage),
        ("alias", Class::Membership),
        ("import", Class::MembershipImport),
        ("import", Class::NamespaceImport),
        ("multiplicity", Class::MultiplicityRange),
    ];
    let mut kinds = sysml
        .chain(referring)
        .chain(KERML_KINDS)
        .chain(CONTROL_NODES)
        .chain(others);
    match SYSML_KINDS.iter().find(|kind| kind.1 == class) {
        Some(&(word, ..)) => format!("{word} def"),
        None => (kinds.find(|kind| kind.1 == class))
            .map_or_else(|| lower_case_words(class.name()), |kind| kind.0.to_owned()),
    }
}

/// Appends `[0..*]`, if the element has such bounds.
fn write_bounds(element: Element, label: &mut String) {
    let own = elements(element, Property::OwnedMember).into_iter();
    let range = std::iter::once(element)
        .chain(own)
        .find(|it| it.is_a(Class::MultiplicityRange));
    let bounds = range
        .map(|range| elements(range, Property::Bound))
        .unwrap_or_default();
    for (position, &bound) in bounds.iter().enumerate() {
        label.push_str(if position == 0 { " [" } else { ".." });
        match bound.class() {
            Some(Class::LiteralInfinity) => label.push('*'),
            Some(Class::LiteralInteger) => match bound.get(Property::Value) {
                Ok(crate::Value::Integer(value)) => label.push_str(&value.to_string()),
                _ => label.push('…'),
            },
            _ => label.push_str(&target_names(bound, Property::Referent).concat()),
        }
    }
    label.push_str(if bounds.is_empty() { "" } else { "]" });
}

/// What to call an element of any layer. One of the library goes by its path, and an implied one by what
/// it stands for, or else by its metaclass and id.
#[inline(never)]
pub(crate) fn display_name(element: Element) -> String {
    if let Some(node) = element.stored() {
        return naming::display_name(node);
    }
    if let Some(name) = element.id().and_then(library::name) {
        return name.to_owned();
    }
    let chain = target_names(element, Property::ChainingFeature);
    if element.is_a(Class::Feature) && !chain.is_empty() {
        return chain.join(".");
    }
    let id = element.id().map(|id| id.to_string()).unwrap_or_default();
    match (
        text(element, Property::Name),
        elements(element, Property::FeaturingType).first(),
    ) {
        (Some(name), Some(&owner)) if owner.stored().is_some() => {
            format!("{name} of {}", display_name(owner))
        }
        _ => format!("{} {id}", element.class_name()),
    }
}

/// The name by which text refers to a feature that has none of its own, such as `subject = engine;`.
#[inline(never)]
pub(super) fn borrowed_name(feature: Node) -> Option<String> {
    let name = Query::new(feature.context()).inferred_name(feature.number())?;
    let mut quoted = String::new();
    write_name(&name, &mut quoted);
    Some(quoted)
}

/// What to call the target of a reference.
#[inline(never)]
pub(crate) fn target_name(reference: Reference) -> String {
    match (reference.link(), reference.element_in_any_layer()) {
        (Some(link), _) => naming::target_name(reference.model.context(), link),
        (None, element) => element.map(display_name).unwrap_or_default(),
    }
}

fn target_names(element: Element, property: Property) -> Vec<String> {
    let value = element.get(property).unwrap_or(Value::Null);
    value.references().map(target_name).collect()
}

#[inline(never)]
pub(crate) fn label(element: Element) -> String {
    let mut label = keyword(element);
    if let Some(name) =
        text(element, Property::DeclaredName).or_else(|| text(element, Property::MemberName))
    {
        label.push(' ');
        write_name(&name, &mut label);
    }
    write_specializations(element, false, &mut label);
    write_bounds(element, &mut label);
    if element.is_a(Class::Connector) {
        let ends = target_names(element, Property::RelatedFeature);
        if !ends.is_empty() {
            label.extend([" (", &ends.join(" to "), ")"]);
        }
    } else if element.is_a(Class::Relationship) && !element.is_a(Class::OwningMembership) {
        for name in target_names(element, Property::Target)
            .iter()
            .filter(|_| !element.is_a(Class::Type))
        {
            label.extend([" ", name]);
        }
    }
    label
}

/// Appends an element's implied specializations, as in ` (implied :> Parts::parts)`.
#[inline(never)]
pub(crate) fn write_implied(element: Element, label: &mut String) {
    let mut implied = String::new();
    write_specializations(element, true, &mut implied);
    if !implied.is_empty() {
        label.extend([" (implied", &implied, ")"]);
    }
}

fn write_specializations(element: Element, wants_implied: bool, label: &mut String) {
    let mut specializations = elements(element, Property::OwnedSpecialization);
    specializations
        .retain(|&relationship| is_true(relationship, Property::IsImplied) == wants_implied);
    for (symbol, _, class) in FEATURE_SPECIALIZATIONS {
        // What is no kind of its own has the symbol of a subsetting.
        let class = if symbol == ":>" {
            Class::Specialization
        } else {
            class
        };
        let of_class = specializations.extract_if(.., |relationship| relationship.is_a(class));
        let names: Vec<_> = of_class
            .flat_map(|relationship| target_names(relationship, Property::Target))
            .collect();
        if !names.is_empty() {
            label.extend([" ", symbol, " ", &names.join(", ")]);
        }
    }
}

/// The owner of an element that the model does not store.
#[inline(never)]
pub(crate) fn parent(element: Element<'_>) -> Option<Element<'_>> {
    let model = element.model();
    let parent = model.query().parent(element.number())?;
    Some(model.numbered(parent))
}

/// The children that the model does not store.
#[inline(never)]
pub(crate) fn children(element: Element<'_>) -> Vec<Element<'_>> {
    let model = element.model();
    let children = model.query().children(element.number(), model.view());
    let outer = children
        .into_iter()
        .filter(|child| child.row_id().is_none());
    outer.map(|child| model.numbered(child)).collect()
}

/// What an element of any layer specializes: directly, or if `is_transitive` is set at all. It is `None`
/// where that cannot be worked out.
#[inline(never)]
pub(crate) fn supertypes(element: Element<'_>, is_transitive: bool) -> Option<References<'_>> {
    let model = element.model();
    let targets = model
        .query()
        .supertypes_of(element.number(), is_transitive, model.view());
    Some(References::from_targets(model, targets.ok()?))
}

/// For an element that the model does not store, the members that have a name.
#[inline(never)]
pub(crate) fn outline(element: Element<'_>) -> Vec<Element<'_>> {
    let mut members = elements(element, Property::OwnedMember);
    members.retain(|&member| text(member, Property::Name).is_some());
    members
}
