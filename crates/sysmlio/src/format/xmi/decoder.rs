//! Has quick-xml cut each chunk into events, and says where an error is.
//!
//! quick-xml cannot wait for more bytes, so each chunk gets a reader of its own, and the open tags are remembered by
//! the [`Document`]. Neither expands an entity or fetches anything.
//!
//! Invariants: a call consumes only whole events. Errors do not depend on where the chunks end.

use quick_xml::Reader;
use quick_xml::errors::{Error as XmlError, IllFormedError, SyntaxError};
use quick_xml::events::{BytesDecl, Event};

use super::document::Document;
use super::plain_tags::{PlainTags, Scan, TagKind};
use super::tag::{TagReader, explain};
use crate::base::simd;
use crate::store::Intake;
use crate::{Error, ErrorKind};

const BOM: &[u8] = b"\xef\xbb\xbf";

/// Whether an input that begins with these bytes is XML other than an HTML page, or `None` if that takes more of them.
pub(crate) fn is_xml(start: &[u8], is_last: bool) -> Option<bool> {
    const HTML: [&str; 5] = ["<!doctype html", "<html", "<head", "<body", "<title"];

    let rest = start.strip_prefix(BOM).unwrap_or(start).trim_ascii_start();
    if rest.first() != Some(&b'<') {
        return Some(false);
    }
    let begins_with = |prefix: &&str| {
        (rest.get(..prefix.len())).is_some_and(|it| it.eq_ignore_ascii_case(prefix.as_bytes()))
    };
    let is_enough = is_last || rest.len() >= HTML[0].len() || rest.contains(&b'>');
    is_enough.then(|| !HTML.iter().any(begins_with))
}

/// A place in the input, counted from 0.
#[derive(Clone, Copy, Default)]
struct Position {
    offset: u64,
    line: u64,
    /// In characters.
    column: u64,
}

impl Position {
    fn after(self, bytes: &[u8]) -> Self {
        let (column, last_line) = match memchr::memrchr(b'\n', bytes) {
            Some(newline) => (0, &bytes[newline + 1..]),
            None if self.offset == 0 => (0, bytes.strip_prefix(BOM).unwrap_or(bytes)),
            None => (self.column, bytes),
        };
        let is_first_of_character = |byte: &&u8| **byte & 0xc0 != 0x80;
        Self {
            offset: self.offset + bytes.len() as u64,
            line: self.line + memchr::memchr_iter(b'\n', bytes).count() as u64,
            column: column + last_line.iter().filter(is_first_of_character).count() as u64,
        }
    }
}

pub(crate) struct XmiDecoder {
    document: Document,
    tags: TagReader,
    plain_tags: PlainTags,
    /// Only the tests do without it, to compare the two paths.
    has_fast_path: bool,
    /// Where the bytes begin that have not been consumed.
    position: Position,
    /// The declared encoding, unless that agrees with UTF-8. Only ASCII means the same in both.
    other_encoding: Option<String>,
}

impl XmiDecoder {
    // These two are not inlined, so that a browser can fetch them with the library's outline.
    #[inline(never)]
    pub fn new(input_name: Option<&str>, has_fast_path: bool) -> Box<Self> {
        Box::new(Self {
            document: Document::new(input_name.unwrap_or_default()),
            tags: TagReader::default(),
            plain_tags: PlainTags::default(),
            has_fast_path,
            position: Position::default(),
            other_encoding: None,
        })
    }

    /// Consumes whole events, and returns how many bytes they took.
    #[inline(never)]
    pub fn parse(
        &mut self,
        intake: &mut Intake,
        bytes: &[u8],
        is_last: bool,
    ) -> Result<usize, Error> {
        let mut consumed = 0;
        let outcome = self.read_events(intake, bytes, is_last, &mut consumed);
        let outcome = outcome.and_then(|()| {
            if bytes.len() - consumed > intake.options.limits.element_bytes {
                Err(intake.too_large().at(consumed as u64))
            } else if is_last {
                consumed = bytes.len();
                self.document.end().map_err(|it| it.at(consumed as u64))
            } else {
                Ok(())
            }
        });
        if let Err(error) = outcome {
            let offset = (error.offset().unwrap_or(0) as usize).min(bytes.len());
            let place = self.position.after(&bytes[..offset]);
            return Err(error
                .moved_to(place.offset)
                .in_text(place.line + 1, place.column + 1, String::new())
                .about(self.document.innermost_id().map(String::from), None));
        }
        self.position = self.position.after(&bytes[..consumed]);
        Ok(consumed)
    }

    /// The offsets of errors are within `bytes`.
    fn read_events(
        &mut self,
        intake: &mut Intake,
        bytes: &[u8],
        is_last: bool,
        consumed: &mut usize,
    ) -> Result<(), Error> {
        // Ending after a `>` splits no character, line end or character reference.
        let usable = match is_last {
            true => bytes.len(),
            false => memchr::memrchr(b'>', bytes).map_or(0, |last| last + 1),
        };
        let bytes = &bytes[..usable];
        if self.position.offset == 0 && bytes.starts_with(BOM) {
            *consumed = BOM.len();
        }
        let valid_text = str::from_utf8(bytes).unwrap_or_else(|_| {
            let mut chunks = bytes.utf8_chunks();
            chunks.next().map_or("", |first| first.valid())
        });
        let mut reader = reader_within_document();
        loop {
            let start = self.read_plain_tags(intake, valid_text, consumed)?;
            *reader.get_mut() = &bytes[start..];
            let event = reader.read_event();
            let taken = bytes.len() - start - reader.get_ref().len();
            let has_run_out = (event.as_ref())
                .is_err_and(|fault| more_bytes_may_mend(fault, &bytes[start..], taken));
            let is_text = matches!(bytes.get(start), Some(first) if *first != b'<');
            if is_text && !is_last && start + taken == bytes.len() {
                // The text may go on in the next chunk, and is judged as a whole.
                return Ok(());
            }
            let end = if has_run_out {
                bytes.len()
            } else {
                start + taken
            };
            if end - *consumed > intake.options.limits.element_bytes {
                return Err(intake.too_large().at(*consumed as u64));
            }
            let event = match event {
                Ok(Event::Eof) => return Ok(()),
                Ok(event) if self.other_encoding.is_none() || bytes[start..end].is_ascii() => event,
                Ok(_) | Err(XmlError::Encoding(_)) => return Err(self.not_utf8(bytes, start)),
                Err(_) if has_run_out && is_last => {
                    return Err(super::document::cut_off().at(start as u64));
                }
                Err(_) if has_run_out => return Ok(()),
                Err(fault) => return Err(explain(fault).shifted(start as u64)),
            };
            let outcome = self.read_event(intake, event);
            outcome.map_err(|error| error.shifted(start as u64))?;
            *consumed = end;
        }
    }

