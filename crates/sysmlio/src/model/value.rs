//! The value of a property.

use std::borrow::Cow;

use crate::metamodel::{Declaration, ValueType};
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
            _ => false,
        }
    }

    /// The references in it, whether it holds one, several or none.
    pub fn references(&self) -> impl Iterator<Item = Reference<'m>> + use<'m> {
        let (one, several) = match self {
            Self::Reference(reference) => (Some(*reference), None),
            Self::References(references) => (None, Some(references.clone())),
            _ => (None, None),
        };
        one.into_iter().chain(several.into_iter().flatten())
    }

    pub(crate) fn from_cell(model: &'m Model, cell: Cell<'m>) -> Self {
        match cell {
            Cell::Null | Cell::Link(Link::NIL) => Self::Null,
            Cell::EmptyList => Self::References(References::new(model, &[])),
            Cell::Boolean(value) => Self::Boolean(value),
            Cell::OwnId(id) => Self::Text(
                id.borrowed_text()
                    .map_or_else(|| id.to_string().into(), Cow::from),
            ),
            Cell::Text(text) => Self::Text(text.into()),
            Cell::Texts(texts) => Self::Texts(
                texts
                    .iter()
                    .map(|&text| model.store.texts.get(text))
                    .collect(),
            ),
            Cell::Link(link) => Self::Reference(Reference::new(model, link)),
            Cell::Links(links) => Self::References(References::new(model, links)),
            Cell::Integer(integer) => Self::Integer(integer),
            Cell::Real(real) => Self::Real(real),
            Cell::Digits(text) | Cell::QuotedDigits(text) => Self::Digits(text),
            Cell::Json(json) => Self::Json(json),
        }
    }

    /// The names of one property may differ in whether they hold one value or many.
    pub(crate) fn shaped_for(self, declaration: &Declaration, model: &'m Model) -> Self {
        match (self, declaration.is_many()) {
            (value, true) if value.is_empty() && declaration.value_type() == ValueType::String => {
                Self::Texts(Vec::new())
            }
            (Self::Null, true) => Self::References(References::new(model, &[])),
            (Self::Reference(reference), true) => {
                Self::References(References::new(model, vec![reference.link.0]))
            }
            (Self::References(mut references), false) => {
                references.next().map_or(Self::Null, Self::Reference)
            }
            (value, _) => value,
        }
    }
}
