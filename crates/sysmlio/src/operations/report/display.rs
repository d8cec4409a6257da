//! Draws a [`Listing`] for people.
//!
//! Invariant: control characters in a model's text are escaped, so the result is safe in a terminal.

use std::fmt::{self, Display, Formatter};

use unicode_width::UnicodeWidthStr;

use super::{Listing, Total};
use crate::{Value, printable};

/// Longer text is cut, so that one long cell does not push the other columns off the screen. A path is never cut.
const LONGEST_TEXT: usize = 60;
/// A column is padded to at most this width.
const WIDEST_COLUMN: usize = 100;

impl Display for Listing {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
        let heading = self.columns.iter().map(|name| printable(name).to_string());
        let mut lines = vec![heading.collect::<Vec<_>>()];
        for row in &self.rows {
            let cells = self.columns.iter().zip(row);
            lines.push(
                cells
                    .map(|(column, cell)| cell_text(column, cell))
                    .collect(),
            );
        }
        let widths: Vec<_> = (0..self.columns.len())
            .map(|column| {
                lines
                    .iter()
                    .map(|line| line[column].width())
                    .max()
                    .unwrap_or(0)
            })
            .collect();
        for (position, cells) in lines.iter().enumerate() {
            let mut line = String::from(if position == 0 { "" } else { "\n" });
            for (cell, width) in cells.iter().zip(&widths) {
                line += cell;
                line += &" ".repeat(WIDEST_COLUMN.min(*width).saturating_sub(cell.width()) + 2);
            }
            formatter.write_str(line.trim_end_matches(' '))?;
        }
        if !self.totals.is_empty() || !self.notes.is_empty() {
            formatter.write_str("\n")?;
        }
        for total in &self.totals {
            write!(formatter, "\n{total}")?;
        }
        for note in &self.notes {
            write!(formatter, "\nnote: {}", printable(note))?;
        }
        Ok(())
    }
}

fn cell_text(column: &str, cell: &Value) -> String {
    let text = plain_text(cell);
    let mut line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    if let Some((end, _)) = line
        .char_indices()
        .nth(LONGEST_TEXT)
        .filter(|_| column == "text")
    {
        line.replace_range(end.., "…");
    }
    printable(&line).to_string()
}

fn plain_text(cell: &Value) -> String {
    match cell {
        Value::Boolean(boolean) => boolean.to_string(),
        Value::Integer(integer) => integer.to_string(),
        Value::Real(real) => format!("{real:?}"),
        Value::Text(text) => text.to_string(),
        Value::List(items) => items.iter().map(plain_text).collect::<Vec<_>>().join(", "),
        _ => String::new(),
    }
}

/// One line, such as `total mass of drone: 1.66 [kg]`, and one more for each part that the sum leaves out.
impl Display for Total {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
        let sum = match self.sum.reason() {
            Some(reason) => format!("none, because {reason}"),
            None => self.sum.to_string(),
        };
        let line = format!("total {} of {}: {sum}", self.attribute, self.root);
        write!(formatter, "{}", printable(&line))?;
        if self.lacking.is_empty()
            || self.lacking == [self.root.as_str()] && self.sum.reason().is_some()
        {
            return Ok(());
        }
        formatter.write_str(", without these parts, which lack a value or a fixed quantity:")?;
        (self.lacking.iter()).try_for_each(|path| write!(formatter, "\n  {}", printable(path)))
    }
}
