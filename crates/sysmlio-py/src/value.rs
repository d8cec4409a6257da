//! Turning the library's values into Python's.
//!
//! Invariant: a reference becomes an `Element` if the model has its target, and otherwise an
//! `UnresolvedReference`. It is never dropped.

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyAttributeError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyList;
use sysmlio::{Id, Reference, References, Value};

use crate::element::Element;
use crate::error::safe;
use crate::exit::run_python;
use crate::id::OwnedId;
use crate::model::Model;

pub fn to_python<'py>(model: &Bound<'py, Model>, value: Value<'_>) -> PyResult<Bound<'py, PyAny>> {
    match value {
        Value::Reference(target) => reference(model, target),
        Value::References(targets) => references(model, targets).map(Bound::into_any),
        other => plain(model.py(), other),
    }
}

/// Converts a value that is not a reference, and so needs no model.
pub fn plain<'py>(py: Python<'py>, value: Value<'_>) -> PyResult<Bound<'py, PyAny>> {
    match value {
        Value::Null => Ok(py.None().into_bound(py)),
        Value::Boolean(boolean) => boolean.into_bound_py_any(py),
        Value::Integer(integer) => integer.into_bound_py_any(py),
        Value::Real(real) => real.into_bound_py_any(py),
        Value::Text(text) => text.into_bound_py_any(py),
        Value::Texts(texts) => texts.into_bound_py_any(py),
        Value::Digits(digits) => large_number(py, digits),
        other => from_json(py, &other.to_json()),
    }
}

/// A number that 64 bits cannot hold becomes an `int` or a `Decimal`. If Python refuses both, it
/// stays text.
fn large_number<'py>(py: Python<'py>, digits: &str) -> PyResult<Bound<'py, PyAny>> {
    let parse_as =
        |module, class| run_python(py, || py.import(module)?.call_method1(class, (digits,)));
    parse_as("builtins", "int")
        .or_else(|_| parse_as("decimal", "Decimal"))
        .or_else(|_| digits.into_bound_py_any(py))
}

pub fn references<'py>(
    model: &Bound<'py, Model>,
    targets: References<'_>,
) -> PyResult<Bound<'py, PyList>> {
    let items = targets
        .map(|target| reference(model, target))
        .collect::<PyResult<Vec<_>>>()?;
    PyList::new(model.py(), items)
}

fn reference<'py>(
    model: &Bound<'py, Model>,
    reference: Reference<'_>,
) -> PyResult<Bound<'py, PyAny>> {
    if let Some(element) = reference.element() {
        return Element::new(model, element).into_bound_py_any(model.py());
    }
    let target = match reference.id() {
        Some(id) => Unresolved::Id(id.into()),
        None => Unresolved::Name(reference.name()),
    };
    UnresolvedReference { target }.into_bound_py_any(model.py())
}

pub fn from_json<'py>(py: Python<'py>, json: &str) -> PyResult<Bound<'py, PyAny>> {
    static LOADS: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    run_python(py, || LOADS.import(py, "json", "loads")?.call1((json,)))
}

/// The constant `sysmlio.NOT_AVAILABLE`.
pub fn not_available(py: Python<'_>) -> PyResult<Bound<'_, PyAny>> {
    static CONSTANT: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    CONSTANT
        .import(py, "sysmlio._errors", "NOT_AVAILABLE")
        .cloned()
}

/// A reference to an element that the model lacks, such as one of the standard library.
#[pyclass(frozen, eq, hash, module = "sysmlio")]
#[derive(PartialEq, Hash)]
pub struct UnresolvedReference {
    pub target: Unresolved,
}

/// How the input named the missing element.
#[derive(PartialEq, Hash)]
pub enum Unresolved {
    Id(OwnedId),
    Name(String),
}

impl Unresolved {
    fn id(&self) -> Option<Id<'_>> {
        match self {
            Self::Id(id) => Some(id.borrowed()),
            Self::Name(_) => None,
        }
    }
}

#[pymethods]
impl UnresolvedReference {
    /// The id that it names. A reference by name alone has none.
    #[getter]
    fn id(&self) -> Option<String> {
        self.target.id().map(|id| id.to_string())
    }

    /// Always false. It is true for an `Element`.
    #[getter]
    fn is_resolved(&self) -> bool {
        false
    }

    /// Its qualified name in the standard library.
    #[getter]
    fn library_name(&self) -> Option<&'static str> {
        sysmlio::library::name(self.target.id()?)
    }

    /// Its library name, or else its id.
    #[getter]
    fn display_name(&self) -> String {
        if let Some(name) = self.library_name() {
            return name.into();
        }
        match &self.target {
            Unresolved::Id(id) => id.borrowed().to_string(),
            Unresolved::Name(name) => name.clone(),
        }
    }

    fn __getattr__(&self, name: &str) -> PyResult<()> {
        let remedy = match self.library_name() {
            Some(_) => "load the model with `implied=True`",
            None => "also load the file that holds it",
        };
        Err(PyAttributeError::new_err(safe(format!(
            "{} is not in the model, so it has no `{name}`; use `display_name`, or {remedy}",
            self.display_name()
        ))))
    }

    fn __repr__(&self) -> String {
        safe(format!("<UnresolvedReference {}>", self.display_name()))
    }
}
