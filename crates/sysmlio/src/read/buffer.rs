//! The buffer between a reader and a decoder.

use std::io::{self, Read};

/// Large enough to make system calls rare, and small enough to stay in the cache.
pub(super) const READ_SIZE: usize = 128 << 10;
const PAGE: usize = 4096;

/// It begins at the start of a page. Allocators put large blocks just past one, and on some AMD processors the
/// kernel's copy to there is several times slower.
pub(crate) struct Buffer {
    bytes: Vec<u8>,
    start: usize,
    length: usize,
}

impl Buffer {
    pub fn new() -> Self {
        let bytes = vec![0; READ_SIZE + PAGE];
        Self { start: bytes.as_ptr().addr().wrapping_neg() % PAGE, bytes, length: 0 }
    }

    /// Reads once, and again if a signal interrupted that. At the reader's end the buffer is empty.
    pub fn fill(&mut self, reader: &mut impl Read) -> io::Result<&[u8]> {
        self.length = loop {
            match reader.read(&mut self.bytes[self.start..][..READ_SIZE]) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                result => break result?,
            }
        };
        Ok(self.filled())
    }

    pub fn filled(&self) -> &[u8] {
        &self.bytes[self.start..][..self.length]
    }
}
