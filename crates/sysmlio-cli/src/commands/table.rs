//! `sysmlio table`: prints a [`Table`] as CSV or as JSON Lines.

use anyhow::Result;
use sysmlio::{Class, Table};

use super::Outcome;
use crate::input::Inputs;
use crate::rows::write_json_lines;
use crate::terminal::print;

/// List elements as rows, with their properties as columns
#[derive(clap::Args)]
#[command(
    after_help = "A value that is not available is left out of JSON, and is `(not available)` in CSV.

Examples:
  sysmlio table model.json --class RequirementUsage --columns reqId,name,text
  sysmlio table model.json --class AttributeUsage --columns owner.name,name,value,unit"
)]
pub struct Arguments {
    /// Only this metaclass and its subclasses
    #[arg(long, value_name = "C", default_value = "Element")]
    class: Class,
    /// With commas between: properties, `@id`, `@type`, `label`, a feature's `value`, `unit`, `reason`, `lower` and
    /// `upper`, a type's `features`, and paths such as `type.name` or `owner.@id` [default:
    /// @id,@type,name,qualifiedName,owner]
    #[arg(long, value_delimiter = ',', value_name = "NAMES")]
    columns: Vec<String>,
    /// CSV shows references by name; JSON Lines has every value in its standard form
    #[arg(long, default_value = "csv")]
    format: Format,
    #[command(flatten)]
    inputs: Inputs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Csv,
    Jsonl,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let model = arguments.inputs.load()?;
    let columns: Vec<_> = arguments.columns.iter().map(|name| name.trim()).collect();
    let table = Table::new(&model, arguments.class, &columns)?;
    let columns: Vec<_> = table.columns().collect();
    print(|out| match arguments.format {
        Format::Csv => Ok(table.write_csv(out)?),
        Format::Jsonl => write_json_lines(out, &columns, table.rows()),
    })?;
    Ok(Outcome::Fine)
}
