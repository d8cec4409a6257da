//! Edits that are written in the notation: adding members, and setting a feature's value or type.
//!
//! Reading text is the job of a layer that this one may not use, so the caller passes a [`Notation`].

use uuid::Uuid;

use super::{NewValue, Transaction, refusal};
use crate::notation::Snippet;
use crate::semantics::{Context, Node, OwnedAs, ownership, tree};
use crate::store::{Cell, Dataset, Stored};
use crate::{Class, Error, Id, Property};

/// How to read a snippet as if it stood in an element, and how to write an expression.
#[derive(Clone, Copy)]
pub(crate) struct Notation {
    pub read: fn(Node, Snippet, &str) -> Result<Dataset, Error>,
    pub expression_text: fn(Node) -> Result<String, Error>,
}

/// Returns the ids of the new members, imports and aliases.
pub(crate) fn add_text(
    edits: &mut Transaction,
    namespace: Id,
    text: &str,
    notation: Notation,
) -> Result<Vec<Uuid>, Error> {
    let host = existing_of_class(edits, namespace, Class::Namespace)?;
    let snippet = Context::new((notation.read)(host, Snippet::Members, text)?);
    let relationships = graft(edits, namespace, &snippet)?;
    let member = |&relationship: &Uuid| {
        let relationship = snippet.find(relationship.into())?;
        let owned = relationship
            .contents()
            .find(|_| relationship.is_a(Class::OwningMembership));
        owned.unwrap_or(relationship).id()?.uuid()
    };
    Ok(relationships.iter().filter_map(member).collect())
}

pub(crate) fn set_value(
    edits: &mut Transaction,
    feature: Id,
    value: NewValue,
    notation: Notation,
) -> Result<(), Error> {
    let host = existing_of_class(edits, feature, Class::Feature)?;
    let old_value = host
        .contents()
        .find(|content| content.is_a(Class::FeatureValue));
    let old_expression =
        old_value.and_then(|it| it.contents().find(|it| it.is_a(Class::Expression)));
    let (old_literal, unit) = old_expression.map_or((None, None), literal_and_unit);
    // The commonest edit changes one number, and so keeps every id.
    if let Some((literal, value)) =
        old_literal.and_then(|it| Some((it.id()?.to_string(), fitting(value, it)?)))
    {
        return edits.set(&literal, Property::Value, value);
    }
    let mut text = match value {
        NewValue::Boolean(boolean) => boolean.to_string(),
        NewValue::Integer(integer) => integer.to_string(),
        NewValue::Real(real) if real.is_finite() => format!("{real:?}"),
        NewValue::Real(_) => return Err(refusal("a value must be a finite number".into())),
        NewValue::Text(expression) => expression.to_owned(),
        NewValue::Reference(id) => global_name(edits, id)?,
    };
    if let Some(unit) = unit.filter(|_| matches!(value, NewValue::Integer(_) | NewValue::Real(_))) {
        text = format!("{text} [{}]", (notation.expression_text)(unit)?);
    }
    let flags = [Property::IsDefault, Property::IsInitial];
    let [is_default, is_initial] = flags.map(|flag| old_value.is_some_and(|it| it.is_true(flag)));
    let snippet = (notation.read)(
        host,
        Snippet::Value {
            is_default,
            is_initial,
        },
        &text,
    )?;
    let added = graft(edits, feature, &Context::new(snippet))?;
    replace_in_head(edits, feature, Class::FeatureValue, &added)
}

pub(crate) fn set_type(
    edits: &mut Transaction,
    feature: Id,
    new_type: NewValue,
    notation: Notation,
) -> Result<(), Error> {
    let host = existing_of_class(edits, feature, Class::Feature)?;
    let added = match new_type {
        NewValue::Text(name) => {
            let snippet = (notation.read)(host, Snippet::Type, name)?;
            graft(edits, feature, &Context::new(snippet))?
        }
        NewValue::Reference(_) => {
            let typing = edits.add_relationship(feature, Class::FeatureTyping)?;
            edits.set(typing, Property::Type, new_type)?;
            vec![typing]
        }
        _ => {
            return Err(refusal(
                "a type is given by its name, or as an element".into(),
            ));
        }
    };
    replace_in_head(edits, feature, Class::FeatureTyping, &added)
}

fn existing_of_class<'a>(edits: &'a Transaction, id: Id, class: Class) -> Result<Node<'a>, Error> {
    let node = edits.existing(id)?;
    match node.is_a(class) {
        true => Ok(node),
        false => Err(refusal(format!("this {} is no {class}", node.class_name()))
            .about(Some(id.to_string()), None)),
    }
}

fn global_name(edits: &Transaction, id: Id) -> Result<String, Error> {
    let element = edits.model().get_in_any_layer(id);
    let name = element.and_then(|element| element.get(Property::QualifiedName).ok());
    let name = name.and_then(|name| Some(format!("$::{}", name.as_str()?)));
    name.ok_or_else(|| {
        refusal(format!(
            "`{id}` is no element with a qualified name, so no value can name it"
        ))
    })
}

