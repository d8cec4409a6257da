//! Vector kernels behind safe functions, each with a scalar twin. All of the crate's `unsafe` is here.
//!
//! Native code inlines all that a hot loop calls, because only then does it get the kernel's instructions. WebAssembly
//! has them everywhere, and wants the opposite: a browser runs each function slowly until it has optimised it, which
//! takes some milliseconds for every kilobyte. So larger helpers throughout the crate are inlined only natively.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(all(target_arch = "aarch64", target_endian = "little"))]
mod neon;
mod scalar;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod simd128;
#[cfg(test)]
mod tests;

pub(crate) use self::scalar::Scalar;

/// How many bytes a kernel looks at in one step.
pub(crate) const BLOCK: usize = 32;
pub(crate) type Block = [u8; BLOCK];
/// Two blocks, which are compared at once where most runs of bytes would need a second step.
pub(crate) const LINE: usize = 2 * BLOCK;
pub(crate) type Line = [u8; LINE];
/// A UUID in its hyphenated form.
pub(crate) type UuidText = [u8; 36];

/// The case of a UUID's letters. Each variant's value is its first letter.
#[derive(Clone, Copy)]
#[repr(u8)]
pub(crate) enum Case {
    Lower = b'a',
    Upper = b'A',
}

/// Holding a value of such a type proves that the CPU has its instructions.
pub(crate) trait Kernel: Copy {
    const NAME: &'static str;
    /// Whether [`Kernel::prefetch`] does anything.
    const CAN_PREFETCH: bool = false;

    /// Decodes a UUID whose letters all have this case.
    fn parse_uuid(self, text: &UuidText, case: Case) -> Option<[u8; 16]>;
    fn format_uuid(self, uuid: &[u8; 16]) -> UuidText;
    /// How many leading bytes are equal.
    fn equal_prefix(self, a: &Block, b: &Block) -> usize;
    /// How many leading bytes are ASCII that stands for itself in a JSON string.
    fn plain_prefix(self, block: &Block) -> usize;
    /// How many leading bytes are spaces.
    fn space_prefix(self, block: &Block) -> usize;
    fn newlines(self, block: &Block) -> u32;

    /// Runs `work` as a function of its own that still has this kernel's instructions, which keeps rare cases from
    /// crowding a hot loop. The closure must be `#[inline(always)]`.
    #[inline(never)]
    fn out_of_line<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    /// Brings a value into the cache. Without an instruction for that, it is read: a CPU overlaps reads whose
    /// values nothing waits for.
    #[inline(always)]
    fn fetch<T: Copy>(self, value: &T) {
        // SAFETY: it comes from a reference.
        unsafe { std::ptr::read_volatile(value) };
    }

    /// A hint that this address is about to be read. It may be any address.
    #[inline(always)]
    fn prefetch(self, _address: *const u8) {}

    #[inline(always)]
    fn equal(self, a: &Block, b: &Block) -> bool {
        self.equal_prefix(a, b) == BLOCK
    }

    /// How many leading bytes are one of these.
    #[inline(always)]
    fn prefix_among(self, block: &Block, bytes: [u8; 4]) -> usize {
        block.iter().take_while(|byte| bytes.contains(byte)).count()
    }

    /// Turns a UUID into .NET's byte order, or back.
    #[inline(always)]
    fn swap_uuid_order(self, uuid: &[u8; 16]) -> [u8; 16] {
        let bits = u128::from_le_bytes(*uuid);
        let head = (bits as u64).swap_bytes();
        let head = head >> 32 | (head >> 16 & 0xffff) << 32 | head << 48;
        (bits >> 64 << 64 | u128::from(head)).to_le_bytes()
    }

    #[inline(always)]
    fn equal_lines(self, a: &Line, b: &Line) -> bool {
        let (a, b) = (a.as_chunks().0, b.as_chunks().0);
        self.equal(&a[0], &b[0]) & self.equal(&a[1], &b[1])
    }

    /// Whether the first `length` bytes are equal. It is less than a line.
    #[inline(always)]
    fn lines_begin_alike(self, a: &Line, b: &Line, length: usize) -> bool {
        let (a, b) = (a.as_chunks().0, b.as_chunks().0);
        match length.checked_sub(BLOCK) {
            None => self.equal_prefix(&a[0], &b[0]) >= length,
            Some(rest) => self.equal(&a[0], &b[0]) && self.equal_prefix(&a[1], &b[1]) >= rest,
        }
    }

    #[inline(always)]
    fn same_uuid(self, a: &UuidText, b: &UuidText) -> bool {
        let head =
            |text: &'_ UuidText| *text.first_chunk::<BLOCK>().expect("36 bytes hold a block");
        self.equal(&head(a), &head(b)) & (a[BLOCK..] == b[BLOCK..])
    }

    /// The first position from `at` whose byte is a quote, a backslash, a control or not ASCII.
    #[inline(always)]
    fn skip_plain(self, bytes: &[u8], mut at: usize) -> usize {
        while let Some(block) = chunk_at(bytes, at) {
            let plain = self.plain_prefix(block);
            if plain < BLOCK {
                return at + plain;
            }
            // Not `plain`, or reading the next block would wait for this one.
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
        // SAFETY: `out` keeps only the bytes that `plain_prefix` or `is_plain` found to be ASCII. Between appending a
        // whole block and cutting it back to those, nothing can panic.
        let out = unsafe { out.as_mut_vec() };
        while let Some(block) = chunk_at(bytes, at) {
            let plain = self.plain_prefix(block);
            let length = out.len() + plain;
            out.extend_from_slice(block);
            if plain < BLOCK {
                out.truncate(length);
                return at + plain;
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
        // One comparison settles it for compact JSON.
        if bytes.get(at).is_some_and(|&byte| byte > b' ') {
            at
        } else {
            self.skip_any_whitespace(bytes, at)
        }
    }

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

/// Runs `task` with the best kernel that the CPU has, or with the scalar one.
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
    // A browser downloads every byte, and the choice was made when this was compiled.
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    return (task.run(simd128::Simd128), scalar).0;
    #[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
    return (task.run(Scalar), scalar).0;
}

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

#[inline(always)]
pub(crate) fn has_hyphens(text: &UuidText) -> bool {
    (text[8] == b'-') & (text[13] == b'-') & (text[18] == b'-') & (text[23] == b'-')
}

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
