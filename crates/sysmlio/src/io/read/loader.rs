//! Reads any number of inputs into one model.
//!
//! Invariant: after an error every further call fails, so that no caller can end up with part of a
//! model.

use std::fmt;
use std::io::Read;

use super::Destination;
use super::buffer::{Buffer, READ_SIZE};
use super::forecast::Forecast;
use super::input::Input;
use crate::semantics::Context;
use crate::semantics::supplied::{change_sets, essential};
use crate::store::Dataset;
use crate::{Error, ErrorKind, Model, ReadOptions};

/// A second thread starts only after this much has been parsed, so that a small input never pays
/// for one.
const PIPELINE_AFTER: u64 = 1 << 20;

/// Builds a [`Model`] from any number of inputs, each pushed in chunks of any size.
///
/// The format of each input is told from its content. Inputs may come in any order, but for change
/// sets, which apply to what was read before them. Among themselves, commits are put in order by
/// their `previousCommit`. After an error the loader gives no model.
///
/// The names in SysML or KerML text may lead into any other input, so text becomes elements only in
/// [`Loader::finish`]. That also gives the syntax errors of all texts together. SysON's storage waits until then too.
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
    /// See [`ReadOptions::implied`].
    implied: bool,
    /// The present input, once it has been begun.
    input: Option<Input>,
    /// See [`ReadOptions::threads`].
    #[cfg(not(target_family = "wasm"))]
    threads: usize,
    /// The kind of the error that ended this load.
    failure: Option<ErrorKind>,
    forecast: Option<Forecast>,
    #[cfg(feature = "client")]
    before_input: Checkpoint,
}

/// What a dataset had before an input, for [`Loader::abandon_input`].
#[cfg(feature = "client")]
struct Checkpoint {
    log: crate::base::finding::Findings,
    row_count: usize,
}

#[cfg(feature = "client")]
impl Checkpoint {
    fn of(dataset: &Dataset) -> Self {
        Self {
            log: dataset.log.clone(),
            row_count: dataset.store.rows.len(),
        }
    }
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

    /// A loader that adds to `model`, or applies change sets to it, at a cost that follows their
    /// size. Commits that `model` has taken already are final, so an older one gets a warning.
    pub fn extending(model: Model, options: ReadOptions) -> Self {
        Self::adding_to(model.into_dataset(), options)
    }

    fn adding_to(dataset: Dataset, options: ReadOptions) -> Self {
        Self {
            #[cfg(feature = "client")]
            before_input: Checkpoint::of(&dataset),
            destination: Destination::new(dataset, &options),
            #[cfg(not(target_family = "wasm"))]
            threads: options.threads,
            implied: options.implied,
            input: None,
            failure: None,
            forecast: None,
        }
    }

    /// Says how many bytes are to come in the present input, which makes a load a little faster,
    /// and lets [`Loader::read`] use a second thread.
    pub fn expect_bytes(&mut self, bytes: u64) {
        self.forecast = Some(Forecast::new(&self.destination, bytes));
    }

    /// Names the present input, before its first chunk. Errors and findings in text then have that name,
    /// and `.sysml` or `.kerml` at its end tells the notation. Text without either is read as whichever fits.
    pub fn name_input(&mut self, name: &str) {
        self.destination.memory.input_name = Some(name.into());
    }

    /// Takes the next chunk of the present input.
    pub fn push(&mut self, mut chunk: &[u8]) -> Result<(), Error> {
        loop {
            let length = self.push_some(chunk)?;
            chunk = &chunk[length..];
            if chunk.is_empty() {
                return Ok(());
            }
        }
    }

    /// Takes part of `chunk` and returns its length. One call does a bounded amount of work even
    /// behind gzip, for callers that must stay responsive.
    pub fn push_some(&mut self, chunk: &[u8]) -> Result<usize, Error> {
        let length = self.attempt(|input, destination| input.feed(destination, chunk))?;
        if let Some(forecast) = &mut self.forecast {
            forecast.advance(&mut self.destination, length);
        }
        Ok(length)
    }

