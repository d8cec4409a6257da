//! Standard output and standard error. No control character of a file reaches them raw.

use std::fmt::Display;
use std::io::{self, BufWriter, StdoutLock, Write};

use anyhow::Result;
use sysmlio::printable;

pub type Out = BufWriter<StdoutLock<'static>>;

/// Lets `write` fill standard output. A reader that has gone away ends it quietly.
pub fn print(write: impl FnOnce(&mut Out) -> Result<()>) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| Ok(out.flush()?)) {
        Err(error) if is_closed_pipe(&error) => Ok(()),
        result => result,
    }
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let cause = error
        .downcast_ref::<io::Error>()
        .or_else(|| error.downcast_ref::<sysmlio::Error>()?.io_error());
    cause.is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}

/// Writes one line of text.
pub fn line(out: &mut impl Write, text: impl Display) -> io::Result<()> {
    writeln!(out, "{}", printable(&text.to_string()))
}

/// Writes JSON and a line end.
pub fn json_line(out: &mut impl Write, json: &str) -> io::Result<()> {
    writeln!(out, "{}", escape_json(json))
}

/// JSON allows delete, the C1 controls and direction overrides raw in a string, and terminals obey them.
pub fn escape_json(json: &str) -> String {
    let mut escaped = String::with_capacity(json.len());
    for character in json.chars() {
        match character {
            '\u{7f}'..='\u{9f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {
                escaped.push_str(&format!("\\u{:04x}", u32::from(character)))
            }
            _ => escaped.push(character),
        }
    }
    escaped
}

/// Writes one line to standard error.
pub fn note(text: impl Display) {
    // There is nowhere left to report that this failed.
    line(&mut io::stderr(), format_args!("sysmlio: {text}")).ok();
}

/// `1 element`, `2 elements`.
pub fn counted(count: impl Display, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}
