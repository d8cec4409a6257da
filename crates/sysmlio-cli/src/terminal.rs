//! Writing lines to standard output and standard error.
//!
//! Invariant: [`line`], [`json_line`] and [`note`] escape control characters, so that text from a
//! file or a server cannot control the terminal.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};

use anyhow::Result;
use sysmlio::printable;

pub type Out = BufWriter<Box<dyn Write>>;

/// Lets `write` fill standard output. A pipe that its reader has closed is not an error.
pub fn print(write: impl FnOnce(&mut Out) -> Result<()>) -> Result<()> {
    let mut out = BufWriter::new(standard_output());
    match write(&mut out).and_then(|()| Ok(out.flush()?)) {
        Err(error) if is_closed_pipe(&error) => Ok(()),
        result => result,
    }
}

/// Standard output. Where it can, this avoids Rust's own handle, which searches all that is written
/// for line ends.
fn standard_output() -> Box<dyn Write> {
    #[cfg(unix)]
    if let Ok(descriptor) = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned() {
        return Box::new(std::fs::File::from(descriptor));
    }
    Box::new(io::stdout().lock())
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let cause = match error.downcast_ref::<sysmlio::Error>() {
        Some(library_error) => library_error.io_error(),
        None => error.downcast_ref::<io::Error>(),
    };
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

/// Escapes the delete character, the C1 controls and the direction overrides. JSON allows them
/// unescaped in a string, but terminals act on them. SysML text may also have the other controls.
pub fn escape_json(json: &str) -> String {
    let mut escaped = String::with_capacity(json.len());
    for character in json.chars() {
        match character {
            '\0'..='\u{8}'
            | '\u{b}'..='\u{1f}'
            | '\u{7f}'..='\u{9f}'
            | '\u{202a}'..='\u{202e}'
            | '\u{2066}'..='\u{2069}' => {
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

/// Writes a further line of a note to standard error.
pub fn continue_note(text: impl Display) {
    line(&mut io::stderr(), text).ok();
}

/// A count with its noun, such as `1 element` or `2 elements`.
pub fn counted(count: impl Display, noun: &str) -> String {
    let count = count.to_string();
    let ending = if count == "1" { "" } else { "s" };
    format!("{count} {noun}{ending}")
}
