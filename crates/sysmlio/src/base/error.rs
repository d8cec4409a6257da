//! The one error type.
//!
//! It is one pointer wide, so that a `Result` costs the hot loops nothing. The layer that finds a
//! fault gives its kind and message, and each layer above adds what it knows of the place.

use std::{fmt, io};

use crate::printable;

/// What went wrong, in broad terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// Reading or writing failed.
    Io,
    /// The input breaks the rules of its format or encoding.
    Syntax,
    /// The input ends too early.
    Truncated,
    /// The input is something other than a SysML v2 model.
    NotAModel,
    /// The input goes past one of the [`Limits`](crate::Limits).
    Limit,
    /// The input was written in a later version of the format.
    UnsupportedVersion,
    /// Memory ran out.
    OutOfMemory,
    /// There is no such metaclass, property or element.
    UnknownName,
    /// The metamodel does not allow this edit.
    InvalidEdit,
    /// A server could not be reached, or refused.
    Server,
}

impl ErrorKind {
    /// A stable name, the same in every language binding.
    pub fn code(self) -> &'static str {
        match self {
            Self::Io => "io",
            Self::Syntax => "syntax",
            Self::Truncated => "truncated",
            Self::NotAModel => "not-a-model",
            Self::Limit => "limit",
            Self::UnsupportedVersion => "unsupported-version",
            Self::OutOfMemory => "out-of-memory",
            Self::UnknownName => "unknown-name",
            Self::InvalidEdit => "invalid-edit",
            Self::Server => "server",
        }
    }
}

/// An error with its cause and, where known, its place. It displays on one line, without raw control
/// characters. A syntax error in SysML or KerML text takes more lines: it shows its line of the text, and
/// then the [further](Error::further) errors.
pub struct Error(Box<Details>);

#[derive(Debug)]
struct Details {
    kind: ErrorKind,
    message: String,
    input: Option<String>,
    offset: Option<u64>,
    line_and_column: Option<(u64, u64)>,
    excerpt: Option<String>,
    element: Option<String>,
    property: Option<String>,
    io: Option<io::Error>,
    /// Where in the excerpt the fault is, in bytes, if the excerpt is a line of SysML or KerML.
    pointer: Option<usize>,
    further: Vec<Error>,
}

