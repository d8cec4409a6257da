//! Finds the items of a JSON input, whatever holds them, and hands each to the fast or the general path.

use super::fast::{Lesson, Matcher, Progress};
use super::heading::Heading;
use super::item::{ItemReader, write_member};
use super::{JsonMemory, foreign};
use crate::base::Stop;
use crate::base::json_text::{
    Entry, JsonNode, Kind, Scanned, Tape, Wrappers, byte_at, keyword, syntax, too_deep, unexpected,
};
use crate::base::simd::{self, Kernel, Scalar, Task};
use crate::store::Intake;
use crate::{Error, ErrorKind, FindingKind};

const BOM: &[u8] = b"\xef\xbb\xbf";
const EXCERPT_BYTES: usize = 40;
/// Where the fast path stops this near the end of a chunk, it most likely ran out of bytes, and so waits for more.
const SHORT_TAIL: usize = 2048;

/// The objects that hold a model in one of their arrays: JSON-LD's graph, and a commit with its changes.
const WRAPPERS: Wrappers = Wrappers {
    certain_key: "@graph",
    possible_key: "change",
    is_wrapped_item: |item| Heading::of(item).is_change(),
};

/// What is open around the next item.
enum Frame {
    Array {
        has_items: bool,
    },
    /// An object around an array of items, with its other members so far.
    Wrapper {
        members: String,
    },
}

#[derive(Default)]
pub(crate) struct JsonDecoder {
    frames: Vec<Frame>,
    saw_value: bool,
    /// Of all that was consumed.
    offset: u64,
    newlines: u64,
    line_start: u64,
    tape: Tape,
    items: ItemReader,
}

impl JsonDecoder {
    /// Consumes whole items, and returns how many bytes they took.
    pub fn parse(
        &mut self,
        intake: &mut Intake,
        memory: &mut JsonMemory,
        bytes: &[u8],
        is_last: bool,
    ) -> Result<usize, Error> {
        let (mut at, mut newlines) = (0, 0);
        loop {
            if let Some(Progress {
                consumed,
                newlines: passed,
                unmatched,
            }) = self.match_items(intake, memory, &bytes[at..])
            {
                (at, newlines) = (at + consumed, newlines + passed);
                self.items.saw_model |= consumed > 0;
                let may_wait = !is_last
                    && !intake.is_stream()
                    && bytes.len() - at < intake.options.limits.element_bytes;
                if may_wait
                    && unmatched < SHORT_TAIL
                    && (consumed > 0 || bytes.len() - at > unmatched)
                {
                    break;
                }
            }
            let max_bytes = intake.options.limits.element_bytes;
            let view = &bytes[at..bytes.len().min(at.saturating_add(max_bytes))];
            let is_cut = at + view.len() < bytes.len();
            match self.step(intake, memory, view, is_last || is_cut) {
                Ok(length) => {
                    newlines +=
                        simd::dispatch(intake.options.scalar, CountNewlines(&view[..length]));
                    at += length;
                }
                Err(Stop::Failed(error)) => return Err(self.locate(error, bytes, at)),
                Err(Stop::Incomplete) if is_cut => {
                    return Err(self.locate(intake.too_large().at(0), bytes, at));
                }
                Err(Stop::Incomplete) if is_last => {
                    return self.end(bytes, at).map(|()| bytes.len());
                }
                Err(Stop::Incomplete) => break,
            }
        }
        if newlines > 0 {
            self.line_start = self.line_start_in(&bytes[..at]);
        }
        self.offset += at as u64;
        self.newlines += newlines;
        Ok(at)
    }

    /// Lets the fast path take as many items as it can, if it has learned any.
    fn match_items(
        &self,
        intake: &mut Intake,
        memory: &mut JsonMemory,
        bytes: &[u8],
    ) -> Option<Progress> {
        let in_array = self.next_item_is_in_array()?;
        let templates = memory.templates.as_deref_mut()?;
        let max_depth = intake
            .options
            .limits
            .depth
            .saturating_sub(self.frames.len());
        let scalar = intake.options.scalar;
        let progress = simd::dispatch(
            scalar,
            Matcher {
                templates,
                intake,
                bytes,
                in_array,
                max_depth,
            },
        );

        Some(progress)
    }

    /// Templates begin with the separator before their item, so there is no answer for a first item.
    fn next_item_is_in_array(&self) -> Option<bool> {
        match self.frames.last() {
            None if self.saw_value => Some(false),
            Some(Frame::Array { has_items: true }) => Some(true),
            _ => None,
        }
    }

