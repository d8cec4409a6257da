//! Walks the payload of an input, whose bytes may arrive in chunks of any size.
//!
//! A stream is given each row as it comes. For a model the rows *wait*, since the file groups them
//! by metaclass and gives their order only in its last appendix. A file without appendices, such as
//! SysML2.NET writes, keeps the order of its sections.
//!
//! Invariants: each step consumes one complete row, value or header, or else takes back what it has
//! stored, so that it can be tried again with more bytes. No row is still deferred when the next
//! item of the payload begins, so the waiting rows of a section lie together.

use std::ops::Range;

use super::layout::{Layout, LayoutTable};
use super::map_reader::MapReader;
use super::row_reader::{self, RowReader, RowShapes};
use super::wire::{self, Cursor, Token, invalid};
use super::{Appendix, ext, leb128, section_classes};
use crate::base::Stop;
use crate::base::json_text::Tape;
use crate::base::simd::{self, Kernel, Task};
use crate::store::{Intake, Locality, Origin, Row};
use crate::{Error, ErrorKind, FindingKind, Record, RecordKind};

/// How many bytes ahead of the present row the input is prefetched.
const PREFETCH_DISTANCE: usize = 2048;
/// A low estimate of a row's size, by which room is reserved for the rows of a chunk.
const SMALL_ROW_BYTES: usize = 24;

/// Where in the payload the decoder is.
#[derive(Default)]
enum State {
    #[default]
    Start,
    AfterTimestamp,
    InSection(Box<RowReader>),
    InAppendix(Appendix),
}

#[derive(Default)]
pub(crate) struct MessagePackDecoder {
    state: State,
    /// How many items of the payload have not begun yet.
    items_left: u32,
    /// How many rows or values of the present section or appendix are still to come.
    values_left: u32,
    appendices_begun: usize,
    /// How many bytes of the input have been consumed.
    offset: u64,
    /// The rows of a model, in the order of the file.
    waiting_rows: Vec<Row>,
    /// For each section that has begun, the range of `waiting_rows` that has not been placed yet.
    unplaced_by_section: Vec<Range<usize>>,
    layouts: LayoutTable,
    /// Reads the elements of [`Appendix::Elements`].
    map_reader: MapReader,
}

impl MessagePackDecoder {
    /// Consumes the complete rows and values that `bytes` begin with, and returns how many bytes
    /// they took. `is_last` says that the input ends after `bytes`.
    pub fn parse(
        &mut self,
        intake: &mut Intake,
        row_shapes: &mut RowShapes,
        bytes: &[u8],
        is_last: bool,
    ) -> Result<usize, Error> {
        self.reserve_rows(intake, bytes.len())?;
        let mut consumed = 0;
        let stop = simd::dispatch(
            intake.options.scalar,
            ReadChunk {
                decoder: self,
                intake,
                row_shapes,
                bytes,
                consumed: &mut consumed,
            },
        );
        self.offset += consumed as u64;
        intake.waiting_rows = self.unplaced_by_section.iter().map(Range::len).sum();
        let offset = self.offset;
        let unconsumed = bytes.len() - consumed;
        match stop {
            Stop::Failed(error) => Err(error.shifted(offset)),
            Stop::Incomplete if unconsumed > intake.options.limits.element_bytes => {
                Err(intake.too_large().at(offset))
            }
            Stop::Incomplete if !is_last => Ok(consumed),
            Stop::Incomplete if self.is_complete() => {
                self.finish(intake).map_err(|error| error.at(offset))?;
                Ok(consumed)
            }
            Stop::Incomplete => {
                let message = "the MessagePack data ends too early; the file may be cut off";
                Err(Error::new(ErrorKind::Truncated, message).at(offset + unconsumed as u64))
            }
        }
    }