    /// Ends the present input, and fails if it is incomplete or empty. The next chunk begins
    /// another.
    pub fn end_input(&mut self) -> Result<(), Error> {
        self.attempt(Input::end)?;
        self.input = None;
        self.forecast = None;
        self.destination.end_input();
        self.destination.intake.begin_change_set();
        #[cfg(feature = "client")]
        {
            self.before_input = Checkpoint::of(&self.destination.intake.dataset);
        }
        Ok(())
    }

    /// Gives up the present input, even after an error, so that it can be read again from its
    /// start. Its elements that have an id stay, and will merge with their equal copies.
    #[cfg(feature = "client")]
    pub(crate) fn abandon_input(&mut self) {
        use crate::store::{Link, RowId};

        self.destination.intake.end_commit();
        let dataset = &mut self.destination.intake.dataset;
        for index in self.before_input.row_count..dataset.store.rows.len() {
            let row = dataset.store.rows[index];
            if !row.is_removed() && row.id == Link::NIL {
                dataset.remove_row(RowId::new(index));
            }
        }
        dataset.log = self.before_input.log.clone();
        self.input = None;
        self.failure = None;
        // The templates may count their repairs under warnings that were just taken back.
        self.destination.memory.forget();
    }

    /// Reads a whole input from memory.
    pub fn read_slice(&mut self, bytes: &[u8]) -> Result<(), Error> {
        self.expect_bytes(bytes.len() as u64);
        // Read as a source, it can be inflated on one thread and parsed on another.
        #[cfg(feature = "gzip")]
        if bytes.starts_with(&super::gzip::MAGIC) {
            return self.read(bytes);
        }
        self.push(bytes)?;
        self.end_input()
    }

    /// Reads a whole input, which needs no buffering. A large one may be parsed on a second thread:
    /// see [`ReadOptions::threads`].
    pub fn read(&mut self, mut reader: impl Read) -> Result<(), Error> {
        let mut buffer = Buffer::new();
        let mut pipeline_at = PIPELINE_AFTER;
        loop {
            let chunk = self.attempt(|_, _| Ok(buffer.fill(&mut reader)?))?;
            if chunk.is_empty() {
                return self.end_input();
            }
            self.push(chunk)?;
            // A short read means that the source is no faster than the parser, and then a second
            // thread gains nothing. So the pipeline starts only after a long run of full reads.
            if chunk.len() < READ_SIZE {
                pipeline_at = self.parsed_bytes() + PIPELINE_AFTER;
            } else if self.parsed_bytes() >= pipeline_at {
                self.read_in_pipeline(&mut reader)?;
                pipeline_at = self.parsed_bytes() + PIPELINE_AFTER;
            }
        }
    }

    fn parsed_bytes(&self) -> u64 {
        self.input.as_ref().map_or(0, Input::parsed_bytes)
    }

