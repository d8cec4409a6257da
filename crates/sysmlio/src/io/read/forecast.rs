//! Sizes the store for an input of known length, from what its start has needed.

use super::Destination;
use crate::store::Fill;

pub(super) struct Forecast {
    total: u64,
    consumed: u64,
    /// When to look again.
    due: u64,
    start: Fill,
    first_count: u64,
}

impl Forecast {
    pub fn new(destination: &Destination, total: u64) -> Self {
        Self {
            total,
            consumed: 0,
            due: total / 16,
            start: destination.intake.dataset.store.fill(),
            first_count: destination.intake.count(),
        }
    }

    #[cfg(not(target_family = "wasm"))]
    pub fn has_more(&self) -> bool {
        self.consumed < self.total
    }

    /// Notes that `length` more bytes of the input, counted before gzip is undone, have been parsed.
    pub fn advance(&mut self, destination: &mut Destination, length: usize) {
        self.consumed += length as u64;
        if self.consumed > self.due && self.consumed < self.total {
            self.due = self.consumed * 4;
            let factor = (self.total - self.consumed) as f64 / self.consumed as f64;
            let elements = (destination.intake.count() - self.first_count) as usize;
            destination.intake.dataset.store.forecast(
                self.start,
                elements,
                factor,
                destination.longest_piece,
            );
        }
    }
}
