//! Checks JSON numbers, and decides which type holds each.
//!
//! Invariant: a number becomes an integer or a real only if writing that back gives the same
//! number. Any other is [`Number::Inexact`], and the caller keeps its digits.

use super::{byte_at, syntax};
use crate::base::Stop;

pub(crate) const NEGATIVE_ZERO: &str = "-0";

/// Checks the number that begins at `at`, and returns its end. A byte must follow it, since more
/// digits might otherwise come in the next chunk.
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
        let has_sign = matches!(byte_at(bytes, at + 1)?, b'+' | b'-');
        at = digits(bytes, at + 1 + usize::from(has_sign))?;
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

/// Checks that one or more digits begin at `start`, and returns their end.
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
    /// Neither type holds it exactly.
    Inexact,
}

impl Number {
    /// Reads text that has not been checked. Returns `None` if it is not a JSON number.
    pub fn parse(text: &str) -> Option<Self> {
        let terminated = [text.as_bytes(), b" "].concat();
        let end = scan(&terminated, 0).ok()?;
        (end == text.len()).then(|| Self::from_checked(text))
    }

    /// Reads text that [`scan`] has accepted. `-0` is inexact, because an integer would lose its
    /// sign, and a real would be written with a fraction.
    pub(crate) fn from_checked(text: &str) -> Self {
        if text == NEGATIVE_ZERO {
            return Self::Inexact;
        }
        if let Ok(integer) = text.parse() {
            return Self::Integer(integer);
        }
        match nearest_real(text) {
            Some(real) if round_trips(real, text) => Self::Real(real),
            _ => Self::Inexact,
        }
    }
}

/// The `f64` that is nearest to a checked number.
pub(crate) fn nearest_real(text: &str) -> Option<f64> {
    // The standard library's parser has a table that would add 10 KB to a browser's download.
    #[cfg(target_arch = "wasm32")]
    return lexical_parse_float::FromLexical::from_lexical(text.as_bytes()).ok();
    #[cfg(not(target_arch = "wasm32"))]
    text.parse().ok()
}

/// The integer that a checked number equals exactly, however it is written, if 64 bits hold that.
/// This works on the digits, since a real would round the large ones.
pub(crate) fn whole(text: &str) -> Option<i64> {
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (before_point, after_point) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    if significant(mantissa).is_empty() {
        return Some(0);
    }
    let digits = [before_point, after_point].concat();
    let without_zeros = digits.trim_end_matches('0');
    let shift = (digits.len() - without_zeros.len()) as i64 - after_point.len() as i64;
    let power = exponent.parse::<i64>().ok()?.checked_add(shift)?;
    let factor = 10_i64.checked_pow(power.try_into().ok()?)?;
    without_zeros.parse::<i64>().ok()?.checked_mul(factor)
}

/// Whether `text` is what printing `real` gives, in the shortest form or to as many digits as
/// `text` has.
fn round_trips(real: f64, text: &str) -> bool {
    let digits = significant(text);
    let digit_count = digits.bytes().filter(u8::is_ascii_digit).count();
    let has_same_digits =
        |printed: String| significant(&printed).replace('.', "") == digits.replace('.', "");
    match digit_count {
        0 => true,
        // A normal `f64` preserves any 15 decimal digits.
        1..=15 if real.is_normal() => true,
        1..=17 if real.is_finite() => {
            has_same_digits(format!("{real:e}"))
                || has_same_digits(format!("{real:.*e}", digit_count - 1))
        }
        _ => false,
    }
}

/// The significant digits of a number, with the decimal point if it lies among them.
fn significant(text: &str) -> &str {
    text.split(['e', 'E'])
        .next()
        .unwrap_or(text)
        .trim_matches(['-', '0', '.'])
}