    /// Consumes one bracket or item, with the separator before it. Offsets are within `bytes`.
    fn step(
        &mut self,
        intake: &mut Intake,
        memory: &mut JsonMemory,
        bytes: &[u8],
        is_last: bool,
    ) -> Result<usize, Stop> {
        self.tape.forget();
        let mut at = Scalar.skip_whitespace(bytes, 0);
        let first = byte_at(bytes, at)?;
        let in_array = self.next_item_is_in_array();
        match self.frames.last() {
            Some(Frame::Wrapper { .. }) => {
                return self.object(
                    intake,
                    memory,
                    bytes,
                    at,
                    Entry::WrapperTail(&WRAPPERS),
                    None,
                );
            }
            Some(Frame::Array { .. }) if first == b']' => {
                self.frames.pop();
                return Ok(at + 1);
            }
            Some(Frame::Array { has_items: true }) if first != b',' => {
                return Err(syntax(at, "expected `,` or `]`"));
            }
            Some(Frame::Array { has_items: true }) => at = Scalar.skip_whitespace(bytes, at + 1),
            Some(Frame::Array { has_items: false }) => {}
            None if matches!(first, b'[' | b'{') => {}
            None => return self.outside_values(bytes, at, is_last),
        }
        let depth = self.frames.len();
        let end = match byte_at(bytes, at)? {
            b'{' => self.object(intake, memory, bytes, at, Entry::Item(&WRAPPERS), in_array)?,
            b'[' if depth >= intake.options.limits.depth => return Err(too_deep(at)),
            b'[' => {
                self.frames.push(Frame::Array { has_items: false });
                at + 1
            }
            b'n' => {
                let end = keyword(bytes, at, b"null")?;
                intake
                    .dataset
                    .log
                    .note(FindingKind::NullInArray, None, None, None);
                end
            }
            b'"' | b'-' | b'0'..=b'9' | b't' | b'f' => {
                let message =
                    "this is no SysML v2 model: its array holds something other than objects";
                return Err(Error::new(ErrorKind::NotAModel, message)
                    .at(at as u64)
                    .into());
            }
            _ => return Err(unexpected(bytes, at, "a value")),
        };
        self.saw_value = true;
        if let Some(Frame::Array { has_items }) =
            depth.checked_sub(1).map(|index| &mut self.frames[index])
        {
            *has_items = true;
        }
        Ok(end)
    }

    fn outside_values(&self, bytes: &[u8], at: usize, is_last: bool) -> Result<usize, Stop> {
        let rest = &bytes[at..];
        if rest.starts_with(BOM) {
            Ok(at + BOM.len())
        } else if rest.len() < foreign::LOOKAHEAD && !is_last {
            Err(Stop::Incomplete)
        } else if self.saw_value {
            Err(syntax(at, "expected another array or object, or the end"))
        } else {
            let message = foreign::describe(&rest[..rest.len().min(foreign::LOOKAHEAD)]);
            Err(Error::new(ErrorKind::NotAModel, message)
                .at(at as u64)
                .into())
        }
    }

    fn object(
        &mut self,
        intake: &mut Intake,
        memory: &mut JsonMemory,
        bytes: &[u8],
        at: usize,
        entry: Entry,
        in_array: Option<bool>,
    ) -> Result<usize, Stop> {
        let is_tail = matches!(entry, Entry::WrapperTail(_));
        let max_depth =
            (intake.options.limits.depth + usize::from(is_tail)).saturating_sub(self.frames.len());
        let scanned = simd::dispatch(
            intake.options.scalar,
            Scan {
                tape: &mut self.tape,
                bytes,
                at,
                entry,
                max_depth,
            },
        )?;
        let object = self.tape.root(bytes);
        if let (Scanned::Whole(end), false) = (&scanned, is_tail) {
            let added = self
                .items
                .read(intake, object)
                .map_err(|error| error.at(at as u64))?;
            #[cfg(feature = "test-hooks")]
            {
                memory.items_on_general_path += std::mem::take(&mut self.items.items_read);
            }
            if let (Some(added), Some(in_array)) = (added, in_array)
                && memory.learning.is_enabled
            {
                let (reader, depth) = (&self.items.elements, self.tape.depth());
                let lesson = Lesson {
                    bytes: &bytes[..*end],
                    item: object,
                    added,
                    reader,
                    in_array,
                    offset: self.offset,
                    skips_derived: intake.options.skip_derived,
                    many_shapes: memory.learning.many_shapes,
                    depth,
                };
                memory.templates.get_or_insert_default().learn(&lesson);
            }
            return Ok(*end);
        }

        let mut members = match self.frames.pop_if(|_| is_tail) {
            Some(Frame::Wrapper { members }) => members,
            _ => String::from("{"),
        };
        for (key, value) in object.members().filter(|(_, value)| value.is_complete()) {
            write_member(key, value, &mut members);
        }
        if members.len() > intake.options.limits.element_bytes {
            return Err(intake.too_large().at(at as u64).into());
        }
        match scanned {
            Scanned::Wrapper(items) => {
                intake.begin_change_set();
                self.frames.extend([
                    Frame::Wrapper { members },
                    Frame::Array { has_items: false },
                ]);
                Ok(items)
            }
            Scanned::Whole(end) => {
                members.push('}');
                if let Some(rest) = self.tape.whole(Scalar, members.as_bytes()) {
                    self.items
                        .wrapper(intake, rest)
                        .map_err(|error| error.moved_to(at as u64))?;
                }
                Ok(end)
            }
        }
    }

