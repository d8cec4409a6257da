//! `sysmlio check`: prints the findings of [`Model::check_with`](sysmlio::Model::check_with), and lets them decide
//! the exit code.

use anyhow::Result;
use sysmlio::{CheckOptions, Report, Severity};

use super::Outcome;
use crate::input::Inputs;
use crate::terminal::{Out, counted, json_line, line, print};

/// Find what contradicts the metamodel, was repaired, or leads out of the model
#[derive(clap::Args)]
#[command(
    after_help = "The exit code is 1 on errors.\n\nExample:\n  sysmlio check model.sysml --rules --strict"
)]
pub struct Arguments {
    /// Also run the metamodel's validation rules
    #[arg(long)]
    rules: bool,
    /// Exit with 1 on warnings too
    #[arg(long)]
    strict: bool,
    /// Turn off the findings with this code. Repeat it, or separate codes by commas
    #[arg(long, value_name = "CODE", value_delimiter = ',')]
    allow: Vec<String>,
    /// List the first five places of each finding, even where they do not fit a screen
    #[arg(long)]
    details: bool,
    /// List every place of each finding
    #[arg(long)]
    all: bool,
    /// How to print the findings. `sarif` lists every place
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Print one JSON object, as `--format json` does
    #[arg(long, conflicts_with = "format")]
    json: bool,
    #[command(flatten)]
    inputs: Inputs,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Sarif,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let format = if arguments.json {
        Format::Json
    } else {
        arguments.format
    };
    let lists_all = arguments.all || format == Format::Sarif;
    let options = CheckOptions::default()
        .rules(arguments.rules)
        .all(lists_all);
    let options = arguments.allow.iter().fold(options, CheckOptions::allow);
    let model = arguments.inputs.load_for_check(lists_all)?;
    let report = model.check_with(&options)?;
    print(|out| match format {
        Format::Json => Ok(json_line(out, &report.to_json())?),
        Format::Sarif => Ok(json_line(out, &report.to_sarif())?),
        Format::Text => {
            print_findings(out, &report, arguments.details || lists_all)?;
            Ok(line(out, summary(model.len(), &report, arguments.rules))?)
        }
    })?;
    let has_errors = report.count(Severity::Error) > 0;
    let has_warnings = report.count(Severity::Warning) > 0;
    Ok(Outcome::findings_if(
        has_errors || (arguments.strict && has_warnings),
    ))
}

fn print_findings(out: &mut Out, report: &Report, wants_places: bool) -> Result<()> {
    let (brief, detailed) = (report.to_string(), format!("{report:#}"));
    let text = match wants_places || brief == detailed {
        true => detailed,
        false => brief + "`--details` lists the first places of each, and `--all` every place",
    };
    Ok(text.lines().try_for_each(|text| line(out, text))?)
}

fn summary(element_count: usize, report: &Report, has_run_rules: bool) -> String {
    let elements = counted(element_count, "element");
    let errors = counted(report.count(Severity::Error), "error");
    let warnings = counted(report.count(Severity::Warning), "warning");
    let references = counted(report.library_references(), "reference");
    let not_checked = match has_run_rules {
        true => format!(", {} not checked", report.count(Severity::Note)),
        false => String::new(),
    };
    format!("{elements}, {errors}, {warnings}{not_checked}, {references} to the standard library")
}
