//! Undoes gzip, a batch at a time.
//!
//! A file may have several members, which are read as one, and may end in zero bytes, with which
//! tapes and some archivers pad it. Anything else after a member is an error.
//!
//! Invariant: a batch has a bounded length however well the input is compressed, so a small file
//! cannot fill the memory before the limits on elements apply.

use std::io::{self, Write};

use flate2::write::GzDecoder;

use super::buffer::Buffer;
use crate::{Error, ErrorKind};

pub(super) const MAGIC: [u8; 2] = [0x1f, 0x8b];

pub(super) struct Inflater {
    decoder: GzDecoder<Buffer>,
    /// How many inflated bytes came before those in the buffer.
    offset: u64,
    /// Whether the last member has ended, and the zero bytes after it have begun.
    is_in_padding: bool,
}

impl Inflater {
    pub fn new() -> Self {
        Self {
            decoder: GzDecoder::new(Buffer::default()),
            offset: 0,
            is_in_padding: false,
        }
    }

    /// Inflates from `compressed` until that is used up, or the batch has at least `batch_bytes`.
    /// Returns how much it took. After an error the batch holds what came before the fault.
    pub fn inflate(&mut self, compressed: &[u8], batch_bytes: usize) -> Result<usize, Error> {
        let mut consumed = 0;
        while consumed < compressed.len() && self.batch().len() < batch_bytes {
            consumed += self.take_some(&compressed[consumed..]).map_err(|cause| {
                let message = format!("the gzip data is damaged ({cause})");
                self.error(ErrorKind::Syntax, &message)
            })?;
        }
        Ok(consumed)
    }

    /// Takes at least one byte of `compressed`, and returns how many.
    fn take_some(&mut self, compressed: &[u8]) -> io::Result<usize> {
        if !self.is_in_padding {
            // The decoder takes nothing once its member has ended.
            match self.decoder.write(compressed)? {
                0 => self.decoder.try_finish()?,
                length => return Ok(length),
            }
            if compressed[0] == MAGIC[0] {
                self.decoder = GzDecoder::new(std::mem::take(self.decoder.get_mut()));
                return self.decoder.write(compressed);
            }
            self.is_in_padding = true;
        }
        if compressed.iter().any(|&byte| byte != 0) {
            return Err(io::Error::other("other data follows its end"));
        }
        Ok(compressed.len())
    }

    /// Adds the last bytes to the batch, and checks the checksum.
    pub fn end(&mut self) -> Result<(), Error> {
        let message = "the gzip data ends too early or fails its checksum; the file may be cut off";
        self.decoder
            .try_finish()
            .map_err(|_| self.error(ErrorKind::Truncated, message))
    }

    pub fn batch(&self) -> &[u8] {
        self.decoder.get_ref().filled()
    }

    /// Begins the next batch, and gives the buffer of the last one in exchange for `spare`.
    #[cfg(not(target_family = "wasm"))]
    pub fn swap_batch(&mut self, spare: &mut Buffer) {
        self.offset += self.batch().len() as u64;
        spare.clear();
        std::mem::swap(self.decoder.get_mut(), spare);
    }

    pub fn clear_batch(&mut self) {
        self.offset += self.batch().len() as u64;
        self.decoder.get_mut().clear();
    }

    fn error(&self, kind: ErrorKind, message: &str) -> Error {
        Error::new(kind, message).at(self.offset + self.batch().len() as u64)
    }
}
