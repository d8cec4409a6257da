//! Values on their way into a model.

use uuid::Uuid;

use super::refusal;
use crate::metamodel::{Declaration, ValueType};
use crate::{Class, Error, Id, Model, Property};

/// A value for [`Model::set`] and [`Model::append`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum NewValue<'a> {
    /// `true` or `false`.
    Boolean(bool),
    /// A whole number.
    Integer(i64),
    /// A finite number.
    Real(f64),
    /// A string, or the literal of an enumeration.
    Text(&'a str),
    /// A reference, which may lead out of the model.
    Reference(Id<'a>),
}

macro_rules! conversions {
    ($($variant:ident $type:ty,)*) => {$(
        impl<'a> From<$type> for NewValue<'a> {
            fn from(value: $type) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}

conversions! { Boolean bool, Integer i32, Integer i64, Real f64, Text &'a str, Reference Id<'a>, Reference Uuid, }

impl NewValue<'_> {
    pub(super) fn check(
        self,
        model: &Model,
        class: Class,
        declaration: &Declaration,
    ) -> Result<(), Error> {
        let wanted = match (self, declaration.value_type()) {
            (Self::Boolean(_), ValueType::Boolean) | (Self::Text(_), ValueType::String) => {
                return Ok(());
            }
            (Self::Integer(_), ValueType::Integer | ValueType::Real) => return Ok(()),
            (Self::Real(real), ValueType::Real) if real.is_finite() => return Ok(()),
            (Self::Text(text), ValueType::Enumeration(own)) if own.literals().contains(&text) => {
                return Ok(());
            }
            (Self::Reference(id), ValueType::Reference(_)) => {
                let found = model.get(id).and_then(|own| own.class());
                return found.map_or(Ok(()), |found| {
                    check_class(class, declaration.property(), found)
                });
            }
            (_, ValueType::Boolean) => "a boolean".into(),
            (_, ValueType::Integer) => "an integer".into(),
            (_, ValueType::Real) => "a finite number".into(),
            (_, ValueType::String) => "a string".into(),
            (_, ValueType::Enumeration(own)) => format!("one of {}", own.literals().join(", ")),
            (_, ValueType::Reference(own)) => format!("a reference to a {own}"),
        };
        Err(refusal(format!(
            "`{}` of {class} takes {wanted}",
            declaration.property()
        )))
    }
}

/// Refuses a `found` where `property` of `class` takes something else.
pub(super) fn check_class(class: Class, property: Property, found: Class) -> Result<(), Error> {
    match class
        .effective(property)
        .map(|own| (own.property(), own.value_type()))
    {
        Some((name, ValueType::Reference(wanted))) if !found.is_a(wanted) => Err(refusal(format!(
            "`{name}` of {class} takes a {wanted}, and not a {found}"
        ))),
        _ => Ok(()),
    }
}
