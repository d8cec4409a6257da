//! Reading, whatever the format. Pushing chunks is the primitive; slices, readers and files are loops over it.

pub(crate) mod buffer;
mod carry;
mod destination;
mod forecast;
#[cfg(feature = "gzip")]
mod gzip;
mod input;

mod loader;
mod options;
#[cfg(not(target_family = "wasm"))]
mod pipeline;
mod stream;
#[cfg(feature = "test-hooks")]
mod test_hooks;
mod utf16;

use self::destination::Destination;
pub use self::loader::Loader;
pub use self::options::ReadOptions;
pub use self::stream::{Decoder, Stream};
