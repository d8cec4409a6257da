//! A typed view for each metaclass: a checked wrapper over an [`Element`].
//!
//! Accessors are methods of the traits in [`properties`], which [`prelude`](crate::prelude) brings into scope. A
//! redefined property answers under each of its names. Those that are derived anywhere give a `Result`, since their
//! value may be [not available](crate::NotAvailable).
//!
//! ```
//! use sysmlio::{Model, prelude::*, views::FeatureTyping};
//!
//! let model = Model::from_slice(br#"[{"@type": "FeatureTyping", "@id": "t", "general": {"@id": "d"}}]"#)?;
//! let typing: FeatureTyping = model.get("t").unwrap().cast().unwrap();
//! assert_eq!(typing.r#type().unwrap().id(), Some("d".into()));
//! # Ok::<(), sysmlio::Error>(())
//! ```

#[rustfmt::skip]
mod generated;
mod support;

pub use self::generated::*;
use crate::Element;

/// An element that is known to be of some metaclass. Only this crate implements it.
pub trait View<'m>: Copy + support::Sealed {
    /// The metaclass.
    const CLASS: crate::Class;

    /// The view, if `element` is of the metaclass or a subclass.
    fn from_element(element: Element<'m>) -> Option<Self>;

    /// The untyped element.
    fn element(&self) -> Element<'m>;
}

impl support::Sealed for Element<'_> {}

impl<'m> View<'m> for Element<'m> {
    const CLASS: crate::Class = crate::Class::Element;

    fn from_element(element: Element<'m>) -> Option<Self> {
        Some(element)
    }

    fn element(&self) -> Element<'m> {
        *self
    }
}

impl<'m> properties::ElementProperties<'m> for Element<'m> {}
