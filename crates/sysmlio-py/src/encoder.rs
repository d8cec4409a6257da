//! The native half of `Model.write`, which turns a model into chunks of bytes.
//!
//! Invariant: it never calls the file object. Python does that: see [`crate::exit`].

use std::io::Write;
use std::sync::Arc;

use flate2::Compression;
use flate2::write::GzEncoder;
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use sysmlio::{Error, WriteOptions};

use crate::error::OrRaise;
use crate::model::{Model, with_keywords};
use crate::report::warn_of_losses;

/// An iterator over the bytes of a model as it was when this was made.
#[pyclass(name = "_Encoder", module = "sysmlio._native")]
pub struct Encoder {
    state: Arc<sysmlio::Model>,
    encoder: sysmlio::Encoder,
    compressor: Option<GzEncoder<Vec<u8>>>,
    chunk: Vec<u8>,
    has_more: bool,
}

impl Encoder {
    /// Replaces `chunk` with the next bytes. The compressor may hold all of them back.
    fn advance(&mut self) -> Result<(), Error> {
        self.chunk.clear();
        self.has_more = self.encoder.next_chunk(&self.state, &mut self.chunk)?;
        if let Some(compressor) = &mut self.compressor {
            compressor.write_all(&self.chunk)?;
            if !self.has_more {
                compressor.try_finish()?;
            }
            self.chunk = std::mem::take(compressor.get_mut());
        }
        Ok(())
    }
}

#[pymethods]
impl Encoder {
    #[new]
    fn new(
        model: &Bound<'_, Model>,
        format: &str,
        properties: &str,
        pretty: bool,
        sort: bool,
        gzip: bool,
    ) -> PyResult<Self> {
        let options = WriteOptions::new(format.parse().or_raise()?);
        let options = with_keywords(options, properties, pretty, sort)?;
        let state = model.get().state();
        warn_of_losses(model.py(), &state, &options)?;
        Ok(Self {
            encoder: model
                .py()
                .detach(|| sysmlio::Encoder::new(&state, &options)),
            state,
            compressor: gzip.then(|| GzEncoder::new(Vec::new(), Compression::default())),
            chunk: Vec::new(),
            has_more: true,
        })
    }

    fn __iter__(slf: Py<Self>) -> Py<Self> {
        slf
    }

    fn __next__<'py>(&mut self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyBytes>>> {
        if !self.has_more {
            return Ok(None);
        }
        py.detach(|| self.advance()).or_raise()?;
        Ok(Some(PyBytes::new(py, &self.chunk)))
    }
}
