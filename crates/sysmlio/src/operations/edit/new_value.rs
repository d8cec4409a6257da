//! Values on their way into a model.

use uuid::Uuid;

use super::refusal;
use crate::base::metamodel::{Declaration, ValueType};
use crate::semantics::Context;
use crate::store::Stored;
use crate::{Class, Error, Id, Property};

/// A value for [`Model::set`](crate::Model::set) and [`Model::append`](crate::Model::append).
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
    /// Refuses a value that the property `declaration` of `class` cannot take.
    pub(super) fn check(
        self,
        context: &Context,
        class: Class,
        declaration: &Declaration,
    ) -> Result<(), Error> {
        let wanted = match (self, declaration.value_type()) {
            (Self::Boolean(_), ValueType::Boolean) | (Self::Text(_), ValueType::String) => {
                return Ok(());
            }
            (Self::Integer(_), ValueType::Integer | ValueType::Real) => return Ok(()),
            (Self::Real(real), ValueType::Real) if real.is_finite() => return Ok(()),
            (Self::Text(text), ValueType::Enumeration(enumeration))
                if enumeration.literals().contains(&text) =>
            {
                return Ok(());
            }
            (Self::Reference(id), ValueType::Reference(_)) => {
                let found = context.find(id).and_then(|target| target.class());
                return found.map_or(Ok(()), |found| {
                    check_class(class, declaration.property(), found)
                });
            }
            (_, ValueType::Boolean) => "a boolean".into(),
            (_, ValueType::Integer) => "an integer".into(),
            (_, ValueType::Real) => "a finite number".into(),
            (_, ValueType::String) => "a string".into(),
            (_, ValueType::Enumeration(enumeration)) => {
                format!("one of {}", enumeration.literals().join(", "))
            }
            (_, ValueType::Reference(target)) => format!("a reference to a {target}"),
        };
        Err(refusal(format!(
            "`{}` of {class} takes {wanted}",
            declaration.property()
        )))
    }
}

/// Refuses a reference to an element of the metaclass `found` where `property` of `class` takes
/// something else.
pub(super) fn check_class(class: Class, property: Property, found: Class) -> Result<(), Error> {
    match class
        .effective(property)
        .map(|declaration| (declaration.property(), declaration.value_type()))
    {
        Some((name, ValueType::Reference(wanted))) if !found.is_a(wanted) => Err(refusal(format!(
            "`{name}` of {class} takes a {wanted}, and not a {found}"
        ))),
        _ => Ok(()),
    }
}
