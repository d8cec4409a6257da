//! Comparing constant bytes with the input, 64 bytes at a time.

use crate::base::simd::{BLOCK, Block, Kernel, LINE, Line};

/// How far ahead the input is asked for. The CPU's own prefetching stops at every page.
const LOOK_AHEAD: usize = 2048;
/// How much input must be left at a run's last line. That covers the line, a UUID and a separator with one check.
const WINDOW: usize = LINE + 40 + BLOCK;

/// The length of a run, taken apart as comparing needs it.
#[derive(Clone, Copy)]
pub(super) struct Length {
    full_lines: u16,
    /// Less than a line.
    rest: u8,
}

impl Length {
    /// `bytes` must be shorter than 4 MiB.
    pub const fn of(bytes: &[u8]) -> Self {
        Self {
            full_lines: (bytes.len() / LINE) as u16,
            rest: (bytes.len() % LINE) as u8,
        }
    }

    pub fn bytes(self) -> usize {
        usize::from(self.full_lines) * LINE + usize::from(self.rest)
    }
}

/// Appends `bytes` in the form that [`strip`] takes: padded, and always with a last line that is not full.
pub(super) fn push_padded(lines: &mut Vec<Line>, bytes: &[u8]) {
    let first = lines.len();
    lines.resize(first + bytes.len() / LINE + 1, [0; LINE]);
    lines[first..].as_flattened_mut()[..bytes.len()].copy_from_slice(bytes);
}

/// What follows in `input`, if it begins with the `length` bytes from the line `first` on. It also fails near the
/// input's end.
#[inline(always)]
pub(super) fn strip<'b, K: Kernel>(
    kernel: K,
    mut input: &'b [u8],
    lines: &[Line],
    mut first: usize,
    length: Length,
) -> Option<&'b [u8]> {
    if length.full_lines > 0 {
        let expected = lines.get(first..first + usize::from(length.full_lines))?;
        let found;
        (found, input) = input.split_at_checked(size_of_val(expected))?;
        for (expected, found) in expected.iter().zip(found.as_chunks().0) {
            kernel.prefetch(found.as_ptr().wrapping_add(LOOK_AHEAD));
            if !kernel.equal_lines(expected, found) {
                return None;
            }
        }
        first += expected.len();
    }
    let found = input.first_chunk::<WINDOW>()?.first_chunk()?;
    kernel.prefetch(input.as_ptr().wrapping_add(LOOK_AHEAD));
    let rest = usize::from(length.rest) % LINE;
    kernel
        .lines_begin_alike(lines.get(first)?, found, rest)
        .then(|| &input[rest..])
}

/// The bytes between two items of a list.
pub(super) struct Separator {
    /// Its first block, which is all of it in compact JSON.
    head: Block,
    /// How many bytes of `head` count. More than a block, while no separator is known.
    head_length: usize,
    /// `None` if `head` is all of it.
    long: Option<Length>,
    length: usize,
    lines: Vec<Line>,
    pub newlines: u64,
}

impl Default for Separator {
    fn default() -> Self {
        Self::UNKNOWN
    }
}

impl Separator {
    const UNKNOWN: Self = Self {
        head: [0; BLOCK],
        head_length: BLOCK + 1,
        long: None,
        length: 0,
        lines: Vec::new(),
        newlines: 0,
    };
    /// No input begins with it.
    pub const NEVER: &Self = &Self::UNKNOWN;

    pub fn new(bytes: &[u8]) -> Self {
        let mut lines = Vec::new();
        push_padded(&mut lines, bytes);
        let newlines = bytes.iter().filter(|&&byte| byte == b'\n').count() as u64;
        let head = std::array::from_fn(|index| lines[0][index]);
        let long = (bytes.len() > BLOCK).then(|| Length::of(bytes));
        Self {
            head,
            head_length: bytes.len().min(BLOCK),
            long,
            length: bytes.len(),
            lines,
            newlines,
        }
    }

    /// Whether it is these bytes, or is not known yet and could be.
    pub fn allows(&self, bytes: &[u8]) -> bool {
        bytes.len() <= u16::MAX.into()
            && (self.length == 0 || self.lines.as_flattened()[..self.length] == *bytes)
    }

    /// What follows it, if `input` begins with it.
    #[inline(always)]
    pub fn strip<'b, K: Kernel>(&self, kernel: K, input: &'b [u8]) -> Option<&'b [u8]> {
        if kernel.equal_prefix(&self.head, input.first_chunk()?) < self.head_length {
            return None;
        }
        if let Some(length) = self.long {
            return strip(kernel, input, &self.lines, 0, length);
        }
        kernel.prefetch(input.as_ptr().wrapping_add(LOOK_AHEAD));
        input.get(self.length..)
    }
}
