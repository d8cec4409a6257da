//! From the library's errors to Python's exceptions.

use pyo3::exceptions::{PyMemoryError, PyOSError};
use pyo3::prelude::*;
use pyo3::{import_exception, types::PyType};
use sysmlio::{Error, ErrorKind, printable};

import_exception!(sysmlio._errors, EditError);
import_exception!(sysmlio._errors, IncompleteModelWarning);
import_exception!(sysmlio._errors, NotAvailableError);
import_exception!(sysmlio._errors, ReadError);
import_exception!(sysmlio._errors, RemovedElementError);
import_exception!(sysmlio._errors, ServerError);
import_exception!(sysmlio._errors, UnknownNameError);

pub trait OrRaise<T> {
    fn or_raise(self) -> PyResult<T>;
}

impl<T> OrRaise<T> for Result<T, Error> {
    fn or_raise(self) -> PyResult<T> {
        self.map_err(|error| {
            Python::attach(|py| exception(py, &error).unwrap_or_else(|failure| failure))
        })
    }
}

/// A message that is safe to print, whatever text went into it.
pub fn safe(message: impl AsRef<str>) -> String {
    printable(message.as_ref()).to_string()
}

fn exception(py: Python<'_>, error: &Error) -> PyResult<PyErr> {
    let family: Bound<'_, PyType> = match error.kind() {
        ErrorKind::Io => return Ok(system_error(py, error)),
        ErrorKind::OutOfMemory => return Ok(PyMemoryError::new_err(error.to_string())),
        ErrorKind::UnknownName => py.get_type::<UnknownNameError>(),
        ErrorKind::InvalidEdit => py.get_type::<EditError>(),
        ErrorKind::Server => py.get_type::<ServerError>(),
        _ => py.get_type::<ReadError>(),
    };
    let exception = family.call1((error.to_string(),))?;
    let texts = [
        ("kind", Some(error.kind().code())),
        ("input", error.input()),
        ("excerpt", error.excerpt()),
        ("element", error.element()),
        ("property", error.property()),
    ];
    texts
        .into_iter()
        .try_for_each(|(name, text)| exception.setattr(name, text))?;
    let numbers = [
        ("offset", error.offset()),
        ("line", error.line()),
        ("column", error.column()),
    ];
    numbers
        .into_iter()
        .try_for_each(|(name, number)| exception.setattr(name, number))?;
    Ok(PyErr::from_value(exception))
}

/// What a file object or a signal handler raised, or else what `open` would raise.
fn system_error(py: Python<'_>, error: &Error) -> PyErr {
    let Some(cause) = error.io_error() else {
        return PyOSError::new_err(error.to_string());
    };
    if let Some(raised) = cause
        .get_ref()
        .and_then(|inner| inner.downcast_ref::<PyErr>())
    {
        return raised.clone_ref(py);
    }
    let Some(code) = cause.raw_os_error() else {
        return std::io::Error::new(cause.kind(), error.to_string()).into();
    };
    let text = error
        .message()
        .trim_end_matches(&format!(" (os error {code})"))
        .to_owned();
    PyOSError::new_err((
        code,
        text,
        error.input().map(str::to_owned),
        cfg!(windows).then_some(code),
    ))
}
