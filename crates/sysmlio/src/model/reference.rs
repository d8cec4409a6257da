//! References, which may lead out of the model.
//!
//! Invariant: a [`Reference`] is never the nil UUID, which stands for "unset". Such a value reads
//! as null, and a list leaves it out.

use std::fmt;
use std::marker::PhantomData;

use super::View;
use crate::semantics::inference::Target;
use crate::semantics::{IntoLinks, Links, Node, library};
use crate::store::Link;
use crate::{Element, Id, Model};

/// A reference to an element that should be a `T`, and that the model may lack.
pub struct Reference<'m, T = Element<'m>> {
    pub(crate) model: &'m Model,
    target: Target,
    view: PhantomData<fn() -> T>,
}

impl<'m, T> Reference<'m, T> {
    pub(crate) fn new(model: &'m Model, link: Link) -> Self {
        Self::to(model, Target::Link(link))
    }

    pub(crate) fn to(model: &'m Model, target: Target) -> Self {
        debug_assert!(target != Target::Link(Link::NIL));
        Self {
            model,
            target,
            view: PhantomData,
        }
    }

    /// The reference as the store has it, unless it was inferred and leads out of the model.
    pub(crate) fn link(self) -> Option<Link> {
        match self.target {
            Target::Link(link) => Some(link),
            Target::Outer(_) => None,
        }
    }

    /// The whole reference as compact JSON, if it was read with more keys than `@id`.
    pub(crate) fn json_as_read(self) -> Option<String> {
        self.model.store().ids.json(self.link()?)
    }

    /// The id that it names. A reference by name alone (`{"@ref": …}`) has none.
    pub fn id(self) -> Option<Id<'m>> {
        match self.target {
            Target::Link(link) => self.model.store().ids.target_id(link),
            Target::Outer(number) => self.model.numbered(number).id(),
        }
    }

    /// The element, whatever its metaclass, if the model has it. An [`implied`](Model::implied) model has
    /// those of the standard library too.
    #[inline]
    pub fn element(self) -> Option<Element<'m>> {
        if let Target::Link(link) = self.target
            && let Some(row_id) = self.model.store().ids.row(link)
        {
            return Some(Element::new(self.model, row_id.into()));
        }
        self.element_beyond_link()
    }

    #[inline(never)]
    fn element_beyond_link(self) -> Option<Element<'m>> {
        match self.target {
            _ if self.model.implied() => self.element_in_any_layer(),
            Target::Link(_) => None,
            // The model may have a stub with the id of the library's element.
            Target::Outer(_) => self.model.get(self.id()?),
        }
    }

    /// The element, even if it is one of the library and the model does not show those.
    pub(crate) fn element_in_any_layer(self) -> Option<Element<'m>> {
        let in_model = self.model.context().find(self.id()?).map(Node::number);
        let number = match self.target {
            Target::Link(_) => in_model.or_else(|| library::number(self.id()?))?,
            Target::Outer(number) => in_model.unwrap_or(number),
        };
        Some(self.model.numbered(number))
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
        Reference::to(self.model, self.target)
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
        match (self.link(), other.link()) {
            (Some(link), Some(other_link)) => {
                let ids = &self.model.store().ids;
                ids.same_target(link, &other.model.store().ids, other_link)
            }
            _ => self.id() == other.id(),
        }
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
    targets: Targets<'m>,
    view: PhantomData<fn() -> T>,
}

#[derive(Clone)]
enum Targets<'m> {
    Links(IntoLinks<'m>),
    Inferred(std::vec::IntoIter<Target>),
}

impl<'m, T> References<'m, T> {
    pub(crate) fn new(model: &'m Model, links: Links<'m>) -> Self {
        Self {
            model,
            targets: Targets::Links(links.into_iter()),
            view: PhantomData,
        }
    }

    #[cfg(feature = "values")]
    pub(crate) fn to_elements(model: &'m Model, elements: &[Element<'m>]) -> Self {
        let target = |element: &Element| match element.stored() {
            Some(node) => Target::Link(node.as_link()),
            None => Target::Outer(element.number()),
        };
        Self::from_targets(model, elements.iter().map(target).collect())
    }

    pub(crate) fn from_targets(model: &'m Model, targets: Vec<Target>) -> Self {
        Self {
            model,
            targets: Targets::Inferred(targets.into_iter()),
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
        match &self.targets {
            Targets::Links(links) => links.is_at_end(),
            Targets::Inferred(targets) => targets.len() == 0,
        }
    }

    pub(crate) fn retyped<U>(self) -> References<'m, U> {
        References {
            model: self.model,
            targets: self.targets,
            view: PhantomData,
        }
    }
}

impl<'m, T> Iterator for References<'m, T> {
    type Item = Reference<'m, T>;

    fn next(&mut self) -> Option<Self::Item> {
        let target = match &mut self.targets {
            Targets::Links(links) => Target::Link(links.next()?),
            Targets::Inferred(targets) => targets.next()?,
        };
        Some(Reference::to(self.model, target))
    }
}

impl<T> Clone for References<'_, T> {
    fn clone(&self) -> Self {
        Self {
            targets: self.targets.clone(),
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
