//! The native half of `load`: reading from paths and bytes, and from the chunks of a file object.
//!
//! Invariant: the GIL is released while an input is parsed, Ctrl-C stops the parsing, and an error
//! names its input if that has a name.

use std::fs::File;
use std::io::{Cursor, Read};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyString;
use sysmlio::{Error, Limits, ReadOptions};

use crate::error::OrRaise;
use crate::io::Interruptible;
use crate::model::Model;

pub type Reader = Box<dyn Read + Send + Sync>;

/// An input that can be read without calling Python. A `str` is a path.
pub enum Source {
    Path(PathBuf),
    Bytes(PyBackedBytes),
}

impl FromPyObject<'_, '_> for Source {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        if object.is_instance_of::<PyString>() {
            Ok(Self::Path(object.extract()?))
        } else {
            Ok(Self::Bytes(object.extract()?))
        }
    }
}

impl Source {
    /// A reader, and the number of bytes to expect from it, which is 0 if that is unknown.
    pub fn open(self) -> Result<(Reader, u64), Error> {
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
        })
    }

    fn read_into(self, loader: &mut sysmlio::Loader, name: Option<&str>) -> Result<(), Error> {
        if let Some(name) = name {
            loader.name_input(name);
        }
        with_input_name(self.parse_all(loader), name)
    }

    fn parse_all(self, loader: &mut sysmlio::Loader) -> Result<(), Error> {
        if let Self::Bytes(bytes) = &self {
            loader.expect_bytes(bytes.len() as u64);
            parse_in_place(bytes, loader)?;
            return loader.end_input();
        }
        let (reader, length) = self.open()?;
        loader.expect_bytes(length);
        loader.read(reader)
    }
}

fn read_folder(folder: &Path, loader: &mut sysmlio::Loader) -> Result<(), Error> {
    for file in sysmlio::Loader::files_at(folder)? {
        let name = file.to_string_lossy().into_owned();
        Source::Path(file).read_into(loader, Some(&name))?;
    }
    Ok(())
}

/// Parses bytes without copying them, a piece at a time, so that Ctrl-C can stop it.
fn parse_in_place(bytes: &[u8], loader: &mut sysmlio::Loader) -> Result<(), Error> {
    let mut interruptible = Interruptible::new(loader);
    let mut rest = bytes;
    while !rest.is_empty() {
        let pushed = interruptible.step(|loader| Ok(loader.push_some(rest)))?;
        let consumed = pushed?;
        rest = &rest[consumed..];
    }
    Ok(())
}

pub fn with_input_name<T>(result: Result<T, Error>, name: Option<&str>) -> Result<T, Error> {
    match name {
        Some(name) => result.map_err(|error| error.in_input(name)),
        None => result,
    }
}

/// `max_depth`, `max_element_bytes`, `max_elements`, `max_archive_entries` and `max_unpacked_bytes`.
pub type GivenLimits = (
    Option<usize>,
    Option<usize>,
    Option<u64>,
    Option<u64>,
    Option<u64>,
);

pub fn read_options(skip_derived: bool, given: GivenLimits) -> ReadOptions {
    let (max_depth, max_element_bytes, max_elements, max_archive_entries, max_unpacked_bytes) =
        given;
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
    if let Some(entries) = max_archive_entries {
        limits = limits.max_archive_entries(entries);
    }
    if let Some(bytes) = max_unpacked_bytes {
        limits = limits.max_unpacked_bytes(bytes);
    }
    ReadOptions::default()
        .skip_derived(skip_derived)
        .limits(limits)
}

/// Builds one model from several inputs. Each `name` is that of the input, for its errors.
#[pyclass(name = "_Loader", module = "sysmlio._native")]
pub struct Loader(sysmlio::Loader);

#[pymethods]
impl Loader {
    #[new]
    fn new(
        skip_derived: bool,
        implied: bool,
        threads: Option<NonZeroUsize>,
        limits: GivenLimits,
    ) -> Self {
        let options = read_options(skip_derived, limits);
        let options = options
            .implied(implied)
            .threads(threads.map_or(0, usize::from));
        Self(sysmlio::Loader::with_options(options))
    }

    /// Reads a whole input, or the model files in a folder.
    fn read(&mut self, py: Python<'_>, source: Source, name: Option<&str>) -> PyResult<()> {
        py.detach(|| match source {
            Source::Path(folder) if folder.is_dir() => read_folder(&folder, &mut self.0),
            _ => source.read_into(&mut self.0, name),
        })
        .or_raise()
    }

    /// Takes the next chunk of a file object.
    fn push(&mut self, py: Python<'_>, chunk: &[u8], name: Option<&str>) -> PyResult<()> {
        if let Some(name) = name {
            self.0.name_input(name);
        }
        with_input_name(py.detach(|| parse_in_place(chunk, &mut self.0)), name).or_raise()
    }

    /// Ends the input that was pushed.
    fn end_input(&mut self, py: Python<'_>, name: Option<&str>) -> PyResult<()> {
        with_input_name(py.detach(|| self.0.end_input()), name).or_raise()
    }

    fn finish(&mut self, py: Python<'_>) -> PyResult<Model> {
        let loader = std::mem::take(&mut self.0);
        py.detach(|| loader.finish()).map(Model::of).or_raise()
    }
}
