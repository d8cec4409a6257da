//! `sysmlio table`.

use std::io::Write;

use anyhow::Result;
use sysmlio::{Class, NotAvailable, Table, Value, printable};

use super::Outcome;
use crate::input::Inputs;
use crate::terminal::{Out, json_line, print};

/// List elements as rows: parts lists and requirement tables
#[derive(clap::Args)]
#[command(
    after_help = "A value that is not available is left out of JSON, and is `(not available)` in CSV.

Example:
  sysmlio table model.json --class RequirementUsage --columns reqId,name,text"
)]
pub struct Arguments {
    /// Only this metaclass and its subclasses
    #[arg(long, value_name = "C", default_value = "Element")]
    class: Class,
    /// Properties, `@id` and `@type`, with commas between [default: @id,@type,name,qualifiedName,owner]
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
    print(|out| match arguments.format {
        Format::Csv => write_csv(out, &table),
        Format::Jsonl => write_json_lines(out, &table),
    })?;
    Ok(Outcome::Fine)
}

fn write_json_lines(out: &mut Out, table: &Table) -> Result<()> {
    let keys: Vec<_> = table
        .columns()
        .map(|name| Value::Text(name.into()).to_json())
        .collect();
    for row in table.rows() {
        let members: Vec<_> = keys
            .iter()
            .zip(row)
            .filter_map(|(key, cell)| Some(format!("{key}:{}", cell.ok()?.to_json())))
            .collect();
        json_line(out, &format!("{{{}}}", members.join(",")))?;
    }
    Ok(())
}

fn write_csv(out: &mut impl Write, table: &Table) -> Result<()> {
    // A closed pipe must stay recognisable.
    let unwrapped = |error: csv::Error| match error.into_kind() {
        csv::ErrorKind::Io(cause) => cause.into(),
        other => anyhow::anyhow!("{other:?}"),
    };
    let mut writer = csv::Writer::from_writer(out);
    writer.write_record(table.columns()).map_err(unwrapped)?;
    for row in table.rows() {
        writer.write_record(row.map(csv_field)).map_err(unwrapped)?;
    }
    Ok(writer.flush()?)
}

fn csv_field(cell: Result<Value, NotAvailable>) -> String {
    let text = match cell {
        Err(missing) => return format!("({missing})"),
        Ok(number @ (Value::Integer(_) | Value::Real(_) | Value::Digits(_))) => {
            return number.to_string();
        }
        Ok(value) => value.to_string().replace("\r\n", "\n"),
    };
    let is_formula = text.starts_with('\t')
        || text
            .trim_start()
            .starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    let mut field = String::from(if is_formula { "'" } else { "" });
    for piece in text.split_inclusive(['\n', '\t']) {
        let words = piece.strip_suffix(['\n', '\t']).unwrap_or(piece);
        field += &format!("{}{}", printable(words), &piece[words.len()..]);
    }
    field
}
