//! Compares constant bytes with the input, one *line* of 64 bytes at a time.
//!
//! Invariant: a stored run is padded to whole lines, and its last line is never full. So every
//! comparison is some full lines and then one partial line, which may be empty. Whole lines of the
//! input are loaded too, so a comparison fails near the end of the input even if the bytes are
//! equal. That is safe, because a failure only leaves the item to the general path.

use crate::base::simd::{BLOCK, Block, Kernel, LINE, Line};

/// How many bytes ahead the input is prefetched. The CPU's own prefetching stops at every page
/// boundary.
const LOOK_AHEAD: usize = 2048;
/// How much input must be left at the start of a run's last line. One bounds check then covers that
/// line, a UUID and a separator.
const WINDOW: usize = LINE + 40 + BLOCK;

/// The length of a run, split into full lines and the bytes that are left over.
#[derive(Clone, Copy)]
pub(super) struct Length {
    full_lines: u16,
    /// Less than a line.
    rest: u8,
}

impl Length {
    /// `bytes` must be shorter than 4 MiB.
    pub const fn of(bytes: &[u8]) -> Self {
        debug_assert!(bytes.len() / LINE <= u16::MAX as usize);
        Self {
            full_lines: (bytes.len() / LINE) as u16,
            rest: (bytes.len() % LINE) as u8,
        }
    }

    pub fn bytes(self) -> usize {
        usize::from(self.full_lines) * LINE + usize::from(self.rest)
    }
}

/// Appends `bytes` in the form that [`strip`] takes: padded, and always with a last line that is
/// not full.
pub(super) fn push_padded(lines: &mut Vec<Line>, bytes: &[u8]) {
    let first_line = lines.len();
    lines.resize(first_line + bytes.len() / LINE + 1, [0; LINE]);
    lines[first_line..].as_flattened_mut()[..bytes.len()].copy_from_slice(bytes);
}

/// Returns the rest of `input`, if it begins with the run of this length at `lines[first_line]`.
/// Fails if less than a [`WINDOW`] of input is left for the last line.
#[inline(always)]
pub(super) fn strip<'b, K: Kernel>(
    kernel: K,
    mut input: &'b [u8],
    lines: &[Line],
    mut first_line: usize,
    length: Length,
) -> Option<&'b [u8]> {
    if length.full_lines > 0 {
        let expected = lines.get(first_line..first_line + usize::from(length.full_lines))?;
        let (found, after) = input.split_at_checked(size_of_val(expected))?;
        input = after;
        for (expected, found) in expected.iter().zip(found.as_chunks().0) {
            kernel.prefetch(found.as_ptr().wrapping_add(LOOK_AHEAD));
            if !kernel.equal_lines(expected, found) {
                return None;
            }
        }
        first_line += expected.len();
    }
    let found = input.first_chunk::<WINDOW>()?.first_chunk()?;
    kernel.prefetch(input.as_ptr().wrapping_add(LOOK_AHEAD));
    let rest = usize::from(length.rest) % LINE;
    kernel
        .lines_begin_alike(lines.get(first_line)?, found, rest)
        .then(|| &input[rest..])
}

/// The bytes between the holes of two items of a list, such as `"},{"@id":"`.
pub(super) struct Separator {
    /// Its first block, which is all of it in compact JSON.
    head: Block,
    /// How many bytes of `head` must match. While no separator is known, this is more than a block,
    /// so that nothing matches.
    head_length: usize,
    /// The length for comparing `lines`, if the separator is longer than `head`.
    long_length: Option<Length>,
    /// Zero while no separator is known.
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
        long_length: None,
        length: 0,
        lines: Vec::new(),
        newlines: 0,
    };
    /// A separator that no input begins with.
    pub const NEVER: &Self = &Self::UNKNOWN;

    pub fn new(bytes: &[u8]) -> Self {
        let mut lines = Vec::new();
        push_padded(&mut lines, bytes);
        let newlines = bytes.iter().filter(|&&byte| byte == b'\n').count() as u64;
        let head = std::array::from_fn(|index| lines[0][index]);
        let long_length = (bytes.len() > BLOCK).then(|| Length::of(bytes));
        Self {
            head,
            head_length: bytes.len().min(BLOCK),
            long_length,
            length: bytes.len(),
            lines,
            newlines,
        }
    }

    /// Whether a template with `bytes` as its separator can use this one: they are equal, or none
    /// is known yet.
    pub fn allows(&self, bytes: &[u8]) -> bool {
        bytes.len() <= u16::MAX.into()
            && (self.length == 0 || self.lines.as_flattened()[..self.length] == *bytes)
    }

    /// Returns the rest of `input`, if it begins with the separator.
    #[inline(always)]
    pub fn strip<'b, K: Kernel>(&self, kernel: K, input: &'b [u8]) -> Option<&'b [u8]> {
        if kernel.equal_prefix(&self.head, input.first_chunk()?) < self.head_length {
            return None;
        }
        if let Some(length) = self.long_length {
            return strip(kernel, input, &self.lines, 0, length);
        }
        kernel.prefetch(input.as_ptr().wrapping_add(LOOK_AHEAD));
        input.get(self.length..)
    }
}
