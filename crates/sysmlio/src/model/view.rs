//! The trait that lets an element be seen as one metaclass. The `views` layer has a type for each.

use crate::{Class, Element};

/// Users cannot name this trait, and so cannot implement [`View`].
pub trait Sealed {}

/// An element that is known to be of some metaclass. Only this crate implements it.
pub trait View<'m>: Copy + Sealed {
    /// The metaclass.
    const CLASS: Class;

    /// The view, if `element` is of the metaclass or a subclass.
    fn from_element(element: Element<'m>) -> Option<Self>;

    /// The untyped element.
    fn element(&self) -> Element<'m>;
}

impl Sealed for Element<'_> {}

impl<'m> View<'m> for Element<'m> {
    const CLASS: Class = Class::Element;

    fn from_element(element: Element<'m>) -> Option<Self> {
        Some(element)
    }

    fn element(&self) -> Element<'m> {
        *self
    }
}
