//! Writes a model with every property and with implied relationships.
//!
//! The output can be a hundred times the size of the model, so JSON is made and written a batch of
//! elements at a time. MessagePack groups elements by metaclass, and sorting orders them by id, so
//! those have all in one batch, at four bytes for each reference.

use crate::io::formats::FormatWriter;
use crate::semantics::Context;
use crate::semantics::inference::expansion::Expansion;
use crate::store::RowId;
use crate::{Error, Format, PropertySet, WriteOptions};

/// Few enough elements that a batch stays in the processor's cache, and a page stays responsive.
const BATCH: usize = 128;

pub(super) struct FullWriter {
    expansion: Expansion,
    /// How to write a batch, whose rows have all properties already.
    options: WriteOptions,
    /// `None` before the first batch.
    writer: Option<FormatWriter>,
    needs_batch: bool,
}

impl FullWriter {
    pub fn new(context: &Context, rows: &[RowId], options: &WriteOptions) -> Result<Self, Error> {
        Ok(Self {
            expansion: Expansion::new(context, rows)?,
            options: options.clone().properties(PropertySet::AsRead),
            writer: None,
            needs_batch: true,
        })
    }

    /// Appends the next bytes to `out`, and returns whether more are to come.
    // It is not inlined, so that a browser can fetch it with the library's outline.
    #[inline(never)]
    pub fn write_chunk(&mut self, context: &Context, out: &mut Vec<u8>) -> Result<bool, Error> {
        let needs_all = self.options.sort || self.options.format == Format::MessagePack;
        if self.needs_batch {
            self.expansion
                .advance(context, if needs_all { usize::MAX } else { BATCH })?;
        }
        let batch = self.expansion.batch();
        let is_last = self.expansion.is_done();
        let rows = || batch.store().row_ids().collect();
        let writer = self
            .writer
            .get_or_insert_with(|| FormatWriter::new(batch, rows(), Vec::new(), &self.options));
        if self.needs_batch && !needs_all {
            writer.continue_with(batch, rows(), &self.options, is_last);
        }
        self.needs_batch = !writer.write_chunk(batch, out);
        Ok(!(self.needs_batch && is_last))
    }
}
