//! The files that a command reads, and the flags that control reading.
//!
//! Invariant: an error that occurs while an input is read names that input.

use std::fs::File;
use std::io;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::Result;
use sysmlio::{Error, Finding, FindingKind, Limits, Loader, Model, ReadOptions};

use crate::findings;
use crate::progress::Progress;
use crate::terminal::{counted, note};

/// Any command shows this many of the names that lead nowhere. `check` shows the others.
const NAMES_SHOWN: usize = 5;

#[derive(clap::Args)]
pub struct Inputs {
    /// Text, JSON, MessagePack, XMI or SysON's storage, gzipped or not, or a folder, .kpar or zip archive of those;
    /// `-` is standard input. Several merge into one model
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    pub reading: Reading,
}

impl Inputs {
    /// Loads the files into one model, and notes on standard error if there were warnings.
    pub fn load(&self) -> Result<Model> {
        let model = self.load_quietly()?;
        mention_warnings(&model.warnings());
        Ok(model)
    }

    pub fn has_standard_input(&self) -> bool {
        self.files.iter().any(|path| is_standard_stream(path))
    }

    pub fn load_quietly(&self) -> Result<Model> {
        self.reading.load(&self.files)
    }

    /// With `lists_all`, the model keeps the id of every element that was repaired.
    pub fn load_for_check(&self, lists_all: bool) -> Result<Model> {
        load_with(
            &self.files,
            self.reading.options().list_all_repairs(lists_all),
        )
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Reading")]
pub struct Reading {
    /// Drop the derived values that an input supplies
    #[arg(long)]
    skip_derived: bool,
    /// Show implied relationships and the standard library's elements, so that every value is the
    /// specification's. To write them, use `--properties full`
    #[arg(long)]
    implied: bool,
    /// Use at most this many threads; 1 turns off reading beside parsing [default: 2 for a large
    /// file]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// Refuse deeper nesting [default: 256]
    #[arg(long, value_name = "N")]
    max_depth: Option<usize>,
    /// Refuse a larger element [default: 134217728]
    #[arg(long, value_name = "N")]
    max_element_bytes: Option<usize>,
    /// Refuse more elements [default: 50000000]
    #[arg(long, value_name = "N")]
    max_elements: Option<u64>,
    /// Refuse an archive with more entries [default: 65535]
    #[arg(long, value_name = "N")]
    max_archive_entries: Option<u64>,
    /// Refuse an archive that unpacks to more [default: 1073741824]
    #[arg(long, value_name = "N")]
    max_unpacked_bytes: Option<u64>,
}

impl Reading {
    pub fn options(&self) -> ReadOptions {
        let mut limits = Limits::default();
        if let Some(depth) = self.max_depth {
            limits = limits.max_depth(depth);
        }
        if let Some(bytes) = self.max_element_bytes {
            limits = limits.max_element_bytes(bytes);
        }
        if let Some(elements) = self.max_elements {
            limits = limits.max_elements(elements);
        }
        if let Some(entries) = self.max_archive_entries {
            limits = limits.max_archive_entries(entries);
        }
        if let Some(bytes) = self.max_unpacked_bytes {
            limits = limits.max_unpacked_bytes(bytes);
        }
        ReadOptions::default()
            .limits(limits)
            .skip_derived(self.skip_derived)
            .implied(self.implied)
            .threads(self.threads.map_or(0, usize::from))
    }

    pub fn load(&self, paths: &[PathBuf]) -> Result<Model> {
        load_with(paths, self.options())
    }
}

fn load_with(paths: &[PathBuf], options: ReadOptions) -> Result<Model> {
    let mut loader = Loader::with_options(options);
    for path in paths {
        let name = if is_standard_stream(path) {
            "standard input".into()
        } else {
            path.display().to_string()
        };
        read(&mut loader, path, &name).map_err(|error| error.in_input(&name))?;
    }
    Ok(loader.finish()?)
}

fn read(loader: &mut Loader, path: &Path, name: &str) -> Result<(), Error> {
    if !is_standard_stream(path) && path.is_dir() {
        return loader.read_path(path);
    }
    loader.name_input(name);
    if is_standard_stream(path) {
        return loader.read(Progress::of_bytes(name, None).watch(io::stdin().lock()));
    }
    let file = File::open(path)?;
    // A pipe reports a length of 0, which means that its size is unknown.
    let size = Some(file.metadata()?.len()).filter(|&size| size > 0);
    loader.expect_bytes(size.unwrap_or(0));
    loader.read(Progress::of_bytes(name, size).watch(file))
}

/// Whether the path is `-`, which stands for standard input or standard output.
pub fn is_standard_stream(path: &Path) -> bool {
    path == Path::new("-")
}

pub fn warning_count(warnings: &[Finding]) -> u64 {
    warnings.iter().map(Finding::count).sum()
}

/// Notes on standard error how many warnings there are. Those which mean that the model may not be
/// the one that the user expects are spelled out.
pub fn mention_warnings(warnings: &[Finding]) {
    use FindingKind::*;

    for finding in warnings {
        if matches!(
            finding.kind(),
            ReplacedElement
                | SkippedElement
                | UnorderedCommits
                | WrongChecksum
                | MissingFile
                | MissingProject
        ) {
            match finding.elements() {
                [] => note(format_args!("{finding}")),
                ids => note(format_args!("{finding}, such as {}", ids.join(", "))),
            }
        }
    }
    let unresolved = warnings
        .iter()
        .filter(|finding| finding.kind() == UnresolvedName);
    for place in findings::in_order(unresolved).into_iter().take(NAMES_SHOWN) {
        note(format_args!("unresolved name: {place}"));
    }
    let count = warning_count(warnings);
    if count > 0 {
        note(format_args!(
            "{} while reading; `sysmlio check` lists them",
            counted(count, "warning")
        ));
    }
}
