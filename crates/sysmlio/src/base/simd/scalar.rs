//! The portable twin of every kernel.

use super::{Block, Case, HEX_DIGITS, Kernel, UuidText, has_hyphens, hyphenate};

#[derive(Clone, Copy)]
pub(crate) struct Scalar;

/// Where each byte's two digits stand in the hyphenated form.
const DIGIT_PAIRS: [usize; 16] = [0, 2, 4, 6, 9, 11, 14, 16, 19, 21, 24, 26, 28, 30, 32, 34];

const NOT_HEX: u8 = 0xff;
static LOWER_CASE_NIBBLES: [u8; 256] = nibbles(&HEX_DIGITS);
static UPPER_CASE_NIBBLES: [u8; 256] = nibbles(b"0123456789ABCDEF");

/// The value of each byte as one of these digits.
const fn nibbles(digits: &[u8; 16]) -> [u8; 256] {
    let mut table = [NOT_HEX; 256];
    let mut value = 0;
    while value < 16 {
        table[digits[value] as usize] = value as u8;
        value += 1;
    }
    table
}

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
        let mut seen = 0;
        let uuid = DIGIT_PAIRS.map(|at| {
            let (high, low) = (
                nibbles[usize::from(text[at])],
                nibbles[usize::from(text[at + 1])],
            );
            seen |= high | low;
            high << 4 | low
        });
        (seen != NOT_HEX && has_hyphens(text)).then_some(uuid)
    }

    #[inline]
    fn format_uuid(self, uuid: &[u8; 16]) -> UuidText {
        hyphenate(&std::array::from_fn(|at| {
            HEX_DIGITS[usize::from(uuid[at / 2] >> (4 - at % 2 * 4) & 0xf)]
        }))
    }

    #[inline]
    fn equal_prefix(self, a: &Block, b: &Block) -> usize {
        a.iter().zip(b).take_while(|(a, b)| a == b).count()
    }

    #[inline]
    fn equal(self, a: &Block, b: &Block) -> bool {
        a == b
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
