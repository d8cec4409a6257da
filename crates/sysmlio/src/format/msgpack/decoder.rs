//! Walks the sections of a MessagePack input.

use std::ops::Range;

use super::layout::{Layout, Layouts};
use super::map_reader::MapReader;
use super::row_reader::{self, RowReader, RowShapes};
use super::wire::{Cursor, Token, invalid};
use super::{PARTS, Part, sections};
use crate::base::Stop;
use crate::base::json_text::Tape;
use crate::base::simd::{self, Kernel, Task};
use crate::store::Intake;
use crate::store::{Locality, Row};
use crate::{Error, ErrorKind, FindingKind, Record, RecordKind};

/// How far ahead the input is asked for.
const LOOK_AHEAD: usize = 2048;

#[derive(Default)]
enum State {
    #[default]
    Start,
    /// Between two items of the payload.
    Between,
    Rows(Box<RowReader>),
    Part(Part),
}

#[derive(Default)]
pub(crate) struct MessagePackDecoder {
    state: State,
    /// Items of the payload, and of the open array in it, that are still to come.
    payload_left: u32,
    left: u32,
    parts_seen: usize,
    offset: u64,
    /// A model takes the rows once their order is known.
    waiting: Vec<Row>,
    /// For each section that has begun, which of `waiting` it has yet to give.
    sections: Vec<Range<usize>>,
    layouts: Layouts,
    /// For the elements that have no section.
    maps: MapReader,
}

impl MessagePackDecoder {
    /// Consumes whole rows and items, and returns how many bytes they took.
    pub fn parse(
        &mut self,
        intake: &mut Intake,
        row_shapes: &mut RowShapes,
        bytes: &[u8],
        is_last: bool,
    ) -> Result<usize, Error> {
        let expected = if intake.is_stream() {
            0
        } else {
            intake.dataset.store.rows.capacity() - intake.dataset.store.rows.len()
        };
        self.waiting.try_reserve(
            expected
                .saturating_sub(self.waiting.len())
                .max(bytes.len() / 24),
        )?;
        let mut at = 0;
        let stop = simd::dispatch(
            intake.options.scalar,
            Steps {
                decoder: self,
                intake,
                row_shapes,
                bytes,
                at: &mut at,
            },
        );
        let item = self.offset + at as u64;
        self.offset = item;
        match stop {
            Stop::Failed(error) => Err(error.shifted(item)),
            Stop::Incomplete if bytes.len() - at > intake.options.limits.element_bytes => {
                Err(intake.too_large().at(item))
            }
            Stop::Incomplete if !is_last => Ok(at),
            Stop::Incomplete if self.is_complete() => self
                .end(intake)
                .map(|()| at)
                .map_err(|error| error.at(item)),
            Stop::Incomplete => {
                let message = "the MessagePack ends too early; the file may be cut off";
                Err(Error::new(ErrorKind::Truncated, message).at(item + (bytes.len() - at) as u64))
            }
        }
    }

    fn is_complete(&self) -> bool {
        !matches!(self.state, State::Start) && self.payload_left == 0 && self.left == 0
    }

    fn end(&mut self, intake: &mut Intake) -> Result<(), Error> {
        if self.parts_seen == 0 {
            intake.dataset.store.rows.try_reserve(self.waiting.len())?;
            self.waiting
                .iter()
                .for_each(|&row| intake.place(row, false));
        } else if self.parts_seen < PARTS.len() || self.sections.iter().any(|rows| !rows.is_empty())
        {
            return Err(Error::new(
                ErrorKind::Syntax,
                "this is no valid MessagePack model: its order leaves rows out",
            ));
        }
        Ok(())
    }

    /// Hands the deferred rows to a stream, or lets them wait for their order.
    #[inline(always)]
    fn deliver<K: Kernel>(&mut self, kernel: K, intake: &mut Intake) {
        if intake.is_stream() {
            intake.place_deferred(kernel);
        } else if let Some(section) = self.sections.last_mut() {
            kernel.out_of_line(
                #[inline(always)]
                || {
                    self.waiting.extend(
                        intake
                            .deferred
                            .resolve(kernel, &mut intake.dataset.store, Locality::Scattered)
                            .map(|(row, _)| row),
                    )
                },
            );
            section.end = self.waiting.len();
        }
    }