    /// Makes room for as many waiting rows as the store expects, or as the chunk may hold.
    fn reserve_rows(&mut self, intake: &Intake, chunk_bytes: usize) -> Result<(), Error> {
        let store_rows = &intake.dataset.store.rows;
        let expected_in_all = if intake.is_stream() {
            0
        } else {
            store_rows.capacity() - store_rows.len()
        };
        let still_expected = expected_in_all.saturating_sub(self.waiting_rows.len());
        let additional = still_expected.max(chunk_bytes / SMALL_ROW_BYTES);
        Ok(self.waiting_rows.try_reserve(additional)?)
    }

    fn is_complete(&self) -> bool {
        !matches!(self.state, State::Start) && self.items_left == 0 && self.values_left == 0
    }

    /// Places the rows of a file that has no appendices, or checks that its order has placed all.
    fn finish(&mut self, intake: &mut Intake) -> Result<(), Error> {
        intake.waiting_rows = 0;
        if self.appendices_begun == 0 {
            let store = &mut intake.dataset.store;
            store.rows.try_reserve(self.waiting_rows.len())?;
            for &row in &self.waiting_rows {
                intake.place(row, Origin::Plain);
            }
            return Ok(());
        }
        let lacks_appendix = self.appendices_begun < Appendix::ALL.len();
        if lacks_appendix || self.unplaced_by_section.iter().any(|rows| !rows.is_empty()) {
            return Err(wire::syntax_error(
                "the order of its elements is missing or incomplete",
            ));
        }
        Ok(())
    }

    /// Resolves the deferred rows, and hands them to a stream or adds them to the waiting ones.
    #[inline(always)]
    fn deliver_deferred<K: Kernel>(&mut self, kernel: K, intake: &mut Intake) {
        if intake.is_stream() {
            intake.place_deferred(kernel);
        } else if let Some(unplaced) = self.unplaced_by_section.last_mut() {
            kernel.out_of_line(
                #[inline(always)]
                || {
                    let store = &mut intake.dataset.store;
                    let resolved = intake.deferred.resolve(kernel, store, Locality::Scattered);
                    self.waiting_rows.extend(resolved.map(|(row, _)| row));
                },
            );
            unplaced.end = self.waiting_rows.len();
        }
    }

    /// Consumes the next header or value. The rows of a section go through [`read_rows`] instead.
    #[inline(never)]
    fn step(&mut self, cursor: &mut Cursor, intake: &mut Intake) -> Result<(), Stop> {
        match self.state {
            State::Start => self.begin_payload(cursor),
            State::InAppendix(appendix) if self.values_left > 0 => {
                self.read_appendix_value(appendix, cursor, intake)?;
                self.values_left -= 1;
                Ok(())
            }
            _ if self.items_left == 0 && cursor.rest().is_empty() => Err(Stop::Incomplete),
            _ if self.items_left == 0 => Err(invalid(0, "there are more bytes after its end")),
            _ => {
                self.begin_item(cursor, intake)?;
                self.items_left -= 1;
                Ok(())
            }
        }
    }

    /// Reads the payload's header and the timestamp.
    fn begin_payload(&mut self, cursor: &mut Cursor) -> Result<(), Stop> {
        let length = cursor.array("an array")?;
        let section_count = section_classes().len() as u32;
        if length < section_count || !matches!(cursor.token()?, Token::Ext(ext::TIMESTAMP, _)) {
            let message = "this MessagePack data is not a SysML v2 model: expected a timestamp and \
                           an array for each metaclass";
            return Err(Error::new(ErrorKind::NotAModel, message).at(0).into());
        }
        // SysML2.NET 0.20.0 does not count the timestamp, so its length is one too small.
        self.items_left = (length - 1).max(section_count);
        self.state = State::AfterTimestamp;
        Ok(())
    }

    /// Reads the header of the next section or appendix, or skips another writer's item.
    fn begin_item(&mut self, cursor: &mut Cursor, intake: &mut Intake) -> Result<(), Stop> {
        debug_assert!(intake.deferred.is_empty());
        if let Some(&class) = section_classes().get(self.unplaced_by_section.len()) {
            self.values_left = cursor.array("the rows of a metaclass")?;
            intake.check_claim(self.values_left.into())?;
            self.state = State::InSection(Box::new(RowReader::new(class)));
            self.add_section();
        } else if let Some(value_count) = cursor.extension_item()? {
            self.begin_appendix(cursor, value_count)?;
        } else {
            cursor.skip_value()?;
            let log = &mut intake.dataset.log;
            log.note(FindingKind::ForeignItem, None, None, None);
        }
        Ok(())
    }