    /// Judges an input whose bytes from `at` on make no whole item.
    fn end(&self, bytes: &[u8], at: usize) -> Result<(), Error> {
        if !self.frames.is_empty() || Scalar.skip_whitespace(bytes, at) < bytes.len() {
            let error = Error::new(
                ErrorKind::Truncated,
                "the JSON ends too early; the file may be cut off",
            );
            Err(self.locate(error.at((bytes.len() - at) as u64), bytes, at))
        } else if !self.saw_value {
            Err(Error::new(ErrorKind::NotAModel, "the input is empty"))
        } else if self.items.saw_other && !self.items.saw_model {
            Err(Error::new(
                ErrorKind::NotAModel,
                "this JSON is no SysML v2 model: no object has a @type or an @id",
            ))
        } else {
            Ok(())
        }
    }

    fn line_start_in(&self, bytes: &[u8]) -> u64 {
        bytes
            .iter()
            .rposition(|&byte| byte == b'\n')
            .map_or(self.line_start, |at| self.offset + at as u64 + 1)
    }

    /// Completes an error whose offset counts from the item at `item`. Only that item's bytes up to the fault go
    /// into the excerpt, because no others are at hand for every chunking.
    #[cold]
    fn locate(&self, error: Error, bytes: &[u8], item: usize) -> Error {
        let fault = item + error.offset().unwrap_or(0) as usize;
        let line = self.newlines + Scalar.count_newlines(&bytes[..fault]) + 1;
        let column = self.offset + fault as u64 - self.line_start_in(&bytes[..fault]) + 1;
        let shown =
            &bytes[fault.saturating_sub(EXCERPT_BYTES).max(item)..bytes.len().min(fault + 1)];
        let words: Vec<_> = String::from_utf8_lossy(shown)
            .split_ascii_whitespace()
            .map(str::to_owned)
            .collect();
        let excerpt = if error.kind() == ErrorKind::NotAModel {
            String::new()
        } else {
            words.join(" ")
        };
        let (element, property) = self
            .tape
            .unfinished(&bytes[item..])
            .map_or((None, None), id_and_key_being_read);
        error
            .shifted(self.offset + item as u64)
            .in_text(line, column, excerpt)
            .about(element, property)
    }
}

/// The id of the element and the key that were being read when the scan of `item` failed.
fn id_and_key_being_read(item: JsonNode) -> (Option<String>, Option<String>) {
    const MAX_CHARACTERS: usize = 200;

    let element = item
        .member("payload")
        .filter(|payload| !payload.is_complete())
        .unwrap_or(item);
    let last_key = element
        .children()
        .step_by(2)
        .last()
        .filter(|_| element.kind() == Kind::Object);
    let shortened = |string: JsonNode| Some(string.text()?.chars().take(MAX_CHARACTERS).collect());
    (
        element.member("@id").and_then(shortened),
        last_key.and_then(shortened),
    )
}

struct Scan<'a> {
    tape: &'a mut Tape,
    bytes: &'a [u8],
    at: usize,
    entry: Entry,
    max_depth: usize,
}

impl Task for Scan<'_> {
    type Output = Result<Scanned, Stop>;

    #[inline(always)]
    fn run<K: Kernel>(self, kernel: K) -> Self::Output {
        self.tape
            .scan(kernel, self.bytes, self.at, self.entry, self.max_depth)
    }
}

struct CountNewlines<'a>(&'a [u8]);

impl Task for CountNewlines<'_> {
    type Output = u64;

    #[inline(always)]
    fn run<K: Kernel>(self, kernel: K) -> u64 {
        kernel.count_newlines(self.0)
    }
}
