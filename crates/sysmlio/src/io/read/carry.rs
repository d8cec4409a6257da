//! Lets a format parse chunks in place, and *carries* over only the item that straddles their
//! boundary.
//!
//! A reader consumes whole items only. What is left of a chunk is copied here, and completed from
//! the start of the next chunk. The rest of that chunk is then parsed where it lies.
//!
//! Invariants: the reader sees every byte in order, whatever the chunks were. However small they
//! are, no byte is parsed more than a bounded number of times.

use super::Destination;
use crate::Error;
use crate::io::formats::FormatReader;

/// The most that one call takes at first. The store is checked and grown once for each such
/// *piece*.
pub(super) const PIECE: usize = 256 << 10;
/// Pieces grow up to this where items are so long that much of each piece would be parsed in vain.
pub(super) const LONGEST_PIECE: usize = 4 << 20;
/// How much of a new chunk is added to a short carry, in the hope of completing its item.
const TOP_UP: usize = 4096;
/// A carry up to this size is tried again whenever a JSON object or an XML tag may have ended.
const SHORT_CARRY: usize = 16 << 10;
/// A longer one is tried again only once it has grown by this factor, so that small chunks cannot
/// make the work quadratic.
const GROWTH_BEFORE_RETRY: usize = 4;
/// Each try parses the last item in vain. Where items are long, gathering this many keeps that
/// share small.
const LONG_ITEMS_TO_GATHER: usize = 6;

pub(super) struct Carry {
    reader: FormatReader,
    /// The start of an item whose end has not come yet.
    carried: Vec<u8>,
    /// The length that `carried` must reach before it is parsed again.
    retry_at: usize,
    /// The present length of a piece.
    piece: usize,
    /// The most that was carried of one item.
    longest_carry: usize,
}

impl Carry {
    pub fn new(reader: FormatReader) -> Self {
        Self {
            reader,
            carried: Vec::new(),
            retry_at: 0,
            piece: PIECE,
            longest_carry: 0,
        }
    }

    /// Takes up to one piece of `chunk`, and returns how much that was. The caller offers the rest
    /// again.
    pub fn feed(&mut self, destination: &mut Destination, chunk: &[u8]) -> Result<usize, Error> {
        let length = chunk.len().min(self.piece);
        let chunk_has_more = chunk.len() > length;
        let in_place = self.complete_carried_item(destination, &chunk[..length])?;
        if in_place.is_empty() {
            return Ok(length);
        }

        debug_assert!(self.carried.is_empty());
        let consumed = destination.parse(&mut self.reader, in_place, false)?;
        let cut_off = &in_place[consumed..];
        let may_grow = chunk_has_more && self.piece < LONGEST_PIECE;
        if may_grow && cut_off.len() > self.piece / 16 {
            self.piece *= 2;
        }
        if chunk_has_more && cut_off.len() < length {
            // The caller will offer the item that was cut off again, with what follows it. That
            // saves copying it.
            return Ok(length - cut_off.len());
        }
        if may_grow {
            // Not one item fitted the piece, which has just been doubled.
            return self.feed(destination, chunk);
        }
        self.carry(cut_off)?;
        self.plan_retry(destination);
        Ok(length)
    }

    /// Adds to the carried bytes from `piece` until their item is whole, and parses that. Returns
    /// what is left of `piece`, which is empty if the item has still not ended.
    fn complete_carried_item<'b>(
        &mut self,
        destination: &mut Destination,
        mut piece: &'b [u8],
    ) -> Result<&'b [u8], Error> {
        while !self.carried.is_empty() && !piece.is_empty() {
            let carried_before = self.carried.len();
            let wanted = self.retry_at.saturating_sub(carried_before).max(TOP_UP);
            let (added, rest) = piece.split_at(wanted.min(piece.len()));
            self.carry(added)?;

            let may_have_ended =
                carried_before <= SHORT_CARRY && (added.contains(&b'}') || added.contains(&b'>'));
            if may_have_ended || self.carried.len() >= self.retry_at {
                let consumed = destination.parse(&mut self.reader, &self.carried, false)?;
                if consumed >= carried_before {
                    self.carried.clear();
                    return Ok(&piece[consumed - carried_before..]);
                }
                self.carried.drain(..consumed);
                self.plan_retry(destination);
            }
            piece = rest;
        }
        Ok(piece)
    }

    fn carry(&mut self, bytes: &[u8]) -> Result<(), Error> {
        self.carried.try_reserve(bytes.len())?;
        self.carried.extend_from_slice(bytes);
        Ok(())
    }

    fn plan_retry(&mut self, destination: &Destination) {
        let intake = &destination.intake;
        let carried = self.carried.len();
        self.longest_carry = self.longest_carry.max(carried);
        let mut retry_at = carried.saturating_mul(GROWTH_BEFORE_RETRY);
        // A stream must hand its elements over soon, and so does not gather them.
        if carried > SHORT_CARRY && !intake.is_stream() {
            let several_items = self.longest_carry.saturating_mul(LONG_ITEMS_TO_GATHER);
            retry_at = retry_at.max(several_items.min(LONGEST_PIECE));
        }
        // One byte past the limit, the reader can refuse the item.
        self.retry_at = retry_at.min(intake.options.limits.element_bytes.saturating_add(1));
    }

    /// Parses what is still carried, as the end of the input.
    pub fn end(&mut self, destination: &mut Destination) -> Result<(), Error> {
        destination.parse(&mut self.reader, &self.carried, true)?;
        Ok(())
    }
}
