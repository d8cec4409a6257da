//! Turning the library's errors into Python's exceptions, which python/sysmlio/_errors.py defines.
//!
//! Invariant: the exception is chosen by the error's kind and never by its text. An exception that
//! a signal handler raised during reading or writing comes back unchanged.

use pyo3::exceptions::{PyMemoryError, PyOSError};
use pyo3::import_exception;
use pyo3::prelude::*;
use sysmlio::{Error, ErrorKind, printable};

use crate::exit::run_python;

import_exception!(sysmlio._errors, EditError);
import_exception!(sysmlio._errors, IncompleteModelWarning);
import_exception!(sysmlio._errors, LossWarning);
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
        self.map_err(|error| to_exception(&error))
    }
}

/// Escapes control characters, so that a message is safe to print whatever text went into it.
pub fn safe(message: impl AsRef<str>) -> String {
    printable(message.as_ref()).to_string()
}

/// The exception for `error`. If building it fails, that failure is the exception.
pub fn to_exception(error: &Error) -> PyErr {
    Python::attach(|py| run_python(py, || build_exception(py, error)))
        .unwrap_or_else(|failure| failure)
}

fn build_exception(py: Python<'_>, error: &Error) -> PyResult<PyErr> {
    let class = match error.kind() {
        ErrorKind::Io => return io_exception(py, error),
        ErrorKind::OutOfMemory => return Ok(PyMemoryError::new_err(error.to_string())),
        ErrorKind::UnknownName => py.get_type::<UnknownNameError>(),
        ErrorKind::InvalidEdit => py.get_type::<EditError>(),
        ErrorKind::Server => py.get_type::<ServerError>(),
        _ => py.get_type::<ReadError>(),
    };
    let exception = class.call1((error.to_string(),))?;
    exception.setattr("kind", error.kind().code())?;
    exception.setattr("input", error.input())?;
    exception.setattr("excerpt", error.excerpt())?;
    exception.setattr("element", error.element())?;
    exception.setattr("property", error.property())?;
    exception.setattr("offset", error.offset())?;
    exception.setattr("line", error.line())?;
    exception.setattr("column", error.column())?;
    Ok(PyErr::from_value(exception))
}

/// What a signal handler raised, or else what Python's `open` would raise.
fn io_exception(py: Python<'_>, error: &Error) -> PyResult<PyErr> {
    let Some(cause) = error.io_error() else {
        return Ok(PyOSError::new_err(error.to_string()));
    };
    if let Some(inner) = cause.get_ref()
        && let Some(raised) = inner.downcast_ref::<PyErr>()
    {
        return Ok(raised.clone_ref(py));
    }
    let Some(code) = cause.raw_os_error() else {
        return Ok(std::io::Error::new(cause.kind(), error.to_string()).into());
    };
    // From these arguments `OSError` chooses its subclass, such as `FileNotFoundError`.
    let description = describe_os_error(py, code)?;
    let filename = error.input().map(str::to_owned);
    let windows_code = cfg!(windows).then_some(code);
    Ok(PyOSError::new_err((
        code,
        description,
        filename,
        windows_code,
    )))
}

/// The system's text for an error code. On Windows the code is not an `errno`, so `os.strerror`
/// would misread it.
fn describe_os_error(py: Python<'_>, code: i32) -> PyResult<String> {
    let describe = if cfg!(windows) {
        py.import("ctypes")?.getattr("FormatError")?
    } else {
        py.import("os")?.getattr("strerror")?
    };
    describe.call1((code,))?.extract()
}
