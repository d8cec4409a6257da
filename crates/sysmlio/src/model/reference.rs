//! References, which may lead out of the model.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;

use crate::store::Link;
use crate::views::View;
use crate::{Element, Id, Model};

/// A reference to an element that should be a `T`, and that the model may lack.
pub struct Reference<'m, T = Element<'m>> {
    pub(crate) model: &'m Model,
    pub(crate) link: Link,
    view: PhantomData<fn() -> T>,
}

impl<'m, T> Reference<'m, T> {
    pub(crate) fn new(model: &'m Model, link: Link) -> Self {
        Self {
            model,
            link,
            view: PhantomData,
        }
    }

    /// The id that it names. A reference by name alone (`{"@ref": …}`) has none.
    pub fn id(self) -> Option<Id<'m>> {
        let ids = &self.model.store.ids;
        (ids.handle(self.link) != 0).then(|| ids.id(self.link))
    }

    /// The element, whatever its metaclass, if the model has it.
    pub fn element(self) -> Option<Element<'m>> {
        self.model.resolve(self.link)
    }

    /// The element, if the model has it and it is a `T`.
    pub fn get(self) -> Option<T>
    where
        T: View<'m>,
    {
        self.element()?.cast()
    }

    pub(crate) fn retyped<U>(self) -> Reference<'m, U> {
        Reference::new(self.model, self.link)
    }
}

impl<T> Clone for Reference<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Reference<'_, T> {}

/// By id, also across models.
impl<T> PartialEq for Reference<'_, T> {
    fn eq(&self, other: &Self) -> bool {
        let json = |reference: &Self| reference.model.store.ids.json(reference.link);
        self.id() == other.id() && (self.id().is_some() || json(self) == json(other))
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
    links: Cow<'m, [u32]>,
    next: usize,
    view: PhantomData<fn() -> T>,
}

impl<'m, T> References<'m, T> {
    pub(crate) fn new(model: &'m Model, links: impl Into<Cow<'m, [u32]>>) -> Self {
        Self {
            model,
            links: links.into(),
            next: 0,
            view: PhantomData,
        }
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
        self.links[self.next..]
            .iter()
            .all(|&word| Link(word) == Link::NIL)
    }

    pub(crate) fn retyped<U>(self) -> References<'m, U> {
        References {
            model: self.model,
            links: self.links,
            next: self.next,
            view: PhantomData,
        }
    }
}

impl<'m, T> Iterator for References<'m, T> {
    type Item = Reference<'m, T>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let link = Link(*self.links.get(self.next)?);
            self.next += 1;
            if link != Link::NIL {
                return Some(Reference::new(self.model, link));
            }
        }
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
