//! The JSON grammar: checks one item and lays its tokens out in a buffer that is reused for the next.

use std::borrow::Cow;
use std::ops::Range;

use super::{Stop, byte_at, number, string, syntax, unexpected};
use crate::simd::Kernel;
use crate::{Error, ErrorKind};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) enum Kind {
    Null,
    False,
    True,
    Number,
    String,
    EscapedString,
    Array,
    Object,
}

#[derive(Clone, Copy)]
struct Token {
    kind: Kind,
    start: u32,
    end: u32,
    /// The token after this value, or `OPEN`.
    next: u32,
}

const OPEN: u32 = u32::MAX;

#[derive(Default)]
pub(crate) struct Tape {
    tokens: Vec<Token>,
    open: Vec<u32>,
    depth: usize,
}

/// Where a scan begins.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Entry {
    /// At any value, which is read whole.
    Value,
    /// At an object, which may turn out to be a wrapper.
    Item,
    /// In a wrapper, just after its array.
    WrapperTail,
}

/// Where a scan ended.
pub(super) enum Scanned {
    Whole(usize),
    /// The object holds the model in an array, whose items begin here and are to be read one at a time.
    Wrapper(usize),
}

impl Tape {
    /// Reads a complete array, object or string. Its nesting is not limited.
    pub fn whole<'t, K: Kernel>(&'t mut self, kernel: K, bytes: &'t [u8]) -> Option<Node<'t>> {
        let scanned = self.scan(kernel, bytes, 0, Entry::Value, usize::MAX);
        matches!(scanned, Ok(Scanned::Whole(end)) if end == bytes.len()).then(|| self.root(bytes))
    }

    /// Reads a complete value that may be copied into any JSON output, a line of JSON Lines too.
    pub fn compact<'t>(&'t mut self, bytes: &'t [u8]) -> Option<Node<'t>> {
        let is_one_line = !bytes.iter().any(|byte| matches!(byte, b'\n' | b'\r'));
        self.whole(crate::simd::Scalar, bytes).filter(|_| is_one_line)
    }

    pub(super) fn forget(&mut self) {
        self.tokens.clear();
        self.open.clear();
        self.depth = 0;
    }

    /// The deepest nesting in the last scan.
    pub(super) fn depth(&self) -> usize {
        self.depth
    }

    pub(super) fn root<'t>(&'t self, bytes: &'t [u8]) -> Node<'t> {
        Node { tokens: &self.tokens, bytes, index: 0 }
    }

    #[inline(always)]
    pub(super) fn scan<K: Kernel>(
        &mut self,
        kernel: K,
        bytes: &[u8],
        mut at: usize,
        entry: Entry,
        max_depth: usize,
    ) -> Result<Scanned, Stop> {
        self.forget();
        let mut wants_value = entry != Entry::WrapperTail;
        if !wants_value {
            self.begin(Kind::Object, at)?;
        }
        loop {
            at = kernel.skip_whitespace(bytes, at);
            let mut just_opened = false;
            if wants_value {
                (at, just_opened) = self.value(kernel, bytes, at, max_depth)?;
                if self.open.is_empty() {
                    return Ok(Scanned::Whole(at));
                }
                at = kernel.skip_whitespace(bytes, at);
            }
            if entry != Entry::Value
                && self.open.len() == 2
                && let Some(items) = self.wrapped_items(bytes)
            {
                return Ok(Scanned::Wrapper(items));
            }

            let innermost = self.open[self.open.len() - 1] as usize;
            let in_object = self.tokens[innermost].kind == Kind::Object;
            let byte = byte_at(bytes, at)?;
            wants_value = byte != if in_object { b'}' } else { b']' };
            if !wants_value {
                at += 1;
                (self.tokens[innermost].end, self.tokens[innermost].next) = (at as u32, self.tokens.len() as u32);
                self.open.pop();
                if self.open.is_empty() {
                    return Ok(Scanned::Whole(at));
                }
                continue;
            }
            if !just_opened {
                if byte != b',' {
                    return Err(syntax(at, if in_object { "expected `,` or `}`" } else { "expected `,` or `]`" }));
                }
                at = kernel.skip_whitespace(bytes, at + 1);
            }
            if in_object {
                if byte_at(bytes, at)? != b'"' {
                    return Err(unexpected(bytes, at, "a key in double quotes"));
                }
                at = kernel.skip_whitespace(bytes, self.string(kernel, bytes, at)?);
                if byte_at(bytes, at)? != b':' {
                    return Err(syntax(at, "expected `:`"));
                }
                at += 1;
            }
        }
    }

