//! Readers and writers for use while the GIL is released.
//!
//! Invariant: Ctrl-C can stop each of them. An exception of Python's travels through the library
//! inside an `io::Error`, and [`crate::error`] takes it out again.

use std::io::{self, Read, Write};
use std::time::{Duration, Instant};

use pyo3::exceptions::{PyBlockingIOError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::{PyBytes, PyString};

/// How often to check for signals. A check takes the GIL, which can mean waiting for another
/// thread.
pub const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

/// Runs Python's signal handlers. The one for Ctrl-C raises `KeyboardInterrupt`.
fn handle_signals() -> io::Result<()> {
    Python::attach(|py| py.check_signals()).map_err(io::Error::other)
}

/// A reader or writer that Ctrl-C stops.
pub struct Interruptible<T> {
    inner: T,
    interval: Duration,
    last_check: Instant,
}

impl<T> Interruptible<T> {
    pub fn new(inner: T) -> Self {
        Self {
            inner,
            interval: SIGNAL_INTERVAL,
            last_check: Instant::now(),
        }
    }

    /// Checks before every step. This is for a pipe, which could otherwise block for ever while a
    /// signal is pending.
    pub fn always_checking(inner: T) -> Self {
        Self {
            interval: Duration::ZERO,
            ..Self::new(inner)
        }
    }

    /// Runs `step` on the inner value, after handling signals if a check is due.
    pub fn step<R>(&mut self, step: impl FnOnce(&mut T) -> io::Result<R>) -> io::Result<R> {
        if self.last_check.elapsed() >= self.interval {
            handle_signals()?;
            self.last_check = Instant::now();
        }
        match step(&mut self.inner) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {
                handle_signals()?;
                Err(error)
            }
            result => result,
        }
    }
}

impl<R: Read> Read for Interruptible<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.step(|inner| inner.read(buffer))
    }
}

impl<W: Write> Write for Interruptible<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.step(|inner| inner.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush()
    }
}

/// A binary file object of Python's.
pub struct FileObject(pub Py<PyAny>);

impl FileObject {
    pub fn for_writing(file: &Bound<'_, PyAny>) -> PyResult<Self> {
        let text_file_class = file.py().import("io")?.getattr("TextIOBase")?;
        if !file.hasattr("write")? || file.is_instance(&text_file_class)? {
            return Err(PyTypeError::new_err(
                "expected a file that is open in binary mode, as by open(path, 'wb')",
            ));
        }
        Ok(Self(file.clone().unbind()))
    }

    /// Takes the GIL, handles signals, and runs `call` on the file.
    fn with_file<T>(&self, call: impl FnOnce(&Bound<'_, PyAny>) -> PyResult<T>) -> io::Result<T> {
        let result = Python::attach(|py| {
            py.check_signals()?;
            call(self.0.bind(py))
        });
        result.map_err(io::Error::other)
    }
}

impl Read for FileObject {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.with_file(|file| {
            let chunk = file.call_method1("read", (buffer.len(),))?;
            if chunk.is_instance_of::<PyString>() {
                return Err(PyTypeError::new_err(
                    "the file gives text; open it in binary mode, as by open(path, 'rb')",
                ));
            }
            let chunk: PyBackedBytes = chunk.extract()?;
            let Some(destination) = buffer.get_mut(..chunk.len()) else {
                return Err(PyValueError::new_err(
                    "read() gave more bytes than were asked for",
                ));
            };
            destination.copy_from_slice(&chunk);
            Ok(chunk.len())
        })
    }
}

impl Write for FileObject {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.with_file(|file| {
            let py = file.py();
            let result = file.call_method1("write", (PyBytes::new(py, bytes),))?;
            if let Ok(written) = result.extract::<usize>() {
                return Ok(written.min(bytes.len()));
            }
            // A raw file returns None if it wrote nothing. Many other objects write everything and
            // return no count.
            if file.is_instance(&py.import("io")?.getattr("RawIOBase")?)? {
                return Err(PyBlockingIOError::new_err(
                    "the file is non-blocking, and cannot take more data now",
                ));
            }
            Ok(bytes.len())
        })
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
