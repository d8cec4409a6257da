//! `diff` and the classes of its result.
//!
//! Invariant: a `Diff` describes the two models as they were when they were compared, whatever
//! edits follow.

use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::PyList;
use sysmlio::{Matching, WriteOptions};

use crate::element::Element;
use crate::error::{OrRaise, safe};
use crate::exit::run_python;
use crate::model::Model;
use crate::report::Finding;
use crate::value::{from_json, to_python};

/// What `new` adds, removes and changes. `match="name"` pairs elements by qualified name, and not
/// by id.
#[pyfunction]
#[pyo3(signature = (old, new, *, r#match="id"))]
pub fn diff(old: &Bound<'_, Model>, new: &Bound<'_, Model>, r#match: &str) -> PyResult<Diff> {
    let py = old.py();
    let matching = r#match.parse().or_raise()?;
    let old_state = old.get().state();
    let new_state = new.get().state();
    let difference = py.detach(|| sysmlio::Diff::new(&old_state, &new_state, matching));

    let added = Element::list(new, difference.added().iter().copied());
    let removed = Element::list(old, difference.removed().iter().copied());
    let changed = PyList::empty(py);
    for change in difference.changed() {
        changed.append(Change::new(old, new, change)?)?;
    }
    Ok(Diff {
        added: PyList::new(py, added)?.unbind(),
        removed: PyList::new(py, removed)?.unbind(),
        changed: changed.unbind(),
        is_empty: difference.is_empty(),
        matching,
        old_state,
        new_state,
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
    old_state: Arc<sysmlio::Model>,
    new_state: Arc<sysmlio::Model>,
}

impl Diff {
    /// The library's diff borrows the models, so it cannot be stored beside them and is computed
    /// again when needed.
    fn recompute(&self) -> sysmlio::Diff<'_> {
        sysmlio::Diff::new(&self.old_state, &self.new_state, self.matching)
    }
}

#[pymethods]
impl Diff {
    /// The form that `sysmlio diff --json` prints.
    fn to_dict<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        from_json(py, &py.detach(|| self.recompute().to_json()))
    }

    /// What `write_commit` writes.
    fn _commit_body(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        let mut body = Vec::new();
        py.detach(|| {
            self.recompute()
                .write_commit(&mut body, &WriteOptions::default())
        })
        .or_raise()?;
        Ok(body)
    }

    /// What a server may refuse in the commit that `write_commit` writes.
    fn commit_warnings(&self, py: Python<'_>) -> PyResult<Vec<Finding>> {
        let warnings = py.detach(|| self.recompute().commit_warnings(&WriteOptions::default()));
        Ok(warnings.or_raise()?.into_iter().map(Finding).collect())
    }

    fn __bool__(&self) -> bool {
        !self.is_empty
    }

    /// The text of `sysmlio diff`.
    fn __str__(&self, py: Python<'_>) -> String {
        py.detach(|| self.recompute().to_string())
    }

    fn _repr_html_(&self, py: Python<'_>) -> String {
        crate::html::block(&self.__str__(py))
    }

    fn __repr__(&self, py: Python<'_>) -> String {
        let added = self.added.bind(py).len();
        let removed = self.removed.bind(py).len();
        let changed = self.changed.bind(py).len();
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

impl Change {
    fn new(
        old: &Bound<'_, Model>,
        new: &Bound<'_, Model>,
        change: &sysmlio::Change,
    ) -> PyResult<Self> {
        let py = old.py();
        let properties = PyList::empty(py);
        for property in change.properties() {
            properties.append(PropertyChange {
                name: property.name().into(),
                before: to_python(old, property.before().clone())?.unbind(),
                after: to_python(new, property.after().clone())?.unbind(),
            })?;
        }
        Ok(Self {
            before: Py::new(py, Element::new(old, change.before()))?,
            after: Py::new(py, Element::new(new, change.after()))?,
            properties: properties.unbind(),
        })
    }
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
        // The `repr` of `NOT_AVAILABLE` is Python code.
        let before = run_python(py, || self.before.bind(py).repr())?;
        let after = run_python(py, || self.after.bind(py).repr())?;
        Ok(safe(format!("<{}: {before} -> {after}>", self.name)))
    }
}
