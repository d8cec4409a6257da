//! The kernel for x86-64 with AVX2, which is chosen at run time.
//!
//! Invariant: only [`Avx2::detect`] makes an [`Avx2`], so holding one proves that the CPU has AVX2,
//! BMI1, BMI2 and POPCNT. The safety arguments below rest on that.
//!
//! Most operations compare 32 bytes at once, and then use `movemask` to get one bit for each byte,
//! with the first byte in the lowest bit. The length of a prefix is then a count of trailing bits.

use std::arch::x86_64::*;
use std::mem::transmute;
use std::sync::LazyLock;

use super::{Block, Case, HEX_DIGITS, Kernel, Line, Task, UuidText};

#[derive(Clone, Copy)]
pub(super) struct Avx2(());

impl Avx2 {
    #[inline]
    pub fn detect() -> Option<Self> {
        static IS_PRESENT: LazyLock<bool> = LazyLock::new(|| {
            is_x86_feature_detected!("avx2")
                && is_x86_feature_detected!("bmi1")
                && is_x86_feature_detected!("bmi2")
                && is_x86_feature_detected!("popcnt")
        });
        IS_PRESENT.then_some(Self(()))
    }

    /// Runs `task` inside a function that is compiled with this kernel's instructions.
    pub fn run<T: Task>(self, task: T) -> T::Output {
        self.out_of_line(
            #[inline(always)]
            || task.run(self),
        )
    }
}

#[inline(always)]
fn vector(block: &Block) -> __m256i {
    // SAFETY: both types are 32 bytes in which every bit pattern is valid.
    unsafe { transmute(*block) }
}

#[inline(always)]
fn half_vector(bytes: &[u8], at: usize) -> __m128i {
    let bytes: [u8; 16] = bytes[at..at + 16]
        .try_into()
        .expect("the range has 16 bytes");
    // SAFETY: both types are 16 bytes in which every bit pattern is valid.
    unsafe { transmute(bytes) }
}

/// A shuffle index that gives zero, because its top bit is set. The name is short for the tables.
const Z: u8 = 0x80;

impl Kernel for Avx2 {
    const NAME: &'static str = "avx2";
    const CAN_PREFETCH: bool = true;

    #[inline(always)]
    fn out_of_line<R>(self, work: impl FnOnce() -> R) -> R {
        #[inline(never)]
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn with_features<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: only `detect` makes an `Avx2`, after finding these features.
        unsafe { with_features(work) }
    }

    #[inline(always)]
    fn parse_uuid(self, text: &UuidText, case: Case) -> Option<[u8; 16]> {
        // Two overlapping loads hold all 32 digits: `head` has bytes 0..32 and `tail` bytes 4..36.
        // A shuffle cannot cross the middle of a vector, so each half of these tables indexes the
        // same half of its load. `head` supplies 26 digits, and `tail` the 6 that `head` cannot
        // reach.
        const FROM_HEAD: Block = [
            0, 1, 2, 3, 4, 5, 6, 7, 9, 10, 11, 12, 14, 15, Z, Z, 3, 4, 5, 6, 8, 9, 10, 11, 12, 13,
            14, 15, Z, Z, Z, Z,
        ];
        const FROM_TAIL: Block = [
            Z, Z, Z, Z, Z, Z, Z, Z, Z, Z, Z, Z, Z, Z, 12, 13, Z, Z, Z, Z, Z, Z, Z, Z, Z, Z, Z, Z,
            12, 13, 14, 15,
        ];
        const HYPHENS: i32 = 1 << 8 | 1 << 13 | 1 << 18 | 1 << 23;
        let head = vector(text.first_chunk()?);
        let tail = vector(text.last_chunk()?);
        // SAFETY: `self` proves AVX2. Nothing here touches memory, and any 16 bytes are a valid
        // array.
        unsafe {
            let splat = _mm256_set1_epi8;
            let hyphens = _mm256_movemask_epi8(_mm256_cmpeq_epi8(head, splat(b'-' as i8)));
            let digits = _mm256_or_si256(
                _mm256_shuffle_epi8(head, vector(&FROM_HEAD)),
                _mm256_shuffle_epi8(tail, vector(&FROM_TAIL)),
            );
            // Adding -0x3a moves `0` to `9` to the ten highest bytes, 0xf6 to 0xff. Subtracting 6
            // with saturation makes them 0xf0 to 0xf9, and leaves every other byte below 0xf0.
            // Adding 16 then wraps the digits to 0 to 9, and makes every other byte 16 or more.
            let decimal = _mm256_sub_epi8(
                _mm256_subs_epu8(_mm256_add_epi8(digits, splat(-0x3a)), splat(6)),
                splat(-16),
            );
            // Subtracting `a` or `A` gives 0 to 5 for the six letters and more for every other
            // byte. Adding 10 with saturation gives 10 to 15 for them, and 16 or more for the
            // others.
            let letter = _mm256_adds_epu8(_mm256_sub_epi8(digits, splat(case as i8)), splat(10));
            // So the smaller of the two is the digit's value, or at least 16 if it is not a digit.
            let nibbles = _mm256_min_epu8(decimal, letter);
            // Adding 112 with saturation sets the top bit of exactly the bytes that are 16 or more.
            if _mm256_movemask_epi8(_mm256_adds_epu8(nibbles, splat(112))) | (hyphens ^ HYPHENS)
                != 0
            {
                return None;
            }
            // Each pair of nibbles becomes `first * 0x10 + second * 0x01`, which is then packed to
            // a byte.
            let pairs = _mm256_maddubs_epi16(nibbles, _mm256_set1_epi16(0x0110));
            let bytes = _mm_packus_epi16(
                _mm256_castsi256_si128(pairs),
                _mm256_extracti128_si256::<1>(pairs),
            );
            Some(transmute::<__m128i, [u8; 16]>(bytes))
        }
    }

