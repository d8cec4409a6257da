//! Writes a model as one XMI file, with its implied relationships if all properties are asked for.

use crate::format::xmi::writer::{self, XmiWriter};
use crate::semantics::Context;
use crate::semantics::inference::expansion::Expansion;
use crate::{Error, PropertySet, WriteOptions};

pub(super) struct XmiOutput {
    writer: XmiWriter<'static>,
    /// Nesting needs the whole tree, so this has all elements in one batch.
    expansion: Option<Expansion>,
}

impl XmiOutput {
    pub fn new(context: &Context, options: &WriteOptions) -> Result<Box<Self>, Error> {
        let mut expansion = None;
        if options.properties == PropertySet::Full {
            let rows: Vec<_> = context.store().row_ids().collect();
            let expansion = expansion.insert(Expansion::new(context, &rows)?);
            expansion.advance(context, usize::MAX)?;
        }
        let written = expansion.as_ref().map_or(context, Expansion::batch);
        let writer = XmiWriter::new(&writer::roots(written, options.sort), None);
        Ok(Box::new(Self { writer, expansion }))
    }

    /// Appends the next bytes to `out`, and returns whether more are to come.
    pub fn write_chunk(&mut self, context: &Context, out: &mut Vec<u8>) -> bool {
        let written = self.expansion.as_ref().map_or(context, Expansion::batch);
        self.writer.write_chunk(written, out)
    }
}
