//! The byte-level operations of the hot loops, written once for each instruction set.
//!
//! A [`Kernel`] is one such implementation: AVX2, NEON, WebAssembly's simd128, or portable scalar
//! code. A hot loop is a [`Task`], which is generic over the kernel, and [`dispatch`] runs it with
//! the best kernel that the CPU has.
//!
//! Invariants:
//!
//! - Every kernel gives the same results as [`Scalar`] for every input. `tests.rs` compares them.
//! - A value of a kernel's type exists only if the CPU has that kernel's instructions, so its
//!   methods are safe to call.
//! - Kernels take arrays of a fixed size, so none reads past its input and no input needs padding.
//! - All of the crate's `unsafe` code is in this module.
//!
//! # Inlining
//!
//! Native code must inline everything that a hot loop calls, because a function that is not inlined
//! is compiled without the kernel's instructions. In WebAssembly every function has them, and small
//! functions are better: a browser runs each function slowly until it has optimised it, which takes
//! some milliseconds for every kilobyte. So larger helpers throughout the crate are inlined only in
//! native code.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(all(target_arch = "aarch64", target_endian = "little"))]
mod neon;
#[cfg_attr(
    all(target_arch = "wasm32", target_feature = "simd128"),
    allow(dead_code)
)]
mod scalar;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod simd128;
#[cfg(test)]
mod tests;

#[cfg(any(test, not(all(target_arch = "wasm32", target_feature = "simd128"))))]
use self::scalar::Scalar;
/// The kernel for code that is not worth a dispatch. A browser has only one, so that it downloads no code twice.
#[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
pub(crate) use self::scalar::Scalar as Baseline;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
pub(crate) use self::simd128::Simd128 as Baseline;

/// How many bytes a kernel looks at in one step.
pub(crate) const BLOCK: usize = 32;
pub(crate) type Block = [u8; BLOCK];
/// The size of two blocks, which are compared in one step. This is a unit of bytes, like a cache
/// line, and not a line of text. Most runs of constant bytes are too long for a single block.
pub(crate) const LINE: usize = 2 * BLOCK;
pub(crate) type Line = [u8; LINE];
/// A UUID in its hyphenated form.
pub(crate) type UuidText = [u8; 36];

/// The case of a UUID's letters. Each variant's value is the digit for ten, which kernels subtract.
#[derive(Clone, Copy)]
#[repr(u8)]
pub(crate) enum Case {
    Lower = b'a',
    Upper = b'A',
}

/// The operations of one instruction set. Holding a value of such a type proves that the CPU has
/// its instructions.
pub(crate) trait Kernel: Copy {
    const NAME: &'static str;
    /// Whether [`Kernel::prefetch`] does anything.
    const CAN_PREFETCH: bool = false;

    /// Decodes a UUID. Returns `None` if `text` is not one, or has a letter in the other case.
    fn parse_uuid(self, text: &UuidText, case: Case) -> Option<[u8; 16]>;
    /// Encodes a UUID in lower case.
    fn format_uuid(self, uuid: &[u8; 16]) -> UuidText;
    /// How many leading bytes are equal.
    fn equal_prefix(self, left: &Block, right: &Block) -> usize;
    /// How many leading bytes are *plain*: ASCII that needs no escape in a JSON string.
    fn plain_prefix(self, block: &Block) -> usize;
    /// How many leading bytes are spaces.
    fn space_prefix(self, block: &Block) -> usize;
    /// How many of the bytes are `\n`.
    fn newlines(self, block: &Block) -> u32;

    /// Runs `work` as a function of its own that still has this kernel's instructions, which keeps
    /// rare cases from crowding a hot loop. The closure must be `#[inline(always)]`.
    #[inline(never)]
    fn out_of_line<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    /// Starts to bring a value into the cache. A kernel without a prefetch instruction reads the
    /// value and discards it, which works because a CPU does not wait for a result that is unused.
    #[inline(always)]
    fn fetch<T: Copy>(self, value: &T) {
        // SAFETY: the pointer comes from a reference, so it is valid and aligned, and `T` is
        // `Copy`.
        unsafe { std::ptr::read_volatile(value) };
    }

