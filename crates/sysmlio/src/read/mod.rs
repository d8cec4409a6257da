//! Reading, whatever the format. Pushing chunks is the primitive; slices, readers and files are loops over it.

mod carry;
mod input;
mod intake;
mod loader;
mod options;
mod stream;
mod utf16;

pub(crate) use self::intake::Intake;
pub use self::loader::Loader;
pub use self::options::{Limits, ReadOptions};
pub use self::stream::{Decoder, Stream};

/// Large enough to make system calls rare, and small enough to stay in the cache.
const READ_SIZE: usize = 128 << 10;

/// Reads once, and again if a signal interrupted that.
fn read_some(reader: &mut impl std::io::Read, buffer: &mut [u8]) -> std::io::Result<usize> {
    loop {
        match reader.read(buffer) {
            Err(error) if error.kind() == std::io::ErrorKind::Interrupted => {}
            result => return result,
        }
    }
}
