//! References, which may lead out of the model.
//!
//! Invariant: a [`Reference`] is never the nil UUID, which stands for "unset". Such a value reads
//! as null, and a list leaves it out.

use std::fmt;
use std::marker::PhantomData;

use super::View;
use crate::semantics::{IntoLinks, Links, library};
use crate::store::Link;
use crate::{Element, Id, Model};

/// A reference to an element that should be a `T`, and that the model may lack.
pub struct Reference<'m, T = Element<'m>> {
    pub(crate) model: &'m Model,
    pub(crate) link: Link,
    view: PhantomData<fn() -> T>,
}

impl<'m, T> Reference<'m, T> {
    pub(crate) fn new(model: &'m Model, link: Link) -> Self {
        debug_assert!(link != Link::NIL);
        Self {
            model,
            link,
            view: PhantomData,
        }
    }

    /// The id that it names. A reference by name alone (`{"@ref": …}`) has none.
    pub fn id(self) -> Option<Id<'m>> {
        self.model.store().ids.target_id(self.link)
    }

    /// The element, whatever its metaclass, if the model has it.
    pub fn element(self) -> Option<Element<'m>> {
        let row_id = self.model.store().ids.row(self.link)?;
        Some(Element::new(self.model, row_id))
    }

    /// The element, if the model has it and it is a `T`.
    pub fn get(self) -> Option<T>
    where
        T: View<'m>,
    {
        self.element()?.cast()
    }

    /// The qualified name of the standard library's element or membership with this id.
    pub fn library_name(self) -> Option<&'static str> {
        library::name(self.id()?)
    }

    pub(crate) fn retyped<U>(self) -> Reference<'m, U> {
        Reference::new(self.model, self.link)
    }
}

// Deriving these traits would demand them of `T` too.

impl<T> Clone for Reference<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Reference<'_, T> {}

/// By id, also across models.
impl<T> PartialEq for Reference<'_, T> {
    fn eq(&self, other: &Self) -> bool {
        self.model
            .store()
            .ids
            .same_target(self.link, &other.model.store().ids, other.link)
    }
}

impl<T> fmt::Debug for Reference<'_, T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_tuple("Reference")
            .field(&self.id())
            .finish()
    }
}

/// The references of a many-valued property, in order.
pub struct References<'m, T = Element<'m>> {
    model: &'m Model,
    links: IntoLinks<'m>,
    view: PhantomData<fn() -> T>,
}

impl<'m, T> References<'m, T> {
    pub(crate) fn new(model: &'m Model, links: Links<'m>) -> Self {
        Self {
            model,
            links: links.into_iter(),
            view: PhantomData,
        }
    }

    pub(crate) fn none(model: &'m Model) -> Self {
        Self::new(model, Links::default())
    }

    /// The elements that the model has and that are a `T`.
    pub fn resolved(self) -> impl Iterator<Item = T>
    where
        T: View<'m>,
    {
        self.filter_map(Reference::get)
    }

    /// Whether none is left.
    pub fn is_empty(&self) -> bool {
        self.links.is_at_end()
    }

    pub(crate) fn retyped<U>(self) -> References<'m, U> {
        References {
            model: self.model,
            links: self.links,
            view: PhantomData,
        }
    }
}

impl<'m, T> Iterator for References<'m, T> {
    type Item = Reference<'m, T>;

    fn next(&mut self) -> Option<Self::Item> {
        self.links
            .next()
            .map(|link| Reference::new(self.model, link))
    }
}

impl<T> Clone for References<'_, T> {
    fn clone(&self) -> Self {
        Self {
            links: self.links.clone(),
            ..*self
        }
    }
}

impl<T> PartialEq for References<'_, T> {
    fn eq(&self, other: &Self) -> bool {
        Iterator::eq(self.clone(), other.clone())
    }
}

impl<T> fmt::Debug for References<'_, T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_list().entries(self.clone()).finish()
    }
}
