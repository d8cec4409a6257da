//! `sysmlio diff`: prints the [`Diff`] of two models as text, as JSON or as a commit. It also serves as git's external
//! diff, which it tells from the arguments that git passes.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use sysmlio::{Diff, Format, Matching, Model, WriteOptions};

use super::Outcome;
use crate::findings;
use crate::input::{Reading, mention_warnings};
use crate::output::{one_of, print_model};
use crate::terminal::{json_line, line, print};

/// Show what was added, removed and changed between two models
#[derive(clap::Args)]
#[command(
    override_usage = "sysmlio diff [OPTIONS] <A> <B>",
    after_help = "The order of elements, absent against default, and derived values that can be computed again make no difference. \
The exit code is 1 when the models differ. Called by git as an external diff, it is 0.

Examples:
  sysmlio diff old.json new.msgpack --match name
  git -c diff.external='sysmlio diff' diff"
)]
pub struct Arguments {
    /// The old model and the new one
    #[arg(value_name = "A B", required = true)]
    paths: Vec<PathBuf>,
    /// Print one JSON object
    #[arg(long, conflicts_with = "to")]
    json: bool,
    /// Print the commit that turns A into B
    #[arg(long, value_name = "FORMAT", value_parser = one_of::<Format>(&["commit"]))]
    to: Option<Format>,
    /// Pair elements by id, or by qualified name and ownership path for tools that make new ids on
    /// every export
    #[arg(long = "match", value_name = "BY", default_value = "id", value_parser = one_of::<Matching>(&["id", "name"]))]
    matching: Matching,
    #[command(flatten)]
    reading: Reading,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    // A mode is six octal digits, or a dot for a file that is not there.
    let is_mode = |mode: &Path| {
        mode.to_str()
            .is_some_and(|it| it == "." || u32::from_str_radix(it, 8).is_ok())
    };
    match &arguments.paths[..] {
        [old, new] => compare(old, new, arguments),
        // For a renamed file, git adds the new name and a message.
        [name, old, _, old_mode, new, _, new_mode, renaming @ ..]
            if is_mode(old_mode) && is_mode(new_mode) =>
        {
            compare_for_git(renaming.first().unwrap_or(name), [old, new], arguments)
        }
        [name] if std::env::var_os("GIT_DIFF_PATH_TOTAL").is_some() => {
            print(|out| Ok(line(out, format_args!("{}: not merged", name.display()))?))?;
            Ok(Outcome::Fine)
        }
        paths => bail!("`diff` compares two models, and was given {}", paths.len()),
    }
}

fn compare(old: &Path, new: &Path, arguments: &Arguments) -> Result<Outcome> {
    let old = arguments.reading.load(&[old.into()])?;
    let new = arguments.reading.load(&[new.into()])?;
    mention_warnings(&[old.warnings(), new.warnings()].concat());
    let diff = Diff::new(&old, &new, arguments.matching);
    print_diff(&diff, arguments)?;
    Ok(Outcome::findings_if(!diff.is_empty()))
}

/// Git gives up on all further files after any exit code but 0, so a file that cannot be read is told in its place.
/// Warnings are left out, because one file of a project has many names that only the other files resolve.
fn compare_for_git(name: &Path, versions: [&Path; 2], arguments: &Arguments) -> Result<Outcome> {
    let models = versions.map(|path| match path == Path::new("/dev/null") {
        true => Ok(Model::new()),
        false => arguments.reading.load(&[path.into()]),
    });
    print(|out| Ok(line(out, format_args!("diff {}", name.display()))?))?;
    match models {
        [Ok(old), Ok(new)] => print_diff(&Diff::new(&old, &new, arguments.matching), arguments)?,
        [Err(error), _] | [_, Err(error)] => print(|out| {
            let message = format!("cannot be compared: {error}");
            Ok(message.lines().try_for_each(|text| line(out, text))?)
        })?,
    }
    Ok(Outcome::Fine)
}

fn print_diff(diff: &Diff, arguments: &Arguments) -> Result<()> {
    match arguments.to {
        Some(format) => {
            let options = WriteOptions::new(format);
            print_model(|out| diff.write_commit(out, &options))?;
            findings::warn_about_commit(&diff.commit_warnings(&options)?);
            Ok(())
        }
        None if arguments.json => print(|out| Ok(json_line(out, &diff.to_json())?)),
        // The library has escaped what a terminal would act on.
        None => print(|out| Ok(writeln!(out, "{diff}")?)),
    }
}
