//! `Model.table`: the library's [`Table`] as a dict of columns for a data frame.
//!
//! Invariant: apart from `None`, all cells of a column have one Python type, and no number loses
//! precision.

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList};
use sysmlio::{Class, Error, NotAvailable, Reference, Table, Value};

use crate::error::OrRaise;
use crate::value::plain;

const DEFAULT_COLUMNS: [&str; 5] = ["id", "class_name", "name", "qualified_name", "owner"];
/// A float holds every whole number up to this size exactly.
const EXACT_IN_FLOAT: u64 = 1 << 53;

type Cell<'m> = Result<Value<'m>, NotAvailable>;

/// The Python type of a column's cells.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Boolean,
    Integer,
    Real,
    List,
    Text,
}

impl Kind {
    /// The kind of one cell. Null has none, because it fits into any column.
    fn of(cell: &Cell<'_>) -> Option<Self> {
        match cell {
            Ok(Value::Null) => None,
            Ok(Value::Boolean(_)) => Some(Self::Boolean),
            Ok(Value::Integer(_)) => Some(Self::Integer),
            Ok(Value::Real(_)) => Some(Self::Real),
            Ok(Value::Texts(_) | Value::References(_) | Value::List(_)) => Some(Self::List),
            _ => Some(Self::Text),
        }
    }

    /// The kind that can hold the values of both.
    fn merge(self, other: Self) -> Self {
        match (self, other) {
            (Self::Integer, Self::Real) | (Self::Real, Self::Integer) => Self::Real,
            _ if self == other => self,
            _ => Self::Text,
        }
    }
}

pub fn columns<'py>(
    py: Python<'py>,
    model: &sysmlio::Model,
    class: Class,
    titles: Option<Vec<String>>,
) -> PyResult<Bound<'py, PyDict>> {
    let table = PyDict::new(py);
    for title in titles.unwrap_or_else(|| DEFAULT_COLUMNS.map(Into::into).into()) {
        let key = match &*title {
            "id" => "@id",
            "class_name" => "@type",
            other => other,
        };
        let cells = py
            .detach(|| cells_of_column(model, class, key))
            .or_raise()?;
        let kind = common_kind(&cells);
        let column = cells
            .into_iter()
            .map(|cell| convert(py, cell, kind))
            .collect::<PyResult<Vec<_>>>()?;
        table.set_item(&title, PyList::new(py, column)?)?;
    }
    Ok(table)
}

fn cells_of_column<'m>(
    model: &'m sysmlio::Model,
    class: Class,
    key: &str,
) -> Result<Vec<Cell<'m>>, Error> {
    let table = Table::new(model, class, &[key])?;
    Ok(table.rows().flatten().collect())
}

fn common_kind(cells: &[Cell<'_>]) -> Kind {
    match cells.iter().filter_map(Kind::of).reduce(Kind::merge) {
        Some(Kind::Real) if cells.iter().any(is_too_large_for_float) => Kind::Text,
        Some(kind) => kind,
        None => Kind::Text,
    }
}

fn is_too_large_for_float(cell: &Cell<'_>) -> bool {
    matches!(cell, Ok(Value::Integer(integer)) if integer.unsigned_abs() > EXACT_IN_FLOAT)
}

fn convert<'py>(py: Python<'py>, cell: Cell<'_>, kind: Kind) -> PyResult<Bound<'py, PyAny>> {
    match (cell, kind) {
        (Err(_), _) => "(not available)".into_bound_py_any(py),
        (Ok(value @ (Value::Null | Value::Text(_))), _) => plain(py, value),
        (Ok(value), Kind::Text) => value.to_string().into_bound_py_any(py),
        (Ok(Value::Integer(integer)), Kind::Real) => (integer as f64).into_bound_py_any(py),
        (Ok(Value::References(references)), _) => references
            .map(Reference::name)
            .collect::<Vec<_>>()
            .into_bound_py_any(py),
        (Ok(Value::List(items)), _) => {
            let items = items.into_iter().map(|item| match item {
                Value::Reference(reference) => reference.name().into_bound_py_any(py),
                other => plain(py, other),
            });
            items.collect::<PyResult<Vec<_>>>()?.into_bound_py_any(py)
        }
        (Ok(value), _) => plain(py, value),
    }
}
