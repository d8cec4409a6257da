//! The JSON format.
//!
//! Reading has two paths. The *general path* checks one item into a [`Tape`](crate::base::json_text::Tape), tells
//! what it is, and feeds it to the row builder. It reads anything, and gives every error. The [`fast`] path learns
//! templates from what the general path did, and then takes every item that differs from an earlier one only in its
//! values.
//!
//! Invariant: the result does not depend on which path took an item, or on where the chunks of the input end.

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

pub(crate) use self::decoder::JsonDecoder;
pub(crate) use self::encoder::JsonEncoder;
pub(crate) use self::memory::{JsonMemory, Learning};
pub(crate) use self::printer::{element_as_read, write_compact_element};
