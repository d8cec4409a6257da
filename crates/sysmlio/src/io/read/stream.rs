//! Reads element by element, in constant memory.
//!
//! A stream is an ordinary load whose store is cleared after each chunk. The elements of one chunk
//! are a *batch*.
//!
//! Invariant: no id leads to an element of a batch. So what a stream shows does not depend on where
//! its chunks end.

use std::fmt;
use std::io::Read;
use std::ops::Range;

use super::Destination;
use super::buffer::{Buffer, READ_SIZE};
use super::input::Input;
use crate::store::{Dataset, Store};
use crate::{Element, Error, ErrorKind, Finding, Model, ReadOptions, Record};

/// When an input has made this many bytes of shapes, keys and patterns, they are forgotten and
/// learned anew.
const MAX_SHAPE_BYTES: usize = 2 << 20;

/// A push decoder that hands over each element and forgets it.
///
/// Its elements stand alone: references give ids and resolve to nothing, so derived values that the
/// input does not supply are not available. Repeated ids are not merged, and deletions count as
/// warnings. So does a commit that does not follow the one before it. Text, SysON's storage and archives are
/// kept whole, and give all their elements at their end. XMI gives each element after those that it owns.
///
/// ```
/// let mut names = Vec::new();
/// let mut decoder = sysmlio::Decoder::new();
/// for chunk in br#"[{"@type": "Package", "@id": "p"}]"#.chunks(7) {
///     decoder.push(chunk, |element| names.push(element.class_name().to_owned()))?;
/// }
/// decoder.finish(|element| names.push(element.class_name().to_owned()))?;
/// assert_eq!(names, ["Package"]);
/// # Ok::<(), sysmlio::Error>(())
/// ```
pub struct Decoder {
    /// The latest elements. While a chunk is being read, its dataset is lent to `destination`.
    batch: Model,
    destination: Destination,
    input: Input,
    /// Whether the input has ended or failed.
    is_closed: bool,
}

impl Default for Decoder {
    fn default() -> Self {
        Self::new()
    }
}

impl Decoder {
    /// A decoder with the default options.
    pub fn new() -> Self {
        Self::with_options(ReadOptions::default())
    }

    /// A decoder with these options.
    pub fn with_options(options: ReadOptions) -> Self {
        let mut batch = Dataset::new(options.seed);
        batch.is_stream = true;
        Self {
            batch: Model::from_dataset(batch),
            destination: Destination::new(Dataset::new(options.seed), &options),
            input: Input::default(),
            is_closed: false,
        }
    }

