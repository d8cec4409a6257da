//! Finds the items of a JSON input, and hands each to the fast or the general path.
//!
//! The items may lie in arrays, follow each other as in JSON Lines, or lie in a *wrapper*: an
//! object such as a commit that holds them in one of its arrays. The decoder keeps a stack of what
//! is open, so that it never needs more than one item in memory.
//!
//! Invariants: a call consumes only whole items and brackets, and the caller offers the rest again.
//! Errors, with their lines and columns, do not depend on where the chunks end.

use super::fast::{Matcher, ParsedItem, Progress};
use super::item::{ItemReader, write_member};
use super::wrapper::{CHANGE_KEY, WRAPPERS};
use super::{JsonMemory, foreign};
use crate::base::Stop;
use crate::base::json_text::{
    JsonNode, Kind, ScanStart, Scanned, Tape, byte_at, keyword, syntax, too_deep, unexpected,
};
use crate::base::simd::{self, Baseline, Kernel, Task};
use crate::store::Intake;
use crate::store::builder::CommitNumber;
use crate::{Error, ErrorKind, FindingKind};

const BOM: &[u8] = b"\xef\xbb\xbf";
/// How much of the input before a fault an error shows.
const EXCERPT_BYTES: usize = 40;
/// If the fast path stops within this many bytes of the end of a chunk, it most likely ran out of
/// input.
const SHORT_TAIL: usize = 2048;

/// An array or a wrapper that is open around the next item.
enum Frame {
    Array { has_items: bool },
    Wrapper(OpenWrapper),
}

/// An object around an array of items.
struct OpenWrapper {
    /// Its other members so far, as an object without its closing brace.
    members: String,
    /// The commit that its changes made, if it has had any.
    commit: Option<CommitNumber>,
    /// Whether its latest array holds those changes.
    is_in_changes: bool,
}

impl OpenWrapper {
    fn new() -> Self {
        Self {
            members: String::from("{"),
            commit: None,
            is_in_changes: false,
        }
    }
}