    /// Reads the name of an appendix, which is the first of its `value_count` values.
    fn begin_appendix(&mut self, cursor: &mut Cursor, value_count: u32) -> Result<(), Stop> {
        let due = Appendix::ALL.get(self.appendices_begun);
        let appendix = cursor.expect("the name of the next appendix", |token| {
            let &due = due?;
            match token {
                Token::Text(name) if name == due.name() && value_count > 0 => Some(due),
                _ => None,
            }
        })?;
        if appendix == Appendix::Elements {
            self.add_section();
        }
        self.state = State::InAppendix(appendix);
        self.values_left = value_count - 1;
        self.appendices_begun += 1;
        Ok(())
    }

    /// Makes the rows that are delivered from now on belong to a new section.
    fn add_section(&mut self) {
        debug_assert!(self.unplaced_by_section.len() <= section_classes().len());
        let first_row = self.waiting_rows.len();
        self.unplaced_by_section.push(first_row..first_row);
    }

    fn read_appendix_value(
        &mut self,
        appendix: Appendix,
        cursor: &mut Cursor,
        intake: &mut Intake,
    ) -> Result<(), Stop> {
        match appendix {
            Appendix::Elements => {
                let row = row_reader::read_element_map(&mut self.map_reader, cursor, intake)?;
                intake.count_one()?;
                intake.deferred.end_row(row, Origin::Plain);
            }
            Appendix::Records => intake.add_record(read_record(cursor)?)?,
            // A stream has handed its rows over already.
            Appendix::Layouts | Appendix::Order if intake.is_stream() => cursor.skip_value()?,
            Appendix::Layouts => {
                let layout = Layout::read(cursor, &mut intake.dataset.store)?;
                self.layouts.push(layout);
            }
            Appendix::Order => {
                let block = cursor.expect("a block of layout numbers", |token| match token {
                    Token::Binary(block) => Some(block),
                    _ => None,
                })?;
                self.place_rows(block, intake)?;
            }
        }
        Ok(())
    }

    /// Adds one waiting row to the model for each layout number in `block`: the next row of that
    /// layout's section, in the shape that the layout gives it.
    fn place_rows(&mut self, block: &[u8], intake: &mut Intake) -> Result<(), Stop> {
        let store = &mut intake.dataset.store;
        store.rows.try_reserve(block.len()).map_err(Error::from)?;
        let mut layout_number = 0;
        let mut shift = 0;
        for &byte in block {
            layout_number |= usize::from(byte & !leb128::CONTINUES) << shift;
            if byte >= leb128::CONTINUES && shift < leb128::MAX_SHIFT {
                shift += leb128::BITS_PER_BYTE;
                continue;
            }
            let Some(index) = self.take_waiting_index(layout_number) else {
                let reason = "the order of its elements names a row that does not exist";
                return Err(invalid(0, reason));
            };
            let row = self.waiting_rows[index];
            let row = self.layouts.apply(intake, row, layout_number)?;
            intake.place(row, Origin::Plain);
            layout_number = 0;
            shift = 0;
        }
        Ok(())
    }

    /// Counts the next row of a layout's section as placed, and returns its index among the waiting
    /// rows.
    #[inline(always)]
    fn take_waiting_index(&mut self, layout_number: usize) -> Option<usize> {
        let section = self.layouts.get(layout_number)?.section;
        self.unplaced_by_section.get_mut(section)?.next()
    }
}

/// Reads one value of [`Appendix::Records`].
fn read_record(cursor: &mut Cursor) -> Result<Record, Stop> {
    cursor.pair("an API record")?;
    let type_name = cursor.text("the type of an API record")?;
    let json = cursor.text("the JSON of an API record")?;
    let is_object = json.starts_with('{') && Tape::default().compact(json.as_bytes()).is_some();
    match RecordKind::from_name(type_name) {
        Some(kind) if is_object => Ok(Record::new(kind, json.into())),
        _ => Err(invalid(
            0,
            "an API record has an unknown type or is not a JSON object",
        )),
    }
}

