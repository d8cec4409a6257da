//! Writes the rows of a table or a report as JSON Lines.

use std::io::Write;

use anyhow::Result;
use sysmlio::{JsonText, NotAvailable, Value};

use crate::terminal::json_line;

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