    /// Goes on reading with two threads, up to the first short read. It does nothing if the options
    /// allow only one.
    #[cfg(not(target_family = "wasm"))]
    fn read_in_pipeline(&mut self, reader: &mut impl Read) -> Result<(), Error> {
        static CORES: std::sync::LazyLock<usize> = std::sync::LazyLock::new(|| {
            std::thread::available_parallelism().map_or(1, usize::from)
        });
        /// Starting the thread and filling its buffers takes a millisecond or two. Reading alone wins that
        /// back only over this many bytes. Inflating takes longer, so it wins that back much sooner.
        const WORTH_A_THREAD: u64 = 16 << 20;

        let remaining = self.forecast.as_ref().map_or(0, Forecast::remaining_bytes);
        let is_gzip = self.input.as_ref().is_some_and(Input::is_gzip);
        let threads = match self.threads {
            // An input of unknown size may stall, and would hold back an error that the parser has
            // found.
            0 if remaining == 0 => 1,
            0 if remaining < WORTH_A_THREAD && !is_gzip => 1,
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

    /// Reads a whole file, or all model files in a folder. An error names the file.
    ///
    /// In a folder, it takes these at any depth: `.sysml`, `.kerml`, `.sysmlx`, `.kermlx` and `.kpar` files, and those
    /// `.json`, `.jsonl`, `.msgpack`, `.xmi` and `.xml` files that hold elements, each also with `.gz`. It passes over
    /// names that begin with a dot, but for a `.project.json` at the top.
    #[cfg(feature = "fs")]
    pub fn read_path(&mut self, path: impl AsRef<std::path::Path>) -> Result<(), Error> {
        let files = self.attempt(|_, _| Self::files_at(path.as_ref()))?;
        files.iter().try_for_each(|file| self.read_file(file))
    }

    /// The files that [`Loader::read_path`] reads, for the front ends that open files themselves.
    #[cfg(feature = "fs")]
    #[doc(hidden)]
    pub fn files_at(path: &std::path::Path) -> Result<Vec<std::path::PathBuf>, Error> {
        if !path.is_dir() {
            return Ok(vec![path.to_owned()]);
        }
        super::folder::model_files(path).map_err(|error| error.in_input(path.display()))
    }

    /// Whether [`Loader::read_path`] would read a file of a folder, by its path in that and its first bytes. It is for a
    /// browser, which lists the folder itself.
    #[cfg(feature = "archive")]
    #[doc(hidden)]
    pub fn is_model_file(path: &str, start: &[u8]) -> bool {
        super::model_files::belongs_to_model(path, start)
    }

    #[cfg(feature = "fs")]
    fn read_file(&mut self, path: &std::path::Path) -> Result<(), Error> {
        self.name_input(&path.to_string_lossy());
        let result = self
            .attempt(|_, _| Ok(std::fs::File::open(path)?))
            .and_then(|file| {
                self.expect_bytes(file.metadata().map_or(0, |metadata| metadata.len()));
                self.read(file)
            });
        result.map_err(|error| error.in_input(path.display()))
    }

    /// How many elements have been read so far. Text gives its elements only in [`finish`](Self::finish).
    pub fn elements(&self) -> usize {
        let intake = &self.destination.intake;
        intake.dataset.len() + intake.waiting_rows
    }

    /// Whether an input so far had a commit's changes, a `DataVersion` or a deletion. The .NET bridge
    /// leaves such a reply to another reader, since a model keeps only their outcome.
    #[doc(hidden)]
    pub fn has_met_changes(&self) -> bool {
        self.destination.intake.has_met_changes
    }

    /// Says that the code for text, XMI, SysON's storage and archives arrives only with the library's outline, as in
    /// the npm package. Such input is then held until that is installed.
    #[doc(hidden)]
    pub fn wait_for_outline(&mut self) {
        self.destination.memory.waits_for_outline = true;
    }

    /// Whether an input so far waits for the outline.
    #[doc(hidden)]
    pub fn is_waiting(&self) -> bool {
        self.destination.memory.is_waiting()
    }

    /// Ends the present input, if one was begun, and gives the model.
    pub fn finish(mut self) -> Result<Model, Error> {
        if self.input.is_some() || self.failure.is_some() {
            self.end_input()?;
        }
        self.destination.end_inputs()?;
        let options = self.destination.intake.options;
        let (dataset, timeline) = self.destination.intake.finish();
        let mut context = Context::new(dataset);
        change_sets::apply(&mut context, timeline)?;
        if options.skip_derived {
            essential::drop_redundant(&mut context)?;
        }
        #[cfg(feature = "text")]
        if !self.destination.memory.text.is_empty() {
            let inputs = &mut self.destination.memory.text;
            #[cfg(feature = "fs")]
            (context.dataset_mut().text_files).extend(
                inputs
                    .names()
                    .filter_map(|name| std::fs::canonicalize(name).ok()),
            );
            context = Context::new(inputs.finish(context, options)?);
        }
        let mut dataset = context.into_dataset();
        dataset.end_load()?;
        Ok(Model::from_dataset(dataset).with_implied(self.implied))
    }

    /// Runs `step` on the present input, unless an earlier step has failed.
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

impl fmt::Debug for Loader {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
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
