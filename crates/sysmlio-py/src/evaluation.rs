//! The results of `Model.eval` and `Model.report`.

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyIterator, PyList};
use sysmlio::ReportOptions;

use crate::error::{OrRaise, safe};
use crate::html;
use crate::value::{from_json, plain};

/// The value of a feature, or the reason why it has none.
#[pyclass(frozen, eq, module = "sysmlio")]
#[derive(PartialEq)]
pub struct Evaluation(pub sysmlio::Evaluation);

#[pymethods]
impl Evaluation {
    /// A number, a boolean, a string, or a list for a sequence. The literal of an enumeration is its name. It is None
    /// for `null`, and where there is a `reason`.
    #[getter]
    fn value<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        plain(py, self.0.value().clone())
    }

    /// Such as `kg`, or None. A sequence with several units has a list.
    #[getter]
    fn unit<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        plain(py, self.0.unit().clone())
    }

    /// Why there is no value, if there is none.
    #[getter]
    fn reason(&self) -> Option<&str> {
        self.0.reason()
    }

    /// The form that `sysmlio eval --json` prints.
    fn to_dict<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        from_json(py, &self.0.to_json())
    }

    fn __str__(&self) -> String {
        safe(self.0.to_string())
    }

    fn __repr__(&self) -> String {
        let opening = if self.0.reason().is_some() {
            "without a value: "
        } else {
            ""
        };
        safe(format!("<Evaluation {opening}{}>", self.0))
    }
}

/// An argument that is one name or several.
#[derive(FromPyObject)]
pub enum Names {
    One(String),
    Several(Vec<String>),
}

impl Names {
    pub fn all(names: Option<Self>) -> Vec<String> {
        match names {
            Some(Self::One(name)) => vec![name],
            Some(Self::Several(names)) => names,
            None => Vec::new(),
        }
    }
}

pub fn report_options(
    kind: &str,
    root: Option<String>,
    attribute: Option<Names>,
    sum: Option<Names>,
    unsatisfied: bool,
) -> PyResult<ReportOptions> {
    let mut options = ReportOptions::new(kind.parse().or_raise()?).unsatisfied(unsatisfied);
    options = root.into_iter().fold(options, ReportOptions::root);
    options = Names::all(attribute)
        .into_iter()
        .fold(options, ReportOptions::attribute);
    Ok(Names::all(sum)
        .into_iter()
        .fold(options, ReportOptions::sum))
}

/// The result of `Model.report`. A loop over it gives its rows, and it prints as a table.
#[pyclass(frozen, module = "sysmlio")]
pub struct Listing(pub sysmlio::Listing);

#[pymethods]
impl Listing {
    /// The names of the columns.
    #[getter]
    fn columns(&self) -> Vec<&str> {
        self.0.columns().collect()
    }

    /// A dict for each row, as `pandas.DataFrame` takes them.
    #[getter]
    fn rows<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        let rows = PyList::empty(py);
        for cells in self.0.rows() {
            let row = PyDict::new(py);
            for (column, cell) in self.0.columns().zip(cells) {
                row.set_item(column, plain(py, cell.clone())?)?;
            }
            rows.append(row)?;
        }
        Ok(rows)
    }

    /// For each `sum`, its total for each root.
    #[getter]
    fn totals(&self) -> Vec<Total> {
        self.0.totals().iter().cloned().map(Total).collect()
    }

    /// What a reader should know of the rows, such as that a missing element may hide some.
    #[getter]
    fn notes(&self) -> Vec<String> {
        self.0.notes().to_vec()
    }

    /// A dict with `columns`, `rows`, `totals`, `notes`, `links`, `csv` and `text`.
    fn to_dict<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        from_json(py, &self.0.to_json())
    }

    fn __len__(&self) -> usize {
        self.0.rows().len()
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyIterator>> {
        self.rows(py)?.try_iter()
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        safe(format!(
            "<Listing rows={} columns={}>",
            self.__len__(),
            self.columns().join(",")
        ))
    }

    fn _repr_html_(&self) -> String {
        let totals = self.0.totals().iter().map(ToString::to_string);
        let notes = self
            .0
            .notes()
            .iter()
            .map(|note| safe(format!("note: {note}")));
        let footer: String = totals.chain(notes).map(|text| html::block(&text)).collect();
        html::table(&self.columns(), self.0.rows()) + &footer
    }
}

/// The sum of one attribute over the parts of one root.
#[pyclass(frozen, module = "sysmlio")]
pub struct Total(sysmlio::Total);

#[pymethods]
impl Total {
    /// The name of the attribute.
    #[getter]
    fn attribute(&self) -> &str {
        self.0.attribute()
    }

    /// The path of the root.
    #[getter]
    fn root(&self) -> &str {
        self.0.root()
    }

    /// The sum of the values that there are, or None if there is a `reason`.
    #[getter]
    fn value<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        plain(py, self.0.value().clone())
    }

    /// Such as `kg`, or None.
    #[getter]
    fn unit<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        plain(py, self.0.unit().clone())
    }

    /// Why there is no sum, if there is none.
    #[getter]
    fn reason(&self) -> Option<&str> {
        self.0.reason()
    }

    /// The paths of the parts that the sum leaves out, because they have no value or no fixed quantity.
    #[getter]
    fn lacking(&self) -> Vec<String> {
        self.0.lacking().to_vec()
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        format!("<{}>", self.0.to_string().replace("\n ", ""))
    }
}
