//! One descriptor on `Element` for each property. Python finds these much faster than it falls back to `__getattr__`.

use pyo3::exceptions::PyAttributeError;
use pyo3::prelude::*;
use sysmlio::Property;

use crate::element::Element;
use crate::error::{NotAvailableError, safe};
use crate::names::snake_case;
use crate::value::to_python;

/// A property of the metamodel.
#[pyclass(frozen, module = "sysmlio")]
struct Accessor(Property);

pub fn install(py: Python<'_>) -> PyResult<()> {
    let class = py.get_type::<Element>();
    Property::ALL
        .iter()
        .try_for_each(|&property| class.setattr(snake_case(property.name()), Accessor(property)))
}

#[pymethods]
impl Accessor {
    fn __get__<'py>(
        slf: &Bound<'py, Self>,
        instance: Option<&Bound<'py, Element>>,
        _class: Option<&Bound<'py, PyAny>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (Some(instance), property) = (instance, slf.get().0) else {
            return Ok(slf.clone().into_any());
        };
        instance
            .get()
            .read(slf.py(), |model, element| match element.get(property) {
                Ok(value) => to_python(model, value),
                Err(_) if element.has(property) => Err(not_available(slf.py(), element, property)?),
                // `Element.__getattr__` is called next, and words the error.
                Err(_) => Err(PyAttributeError::new_err(())),
            })
    }
}

fn not_available(
    py: Python<'_>,
    element: sysmlio::Element<'_>,
    property: Property,
) -> PyResult<PyErr> {
    let error = NotAvailableError::new_err(safe(format!(
        "`{}` of {} is not available: it is neither in the input nor computable from it",
        snake_case(property.name()),
        element.display_name(),
    )));
    error
        .value(py)
        .setattr("element", element.id().map(|id| id.to_string()))?;
    error.value(py).setattr("property", property.name())?;
    Ok(error)
}
