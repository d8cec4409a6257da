//! The kernel for WebAssembly with simd128.
//!
//! Invariant: this module is compiled only when the target has simd128, so nothing is detected at
//! run time. A vector holds 16 bytes, so a block takes two.

use std::arch::wasm32::*;
use std::mem::transmute;

use super::{Block, Case, HEX_DIGITS, Kernel, Line, UuidText, has_hyphens, hyphenate};

#[derive(Clone, Copy)]
pub(crate) struct Simd128;

#[inline(always)]
fn vector(bytes: &[u8], at: usize) -> v128 {
    let bytes: [u8; 16] = bytes[at..at + 16]
        .try_into()
        .expect("the range has 16 bytes");
    // SAFETY: both types are 16 bytes in which every bit pattern is valid.
    unsafe { transmute(bytes) }
}

/// One bit for each lane of two comparison results, with the first lane in the lowest bit.
#[inline(always)]
fn mask(first: v128, second: v128) -> u32 {
    u32::from(u8x16_bitmask(first)) | u32::from(u8x16_bitmask(second)) << 16
}

/// A constant vector in which these two bytes alternate. The volatile read keeps it a load from
/// memory: V8 would build a literal constant anew at each use, in four instructions.
#[inline(always)]
fn load_constant<const EVEN: u8, const ODD: u8>() -> v128 {
    let constant: &'static v128 = const { &alternating(EVEN, ODD) };
    // SAFETY: the pointer comes from a reference, so it is valid and aligned.
    unsafe { std::ptr::read_volatile(constant) }
}

const fn alternating(even: u8, odd: u8) -> v128 {
    let lane = u16::from_le_bytes([even, odd]);
    u16x8(lane, lane, lane, lane, lane, lane, lane, lane)
}

/// The value of each hexadecimal digit in both vectors, and 16 or more for any other byte. The AVX2
/// kernel's `parse_uuid` explains the arithmetic.
#[inline(always)]
fn nibbles(head: v128, tail: v128, case: Case) -> (v128, v128) {
    // Adding this moves `0` to `9` to the ten highest bytes.
    let to_top = load_constant::<0xc6, 0xc6>();
    let six = load_constant::<6, 6>();
    let sixteen = load_constant::<16, 16>();
    let ten = load_constant::<10, 10>();
    let first_letter = match case {
        Case::Lower => load_constant::<b'a', b'a'>(),
        Case::Upper => load_constant::<b'A', b'A'>(),
    };
    let decimals = (u8x16_add(head, to_top), u8x16_add(tail, to_top));
    let decimals = (
        u8x16_add(u8x16_sub_sat(decimals.0, six), sixteen),
        u8x16_add(u8x16_sub_sat(decimals.1, six), sixteen),
    );
    let letters = (
        u8x16_add_sat(u8x16_sub(head, first_letter), ten),
        u8x16_add_sat(u8x16_sub(tail, first_letter), ten),
    );
    (
        u8x16_min(decimals.0, letters.0),
        u8x16_min(decimals.1, letters.1),
    )
}

impl Kernel for Simd128 {
    const NAME: &'static str = "simd128";

    #[inline(always)]
    fn parse_uuid(self, text: &UuidText, case: Case) -> Option<[u8; 16]> {
        // The digits come in groups of four. Loading those is cheaper than shuffling the hyphens
        // out.
        let group =
            |at: usize| u32::from_le_bytes([text[at], text[at + 1], text[at + 2], text[at + 3]]);
        let head = u32x4(group(0), group(4), group(9), group(14));
        let (head, tail) = nibbles(
            head,
            u32x4(group(19), group(24), group(28), group(32)),
            case,
        );
        // A value of 16 or more, which means a bad digit, has one of its high four bits set.
        if v128_any_true(v128_and(v128_or(head, tail), load_constant::<0xf0, 0xf0>()))
            || !has_hyphens(text)
        {
            return None;
        }
        // A 16-bit lane holds `high | low << 8`. Multiplying by 0x1001 adds `high << 12`, so that
        // its upper byte is `high << 4 | low`.
        let factor = load_constant::<0x01, 0x10>();
        let bytes = u8x16_narrow_i16x8(
            u16x8_shr(i16x8_mul(head, factor), 8),
            u16x8_shr(i16x8_mul(tail, factor), 8),
        );
        // SAFETY: any 16 bytes are a valid array.
        Some(unsafe { transmute::<v128, [u8; 16]>(bytes) })
    }

