//! `sysmlio report`: prints a parts list, or a table of requirements, connections or transitions.

use std::io::Write;
use std::mem::ManuallyDrop;

use anyhow::Result;
use sysmlio::{Listing, ReportKind, ReportOptions};

use super::Outcome;
use crate::input::Inputs;
use crate::output::one_of;
use crate::rows::write_json_lines;
use crate::terminal::{continue_note, note, print};

const KINDS: [&str; 4] = ["parts", "requirements", "connections", "transitions"];

/// List the parts, requirements, connections or transitions of a model
#[derive(clap::Args)]
#[command(
    after_help = "With CSV and JSON Lines, totals and notes go to standard error.

Examples:
  sysmlio report parts drone.sysml --root drone --sum mass
  sysmlio report requirements drone.sysml --unsatisfied"
)]
pub struct Arguments {
    /// What to list
    #[arg(value_parser = one_of::<ReportKind>(&KINDS))]
    kind: ReportKind,
    /// Keep to this package, definition or usage, with what that inherits
    #[arg(long, value_name = "NAME")]
    root: Option<String>,
    /// For parts: show the value of this attribute. May be repeated
    #[arg(long, value_name = "NAME")]
    attribute: Vec<String>,
    /// For parts: add this attribute up, and list the parts that lack it. May be repeated
    #[arg(long, value_name = "NAME")]
    sum: Vec<String>,
    /// For requirements: list only those that nothing satisfies, and exit with 1 if there are any
    #[arg(long)]
    unsatisfied: bool,
    /// A table is for people, and cuts long text
    #[arg(long, default_value = "table")]
    format: Format,
    #[command(flatten)]
    inputs: Inputs,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Table,
    Csv,
    Jsonl,
}

impl Arguments {
    fn options(&self) -> ReportOptions {
        let mut options = ReportOptions::new(self.kind).unsatisfied(self.unsatisfied);
        options = self.root.iter().fold(options, ReportOptions::root);
        options = self
            .attribute
            .iter()
            .fold(options, ReportOptions::attribute);
        self.sum.iter().fold(options, ReportOptions::sum)
    }
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    // The process ends soon, and that frees what inference has remembered faster than dropping it would.
    let model = ManuallyDrop::new(arguments.inputs.load()?);
    let listing = model.report(&arguments.options())?;
    let columns: Vec<_> = listing.columns().collect();
    let rows = || listing.rows().map(|row| row.iter().cloned().map(Ok));
    print(|out| match arguments.format {
        // The library has escaped what a terminal would act on.
        Format::Table => Ok(writeln!(out, "{listing}")?),
        Format::Csv => Ok(listing.write_csv(out)?),
        Format::Jsonl => write_json_lines(out, &columns, rows()),
    })?;
    if arguments.format != Format::Table {
        mention_totals_and_notes(&listing);
    }
    Ok(Outcome::findings_if(
        arguments.unsatisfied && listing.rows().len() > 0,
    ))
}

fn mention_totals_and_notes(listing: &Listing) {
    for total in listing.totals() {
        let text = total.to_string();
        let mut lines = text.lines();
        lines.next().into_iter().for_each(note);
        lines.for_each(continue_note);
    }
    listing.notes().iter().for_each(note);
}
