//! Checks, unescapes and escapes JSON strings.
//!
//! The kernel passes over *plain* bytes many at a time. Those are all but quotes, backslashes,
//! control characters and bytes beyond ASCII, which are handled here.
//!
//! Invariant: [`copy`] accepts exactly the strings that [`scan`] and [`unescape`] both accept, and
//! gives the same text. The fast path for JSON relies on that.

use super::{byte_at, syntax};
use crate::base::Stop;
use crate::base::simd::Kernel;

/// What [`scan`] found.
pub(crate) struct StringEnd {
    /// The offset of the closing quote.
    pub quote: usize,
    pub has_escapes: bool,
}

/// Checks the string whose content begins at `at`.
#[cfg_attr(not(target_family = "wasm"), inline(always))]
#[cfg_attr(target_family = "wasm", inline(never))]
pub(crate) fn scan<K: Kernel>(kernel: K, bytes: &[u8], mut at: usize) -> Result<StringEnd, Stop> {
    let mut has_escapes = false;
    loop {
        at = kernel.skip_plain(bytes, at);
        match byte_at(bytes, at)? {
            b'"' => {
                return Ok(StringEnd {
                    quote: at,
                    has_escapes,
                });
            }
            b'\\' => {
                at = scan_escape(bytes, at)?;
                has_escapes = true;
            }
            0x80.. => at = scan_non_ascii(bytes, at)?,
            _ => {
                return Err(syntax(
                    at,
                    "a control character in a string must be escaped",
                ));
            }
        }
    }
}

/// Checks the escape sequence whose backslash is at `at`, and returns its end.
fn scan_escape(bytes: &[u8], at: usize) -> Result<usize, Stop> {
    match byte_at(bytes, at + 1)? {
        b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't' => Ok(at + 2),
        b'u' => {
            for digit in at + 2..at + 6 {
                if !byte_at(bytes, digit)?.is_ascii_hexdigit() {
                    return Err(syntax(
                        digit,
                        "\\u must be followed by four hexadecimal digits",
                    ));
                }
            }
            Ok(at + 6)
        }
        _ => Err(syntax(at + 1, "invalid escape sequence")),
    }
}

/// Checks that the bytes beyond ASCII from `at` on are UTF-8, and returns their end.
fn scan_non_ascii(bytes: &[u8], at: usize) -> Result<usize, Stop> {
    let end = at
        + bytes[at..]
            .iter()
            .take_while(|byte| !byte.is_ascii())
            .count();
    match str::from_utf8(&bytes[at..end]) {
        Ok(_) => Ok(end),
        Err(error) if error.error_len().is_none() && end == bytes.len() => Err(Stop::Incomplete),
        Err(error) => Err(syntax(
            at + error.valid_up_to(),
            "the text is not UTF-8; save the file as UTF-8",
        )),
    }
}

/// Appends the content of a checked string. Fails on an unpaired surrogate, which no Rust string
/// can hold.
pub(crate) fn unescape(mut raw: &str, out: &mut String) -> Option<()> {
    while let Some(at) = find_backslash(raw.as_bytes()) {
        out.push_str(&raw[..at]);
        let (character, length) = decode_escape(&raw.as_bytes()[at..])?;
        out.push(character);
        raw = &raw[at + length..];
    }
    out.push_str(raw);
    Some(())
}

/// Whether the content of a checked string stands for `text`.
#[cold]
pub(crate) fn unescapes_to(raw: &[u8], text: &str) -> bool {
    let mut unescaped = String::new();
    // An escape sequence takes at most six bytes for each byte that it stands for.
    raw.len() <= 6 * text.len()
        && str::from_utf8(raw)
            .ok()
            .and_then(|raw| unescape(raw, &mut unescaped))
            .is_some()
        && unescaped == text
}

/// Checks the string whose content `bytes` begin with, and appends that content in the same pass.
/// Returns where its closing quote is. Fails where [`scan`] or [`unescape`] would, and may then
/// have appended a part.
#[cfg_attr(not(target_family = "wasm"), inline(always))]
#[cfg_attr(target_family = "wasm", inline(never))]
pub(crate) fn copy<K: Kernel>(kernel: K, bytes: &[u8], out: &mut String) -> Option<usize> {
    let mut at = 0;
    loop {
        at = kernel.copy_plain(bytes, at, out);
        match *bytes.get(at)? {
            b'"' => return Some(at),
            // The commonest escapes, in documentation and in embedded XML.
            b'\\' if matches!(bytes.get(at + 1), Some(b'n' | b'"')) => {
                out.push(if bytes[at + 1] == b'n' { '\n' } else { '"' });
                at += 2;
            }
            _ => at += copy_special(&bytes[at..], out)?,
        }
    }
}

