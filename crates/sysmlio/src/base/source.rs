//! One input as text, and how to show a place in it.

use std::sync::OnceLock;

use crate::{Error, ErrorKind};

/// An excerpt shows this many characters on each side of its place, at most.
const CONTEXT: usize = 80;

pub(crate) struct Source {
    pub name: Option<String>,
    pub text: String,
    /// The offset at which each line begins.
    line_starts: OnceLock<Vec<usize>>,
}

impl Source {
    pub fn new(name: Option<String>, text: String) -> Self {
        Self {
            name,
            text,
            line_starts: OnceLock::new(),
        }
    }

    /// The number of the line that has this offset, from 1, and what stands in it before that.
    fn line_up_to(&self, offset: usize) -> (u64, &str) {
        let bytes = self.text.as_bytes();
        let starts = self.line_starts.get_or_init(|| {
            let ends_line = |&at: &usize| {
                bytes[at] == b'\n' || (bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n'))
            };
            let later = (0..bytes.len()).filter(ends_line).map(|at| at + 1);
            std::iter::once(0).chain(later).collect()
        });
        let line = starts.partition_point(|&start| start <= offset);
        let before = &self.text[starts[line - 1]..offset];
        (line as u64, before.trim_start_matches('\u{feff}'))
    }

    /// The line and the column of an offset, each from 1. A column is one character.
    pub fn line_and_column(&self, offset: usize) -> (u64, u64) {
        let (line, before) = self.line_up_to(offset);
        (line, before.chars().count() as u64 + 1)
    }

    /// The line around an offset, cut short on both sides, and where the offset lies in that.
    pub fn excerpt(&self, offset: usize) -> (String, usize) {
        let (_, before) = self.line_up_to(offset);
        let shown_from = before
            .char_indices()
            .nth_back(CONTEXT)
            .map_or(0, |(start, _)| start);
        let before = &before[shown_from..];
        let after = self.text[offset..].chars();
        let after = after.take_while(|character| !matches!(character, '\n' | '\r'));
        let excerpt = before.chars().chain(after.take(CONTEXT)).collect();
        (excerpt, before.len())
    }

    /// An error at this offset, with its line.
    pub fn error(&self, kind: ErrorKind, message: String, offset: usize) -> Error {
        let (line, column) = self.line_and_column(offset);
        let (excerpt, position) = self.excerpt(offset);
        let error = Error::new(kind, message)
            .at(offset as u64)
            .in_text(line, column, excerpt)
            .pointing_at(position);
        match &self.name {
            Some(name) => error.in_input(name),
            None => error,
        }
    }
}
