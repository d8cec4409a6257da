//! Reading into a model.

use std::io::Read;

use super::Destination;
use super::buffer::{Buffer, READ_SIZE};
use super::forecast::Forecast;
use super::input::Input;
use crate::store::Dataset;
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
    pub(super) destination: Destination,
    input: Option<Input>,
    /// See [`ReadOptions::threads`].
    #[cfg(not(target_family = "wasm"))]
    threads: usize,
    failure: Option<ErrorKind>,
    forecast: Option<Forecast>,
    /// The warnings and the number of rows.
    #[cfg(feature = "client")]
    before_input: (crate::base::finding::Findings, usize),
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
        Self::adding_to(Dataset::new(options.seed), options)
    }

    /// A loader that adds to `model`, or applies change sets to it, at a cost that follows their size.
    pub fn extending(model: Model, options: ReadOptions) -> Self {
        Self::adding_to(model.into_dataset(), options)
    }

    fn adding_to(dataset: Dataset, options: ReadOptions) -> Self {
        Self {
            #[cfg(feature = "client")]
            before_input: (dataset.log.clone(), dataset.store.rows.len()),
            destination: Destination::new(dataset, &options),
            #[cfg(not(target_family = "wasm"))]
            threads: options.threads,
            input: None,
            failure: None,
            forecast: None,
        }
    }

    /// Says how many bytes are to come in the present input, which makes a load a little faster, and lets
    /// [`Loader::read`] use a second thread.
    pub fn expect_bytes(&mut self, bytes: u64) {
        self.forecast = Some(Forecast::new(&self.destination, bytes));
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
        let length = self.attempt(|input, destination| input.feed(destination, chunk))?;
        if let Some(forecast) = &mut self.forecast {
            forecast.advance(&mut self.destination, length);
        }
        Ok(length)
    }

    /// Ends the present input, and fails if it is incomplete or empty. The next chunk begins another.
    pub fn end_input(&mut self) -> Result<(), Error> {
        self.attempt(Input::end)?;
        (self.input, self.forecast) = (None, None);
        self.destination.intake.begin_change_set();
        #[cfg(feature = "client")]
        {
            self.before_input = (
                self.destination.intake.dataset.log.clone(),
                self.destination.intake.dataset.store.rows.len(),
            );
        }
        Ok(())
    }

    /// Gives up the present input, even after an error, so that it can be read again from its start. Its elements
    /// that have an id stay, and will merge with their equal copies.
    #[cfg(feature = "client")]
    pub(crate) fn abandon_input(&mut self) {
        let (log, first_row) = self.before_input.clone();
        let dataset = &mut self.destination.intake.dataset;
        for index in first_row..dataset.store.rows.len() {
            let row = dataset.store.rows[index];
            if !row.is_removed() && row.id == crate::store::Link::NIL {
                dataset.remove_row(crate::store::RowId::new(index));
            }
        }
        dataset.log = log;
        self.input = None;
        self.failure = None;
        // The templates may count their repairs under warnings that were just taken back.
        self.destination.memory.forget();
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
        let threads = match self.threads {
            // An input of unknown size may stall, and would hold back an error that the parser has found.
            0 if !self.forecast.as_ref().is_some_and(Forecast::has_more) => 1,
            0 => *CORES,
            threads => threads,
        };
        if threads == 1 {
            return Ok(());
        }
        let mut forecast = self.forecast.take();
        let result = self.attempt(|input, destination| {
            super::pipeline::run(reader, input, destination, &mut forecast)
        });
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
        self.destination.intake.dataset.len()
    }

    /// Ends the present input, if one was begun, and gives the model.
    pub fn finish(mut self) -> Result<Model, Error> {
        if self.input.is_some() || self.failure.is_some() {
            self.end_input()?;
        }
        let mut dataset = self.destination.intake.dataset;
        dataset.end_load()?;
        Ok(Model::from_dataset(dataset))
    }

    fn attempt<T>(
        &mut self,
        step: impl FnOnce(&mut Input, &mut Destination) -> Result<T, Error>,
    ) -> Result<T, Error> {
        if let Some(kind) = self.failure {
            return Err(Error::new(kind, "an earlier error ended this load"));
        }
        step(self.input.get_or_insert_default(), &mut self.destination)
            .inspect_err(|error| self.failure = Some(error.kind()))
    }
}

impl std::fmt::Debug for Loader {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter
            .debug_struct("Loader")
            .field("elements", &self.elements())
            .field("failure", &self.failure)
            .finish_non_exhaustive()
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