    #[inline(always)]
    fn format_uuid(self, uuid: &[u8; 16]) -> UuidText {
        // SAFETY: `self` proves AVX2. Nothing here touches memory, and any 32 bytes are a valid
        // array.
        let digits = unsafe {
            let bytes = half_vector(uuid, 0);
            let table = half_vector(&HEX_DIGITS, 0);
            let mask = _mm_set1_epi8(0xf);
            // A shuffle looks up the digit of each nibble. Unpacking then interleaves high and low
            // digits.
            let high = _mm_shuffle_epi8(table, _mm_and_si128(_mm_srli_epi16::<4>(bytes), mask));
            let low = _mm_shuffle_epi8(table, _mm_and_si128(bytes, mask));
            transmute::<[__m128i; 2], Block>([
                _mm_unpacklo_epi8(high, low),
                _mm_unpackhi_epi8(high, low),
            ])
        };
        super::hyphenate(&digits)
    }

    #[inline(always)]
    fn equal_prefix(self, left: &Block, right: &Block) -> usize {
        // SAFETY: `self` proves AVX2.
        unsafe {
            _mm256_movemask_epi8(_mm256_cmpeq_epi8(vector(left), vector(right))).trailing_ones()
                as usize
        }
    }

    #[inline(always)]
    fn equal_lines(self, left: &Line, right: &Line) -> bool {
        let left = left.as_chunks().0;
        let right = right.as_chunks().0;
        // SAFETY: `self` proves AVX2.
        unsafe {
            // The XOR of equal bytes is zero, so one test covers both blocks.
            let first = _mm256_xor_si256(vector(&left[0]), vector(&right[0]));
            let different =
                _mm256_or_si256(first, _mm256_xor_si256(vector(&left[1]), vector(&right[1])));
            _mm256_testz_si256(different, different) != 0
        }
    }

    #[inline(always)]
    fn lines_begin_alike(self, left: &Line, right: &Line, length: usize) -> bool {
        let left = left.as_chunks().0;
        let right = right.as_chunks().0;
        // SAFETY: `self` proves AVX2.
        let first =
            unsafe { _mm256_movemask_epi8(_mm256_cmpeq_epi8(vector(&left[0]), vector(&right[0]))) }
                as u32;
        // SAFETY: `self` proves AVX2.
        let second =
            unsafe { _mm256_movemask_epi8(_mm256_cmpeq_epi8(vector(&left[1]), vector(&right[1]))) }
                as u32;
        // There is one bit for each byte that differs, and none of the lowest `length` may be set.
        let different = !(u64::from(second) << 32 | u64::from(first));
        different & ((1 << length) - 1) == 0
    }

    #[inline(always)]
    fn prefix_among(self, block: &Block, candidates: [u8; 4]) -> usize {
        let bytes = vector(block);
        // SAFETY: `self` proves AVX2.
        unsafe {
            let splats = [
                vector(&[candidates[0]; 32]),
                vector(&[candidates[1]; 32]),
                vector(&[candidates[2]; 32]),
                vector(&[candidates[3]; 32]),
            ];
            let first = _mm256_or_si256(
                _mm256_cmpeq_epi8(bytes, splats[0]),
                _mm256_cmpeq_epi8(bytes, splats[1]),
            );
            let second = _mm256_or_si256(
                _mm256_cmpeq_epi8(bytes, splats[2]),
                _mm256_cmpeq_epi8(bytes, splats[3]),
            );
            _mm256_movemask_epi8(_mm256_or_si256(first, second)).trailing_ones() as usize
        }
    }

    #[inline(always)]
    fn swap_uuid_order(self, uuid: &[u8; 16]) -> [u8; 16] {
        const ORDER: [u8; 16] = [3, 2, 1, 0, 5, 4, 7, 6, 8, 9, 10, 11, 12, 13, 14, 15];
        // SAFETY: `self` proves AVX2. Nothing here touches memory, and any 16 bytes are a valid
        // array.
        unsafe {
            transmute::<__m128i, [u8; 16]>(_mm_shuffle_epi8(
                half_vector(uuid, 0),
                half_vector(&ORDER, 0),
            ))
        }
    }

    #[inline(always)]
    fn plain_prefix(self, block: &Block) -> usize {
        let bytes = vector(block);
        // SAFETY: `self` proves AVX2.
        unsafe {
            let quote = _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(b'"' as i8));
            let backslash = _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(b'\\' as i8));
            // Bytes that are not ASCII are negative as signed numbers, so one signed comparison
            // with a space finds both them and the control characters.
            let control_or_not_ascii = _mm256_cmpgt_epi8(_mm256_set1_epi8(0x20), bytes);
            _mm256_movemask_epi8(_mm256_or_si256(
                _mm256_or_si256(quote, backslash),
                control_or_not_ascii,
            ))
            .trailing_zeros() as usize
        }
    }

    #[inline(always)]
    fn fetch<T: Copy>(self, value: &T) {
        self.prefetch(std::ptr::from_ref(value).cast());
    }

    #[inline(always)]
    fn prefetch(self, address: *const u8) {
        // SAFETY: every x86-64 has this instruction, which reads nothing and cannot fault.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(address.cast()) }
    }

    #[inline(always)]
    fn space_prefix(self, block: &Block) -> usize {
        self.equal_prefix(block, &[b' '; 32])
    }

    #[inline(always)]
    fn newlines(self, block: &Block) -> u32 {
        // SAFETY: `self` proves AVX2.
        unsafe {
            _mm256_movemask_epi8(_mm256_cmpeq_epi8(
                vector(block),
                _mm256_set1_epi8(b'\n' as i8),
            ))
            .count_ones()
        }
    }
}
