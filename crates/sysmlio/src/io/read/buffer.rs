//! The buffer between a reader and a decoder.
//!
//! Invariant: its content begins at the start of a memory page, as long as the buffer has not had
//! to grow. Allocators put large blocks just past one, and on some AMD processors the kernel's copy
//! to there is several times slower.

use std::io::{self, Read, Write};

/// Large enough to make system calls rare, and small enough to stay in the cache.
pub(super) const READ_SIZE: usize = 128 << 10;
const PAGE: usize = 4096;

#[derive(Default)]
pub(crate) struct Buffer {
    bytes: Vec<u8>,
    /// Where in `bytes` the content begins.
    start: usize,
    length: usize,
}

impl Buffer {
    /// A buffer for one read.
    pub fn new() -> Self {
        Self::with_capacity(READ_SIZE)
    }

    pub(super) fn with_capacity(capacity: usize) -> Self {
        let bytes = vec![0; capacity + PAGE];
        let bytes_to_next_page = bytes.as_ptr().addr().wrapping_neg() % PAGE;
        Self {
            bytes,
            start: bytes_to_next_page,
            length: 0,
        }
    }

    /// Replaces its content with one read. At the reader's end the buffer is empty.
    pub fn fill(&mut self, reader: &mut impl Read) -> io::Result<&[u8]> {
        self.clear();
        self.read_more(reader)?;
        Ok(self.filled())
    }

    /// Appends one read, which is repeated if a signal interrupted it. Returns its length.
    pub(super) fn read_more(&mut self, reader: &mut impl Read) -> io::Result<usize> {
        let length = loop {
            match reader.read(self.room(READ_SIZE)) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                result => break result?,
            }
        };
        self.length += length;
        Ok(length)
    }

    /// Its content.
    pub fn filled(&self) -> &[u8] {
        &self.bytes[self.start..][..self.length]
    }

    pub(super) fn clear(&mut self) {
        self.length = 0;
    }

    /// The next `length` bytes after its content.
    fn room(&mut self, length: usize) -> &mut [u8] {
        let end = self.start + self.length;
        self.bytes.resize(self.bytes.len().max(end + length), 0);
        &mut self.bytes[end..][..length]
    }
}

impl Write for Buffer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.room(bytes.len()).copy_from_slice(bytes);
        self.length += bytes.len();
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
