//! x86-64 with AVX2, chosen at run time.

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
fn half(bytes: &[u8], at: usize) -> __m128i {
    let bytes: [u8; 16] = bytes[at..at + 16]
        .try_into()
        .expect("the range has 16 bytes");
    // SAFETY: both types are 16 bytes in which every bit pattern is valid.
    unsafe { transmute(bytes) }
}

/// A shuffle index that gives zero.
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
        // Two overlapping loads hold the 32 digits between them: bytes 0..32 and 4..36.
        const FROM_HEAD: Block = [
            0, 1, 2, 3, 4, 5, 6, 7, 9, 10, 11, 12, 14, 15, Z, Z, 3, 4, 5, 6, 8, 9, 10, 11, 12, 13,
            14, 15, Z, Z, Z, Z,
        ];
        const FROM_TAIL: Block = [
            Z, Z, Z, Z, Z, Z, Z, Z, Z, Z, Z, Z, Z, Z, 12, 13, Z, Z, Z, Z, Z, Z, Z, Z, Z, Z, Z, Z,
            12, 13, 14, 15,
        ];
        const HYPHENS: i32 = 1 << 8 | 1 << 13 | 1 << 18 | 1 << 23;
        let (head, tail) = (vector(text.first_chunk()?), vector(text.last_chunk()?));
        // SAFETY: `self` proves AVX2. Nothing here touches memory, and any 16 bytes are a valid array.
        unsafe {
            let splat = _mm256_set1_epi8;
            let hyphens = _mm256_movemask_epi8(_mm256_cmpeq_epi8(head, splat(b'-' as i8)));
            let digits = _mm256_or_si256(
                _mm256_shuffle_epi8(head, vector(&FROM_HEAD)),
                _mm256_shuffle_epi8(tail, vector(&FROM_TAIL)),
            );
            // Each range is moved so that only its own characters land below 16.
            let decimal = _mm256_sub_epi8(
                _mm256_subs_epu8(_mm256_add_epi8(digits, splat(-0x3a)), splat(6)),
                splat(-16),
            );
            let letter = _mm256_adds_epu8(_mm256_sub_epi8(digits, splat(case as i8)), splat(10));
            let nibbles = _mm256_min_epu8(decimal, letter);
            if _mm256_movemask_epi8(_mm256_adds_epu8(nibbles, splat(112))) | (hyphens ^ HYPHENS)
                != 0
            {
                return None;
            }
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
        // SAFETY: `self` proves AVX2. Nothing here touches memory, and any 32 bytes are a valid array.
        let digits = unsafe {
            let (bytes, table, mask) = (half(uuid, 0), half(&HEX_DIGITS, 0), _mm_set1_epi8(0xf));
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
    fn equal_prefix(self, a: &Block, b: &Block) -> usize {
        // SAFETY: `self` proves AVX2.
        unsafe {
            _mm256_movemask_epi8(_mm256_cmpeq_epi8(vector(a), vector(b))).trailing_ones() as usize
        }
    }

    #[inline(always)]
    fn equal_lines(self, a: &Line, b: &Line) -> bool {
        let (a, b) = (a.as_chunks().0, b.as_chunks().0);
        // SAFETY: `self` proves AVX2.
        unsafe {
            let first = _mm256_xor_si256(vector(&a[0]), vector(&b[0]));
            let different = _mm256_or_si256(first, _mm256_xor_si256(vector(&a[1]), vector(&b[1])));
            _mm256_testz_si256(different, different) != 0
        }
    }

    #[inline(always)]
    fn lines_begin_alike(self, a: &Line, b: &Line, length: usize) -> bool {
        let (a, b) = (a.as_chunks().0, b.as_chunks().0);
        // SAFETY: `self` proves AVX2.
        let (first, second) = unsafe {
            let first = _mm256_movemask_epi8(_mm256_cmpeq_epi8(vector(&a[0]), vector(&b[0])));
            (
                first as u32,
                _mm256_movemask_epi8(_mm256_cmpeq_epi8(vector(&a[1]), vector(&b[1]))) as u32,
            )
        };
        !(u64::from(second) << 32 | u64::from(first)) & ((1 << length) - 1) == 0
    }

    #[inline(always)]
    fn prefix_among(self, block: &Block, [a, b, c, d]: [u8; 4]) -> usize {
        let bytes = vector(block);
        // SAFETY: `self` proves AVX2.
        unsafe {
            let [a, b, c, d] = [
                vector(&[a; 32]),
                vector(&[b; 32]),
                vector(&[c; 32]),
                vector(&[d; 32]),
            ];
            let first = _mm256_or_si256(_mm256_cmpeq_epi8(bytes, a), _mm256_cmpeq_epi8(bytes, b));
            let second = _mm256_or_si256(_mm256_cmpeq_epi8(bytes, c), _mm256_cmpeq_epi8(bytes, d));
            _mm256_movemask_epi8(_mm256_or_si256(first, second)).trailing_ones() as usize
        }
    }

    #[inline(always)]
    fn swap_uuid_order(self, uuid: &[u8; 16]) -> [u8; 16] {
        const ORDER: [u8; 16] = [3, 2, 1, 0, 5, 4, 7, 6, 8, 9, 10, 11, 12, 13, 14, 15];
        // SAFETY: `self` proves AVX2. Nothing here touches memory, and any 16 bytes are a valid array.
        unsafe { transmute::<__m128i, [u8; 16]>(_mm_shuffle_epi8(half(uuid, 0), half(&ORDER, 0))) }
    }

    #[inline(always)]
    fn plain_prefix(self, block: &Block) -> usize {
        let bytes = vector(block);
        // SAFETY: `self` proves AVX2.
        unsafe {
            let quote = _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(b'"' as i8));
            let backslash = _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(b'\\' as i8));
            // As signed bytes, both controls and all that is not ASCII lie below a space.
            let other = _mm256_cmpgt_epi8(_mm256_set1_epi8(0x20), bytes);
            _mm256_movemask_epi8(_mm256_or_si256(_mm256_or_si256(quote, backslash), other))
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
