//! Reading and writing while the interpreter runs other threads. Python's exceptions travel inside `io::Error`.

use std::io::{self, Read, Write};
use std::time::{Duration, Instant};

use pyo3::exceptions::{PyBlockingIOError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::{PyBytes, PyString};

/// Taking the GIL can mean waiting for another thread, so it is done only this often.
pub const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

/// Runs Python's signal handlers, of which the one for Ctrl-C raises `KeyboardInterrupt`.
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

    /// For a pipe, which could block for ever with a signal pending.
    pub fn always_checking(inner: T) -> Self {
        Self {
            interval: Duration::ZERO,
            ..Self::new(inner)
        }
    }

    pub fn step<R>(&mut self, step: impl FnOnce(&mut T) -> io::Result<R>) -> io::Result<R> {
        if self.last_check.elapsed() >= self.interval {
            handle_signals()?;
            self.last_check = Instant::now();
        }
        match step(&mut self.inner) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {
                handle_signals().and(Err(error))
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
        if !file.hasattr("write")?
            || file.is_instance(&file.py().import("io")?.getattr("TextIOBase")?)?
        {
            return Err(PyTypeError::new_err(
                "expected a file that is open in binary mode, as by open(path, 'wb')",
            ));
        }
        Ok(Self(file.clone().unbind()))
    }

    fn with<T>(&self, call: impl FnOnce(&Bound<'_, PyAny>) -> PyResult<T>) -> io::Result<T> {
        Python::attach(|py| py.check_signals().and_then(|()| call(self.0.bind(py))))
            .map_err(io::Error::other)
    }
}

impl Read for FileObject {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.with(|file| {
            let chunk = file.call_method1("read", (buffer.len(),))?;
            if chunk.is_instance_of::<PyString>() {
                return Err(PyTypeError::new_err(
                    "the file gives text; open it in binary mode, as by open(path, 'rb')",
                ));
            }
            let chunk: PyBackedBytes = chunk.extract()?;
            let room = buffer.get_mut(..chunk.len());
            room.ok_or_else(|| {
                PyValueError::new_err("read() gave more bytes than were asked for")
            })?
            .copy_from_slice(&chunk);
            Ok(chunk.len())
        })
    }
}

impl Write for FileObject {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.with(|file| {
            match file
                .call_method1("write", (PyBytes::new(file.py(), bytes),))?
                .extract::<usize>()
            {
                Ok(written) => Ok(written.min(bytes.len())),
                // From a raw file, None means that nothing was written. Many other objects just return nothing.
                Err(_) if file.is_instance(&file.py().import("io")?.getattr("RawIOBase")?)? => Err(
                    PyBlockingIOError::new_err("the file does not block, and is full"),
                ),
                Err(_) => Ok(bytes.len()),
            }
        })
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
