//! The kernel for little-endian aarch64.
//!
//! Invariant: every aarch64 CPU has NEON, so nothing is detected at run time. A vector holds 16
//! bytes, so a block takes two.

use std::arch::aarch64::*;
use std::mem::transmute;

use super::{Block, Case, HEX_DIGITS, Kernel, UuidText, has_hyphens, hyphenate};

#[derive(Clone, Copy)]
pub(super) struct Neon;

#[inline(always)]
fn vector(bytes: &[u8], at: usize) -> uint8x16_t {
    let bytes: [u8; 16] = bytes[at..at + 16]
        .try_into()
        .expect("the range has 16 bytes");
    // SAFETY: both types are 16 bytes in which every bit pattern is valid.
    unsafe { transmute(bytes) }
}

/// How many leading lanes of the two comparison results are set.
#[inline(always)]
fn count_leading_lanes(first: uint8x16_t, second: uint8x16_t) -> usize {
    // NEON has no instruction that gives one bit for each lane. Shifting each pair of lanes right
    // by 4 and narrowing it to a byte keeps four bits of each lane, hence the division by 4 below.
    // SAFETY: NEON is part of aarch64.
    let nibbles = |lanes| unsafe {
        vget_lane_u64::<0>(vreinterpret_u64_u8(vshrn_n_u16::<4>(vreinterpretq_u16_u8(
            lanes,
        ))))
    };
    (u128::from(nibbles(first)) | u128::from(nibbles(second)) << 64).trailing_ones() as usize / 4
}

impl Kernel for Neon {
    const NAME: &'static str = "neon";

    #[inline(always)]
    fn parse_uuid(self, text: &UuidText, case: Case) -> Option<[u8; 16]> {
        // Where the first digit of each byte is in `table`, which joins bytes 0..16, 16..32 and
        // 20..36 of the text. So bytes 32 and 34 of the text are at 44 and 46.
        const HIGH_DIGITS: [u8; 16] = [0, 2, 4, 6, 9, 11, 14, 16, 19, 21, 24, 26, 28, 30, 44, 46];
        // SAFETY: NEON is part of aarch64. Nothing here touches memory, and any 16 bytes are a
        // valid array.
        unsafe {
            let table = uint8x16x3_t(vector(text, 0), vector(text, 16), vector(text, 20));
            let nibbles = |indexes| {
                // This gives each digit's value, and 16 or more for any other byte. The AVX2
                // kernel's `parse_uuid` explains the arithmetic.
                let digits = vqtbl3q_u8(table, indexes);
                let decimal = vsubq_u8(
                    vqsubq_u8(vaddq_u8(digits, vdupq_n_u8(0xc6)), vdupq_n_u8(6)),
                    vdupq_n_u8(0xf0),
                );
                vminq_u8(
                    decimal,
                    vqaddq_u8(vsubq_u8(digits, vdupq_n_u8(case as u8)), vdupq_n_u8(10)),
                )
            };
            let high = nibbles(vector(&HIGH_DIGITS, 0));
            let low = nibbles(vaddq_u8(vector(&HIGH_DIGITS, 0), vdupq_n_u8(1)));
            let is_valid = vmaxvq_u8(vorrq_u8(high, low)) < 16 && has_hyphens(text);
            // "Shift left and insert" computes `high << 4 | low` in each lane.
            is_valid.then_some(transmute::<uint8x16_t, [u8; 16]>(vsliq_n_u8::<4>(
                low, high,
            )))
        }
    }

    #[inline(always)]
    fn format_uuid(self, uuid: &[u8; 16]) -> UuidText {
        // SAFETY: NEON is part of aarch64. Nothing here touches memory, and any 32 bytes are a
        // valid array.
        let digits = unsafe {
            let bytes = vector(uuid, 0);
            let table = vector(&HEX_DIGITS, 0);
            // Look up the digit of each nibble, and then interleave high and low digits.
            let high = vqtbl1q_u8(table, vshrq_n_u8::<4>(bytes));
            let low = vqtbl1q_u8(table, vandq_u8(bytes, vdupq_n_u8(0xf)));
            transmute::<[uint8x16_t; 2], Block>([vzip1q_u8(high, low), vzip2q_u8(high, low)])
        };
        hyphenate(&digits)
    }

    #[inline(always)]
    fn equal_prefix(self, left: &Block, right: &Block) -> usize {
        // SAFETY: NEON is part of aarch64.
        let equal = |at| unsafe { vceqq_u8(vector(left, at), vector(right, at)) };
        count_leading_lanes(equal(0), equal(16))
    }

    #[inline(always)]
    fn prefix_among(self, block: &Block, candidates: [u8; 4]) -> usize {
        // SAFETY: NEON is part of aarch64.
        let among = |at| unsafe {
            let found = candidates.map(|byte| vceqq_u8(vector(block, at), vdupq_n_u8(byte)));
            vorrq_u8(vorrq_u8(found[0], found[1]), vorrq_u8(found[2], found[3]))
        };
        count_leading_lanes(among(0), among(16))
    }

    #[inline(always)]
    fn plain_prefix(self, block: &Block) -> usize {
        // SAFETY: NEON is part of aarch64.
        let plain = |at| unsafe {
            let bytes = vector(block, at);
            let special = vorrq_u8(
                vceqq_u8(bytes, vdupq_n_u8(b'"')),
                vceqq_u8(bytes, vdupq_n_u8(b'\\')),
            );
            // Bytes that are not ASCII are negative as signed numbers, so one signed comparison
            // with a space excludes both them and the control characters. `vbicq` is "and not".
            vbicq_u8(
                vcgeq_s8(vreinterpretq_s8_u8(bytes), vdupq_n_s8(0x20)),
                special,
            )
        };
        count_leading_lanes(plain(0), plain(16))
    }

    #[inline(always)]
    fn space_prefix(self, block: &Block) -> usize {
        self.equal_prefix(block, &[b' '; 32])
    }

    #[inline(always)]
    fn newlines(self, block: &Block) -> u32 {
        // SAFETY: NEON is part of aarch64.
        unsafe {
            // A lane that matches is 0xff, which the shift turns into 1. Then all lanes are summed.
            let ones = |at| vshrq_n_u8::<7>(vceqq_u8(vector(block, at), vdupq_n_u8(b'\n')));
            u32::from(vaddvq_u8(vaddq_u8(ones(0), ones(16))))
        }
    }
}
