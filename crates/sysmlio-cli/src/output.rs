//! Where and how a command writes a model.
//!
//! Invariant: a file is replaced in one step or left as it was, and a terminal never receives
//! binary data or raw control characters.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use sysmlio::{Error, Format, Model, PropertySet, WriteOptions, library};

use crate::input::is_standard_stream;
use crate::{findings, terminal};

#[derive(clap::Args)]
pub struct Output {
    /// A file ending in .json, .jsonl, .msgpack, .sysml, .kerml, .xmi, .sysmlx, .kermlx or .kpar, each also with
    /// .gz; a folder, for one text or XMI file to each root; or `-` for standard output, which is the default with --to
    #[arg(short = 'o', long = "output", value_name = "OUT")]
    #[arg(
        default_value = "-",
        hide_default_value = true,
        required_unless_present = "to"
    )]
    pub path: PathBuf,
    /// The format, if the name does not tell it; `commit` is the body that a server takes for a new
    /// commit
    #[arg(long, value_name = "FORMAT", value_parser = one_of::<Format>(&["json", "jsonl", "msgpack", "commit", "sysml", "kerml", "xmi", "kpar"]))]
    to: Option<Format>,
    /// The keys each element was read with, every stored property, those that differ from their
    /// default, or every property with the implied relationships
    #[arg(long, value_name = "SET", default_value = "as-read", value_parser = one_of::<PropertySet>(&["as-read", "stored", "minimal", "full"]))]
    properties: PropertySet,
    /// Indent JSON
    #[arg(long)]
    pretty: bool,
    /// Order elements by id and keys by name, so that equal models give equal bytes
    #[arg(long)]
    sort: bool,
}

/// A parser that accepts only `names`, so that help and completion can list them. The library turns
/// the name into its value.
pub fn one_of<T>(names: &'static [&'static str]) -> impl TypedValueParser<Value = T>
where
    T: std::str::FromStr<Err = Error> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(names).try_map(|name| name.parse::<T>())
}

impl Output {
    /// Fails if the flags do not describe a valid output. Call it before any long work, so that a
    /// mistyped name fails at once.
    pub fn validate(&self) -> Result<()> {
        if !self.is_folder() {
            let _options = self.options()?;
        }
        Ok(())
    }

    /// Whether this is a text file, and the shell has redirected standard input from it. Only some systems tell.
    pub fn is_text_on_standard_input(&self) -> bool {
        let is_text =
            WriteOptions::for_path(&self.path, None).is_ok_and(|options| options.is_text());
        let paths = (
            self.path.canonicalize(),
            std::fs::canonicalize("/dev/stdin"),
        );
        is_text && matches!(paths, (Ok(output), Ok(input)) if output == input)
    }

    /// Whether the path is a folder, or ends like one.
    fn is_folder(&self) -> bool {
        let ends_like_one = self
            .path
            .to_string_lossy()
            .ends_with(std::path::is_separator);
        ends_like_one || (!is_standard_stream(&self.path) && self.path.is_dir())
    }

    fn options(&self) -> Result<WriteOptions> {
        let options = if is_standard_stream(&self.path) {
            let is_binary = matches!(self.to, Some(Format::MessagePack | Format::Kpar));
            ensure!(
                !(is_binary && io::stdout().is_terminal()),
                "this format is binary; send it to a file or a pipe"
            );
            WriteOptions::new(self.to.unwrap_or_default())
        } else {
            WriteOptions::for_path(&self.path, self.to)?
        };
        Ok(options
            .properties(self.properties)
            .pretty(self.pretty)
            .sort(self.sort))
    }

    pub fn write(&self, model: &Model) -> Result<()> {
        if self.is_folder() {
            findings::mention_losses(&model.save_folder(&self.path, self.to)?);
            return Ok(());
        }
        let options = self.options()?;
        if is_standard_stream(&self.path) {
            print_model(|out| model.write(out, &options))?;
        } else {
            model.save(&self.path, &options)?;
        }
        findings::mention_losses(&model.losses(&options)?);
        if self.properties == PropertySet::Full {
            mention_missing_elements(model);
        }
        if self.to == Some(Format::Commit) {
            findings::warn_about_commit(&model.commit_warnings(&options));
        }
        Ok(())
    }
}

/// Notes on standard error that a full export is incomplete, if the model refers to elements that neither
/// it nor the standard library has.
fn mention_missing_elements(model: &Model) {
    let mut missing = model.unresolved();
    missing.retain(|&id| library::name(id).is_none());
    if let Some(first) = missing.first() {
        terminal::note(format_args!(
            "the model lacks {} that it refers to, such as {first}; values that need those are left out",
            terminal::counted(missing.len() as u64, "element")
        ));
    }
}

/// Writes a model to standard output. A pipe gets the same bytes as a file would, and a terminal
/// gets them with control characters escaped.
pub fn print_model(write: impl FnOnce(&mut dyn Write) -> Result<(), Error>) -> Result<()> {
    terminal::print(|out| {
        if !io::stdout().is_terminal() {
            return Ok(write(out)?);
        }
        let mut written = Vec::new();
        write(&mut written)?;
        let escaped = terminal::escape_json(&String::from_utf8_lossy(&written));
        Ok(out.write_all(escaped.as_bytes())?)
    })
}
