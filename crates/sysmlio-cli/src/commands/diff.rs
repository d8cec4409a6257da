//! `sysmlio diff`.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::Result;
use sysmlio::{Diff, Element, Format, Matching, Reference, Value, WriteOptions};

use super::Outcome;
use crate::input::{Reading, mention_warnings, warning_count};
use crate::output::{one_of, print_model};
use crate::terminal::{Out, json_line, line, print};

/// Longer lists of references show only what went and came.
const SHORT_LIST: usize = 3;

/// Show what was added, removed and changed between two models
#[derive(clap::Args)]
#[command(
    after_help = "The order of elements, absent against default, and derived values make no difference. \
The exit code is 1 when the models differ.

Example:
  sysmlio diff old.json new.msgpack --match name"
)]
pub struct Arguments {
    /// The old model
    a: PathBuf,
    /// The new model
    b: PathBuf,
    /// Print one JSON object
    #[arg(long, conflicts_with = "to")]
    json: bool,
    /// Print the commit that turns A into B
    #[arg(long, value_name = "FORMAT", value_parser = one_of::<Format>(&["commit"]))]
    to: Option<Format>,
    /// Pair elements by id, or by qualified name and ownership path for tools that make new ids on every export
    #[arg(long = "match", value_name = "BY", default_value = "id", value_parser = one_of::<Matching>(&["id", "name"]))]
    matching: Matching,
    #[command(flatten)]
    reading: Reading,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let load = |path| arguments.reading.load(std::slice::from_ref(path));
    let (old, new) = (load(&arguments.a)?, load(&arguments.b)?);
    mention_warnings(warning_count(&old) + warning_count(&new));
    let diff = Diff::new(&old, &new, arguments.matching);
    match arguments.to {
        Some(format) => print_model(|out| diff.write_commit(out, &WriteOptions::new(format)))?,
        None if arguments.json => print(|out| Ok(json_line(out, &diff.to_json())?))?,
        None => print(|out| print_changes(out, &diff))?,
    }
    Ok(Outcome::findings_if(!diff.is_empty()))
}

fn print_changes(out: &mut Out, diff: &Diff) -> Result<()> {
    diff.removed()
        .iter()
        .try_for_each(|&element| line(out, format_args!("- {}", heading(element))))?;
    diff.added()
        .iter()
        .try_for_each(|&element| line(out, format_args!("+ {}", heading(element))))?;
    for change in diff.changed() {
        line(out, format_args!("~ {}", heading(change.after())))?;
        for property in change.properties() {
            line(
                out,
                format_args!(
                    "    {}: {}",
                    property.name(),
                    describe(property.before(), property.after())
                ),
            )?;
        }
    }
    if diff.is_empty() {
        return Ok(line(out, "no differences")?);
    }
    Ok(line(
        out,
        format_args!(
            "{} added, {} removed, {} changed",
            diff.added().len(),
            diff.removed().len(),
            diff.changed().len()
        ),
    )?)
}

fn heading(element: Element) -> String {
    let (class, name) = (element.class_name(), element.display_name());
    if name.starts_with(&format!("{class} ")) {
        name
    } else {
        format!("{class} {name}")
    }
}

fn describe(before: &Value, after: &Value) -> String {
    if before.references().count().max(after.references().count()) > SHORT_LIST {
        let only_in = |sign: &str, own: &Value, other: &Value| {
            let others: HashSet<_> = other.references().map(Reference::name).collect();
            own.references()
                .map(Reference::name)
                .filter(|name| !others.contains(name))
                .map(|name| format!("{sign} {name}"))
                .collect::<Vec<_>>()
        };
        let changes = [only_in("-", before, after), only_in("+", after, before)].concat();
        return if changes.is_empty() {
            "the same references in another order or number".into()
        } else {
            changes.join(", ")
        };
    }
    let shown = |value: &Value| match value {
        _ if value.is_empty() => "(none)".into(),
        Value::Reference(_) | Value::References(_) => value.to_string(),
        _ => value.to_json(),
    };
    format!("{} → {}", shown(before), shown(after))
}
