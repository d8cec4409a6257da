//! The portable kernel. It runs on any CPU, uses no `unsafe`, and defines the results that every
//! vector kernel must give.

use super::{Block, Case, HEX_DIGITS, Kernel, UuidText, has_hyphens, hyphenate};

#[derive(Clone, Copy)]
pub(crate) struct Scalar;

/// For each byte of a UUID, the position of the first of its two digits in the hyphenated form.
const DIGIT_PAIRS: [usize; 16] = [0, 2, 4, 6, 9, 11, 14, 16, 19, 21, 24, 26, 28, 30, 32, 34];

const NOT_HEX: u8 = 0xff;
static LOWER_CASE_NIBBLES: [u8; 256] = nibbles(&HEX_DIGITS);
static UPPER_CASE_NIBBLES: [u8; 256] = nibbles(b"0123456789ABCDEF");

/// Builds a table from each byte to its position in `digits`, or to [`NOT_HEX`].
const fn nibbles(digits: &[u8; 16]) -> [u8; 256] {
    let mut table = [NOT_HEX; 256];
    let mut value = 0;
    while value < 16 {
        table[digits[value] as usize] = value as u8;
        value += 1;
    }
    table
}

/// Whether `byte` is ASCII that needs no escape in a JSON string.
pub(super) fn is_plain(byte: u8) -> bool {
    matches!(byte, 0x20..0x80) && byte != b'"' && byte != b'\\'
}

impl Kernel for Scalar {
    const NAME: &'static str = "scalar";

    #[inline]
    fn parse_uuid(self, text: &UuidText, case: Case) -> Option<[u8; 16]> {
        let nibbles = match case {
            Case::Lower => &LOWER_CASE_NIBBLES,
            Case::Upper => &UPPER_CASE_NIBBLES,
        };
        // `NOT_HEX` has all bits set and a digit's value at most four, so one test of all values
        // combined finds any bad digit.
        let mut combined = 0;
        let uuid = DIGIT_PAIRS.map(|at| {
            let high = nibbles[usize::from(text[at])];
            let low = nibbles[usize::from(text[at + 1])];
            combined |= high | low;
            high << 4 | low
        });
        (combined != NOT_HEX && has_hyphens(text)).then_some(uuid)
    }

    #[inline]
    fn format_uuid(self, uuid: &[u8; 16]) -> UuidText {
        // A digit at an even position is the high nibble of its byte, and one at an odd position
        // the low.
        hyphenate(&std::array::from_fn(|at| {
            HEX_DIGITS[usize::from(uuid[at / 2] >> (4 - at % 2 * 4) & 0xf)]
        }))
    }

    #[inline]
    fn equal_prefix(self, left: &Block, right: &Block) -> usize {
        left.iter()
            .zip(right)
            .take_while(|(left, right)| left == right)
            .count()
    }

    #[inline]
    fn equal(self, left: &Block, right: &Block) -> bool {
        left == right
    }

    #[inline]
    fn plain_prefix(self, block: &Block) -> usize {
        block.iter().take_while(|&&byte| is_plain(byte)).count()
    }

    #[inline]
    fn space_prefix(self, block: &Block) -> usize {
        block.iter().take_while(|&&byte| byte == b' ').count()
    }

    #[inline]
    fn newlines(self, block: &Block) -> u32 {
        block.iter().map(|&byte| u32::from(byte == b'\n')).sum()
    }
}
