//! Checking JSON numbers, and telling which type holds one.

use super::{byte_at, syntax};
use crate::base::Stop;

/// Checks the number that begins at `at`, and returns its end.
pub(crate) fn scan(bytes: &[u8], mut at: usize) -> Result<usize, Stop> {
    at += usize::from(byte_at(bytes, at)? == b'-');
    at = if byte_at(bytes, at)? == b'0' {
        at + 1
    } else {
        digits(bytes, at)?
    };
    if byte_at(bytes, at)? == b'.' {
        at = digits(bytes, at + 1)?;
    }
    if matches!(byte_at(bytes, at)?, b'e' | b'E') {
        at = digits(
            bytes,
            at + 1 + usize::from(matches!(byte_at(bytes, at + 1)?, b'+' | b'-')),
        )?;
    }
    Ok(at)
}

/// Checks and reads the number that `bytes` begin with, and returns its length too.
#[inline]
pub(crate) fn read(bytes: &[u8]) -> Option<(Number, usize)> {
    let text = &bytes[..scan(bytes, 0).ok()?];
    // Eighteen digits cannot overflow.
    if text.len() <= 18 && text.iter().all(u8::is_ascii_digit) {
        let integer = text
            .iter()
            .fold(0, |integer, digit| integer * 10 + i64::from(digit - b'0'));
        return Some((Number::Integer(integer), text.len()));
    }
    Some((Number::from_checked(str::from_utf8(text).ok()?), text.len()))
}

fn digits(bytes: &[u8], start: usize) -> Result<usize, Stop> {
    let mut at = start;
    while byte_at(bytes, at)?.is_ascii_digit() {
        at += 1;
    }
    if at == start {
        Err(syntax(at, "expected a digit"))
    } else {
        Ok(at)
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Number {
    Integer(i64),
    Real(f64),
    /// Written back from 64 bits, it would be another number.
    Inexact,
}

impl Number {
    /// Reads text that may be no number at all.
    pub fn parse(text: &str) -> Option<Self> {
        let ended = [text.as_bytes(), b" "].concat();
        scan(&ended, 0)
            .is_ok_and(|end| end == text.len())
            .then(|| Self::from_checked(text))
    }

    pub(crate) fn from_checked(text: &str) -> Self {
        if let Ok(integer) = text.parse()
            && text != "-0"
        {
            return Self::Integer(integer);
        }
        match text.parse() {
            Ok(real) if holds(real, text) => Self::Real(real),
            _ => Self::Inexact,
        }
    }
}

/// Whether `text` is what printing `real` gives, in the shortest form or to as many digits as `text` has.
fn holds(real: f64, text: &str) -> bool {
    let digits = significant(text);
    let count = digits.bytes().filter(u8::is_ascii_digit).count();
    let same = |printed: String| significant(&printed).replace('.', "") == digits.replace('.', "");
    match count {
        0 => true,
        1..=15 if real.is_normal() => true,
        1..=17 if real.is_finite() => {
            same(format!("{real:e}")) || same(format!("{real:.*e}", count - 1))
        }
        _ => false,
    }
}

fn significant(text: &str) -> &str {
    text.split(['e', 'E'])
        .next()
        .unwrap_or(text)
        .trim_matches(['-', '0', '.'])
}