    /// Reads a scalar or an opening bracket. Returns its end, and whether it was a bracket.
    #[inline(always)]
    fn value<K: Kernel>(
        &mut self,
        kernel: K,
        bytes: &[u8],
        at: usize,
        max_depth: usize,
    ) -> Result<(usize, bool), Stop> {
        let (kind, end) = match byte_at(bytes, at)? {
            b'"' => return Ok((self.string(kernel, bytes, at)?, false)),
            b'{' | b'[' if self.open.len() >= max_depth => return Err(too_deep(at)),
            b'{' => return self.begin(Kind::Object, at).map(|()| (at + 1, true)),
            b'[' => return self.begin(Kind::Array, at).map(|()| (at + 1, true)),
            b'n' => (Kind::Null, keyword(bytes, at, b"null")?),
            b't' => (Kind::True, keyword(bytes, at, b"true")?),
            b'f' => (Kind::False, keyword(bytes, at, b"false")?),
            b'-' | b'0'..=b'9' => (Kind::Number, number::scan(bytes, at)?),
            _ => return Err(unexpected(bytes, at, "a value")),
        };
        self.push(kind, at..end, self.tokens.len() as u32 + 1)?;
        Ok((end, false))
    }

    #[inline(always)]
    fn string<K: Kernel>(&mut self, kernel: K, bytes: &[u8], at: usize) -> Result<usize, Stop> {
        let (quote, escaped) = string::scan(kernel, bytes, at + 1)?;
        let kind = if escaped { Kind::EscapedString } else { Kind::String };
        self.push(kind, at..quote + 1, self.tokens.len() as u32 + 1)?;
        Ok(quote + 1)
    }

    #[inline(always)]
    fn begin(&mut self, kind: Kind, at: usize) -> Result<(), Stop> {
        self.push(kind, at..at, OPEN)?;
        self.open.push(self.tokens.len() as u32 - 1);
        self.depth = self.depth.max(self.open.len());
        Ok(())
    }

    #[inline(always)]
    fn push(&mut self, kind: Kind, span: Range<usize>, next: u32) -> Result<(), Stop> {
        self.tokens.try_reserve(1).map_err(Error::from)?;
        self.tokens.push(Token { kind, start: span.start as u32, end: span.end as u32, next });
        Ok(())
    }

    /// Whether the open array is a `@graph`, or a `change` whose first item is a change.
    #[inline(always)]
    fn wrapped_items(&self, bytes: &[u8]) -> Option<usize> {
        let array = self.root(bytes).at(self.open[1] as usize);
        let key = array.at(array.index - 1);
        // Most arrays are ruled out by their key's length and first letter.
        if !array.is_array() || key.raw().len() < 8 || !matches!(key.raw()[1], b'@' | b'c' | b'\\') {
            return None;
        }
        let has_one_item =
            self.tokens.get(array.index + 1).is_some_and(|first| first.next as usize == self.tokens.len());
        let wraps = if self.tokens.len() == array.index + 1 {
            key.is("@graph")
        } else {
            has_one_item && key.is("change") && array.at(array.index + 1).is_change()
        };
        wraps.then_some(array.span().start + 1)
    }

    /// The id and the key that were being read when a scan failed.
    pub(super) fn context(&self, bytes: &[u8]) -> (Option<String>, Option<String>) {
        if self.open.is_empty() {
            return (None, None);
        }
        let root = self.root(bytes);
        let element = root.member("payload").filter(|payload| payload.token().next == OPEN).unwrap_or(root);
        let last_key = element.children().step_by(2).last().filter(|_| element.kind() == Kind::Object);
        let owned = |node: Node| node.text().map(|text| text.chars().take(200).collect());
        (element.member("@id").and_then(owned), last_key.and_then(owned))
    }
}

#[cold]
pub(super) fn too_deep(at: usize) -> Stop {
    Error::new(ErrorKind::Limit, "arrays and objects are nested past the limit `max-depth`").at(at as u64).into()
}

#[inline(always)]
pub(super) fn keyword(bytes: &[u8], at: usize, word: &[u8]) -> Result<usize, Stop> {
    for (place, &letter) in (at..).zip(word) {
        if byte_at(bytes, place)? != letter {
            return Err(syntax(place, "expected a value"));
        }
    }
    Ok(at + word.len())
}

