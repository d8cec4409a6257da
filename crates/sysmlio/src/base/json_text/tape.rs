//! Checks one JSON value against the grammar, and lists its tokens in a buffer that is reused for
//! the next.
//!
//! ```text
//! {"a":[1,2],"b":null}
//!
//! token  Object  String  Array  Number  Number  String  Null
//! size   7       1       3      1       1       1       1
//! ```
//!
//! A token's size counts the tokens of the whole value, so a reader can step over that value. The
//! scan is a loop and not a recursion, so deep nesting cannot overflow the stack.
//!
//! Invariant: `open` lists exactly the tokens whose size is [`OPEN`]. A scan that stops early
//! leaves its tokens in place, which lets an error name the element and the key that it was in.

use std::ops::Range;

use super::node::{JsonNode, Kind, OPEN, Token};
use super::{byte_at, number, string, syntax, unexpected};
use crate::base::Stop;
use crate::base::simd::Kernel;
use crate::{Error, ErrorKind};

#[derive(Default)]
pub(crate) struct Tape {
    tokens: Vec<Token>,
    /// The tokens of the arrays and objects that have not been closed, outermost first.
    open: Vec<u32>,
    /// The deepest nesting in the last scan.
    depth: usize,
}

/// Where a scan begins.
#[derive(Clone, Copy)]
pub(crate) enum ScanStart {
    /// At any value, which is read whole.
    Value,
    /// At an object, which may turn out to be a wrapper.
    Item(&'static Wrappers),
    /// In a wrapper, just after its array.
    WrapperTail(&'static Wrappers),
}

/// How to recognize a *wrapper*: an object that holds a whole input's items in one of its arrays. A
/// scan stops at that array, since it may be far too long for one tape.
pub(crate) struct Wrappers {
    /// An array under this key makes its object a wrapper, unless it is empty or begins with a
    /// string, a number or a boolean.
    pub certain_key: &'static str,
    /// An array under one of these keys does so once one of its items passes the key's test.
    pub possible_keys: [(&'static str, ItemTest); 2],
}

type ItemTest = fn(JsonNode) -> bool;

/// Where a scan ended.
pub(crate) enum Scanned {
    /// The value is complete, and ends at this offset.
    Whole(usize),
    /// The object holds the model in an array, whose items begin here and are to be read one at a
    /// time.
    Wrapper(usize),
}

impl Tape {
    /// Reads a complete array, object or string. Its nesting is not limited.
    pub fn whole<'t, K: Kernel>(&'t mut self, kernel: K, bytes: &'t [u8]) -> Option<JsonNode<'t>> {
        self.leading(kernel, bytes, usize::MAX)
            .filter(|value| value.span().end == bytes.len())
    }

    /// Like [`Tape::whole`], but refuses line breaks, so that the value may be copied into any JSON
    /// output, even JSON Lines.
    pub fn compact<'t>(&'t mut self, bytes: &'t [u8]) -> Option<JsonNode<'t>> {
        let is_one_line = !bytes.iter().any(|byte| matches!(byte, b'\n' | b'\r'));
        self.whole(crate::base::simd::Baseline, bytes)
            .filter(|_| is_one_line)
    }

    /// Reads the value that `bytes` begin with.
    #[inline(always)]
    pub(crate) fn leading<'t, K: Kernel>(
        &'t mut self,
        kernel: K,
        bytes: &'t [u8],
        max_depth: usize,
    ) -> Option<JsonNode<'t>> {
        self.scan(kernel, bytes, 0, ScanStart::Value, max_depth)
            .ok()?;
        Some(self.root(bytes))
    }

    /// Drops the tokens of the last scan.
    pub(crate) fn forget(&mut self) {
        self.tokens.clear();
        self.open.clear();
        self.depth = 0;
    }

    /// The deepest nesting in the last scan.
    pub(crate) fn depth(&self) -> usize {
        self.depth
    }

    /// The value that was scanned from `bytes`, as far as it was.
    pub(crate) fn root<'t>(&'t self, bytes: &'t [u8]) -> JsonNode<'t> {
        let end = match self.tokens.first() {
            Some(first) if first.size != OPEN => first.end,
            _ => self.tokens.iter().map(|token| token.end).max().unwrap_or(0),
        };
        // The scan has checked that these bytes are UTF-8. Checking them once more as a whole lets
        // every node return a `&str` without a check or `unsafe`.
        JsonNode::new(
            &self.tokens,
            str::from_utf8(&bytes[..end as usize]).unwrap_or_default(),
        )
    }

    /// Replaces the tokens by those of the value at `at`. At most `max_depth` arrays and objects
    /// may be open at once.
    #[inline(always)]
    pub(crate) fn scan<K: Kernel>(
        &mut self,
        kernel: K,
        bytes: &[u8],
        at: usize,
        start: ScanStart,
        max_depth: usize,
    ) -> Result<Scanned, Stop> {
        kernel.out_of_line(
            #[inline(always)]
            move || self.scan_inline(kernel, bytes, at, start, max_depth),
        )
    }

    /// Each turn of the loop reads a value or an opening bracket if one is due. It then reads
    /// either a closing bracket, or the comma and key that lead to the next value.
    #[inline(always)]
    fn scan_inline<K: Kernel>(
        &mut self,
        kernel: K,
        bytes: &[u8],
        mut at: usize,
        start: ScanStart,
        max_depth: usize,
    ) -> Result<Scanned, Stop> {
        self.forget();
        let wrappers = match start {
            ScanStart::Value => None,
            ScanStart::Item(wrappers) | ScanStart::WrapperTail(wrappers) => Some(wrappers),
        };
        let mut wants_value = !matches!(start, ScanStart::WrapperTail(_));
        let mut in_object = true;
        if !wants_value {
            self.begin(Kind::Object, at)?;
        }
        // The test for the items of the array that is open directly in the item, if that stands
        // under one of the wrappers' `possible_keys`.
        let mut item_test = None;
        loop {
            at = kernel.skip_whitespace(bytes, at);
            let mut just_opened = false;
            if wants_value {
                match byte_at(bytes, at)? {
                    b'"' => at = self.string(kernel, bytes, at)?,
                    b'{' | b'[' if self.open.len() >= max_depth => return Err(too_deep(at)),
                    b'{' => match self.compact_reference(kernel, bytes, at)? {
                        Some(end) => at = end,
                        None => {
                            self.begin(Kind::Object, at)?;
                            at += 1;
                            in_object = true;
                            just_opened = true;
                        }
                    },
                    b'[' => {
                        if let Some(wrappers) = wrappers
                            && self.open.len() == 1
                        {
                            item_test = self.item_test(bytes, wrappers);
                            if self.last_key_is(bytes, wrappers.certain_key)
                                && begins_with_item(kernel, bytes, at + 1)?
                            {
                                self.begin(Kind::Array, at)?;
                                return Ok(Scanned::Wrapper(at + 1));
                            }
                        }
                        self.begin(Kind::Array, at)?;
                        at += 1;
                        in_object = false;
                        just_opened = true;
                    }
                    b'n' => at = self.keyword(Kind::Null, bytes, at, b"null")?,
                    b't' => at = self.keyword(Kind::True, bytes, at, b"true")?,
                    b'f' => at = self.keyword(Kind::False, bytes, at, b"false")?,
                    b'-' | b'0'..=b'9' => {
                        at = self.push(Kind::Number, at..number::scan(bytes, at)?, 1)?
                    }
                    _ => return Err(unexpected(bytes, at, "a value")),
                }
                if self.open.is_empty() {
                    return Ok(Scanned::Whole(at));
                }
                at = kernel.skip_whitespace(bytes, at);
            }

            let byte = byte_at(bytes, at)?;
            let closing_bracket = if in_object { b'}' } else { b']' };
            wants_value = byte != closing_bracket;
            if !wants_value {
                at += 1;
                let closed = self.close(at);
                let Some(&parent) = self.open.last() else {
                    return Ok(Scanned::Whole(at));
                };
                in_object = self.tokens[parent as usize].kind == Kind::Object;
                if let Some(test) = item_test
                    && !in_object
                    && self.open.len() == 2
                    && self.passes(bytes, closed, test)
                {
                    let items_start = self.tokens[parent as usize].start as usize + 1;
                    return Ok(Scanned::Wrapper(items_start));
                }
                continue;
            }
            if !just_opened {
                if byte != b',' {
                    let message = if in_object {
                        "expected `,` or `}`"
                    } else {
                        "expected `,` or `]`"
                    };
                    return Err(syntax(at, message));
                }
                at = kernel.skip_whitespace(bytes, at + 1);
            }
            if in_object {
                at = self.key(kernel, bytes, at)?;
            }
        }
    }

    /// Reads a key and its colon, and returns the offset after them.
    #[inline(always)]
    fn key<K: Kernel>(&mut self, kernel: K, bytes: &[u8], at: usize) -> Result<usize, Stop> {
        if byte_at(bytes, at)? != b'"' {
            return Err(unexpected(bytes, at, "a key in double quotes"));
        }
        let key_end = self.string(kernel, bytes, at)?;
        let colon = kernel.skip_whitespace(bytes, key_end);
        if byte_at(bytes, colon)? != b':' {
            return Err(syntax(colon, "expected `:`"));
        }
        Ok(colon + 1)
    }

    #[inline(always)]
    fn string<K: Kernel>(&mut self, kernel: K, bytes: &[u8], at: usize) -> Result<usize, Stop> {
        let end = string::scan(kernel, bytes, at + 1)?;
        let kind = if end.has_escapes {
            Kind::EscapedString
        } else {
            Kind::String
        };
        self.push(kind, at..end.quote + 1, 1)
    }

    /// Reads `{"@id":"…"}` in one step, since most values are such references. Returns its end, or
    /// `None` if the object at `at` is written in any other way.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    #[cfg_attr(target_family = "wasm", inline(never))]
    fn compact_reference<K: Kernel>(
        &mut self,
        kernel: K,
        bytes: &[u8],
        at: usize,
    ) -> Result<Option<usize>, Stop> {
        const OPENING: &[u8] = br#"{"@id":""#;
        if !bytes[at..].starts_with(OPENING) {
            return Ok(None);
        }
        let quote = kernel.skip_plain(bytes, at + OPENING.len());
        if !bytes[quote..].starts_with(b"\"}") {
            return Ok(None);
        }
        self.depth = self.depth.max(self.open.len() + 1);
        self.push(Kind::Object, at..quote + 2, 3)?;
        self.push(Kind::String, at + 1..at + 6, 1)?;
        self.push(Kind::String, at + 7..quote + 1, 1)?;
        Ok(Some(quote + 2))
    }

    #[inline(always)]
    fn keyword(&mut self, kind: Kind, bytes: &[u8], at: usize, word: &[u8]) -> Result<usize, Stop> {
        let end = if bytes[at..].starts_with(word) {
            at + word.len()
        } else {
            keyword(bytes, at, word)?
        };
        self.push(kind, at..end, 1)
    }

    #[inline(always)]
    fn begin(&mut self, kind: Kind, at: usize) -> Result<(), Stop> {
        self.push(kind, at..at, OPEN)?;
        self.open.push(self.tokens.len() as u32 - 1);
        self.depth = self.depth.max(self.open.len());
        Ok(())
    }

    /// Ends the innermost array or object, and returns its token's index.
    #[inline(always)]
    fn close(&mut self, end: usize) -> usize {
        debug_assert!(!self.open.is_empty());
        let index = self.open.pop().unwrap_or(0) as usize;
        let size = self.tokens.len() - index;
        let token = &mut self.tokens[index];
        debug_assert_eq!(token.size, OPEN);
        token.end = end as u32;
        token.size = size as u32;
        index
    }

    /// Adds a token, and returns its end. Running out of memory is an error and not an abort.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    #[cfg_attr(target_family = "wasm", inline(never))]
    fn push(&mut self, kind: Kind, span: Range<usize>, size: u32) -> Result<usize, Stop> {
        if self.tokens.len() == self.tokens.capacity() {
            self.grow()?;
        }
        self.tokens.push(Token {
            kind,
            start: span.start as u32,
            end: span.end as u32,
            size,
        });
        Ok(span.end)
    }

    #[cold]
    fn grow(&mut self) -> Result<(), Error> {
        Ok(self.tokens.try_reserve(64)?)
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    #[cfg_attr(target_family = "wasm", inline(never))]
    fn last_key_is(&self, bytes: &[u8], name: &str) -> bool {
        let Some(key) = self.tokens.last() else {
            return false;
        };
        let content = &bytes[key.start as usize + 1..key.end as usize - 1];
        content == name.as_bytes()
            || (key.kind == Kind::EscapedString && string::unescapes_to(content, name))
    }

    /// The test that belongs to the last key, if that is one of the `possible_keys`.
    #[inline(always)]
    fn item_test(&self, bytes: &[u8], wrappers: &Wrappers) -> Option<ItemTest> {
        let mut keys = wrappers.possible_keys.iter();
        let &(_, test) = keys.find(|(key, _)| self.last_key_is(bytes, key))?;
        Some(test)
    }

    /// Whether the value whose token is at `index`, and which has just been closed, passes `test`.
    #[cold]
    fn passes(&self, bytes: &[u8], index: usize, test: ItemTest) -> bool {
        // The node covers only the bytes of this value. Checking the UTF-8 from the start of the
        // item each time would take quadratic time for an item with many such arrays.
        let Token { start, end, .. } = self.tokens[index];
        let rebased = |token: &Token| Token {
            start: token.start - start,
            end: token.end - start,
            ..*token
        };
        let tokens: Vec<_> = self.tokens[index..].iter().map(rebased).collect();
        let text = str::from_utf8(&bytes[start as usize..end as usize]).unwrap_or_default();
        test(JsonNode::new(&tokens, text))
    }

    /// The array or object in which the last scan of `bytes` stopped, as far as it was read.
    pub(crate) fn unfinished<'t>(&'t self, bytes: &'t [u8]) -> Option<JsonNode<'t>> {
        (!self.open.is_empty()).then(|| self.root(bytes))
    }
}

/// Whether the array whose content starts at `at` begins with an object, an array or `null`.
#[inline(always)]
fn begins_with_item<K: Kernel>(kernel: K, bytes: &[u8], at: usize) -> Result<bool, Stop> {
    let first = byte_at(bytes, kernel.skip_whitespace(bytes, at))?;
    Ok(matches!(first, b'{' | b'[' | b'n'))
}

#[cold]
pub(crate) fn too_deep(at: usize) -> Stop {
    Error::new(
        ErrorKind::Limit,
        "arrays and objects are nested past the limit `max-depth`",
    )
    .at(at as u64)
    .into()
}

/// Checks that `word`, such as `null`, stands at `at`, and returns its end.
pub(crate) fn keyword(bytes: &[u8], at: usize, word: &[u8]) -> Result<usize, Stop> {
    for (offset, &letter) in (at..).zip(word) {
        if byte_at(bytes, offset)? != letter {
            return Err(syntax(offset, "expected a value"));
        }
    }
    Ok(at + word.len())
}