    #[inline(always)]
    fn format_uuid(self, uuid: &[u8; 16]) -> UuidText {
        let bytes = vector(uuid, 0);
        let table = vector(&HEX_DIGITS, 0);
        // Look up the digit of each nibble, and then interleave high and low digits.
        let high = u8x16_swizzle(table, u8x16_shr(bytes, 4));
        let low = u8x16_swizzle(table, v128_and(bytes, u8x16_splat(0xf)));
        let head =
            u8x16_shuffle::<0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23>(high, low);
        let tail = u8x16_shuffle::<8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31>(
            high, low,
        );
        // SAFETY: any 32 bytes are a valid array.
        hyphenate(&unsafe { transmute::<[v128; 2], Block>([head, tail]) })
    }

    #[inline(always)]
    fn equal_prefix(self, left: &Block, right: &Block) -> usize {
        let equal = |at| u8x16_eq(vector(left, at), vector(right, at));
        mask(equal(0), equal(16)).trailing_ones() as usize
    }

    #[inline(always)]
    fn equal(self, left: &Block, right: &Block) -> bool {
        let different = |at| v128_xor(vector(left, at), vector(right, at));
        !v128_any_true(v128_or(different(0), different(16)))
    }

    #[inline(always)]
    fn equal_lines(self, left: &Line, right: &Line) -> bool {
        let different = |at| v128_xor(vector(left, at), vector(right, at));
        !v128_any_true(v128_or(
            v128_or(different(0), different(16)),
            v128_or(different(32), different(48)),
        ))
    }

    #[inline(always)]
    fn lines_begin_alike(self, left: &Line, right: &Line, length: usize) -> bool {
        let equal = |at| u8x16_eq(vector(left, at), vector(right, at));
        let lanes =
            u64::from(mask(equal(32), equal(48))) << 32 | u64::from(mask(equal(0), equal(16)));
        lanes.trailing_ones() as usize >= length
    }

    #[inline(always)]
    fn prefix_among(self, block: &Block, candidates: [u8; 4]) -> usize {
        // Neither `map` nor a closure for each half: the module is built to inline little.
        let halves = (vector(block, 0), vector(block, 16));
        let mut found = (u8x16_splat(0), u8x16_splat(0));
        for &byte in &candidates {
            found = (
                v128_or(found.0, u8x16_eq(halves.0, u8x16_splat(byte))),
                v128_or(found.1, u8x16_eq(halves.1, u8x16_splat(byte))),
            );
        }
        mask(found.0, found.1).trailing_ones() as usize
    }

    #[inline(always)]
    fn plain_prefix(self, block: &Block) -> usize {
        let special = |at| {
            let bytes = vector(block, at);
            let delimiter = v128_or(
                u8x16_eq(bytes, u8x16_splat(b'"')),
                u8x16_eq(bytes, u8x16_splat(b'\\')),
            );
            // Bytes that are not ASCII are negative as signed numbers, so one signed comparison
            // with a space finds both them and the control characters.
            v128_or(delimiter, i8x16_lt(bytes, i8x16_splat(0x20)))
        };
        mask(special(0), special(16)).trailing_zeros() as usize
    }

    #[inline(always)]
    fn space_prefix(self, block: &Block) -> usize {
        self.equal_prefix(block, &[b' '; 32])
    }

    #[inline(always)]
    fn newlines(self, block: &Block) -> u32 {
        let found = |at| u8x16_eq(vector(block, at), u8x16_splat(b'\n'));
        mask(found(0), found(16)).count_ones()
    }
}
