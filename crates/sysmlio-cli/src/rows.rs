//! Writes the rows of a table or a report as CSV or as JSON Lines.
//!
//! Invariant: no text of a model reaches a CSV cell as a formula that a spreadsheet would run. JSON
//! Lines has every value unchanged.

use std::io::Write;

use anyhow::Result;
use sysmlio::{JsonText, NotAvailable, Value, printable};

use crate::terminal::json_line;

/// The characters with which a formula begins. Spreadsheets accept the full-width forms too.
const FORMULA_STARTS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

type Cell<'m> = Result<Value<'m>, NotAvailable>;

pub fn write_json_lines<'m>(
    out: &mut impl Write,
    columns: &[&str],
    rows: impl Iterator<Item = impl Iterator<Item = Cell<'m>>>,
) -> Result<()> {
    for row in rows {
        let mut members = Vec::with_capacity(columns.len());
        for (&column, cell) in columns.iter().zip(row) {
            if let Ok(value) = cell {
                members.push((column, JsonText::from(&value)));
            }
        }
        json_line(out, JsonText::object(members).as_str())?;
    }
    Ok(())
}

pub fn write_csv<'m>(
    out: &mut impl Write,
    columns: &[&str],
    rows: impl Iterator<Item = impl Iterator<Item = Cell<'m>>>,
) -> Result<()> {
    let mut writer = csv::Writer::from_writer(out);
    writer.write_record(columns).map_err(csv_error)?;
    for row in rows {
        writer.write_record(row.map(csv_field)).map_err(csv_error)?;
    }
    Ok(writer.flush()?)
}

/// Takes an I/O error out of its wrapper, so that [`print`](crate::terminal::print) can recognise a closed pipe.
fn csv_error(error: csv::Error) -> anyhow::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(cause) => cause.into(),
        other => anyhow::anyhow!("{other:?}"),
    }
}

fn csv_field(cell: Cell) -> String {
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
