//! aarch64, where NEON is always present.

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
fn leading(first: uint8x16_t, second: uint8x16_t) -> usize {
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
        // Indexes into bytes 0..16, 16..32 and 20..36.
        const HIGH: [u8; 16] = [0, 2, 4, 6, 9, 11, 14, 16, 19, 21, 24, 26, 28, 30, 44, 46];
        // SAFETY: NEON is part of aarch64. Nothing here touches memory, and any 16 bytes are a valid array.
        unsafe {
            let table = uint8x16x3_t(vector(text, 0), vector(text, 16), vector(text, 20));
            let nibbles = |indexes| {
                // Each range is moved so that only its own characters land below 16.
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
            let (high, low) = (
                nibbles(vector(&HIGH, 0)),
                nibbles(vaddq_u8(vector(&HIGH, 0), vdupq_n_u8(1))),
            );
            let valid = vmaxvq_u8(vorrq_u8(high, low)) < 16 && has_hyphens(text);
            valid.then_some(transmute::<uint8x16_t, [u8; 16]>(vsliq_n_u8::<4>(
                low, high,
            )))
        }
    }

    #[inline(always)]
    fn format_uuid(self, uuid: &[u8; 16]) -> UuidText {
        // SAFETY: NEON is part of aarch64. Nothing here touches memory, and any 32 bytes are a valid array.
        let digits = unsafe {
            let (bytes, table) = (vector(uuid, 0), vector(&HEX_DIGITS, 0));
            let high = vqtbl1q_u8(table, vshrq_n_u8::<4>(bytes));
            let low = vqtbl1q_u8(table, vandq_u8(bytes, vdupq_n_u8(0xf)));
            transmute::<[uint8x16_t; 2], Block>([vzip1q_u8(high, low), vzip2q_u8(high, low)])
        };
        hyphenate(&digits)
    }

    #[inline(always)]
    fn equal_prefix(self, a: &Block, b: &Block) -> usize {
        // SAFETY: NEON is part of aarch64.
        let equal = |at| unsafe { vceqq_u8(vector(a, at), vector(b, at)) };
        leading(equal(0), equal(16))
    }

    #[inline(always)]
    fn prefix_among(self, block: &Block, bytes: [u8; 4]) -> usize {
        // SAFETY: NEON is part of aarch64.
        let among = |at| unsafe {
            let [a, b, c, d] = bytes.map(|byte| vceqq_u8(vector(block, at), vdupq_n_u8(byte)));
            vorrq_u8(vorrq_u8(a, b), vorrq_u8(c, d))
        };
        leading(among(0), among(16))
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
            // As signed bytes, both controls and all that is not ASCII lie below a space.
            vbicq_u8(
                vcgeq_s8(vreinterpretq_s8_u8(bytes), vdupq_n_s8(0x20)),
                special,
            )
        };
        leading(plain(0), plain(16))
    }

    #[inline(always)]
    fn space_prefix(self, block: &Block) -> usize {
        self.equal_prefix(block, &[b' '; 32])
    }

    #[inline(always)]
    fn newlines(self, block: &Block) -> u32 {
        // SAFETY: NEON is part of aarch64.
        unsafe {
            let ones = |at| vshrq_n_u8::<7>(vceqq_u8(vector(block, at), vdupq_n_u8(b'\n')));
            u32::from(vaddvq_u8(vaddq_u8(ones(0), ones(16))))
        }
    }
}
