//! One descriptor on `Element` for each property of the metamodel.
//!
//! Python finds a descriptor much faster than it falls back to `__getattr__`.
//!
//! Invariant: a value that is not available raises `NotAvailableError` and never `AttributeError`,
//! so that `getattr` with a default cannot make it look empty.

use pyo3::exceptions::PyAttributeError;
use pyo3::prelude::*;
use sysmlio::{NotAvailable, Property};

use crate::element::Element;
use crate::error::{NotAvailableError, safe};
use crate::names::snake_case;
use crate::value::to_python;

/// A property of the metamodel.
#[pyclass(frozen, module = "sysmlio")]
struct Accessor {
    property: Property,
}

pub fn install(py: Python<'_>) -> PyResult<()> {
    let class = py.get_type::<Element>();
    for &property in Property::ALL {
        class.setattr(snake_case(property.name()), Accessor { property })?;
    }
    Ok(())
}

#[pymethods]
impl Accessor {
    fn __get__<'py>(
        slf: &Bound<'py, Self>,
        instance: Option<&Bound<'py, Element>>,
        _class: Option<&Bound<'py, PyAny>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        // There is no instance when the attribute is read from the class itself.
        let Some(instance) = instance else {
            return Ok(slf.clone().into_any());
        };
        let py = slf.py();
        let property = slf.get().property;
        instance
            .get()
            .read(py, |model, element| match element.get(property) {
                Ok(value) => to_python(model, value),
                Err(cause) if element.has(property) => {
                    Err(not_available_error(py, element, property, &cause)?)
                }
                // Python calls `Element.__getattr__` next, which raises an error with a message.
                Err(_) => Err(PyAttributeError::new_err(())),
            })
    }
}

fn not_available_error(
    py: Python<'_>,
    element: sysmlio::Element<'_>,
    property: Property,
    cause: &NotAvailable,
) -> PyResult<PyErr> {
    let error = NotAvailableError::new_err(safe(format!(
        "`{}` of {} is not available: {}",
        snake_case(property.name()),
        element.display_name(),
        cause.reason(),
    )));
    let exception = error.value(py);
    exception.setattr("element", element.id().map(|id| id.to_string()))?;
    exception.setattr("property", property.name())?;
    exception.setattr("missing", cause.missing().map(|id| id.to_string()))?;
    Ok(error)
}
