//! Lets a format parse chunks in place, and carries over only the item that straddles their boundary.

use super::Destination;
use crate::Error;
use crate::io::formats::FormatReader;

/// The most that one call takes at first. The store is checked and grown once for each piece.
pub(super) const PIECE: usize = 256 << 10;
/// Pieces grow up to this where items are so long that much of each piece would be parsed in vain.
pub(super) const LONGEST_PIECE: usize = 4 << 20;
/// How much of a new chunk is added to a short carry, to complete its item.
const TOP_UP: usize = 4096;
/// A carry up to this size is tried again whenever a JSON object may have ended.
const SHORT_CARRY: usize = 16 << 10;

pub(super) struct Carry {
    reader: FormatReader,
    bytes: Vec<u8>,
    /// A long item is tried again only once it has grown fourfold, so small chunks cannot make the work quadratic.
    retry_at: usize,
    piece: usize,
    /// The most that was carried of one item.
    longest: usize,
}

impl Carry {
    pub fn new(reader: FormatReader) -> Self {
        Self {
            reader,
            bytes: Vec::new(),
            retry_at: 0,
            piece: PIECE,
            longest: 0,
        }
    }

    /// Takes a bounded part of `whole`, and returns its length.
    pub fn feed(&mut self, destination: &mut Destination, whole: &[u8]) -> Result<usize, Error> {
        let (length, has_more) = (whole.len().min(self.piece), whole.len() > self.piece);
        let mut chunk = &whole[..length];
        while !self.bytes.is_empty() && !chunk.is_empty() {
            let carried = self.bytes.len();
            let (added, rest) = chunk.split_at(
                chunk
                    .len()
                    .min(self.retry_at.saturating_sub(carried).max(TOP_UP)),
            );
            self.keep(added)?;
            if self.bytes.len() >= self.retry_at
                || (carried <= SHORT_CARRY && added.contains(&b'}'))
            {
                let consumed = destination.parse(&mut self.reader, &self.bytes, false)?;
                if consumed >= carried {
                    self.bytes.clear();
                    chunk = &chunk[consumed - carried..];
                    break;
                }
                self.bytes.drain(..consumed);
                self.plan_retry(destination);
            }
            chunk = rest;
        }
        if !chunk.is_empty() {
            let consumed = destination.parse(&mut self.reader, chunk, false)?;
            let (left, may_grow) = (
                chunk.len() - consumed,
                has_more && self.piece < LONGEST_PIECE,
            );
            if may_grow && left > self.piece / 16 {
                self.piece *= 2;
            }
            // The caller will offer the item that was cut off again, with what follows it. That saves copying it.
            if has_more && left < length {
                return Ok(length - left);
            } else if may_grow {
                return self.feed(destination, whole);
            }
            self.keep(&chunk[consumed..])?;
            self.plan_retry(destination);
        }
        Ok(length)
    }

    fn keep(&mut self, bytes: &[u8]) -> Result<(), Error> {
        self.bytes.try_reserve(bytes.len())?;
        self.bytes.extend_from_slice(bytes);
        Ok(())
    }

    fn plan_retry(&mut self, destination: &Destination) {
        let carried = self.bytes.len();
        self.longest = self.longest.max(carried);
        // Each try parses the last item in vain. Where items are long, gathering several keeps that share small.
        let gathers = carried > SHORT_CARRY && !destination.intake.is_stream();
        let several = if gathers {
            self.longest.saturating_mul(6).min(LONGEST_PIECE)
        } else {
            0
        };
        let limit = destination
            .intake
            .options
            .limits
            .element_bytes
            .saturating_add(1);
        self.retry_at = carried.saturating_mul(4).max(several).min(limit);
    }

    pub fn end(&mut self, destination: &mut Destination) -> Result<(), Error> {
        destination
            .parse(&mut self.reader, &self.bytes, true)
            .map(drop)
    }
}
