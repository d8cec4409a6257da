//! Where the inputs of one load go: the state that outlives each of them.

use super::carry::{LONGEST_PIECE, PIECE};
use crate::io::formats::{FormatMemory, FormatReader};
use crate::store::{Dataset, Intake};
use crate::{Error, ReadOptions};

pub(super) struct Destination {
    pub intake: Intake,
    pub memory: FormatMemory,
    /// The most bytes that were parsed at once. The store always needs room for that much more.
    pub longest_piece: usize,
}

impl Destination {
    pub fn new(dataset: Dataset, options: &ReadOptions) -> Self {
        Self {
            intake: Intake::new(dataset, options.build),
            memory: FormatMemory::new(options.learning),
            longest_piece: PIECE,
        }
    }

    /// Makes room in the store, and then lets `reader` parse as [`FormatReader::parse`] says.
    pub fn parse(
        &mut self,
        reader: &mut FormatReader,
        bytes: &[u8],
        is_last: bool,
    ) -> Result<usize, Error> {
        self.longest_piece = self.longest_piece.max(bytes.len().min(LONGEST_PIECE));
        self.intake.dataset.store.make_room(bytes.len())?;
        let consumed = reader.parse(&mut self.intake, &mut self.memory, bytes, is_last)?;
        debug_assert!(consumed <= bytes.len());
        debug_assert!(
            !is_last || consumed == bytes.len(),
            "the end of an input was dropped"
        );
        Ok(consumed)
    }
}
