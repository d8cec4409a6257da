//! A list of elements that is cheap to remember and to share.

use std::ops::Deref;
use std::sync::Arc;

use super::Number;

/// Most answers hold one element or none, and those need no allocation.
#[derive(Clone, Default)]
pub(super) enum List {
    #[default]
    Empty,
    One(Number),
    Many(Arc<[Number]>),
}

impl List {
    pub fn iter(&self) -> std::iter::Copied<std::slice::Iter<'_, Number>> {
        self[..].iter().copied()
    }

    pub fn first(&self) -> Option<Number> {
        self.at(0)
    }

    pub fn at(&self, index: usize) -> Option<Number> {
        self.get(index).copied()
    }

    pub fn position(&self, element: Number) -> Option<usize> {
        self.iter().position(|other| other == element)
    }

    /// These elements, and then `more`.
    pub fn followed_by(self, more: &[Number]) -> Self {
        if more.is_empty() {
            return self;
        }
        [&self[..], more].concat().into()
    }
}

impl Deref for List {
    type Target = [Number];

    fn deref(&self) -> &[Number] {
        match self {
            Self::Empty => &[],
            Self::One(element) => std::slice::from_ref(element),
            Self::Many(elements) => elements,
        }
    }
}

impl From<&[Number]> for List {
    fn from(elements: &[Number]) -> Self {
        match *elements {
            [] => Self::Empty,
            [only] => Self::One(only),
            _ => Self::Many(elements.into()),
        }
    }
}

impl From<Vec<Number>> for List {
    #[inline(never)]
    fn from(elements: Vec<Number>) -> Self {
        elements[..].into()
    }
}

impl From<Option<Number>> for List {
    fn from(element: Option<Number>) -> Self {
        element.map_or(Self::Empty, Self::One)
    }
}
