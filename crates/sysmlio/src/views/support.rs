//! What the generated views are made of: the macro for a view, and the conversion of a [`Value`] to
//! the type that an accessor returns.

pub(super) use std::borrow::Cow;

pub(super) use super::View;
use crate::Value;
pub(super) use crate::base::metamodel::{
    FeatureDirectionKind, PortionKind, RequirementConstraintKind, StateSubactionKind,
    TransitionFeatureKind, TriggerKind, VisibilityKind,
};
pub(super) use crate::model::Sealed;
pub(super) use crate::{Element, NotAvailable, Property, Reference, References};

/// Defines the view of a metaclass, with the traits that hold its accessors.
macro_rules! view {
    ($class:ident: $($accessors:ident)*) => {
        #[doc = concat!("An element of the metaclass `", stringify!($class), "` or a subclass.")]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub struct $class<'m>(Element<'m>);

        impl Sealed for $class<'_> {}

        impl<'m> View<'m> for $class<'m> {
            const CLASS: crate::Class = crate::Class::$class;

            #[inline]
            fn from_element(element: Element<'m>) -> Option<Self> {
                element.is_a(Self::CLASS).then_some(Self(element))
            }

            #[inline]
            fn element(&self) -> Element<'m> {
                self.0
            }
        }

        $(impl<'m> properties::$accessors<'m> for $class<'m> {})*
    };
}
pub(super) use view;

/// The result of an accessor. A value of another kind reads as nothing.
pub(super) trait FromValue<'m> {
    fn from_value(value: Value<'m>, element: Element<'m>) -> Self;
}

/// Reads a property that is stored in every metaclass, and so is always available.
pub(super) fn stored<'m, T: FromValue<'m>>(element: Element<'m>, property: Property) -> T {
    T::from_value(element.get(property).unwrap_or(Value::Null), element)
}

/// Reads a property that is derived in some metaclass.
pub(super) fn derived<'m, T: FromValue<'m>>(
    element: Element<'m>,
    property: Property,
) -> Result<T, NotAvailable> {
    element
        .get(property)
        .map(|value| T::from_value(value, element))
}

macro_rules! from_value {
    ($($type:ty: $pattern:pat => $result:expr;)*) => {$(
        impl<'m> FromValue<'m> for $type {
            fn from_value(value: Value<'m>, _: Element<'m>) -> Self {
                if let $pattern = value { $result } else { Self::default() }
            }
        }
    )*};
}

from_value! {
    bool: Value::Boolean(value) => value;
    Option<i64>: Value::Integer(value) => Some(value);
    Option<f64>: Value::Real(value) => Some(value);
    Option<&'m str>: Value::Text(Cow::Borrowed(text)) => Some(text);
    Option<Cow<'m, str>>: Value::Text(text) => Some(text);
    Vec<&'m str>: Value::Texts(texts) => texts;
    Option<FeatureDirectionKind>: Value::Text(text) => FeatureDirectionKind::from_name(&text);
    Option<PortionKind>: Value::Text(text) => PortionKind::from_name(&text);
    Option<RequirementConstraintKind>: Value::Text(text) => RequirementConstraintKind::from_name(&text);
    Option<StateSubactionKind>: Value::Text(text) => StateSubactionKind::from_name(&text);
    Option<TransitionFeatureKind>: Value::Text(text) => TransitionFeatureKind::from_name(&text);
    Option<TriggerKind>: Value::Text(text) => TriggerKind::from_name(&text);
    Option<VisibilityKind>: Value::Text(text) => VisibilityKind::from_name(&text);
}

impl<'m, T> FromValue<'m> for Option<Reference<'m, T>> {
    fn from_value(value: Value<'m>, _: Element<'m>) -> Self {
        value.references().next().map(Reference::retyped)
    }
}

impl<'m, T> FromValue<'m> for References<'m, T> {
    fn from_value(value: Value<'m>, element: Element<'m>) -> Self {
        if let Value::References(references) = value {
            references.retyped()
        } else {
            Self::none(element.model())
        }
    }
}
