//! A JSON value that was checked into a [`Tape`](super::Tape), and the ways to look inside it.
//!
//! Invariant: a node has at least one token. The first is its own, and the others are those of all
//! that it holds, in the order of the input. Nothing is decoded or copied until it is asked for.

use std::borrow::Cow;
use std::ops::Range;

use super::string;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Kind {
    Null,
    False,
    True,
    Number,
    /// A string without escape sequences, whose content can be borrowed from the input.
    String,
    EscapedString,
    Array,
    Object,
}

/// A value or a key. The tokens of what an array or object holds follow its own.
#[derive(Clone, Copy)]
pub(crate) struct Token {
    pub kind: Kind,
    pub start: u32,
    pub end: u32,
    /// How many tokens the value has, this one included, or [`OPEN`].
    pub size: u32,
}

/// The size of an array or object whose end has not been seen. All later tokens belong to it.
pub(crate) const OPEN: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub(crate) struct JsonNode<'t> {
    /// Its own token, and then those of all that it holds.
    tokens: &'t [Token],
    /// The input that the offsets of the tokens refer to.
    input: &'t str,
}

impl<'t> JsonNode<'t> {
    /// The value whose token is the first of `tokens`, and whose last token is their last.
    pub(crate) fn new(tokens: &'t [Token], input: &'t str) -> Self {
        debug_assert!(!tokens.is_empty());
        Self { tokens, input }
    }

    #[inline]
    pub(crate) fn kind(self) -> Kind {
        self.tokens[0].kind
    }

    #[inline]
    pub fn is_array(self) -> bool {
        self.kind() == Kind::Array
    }

    #[inline]
    pub(crate) fn is_string(self) -> bool {
        matches!(self.kind(), Kind::String | Kind::EscapedString)
    }

    /// False for an array or object in which the scan stopped.
    pub(crate) fn is_complete(self) -> bool {
        self.tokens[0].size != OPEN
    }

    #[inline]
    pub(crate) fn span(self) -> Range<usize> {
        self.tokens[0].start as usize..self.tokens[0].end as usize
    }

    /// The span of a string without its quotes.
    #[inline]
    pub(crate) fn content(self) -> Range<usize> {
        debug_assert!(self.is_string());
        self.span().start + 1..self.span().end - 1
    }

    /// The first byte of a string's content, or its closing quote if it is empty.
    #[inline(always)]
    pub(crate) fn first_byte(self) -> u8 {
        self.input.as_bytes()[self.span().start + 1]
    }

    /// The value's text in the input.
    #[inline]
    pub(crate) fn source(self) -> &'t str {
        &self.input[self.span()]
    }

    /// The items of an array, or the keys and values of an object in turn.
    #[inline]
    pub(crate) fn children(self) -> Children<'t> {
        Children {
            tokens: &self.tokens[1..],
            input: self.input,
        }
    }

    /// The items of an array. Any other value has none.
    #[inline]
    pub fn items(self) -> Children<'t> {
        Children {
            tokens: if self.is_array() {
                &self.tokens[1..]
            } else {
                &[]
            },
            input: self.input,
        }
    }

    /// The keys and values of an object. Any other value has none.
    #[inline]
    pub(crate) fn members(self) -> impl Iterator<Item = (JsonNode<'t>, JsonNode<'t>)> {
        let tokens = if self.kind() == Kind::Object {
            &self.tokens[1..]
        } else {
            &[]
        };
        let mut children = Children {
            tokens,
            input: self.input,
        };
        std::iter::from_fn(
            #[inline(always)]
            move || Some((children.next()?, children.next()?)),
        )
    }

    /// The last value under this key.
    pub fn member(self, name: &str) -> Option<JsonNode<'t>> {
        self.members()
            .filter(|(key, _)| key.is(name))
            .last()
            .map(|(_, value)| value)
    }

    /// The id, if this is `{"@id": "…"}` and no more.
    #[inline(always)]
    pub(crate) fn lone_id(self) -> Option<JsonNode<'t>> {
        let [object, _, _] = self.tokens else {
            return None;
        };
        let key = Self::new(&self.tokens[1..2], self.input);
        let id = Self::new(&self.tokens[2..], self.input);
        (object.kind == Kind::Object && key.is("@id") && id.is_string()).then_some(id)
    }

    /// Whether this is a string with this content.
    #[inline(always)]
    pub(crate) fn is(self, text: &str) -> bool {
        match self.kind() {
            Kind::String => &self.input.as_bytes()[self.content()] == text.as_bytes(),
            Kind::EscapedString => {
                string::unescapes_to(&self.input.as_bytes()[self.content()], text)
            }
            _ => false,
        }
    }

    /// The content of a string. `None` for any other value, and for a string with an unpaired
    /// surrogate.
    #[inline(always)]
    pub fn text(self) -> Option<Cow<'t, str>> {
        if self.kind() == Kind::String {
            return Some(Cow::Borrowed(&self.input[self.content()]));
        }
        self.unescaped().map(Cow::Owned)
    }

    #[inline(never)]
    fn unescaped(self) -> Option<String> {
        let mut unescaped = String::new();
        self.text_in(&mut unescaped).is_some().then_some(unescaped)
    }

    /// The content of a string, which is put into `scratch` if it has escapes.
    #[inline(always)]
    pub(crate) fn text_in<'s>(self, scratch: &'s mut String) -> Option<&'s str>
    where
        't: 's,
    {
        match self.kind() {
            Kind::String => Some(&self.input[self.content()]),
            Kind::EscapedString => {
                scratch.clear();
                string::unescape(&self.input[self.content()], scratch)?;
                Some(scratch)
            }
            _ => None,
        }
    }

    /// Appends the value without the white space between its tokens.
    pub fn write_compact(self, out: &mut String) {
        let source = self.source();
        // Unlike `any`, a fold has no early exit, and so can be vectorized.
        let has_space = source
            .bytes()
            .fold(false, |has_space, byte| has_space | (byte <= b' '));
        if !has_space {
            return out.push_str(source);
        }
        let without_spaces = |text: &'t str| {
            text.chars()
                .filter(|character| !character.is_ascii_whitespace())
        };
        let mut at = self.span().start;
        for string in self.tokens {
            if !matches!(string.kind, Kind::String | Kind::EscapedString) {
                continue;
            }
            out.extend(without_spaces(&self.input[at..string.start as usize]));
            at = string.end as usize;
            out.push_str(&self.input[string.start as usize..at]);
        }
        out.extend(without_spaces(&self.input[at..self.span().end]));
    }
}

#[derive(Clone)]
pub(crate) struct Children<'t> {
    tokens: &'t [Token],
    input: &'t str,
}

impl<'t> Iterator for Children<'t> {
    type Item = JsonNode<'t>;

    #[inline(always)]
    fn next(&mut self) -> Option<JsonNode<'t>> {
        // A child that is still `OPEN` takes all remaining tokens.
        let size = self.tokens.len().min(self.tokens.first()?.size as usize);
        let (tokens, rest) = self.tokens.split_at(size);
        self.tokens = rest;
        Some(JsonNode {
            tokens,
            input: self.input,
        })
    }
}
