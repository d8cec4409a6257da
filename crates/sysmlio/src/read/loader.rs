//! Reading into a model.

use std::io::Read;

use super::Intake;
use super::buffer::{Buffer, READ_SIZE};
use super::forecast::Forecast;
use super::input::Input;
use crate::{Error, ErrorKind, Model, ReadOptions};

/// A second thread starts only after this much has been parsed, so that a small input never pays for one.
const PIPELINE_AFTER: u64 = 1 << 20;

/// Builds a [`Model`] from any number of inputs, each pushed in chunks of any size.
///
/// The format of each input is told from its content. Inputs may come in any order, but for change sets, which
/// apply to what was read before them. After an error the loader gives no model.
///
/// ```
/// let mut loader = sysmlio::Loader::new();
/// loader.push(br#"[{"@type": "Package", "@id": "p", "decl"#)?;
/// loader.push(br#"aredName": "Drone"}]"#)?;
/// loader.end_input()?;
/// loader.read_slice(br#"{"@type": "PartUsage", "@id": "q"}"#)?;
/// assert_eq!(loader.finish()?.len(), 2);
/// # Ok::<(), sysmlio::Error>(())
/// ```
pub struct Loader {
    pub(super) intake: Intake,
    input: Option<Input>,
    failure: Option<ErrorKind>,
    forecast: Option<Forecast>,
    /// The warnings and the number of rows.
    #[cfg(feature = "client")]
    before_input: (crate::finding::Findings, usize),
}

impl Default for Loader {
    fn default() -> Self {
        Self::new()
    }
}

impl Loader {
    /// A loader with the default options.
    pub fn new() -> Self {
        Self::with_options(ReadOptions::default())
    }

    /// A loader with these options.
    pub fn with_options(options: ReadOptions) -> Self {
        Self::extending(Model::with_seed(options.seed), options)
    }

    /// A loader that adds to `model`, or applies change sets to it, at a cost that follows their size.
    pub fn extending(mut model: Model, options: ReadOptions) -> Self {
        model.forget_indexes();
        Self {
            #[cfg(feature = "client")]
            before_input: (model.log.clone(), model.store.rows.len()),
            intake: Intake::new(model, options),
            input: None,
            failure: None,
            forecast: None,
        }
    }

    /// Says how many bytes are to come in the present input, which makes a load a little faster, and lets
    /// [`Loader::read`] use a second thread.
    pub fn expect_bytes(&mut self, bytes: u64) {
        self.forecast = Some(Forecast::new(&self.intake, bytes));
    }

    /// Takes the next chunk of the present input.
    pub fn push(&mut self, mut chunk: &[u8]) -> Result<(), Error> {
        loop {
            chunk = &chunk[self.push_some(chunk)?..];
            if chunk.is_empty() {
                return Ok(());
            }
        }
    }

    /// Takes part of `chunk` and returns its length. One call does a bounded amount of work even behind gzip, for
    /// callers that must stay responsive.
    pub fn push_some(&mut self, chunk: &[u8]) -> Result<usize, Error> {
        let length = self.attempt(|input, intake| input.feed(intake, chunk))?;
        if let Some(forecast) = &mut self.forecast {
            forecast.advance(&mut self.intake, length);
        }
        Ok(length)
    }

    /// Ends the present input, and fails if it is incomplete or empty. The next chunk begins another.
    pub fn end_input(&mut self) -> Result<(), Error> {
        self.attempt(Input::end)?;
        (self.input, self.forecast) = (None, None);
        self.intake.begin_change_set();
        #[cfg(feature = "client")]
        {
            self.before_input = (
                self.intake.model.log.clone(),
                self.intake.model.store.rows.len(),
            );
        }
        Ok(())
    }

    /// Gives up the present input, even after an error, so that it can be read again from its start. Its elements
    /// that have an id stay, and will merge with their equal copies.
    #[cfg(feature = "client")]
    pub(crate) fn abandon_input(&mut self) {
        let ((log, first_row), model) = (self.before_input.clone(), &mut self.intake.model);
        for index in first_row..model.store.rows.len() {
            if model
                .at(index)
                .is_some_and(|element| element.id().is_none())
            {
                model.remove_row(index);
            }
        }
        (model.log, self.input, self.failure) = (log, None, None);
        // They may count their repairs under warnings that were just taken back.
        self.intake.templates = None;
    }

    /// Reads a whole input from memory.
    pub fn read_slice(&mut self, bytes: &[u8]) -> Result<(), Error> {
        self.expect_bytes(bytes.len() as u64);
        #[cfg(feature = "gzip")]
        if bytes.starts_with(&super::gzip::MAGIC) {
            return self.read(bytes);
        }
        self.push(bytes)?;
        self.end_input()
    }

