//! `sysmlio info`: counts what a model holds.
//!
//! The text lists only the commonest metaclasses, and the JSON lists them all.

use anyhow::Result;
use sysmlio::{JsonText, Model, Project, library};

use super::Outcome;
use crate::input::{Inputs, mention_warnings, warning_count};
use crate::terminal::{Out, counted, json_line, line, print};

const CLASSES_SHOWN: usize = 10;

/// Count a model's elements, metaclasses and unresolved references, and name its project
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sysmlio info model.json.gz")]
pub struct Arguments {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    inputs: Inputs,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let model = arguments.inputs.load_quietly()?;
    let findings = model.warnings();
    mention_warnings(&findings);
    let warnings = warning_count(&findings);
    if arguments.json {
        print(|out| Ok(json_line(out, summary_json(&model, warnings).as_str())?))?;
    } else {
        print(|out| print_summary(out, &model, warnings))?;
    }
    Ok(Outcome::Fine)
}

fn summary_json(model: &Model, warnings: u64) -> JsonText {
    let counts = model.counts();
    let classes = counts.iter().map(|&(name, count)| (name, count.into()));
    JsonText::object([
        ("elements", model.len().into()),
        ("classes", JsonText::object(classes)),
        ("unresolved", model.unresolved().len().into()),
        ("warnings", warnings.into()),
        ("records", model.records().len().into()),
        (
            "projects",
            JsonText::array(model.projects().iter().map(Into::into)),
        ),
    ])
}

fn print_summary(out: &mut Out, model: &Model, warnings: u64) -> Result<()> {
    for project in model.projects() {
        print_project(out, project)?;
    }
    line(out, format_args!("elements    {}", model.len()))?;
    line(
        out,
        format_args!("unresolved  {}", describe_unresolved(model)),
    )?;
    line(out, format_args!("warnings    {warnings}"))?;
    if !model.records().is_empty() {
        line(out, format_args!("records     {}", model.records().len()))?;
    }
    print_classes(out, &model.counts())
}

fn print_project(out: &mut Out, project: &Project) -> Result<()> {
    let with_version = |name: &str, version: Option<&str>| match version {
        Some(version) => format!("{name} {version}"),
        None => name.to_owned(),
    };
    let title = with_version(project.name().unwrap_or("(no name)"), project.version());
    line(out, format_args!("project     {title}"))?;
    for used in project.usage() {
        let title = with_version(used.resource(), used.version_constraint());
        line(out, format_args!("  uses      {title}"))?;
    }
    Ok(())
}

fn describe_unresolved(model: &Model) -> String {
    let ids = model.unresolved();
    let in_library = ids.iter().filter_map(|&id| library::name(id)).count();
    if in_library == 0 {
        return ids.len().to_string();
    }
    format!("{} ({in_library} in the standard library)", ids.len())
}

/// `counts` has the commonest metaclass first.
fn print_classes(out: &mut Out, counts: &[(&str, usize)]) -> Result<()> {
    let Some((_, largest_count)) = counts.first() else {
        return Ok(());
    };
    let width = largest_count.to_string().len();
    let (shown, rest) = counts.split_at(counts.len().min(CLASSES_SHOWN));
    for (index, (name, count)) in shown.iter().enumerate() {
        let title = if index == 0 { "classes" } else { "" };
        line(out, format_args!("{title:<12}{count:>width$}  {name}"))?;
    }
    if !rest.is_empty() {
        let element_count: usize = rest.iter().map(|(_, count)| count).sum();
        let elements = counted(element_count, "element");
        line(
            out,
            format_args!("            and {elements} of {} more", rest.len()),
        )?;
    }
    Ok(())
}
