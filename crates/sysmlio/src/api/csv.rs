//! Tables and reports as CSV.

use std::io::{self, Write};

use crate::format::csv::{self, Field};
use crate::{Listing, Table, Value};

impl Listing {
    /// Writes the columns and rows as CSV, without the totals and notes. Text that a spreadsheet would run as a formula
    /// gets a `'` before it.
    pub fn write_csv(&self, writer: impl Write) -> io::Result<()> {
        let rows = self.rows().map(|row| row.iter().map(field));
        csv::write(writer, self.columns(), rows)
    }
}

impl Table<'_> {
    /// Writes it as [`Listing::write_csv`] does. A value that is not available is the text `(not available)`.
    pub fn write_csv(&self, writer: impl Write) -> io::Result<()> {
        // Programs read this text, so it does not give the reason.
        let not_available = |_| Field::Text("(not available)".into());
        let rows = self
            .rows()
            .map(|row| row.map(move |cell| cell.map_or_else(not_available, |it| field(&it))));
        csv::write(writer, self.columns(), rows)
    }
}

fn field(value: &Value) -> Field {
    match value {
        Value::Integer(_) | Value::Real(_) | Value::Digits(_) => Field::Number(value.to_string()),
        _ => Field::Text(value.to_string()),
    }
}
