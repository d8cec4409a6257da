//! Writes text into XML. Like the Pilot's, the output is all ASCII.

use std::io::Write;

/// Deeper tags are indented no further, so that the output stays linear in the model.
const MAX_INDENT: usize = 128;

pub(super) fn new_line(depth: usize, out: &mut Vec<u8>) {
    out.push(b'\n');
    out.resize(out.len() + 2 * depth.min(MAX_INDENT), b' ');
}

/// Whether XML 1.0 can hold this character at all, even as a numeric reference.
pub(super) fn is_allowed(character: char) -> bool {
    matches!(character, '\t' | '\n' | '\r' | ' '..='\u{fffd}' | '\u{10000}'..)
}

/// Writes a text or an attribute's value. A character that is not allowed becomes U+FFFD.
pub(super) fn text(text: &str, out: &mut Vec<u8>) {
    for character in text.chars() {
        match character {
            '&' => out.extend_from_slice(b"&amp;"),
            '<' => out.extend_from_slice(b"&lt;"),
            '>' => out.extend_from_slice(b"&gt;"),
            '"' => out.extend_from_slice(b"&quot;"),
            ' '..='~' => out.push(character as u8),
            // Writing to a vector cannot fail.
            _ if is_allowed(character) => _ = write!(out, "&#x{:X};", u32::from(character)),
            _ => out.extend_from_slice(b"&#xFFFD;"),
        }
    }
}

pub(super) fn attribute(name: &str, value: &str, out: &mut Vec<u8>) {
    append([" ", name, "=\""], out);
    text(value, out);
    out.push(b'"');
}

/// Appends pieces that need no escape.
pub(super) fn append<const N: usize>(pieces: [&str; N], out: &mut Vec<u8>) {
    for piece in pieces {
        out.extend_from_slice(piece.as_bytes());
    }
}

/// Whether this can be an id or the name of a metaclass. In a reference, a space would end it, and `#`, `:` or `/`
/// would make it an address.
pub(super) fn is_plain_word(word: &str) -> bool {
    let is_plain = |it: char| it.is_alphanumeric() || matches!(it, '-' | '_' | '.');
    !word.is_empty() && word.chars().all(is_plain)
}
