//! `Finding`, `Occurrence`, `Place` and `Report`: read-only wrappers for the library's results of reading, writing and
//! checking.

use std::ffi::CString;

use pyo3::prelude::*;
use sysmlio::{Severity, WriteOptions};

use crate::error::{LossWarning, OrRaise, safe};
use crate::exit::run_python;
use crate::value::from_json;

/// Issues a `LossWarning` if text, XMI or an archive, written with these options, would not hold all of the model.
pub fn warn_of_losses(
    py: Python<'_>,
    model: &sysmlio::Model,
    options: &WriteOptions,
) -> PyResult<()> {
    if !options.may_lose_values() {
        return Ok(());
    }
    let losses = py.detach(|| model.losses(options)).or_raise()?;
    let mut kinds: Vec<_> = losses.iter().map(|loss| loss.kind().message()).collect();
    kinds.dedup();
    if kinds.is_empty() {
        return Ok(());
    }
    let message = CString::new(format!(
        "{}; `Model.losses` has the details",
        kinds.join("; ")
    ))?;
    run_python(py, || {
        PyErr::warn(py, &py.get_type::<LossWarning>(), &message, 1)
    })
}

/// All occurrences of one kind of problem, for one metaclass and property.
#[pyclass(frozen, eq, module = "sysmlio")]
#[derive(PartialEq)]
pub struct Finding(pub sysmlio::Finding);

#[pymethods]
impl Finding {
    /// A stable name, such as `unresolved-reference` or that of a validation rule.
    #[getter]
    fn code(&self) -> &str {
        self.0.code()
    }

    /// `error` or `warning`, or `note` for a rule that was not checked.
    #[getter]
    fn severity(&self) -> &str {
        self.0.kind().severity().name()
    }

    /// What it means, in words.
    #[getter]
    fn message(&self) -> &str {
        self.0.message()
    }

    /// The metaclass concerned.
    #[getter]
    fn class_name(&self) -> Option<&str> {
        self.0.class()
    }

    /// The key concerned.
    #[getter]
    fn property(&self) -> Option<&str> {
        self.0.property()
    }

    /// How often it occurs.
    #[getter]
    fn count(&self) -> u64 {
        self.0.count()
    }

    /// The ids of the first few elements.
    #[getter]
    fn elements(&self) -> &[String] {
        self.0.elements()
    }

    /// Where the first few stand, for a finding in text.
    #[getter]
    fn places(&self) -> Vec<Place> {
        self.0.places().iter().cloned().map(Place).collect()
    }

    /// The first few elements with their names and places, for a finding of `Model.check`.
    #[getter]
    fn occurrences(&self) -> Vec<Occurrence> {
        self.0
            .occurrences()
            .iter()
            .cloned()
            .map(Occurrence)
            .collect()
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        format!("<Finding {}: {}>", self.code(), self.0)
    }
}

/// One element that a finding is about.
#[pyclass(frozen, eq, module = "sysmlio")]
#[derive(PartialEq)]
pub struct Occurrence(sysmlio::Occurrence);

#[pymethods]
impl Occurrence {
    /// The element's id.
    #[getter]
    fn element(&self) -> Option<&str> {
        self.0.element()
    }

    /// Its qualified name, or that of the nearest element around it that has a name.
    #[getter]
    fn name(&self) -> Option<&str> {
        self.0.name()
    }

    /// What is wrong there and how to mend it, or why a rule was not checked.
    #[getter]
    fn message(&self) -> &str {
        self.0.message()
    }

    /// The statement that declares the element, if that was read from text.
    #[getter]
    fn place(&self) -> Option<Place> {
        self.0.place().cloned().map(Place)
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        format!("<Occurrence {}>", self.0)
    }
}

/// A place in SysML or KerML text.
#[pyclass(frozen, eq, module = "sysmlio")]
#[derive(PartialEq)]
pub struct Place(sysmlio::Place);

#[pymethods]
impl Place {
    /// The name of the file.
    #[getter]
    fn input(&self) -> Option<&str> {
        self.0.input()
    }

    /// The line from 1.
    #[getter]
    fn line(&self) -> u64 {
        self.0.line()
    }

    /// The column from 1, in characters.
    #[getter]
    fn column(&self) -> u64 {
        self.0.column()
    }

    /// What stands there.
    #[getter]
    fn text(&self) -> &str {
        self.0.text()
    }

    /// What may have been meant.
    #[getter]
    fn suggestion(&self) -> Option<&str> {
        self.0.suggestion()
    }

    fn __repr__(&self) -> String {
        safe(format!("<Place {}>", self.0))
    }
}

/// The result of `Model.check`.
#[pyclass(frozen, module = "sysmlio")]
pub struct Report(pub sysmlio::Report);

#[pymethods]
impl Report {
    /// How many occurrences are errors.
    #[getter]
    fn errors(&self) -> u64 {
        self.0.count(Severity::Error)
    }

    /// How many occurrences are warnings.
    #[getter]
    fn warnings(&self) -> u64 {
        self.0.count(Severity::Warning)
    }

    /// How many references lead into the standard library. They do not count as findings.
    #[getter]
    fn library_references(&self) -> u64 {
        self.0.library_references()
    }

    /// The errors, and then the warnings.
    #[getter]
    fn findings(&self) -> Vec<Finding> {
        self.0.findings().iter().cloned().map(Finding).collect()
    }

    /// How often a rule could not be decided, mostly for lack of an element.
    #[getter]
    fn not_checked(&self) -> u64 {
        self.0.count(Severity::Note)
    }

    /// Those rules, each with its elements and the reasons.
    #[getter]
    fn unchecked(&self) -> Vec<Finding> {
        self.0.not_checked().iter().cloned().map(Finding).collect()
    }

    /// What is no finding, but worth knowing: that a file is of an older metamodel, or holds no element.
    #[getter]
    fn notes(&self) -> &[String] {
        self.0.notes()
    }

    /// The text of `sysmlio check --format sarif`. It has the occurrences that are listed, so check with `all=True`.
    fn to_sarif(&self) -> String {
        self.0.to_sarif()
    }

    /// The form that `sysmlio check --json` prints.
    fn to_dict<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        from_json(py, &self.0.to_json())
    }

    fn __str__(&self) -> String {
        format!(
            "{}errors: {}, warnings: {}",
            self.0,
            self.errors(),
            self.warnings()
        )
    }

    fn _repr_html_(&self) -> String {
        crate::html::block(&self.__str__())
    }

    fn __repr__(&self) -> String {
        format!(
            "<Report errors={} warnings={}>",
            self.errors(),
            self.warnings()
        )
    }
}
