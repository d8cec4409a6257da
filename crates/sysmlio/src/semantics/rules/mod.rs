//! The rules for derived properties that need no inheritance and no implied relationships.
//!
//! A rule belongs to a declaration, which is a property together with the metaclass that declares
//! it. The tables in [`root`], [`types`] and [`systems`] name their rules. A property that merely
//! selects from another, as `ownedMembership` does from `ownedRelationship`, needs no entry: its
//! rule follows from the metamodel. A property without any rule is left to
//! [`inference`](super::inference), which uses these tables too.
//!
//! These rules also judge which supplied values a lean form may drop. So a new rule belongs in
//! `inference`, where it changes no output.

mod root;
mod systems;
mod types;

use super::node::{links_of_each, links_to};
use super::{Answer, Known, Links, Node, OwnedAs, Unknown, names};
use crate::base::metamodel::{Declaration, ValueType};

use crate::{Class, Property};

/// How to compute one derived property.
pub(super) enum Rule {
    /// Those values of another property that are of this property's type.
    SelectFrom(Property),
    /// The values of another property.
    SameAs(Property),
    /// The targets of the owned relationships of a metaclass.
    TargetsOf(Class),
    /// The same, for only the memberships whose `kind` is this literal.
    TargetsOfKind(Class, &'static str),
    /// For each element of the first property, the values of the second.
    Path(Property, Property),
    /// A function that gives references.
    Links(for<'m> fn(Node<'m>) -> Known<Links<'m>>),
    /// A function that gives any value.
    Value(for<'m> fn(Node<'m>) -> Known<Answer<'m>>),
}

/// Whether a property is derived, and has a rule under any of its names.
pub(crate) fn has_rule(effective: &Declaration) -> bool {
    effective.is_derived()
        && effective
            .chain()
            .any(|declaration| rule_for(declaration).is_some())
}

/// Whether the rule here is kept only to judge supplied values, and falls short of the specification:
/// `ownedMetadata` lacks what is no feature of its definition, and `targetType` has repetitions.
#[inline]
pub(crate) fn is_corrected_by_inference(property: Property) -> bool {
    matches!(property, Property::OwnedMetadata | Property::TargetType)
}

/// The value of a derived property by its rule, whatever the input supplied for it. Without a rule
/// of its own, a property has that of the nearest one that it redefines.
pub(super) fn compute<'m>(node: Node<'m>, effective: &'static Declaration) -> Known<Answer<'m>> {
    for declaration in effective.chain() {
        let Some(rule) = rule_within(declaration, effective) else {
            continue;
        };
        if node.context().dataset().is_stream && !needs_no_other_element(node, declaration) {
            break;
        }
        return apply(&rule, node, declaration);
    }
    Err(Unknown)
}

/// The rule for one of the declarations that `effective` is or redefines.
pub(super) fn rule_within(declaration: &Declaration, effective: &Declaration) -> Option<Rule> {
    let mut names = effective.chain().map(Declaration::property);
    match rule_for(declaration)? {
        // A property may redefine both a subset and its superset. It cannot then be selected from
        // itself.
        Rule::SelectFrom(superset) if names.any(|name| name == superset) => None,
        rule => Some(rule),
    }
}

/// Whether the element alone settles a property. In a stream, no other element is at hand.
fn needs_no_other_element(node: Node, declaration: &Declaration) -> bool {
    match declaration.property() {
        Property::Name | Property::ShortName => names::has_supplied_name(node),
        Property::IsReference => true,
        _ => false,
    }
}

fn rule_for(declaration: &Declaration) -> Option<Rule> {
    if !declaration.is_derived() {
        return None;
    }
    let class = declaration.owner();
    let property = declaration.property();
    root::rule(class, property)
        .or_else(|| types::rule(class, property))
        .or_else(|| systems::rule(class, property))
        .or_else(|| rule_from_metamodel(declaration))
}

/// The rule that follows from what a property subsets.
fn rule_from_metamodel(declaration: &Declaration) -> Option<Rule> {
    let is_owning_end = || {
        declaration
            .subsets()
            .any(|superset| superset.property() == Property::OwningRelatedElement)
    };
    if declaration.is_required() && is_owning_end() {
        return Some(Rule::SameAs(Property::OwningRelatedElement));
    }
    declaration.selects_from().map(Rule::SelectFrom)
}

fn apply<'m>(rule: &Rule, node: Node<'m>, declaration: &Declaration) -> Known<Answer<'m>> {
    let links = match *rule {
        Rule::SelectFrom(superset) => match declaration.value_type() {
            ValueType::Reference(class) if class != Class::Element => {
                links_to(node.targets(superset, class)?)
            }
            // Everything is an element, so there is no need to look at the targets, which the model
            // may lack.
            _ => node.links(superset)?,
        },
        Rule::SameAs(other) => node.links(other)?,
        Rule::TargetsOf(class) => links_of_each(node.owned(class)?, Property::Target)?,
        Rule::TargetsOfKind(class, kind) => {
            let mut memberships = node.owned(class)?;
            memberships.retain(|membership| {
                let found_kind = membership
                    .get(Property::Kind)
                    .ok()
                    .and_then(Answer::into_text);
                found_kind.as_deref() == Some(kind)
            });
            links_of_each(memberships, Property::Target)?
        }
        Rule::Path(first, second) => links_of_each(node.targets(first, Class::Element)?, second)?,
        Rule::Links(function) => function(node)?,
        Rule::Value(function) => return function(node),
    };
    Ok(Answer::Links(links))
}

/// What `owner` holds with no membership between, as some tools write it, and that passes
/// `is_wanted`.
fn directly_owned(owner: Node<'_>, is_wanted: fn(Node) -> bool) -> Links<'_> {
    let is_direct = |content: Node| content.owned_as() == Some(OwnedAs::DirectElement);
    links_to(
        owner
            .contents()
            .filter(|&content| is_direct(content) && is_wanted(content)),
    )
}
