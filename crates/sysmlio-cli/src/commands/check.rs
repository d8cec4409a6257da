//! `sysmlio check`: prints the findings of [`Model::check`], and lets them decide the exit code.

use anyhow::Result;
use sysmlio::{Element, Model, Report, Severity};

use super::Outcome;
use crate::input::Inputs;
use crate::terminal::{Out, counted, json_line, line, print};

/// Find what contradicts the metamodel, was repaired, or leads out of the model
#[derive(clap::Args)]
#[command(
    after_help = "The exit code is 1 on errors.\n\nExample:\n  sysmlio check model.json --strict"
)]
pub struct Arguments {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Exit with 1 on warnings too
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    inputs: Inputs,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let model = arguments.inputs.load_quietly()?;
    let report = model.check();
    if arguments.json {
        print(|out| Ok(json_line(out, &report.to_json())?))?;
    } else {
        print(|out| print_report(out, &model, &report))?;
    }
    let has_errors = report.count(Severity::Error) > 0;
    let has_warnings = report.count(Severity::Warning) > 0;
    Ok(Outcome::findings_if(
        has_errors || (arguments.strict && has_warnings),
    ))
}

fn print_report(out: &mut Out, model: &Model, report: &Report) -> Result<()> {
    for finding in report.findings() {
        let severity = finding.kind().severity().name();
        let code = finding.kind().code();
        line(out, format_args!("{severity}[{code}] {finding}"))?;
        for place in finding.places() {
            line(out, format_args!("    {place}"))?;
        }
        for id in finding
            .elements()
            .iter()
            .filter(|_| finding.places().is_empty())
        {
            let label = model.get(id).map(Element::label).unwrap_or_default();
            line(out, format_args!("    {id}  {label}"))?;
        }
    }
    let elements = counted(model.len(), "element");
    let errors = counted(report.count(Severity::Error), "error");
    let warnings = counted(report.count(Severity::Warning), "warning");
    let references = counted(report.library_references(), "reference");
    let summary = format!("{elements}, {errors}, {warnings}, {references} to the standard library");
    Ok(line(out, summary)?)
}
