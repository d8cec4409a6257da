//! The names of metaclasses and properties, as Python spells them.

use std::collections::{BTreeMap, HashMap};
use std::sync::LazyLock;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyString, PyType};
use sysmlio::{Class, Property};

use crate::error::OrRaise;

const LEAST_SIMILARITY: f64 = 0.8;

/// A metaclass as an argument: its name, or its class in `sysmlio.views`.
#[derive(Clone, Copy)]
pub struct Metaclass(pub Class);

impl FromPyObject<'_, '_> for Metaclass {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let name = match (object.cast::<PyString>(), object.cast::<PyType>()) {
            (Ok(name), _) => name.to_owned(),
            (_, Ok(view)) => view.name()?,
            _ => {
                return Err(PyTypeError::new_err(
                    "expected the name of a metaclass, or a class of sysmlio.views",
                ));
            }
        };
        name.to_str()?.parse().map(Self).or_raise()
    }
}

/// For each metaclass, itself and all of its supertypes.
#[pyfunction]
pub fn ancestors() -> BTreeMap<&'static str, Vec<&'static str>> {
    let above = |class: Class| {
        Class::ALL
            .iter()
            .filter(|&&own| class.is_a(own))
            .map(|own| own.name())
            .collect()
    };
    Class::ALL
        .iter()
        .map(|&class| (class.name(), above(class)))
        .collect()
}

pub fn snake_case(name: &str) -> String {
    let mut snake = String::new();
    for letter in name.chars() {
        snake.extend(letter.is_ascii_uppercase().then_some('_'));
        snake.push(letter.to_ascii_lowercase());
    }
    snake
}

/// The property with this name, in snake case or as files spell it.
pub fn property(name: &str) -> Option<Property> {
    static BY_SNAKE_CASE: LazyLock<HashMap<String, Property>> = LazyLock::new(|| {
        Property::ALL
            .iter()
            .map(|&own| (snake_case(own.name()), own))
            .collect()
    });
    BY_SNAKE_CASE
        .get(name)
        .copied()
        .or_else(|| Property::from_name(name))
}

/// The attributes for the properties that pass `has`.
pub fn attributes(has: impl Fn(Property) -> bool) -> impl Iterator<Item = String> {
    Property::ALL
        .iter()
        .filter(move |&&own| has(own))
        .map(|own| snake_case(own.name()))
}

/// The end of a message about a misspelt name, or nothing.
pub fn suggestion(name: &str, candidates: impl IntoIterator<Item = String>) -> String {
    let name = snake_case(name);
    let scored = candidates
        .into_iter()
        .map(|candidate| (strsim::jaro(&name, &candidate), candidate));
    let best = scored
        .filter(|(score, _)| *score > LEAST_SIMILARITY)
        .max_by(|a, b| a.0.total_cmp(&b.0));
    best.map(|(_, candidate)| format!("; did you mean `{candidate}`?"))
        .unwrap_or_default()
}
