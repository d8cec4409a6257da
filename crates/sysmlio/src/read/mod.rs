//! Reading, whatever the format. Pushing chunks is the primitive; slices, readers and files are loops over it.

pub(crate) mod buffer;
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
