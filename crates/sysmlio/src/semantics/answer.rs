//! What this layer answers when it is asked for a property.

use std::borrow::Cow;

use super::Links;
use crate::store::Cell;

/// A rule lacks what it needs: an element outside the model, or inheritance and implied
/// relationships, which only [`inference`](super::inference) works out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Unknown;

/// The result of a rule, which may lack what it needs.
pub(crate) type Known<T> = Result<T, Unknown>;

/// The value of a property, from the store or from a rule.
pub(crate) enum Answer<'m> {
    /// A value that the store holds, or a default, or a computed boolean or null.
    Cell(Cell<'m>),
    Text(Cow<'m, str>),
    Texts(Vec<&'m str>),
    Links(Links<'m>),
}

impl<'m> Answer<'m> {
    pub const NULL: Self = Self::Cell(Cell::Null);

    pub fn boolean(value: bool) -> Self {
        Self::Cell(Cell::Boolean(value))
    }

    pub fn optional_text(text: Option<Cow<'m, str>>) -> Self {
        text.map_or(Self::NULL, Self::Text)
    }

    /// The string or literal, if it is one.
    pub fn into_text(self) -> Option<Cow<'m, str>> {
        match self {
            Self::Text(text) => Some(text),
            Self::Cell(Cell::Text(text)) => Some(text.into()),
            Self::Cell(Cell::OwnId(id)) => Some(id.to_text()),
            _ => None,
        }
    }

    /// The references in it, whether it holds one, several or none.
    pub fn into_links(self) -> Links<'m> {
        match self {
            Self::Links(links) => links,
            Self::Cell(Cell::Links(list)) => list.into(),
            Self::Cell(Cell::Link(link)) => link.into(),
            _ => Links::default(),
        }
    }
}