/// A value on a tape.
#[derive(Clone, Copy)]
pub(crate) struct Node<'t> {
    tokens: &'t [Token],
    bytes: &'t [u8],
    index: usize,
}

impl<'t> Node<'t> {
    fn at(self, index: usize) -> Self {
        Self { index, ..self }
    }

    fn token(self) -> Token {
        self.tokens[self.index]
    }

    pub(super) fn kind(self) -> Kind {
        self.token().kind
    }

    pub fn is_array(self) -> bool {
        self.kind() == Kind::Array
    }

    pub(super) fn is_string(self) -> bool {
        matches!(self.kind(), Kind::String | Kind::EscapedString)
    }

    pub(super) fn is_complete(self) -> bool {
        self.token().next != OPEN
    }

    pub(super) fn span(self) -> Range<usize> {
        self.token().start as usize..self.token().end as usize
    }

    /// The span of a string without its quotes.
    pub(super) fn content(self) -> Range<usize> {
        self.span().start + 1..self.span().end - 1
    }

    pub(super) fn raw(self) -> &'t [u8] {
        &self.bytes[self.span()]
    }

    /// The value's text in the input.
    pub(super) fn source(self) -> &'t str {
        str::from_utf8(self.raw()).unwrap_or_default()
    }

    fn children(self) -> impl Iterator<Item = Node<'t>> + Clone {
        let end = self.tokens.len().min(self.token().next as usize);
        let first = Some(self.index + 1).filter(|&index| index < end);
        std::iter::successors(first, move |&index| Some(self.tokens[index].next as usize).filter(|&next| next < end))
            .map(move |index| self.at(index))
    }

    /// The items of an array.
    pub fn items(self) -> impl Iterator<Item = Node<'t>> + Clone {
        self.children().take_while(move |_| self.is_array())
    }

    /// The keys and values of an object.
    pub(super) fn members(self) -> impl Iterator<Item = (Node<'t>, Node<'t>)> {
        let mut children = self.children().take_while(move |_| self.kind() == Kind::Object);
        std::iter::from_fn(move || Some((children.next()?, children.next()?)))
    }

    /// The last value under this key.
    pub fn member(self, name: &str) -> Option<Node<'t>> {
        self.members().filter(|(key, _)| key.is(name)).last().map(|(_, value)| value)
    }

    /// Whether this is a string with this content.
    #[inline]
    pub(super) fn is(self, text: &str) -> bool {
        match self.kind() {
            Kind::String => &self.bytes[self.content()] == text.as_bytes(),
            Kind::EscapedString => self.raw().len() <= 6 * text.len() + 2 && self.text().is_some_and(|own| own == text),
            _ => false,
        }
    }

    /// Whether this is a `{payload, identity}` envelope.
    pub(super) fn is_change(self) -> bool {
        match self.member("@type") {
            Some(name) if name.kind() != Kind::Null => name.is("DataVersion") || name.is("sysml:DataVersion"),
            _ => self.member("payload").is_some() || self.member("identity").is_some(),
        }
    }

    /// The content of a string.
    pub fn text(self) -> Option<Cow<'t, str>> {
        let mut scratch = String::new();
        match self.kind() {
            Kind::String => str::from_utf8(&self.bytes[self.content()]).ok().map(Cow::Borrowed),
            _ => self.text_in(&mut scratch).is_some().then_some(Cow::Owned(scratch)),
        }
    }

    /// The content of a string, which is put into `scratch` if it has escapes.
    pub(super) fn text_in<'s>(self, scratch: &'s mut String) -> Option<&'s str>
    where
        't: 's,
    {
        let raw = self.is_string().then(|| str::from_utf8(&self.bytes[self.content()]))?.ok()?;
        if self.kind() == Kind::String {
            return Some(raw);
        }
        scratch.clear();
        string::unescape(raw, scratch).map(|()| &scratch[..])
    }

    /// Appends the value without the white space between its tokens.
    pub fn write_compact(self, out: &mut String) {
        let (mut in_string, mut after_backslash) = (false, false);
        for character in self.source().chars() {
            in_string ^= character == '"' && !after_backslash;
            after_backslash = character == '\\' && !after_backslash;
            if in_string || !character.is_ascii_whitespace() {
                out.push(character);
            }
        }
    }
}