/// Takes steps until the bytes run out or one fails. An error's offset counts from `consumed`.
struct ReadChunk<'a> {
    decoder: &'a mut MessagePackDecoder,
    intake: &'a mut Intake,
    row_shapes: &'a mut RowShapes,
    bytes: &'a [u8],
    consumed: &'a mut usize,
}

impl Task for ReadChunk<'_> {
    type Output = Stop;

    #[inline(always)]
    fn run<K: Kernel>(self, kernel: K) -> Stop {
        let Self {
            decoder,
            intake,
            row_shapes,
            bytes,
            consumed,
        } = self;
        // A stream may have replaced its store since the last chunk.
        if intake.is_stream() {
            decoder.map_reader = MapReader::default();
            if let State::InSection(reader) = &mut decoder.state {
                reader.forget_store();
            }
        }
        loop {
            let rest = &bytes[*consumed..];
            let outcome = match &mut decoder.state {
                State::InSection(reader) if decoder.values_left > 0 => {
                    // These are borrowed anew so that the closure can take them by value.
                    let row_shapes = &mut *row_shapes;
                    let intake = &mut *intake;
                    let rows_left = &mut decoder.values_left;
                    let consumed = &mut *consumed;
                    kernel.out_of_line(
                        #[inline(always)]
                        move || {
                            read_rows(
                                kernel, reader, intake, row_shapes, rest, rows_left, consumed,
                            )
                        },
                    )
                }
                _ => {
                    let step =
                        |cursor: &mut Cursor, intake: &mut Intake| decoder.step(cursor, intake);
                    match read_or_roll_back(intake, rest, step) {
                        Ok(length) => {
                            *consumed += length;
                            Ok(())
                        }
                        Err(stop) => Err(stop),
                    }
                }
            };
            if outcome.is_err() || decoder.values_left == 0 || intake.deferred.is_full() {
                decoder.deliver_deferred(kernel, intake);
            }
            if let Err(stop) = outcome {
                return stop;
            }
        }
    }
}

/// Reads rows until the section ends or a batch is full, and adds their size to `consumed`.
#[inline(always)]
fn read_rows<K: Kernel>(
    kernel: K,
    reader: &mut RowReader,
    intake: &mut Intake,
    row_shapes: &mut RowShapes,
    mut bytes: &[u8],
    rows_left: &mut u32,
    consumed: &mut usize,
) -> Result<(), Stop> {
    while *rows_left > 0 && !intake.deferred.is_full() {
        kernel.prefetch(bytes.as_ptr().wrapping_add(PREFETCH_DISTANCE));
        let length = read_or_roll_back(
            intake,
            bytes,
            #[inline(always)]
            |cursor, intake| reader.read(kernel, cursor, intake, row_shapes),
        )?;
        bytes = &bytes[length..];
        *consumed += length;
        *rows_left -= 1;
    }
    Ok(())
}

/// Lets `read` take one row, value or header from `bytes`, and returns its size. If `read` stops
/// early, all that it has stored is taken back.
///
/// `read` sees no more bytes than one element may have, so a larger one is never complete.
#[inline(always)]
fn read_or_roll_back(
    intake: &mut Intake,
    bytes: &[u8],
    read: impl FnOnce(&mut Cursor, &mut Intake) -> Result<(), Stop>,
) -> Result<usize, Stop> {
    let mut cursor = Cursor {
        bytes: &bytes[..bytes.len().min(intake.options.limits.element_bytes)],
        offset: 0,
    };
    let mark = intake.dataset.store.mark();
    if let Err(stop) = read(&mut cursor, intake) {
        intake.dataset.store.rewind(mark);
        intake.deferred.abandon_row();
        return Err(stop);
    }
    Ok(cursor.offset)
}
