//! `sysmlio info`.

use anyhow::Result;
use serde_json::{Map, json};

use super::Outcome;
use crate::input::{Inputs, mention_warnings, warning_count};
use crate::terminal::{counted, json_line, line, print};

const CLASSES_SHOWN: usize = 10;

/// Count a model's elements, metaclasses and unresolved references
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
    let (classes, unresolved, warnings) =
        (model.counts(), model.unresolved(), warning_count(&model));
    mention_warnings(warnings);
    print(|out| {
        if arguments.json {
            let summary = json!({
                "elements": model.len(),
                "classes": classes.iter().map(|&(name, count)| (name.to_owned(), count.into())).collect::<Map<_, _>>(),
                "unresolved": unresolved.len(),
                "warnings": warnings,
                "records": model.records().len(),
            });
            return Ok(json_line(out, &summary.to_string())?);
        }
        let in_library = unresolved
            .iter()
            .filter(|&&id| sysmlio::library::name(id).is_some())
            .count();
        let of_which = if in_library > 0 {
            format!(" ({in_library} in the standard library)")
        } else {
            String::new()
        };
        line(out, format_args!("elements    {}", model.len()))?;
        line(
            out,
            format_args!("unresolved  {}{of_which}", unresolved.len()),
        )?;
        line(out, format_args!("warnings    {warnings}"))?;
        if !model.records().is_empty() {
            line(out, format_args!("records     {}", model.records().len()))?;
        }
        let (shown, rest) = classes.split_at(classes.len().min(CLASSES_SHOWN));
        for (index, (name, count)) in shown.iter().enumerate() {
            line(
                out,
                format_args!(
                    "{:<10}{count:>width$}  {name}",
                    if index == 0 { "classes" } else { "" },
                    width = shown[0].1.to_string().len() + 2
                ),
            )?;
        }
        if !rest.is_empty() {
            line(
                out,
                format_args!(
                    "            and {} of {} more",
                    counted(rest.iter().map(|own| own.1).sum::<usize>(), "element"),
                    rest.len()
                ),
            )?;
        }
        Ok(())
    })?;
    Ok(Outcome::Fine)
}
