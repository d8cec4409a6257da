//! From the library's values to Python's.

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyAttributeError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyList;
use sysmlio::{Reference, References, Value};

use crate::element::{Element, OwnedId};
use crate::error::safe;
use crate::model::Model;

pub fn to_python<'py>(model: &Bound<'py, Model>, value: Value<'_>) -> PyResult<Bound<'py, PyAny>> {
    match value {
        Value::Reference(own) => reference(model, own),
        Value::References(own) => references(model, own).map(Bound::into_any),
        other => plain(model.py(), other),
    }
}

/// A value that is no reference.
pub fn plain<'py>(py: Python<'py>, value: Value<'_>) -> PyResult<Bound<'py, PyAny>> {
    match value {
        Value::Null => Ok(py.None().into_bound(py)),
        Value::Boolean(boolean) => boolean.into_bound_py_any(py),
        Value::Integer(integer) => integer.into_bound_py_any(py),
        Value::Real(real) => real.into_bound_py_any(py),
        Value::Text(text) => text.into_bound_py_any(py),
        Value::Texts(texts) => texts.into_bound_py_any(py),
        Value::Digits(digits) => {
            let number = |module, class| py.import(module)?.call_method1(class, (digits,));
            number("builtins", "int")
                .or_else(|_| number("decimal", "Decimal"))
                .or_else(|_| digits.into_bound_py_any(py))
        }
        other => from_json(py, &other.to_json()),
    }
}

pub fn references<'py>(
    model: &Bound<'py, Model>,
    references: References<'_>,
) -> PyResult<Bound<'py, PyList>> {
    PyList::new(
        model.py(),
        references
            .map(|own| reference(model, own))
            .collect::<PyResult<Vec<_>>>()?,
    )
}

fn reference<'py>(
    model: &Bound<'py, Model>,
    reference: Reference<'_>,
) -> PyResult<Bound<'py, PyAny>> {
    match (reference.element(), reference.id()) {
        (Some(element), _) => Element::new(model, element).into_bound_py_any(model.py()),
        (_, id) => UnresolvedReference(id.map(Into::into).ok_or_else(|| reference.name()))
            .into_bound_py_any(model.py()),
    }
}

pub fn from_json<'py>(py: Python<'py>, json: &str) -> PyResult<Bound<'py, PyAny>> {
    static LOADS: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    LOADS.import(py, "json", "loads")?.call1((json,))
}

pub fn not_available(py: Python<'_>) -> PyResult<Bound<'_, PyAny>> {
    static MARK: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    MARK.import(py, "sysmlio._errors", "NOT_AVAILABLE").cloned()
}

/// A reference to an element that the model lacks, such as one of the standard library.
#[pyclass(frozen, eq, hash, module = "sysmlio")]
#[derive(PartialEq, Hash)]
pub struct UnresolvedReference(
    /// Its id, or else its text.
    pub Result<OwnedId, String>,
);

#[pymethods]
impl UnresolvedReference {
    /// The id that it names. A reference by name alone has none.
    #[getter]
    fn id(&self) -> Option<String> {
        self.0.as_ref().ok().map(|id| id.borrowed().to_string())
    }

    /// Tells it from an `Element`.
    #[getter]
    fn is_resolved(&self) -> bool {
        false
    }

    /// Its qualified name in the standard library.
    #[getter]
    fn library_name(&self) -> Option<&'static str> {
        sysmlio::library::name(self.0.as_ref().ok()?.borrowed())
    }

    /// Its library name, or else its id.
    #[getter]
    fn display_name(&self) -> String {
        match &self.0 {
            Ok(id) => self
                .library_name()
                .map_or_else(|| id.borrowed().to_string(), Into::into),
            Err(text) => text.clone(),
        }
    }

    fn __getattr__(&self, name: &str) -> PyResult<()> {
        Err(PyAttributeError::new_err(safe(format!(
            "{} is not in the model, so it has no `{name}`; use `display_name`, or also load the file that holds it",
            self.display_name()
        ))))
    }

    fn __repr__(&self) -> String {
        safe(format!("<UnresolvedReference {}>", self.display_name()))
    }
}
