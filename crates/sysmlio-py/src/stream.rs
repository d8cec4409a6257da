//! The native half of `iter_elements`, which reads an input a batch of elements at a time.
//!
//! Invariant: it never calls a file object. When it needs the next chunk of one, it returns to
//! Python: see [`crate::exit`].

use std::collections::VecDeque;
use std::io::{self, Read};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use sysmlio::{Error, Stream};

use crate::error::OrRaise;
use crate::load::{GivenLimits, Reader, Source, read_options, with_input_name};
use crate::model::Model;
use crate::report::Finding;

/// What Python has read from a file object, and the stream has not taken yet.
#[derive(Default)]
struct Pending {
    bytes: VecDeque<u8>,
    has_ended: bool,
}

/// A reader that Python fills. While it is empty, it fails with `WouldBlock`.
#[derive(Clone, Default)]
struct Inbox(Arc<Mutex<Pending>>);

impl Inbox {
    fn pending(&self) -> MutexGuard<'_, Pending> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Read for Inbox {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut pending = self.pending();
        if pending.bytes.is_empty() && !pending.has_ended {
            return Err(io::ErrorKind::WouldBlock.into());
        }
        pending.bytes.read(buffer)
    }
}

#[pyclass(name = "_BatchReader", module = "sysmlio._native")]
pub struct BatchReader {
    name: Option<String>,
    /// It is dropped when the input ends or fails, which closes its file.
    stream: Option<Stream<Reader>>,
    /// Only a file object has one.
    inbox: Option<Inbox>,
    /// The warnings that the stream had when it was dropped.
    final_warnings: Vec<sysmlio::Finding>,
}

/// Copies the stream's next batch of elements, so that Python may keep any of them, and moves the
/// stream past them.
fn copy_next_batch(stream: &mut Stream<Reader>) -> Result<Option<sysmlio::Model>, Error> {
    let Some(first) = stream.next_element()? else {
        return Ok(None);
    };
    let batch = first.model().clone();
    for _ in 1..batch.len() {
        stream.next_element()?;
    }
    Ok(Some(batch))
}

impl BatchReader {
    fn is_waiting_for_chunk(&self, error: &Error) -> bool {
        let kind = error.io_error().map(io::Error::kind);
        self.inbox.is_some() && kind == Some(io::ErrorKind::WouldBlock)
    }

    fn close(&mut self) {
        if let Some(stream) = self.stream.take() {
            self.final_warnings = stream.warnings();
        }
    }
}

#[pymethods]
impl BatchReader {
    /// Without a `source`, the input comes through `push`.
    #[new]
    fn new(
        py: Python<'_>,
        source: Option<Source>,
        name: Option<String>,
        skip_derived: bool,
        limits: GivenLimits,
    ) -> PyResult<Self> {
        let mut inbox = None;
        let reader: Reader = match source {
            Some(source) => {
                let opened = py.detach(|| source.open());
                let (reader, _) = with_input_name(opened, name.as_deref()).or_raise()?;
                reader
            }
            None => Box::new(inbox.insert(Inbox::default()).clone()),
        };
        let options = read_options(skip_derived, limits);
        Ok(Self {
            name,
            stream: Some(Stream::with_options(reader, options)),
            inbox,
            final_warnings: Vec::new(),
        })
    }

    /// Takes the next chunk of a file object. An empty one ends the input.
    fn push(&self, chunk: PyBackedBytes) {
        if let Some(inbox) = &self.inbox {
            let mut pending = inbox.pending();
            pending.bytes.extend(&chunk[..]);
            pending.has_ended = chunk.is_empty();
        }
    }

    /// The next few elements. It is None at the end, and when another chunk must be pushed first.
    fn next_batch(&mut self, py: Python<'_>) -> PyResult<Option<Model>> {
        let Some(stream) = &mut self.stream else {
            return Ok(None);
        };
        match py.detach(|| copy_next_batch(stream)) {
            Ok(Some(batch)) => {
                let mut batch = Model::of(batch);
                batch.is_streamed = true;
                Ok(Some(batch))
            }
            Err(error) if self.is_waiting_for_chunk(&error) => Ok(None),
            ending => {
                self.close();
                with_input_name(ending.map(|_| None), self.name.as_deref()).or_raise()
            }
        }
    }

    fn warnings(&self) -> Vec<Finding> {
        let warnings = match &self.stream {
            Some(stream) => stream.warnings(),
            None => self.final_warnings.clone(),
        };
        warnings.into_iter().map(Finding).collect()
    }
}