    /// Consumes anything but a row of a metaclass. Nothing changes unless it is whole.
    #[inline(never)]
    fn step(&mut self, cursor: &mut Cursor, intake: &mut Intake) -> Result<(), Stop> {
        match self.state {
            State::Start => self.start(cursor),
            State::Part(part) if self.left > 0 => {
                self.part_item(part, cursor, intake)?;
                self.left -= 1;
                Ok(())
            }
            _ if self.payload_left == 0 && cursor.rest().is_empty() => Err(Stop::Incomplete),
            _ if self.payload_left == 0 => Err(invalid(0, "more bytes follow its end")),
            _ => {
                self.next_item(cursor, intake)?;
                self.payload_left -= 1;
                Ok(())
            }
        }
    }

    fn start(&mut self, cursor: &mut Cursor) -> Result<(), Stop> {
        let length = cursor.array("an array")?;
        if (length as usize) < sections().len()
            || !matches!(cursor.token()?, Token::Extension(0xff, _))
        {
            let message = "this MessagePack is no SysML v2 model: expected a timestamp and an array for each metaclass";
            return Err(Error::new(ErrorKind::NotAModel, message).at(0).into());
        }
        // SysML2.NET 0.20.0 does not count the timestamp.
        self.payload_left = (length - 1).max(sections().len() as u32);
        self.state = State::Between;
        Ok(())
    }

    fn next_item(&mut self, cursor: &mut Cursor, intake: &mut Intake) -> Result<(), Stop> {
        let no_rows = self.waiting.len()..self.waiting.len();
        if let Some(&class) = sections().get(self.sections.len()) {
            self.left = cursor.array("the rows of a metaclass")?;
            intake.check_claim(self.left.into())?;
            self.state = State::Rows(Box::new(RowReader::new(class)));
            self.sections.push(no_rows);
        } else if let Some(length) = cursor.extension()? {
            let is_next = |name| {
                PARTS
                    .get(self.parts_seen)
                    .filter(|(_, own)| *own == name && length > 0)
            };
            let pick = |token| {
                if let Token::Text(name) = token {
                    is_next(name)
                } else {
                    None
                }
            };
            let &(part, _) = cursor.expect("the next extension item", pick)?;
            self.sections
                .extend((part == Part::Elements).then_some(no_rows));
            (self.state, self.left) = (State::Part(part), length - 1);
            self.parts_seen += 1;
        } else {
            cursor.skip(1)?;
            intake
                .dataset
                .log
                .note(FindingKind::ForeignItem, None, None, None);
        }
        Ok(())
    }

    fn part_item(
        &mut self,
        part: Part,
        cursor: &mut Cursor,
        intake: &mut Intake,
    ) -> Result<(), Stop> {
        match part {
            Part::Elements => {
                let row = row_reader::read_map(&mut self.maps, cursor, intake)?;
                intake.count_one()?;
                intake.deferred.end_row(row, false);
                Ok(())
            }
            Part::Records => {
                cursor.expect("a record", |token| {
                    matches!(token, Token::Array(2)).then_some(())
                })?;
                let (kind, json) = (cursor.text("a record's type")?, cursor.text("a record")?);
                let is_object =
                    json.starts_with('{') && Tape::default().compact(json.as_bytes()).is_some();
                let kind = RecordKind::from_name(kind)
                    .filter(|_| is_object)
                    .ok_or_else(|| invalid(0, "expected a record"))?;
                Ok(intake.add_record(Record::new(kind, json.into()))?)
            }
            Part::Layouts | Part::Order if intake.is_stream() => cursor.skip(1),
            Part::Layouts => Layout::read(cursor, &mut intake.dataset.store)
                .map(|layout| self.layouts.layouts.push(layout)),
            Part::Order => {
                let pick = |token| {
                    if let Token::Binary(block) = token {
                        Some(block)
                    } else {
                        None
                    }
                };
                self.place_rows(cursor.expect("a block of the order", pick)?, intake)
            }
        }
    }

