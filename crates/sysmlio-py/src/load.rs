//! `load` and `iter_elements`: reading from paths, bytes and file objects.
//!
//! Invariant: the GIL is released while an input is parsed, Ctrl-C stops the parsing, and an error
//! names its input if that has a name.

use std::fs::File;
use std::io::{Cursor, Read};
use std::num::NonZeroUsize;
use std::path::PathBuf;

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::{PyBytes, PyList, PyMemoryView, PyString, PyTuple};
use sysmlio::{Error, Limits, Loader, ReadOptions};

use crate::element::Element;
use crate::error::OrRaise;
use crate::io::{FileObject, Interruptible};
use crate::model::Model;
use crate::report::Finding;

type Reader = Box<dyn Read + Send + Sync>;

/// One input, as Python gave it.
enum Source {
    Path(PathBuf),
    Bytes(PyBackedBytes),
    File {
        file: FileObject,
        name: Option<String>,
    },
}

impl Source {
    fn new(object: &Bound<'_, PyAny>) -> PyResult<Self> {
        if let Ok(bytes) = object.extract() {
            Ok(Self::Bytes(bytes))
        } else if object.is_instance_of::<PyMemoryView>() {
            let copy = object.py().get_type::<PyBytes>().call1((object,))?;
            Self::new(&copy)
        } else if object.is_instance_of::<PyString>() || object.hasattr("__fspath__")? {
            object.extract().map(Self::Path)
        } else if object.hasattr("read")? {
            let name = object
                .getattr("name")
                .and_then(|name| name.extract::<String>())
                .ok();
            Ok(Self::File {
                file: FileObject(object.clone().unbind()),
                name: name.filter(|name| !name.is_empty()),
            })
        } else {
            let message = format!(
                "expected a path, bytes or a binary file, not {}",
                object.get_type().name()?
            );
            Err(PyTypeError::new_err(message))
        }
    }

    fn name(&self) -> Option<String> {
        match self {
            Self::Path(path) => Some(path.display().to_string()),
            Self::Bytes(_) => None,
            Self::File { name, .. } => name.clone(),
        }
    }

    /// A reader, and the number of bytes to expect from it, which is 0 if that is unknown.
    fn open(self) -> Result<(Reader, u64), Error> {
        Ok(match self {
            Self::Path(path) => {
                let file = File::open(path)?;
                let metadata = file.metadata()?;
                if metadata.is_file() {
                    (Box::new(Interruptible::new(file)), metadata.len())
                } else {
                    (Box::new(Interruptible::always_checking(file)), 0)
                }
            }
            Self::Bytes(bytes) => (Box::new(Interruptible::new(Cursor::new(bytes))), 0),
            Self::File { file, .. } => (Box::new(file), 0),
        })
    }

    fn read_into(self, loader: &mut Loader) -> Result<(), Error> {
        if let Self::Bytes(bytes) = &self {
            return parse_in_place(bytes, loader);
        }
        let (reader, length) = self.open()?;
        loader.expect_bytes(length);
        loader.read(reader)
    }
}

/// Parses bytes without copying them, a piece at a time, so that Ctrl-C can stop it.
fn parse_in_place(bytes: &[u8], loader: &mut Loader) -> Result<(), Error> {
    loader.expect_bytes(bytes.len() as u64);
    let mut interruptible = Interruptible::new(&mut *loader);
    let mut rest = bytes;
    while !rest.is_empty() {
        let pushed = interruptible.step(|loader| Ok(loader.push_some(rest)))?;
        let consumed = pushed?;
        rest = &rest[consumed..];
    }
    loader.end_input()
}

fn with_input_name(error: Error, name: Option<&str>) -> Error {
    match name {
        Some(name) => error.in_input(name),
        None => error,
    }
}

fn read_options(
    skip_derived: bool,
    max_depth: Option<usize>,
    max_element_bytes: Option<usize>,
    max_elements: Option<u64>,
) -> ReadOptions {
    let mut limits = Limits::default();
    if let Some(depth) = max_depth {
        limits = limits.max_depth(depth);
    }
    if let Some(bytes) = max_element_bytes {
        limits = limits.max_element_bytes(bytes);
    }
    if let Some(elements) = max_elements {
        limits = limits.max_elements(elements);
    }
    ReadOptions::default()
        .skip_derived(skip_derived)
        .limits(limits)
}

