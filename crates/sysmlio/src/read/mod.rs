//! Reading, whatever the format. Pushing chunks is the primitive; slices, readers and files are loops over it.

pub(crate) mod buffer;
mod carry;
mod forecast;
#[cfg(feature = "gzip")]
mod gzip;
mod input;
mod intake;
mod loader;
mod options;
#[cfg(not(target_family = "wasm"))]
mod pipeline;
mod stream;
#[cfg(feature = "test-hooks")]
mod test_hooks;
mod utf16;

pub(crate) use self::intake::Intake;
pub use self::loader::Loader;
pub use self::options::{Limits, ReadOptions};
pub use self::stream::{Decoder, Stream};
