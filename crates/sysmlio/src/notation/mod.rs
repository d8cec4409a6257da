//! The notation layer: the one place that knows how SysML and KerML are written.
//!
//! The parser in `format/text` takes its words and rules from here. The [`printer`] turns elements into
//! that notation, both for files and for labels.
//!
//! Invariant: nothing here resolves a name, so a label needs neither inference nor the standard library.

pub(crate) mod comments;
mod places;
pub(crate) mod printer;
pub(crate) mod words;

#[cfg(feature = "text")]
pub(crate) use self::places::Snippet;
pub(crate) use self::places::{Body, is_composite_by_default};
pub(crate) use self::words::{Dialect, Precedence};
