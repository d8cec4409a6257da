//! Cuts text into tokens.
//!
//! Invariant: this never fails. What is no token becomes one of the kind [`Kind::Invalid`], which the
//! parser reports when it gets there.

use std::borrow::Cow;

use crate::notation::Dialect;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) enum Kind {
    Name,
    /// A keyword or a symbol.
    Word,
    Integer,
    Real,
    String,
    Comment,
    Invalid,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token {
    pub kind: Kind,
    /// The keyword or symbol. For an invalid token, what is wrong with it. Otherwise it is empty.
    pub word: &'static str,
    /// Its place in the text, in bytes.
    pub start: u32,
    pub end: u32,
}

pub(super) struct Lexer<'t> {
    text: &'t str,
    at: usize,
    dialect: Dialect,
    /// How many `//` notes it has passed over.
    pub notes: u64,
}

/// Whether a character may stand in a name without quotes. The specification allows only ASCII there, but
/// people write names in their own script. Punctuation that word processors put in is still refused.
fn is_name_character(character: char) -> bool {
    match character {
        'a'..='z' | 'A'..='Z' | '0'..='9' | '_' | '\u{200c}' | '\u{200d}' => true,
        '\0'..='\u{bf}'
        | '\u{2000}'..='\u{2bff}'
        | '\u{3000}'..='\u{3004}'
        | '\u{feff}'..='\u{ff20}' => character.is_alphabetic(),
        _ => !character.is_whitespace(),
    }
}

impl<'t> Lexer<'t> {
    pub fn new(text: &'t str, dialect: Dialect) -> Self {
        Self {
            text,
            at: 0,
            dialect,
            notes: 0,
        }
    }

    /// The next token. After the last, each is of the kind [`Kind::End`].
    pub fn next_token(&mut self) -> Token {
        self.skip_space_and_notes();
        let start = self.at;
        let rest = &self.text[start..];
        let (kind, word, length) = match rest.as_bytes() {
            [] => (Kind::End, "", 0),
            [b'/', b'*', ..] => match rest[2..].find("*/") {
                Some(length) => (Kind::Comment, "", length + 4),
                None => (
                    Kind::Invalid,
                    "this comment has no closing `*/`",
                    rest.len(),
                ),
            },
            [b'\'', ..] => quoted(rest, Kind::Name),
            [b'"', ..] => quoted(rest, Kind::String),
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => number(rest.as_bytes()),
            bytes => match symbol(bytes) {
                Some(symbol) => (Kind::Word, symbol, symbol.len()),
                None => self.name_or_keyword(rest),
            },
        };
        self.at += length;
        Token {
            kind,
            word,
            start: start as u32,
            end: self.at as u32,
        }
    }

    fn skip_space_and_notes(&mut self) {
        loop {
            let rest = &self.text[self.at..];
            self.at += match rest.as_bytes() {
                [b' ' | b'\t' | b'\n' | b'\r' | b'\x0c', ..] => 1,
                [b'/', b'/', after @ ..] => {
                    let length = match after.first() {
                        Some(b'*') => rest[3..].find("*/").map(|length| length + 5),
                        _ => None,
                    };
                    // People rule off sections with `//*****`, which is then a note of one line.
                    self.notes += 1;
                    length.or(rest.find(['\n', '\r'])).unwrap_or(rest.len())
                }
                [0x80..=0xff, ..] => match rest.chars().next() {
                    Some(space) if space.is_whitespace() || space == '\u{feff}' => space.len_utf8(),
                    _ => return,
                },
                _ => return,
            };
        }
    }

    fn name_or_keyword(&self, rest: &str) -> (Kind, &'static str, usize) {
        let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
        let mut length = rest.bytes().take_while(is_plain).count();
        if rest
            .as_bytes()
            .get(length)
            .is_some_and(|byte| !byte.is_ascii())
        {
            length = rest.find(|it| !is_name_character(it)).unwrap_or(rest.len());
        }
        if length == 0 {
            let length = rest.chars().next().map_or(1, char::len_utf8);
            return (
                Kind::Invalid,
                "this character may stand only in quotes or a comment",
                length,
            );
        }
        match self.dialect.keyword(&rest[..length]) {
            Some(keyword) => (Kind::Word, keyword, length),
            None => (Kind::Name, "", length),
        }
    }
}