    /// Takes the next chunk, and calls `each` for the elements that it completes.
    pub fn push(
        &mut self,
        mut chunk: &[u8],
        mut each: impl FnMut(Element<'_>),
    ) -> Result<(), Error> {
        while !chunk.is_empty() {
            chunk = &chunk[self.push_some(chunk, &mut each)?..];
        }
        Ok(())
    }

    /// Takes part of `chunk` and returns its length. One call does a bounded amount of work even
    /// behind gzip, and all the elements that it gives have one [model](Element::model).
    pub fn push_some(
        &mut self,
        chunk: &[u8],
        each: impl FnMut(Element<'_>),
    ) -> Result<usize, Error> {
        // The elements before a fault are handed over before its error.
        let consumed = self.next_batch(Some(chunk));
        self.batch.elements().for_each(each);
        consumed
    }

    /// Ends the input, calls `each` for its last elements, and fails if it is incomplete.
    pub fn finish(&mut self, each: impl FnMut(Element<'_>)) -> Result<(), Error> {
        let ended = self.next_batch(None);
        self.batch.elements().for_each(each);
        ended.map(drop)
    }

    /// The warnings so far.
    pub fn warnings(&self) -> Vec<Finding> {
        self.batch.warnings()
    }

    /// The API records so far.
    pub fn records(&self) -> &[Record] {
        self.batch.records()
    }

    /// Replaces the batch with the elements from a part of `chunk`, and returns the length of that
    /// part. Without a chunk, it ends the input.
    fn next_batch(&mut self, chunk: Option<&[u8]>) -> Result<usize, Error> {
        self.swap_datasets();
        let consumed = self.read_batch(chunk);
        self.swap_datasets();
        consumed
    }

    /// Lends the batch's dataset to the destination, or takes it back. This begins a new revision
    /// of the batch, so that nothing which was worked out for the last elements is applied to the
    /// next.
    fn swap_datasets(&mut self) {
        std::mem::swap(
            self.batch.context_mut().dataset_mut(),
            &mut self.destination.intake.dataset,
        );
    }

    fn read_batch(&mut self, chunk: Option<&[u8]>) -> Result<usize, Error> {
        let batch = &mut self.destination.intake.dataset;
        batch.clear_batch();
        if batch.store.shapes.size() + batch.store.ids.decorations.pattern_size() > MAX_SHAPE_BYTES
        {
            batch.store = Store::new(batch.store.seed());
            self.destination.memory.forget();
        }
        if self.is_closed {
            return Err(Error::new(ErrorKind::Io, "this stream has ended or failed"));
        }
        let result = match chunk {
            Some(chunk) => self
                .input
                .feed(&mut self.destination, &chunk[..chunk.len().min(READ_SIZE)]),
            None => self.end_input().map(|()| 0),
        };
        self.is_closed = chunk.is_none() || result.is_err();
        result
    }

    fn end_input(&mut self) -> Result<(), Error> {
        self.input.end(&mut self.destination)?;
        self.destination.end_inputs()?;
        #[cfg(feature = "text")]
        if !self.destination.memory.text.is_empty() {
            let intake = &mut self.destination.intake;
            let context = crate::semantics::Context::new(intake.dataset.clone());
            intake.dataset = self
                .destination
                .memory
                .text
                .finish(context, intake.options)?;
        }
        Ok(())
    }
}

/// The elements of a reader, one at a time. They stand alone, like those of a [`Decoder`].
///
/// ```
/// use sysmlio::prelude::*;
///
/// let json = br#"[{"@type": "PartUsage", "@id": "a", "declaredName": "rotor"}]"#;
/// let mut stream = sysmlio::Stream::new(&json[..]);
/// while let Some(element) = stream.next_element()? {
///     assert_eq!(element.declared_name(), Some("rotor"));
/// }
/// # Ok::<(), sysmlio::Error>(())
/// ```
pub struct Stream<R> {
    reader: R,
    decoder: Decoder,
    buffer: Buffer,
    /// The part of `buffer` that the decoder has not taken yet.
    unread: Range<usize>,
    /// The index of the next element in the batch.
    next: usize,
    /// What ends the stream once the batch is handed over.
    ending: Option<Result<(), Error>>,
}

impl<R: Read> Stream<R> {
    /// A stream with the default options.
    pub fn new(reader: R) -> Self {
        Self::with_options(reader, ReadOptions::default())
    }

    /// A stream with these options.
    pub fn with_options(reader: R, options: ReadOptions) -> Self {
        let decoder = Decoder::with_options(options);
        Self {
            reader,
            decoder,
            buffer: Buffer::new(),
            unread: 0..0,
            next: 0,
            ending: None,
        }
    }

    /// The next element, which lives until the next call. All elements before a fault come before
    /// its error.
    pub fn next_element(&mut self) -> Result<Option<Element<'_>>, Error> {
        while self.next >= self.decoder.batch.len() {
            match self.ending.take() {
                Some(Ok(())) => {
                    self.ending = Some(Ok(()));
                    return Ok(None);
                }
                Some(Err(error)) => return Err(error),
                None => self.advance()?,
            }
        }
        self.next += 1;
        Ok(self.decoder.batch.at(self.next - 1))
    }

    /// Reads the next batch. A fault in the data waits in `ending` until that batch has been handed
    /// over.
    fn advance(&mut self) -> Result<(), Error> {
        if self.unread.is_empty() {
            self.unread = 0..self.buffer.fill(&mut self.reader)?.len();
        }
        let chunk =
            Some(&self.buffer.filled()[self.unread.clone()]).filter(|chunk| !chunk.is_empty());
        self.next = 0;
        match self.decoder.next_batch(chunk) {
            Ok(consumed) if chunk.is_some() => self.unread.start += consumed,
            ended => self.ending = Some(ended.map(drop)),
        }
        Ok(())
    }

    /// The warnings so far.
    pub fn warnings(&self) -> Vec<Finding> {
        self.decoder.warnings()
    }

    /// The API records so far.
    pub fn records(&self) -> &[Record] {
        self.decoder.records()
    }
}

impl fmt::Debug for Decoder {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Decoder")
            .field("is_closed", &self.is_closed)
            .finish_non_exhaustive()
    }
}

impl<R> fmt::Debug for Stream<R> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Stream")
            .field("decoder", &self.decoder)
            .finish_non_exhaustive()
    }
}
