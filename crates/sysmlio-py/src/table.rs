//! A table as a dict of columns, each of one type, as data frames need them.

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList};
use sysmlio::{Class, NotAvailable, Reference, Table, Value};

use crate::error::OrRaise;
use crate::names;
use crate::value::plain;

const DEFAULT_COLUMNS: [&str; 5] = ["id", "class_name", "name", "qualified_name", "owner"];
/// The whole numbers that a float holds exactly.
const EXACT_IN_FLOAT: u64 = 1 << 53;

type Cell<'m> = Result<Value<'m>, NotAvailable>;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Boolean,
    Integer,
    Real,
    List,
    Text,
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
            other => names::property(other).map_or(other, |property| property.name()),
        };
        let cells = py.detach(|| {
            Table::new(model, class, &[key]).map(|own| own.rows().flatten().collect::<Vec<_>>())
        });
        let cells = cells.or_raise()?;
        let kind = common_kind(&cells);
        let column = cells
            .into_iter()
            .map(|cell| convert(py, cell, kind))
            .collect::<PyResult<Vec<_>>>()?;
        table.set_item(&title, PyList::new(py, column)?)?;
    }
    Ok(table)
}

fn common_kind(cells: &[Cell<'_>]) -> Kind {
    let kinds = cells.iter().filter_map(|cell| match cell {
        Ok(Value::Null) => None,
        Ok(Value::Boolean(_)) => Some(Kind::Boolean),
        Ok(Value::Integer(_)) => Some(Kind::Integer),
        Ok(Value::Real(_)) => Some(Kind::Real),
        Ok(Value::Texts(_) | Value::References(_)) => Some(Kind::List),
        _ => Some(Kind::Text),
    });
    let common = kinds.reduce(|a, b| match (a, b) {
        (Kind::Integer, Kind::Real) | (Kind::Real, Kind::Integer) => Kind::Real,
        _ if a == b => a,
        _ => Kind::Text,
    });
    let is_large = |cell: &Cell<'_>| matches!(cell, Ok(Value::Integer(own)) if own.unsigned_abs() > EXACT_IN_FLOAT);
    common
        .filter(|&kind| kind != Kind::Real || !cells.iter().any(is_large))
        .unwrap_or(Kind::Text)
}

fn convert<'py>(py: Python<'py>, cell: Cell<'_>, kind: Kind) -> PyResult<Bound<'py, PyAny>> {
    match (cell, kind) {
        (Err(unknown), _) => format!("({unknown})").into_bound_py_any(py),
        (Ok(value @ (Value::Null | Value::Text(_))), _) => plain(py, value),
        (Ok(value), Kind::Text) => value.to_string().into_bound_py_any(py),
        (Ok(Value::Integer(whole)), Kind::Real) => (whole as f64).into_bound_py_any(py),
        (Ok(Value::References(own)), _) => own
            .map(Reference::name)
            .collect::<Vec<_>>()
            .into_bound_py_any(py),
        (Ok(value), _) => plain(py, value),
    }
}