impl Error {
    #[cold]
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            kind,
            message: message.into(),
            input: None,
            offset: None,
            line_and_column: None,
            excerpt: None,
            element: None,
            property: None,
            io: None,
            pointer: None,
            further: Vec::new(),
        }))
    }

    /// The broad cause.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The cause in words, without the place.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The name of the file or URL. That of an entry in an archive has the form `drone.kpar!/Drone.sysml`.
    pub fn input(&self) -> Option<&str> {
        self.0.input.as_deref()
    }

    /// The byte offset from 0, counted after gzip and UTF-16 are undone.
    pub fn offset(&self) -> Option<u64> {
        self.0.offset
    }

    /// The line from 1, in JSON, XMI and text.
    pub fn line(&self) -> Option<u64> {
        self.0.line_and_column.map(|(line, _)| line)
    }

    /// The column from 1. It counts bytes in JSON, and characters in XMI and text.
    pub fn column(&self) -> Option<u64> {
        self.0.line_and_column.map(|(_, column)| column)
    }

    /// In JSON, what leads up to the fault, ending with it. In text, the line of the fault.
    pub fn excerpt(&self) -> Option<&str> {
        self.0.excerpt.as_deref()
    }

    /// The id of the element concerned.
    pub fn element(&self) -> Option<&str> {
        self.0.element.as_deref()
    }

    /// The key or property concerned.
    pub fn property(&self) -> Option<&str> {
        self.0.property.as_deref()
    }

    /// The system's error behind [`ErrorKind::Io`].
    pub fn io_error(&self) -> Option<&io::Error> {
        self.0.io.as_ref()
    }

    /// The other syntax errors that the same load found in text, in their order.
    pub fn further(&self) -> &[Error] {
        &self.0.further
    }

    /// Names the input, unless it has a name already.
    pub fn in_input(mut self, name: impl fmt::Display) -> Self {
        self.0.input.get_or_insert_with(|| name.to_string());
        self
    }

    /// Sets the offset, unless it is set already.
    pub(crate) fn at(mut self, offset: u64) -> Self {
        self.0.offset.get_or_insert(offset);
        self
    }

    /// Sets the offset, even if it is set already.
    pub(crate) fn moved_to(mut self, offset: u64) -> Self {
        self.0.offset = Some(offset);
        self
    }

    /// Turns an offset within a chunk into one within the input.
    pub(crate) fn shifted(mut self, base: u64) -> Self {
        self.0.offset = Some(base + self.0.offset.unwrap_or(0));
        self
    }

    /// Adds the place in a text format.
    pub(crate) fn in_text(mut self, line: u64, column: u64, excerpt: String) -> Self {
        self.0.line_and_column = Some((line, column));
        self.0.excerpt = Some(excerpt).filter(|text| !text.is_empty());
        self
    }

    /// Adds the line and the column that its offset has in a JSON text.
    #[cfg(any(feature = "archive", feature = "syson"))]
    pub(crate) fn placed_in(self, json: &[u8]) -> Self {
        let before = &json[..json.len().min(self.offset().unwrap_or(0) as usize)];
        let lines = || before.split(|&byte| byte == b'\n');
        let column = lines().next_back().map_or(0, <[u8]>::len) + 1;
        self.in_text(lines().count() as u64, column as u64, String::new())
    }

    /// Says that the excerpt is a line of text, with the fault at this byte.
    #[cfg(feature = "text")]
    pub(crate) fn pointing_at(mut self, offset_in_excerpt: usize) -> Self {
        self.0.pointer = Some(offset_in_excerpt);
        self
    }

    #[cfg(feature = "text")]
    pub(crate) fn followed_by(mut self, further: Vec<Error>) -> Self {
        self.0.further = further;
        self
    }

    /// Displays an error in text as compilers do, which editors can follow.
    fn fmt_in_text(&self, pointer: usize, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(input) = self.input() {
            write!(formatter, "{}:", printable(input))?;
        }
        let (line, column) = self.0.line_and_column.unwrap_or_default();
        write!(formatter, "{line}:{column}: {}", printable(self.message()))?;
        if let Some(excerpt) = self.excerpt() {
            let excerpt = excerpt.replace('\t', " ");
            let indent = printable(&excerpt[..pointer]).to_string().chars().count();
            write!(
                formatter,
                "\n    {}\n    {:indent$}^",
                printable(&excerpt),
                ""
            )?;
        }
        (self.further().iter()).try_for_each(|error| write!(formatter, "\n{error}"))
    }

    /// Names the element and the property concerned.
    pub(crate) fn about(mut self, element: Option<String>, property: Option<String>) -> Self {
        self.0.element = element;
        self.0.property = property;
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(pointer) = self.0.pointer {
            return self.fmt_in_text(pointer, formatter);
        }
        if let Some(input) = self.input() {
            write!(formatter, "{}: ", printable(input))?;
        }
        write!(formatter, "{}", printable(self.message()))?;
        match (self.0.line_and_column, self.offset()) {
            (Some((line, column)), Some(offset)) => write!(
                formatter,
                " at line {line}, column {column} (byte {offset})"
            )?,
            (None, Some(offset)) => write!(formatter, " at byte {offset}")?,
            _ => {}
        }
        for (label, text) in [
            ("in element", self.element()),
            ("property", self.property()),
            ("near", self.excerpt()),
        ] {
            if let Some(text) = text {
                write!(formatter, ", {label} `{}`", printable(text))?;
            }
        }
        Ok(())
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Error({:?}: {self})", self.kind())
    }
}

/// The source of an error of the kind [`ErrorKind::Io`] is the system's error, whose text its
/// message repeats.
impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(self.io_error()?)
    }
}

impl From<io::Error> for Error {
    fn from(cause: io::Error) -> Self {
        let mut error = Self::new(ErrorKind::Io, cause.to_string());
        error.0.io = Some(cause);
        error
    }
}

impl From<std::collections::TryReserveError> for Error {
    fn from(_: std::collections::TryReserveError) -> Self {
        Self::new(
            ErrorKind::OutOfMemory,
            "there is not enough memory for this model",
        )
    }
}

/// Why reading one item ended without a result.
pub(crate) enum Stop {
    /// The bytes ran out. The item may go on in the next chunk.
    Incomplete,
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_error_is_one_word() {
        assert_eq!(size_of::<Result<(), super::Error>>(), size_of::<usize>());
    }
}
