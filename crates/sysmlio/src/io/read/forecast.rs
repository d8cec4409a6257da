//! Sizes the store for an input of known length, from what its start has needed.
//!
//! A forecast only reserves memory. If it is wrong, the load is slower and no less right.

use super::Destination;
use crate::store::Fill;

/// The first forecast is made after this fraction of the input.
const FIRST_FRACTION: u64 = 16;
/// It is corrected whenever this many times as much has been read.
const GROWTH_BETWEEN_FORECASTS: u64 = 4;

/// All lengths are counted before gzip is undone.
pub(super) struct Forecast {
    total_bytes: u64,
    parsed_bytes: u64,
    /// After how many bytes the next forecast is made.
    due_at: u64,
    /// What earlier inputs had put into the store.
    fill_at_start: Fill,
    elements_at_start: u64,
}

impl Forecast {
    pub fn new(destination: &Destination, total_bytes: u64) -> Self {
        Self {
            total_bytes,
            parsed_bytes: 0,
            due_at: total_bytes / FIRST_FRACTION,
            fill_at_start: destination.intake.dataset.store.fill(),
            elements_at_start: destination.intake.count(),
        }
    }

    /// How many more bytes are expected.
    pub fn remaining_bytes(&self) -> u64 {
        self.total_bytes.saturating_sub(self.parsed_bytes)
    }

    /// Notes that `length` more bytes have been parsed.
    pub fn advance(&mut self, destination: &mut Destination, length: usize) {
        self.parsed_bytes += length as u64;
        if self.parsed_bytes <= self.due_at || self.remaining_bytes() == 0 {
            return;
        }
        self.due_at = self.parsed_bytes * GROWTH_BETWEEN_FORECASTS;
        let still_to_come = self.remaining_bytes() as f64 / self.parsed_bytes as f64;
        let elements = (destination.intake.count() - self.elements_at_start) as usize;
        let store = &mut destination.intake.dataset.store;
        store.forecast(
            self.fill_at_start,
            elements,
            still_to_come,
            destination.longest_piece,
        );
    }
}
