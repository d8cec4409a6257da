//! `load` and `iter_elements`.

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

enum Source {
    Path(PathBuf),
    Bytes(PyBackedBytes),
    File(FileObject, Option<String>),
}

impl Source {
    fn new(object: &Bound<'_, PyAny>) -> PyResult<Self> {
        if let Ok(bytes) = object.extract() {
            Ok(Self::Bytes(bytes))
        } else if object.is_instance_of::<PyMemoryView>() {
            Self::new(&object.py().get_type::<PyBytes>().call1((object,))?)
        } else if object.is_instance_of::<PyString>() || object.hasattr("__fspath__")? {
            object.extract().map(Self::Path)
        } else if object.hasattr("read")? {
            let name = object
                .getattr("name")
                .and_then(|name| name.extract::<String>())
                .ok();
            Ok(Self::File(
                FileObject(object.clone().unbind()),
                name.filter(|name| !name.is_empty()),
            ))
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
            Self::File(_, name) => name.clone(),
        }
    }

    /// A reader, and its length or 0.
    fn open(self) -> Result<(Reader, u64), Error> {
        Ok(match self {
            Self::Path(path) => {
                let file = File::open(path)?;
                match file.metadata()? {
                    own if own.is_file() => (Box::new(Interruptible::new(file)), own.len()),
                    _ => (Box::new(Interruptible::always_checking(file)), 0),
                }
            }
            Self::Bytes(bytes) => (Box::new(Interruptible::new(Cursor::new(bytes))), 0),
            Self::File(file, _) => (Box::new(file), 0),
        })
    }

    fn read_into(self, loader: &mut Loader) -> Result<(), Error> {
        let Self::Bytes(bytes) = self else {
            let (reader, length) = self.open()?;
            loader.expect_bytes(length);
            return loader.read(reader);
        };
        // Bytes are parsed where they lie.
        loader.expect_bytes(bytes.len() as u64);
        let (mut rest, mut watched) = (&bytes[..], Interruptible::new(&mut *loader));
        while !rest.is_empty() {
            rest = &rest[watched.step(|loader| Ok(loader.push_some(rest)))??..];
        }
        loader.end_input()
    }
}

fn named(error: Error, name: &Option<String>) -> Error {
    name.iter().fold(error, Error::in_input)
}

fn options(
    skip_derived: bool,
    depth: Option<usize>,
    element_bytes: Option<usize>,
    elements: Option<u64>,
) -> ReadOptions {
    let mut limits = depth.into_iter().fold(Limits::default(), Limits::max_depth);
    limits = element_bytes
        .into_iter()
        .fold(limits, Limits::max_element_bytes);
    limits = elements.into_iter().fold(limits, Limits::max_elements);
    ReadOptions::default()
        .skip_derived(skip_derived)
        .limits(limits)
}

/// Loads one model from paths, bytes or binary files, or lists of them. Each may be JSON or MessagePack, gzipped or
/// not. Other threads run meanwhile.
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
            source
                .try_iter()?
                .try_for_each(|item| Source::new(&item?).map(|own| inputs.push(own)))?;
        } else {
            inputs.push(Source::new(&source)?);
        }
    }
    if inputs.is_empty() {
        return Err(PyValueError::new_err(
            "there is no source to load; Model() makes an empty model",
        ));
    }
    let options = options(skip_derived, max_depth, max_element_bytes, max_elements);
    let mut loader = Loader::with_options(options.threads(threads.map_or(0, usize::from)));
    let loaded = sources.py().detach(|| {
        for input in inputs {
            let name = input.name();
            input
                .read_into(&mut loader)
                .map_err(|error| named(error, &name))?;
        }
        loader.finish()
    });
    loaded.map(Model::of).or_raise()
}

/// Reads the elements of a path, bytes or a binary file one by one, in constant memory. They stand alone: their
/// references are unresolved, and what the input does not supply about owners and names is not available.
#[pyfunction]
#[pyo3(signature = (source, *, skip_derived=false, max_depth=None, max_element_bytes=None, max_elements=None))]
pub fn iter_elements(
    source: &Bound<'_, PyAny>,
    skip_derived: bool,
    max_depth: Option<usize>,
    max_element_bytes: Option<usize>,
    max_elements: Option<u64>,
) -> PyResult<Stream> {
    let (py, source) = (source.py(), Source::new(source)?);
    let name = source.name();
    let (reader, _) = py
        .detach(|| source.open())
        .map_err(|error| named(error, &name))
        .or_raise()?;
    let stream = sysmlio::Stream::with_options(
        reader,
        options(skip_derived, max_depth, max_element_bytes, max_elements),
    );
    Ok(Stream {
        name,
        stream: Some(stream),
        last_warnings: Vec::new(),
        batch: None,
        next: 0,
    })
}

/// The iterator that `iter_elements` returns.
#[pyclass(module = "sysmlio")]
pub struct Stream {
    name: Option<String>,
    /// Dropped at the end, which closes its file.
    stream: Option<sysmlio::Stream<Reader>>,
    last_warnings: Vec<sysmlio::Finding>,
    /// A copy of the few elements that the stream holds, so that Python may keep any of them.
    batch: Option<Py<Model>>,
    next: usize,
}

fn next_batch(stream: &mut sysmlio::Stream<Reader>) -> Result<Option<sysmlio::Model>, Error> {
    let Some(batch) = stream.next_element()?.map(|first| first.model().clone()) else {
        return Ok(None);
    };
    (1..batch.len()).try_for_each(|_| stream.next_element().map(drop))?;
    Ok(Some(batch))
}

#[pymethods]
impl Stream {
    fn __iter__(slf: Py<Self>) -> Py<Self> {
        slf
    }

    fn __next__(&mut self, py: Python<'_>) -> PyResult<Option<Element>> {
        loop {
            if let Some(batch) = &self.batch
                && let Some(element) = batch.get().state().at(self.next)
            {
                self.next += 1;
                return Ok(Some(Element::new(batch.bind(py), element)));
            }
            let Some(stream) = &mut self.stream else {
                return Ok(None);
            };
            match py.detach(|| next_batch(stream)) {
                Ok(Some(batch)) => {
                    let mut batch = Model::of(batch);
                    batch.is_streamed = true;
                    (self.batch, self.next) = (Some(Py::new(py, batch)?), 0);
                }
                ended => {
                    (self.last_warnings, self.stream) = (stream.warnings(), None);
                    return ended
                        .map(|_| None)
                        .map_err(|error| named(error, &self.name))
                        .or_raise();
                }
            }
        }
    }

    /// What reading has repaired so far, and what it kept without understanding.
    #[getter]
    fn warnings(&self) -> Vec<Finding> {
        let warnings = self
            .stream
            .as_ref()
            .map_or_else(|| self.last_warnings.clone(), sysmlio::Stream::warnings);
        warnings.into_iter().map(Finding).collect()
    }
}
