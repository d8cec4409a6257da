//! Undoes gzip, a batch at a time.
//!
//! Invariant: a batch has a bounded length however well the input is compressed, so a small file
//! cannot fill the memory before the limits on elements apply.

use std::io::Write;

use flate2::write::MultiGzDecoder;

use super::buffer::Buffer;
use crate::{Error, ErrorKind};

pub(super) const MAGIC: [u8; 2] = [0x1f, 0x8b];

pub(super) struct Inflater {
    decoder: MultiGzDecoder<Buffer>,
    /// How many inflated bytes came before those in the buffer.
    offset: u64,
}

impl Inflater {
    pub fn new() -> Self {
        Self {
            decoder: MultiGzDecoder::new(Buffer::default()),
            offset: 0,
        }
    }

    /// Inflates from `compressed` until that is used up, or the batch has at least `batch_bytes`.
    /// Returns how much it took. After an error the batch holds what came before the fault.
    pub fn inflate(&mut self, compressed: &[u8], batch_bytes: usize) -> Result<usize, Error> {
        let mut consumed = 0;
        while consumed < compressed.len() && self.batch().len() < batch_bytes {
            consumed += match self.decoder.write(&compressed[consumed..]) {
                Ok(0) => return Err(self.error(ErrorKind::Syntax, "the gzip data is damaged")),
                Ok(length) => length,
                Err(cause) => {
                    return Err(self.error(
                        ErrorKind::Syntax,
                        &format!("the gzip data is damaged ({cause})"),
                    ));
                }
            };
        }
        Ok(consumed)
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