/// Loads one model from paths, bytes or binary files, or lists of them. Each may be JSON or
/// MessagePack, gzipped or not. Other threads run meanwhile.
#[pyfunction]
#[pyo3(signature = (*sources, skip_derived=false, threads=None, max_depth=None, max_element_bytes=None, max_elements=None))]
pub fn load(
    sources: &Bound<'_, PyTuple>,
    skip_derived: bool,
    threads: Option<NonZeroUsize>,
    max_depth: Option<usize>,
    max_element_bytes: Option<usize>,
    max_elements: Option<u64>,
) -> PyResult<Model> {
    let mut inputs = Vec::new();
    for source in sources {
        if source.is_instance_of::<PyList>() || source.is_instance_of::<PyTuple>() {
            for item in source.try_iter()? {
                inputs.push(Source::new(&item?)?);
            }
        } else {
            inputs.push(Source::new(&source)?);
        }
    }
    if inputs.is_empty() {
        return Err(PyValueError::new_err(
            "there is no source to load; Model() makes an empty model",
        ));
    }
    let options = read_options(skip_derived, max_depth, max_element_bytes, max_elements);
    let mut loader = Loader::with_options(options.threads(threads.map_or(0, usize::from)));
    let loaded = sources.py().detach(|| {
        for input in inputs {
            let name = input.name();
            input
                .read_into(&mut loader)
                .map_err(|error| with_input_name(error, name.as_deref()))?;
        }
        loader.finish()
    });
    loaded.map(Model::of).or_raise()
}

/// Reads the elements of a path, bytes or a binary file one by one, in constant memory. They stand
/// alone: their references are unresolved, and what the input does not supply about owners and
/// names is not available.
#[pyfunction]
#[pyo3(signature = (source, *, skip_derived=false, max_depth=None, max_element_bytes=None, max_elements=None))]
pub fn iter_elements(
    source: &Bound<'_, PyAny>,
    skip_derived: bool,
    max_depth: Option<usize>,
    max_element_bytes: Option<usize>,
    max_elements: Option<u64>,
) -> PyResult<Stream> {
    let py = source.py();
    let source = Source::new(source)?;
    let name = source.name();
    let (reader, _) = py
        .detach(|| source.open())
        .map_err(|error| with_input_name(error, name.as_deref()))
        .or_raise()?;
    let options = read_options(skip_derived, max_depth, max_element_bytes, max_elements);
    Ok(Stream {
        name,
        stream: Some(sysmlio::Stream::with_options(reader, options)),
        final_warnings: Vec::new(),
        batch: None,
        next_index: 0,
    })
}

/// The iterator that `iter_elements` returns.
#[pyclass(module = "sysmlio")]
pub struct Stream {
    name: Option<String>,
    /// It is dropped when the input ends or fails, which closes its file.
    stream: Option<sysmlio::Stream<Reader>>,
    /// The warnings that the stream had when it was dropped.
    final_warnings: Vec<sysmlio::Finding>,
    /// A copy of the few elements that the stream holds, so that Python may keep any of them.
    batch: Option<Py<Model>>,
    /// The index in `batch` of the element to return next.
    next_index: usize,
}

/// Copies the stream's next batch of elements, and moves the stream past them.
fn next_batch(stream: &mut sysmlio::Stream<Reader>) -> Result<Option<sysmlio::Model>, Error> {
    let Some(first) = stream.next_element()? else {
        return Ok(None);
    };
    let batch = first.model().clone();
    for _ in 1..batch.len() {
        stream.next_element()?;
    }
    Ok(Some(batch))
}

impl Stream {
    fn close(&mut self) {
        if let Some(stream) = self.stream.take() {
            self.final_warnings = stream.warnings();
        }
    }
}

#[pymethods]
impl Stream {
    fn __iter__(slf: Py<Self>) -> Py<Self> {
        slf
    }

    fn __next__(&mut self, py: Python<'_>) -> PyResult<Option<Element>> {
        loop {
            if let Some(batch) = &self.batch
                && let Some(element) = batch.get().state().at(self.next_index)
            {
                self.next_index += 1;
                return Ok(Some(Element::new(batch.bind(py), element)));
            }
            let Some(stream) = &mut self.stream else {
                return Ok(None);
            };
            match py.detach(|| next_batch(stream)) {
                Ok(Some(batch)) => {
                    let mut batch = Model::of(batch);
                    batch.is_streamed = true;
                    self.batch = Some(Py::new(py, batch)?);
                    self.next_index = 0;
                }
                Ok(None) => self.close(),
                Err(error) => {
                    self.close();
                    return Err(with_input_name(error, self.name.as_deref())).or_raise();
                }
            }
        }
    }

    /// What reading has repaired so far, and what it kept without understanding.
    #[getter]
    fn warnings(&self) -> Vec<Finding> {
        let warnings = match &self.stream {
            Some(stream) => stream.warnings(),
            None => self.final_warnings.clone(),
        };
        warnings.into_iter().map(Finding).collect()
    }
}