#[derive(Default)]
pub(crate) struct JsonDecoder {
    frames: Vec<Frame>,
    /// Whether any array or object has begun.
    saw_value: bool,
    /// How many bytes earlier calls have consumed.
    offset: u64,
    /// How many line breaks those bytes had.
    newlines: u64,
    /// The offset just after the last of those line breaks.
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
        let mut at = 0;
        let mut newlines = 0;
        loop {
            if let Some(progress) = self.match_items(intake, memory, &bytes[at..]) {
                at += progress.consumed;
                newlines += progress.newlines;
                self.items.saw_model |= progress.consumed > 0;
                if !is_last && should_wait(intake, &progress, bytes.len() - at) {
                    break;
                }
            }
            // The general path gets at most as many bytes as the limit allows for one item. If it
            // needs more, the item is too large.
            let max_bytes = intake.options.limits.element_bytes;
            let capped = &bytes[at..bytes.len().min(at.saturating_add(max_bytes))];
            let is_capped = at + capped.len() < bytes.len();
            match self.step(intake, memory, capped, is_last || is_capped) {
                Ok(length) => {
                    newlines +=
                        simd::dispatch(intake.options.scalar, CountNewlines(&capped[..length]));
                    at += length;
                }
                Err(Stop::Failed(error)) => return Err(self.locate(error, bytes, at)),
                Err(Stop::Incomplete) if is_capped => {
                    return Err(self.locate(intake.too_large().at(0), bytes, at));
                }
                Err(Stop::Incomplete) if is_last => {
                    self.check_end(bytes, at)?;
                    return Ok(bytes.len());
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

    /// The objects so far that are SysON's storage, for the caller to take.
    #[cfg(feature = "syson")]
    pub fn syson_documents(&mut self) -> &mut Vec<String> {
        &mut self.items.syson_documents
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
        let matcher = Matcher {
            templates,
            intake,
            bytes,
            in_array,
            max_depth,
        };
        Some(simd::dispatch(scalar, matcher))
    }

    /// Whether the next item lies in an array. Returns `None` where no template can apply: for a
    /// first item, because templates begin with the separator before their item, and directly in a
    /// wrapper.
    fn next_item_is_in_array(&self) -> Option<bool> {
        match self.frames.last() {
            None if self.saw_value => Some(false),
            Some(Frame::Array { has_items: true }) => Some(true),
            _ => None,
        }
    }

    /// The general path: consumes one bracket or item with the separator before it, and returns
    /// their length. The offsets of errors are within `bytes`.
    fn step(
        &mut self,
        intake: &mut Intake,
        memory: &mut JsonMemory,
        bytes: &[u8],
        is_last: bool,
    ) -> Result<usize, Stop> {
        self.tape.forget();
        let mut at = Baseline.skip_whitespace(bytes, 0);
        let first = byte_at(bytes, at)?;
        match self.frames.last() {
            Some(Frame::Wrapper(_)) => return self.wrapper_tail(intake, bytes, at),
            Some(Frame::Array { .. }) if first == b']' => {
                self.frames.pop();
                return Ok(at + 1);
            }
            Some(Frame::Array { has_items: true }) if first != b',' => {
                return Err(syntax(at, "expected `,` or `]`"));
            }
            Some(Frame::Array { has_items: true }) => at = Baseline.skip_whitespace(bytes, at + 1),
            Some(Frame::Array { has_items: false }) => {}
            None if matches!(first, b'[' | b'{') => {}
            None => return self.outside_values(bytes, at, is_last),
        }
        let depth = self.frames.len();
        let end = self.value(intake, memory, bytes, at)?;
        self.saw_value = true;
        // The value may have opened frames of its own, so its parent need not be the last.
        if let Some(Frame::Array { has_items }) = self.frames[..depth].last_mut() {
            *has_items = true;
        }
        Ok(end)
    }

    /// Consumes the item, the opening bracket or the `null` at `at`, and returns its end.
    fn value(
        &mut self,
        intake: &mut Intake,
        memory: &mut JsonMemory,
        bytes: &[u8],
        at: usize,
    ) -> Result<usize, Stop> {
        match byte_at(bytes, at)? {
            b'{' => self.object(intake, memory, bytes, at),
            b'[' if self.frames.len() >= intake.options.limits.depth => Err(too_deep(at)),
            b'[' => {
                self.frames.push(Frame::Array { has_items: false });
                Ok(at + 1)
            }
            b'n' => {
                let end = keyword(bytes, at, b"null")?;
                let log = &mut intake.dataset.log;
                log.note(FindingKind::NullInArray, None, None, None);
                Ok(end)
            }
            b'"' | b'-' | b'0'..=b'9' | b't' | b'f' => {
                let message =
                    "this is not a SysML v2 model: its array holds something other than objects";
                Err(Error::new(ErrorKind::NotAModel, message)
                    .at(at as u64)
                    .into())
            }
            _ => Err(unexpected(bytes, at, "a value")),
        }
    }

    /// Handles top-level text that does not begin an array or object. Only a byte order mark is
    /// allowed there.
    fn outside_values(&self, bytes: &[u8], at: usize, is_last: bool) -> Result<usize, Stop> {
        let rest = &bytes[at..];
        if rest.starts_with(BOM) {
            Ok(at + BOM.len())
        } else if rest.len() < foreign::LOOKAHEAD && !is_last {
            Err(Stop::Incomplete)
        } else if self.saw_value {
            Err(syntax(
                at,
                "expected another array or object, or the end of the input",
            ))
        } else {
            let message = foreign::describe(&rest[..rest.len().min(foreign::LOOKAHEAD)]);
            Err(Error::new(ErrorKind::NotAModel, message)
                .at(at as u64)
                .into())
        }
    }

    /// Consumes the object at `at` if it is an item, or its beginning if it is a wrapper.
    fn object(
        &mut self,
        intake: &mut Intake,
        memory: &mut JsonMemory,
        bytes: &[u8],
        at: usize,
    ) -> Result<usize, Stop> {
        let scanned = self.scan(intake, bytes, at, ScanStart::Item(&WRAPPERS))?;
        let Scanned::Whole(end) = scanned else {
            return self.wrapper_part(intake, bytes, at, scanned, OpenWrapper::new());
        };
        let item = self.tape.root(bytes);
        let added = self
            .items
            .read(intake, item)
            .map_err(|error| error.at(at as u64))?;
        #[cfg(feature = "test-hooks")]
        {
            memory.items_on_general_path += std::mem::take(&mut self.items.items_read);
        }
        if let Some(added) = added
            && let Some(in_array) = self.next_item_is_in_array()
            && memory.learning.is_enabled
        {
            let parsed = ParsedItem {
                bytes: &bytes[..end],
                item,
                added,
                reader: &self.items.elements,
                in_array,
                offset: self.offset,
                skips_derived: intake.options.skip_derived,
                many_templates: memory.learning.many_templates,
                depth: self.tape.depth(),
            };
            memory.templates.get_or_insert_default().learn(&parsed);
        }
        Ok(end)
    }

    /// Consumes what follows an array of items in the open wrapper.
    fn wrapper_tail(
        &mut self,
        intake: &mut Intake,
        bytes: &[u8],
        at: usize,
    ) -> Result<usize, Stop> {
        let scanned = self.scan(intake, bytes, at, ScanStart::WrapperTail(&WRAPPERS))?;
        debug_assert!(matches!(self.frames.last(), Some(Frame::Wrapper(_))));
        let wrapper = match self.frames.pop() {
            Some(Frame::Wrapper(wrapper)) => wrapper,
            _ => OpenWrapper::new(),
        };
        if wrapper.is_in_changes {
            intake.end_commit();
        }
        self.wrapper_part(intake, bytes, at, scanned, wrapper)
    }

    /// Fills the tape, within the nesting that the open frames leave.
    fn scan(
        &mut self,
        intake: &Intake,
        bytes: &[u8],
        at: usize,
        start: ScanStart,
    ) -> Result<Scanned, Stop> {
        // In its tail, a wrapper is counted both among the frames and by the tape.
        let is_tail = matches!(start, ScanStart::WrapperTail(_));
        let limit = intake.options.limits.depth + usize::from(is_tail);
        let max_depth = limit.saturating_sub(self.frames.len());
        let scan = Scan {
            tape: &mut self.tape,
            bytes,
            at,
            start,
            max_depth,
        };
        simd::dispatch(intake.options.scalar, scan)
    }

    /// Adds the members on the tape to those that a wrapper had so far. Then it opens the wrapper's
    /// next array of items, or reads the finished wrapper.
    fn wrapper_part(
        &mut self,
        intake: &mut Intake,
        bytes: &[u8],
        at: usize,
        scanned: Scanned,
        mut wrapper: OpenWrapper,
    ) -> Result<usize, Stop> {
        let object = self.tape.root(bytes);
        for (key, value) in object.members().filter(|(_, value)| value.is_complete()) {
            write_member(key, value, &mut wrapper.members);
        }
        if wrapper.members.len() > intake.options.limits.element_bytes {
            return Err(intake.too_large().at(at as u64).into());
        }
        match scanned {
            Scanned::Wrapper(items_start) => {
                let last_member = object.members().last();
                wrapper.is_in_changes = last_member.is_some_and(|(key, _)| key.is(CHANGE_KEY));
                if wrapper.is_in_changes {
                    wrapper.commit = Some(intake.begin_commit());
                } else {
                    intake.begin_change_set();
                }
                self.frames
                    .extend([Frame::Wrapper(wrapper), Frame::Array { has_items: false }]);
                Ok(items_start)
            }
            Scanned::Whole(end) => {
                wrapper.members.push('}');
                if let Some(rest) = self.tape.whole(Baseline, wrapper.members.as_bytes()) {
                    self.items
                        .wrapper(intake, rest, wrapper.commit)
                        .map_err(|error| error.moved_to(at as u64))?;
                }
                Ok(end)
            }
        }
    }

    /// Checks an input that has ended, and whose bytes from `at` on do not make a whole item.
    fn check_end(&self, bytes: &[u8], at: usize) -> Result<(), Error> {
        if !self.frames.is_empty() || Baseline.skip_whitespace(bytes, at) < bytes.len() {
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
                "this JSON is not a SysML v2 model: no object has a @type or an @id",
            ))
        } else {
            Ok(())
        }
    }

    /// The offset in the whole input of the line in which `bytes` end. They begin at `self.offset`.
    fn line_start_in(&self, bytes: &[u8]) -> u64 {
        bytes
            .iter()
            .rposition(|&byte| byte == b'\n')
            .map_or(self.line_start, |at| self.offset + at as u64 + 1)
    }

    /// Adds the position, an excerpt and the element to an error whose offset counts from
    /// `item_start`. The excerpt shows only that item up to the fault, because other bytes may lie
    /// in other chunks.
    #[cold]
    fn locate(&self, error: Error, bytes: &[u8], item_start: usize) -> Error {
        let fault = item_start + error.offset().unwrap_or(0) as usize;
        let line = self.newlines + Baseline.count_newlines(&bytes[..fault]) + 1;
        let column = self.offset + fault as u64 - self.line_start_in(&bytes[..fault]) + 1;
        let shown_start = fault.saturating_sub(EXCERPT_BYTES).max(item_start);
        let shown = &bytes[shown_start..bytes.len().min(fault + 1)];
        let words: Vec<_> = String::from_utf8_lossy(shown)
            .split_ascii_whitespace()
            .map(str::to_owned)
            .collect();
        let excerpt = if error.kind() == ErrorKind::NotAModel {
            String::new()
        } else {
            words.join(" ")
        };
        let (element, property) = match self.tape.unfinished(&bytes[item_start..]) {
            Some(item) => id_and_key_being_read(item),
            None => (None, None),
        };
        error
            .shifted(self.offset + item_start as u64)
            .in_text(line, column, excerpt)
            .about(element, property)
    }
}

/// Whether to wait for the next chunk, with `remaining` bytes of this one left after the fast path.
/// The next item was probably cut off, and the general path would scan it in vain. A stream never
/// waits, because it must hand over every whole item at once.
fn should_wait(intake: &Intake, progress: &Progress, remaining: usize) -> bool {
    let may_wait = !intake.is_stream() && remaining < intake.options.limits.element_bytes;
    let matched_anything = progress.consumed > 0 || remaining > progress.unmatched;
    may_wait && progress.unmatched < SHORT_TAIL && matched_anything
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
    start: ScanStart,
    max_depth: usize,
}

impl Task for Scan<'_> {
    type Output = Result<Scanned, Stop>;

    #[inline(always)]
    fn run<K: Kernel>(self, kernel: K) -> Self::Output {
        self.tape
            .scan(kernel, self.bytes, self.at, self.start, self.max_depth)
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
