//! Checking, unescaping and escaping JSON strings.

use super::{Stop, byte_at, syntax};
use crate::simd::Kernel;

/// Checks the string whose content begins at `at`. Returns where its closing quote is, and whether it has escapes.
#[inline(always)]
pub(super) fn scan<K: Kernel>(kernel: K, bytes: &[u8], mut at: usize) -> Result<(usize, bool), Stop> {
    let mut escaped = false;
    loop {
        at = kernel.skip_plain(bytes, at);
        match byte_at(bytes, at)? {
            b'"' => return Ok((at, escaped)),
            b'\\' => (at, escaped) = (scan_escape(bytes, at)?, true),
            0x80.. => at = scan_non_ascii(bytes, at)?,
            _ => return Err(syntax(at, "a control character in a string must be escaped")),
        }
    }
}

fn scan_escape(bytes: &[u8], at: usize) -> Result<usize, Stop> {
    match byte_at(bytes, at + 1)? {
        b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't' => Ok(at + 2),
        b'u' => {
            for digit in at + 2..at + 6 {
                if !byte_at(bytes, digit)?.is_ascii_hexdigit() {
                    return Err(syntax(digit, "\\u needs four hexadecimal digits"));
                }
            }
            Ok(at + 6)
        }
        _ => Err(syntax(at + 1, "this is no valid escape")),
    }
}

fn scan_non_ascii(bytes: &[u8], at: usize) -> Result<usize, Stop> {
    let end = at + bytes[at..].iter().take_while(|byte| !byte.is_ascii()).count();
    match str::from_utf8(&bytes[at..end]) {
        Ok(_) => Ok(end),
        Err(error) if error.error_len().is_none() && end == bytes.len() => Err(Stop::Incomplete),
        Err(error) => Err(syntax(at + error.valid_up_to(), "the text is not UTF-8; save the file as UTF-8")),
    }
}

/// Appends the content of a checked string. Fails on half of a surrogate pair, which no Rust string can hold.
pub(super) fn unescape(mut raw: &str, out: &mut String) -> Option<()> {
    let code_unit = |text: &str| u16::from_str_radix(text.get(..4)?, 16).ok();
    while let Some(at) = find_backslash(raw.as_bytes()) {
        out.push_str(&raw[..at]);
        let (letter, rest) = raw[at + 1..].split_at_checked(1)?;
        raw = rest;
        out.push(match letter {
            "b" => '\u{8}',
            "f" => '\u{c}',
            "n" => '\n',
            "r" => '\r',
            "t" => '\t',
            "u" => {
                let second = rest.get(4..)?.strip_prefix("\\u").and_then(code_unit);
                let character = char::decode_utf16([code_unit(rest)?].into_iter().chain(second)).next()?.ok()?;
                raw = &rest[character.len_utf16() * 6 - 2..];
                character
            }
            other => other.chars().next()?,
        });
    }
    out.push_str(raw);
    Some(())
}

/// Escapes lie close together, where this beats `str::find`.
fn find_backslash(bytes: &[u8]) -> Option<usize> {
    let is_clear = |block: &&[u8; 16]| block.iter().fold(true, |clear, &byte| clear & (byte != b'\\'));
    let start = 16 * bytes.as_chunks().0.iter().take_while(is_clear).count();
    Some(start + bytes[start..].iter().position(|&byte| byte == b'\\')?)
}

/// Appends `text` as a JSON string.
#[inline(always)]
pub(super) fn write<K: Kernel>(kernel: K, text: &str, out: &mut Vec<u8>) {
    let (bytes, mut at) = (text.as_bytes(), 0);
    out.push(b'"');
    loop {
        let end = kernel.skip_plain(bytes, at);
        out.extend_from_slice(&bytes[at..end]);
        match bytes.get(end) {
            None => return out.push(b'"'),
            Some(&byte) => write_special(byte, out),
        }
        at = end + 1;
    }
}

fn write_special(byte: u8, out: &mut Vec<u8>) {
    match byte {
        0x80.. => out.push(byte),
        b'"' | b'\\' => out.extend([b'\\', byte]),
        b'\n' => out.extend(b"\\n"),
        b'\r' => out.extend(b"\\r"),
        b'\t' => out.extend(b"\\t"),
        _ => out.extend([b'\\', b'u', b'0', b'0', b'0' + (byte >> 4), b"0123456789abcdef"[usize::from(byte & 15)]]),
    }
}
