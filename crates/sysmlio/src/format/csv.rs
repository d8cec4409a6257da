//! Writes the rows of a table or a report as CSV.
//!
//! Invariant: no text of a model reaches a cell as a formula that a spreadsheet would run.

use std::io::{self, Write};

use crate::printable;

/// The characters with which a formula begins. Spreadsheets accept the full-width forms too.
const FORMULA_STARTS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

/// The content of one cell.
pub(crate) enum Field {
    /// A negative number begins like a formula, but must stay a number.
    Number(String),
    Text(String),
}

pub(crate) fn write<'c>(
    out: impl Write,
    columns: impl Iterator<Item = &'c str>,
    rows: impl Iterator<Item = impl Iterator<Item = Field>>,
) -> io::Result<()> {
    let mut writer = ::csv::Writer::from_writer(out);
    writer.write_record(columns).map_err(io_error)?;
    for row in rows {
        writer.write_record(row.map(cell_text)).map_err(io_error)?;
    }
    writer.flush()
}

/// Takes an I/O error out of its wrapper, so that a caller can recognise a closed pipe.
fn io_error(error: ::csv::Error) -> io::Error {
    match error.into_kind() {
        ::csv::ErrorKind::Io(cause) => cause,
        _ => io::Error::other("the rows differ in length"),
    }
}

fn cell_text(field: Field) -> String {
    let text = match field {
        Field::Number(digits) => return digits,
        Field::Text(text) => text.replace("\r\n", "\n"),
    };
    let is_formula = text.starts_with('\t') || text.trim_start().starts_with(FORMULA_STARTS);
    let mut cell = String::from(if is_formula { "'" } else { "" });
    // Line ends and tabs are kept, and all other control characters are escaped.
    for piece in text.split_inclusive(['\n', '\t']) {
        let words = piece.strip_suffix(['\n', '\t']).unwrap_or(piece);
        let separator = &piece[words.len()..];
        cell += &format!("{}{separator}", printable(words));
    }
    cell
}
