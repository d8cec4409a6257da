//! The format layer: a reader and a writer for each file format.
//!
//! A *reader* takes a chunk of bytes, adds the whole items in it to the store's
//! [`Intake`](crate::store::Intake), and says how many bytes it has consumed. A *writer* turns a
//! [`Selection`] of elements into bytes, a chunk at a time. Neither does any I/O.
//!
//! Invariant: no format imports another, and none knows of `io`. What they share lies in this
//! folder's own files or in a lower layer. `options.rs` has their names, and `io/formats.rs` picks
//! the reader or writer.

pub(crate) mod commit_warnings;
#[cfg(feature = "values")]
pub(crate) mod csv;
pub(crate) mod json;
#[cfg(feature = "archive")]
pub(crate) mod manifest;
pub(crate) mod msgpack;
pub(crate) mod object_batch;
mod options;
mod selection;
#[cfg(feature = "syson")]
pub(crate) mod syson;
#[cfg(feature = "text")]
pub(crate) mod text;
#[cfg(feature = "xmi")]
pub(crate) mod xmi;

pub use self::options::{Format, PropertySet, WriteOptions};
pub(crate) use self::selection::Selection;

/// About how many bytes a writer gives at a time.
const CHUNK: usize = 64 << 10;