/// Appends the escapes and the characters beyond ASCII that `bytes` begin with, and returns how
/// many bytes they took.
#[inline(never)]
fn copy_special(bytes: &[u8], out: &mut String) -> Option<usize> {
    let mut at = 0;
    loop {
        match *bytes.get(at)? {
            b'\\' => {
                let (character, length) = decode_escape(&bytes[at..])?;
                out.push(character);
                at += length;
            }
            0x80.. => {
                let end = at
                    + bytes[at..]
                        .iter()
                        .take_while(|byte| !byte.is_ascii())
                        .count();
                out.push_str(str::from_utf8(&bytes[at..end]).ok()?);
                at = end;
            }
            ..b' ' => return None,
            _ => return Some(at),
        }
    }
}

/// The character that the escape at the start of `bytes` stands for, and the escape's length.
#[inline(always)]
fn decode_escape(bytes: &[u8]) -> Option<(char, usize)> {
    let code_unit = |escape: &[u8]| {
        let digits = escape.strip_prefix(b"\\u")?.first_chunk::<4>()?;
        digits.iter().try_fold(0, |unit, &digit| {
            Some(unit << 4 | char::from(digit).to_digit(16)? as u16)
        })
    };
    let character = match *bytes.get(1)? {
        same @ (b'"' | b'\\' | b'/') => char::from(same),
        b'b' => '\u{8}',
        b'f' => '\u{c}',
        b'n' => '\n',
        b'r' => '\r',
        b't' => '\t',
        _ => {
            let first_unit = code_unit(bytes)?;
            if let Some(character) = char::from_u32(first_unit.into()) {
                return Some((character, 6));
            }
            // It is a surrogate, so the other half of the pair must follow.
            let second_unit = code_unit(&bytes[6..])?;
            let character = char::decode_utf16([first_unit, second_unit]).next()?.ok()?;
            return Some((character, 12));
        }
    };
    Some((character, 2))
}

/// The offset of the first backslash. This is faster than `str::find` over the short distances
/// between escape sequences.
fn find_backslash(bytes: &[u8]) -> Option<usize> {
    let is_clear = |block: &&[u8; 16]| {
        block
            .iter()
            .fold(true, |clear, &byte| clear & (byte != b'\\'))
    };
    let start = 16 * bytes.as_chunks().0.iter().take_while(is_clear).count();
    Some(start + bytes[start..].iter().position(|&byte| byte == b'\\')?)
}

/// Appends `text` as a JSON string.
#[inline(always)]
pub(crate) fn write<K: Kernel>(kernel: K, text: &str, out: &mut Vec<u8>) {
    out.push(b'"');
    write_content(kernel, text, out);
    out.push(b'"');
}

/// Appends `text` as it stands between the quotes of a JSON string.
#[inline(always)]
pub(crate) fn write_content<K: Kernel>(kernel: K, text: &str, out: &mut Vec<u8>) {
    let bytes = text.as_bytes();
    let mut at = 0;
    loop {
        let end = kernel.skip_plain(bytes, at);
        out.extend_from_slice(&bytes[at..end]);
        match bytes.get(end) {
            None => return,
            Some(&byte) => write_special(byte, out),
        }
        at = end + 1;
    }
}

/// Appends a byte that is not plain, escaped if JSON requires that.
fn write_special(byte: u8, out: &mut Vec<u8>) {
    match byte {
        0x80.. => out.push(byte),
        b'"' | b'\\' => out.extend([b'\\', byte]),
        b'\n' => out.extend(b"\\n"),
        b'\r' => out.extend(b"\\r"),
        b'\t' => out.extend(b"\\t"),
        _ => out.extend([
            b'\\',
            b'u',
            b'0',
            b'0',
            b'0' + (byte >> 4),
            b"0123456789abcdef"[usize::from(byte & 15)],
        ]),
    }
}
