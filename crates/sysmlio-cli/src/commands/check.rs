//! `sysmlio check`.

use anyhow::Result;
use sysmlio::Severity;

use super::Outcome;
use crate::input::Inputs;
use crate::terminal::{counted, json_line, line, print};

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
    let (errors, warnings) = (
        report.count(Severity::Error),
        report.count(Severity::Warning),
    );
    print(|out| {
        if arguments.json {
            return Ok(json_line(out, &report.to_json())?);
        }
        for finding in report.findings() {
            line(
                out,
                format_args!(
                    "{}[{}] {finding}",
                    finding.kind().severity().name(),
                    finding.kind().code()
                ),
            )?;
            for id in finding.elements() {
                line(
                    out,
                    format_args!(
                        "    {id}  {}",
                        model
                            .get(id)
                            .map(|element| element.label())
                            .unwrap_or_default()
                    ),
                )?;
            }
        }
        let library = counted(report.library_references(), "reference");
        let counts = [
            counted(model.len(), "element"),
            counted(errors, "error"),
            counted(warnings, "warning"),
        ]
        .join(", ");
        Ok(line(
            out,
            format_args!("{counts}, {library} to the standard library"),
        )?)
    })?;
    Ok(Outcome::findings_if(
        errors > 0 || (arguments.strict && warnings > 0),
    ))
}
