//! `sysmlio diff`: prints the [`Diff`] of two models as text, as JSON or as a commit.

use std::collections::HashSet;
use std::path::PathBuf;
use std::slice;

use anyhow::Result;
use sysmlio::{Diff, Element, Format, Matching, Reference, Value, WriteOptions};

use super::Outcome;
use crate::findings;
use crate::input::{Reading, mention_warnings};
use crate::output::{one_of, print_model};
use crate::terminal::{Out, json_line, line, print};

/// A list with more references than this is shown only by those that were removed and added.
const SHORT_LIST: usize = 3;

/// Show what was added, removed and changed between two models
#[derive(clap::Args)]
#[command(
    after_help = "The order of elements, absent against default, and derived values that can be computed again make no difference. \
The exit code is 1 when the models differ.

Example:
  sysmlio diff old.json new.msgpack --match name"
)]
pub struct Arguments {
    /// The old model
    #[arg(value_name = "A")]
    old: PathBuf,
    /// The new model
    #[arg(value_name = "B")]
    new: PathBuf,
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
    let old = arguments.reading.load(slice::from_ref(&arguments.old))?;
    let new = arguments.reading.load(slice::from_ref(&arguments.new))?;
    mention_warnings(&[old.warnings(), new.warnings()].concat());
    let diff = Diff::new(&old, &new, arguments.matching);
    match arguments.to {
        Some(format) => {
            let options = WriteOptions::new(format);
            print_model(|out| diff.write_commit(out, &options))?;
            findings::warn_about_commit(&diff.commit_warnings(&options)?);
        }
        None if arguments.json => print(|out| Ok(json_line(out, &diff.to_json())?))?,
        None => print(|out| print_changes(out, &diff))?,
    }
    Ok(Outcome::findings_if(!diff.is_empty()))
}

fn print_changes(out: &mut Out, diff: &Diff) -> Result<()> {
    if diff.is_empty() {
        return Ok(line(out, "no differences")?);
    }
    for &element in diff.removed() {
        line(out, format_args!("- {}", heading(element)))?;
    }
    for &element in diff.added() {
        line(out, format_args!("+ {}", heading(element)))?;
    }
    for change in diff.changed() {
        line(out, format_args!("~ {}", heading(change.after())))?;
        for property in change.properties() {
            let description = describe_change(property.before(), property.after());
            line(out, format_args!("    {}: {description}", property.name()))?;
        }
    }
    let added = diff.added().len();
    let removed = diff.removed().len();
    let changed = diff.changed().len();
    let summary = format!("{added} added, {removed} removed, {changed} changed");
    Ok(line(out, summary)?)
}

/// The metaclass and the name. The display name of an unnamed element already begins with its
/// metaclass.
fn heading(element: Element) -> String {
    let class = element.class_name();
    let name = element.display_name();
    if name.starts_with(&format!("{class} ")) {
        name
    } else {
        format!("{class} {name}")
    }
}

fn describe_change(before: &Value, after: &Value) -> String {
    let is_short = |value: &Value| value.references().count() <= SHORT_LIST;
    if is_short(before) && is_short(after) {
        return format!("{} → {}", describe_value(before), describe_value(after));
    }
    let mut changes = Vec::new();
    for name in names_only_in(before, after) {
        changes.push(format!("- {name}"));
    }
    for name in names_only_in(after, before) {
        changes.push(format!("+ {name}"));
    }
    if changes.is_empty() {
        return "the same references in another order or number".into();
    }
    changes.join(", ")
}

fn describe_value(value: &Value) -> String {
    match value {
        _ if value.is_empty() => "(none)".into(),
        Value::Reference(_) | Value::References(_) => value.to_string(),
        _ => value.to_json(),
    }
}

/// The names of the references that `value` has and `other` lacks.
fn names_only_in(value: &Value, other: &Value) -> Vec<String> {
    let other_names: HashSet<_> = other.references().map(Reference::name).collect();
    let names = value.references().map(Reference::name);
    names.filter(|name| !other_names.contains(name)).collect()
}
