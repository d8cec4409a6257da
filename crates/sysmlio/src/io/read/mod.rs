//! Reading, whatever the format. Pushing chunks is the primitive; slices, readers and files are
//! loops over it.
//!
//! A chunk passes through these, in this order:
//!
//! | Module | Does |
//! |---|---|
//! | [`loader`] or [`stream`] | Takes it from the user. The first builds a model, and the second forgets each batch |
//! | [`input`] | Undoes gzip and UTF-16. It leaves a zip archive to `archive`, which makes an input of each model file |
//! | [`carry`] | Joins the item that straddles two chunks |
//! | [`destination`] | Makes room in the store, and calls the format's reader |

#[cfg(feature = "archive")]
mod archive;
pub(crate) mod buffer;
mod carry;
mod destination;
#[cfg(feature = "fs")]
mod folder;
mod forecast;
#[cfg(feature = "gzip")]
mod gzip;
mod input;
mod loader;
#[cfg(any(feature = "archive", feature = "fs"))]
mod model_files;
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
