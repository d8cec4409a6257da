//! Loading and writing a model.
//!
//! Invariant: no call reads or writes more than one chunk, so that JavaScript can yield to the
//! event loop between calls.

use sysmlio::{Limits, ReadOptions, WriteOptions};
use wasm_bindgen::prelude::*;

use crate::Failure;
use crate::model::Model;

#[wasm_bindgen]
pub struct Loader {
    loader: sysmlio::Loader,
    /// The file name or URL of the current input, for error messages.
    input_name: Option<String>,
    /// JavaScript copies each chunk to here.
    inbox: Vec<u8>,
}

#[wasm_bindgen]
impl Loader {
    /// `bounds` has the limits on depth, element bytes, elements, archive entries and unpacked bytes. A negative one
    /// stands for the default.
    #[wasm_bindgen(constructor)]
    pub fn new(
        seed: u64,
        skip_derived: bool,
        implied: bool,
        lists_all_repairs: bool,
        bounds: &[f64],
    ) -> Self {
        let mut limits = Limits::default();
        for (position, &bound) in bounds.iter().enumerate() {
            limits = match position {
                _ if bound < 0.0 => limits,
                0 => limits.max_depth(bound as usize),
                1 => limits.max_element_bytes(bound as usize),
                2 => limits.max_elements(bound as u64),
                3 => limits.max_archive_entries(bound as u64),
                _ => limits.max_unpacked_bytes(bound as u64),
            };
        }
        let options = ReadOptions::default()
            .hash_seed(seed)
            .skip_derived(skip_derived)
            .implied(implied)
            .list_all_repairs(lists_all_repairs)
            .limits(limits);
        let mut loader = sysmlio::Loader::with_options(options);
        loader.wait_for_outline();
        Self {
            loader,
            input_name: None,
            inbox: Vec::new(),
        }
    }

    #[wasm_bindgen(js_name = expectBytes)]
    pub fn expect_bytes(&mut self, bytes: f64) {
        self.loader.expect_bytes(bytes as u64);
    }

    #[wasm_bindgen(js_name = nameInput)]
    pub fn name_input(&mut self, name: Option<String>) {
        if let Some(name) = &name {
            self.loader.name_input(name);
        }
        self.input_name = name;
    }

    /// The address of the inbox, which then has at least this length.
    pub fn inbox(&mut self, length: usize) -> *mut u8 {
        self.inbox.resize(length.max(self.inbox.len()), 0);
        self.inbox.as_mut_ptr()
    }

    /// Parses the start of the chunk that lies here in the inbox, and returns how many bytes it took.
    #[wasm_bindgen(js_name = pushSome)]
    pub fn push_some(&mut self, start: usize, length: usize) -> Result<usize, Failure> {
        self.loader
            .push_some(&self.inbox[start..start + length])
            .map_err(|error| self.with_input_name(error))
    }

    #[wasm_bindgen(js_name = endInput)]
    pub fn end_input(&mut self) -> Result<(), Failure> {
        self.loader
            .end_input()
            .map_err(|error| self.with_input_name(error))
    }

    pub fn elements(&self) -> usize {
        self.loader.elements()
    }

    /// Whether an input so far needs the code that comes with the library's outline, and that is not there yet.
    #[wasm_bindgen(js_name = isWaiting)]
    pub fn is_waiting(&self) -> bool {
        self.loader.is_waiting()
    }

    /// Leaves the loader empty, so that JavaScript frees it in one place whatever the outcome.
    pub fn finish(&mut self) -> Result<Model, Failure> {
        Ok(Model(std::mem::take(&mut self.loader).finish()?))
    }

    fn with_input_name(&self, error: sysmlio::Error) -> Failure {
        Failure(match &self.input_name {
            Some(name) => error.in_input(name),
            None => error,
        })
    }
}

#[wasm_bindgen]
pub struct Encoder {
    encoder: sysmlio::Encoder,
    has_more: bool,
}

#[wasm_bindgen]
impl Encoder {
    #[wasm_bindgen(constructor)]
    pub fn new(
        model: &Model,
        format: &str,
        properties: &str,
        pretty: bool,
        sort: bool,
    ) -> Result<Self, Failure> {
        let options = WriteOptions::new(format.parse()?)
            .properties(properties.parse()?)
            .pretty(pretty)
            .sort(sort);
        Ok(Self {
            encoder: sysmlio::Encoder::new(&model.0, &options),
            has_more: true,
        })
    }

    /// The next bytes, which may be empty, or `None` at the end. `model` must be the one that was
    /// given to the constructor.
    #[wasm_bindgen(js_name = nextChunk)]
    pub fn next_chunk(&mut self, model: &Model) -> Result<Option<Vec<u8>>, Failure> {
        if !self.has_more {
            return Ok(None);
        }
        let mut chunk = Vec::new();
        self.has_more = self.encoder.next_chunk(&model.0, &mut chunk)?;
        Ok(Some(chunk))
    }
}