    /// Each number names a layout, and so the section whose next row comes next.
    fn place_rows(&mut self, block: &[u8], intake: &mut Intake) -> Result<(), Stop> {
        intake
            .dataset
            .store
            .rows
            .try_reserve(block.len())
            .map_err(Error::from)?;
        let (mut layout, mut shift) = (0usize, 0);
        for &byte in block {
            layout |= usize::from(byte & 0x7f) << shift;
            if byte >= 0x80 && shift < 28 {
                shift += 7;
                continue;
            }
            let index = self
                .layouts
                .layouts
                .get(layout)
                .and_then(|own| self.sections.get_mut(own.section)?.next());
            let row = self.waiting
                [index.ok_or_else(|| invalid(0, "its order names a row that is not there"))?];
            let row = self.layouts.apply(intake, row, layout)?;
            intake.place(row, false);
            (layout, shift) = (0, 0);
        }
        Ok(())
    }
}

/// Steps until the bytes run out or fail. An error's offset counts from `at`.
struct Steps<'a> {
    decoder: &'a mut MessagePackDecoder,
    intake: &'a mut Intake,
    row_shapes: &'a mut RowShapes,
    bytes: &'a [u8],
    at: &'a mut usize,
}

impl Task for Steps<'_> {
    type Output = Stop;

    #[inline(always)]
    fn run<K: Kernel>(self, kernel: K) -> Stop {
        let Self {
            decoder,
            intake,
            row_shapes,
            bytes,
            at,
        } = self;
        if intake.is_stream() {
            decoder.maps = MapReader::default();
            if let State::Rows(reader) = &mut decoder.state {
                reader.forget_store();
            }
        }
        loop {
            let rest = &bytes[*at..];
            let stepped = match &mut decoder.state {
                State::Rows(reader) if decoder.left > 0 => {
                    let row_shapes = &mut *row_shapes;
                    let (intake, left, at) = (&mut *intake, &mut decoder.left, &mut *at);
                    kernel.out_of_line(
                        #[inline(always)]
                        move || read_rows(kernel, reader, intake, row_shapes, rest, left, at),
                    )
                }
                _ => whole_or_nothing(intake, rest, |cursor, intake| decoder.step(cursor, intake))
                    .map(|length| *at += length),
            };
            if stepped.is_err() || decoder.left == 0 || intake.deferred.is_full() {
                decoder.deliver(kernel, intake);
            }
            if let Err(stop) = stepped {
                return stop;
            }
        }
    }
}

/// Reads rows until none is `left` or a batch is full, and adds their length to `at`.
#[inline(always)]
fn read_rows<K: Kernel>(
    kernel: K,
    reader: &mut RowReader,
    intake: &mut Intake,
    row_shapes: &mut RowShapes,
    mut bytes: &[u8],
    left: &mut u32,
    at: &mut usize,
) -> Result<(), Stop> {
    while *left > 0 && !intake.deferred.is_full() {
        kernel.prefetch(bytes.as_ptr().wrapping_add(LOOK_AHEAD));
        let length = whole_or_nothing(
            intake,
            bytes,
            #[inline(always)]
            |cursor, intake| reader.read(kernel, cursor, intake, row_shapes),
        )?;
        (bytes, *at, *left) = (&bytes[length..], *at + length, *left - 1);
    }
    Ok(())
}

/// Lets `read` take one row or item from `bytes`, and returns its length. If that fails, its values are taken back.
#[inline(always)]
fn whole_or_nothing(
    intake: &mut Intake,
    bytes: &[u8],
    read: impl FnOnce(&mut Cursor, &mut Intake) -> Result<(), Stop>,
) -> Result<usize, Stop> {
    let mut cursor = Cursor {
        bytes: &bytes[..bytes.len().min(intake.options.limits.element_bytes)],
        at: 0,
    };
    let mark = intake.dataset.store.mark();
    if let Err(stop) = read(&mut cursor, intake) {
        intake.dataset.store.rewind(mark);
        intake.deferred.abandon_row();
        return Err(stop);
    }
    Ok(cursor.at)
}