/// The longest symbol that the bytes begin with.
fn symbol(bytes: &[u8]) -> Option<&'static str> {
    const SYMBOLS: &str = "~}|{^][@?>=<;:/.-,+*)(&%$#";
    let longer: &[&str] = match bytes[0] {
        b'a'..=b'z' | b'A'..=b'Z' => return None,
        b':' => &["::>", ":>>", "::", ":>", ":="],
        b'=' => &["===", "==", "=>"],
        b'!' => &["!==", "!="],
        b'.' => &["..", ".?"],
        b'<' => &["<="],
        b'>' => &[">="],
        b'-' => &["->"],
        b'*' => &["**"],
        b'?' => &["??"],
        b'@' => &["@@"],
        _ => &[],
    };
    let mut longer = longer.iter().copied();
    longer
        .find(|symbol| bytes.starts_with(symbol.as_bytes()))
        .or_else(|| {
            let position = SYMBOLS.bytes().position(|byte| byte == bytes[0])?;
            Some(&SYMBOLS[position..=position])
        })
}

fn number(bytes: &[u8]) -> (Kind, &'static str, usize) {
    let after_digits = |start: usize| {
        start
            + bytes[start..]
                .iter()
                .take_while(|byte| byte.is_ascii_digit())
                .count()
    };
    let whole = after_digits(0);
    let mut length = whole;
    if let [b'.', b'0'..=b'9', ..] = bytes[length..] {
        length = after_digits(length + 1);
    }
    match bytes[length..] {
        [b'e' | b'E', b'0'..=b'9', ..] => length = after_digits(length + 1),
        [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => length = after_digits(length + 2),
        _ => {}
    }
    (
        if length == whole {
            Kind::Integer
        } else {
            Kind::Real
        },
        "",
        length,
    )
}

/// A name or a string between quotes. Only a string may go on over several lines.
fn quoted(rest: &str, kind: Kind) -> (Kind, &'static str, usize) {
    let bytes = rest.as_bytes();
    let mut fault = None;
    let mut at = 1;
    while let Some(&byte) = bytes.get(at) {
        match byte {
            b'\\'
                if bytes
                    .get(at + 1)
                    .is_some_and(|&letter| unescape(letter).is_some()) =>
            {
                at += 1
            }
            b'\\' => fault = Some("this has an unknown escape; write a backslash as `\\\\`"),
            b'\n' | b'\r' if kind == Kind::Name => break,
            _ if byte == bytes[0] => {
                return fault.map_or((kind, "", at + 1), |fault| (Kind::Invalid, fault, at + 1));
            }
            _ => {}
        }
        at += 1;
    }
    let line_length = rest.find(['\n', '\r']).unwrap_or(rest.len());
    (Kind::Invalid, "this quote is not closed", line_length)
}

/// The character that a backslash and `letter` stand for.
fn unescape(letter: u8) -> Option<char> {
    Some(match letter {
        b'b' => '\u{8}',
        b't' => '\t',
        b'n' => '\n',
        b'v' => '\u{b}',
        b'f' => '\u{c}',
        b'r' => '\r',
        b'"' | b'\'' | b'\\' => letter.into(),
        _ => return None,
    })
}

/// What a name or a string says, without quotes and escapes. Every line ends in a line feed alone.
pub(super) fn unquoted(token: &str) -> Cow<'_, str> {
    if !token.starts_with(['\'', '"']) {
        return token.into();
    }
    let inside = &token[1..token.len() - 1];
    if !inside.contains(['\\', '\r']) {
        return inside.into();
    }
    let mut text = String::with_capacity(inside.len());
    let mut characters = inside.chars().peekable();
    while let Some(character) = characters.next() {
        match character {
            '\\' => text.extend(characters.next().and_then(|letter| unescape(letter as u8))),
            '\r' if characters.peek() == Some(&'\n') => {}
            '\r' => text.push('\n'),
            _ => text.push(character),
        }
    }
    text.into()
}