    /// Hints that this address is about to be read. It need not be valid, since it is not read
    /// here.
    #[inline(always)]
    fn prefetch(self, _address: *const u8) {}

    #[inline(always)]
    fn equal(self, left: &Block, right: &Block) -> bool {
        self.equal_prefix(left, right) == BLOCK
    }

    /// How many leading bytes are each equal to one of `candidates`.
    #[inline(always)]
    fn prefix_among(self, block: &Block, candidates: [u8; 4]) -> usize {
        block
            .iter()
            .take_while(|byte| candidates.contains(byte))
            .count()
    }

    /// Converts a UUID to .NET's byte order, or back. .NET stores the first three fields, of 4, 2
    /// and 2 bytes, in little-endian order.
    #[inline(always)]
    fn swap_uuid_order(self, uuid: &[u8; 16]) -> [u8; 16] {
        let bits = u128::from_le_bytes(*uuid);
        // Reversing the first 8 bytes reverses each field, but also the order of the fields. The
        // shifts put the three fields back in their places.
        let reversed = (bits as u64).swap_bytes();
        let fields = reversed >> 32 | (reversed >> 16 & 0xffff) << 32 | reversed << 48;
        (bits >> 64 << 64 | u128::from(fields)).to_le_bytes()
    }

    #[inline(always)]
    fn equal_lines(self, left: &Line, right: &Line) -> bool {
        let left = left.as_chunks().0;
        let right = right.as_chunks().0;
        // `&` in place of `&&` saves a branch.
        self.equal(&left[0], &right[0]) & self.equal(&left[1], &right[1])
    }

    /// Whether the first `length` bytes are equal. `length` must be less than [`LINE`].
    #[inline(always)]
    fn lines_begin_alike(self, left: &Line, right: &Line, length: usize) -> bool {
        let left = left.as_chunks().0;
        let right = right.as_chunks().0;
        match length.checked_sub(BLOCK) {
            None => self.equal_prefix(&left[0], &right[0]) >= length,
            Some(rest) => {
                self.equal(&left[0], &right[0]) && self.equal_prefix(&left[1], &right[1]) >= rest
            }
        }
    }

    #[inline(always)]
    fn same_uuid(self, left: &UuidText, right: &UuidText) -> bool {
        let head =
            |text: &'_ UuidText| *text.first_chunk::<BLOCK>().expect("36 bytes hold a block");
        self.equal(&head(left), &head(right)) & (left[BLOCK..] == right[BLOCK..])
    }

    /// The first position from `at` whose byte is a quote, a backslash, a control character or not
    /// ASCII. If there is none, it is the length of `bytes`.
    #[inline(always)]
    fn skip_plain(self, bytes: &[u8], mut at: usize) -> usize {
        while let Some(block) = chunk_at(bytes, at) {
            let plain_length = self.plain_prefix(block);
            if plain_length < BLOCK {
                return at + plain_length;
            }
            // `plain_length` equals `BLOCK` here. With the constant, the CPU can load the next
            // block before it has finished with this one.
            at += BLOCK;
        }
        at + bytes[at..]
            .iter()
            .take_while(|&&byte| scalar::is_plain(byte))
            .count()
    }

    /// Like [`Kernel::skip_plain`], and appends the bytes that it passes to `out`.
    #[inline(always)]
    fn copy_plain(self, bytes: &[u8], mut at: usize, out: &mut String) -> usize {
        // SAFETY: `out` keeps only the bytes that `plain_prefix` or `is_plain` found to be ASCII.
        // Between appending a whole block and cutting it back to those, nothing can panic.
        let out = unsafe { out.as_mut_vec() };
        while let Some(block) = chunk_at(bytes, at) {
            let plain_length = self.plain_prefix(block);
            let length_to_keep = out.len() + plain_length;
            // A copy of constant size is faster than one of exactly the bytes that are needed.
            out.extend_from_slice(block);
            if plain_length < BLOCK {
                out.truncate(length_to_keep);
                return at + plain_length;
            }
            at += BLOCK;
        }
        let end = self.skip_plain(bytes, at);
        out.extend_from_slice(&bytes[at..end]);
        end
    }

