//! The I/O layer: moves bytes between the formats and the outside.
//!
//! It tells an input's compression, encoding and format from its first bytes, cuts it into chunks,
//! and may use a second thread. For output it compresses, and replaces files atomically.
//!
//! Invariants: the result of a load does not depend on its chunks or its threads, and a failed load
//! or save never leaves a smaller model or a half-written file.

pub(crate) mod formats;
pub(crate) mod read;
pub(crate) mod write;
