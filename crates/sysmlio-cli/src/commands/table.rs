//! `sysmlio table`: prints a [`Table`] as CSV or as JSON Lines.
//!
//! Invariant: no text of a model reaches a CSV cell as a formula that a spreadsheet would run. JSON
//! Lines has every value unchanged.

use std::io::Write;

use anyhow::Result;
use sysmlio::{Class, JsonText, NotAvailable, Table, Value, printable};

use super::Outcome;
use crate::input::Inputs;
use crate::terminal::{Out, json_line, print};

/// The characters with which a formula begins. Spreadsheets accept the full-width forms too.
const FORMULA_STARTS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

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
    /// Properties, `@id` and `@type`, with commas between [default:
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
    print(|out| match arguments.format {
        Format::Csv => write_csv(out, &table),
        Format::Jsonl => write_json_lines(out, &table),
    })?;
    Ok(Outcome::Fine)
}

fn write_json_lines(out: &mut Out, table: &Table) -> Result<()> {
    for row in table.rows() {
        let mut members = Vec::with_capacity(table.columns().len());
        for (column, cell) in table.columns().zip(row) {
            if let Ok(value) = cell {
                members.push((column, JsonText::from(&value)));
            }
        }
        json_line(out, JsonText::object(members).as_str())?;
    }
    Ok(())
}

fn write_csv(out: &mut impl Write, table: &Table) -> Result<()> {
    let mut writer = csv::Writer::from_writer(out);
    writer.write_record(table.columns()).map_err(csv_error)?;
    for row in table.rows() {
        writer.write_record(row.map(csv_field)).map_err(csv_error)?;
    }
    Ok(writer.flush()?)
}

/// Takes an I/O error out of its wrapper, so that [`print`] can recognise a closed pipe.
fn csv_error(error: csv::Error) -> anyhow::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(cause) => cause.into(),
        other => anyhow::anyhow!("{other:?}"),
    }
}

fn csv_field(cell: Result<Value, NotAvailable>) -> String {
    // Programs read this text, so it does not give the reason.
    let Ok(value) = cell else {
        return "(not available)".into();
    };
    // A negative number begins like a formula, but must stay a number.
    if matches!(value, Value::Integer(_) | Value::Real(_) | Value::Digits(_)) {
        return value.to_string();
    }
    let text = value.to_string().replace("\r\n", "\n");
    let is_formula = text.starts_with('\t') || text.trim_start().starts_with(FORMULA_STARTS);
    let mut field = String::from(if is_formula { "'" } else { "" });
    // Line ends and tabs are kept, and all other control characters are escaped.
    for piece in text.split_inclusive(['\n', '\t']) {
        let words = piece.strip_suffix(['\n', '\t']).unwrap_or(piece);
        let separator = &piece[words.len()..];
        field += &format!("{}{separator}", printable(words));
    }
    field
}
