//! WebAssembly with simd128, chosen at compile time.

use std::arch::wasm32::*;
use std::mem::transmute;

use super::{Block, Case, HEX_DIGITS, Kernel, Line, UuidText, has_hyphens, hyphenate};

#[derive(Clone, Copy)]
pub(super) struct Simd128;

#[inline(always)]
fn vector(bytes: &[u8], at: usize) -> v128 {
    let bytes: [u8; 16] = bytes[at..at + 16].try_into().expect("the range has 16 bytes");
    // SAFETY: both types are 16 bytes in which every bit pattern is valid.
    unsafe { transmute(bytes) }
}

#[inline(always)]
fn mask(first: v128, second: v128) -> u32 {
    u32::from(u8x16_bitmask(first)) | u32::from(u8x16_bitmask(second)) << 16
}

/// Each range is moved so that only its own characters land below 16.
#[inline(always)]
fn nibbles(digits: v128, case: Case) -> v128 {
    let decimal = u8x16_sub(u8x16_sub_sat(u8x16_add(digits, u8x16_splat(0xc6)), u8x16_splat(6)), u8x16_splat(0xf0));
    u8x16_min(decimal, u8x16_add_sat(u8x16_sub(digits, u8x16_splat(case as u8)), u8x16_splat(10)))
}

#[inline(always)]
fn pairs(nibbles: v128) -> v128 {
    u16x8_shr(i16x8_mul(nibbles, u16x8_splat(0x1001)), 8)
}

impl Kernel for Simd128 {
    const NAME: &'static str = "simd128";

    #[inline(always)]
    fn parse_uuid(self, text: &UuidText, case: Case) -> Option<[u8; 16]> {
        let head =
            u8x16_shuffle::<0, 1, 2, 3, 4, 5, 6, 7, 9, 10, 11, 12, 14, 15, 30, 31>(vector(text, 0), vector(text, 2));
        let tail =
            u8x16_shuffle::<0, 1, 2, 3, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 31>(vector(text, 19), vector(text, 20));
        let (head, tail) = (nibbles(head, case), nibbles(tail, case));
        if v128_any_true(v128_and(v128_or(head, tail), u8x16_splat(0xf0))) || !has_hyphens(text) {
            return None;
        }
        // SAFETY: any 16 bytes are a valid array.
        Some(unsafe { transmute::<v128, [u8; 16]>(u8x16_narrow_i16x8(pairs(head), pairs(tail))) })
    }

    #[inline(always)]
    fn format_uuid(self, uuid: &[u8; 16]) -> UuidText {
        let (bytes, table) = (vector(uuid, 0), vector(&HEX_DIGITS, 0));
        let high = u8x16_swizzle(table, u8x16_shr(bytes, 4));
        let low = u8x16_swizzle(table, v128_and(bytes, u8x16_splat(0xf)));
        let head = u8x16_shuffle::<0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23>(high, low);
        let tail = u8x16_shuffle::<8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31>(high, low);
        // SAFETY: any 32 bytes are a valid array.
        hyphenate(&unsafe { transmute::<[v128; 2], Block>([head, tail]) })
    }

    #[inline(always)]
    fn equal_prefix(self, a: &Block, b: &Block) -> usize {
        let equal = |at| u8x16_eq(vector(a, at), vector(b, at));
        mask(equal(0), equal(16)).trailing_ones() as usize
    }

    #[inline(always)]
    fn equal(self, a: &Block, b: &Block) -> bool {
        let different = |at| v128_xor(vector(a, at), vector(b, at));
        !v128_any_true(v128_or(different(0), different(16)))
    }

    #[inline(always)]
    fn equal_lines(self, a: &Line, b: &Line) -> bool {
        let different = |at| v128_xor(vector(a, at), vector(b, at));
        !v128_any_true(v128_or(v128_or(different(0), different(16)), v128_or(different(32), different(48))))
    }

    #[inline(always)]
    fn lines_begin_alike(self, a: &Line, b: &Line, length: usize) -> bool {
        let equal = |at| u8x16_eq(vector(a, at), vector(b, at));
        let lanes = u64::from(mask(equal(32), equal(48))) << 32 | u64::from(mask(equal(0), equal(16)));
        lanes.trailing_ones() as usize >= length
    }

    #[inline(always)]
    fn prefix_among(self, block: &Block, bytes: [u8; 4]) -> usize {
        let among = |at| {
            let [a, b, c, d] = bytes.map(|byte| u8x16_eq(vector(block, at), u8x16_splat(byte)));
            v128_or(v128_or(a, b), v128_or(c, d))
        };
        mask(among(0), among(16)).trailing_ones() as usize
    }

    #[inline(always)]
    fn plain_prefix(self, block: &Block) -> usize {
        let special = |at| {
            let bytes = vector(block, at);
            let delimiter = v128_or(u8x16_eq(bytes, u8x16_splat(b'"')), u8x16_eq(bytes, u8x16_splat(b'\\')));
            // As signed bytes, both controls and all that is not ASCII lie below a space.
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