    /// The first position from `at` that is not JSON white space.
    #[inline(always)]
    fn skip_whitespace(self, bytes: &[u8], at: usize) -> usize {
        // No white space is above `b' '`, so compact JSON needs only this one comparison.
        if bytes.get(at).is_some_and(|&byte| byte > b' ') {
            at
        } else {
            self.skip_any_whitespace(bytes, at)
        }
    }

    /// The slow half of [`Kernel::skip_whitespace`]. Indentation is mostly spaces, so those are
    /// skipped a block at a time, and other white space a byte at a time.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    #[cfg_attr(target_family = "wasm", inline(never))]
    fn skip_any_whitespace(self, bytes: &[u8], mut at: usize) -> usize {
        while let Some(b' ' | b'\n' | b'\r' | b'\t') = bytes.get(at) {
            at += 1;
            if let Some(block) = chunk_at(bytes, at) {
                at += self.space_prefix(block);
            }
        }
        at
    }

    #[inline(always)]
    fn count_newlines(self, bytes: &[u8]) -> u64 {
        let (blocks, rest) = bytes.as_chunks();
        let mut count = rest.iter().filter(|&&byte| byte == b'\n').count() as u64;
        for block in blocks {
            count += u64::from(self.newlines(block));
        }
        count
    }
}

/// Tells the compiler that a branch is rarely taken, so that it keeps registers for the others.
#[cold]
#[inline(always)]
pub(crate) fn rarely() {}

/// The `N` bytes from position `at`, if there are that many.
#[inline(always)]
pub(crate) fn chunk_at<const N: usize>(bytes: &[u8], at: usize) -> Option<&[u8; N]> {
    bytes.get(at..)?.first_chunk()
}

/// A loop that is compiled once for each kernel. `run` and all that it hands the kernel to must be
/// `#[inline(always)]`, or they are compiled without the kernel's instructions.
pub(crate) trait Task {
    type Output;
    fn run<K: Kernel>(self, kernel: K) -> Self::Output;
}

/// Runs `task` with the best kernel that the CPU has, or with the scalar one if `scalar` is set.
#[inline]
pub(crate) fn dispatch<T: Task>(scalar: bool, task: T) -> T::Output {
    #[cfg(target_arch = "x86_64")]
    if !scalar && let Some(kernel) = avx2::Avx2::detect() {
        return kernel.run(task);
    }
    #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
    if !scalar {
        return task.run(neon::Neon);
    }
    // With simd128, `scalar` is ignored: honouring it would put a second copy of every task in the
    // module that a browser downloads. The tuples below only mark `scalar` as used on every target.
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    return (task.run(simd128::Simd128), scalar).0;
    #[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
    return (task.run(Scalar), scalar).0;
}

/// The name of the kernel that [`dispatch`] would choose.
pub(crate) fn kernel_name(scalar: bool) -> &'static str {
    struct Name;
    impl Task for Name {
        type Output = &'static str;
        fn run<K: Kernel>(self, _: K) -> &'static str {
            K::NAME
        }
    }
    dispatch(scalar, Name)
}

/// Whether the environment variable `SYSMLIO_SCALAR` asks for the scalar kernel.
pub(crate) fn scalar_by_default() -> bool {
    static SETTING: std::sync::OnceLock<bool> = std::sync::OnceLock::new();
    *SETTING.get_or_init(|| {
        std::env::var_os("SYSMLIO_SCALAR").is_some_and(|value| !value.is_empty() && value != "0")
    })
}

/// Whether the four hyphens of a UUID are in their places.
#[inline(always)]
pub(crate) fn has_hyphens(text: &UuidText) -> bool {
    (text[8] == b'-') & (text[13] == b'-') & (text[18] == b'-') & (text[23] == b'-')
}

/// Splits the 32 digits of a UUID into groups of 8, 4, 4, 4 and 12.
#[inline(always)]
fn hyphenate(digits: &[u8; 32]) -> UuidText {
    let mut text = [b'-'; 36];
    text[..8].copy_from_slice(&digits[..8]);
    text[9..13].copy_from_slice(&digits[8..12]);
    text[14..18].copy_from_slice(&digits[12..16]);
    text[19..23].copy_from_slice(&digits[16..20]);
    text[24..].copy_from_slice(&digits[20..]);
    text
}

const HEX_DIGITS: [u8; 16] = *b"0123456789abcdef";