/// In a value such as `0.62 [kg]`, the literal and the unit. After a sign there is only the unit.
fn literal_and_unit(expression: Node<'_>) -> (Option<Node<'_>>, Option<Node<'_>>) {
    let is_expression = |node: &Node| node.is_a(Class::Expression);
    // An operand is the value of a parameter, or in older files a feature itself.
    let operand = |feature| {
        Some(feature)
            .filter(is_expression)
            .or_else(|| tree::children(feature).find(is_expression))
    };
    let operands: Vec<_> = tree::children(expression).filter_map(operand).collect();
    let literal = |node: &Node| node.is_a(Class::LiteralExpression);
    match (expression.supplied_text(Property::Operator), &operands[..]) {
        (Some("["), &[number, unit]) => (Some(number).filter(literal), Some(unit)),
        (Some("-" | "+"), &[signed]) if signed.supplied_text(Property::Operator) == Some("[") => {
            (None, literal_and_unit(signed).1)
        }
        _ => (Some(expression).filter(literal), None),
    }
}

/// The value as this literal can hold it. The notation has no negative literals.
fn fitting(value: NewValue, literal: Node) -> Option<NewValue<'static>> {
    match (value, literal.class()?) {
        (NewValue::Boolean(boolean), Class::LiteralBoolean) => Some(boolean.into()),
        (NewValue::Integer(integer @ 0..), Class::LiteralInteger) => Some(integer.into()),
        (NewValue::Integer(integer @ 0..), Class::LiteralRational) => {
            crate::store::exact_real(integer).map(Into::into)
        }
        (NewValue::Real(real), Class::LiteralRational) if real.is_sign_positive() => {
            Some(real.into())
        }
        _ => None,
    }
}

/// Removes a feature's other relationships of `class`, and puts the `added` ones where text has them. What a full
/// export says is implied may rest on the old ones, so that goes too.
fn replace_in_head(
    edits: &mut Transaction,
    feature: Id,
    class: Class,
    added: &[Uuid],
) -> Result<(), Error> {
    let node = edits.existing(feature)?;
    let is_implied = |relationship: Node| {
        relationship.is_true(Property::IsImplied)
            || relationship
                .contents()
                .any(|it| it.is_true(Property::IsImplied))
    };
    let has_implied = node.is_true(Property::IsImpliedIncluded);
    let (mut kept, mut outdated, mut head_length) = (Vec::new(), Vec::new(), 0);
    for link in ownership::owned_links(node, OwnedAs::Relationship) {
        let id = node.store().ids.id(link);
        match node.context().resolve(link) {
            _ if id.uuid().is_some_and(|uuid| added.contains(&uuid)) => {}
            Some(old) if old.is_a(class) || is_implied(old) => outdated.push(id.to_string()),
            other => {
                let is_in_head = other.is_some_and(|it| {
                    it.is_a(Class::Specialization)
                        || it
                            .contents()
                            .any(|member| member.is_a(Class::MultiplicityRange))
                });
                kept.push(id.to_string());
                head_length = if is_in_head { kept.len() } else { head_length };
            }
        }
    }
    for id in &outdated {
        edits.remove(id)?;
    }
    if has_implied {
        edits.clear(feature, Property::IsImpliedIncluded)?;
    }
    let (before, after) = kept.split_at(if class == Class::FeatureValue {
        head_length
    } else {
        0
    });
    if after.is_empty() {
        return Ok(());
    }
    let added = added.iter().map(|&uuid| Id::from(uuid));
    let order = before
        .iter()
        .map(Id::from)
        .chain(added)
        .chain(after.iter().map(Id::from));
    edits.set_all(feature, Property::OwnedRelationship, order)
}

/// Copies the elements of a snippet into the model, and returns the ids of the host's new relationships.
fn graft(edits: &mut Transaction, host: Id, snippet: &Context) -> Result<Vec<Uuid>, Error> {
    let mut nodes = snippet.nodes();
    let Some(root) = nodes.next() else {
        return Ok(Vec::new());
    };
    let id_of = |node: Node| node.id().and_then(Id::uuid).unwrap_or_default();
    edits.list_relationships(host)?;
    // Each is attached while it is still empty, which is what keeps the forest up to date cheaply.
    for node in nodes.clone() {
        edits.create_with_id(node.tag().effective_class(), id_of(node))?;
        if let Some((container, owned_as)) = node.container() {
            let container = if container == root {
                host
            } else {
                id_of(container).into()
            };
            edits.append(container, owned_as.list_property(), id_of(node))?;
            edits.set(id_of(node), owned_as.pointer_property(), container)?;
        }
    }
    for node in nodes {
        for (key, cell) in node.cells() {
            let is_ownership = |property| {
                (OwnedAs::STORED.iter())
                    .any(|it| [it.list_property(), it.pointer_property()].contains(&property))
            };
            if let Some(property) = key
                .property()
                .filter(|&it| it != Property::ElementId && !is_ownership(it))
            {
                edits.set_all(id_of(node), property, new_values(cell, root, host)?)?;
            }
        }
    }
    Ok(root.contents().map(id_of).collect())
}

fn new_values<'a>(
    cell: Cell<'a>,
    root: Node<'a>,
    host: Id<'a>,
) -> Result<Vec<NewValue<'a>>, Error> {
    let reference = |link| match root.is_target_of(link) {
        true => NewValue::Reference(host),
        false => NewValue::Reference(root.store().ids.id(link)),
    };
    Ok(match cell {
        Cell::Boolean(boolean) => vec![boolean.into()],
        Cell::Integer(integer) => vec![integer.into()],
        Cell::Real(real) => vec![real.into()],
        Cell::Text(text) => vec![text.into()],
        Cell::Link(link) => vec![reference(link)],
        Cell::Links(links) => links.iter().map(reference).collect(),
        Cell::Digits(digits) => {
            return Err(refusal(format!(
                "an edit cannot add {digits}, which does not fit 64 bits"
            )));
        }
        _ => Vec::new(),
    })
}
