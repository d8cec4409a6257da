//! The value of a property.

use std::borrow::Cow;

use crate::base::metamodel::{Declaration, ValueType};
use crate::semantics::inference::Target;
use crate::semantics::{Answer, Links};
use crate::store::{Cell, Link};
use crate::{Model, Reference, References};

/// The value of a property or of an unknown key.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value<'m> {
    /// No value.
    Null,
    /// `true` or `false`.
    Boolean(bool),
    /// A whole number.
    Integer(i64),
    /// A finite number.
    Real(f64),
    /// A string, or the literal of an enumeration.
    Text(Cow<'m, str>),
    /// Several strings.
    Texts(Vec<&'m str>),
    /// One reference.
    Reference(Reference<'m>),
    /// Several references, or an empty array.
    References(References<'m>),
    /// A number that 64 bits cannot hold exactly, as its text.
    Digits(&'m str),
    /// Anything else that a file held, as compact JSON.
    Json(&'m str),
    /// A sequence that was worked out, such as the value of a feature. No property has one.
    List(Vec<Value<'m>>),
}

impl<'m> Value<'m> {
    /// The text, if it is one.
    pub fn as_str(&self) -> Option<&str> {
        if let Self::Text(text) = self {
            Some(text)
        } else {
            None
        }
    }

    /// Whether it is null or an empty list.
    pub fn is_empty(&self) -> bool {
        match self {
            Self::Null => true,
            Self::Texts(texts) => texts.is_empty(),
            Self::References(references) => references.is_empty(),
            Self::List(items) => items.is_empty(),
            _ => false,
        }
    }

    /// The references in it, whether it holds one, several or none.
    pub fn references(&self) -> impl Iterator<Item = Reference<'m>> + use<'m> {
        let (single, list) = match self {
            Self::Reference(reference) => (Some(*reference), None),
            Self::References(references) => (None, Some(references.clone())),
            _ => (None, None),
        };
        single.into_iter().chain(list.into_iter().flatten())
    }

    /// A value in the form in which the input gave it.
    pub(crate) fn from_cell(model: &'m Model, cell: Cell<'m>) -> Self {
        match cell {
            Cell::Null | Cell::Link(Link::NIL) => Self::Null,
            Cell::EmptyList => Self::References(References::none(model)),
            Cell::Boolean(value) => Self::Boolean(value),
            Cell::OwnId(id) => Self::Text(id.to_text()),
            Cell::Text(text) => Self::Text(text.into()),
            Cell::Texts(texts) => Self::Texts(model.store().texts.get_all(texts).collect()),
            Cell::Link(link) => Self::Reference(Reference::new(model, link)),
            Cell::Links(links) => Self::References(References::new(model, links.into())),
            Cell::Integer(integer) => Self::Integer(integer),
            Cell::Real(real) => Self::Real(real),
            Cell::Digits(text) | Cell::QuotedDigits(text) => Self::Digits(text),
            Cell::Json(json) => Self::Json(json),
        }
    }

    /// A property's value in the form that the declaration `named` takes. The names of one property
    /// may differ in whether they hold one value or many.
    #[inline]
    pub(super) fn from_answer(model: &'m Model, answer: Answer<'m>, named: &Declaration) -> Self {
        match (answer, named.value_type()) {
            (answer, ValueType::Reference(_)) if named.is_many() => {
                Self::References(References::new(model, answer.into_links()))
            }
            (Answer::Links(links), _) => Self::from_link(model, links.first()),
            (Answer::Cell(Cell::Links(links)), _) => {
                Self::from_link(model, Links::from(links).first())
            }
            (Answer::Cell(Cell::EmptyList | Cell::Null), _) if named.is_many() => {
                Self::Texts(Vec::new())
            }
            (Answer::Cell(Cell::EmptyList), _) => Self::Null,
            (Answer::Cell(cell), _) => Self::from_cell(model, cell),
            (Answer::Text(text), _) => Self::Text(text),
            (Answer::Texts(texts), _) => Self::Texts(texts),
        }
    }

    /// Inferred references, in the form that the declaration `named` takes.
    pub(super) fn from_targets(
        model: &'m Model,
        targets: Vec<Target>,
        named: &Declaration,
    ) -> Self {
        match targets.first() {
            _ if named.is_many() => Self::References(References::from_targets(model, targets)),
            Some(&target) => Self::Reference(Reference::to(model, target)),
            None => Self::Null,
        }
    }

    fn from_link(model: &'m Model, link: Option<Link>) -> Self {
        link.map_or(Self::Null, |link| {
            Self::Reference(Reference::new(model, link))
        })
    }
}
