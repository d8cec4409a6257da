//! The names of metaclasses and properties, as Python spells them.
//!
//! Invariant: an attribute is the property's name in snake case, and suggestions are spelled that
//! way too. An argument that names a property may also be spelled as in files.

use std::collections::{BTreeMap, HashMap};
use std::sync::LazyLock;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyString, PyType};
use sysmlio::{Class, Property};

use crate::error::{OrRaise, UnknownNameError, safe};

/// A metaclass as an argument: its name, or its class in `sysmlio.views`.
#[derive(Clone, Copy)]
pub struct Metaclass(pub Class);

impl FromPyObject<'_, '_> for Metaclass {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let name = if let Ok(name) = object.cast::<PyString>() {
            name.to_owned()
        } else if let Ok(view) = object.cast::<PyType>() {
            view.name()?
        } else {
            return Err(PyTypeError::new_err(
                "expected the name of a metaclass, or a class of sysmlio.views",
            ));
        };
        name.to_str()?.parse().map(Self).or_raise()
    }
}

/// For each metaclass, itself and all of its supertypes.
#[pyfunction]
pub fn ancestors() -> BTreeMap<&'static str, Vec<&'static str>> {
    let mut ancestors_by_class = BTreeMap::new();
    for &class in Class::ALL {
        let ancestors = Class::ALL
            .iter()
            .filter(|&&candidate| class.is_a(candidate));
        let names = ancestors.map(|ancestor| ancestor.name()).collect();
        ancestors_by_class.insert(class.name(), names);
    }
    ancestors_by_class
}

pub fn snake_case(name: &str) -> String {
    let mut snake = String::new();
    for letter in name.chars() {
        if letter.is_ascii_uppercase() {
            snake.push('_');
        }
        snake.push(letter.to_ascii_lowercase());
    }
    snake
}

/// The property with this name in snake case.
pub fn snake_case_property(name: &str) -> Option<Property> {
    static BY_SNAKE_CASE: LazyLock<HashMap<String, Property>> = LazyLock::new(|| {
        Property::ALL
            .iter()
            .map(|&property| (snake_case(property.name()), property))
            .collect()
    });
    BY_SNAKE_CASE.get(name).copied()
}

/// The property with this name, in snake case or as files spell it.
pub fn property(name: &str) -> Option<Property> {
    snake_case_property(name).or_else(|| Property::from_name(name))
}

/// The error for a name that is not a property of a metaclass. It suggests one of the properties
/// for which `class_has` is true.
pub fn unknown_property(
    name: &str,
    class_name: &str,
    class_has: impl Fn(Property) -> bool,
) -> PyErr {
    let mut attributes = Vec::new();
    for &property in Property::ALL {
        if class_has(property) {
            attributes.push(snake_case(property.name()));
        }
    }
    let hint = did_you_mean(name, &attributes);
    UnknownNameError::new_err(safe(format!(
        "`{name}` is not a property of {class_name}{hint}"
    )))
}

/// The end of a message about a misspelt name, such as "; did you mean `owner`?". It is empty if no
/// attribute is near.
pub fn did_you_mean(name: &str, attributes: &[String]) -> String {
    match sysmlio::suggest(&snake_case(name), attributes.iter().map(String::as_str)) {
        Some(attribute) => format!("; did you mean `{attribute}`?"),
        None => String::new(),
    }
}