    /// Reads a whole input, which needs no buffering. A large one may be parsed on a second thread: see
    /// [`ReadOptions::threads`].
    pub fn read(&mut self, mut reader: impl Read) -> Result<(), Error> {
        let (mut buffer, mut pipeline_at) = (Buffer::new(), PIPELINE_AFTER);
        loop {
            let chunk = self.attempt(|_, _| Ok(buffer.fill(&mut reader)?))?;
            if chunk.is_empty() {
                return self.end_input();
            }
            self.push(chunk)?;
            let is_source_ahead = chunk.len() == READ_SIZE;
            if !is_source_ahead || self.parsed_bytes() >= pipeline_at {
                if is_source_ahead {
                    self.read_in_pipeline(&mut reader)?;
                }
                pipeline_at = self.parsed_bytes() + PIPELINE_AFTER;
            }
        }
    }

    fn parsed_bytes(&self) -> u64 {
        self.input.as_ref().map_or(0, Input::parsed_bytes)
    }

    #[cfg(not(target_family = "wasm"))]
    fn read_in_pipeline(&mut self, reader: &mut impl Read) -> Result<(), Error> {
        static CORES: std::sync::LazyLock<usize> = std::sync::LazyLock::new(|| {
            std::thread::available_parallelism().map_or(1, usize::from)
        });
        let threads = match self.intake.options.threads {
            // An input of unknown size may stall, and would hold back an error that the parser has found.
            0 if !self.forecast.as_ref().is_some_and(Forecast::has_more) => 1,
            0 => *CORES,
            threads => threads,
        };
        if threads == 1 {
            return Ok(());
        }
        let mut forecast = self.forecast.take();
        let result = self
            .attempt(|input, intake| super::pipeline::run(reader, input, intake, &mut forecast));
        self.forecast = forecast;
        result
    }

    #[cfg(target_family = "wasm")]
    fn read_in_pipeline(&mut self, _: &mut impl Read) -> Result<(), Error> {
        Ok(())
    }

    /// Reads a whole file. An error names it.
    #[cfg(feature = "fs")]
    pub fn read_path(&mut self, path: impl AsRef<std::path::Path>) -> Result<(), Error> {
        let path = path.as_ref();
        let result = self
            .attempt(|_, _| Ok(std::fs::File::open(path)?))
            .and_then(|file| {
                self.expect_bytes(file.metadata().map_or(0, |metadata| metadata.len()));
                self.read(file)
            });
        result.map_err(|error| error.in_input(path.display()))
    }

    /// How many elements the model has so far.
    pub fn elements(&self) -> usize {
        self.intake.model.len()
    }

    /// Ends the present input, if one was begun, and gives the model.
    pub fn finish(mut self) -> Result<Model, Error> {
        if self.input.is_some() || self.failure.is_some() {
            self.end_input()?;
        }
        let mut model = self.intake.model;
        model.settle()?;
        Ok(model)
    }

    fn attempt<T>(
        &mut self,
        step: impl FnOnce(&mut Input, &mut Intake) -> Result<T, Error>,
    ) -> Result<T, Error> {
        if let Some(kind) = self.failure {
            return Err(Error::new(kind, "an earlier error ended this load"));
        }
        step(self.input.get_or_insert_default(), &mut self.intake)
            .inspect_err(|error| self.failure = Some(error.kind()))
    }
}

impl Model {
    /// Loads one input from memory.
    pub fn from_slice(bytes: &[u8]) -> Result<Self, Error> {
        let mut loader = Loader::new();
        loader.read_slice(bytes)?;
        loader.finish()
    }

    /// Loads one input from a reader.
    pub fn from_reader(reader: impl Read) -> Result<Self, Error> {
        let mut loader = Loader::new();
        loader.read(reader)?;
        loader.finish()
    }

    /// Loads one file.
    #[cfg(feature = "fs")]
    pub fn open(path: impl AsRef<std::path::Path>) -> Result<Self, Error> {
        let mut loader = Loader::new();
        loader.read_path(path)?;
        loader.finish()
    }
}

#[cfg(all(test, feature = "client"))]
mod tests {
    #[test]
    fn an_input_that_is_read_again_counts_once() {
        let page = br#"[{"@type": "Package"}, {"@type": "Membership", "@id": "m", "visibility": "PUBLIC"}]"#;
        let mut loader = super::Loader::new();
        loader.read_slice(&page[..page.len() - 1]).unwrap_err();
        loader.abandon_input();
        loader.read_slice(page).unwrap();
        let model = loader.finish().unwrap();
        assert_eq!(
            (model.len(), model.warnings()),
            (2, crate::Model::from_slice(page).unwrap().warnings())
        );
    }
}
