//! `diff` and its results.

use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::PyList;
use sysmlio::{Matching, WriteOptions};

use crate::element::Element;
use crate::error::{OrRaise, safe};
use crate::io::FileObject;
use crate::model::Model;
use crate::value::{from_json, to_python};

/// What `new` adds, removes and changes. `match="name"` pairs elements by qualified name, and not by id.
#[pyfunction]
#[pyo3(signature = (old, new, *, r#match="id"))]
pub fn diff(old: &Bound<'_, Model>, new: &Bound<'_, Model>, r#match: &str) -> PyResult<Diff> {
    let (py, matching) = (old.py(), r#match.parse().or_raise()?);
    let states = [old.get().state(), new.get().state()];
    let found = py.detach(|| sysmlio::Diff::new(&states[0], &states[1], matching));
    let property = |own: &sysmlio::PropertyChange| {
        let (before, after) = (
            to_python(old, own.before().clone())?,
            to_python(new, own.after().clone())?,
        );
        Ok(PropertyChange {
            name: own.name().into(),
            before: before.unbind(),
            after: after.unbind(),
        })
    };
    let change = |own: &sysmlio::Change| {
        Ok(Change {
            before: Py::new(py, Element::new(old, own.before()))?,
            after: Py::new(py, Element::new(new, own.after()))?,
            properties: PyList::new(
                py,
                own.properties()
                    .iter()
                    .map(property)
                    .collect::<PyResult<Vec<_>>>()?,
            )?
            .unbind(),
        })
    };
    Ok(Diff {
        added: PyList::new(py, Element::list(new, found.added().iter().copied()))?.unbind(),
        removed: PyList::new(py, Element::list(old, found.removed().iter().copied()))?.unbind(),
        changed: PyList::new(
            py,
            found
                .changed()
                .iter()
                .map(change)
                .collect::<PyResult<Vec<_>>>()?,
        )?
        .unbind(),
        is_empty: found.is_empty(),
        matching,
        states,
    })
}

/// The difference between two models. It is true if there is any.
#[pyclass(frozen, module = "sysmlio")]
pub struct Diff {
    /// The elements that only the new model has.
    #[pyo3(get)]
    added: Py<PyList>,
    /// The elements that only the old model has.
    #[pyo3(get)]
    removed: Py<PyList>,
    /// A `Change` for each element whose values differ.
    #[pyo3(get)]
    changed: Py<PyList>,
    is_empty: bool,
    matching: Matching,
    /// The models as they were compared. The library's diff borrows them, so it is made again where it is needed.
    states: [Arc<sysmlio::Model>; 2],
}

impl Diff {
    fn again(&self) -> sysmlio::Diff<'_> {
        sysmlio::Diff::new(&self.states[0], &self.states[1], self.matching)
    }
}

#[pymethods]
impl Diff {
    /// The form that `sysmlio diff --json` prints.
    fn to_dict<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        from_json(py, &py.detach(|| self.again().to_json()))
    }

    /// Writes the commit that turns the old model into the new one to a binary file object, as a server takes it.
    fn write_commit(&self, file: &Bound<'_, PyAny>) -> PyResult<()> {
        let writer = FileObject::for_writing(file)?;
        file.py()
            .detach(|| self.again().write_commit(writer, &WriteOptions::default()))
            .or_raise()
    }

    fn __bool__(&self) -> bool {
        !self.is_empty
    }

    fn __repr__(&self, py: Python<'_>) -> String {
        let [added, removed, changed] =
            [&self.added, &self.removed, &self.changed].map(|list| list.bind(py).len());
        format!("<Diff added={added} removed={removed} changed={changed}>")
    }
}

/// An element that both models have, with different values.
#[pyclass(frozen, get_all, module = "sysmlio")]
pub struct Change {
    /// The element in the old model.
    before: Py<Element>,
    /// The element in the new model.
    after: Py<Element>,
    /// A `PropertyChange` for each value that differs.
    properties: Py<PyList>,
}

#[pymethods]
impl Change {
    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        Ok(format!(
            "<Change of {}: {}>",
            self.after.get().__repr__(),
            self.properties.bind(py).repr()?
        ))
    }
}

/// One value that differs.
#[pyclass(frozen, get_all, module = "sysmlio")]
pub struct PropertyChange {
    /// The key as files spell it, or `@type`.
    name: String,
    /// The value in the old model.
    before: Py<PyAny>,
    /// The value in the new model.
    after: Py<PyAny>,
}

#[pymethods]
impl PropertyChange {
    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        Ok(safe(format!(
            "<{}: {} -> {}>",
            self.name,
            self.before.bind(py).repr()?,
            self.after.bind(py).repr()?
        )))
    }
}