    /// Consumes tags for as long as the fast path takes them, and returns where the next event begins.
    #[inline(never)]
    fn read_plain_tags(
        &mut self,
        intake: &mut Intake,
        text: &str,
        consumed: &mut usize,
    ) -> Result<usize, Error> {
        while !self.document.is_in_text() {
            let scan = Scan {
                bytes: text.as_bytes(),
                at: *consumed,
                found: &mut self.plain_tags,
                ids: &intake.dataset.store.ids,
                only_skips_space: !self.has_fast_path,
            };
            let other_event = simd::dispatch(intake.options.scalar, scan);
            for tag in &self.plain_tags.tags {
                if tag.end - *consumed > intake.options.limits.element_bytes {
                    return Err(intake.too_large().at(*consumed as u64));
                }
                let outcome = match tag.kind {
                    TagKind::End => self.document.close_tag(intake, &text[tag.name.clone()]),
                    kind => {
                        let start_tag = self.plain_tags.start_tag(tag, text);
                        (self.document).open_tag(intake, &start_tag, kind == TagKind::Empty)
                    }
                };
                outcome.map_err(|error| error.shifted(tag.start as u64))?;
                *consumed = tag.end;
                if self.document.is_in_text() {
                    return Ok(*consumed);
                }
            }
            if let Some(start) = other_event {
                return Ok(start);
            }
        }
        Ok(*consumed)
    }

    fn read_event(&mut self, intake: &mut Intake, event: Event) -> Result<(), Error> {
        let document = &mut self.document;
        match event {
            Event::Start(start) => document.open_tag(intake, &self.tags.read(&start)?, false),
            Event::Empty(start) => document.open_tag(intake, &self.tags.read(&start)?, true),
            Event::End(end) => document.close_tag(intake, end.name().as_ref()),
            Event::Text(text) => document.add_text(intake, &text.xml10_content()),
            Event::CData(text) => document.add_text(intake, &text.xml10_content()),
            Event::GeneralRef(name) => {
                let reference = format!("&{};", &*name);
                let text = quick_xml::escape::unescape(&reference);
                document.add_text(intake, &text.map_err(|it| explain(it.into()))?)
            }
            Event::Comment(_) | Event::PI(_) => {
                intake.dataset.notes_in_inputs += 1;
                Ok(())
            }
            Event::DocType(_) => {
                document.skip(intake, "DOCTYPE");
                Ok(())
            }
            Event::Decl(declaration) => {
                self.other_encoding = other_encoding(&declaration);
                Ok(())
            }
            Event::Eof => Ok(()),
        }
    }

    /// The error for the event at `start`, whose bytes cannot be taken as UTF-8.
    #[cold]
    fn not_utf8(&self, bytes: &[u8], start: usize) -> Error {
        let rest = &bytes[start..];
        let (cause, length) = match &self.other_encoding {
            Some(name) => (
                format!("the XML declares the encoding `{name}`"),
                rest.iter().take_while(|byte| byte.is_ascii()).count(),
            ),
            None => (
                "the XML is not valid UTF-8".to_owned(),
                str::from_utf8(rest).map_or_else(|fault| fault.valid_up_to(), |_| 0),
            ),
        };
        let message = format!("{cause}; save the file as UTF-8");
        Error::new(ErrorKind::Syntax, message).at((start + length) as u64)
    }
}

/// A reader that takes up anywhere in a document. A new one would drop a U+FEFF at the start of each chunk as a
/// byte order mark, so this one has read a tag already.
fn reader_within_document<'b>() -> Reader<&'b [u8]> {
    let mut reader = Reader::from_str("<a/>");
    reader.config_mut().allow_unmatched_ends = true;
    reader.config_mut().check_end_names = false;
    _ = reader.read_event();
    reader
}

/// Whether the event that `rest` begins with failed only because `rest` ended. quick-xml took so many of its bytes.
fn more_bytes_may_mend(fault: &XmlError, rest: &[u8], taken: usize) -> bool {
    match fault {
        XmlError::Syntax(SyntaxError::InvalidBangMarkup) => rest.len() <= "<!".len(),
        // It takes markup once it has found its end, well-formed or not.
        XmlError::Syntax(_) => taken == 0,
        XmlError::IllFormed(IllFormedError::UnclosedReference) => taken == rest.len(),
        _ => false,
    }
}

fn other_encoding(declaration: &BytesDecl) -> Option<String> {
    let name = declaration.encoding()?.ok()?;
    let upper_case = name.to_ascii_uppercase();
    // UTF-16 has been turned into UTF-8 by now.
    let agrees = upper_case.starts_with("UTF") || upper_case.ends_with("ASCII");
    (!agrees).then(|| name.into_owned())
}
