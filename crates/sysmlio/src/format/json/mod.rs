//! The JSON format.
//!
//! An *item* is one object of the input: an element, a change, or an API record. The [`decoder`]
//! finds the items, and each is read on one of two paths.
//!
//! - The *general path* checks one item into a [`Tape`](crate::base::json_text::Tape), decides what
//!   it is ([`item`]), and feeds it to the row builder ([`element`], [`source`]). It reads
//!   anything, and it reports every error.
//! - The [`fast`] path learns templates from what the general path did, and then takes every item
//!   that differs from an earlier one only in its values.
//!
//! Invariant: the result does not depend on which path took an item, or on where the chunks of the
//! input end.
//!
//! For writing, the [`encoder`] walks the elements and the [`printer`] lays out their text.

mod decoder;
mod element;
mod encoder;
mod fast;
mod foreign;
mod heading;
mod item;
mod memory;
mod printer;
mod source;
mod wrapper;

pub(crate) use self::decoder::JsonDecoder;
pub(crate) use self::encoder::JsonEncoder;
pub(crate) use self::memory::{JsonMemory, Learning};
pub(crate) use self::printer::{element_as_read, write_compact_element};
