//! Reading and inflating beside parsing.
//!
//! The calling thread keeps the reader, which may not be able to leave it, and hands blocks to a
//! second thread that parses them in order. So the result is that of one thread, errors included.
//!
//! A thread that waits in `read` cannot be told that parsing has failed, and reports that only once
//! the read returns. So by default the pipeline is used only for inputs of known size, and it ends
//! at the first short read, which is the usual sign of a source that is about to wait.

use std::io::Read;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use super::Destination;
use super::buffer::{Buffer, READ_SIZE};
use super::forecast::Forecast;
#[cfg(feature = "gzip")]
use super::gzip::Inflater;
use super::input::Input;
use crate::Error;

/// Waking a thread costs as much as parsing tens of kilobytes, so blocks are long.
const BLOCK_BYTES: usize = 4 * READ_SIZE;
/// One is being filled and one parsed. The others even out their pace.
const BLOCKS: usize = 4;

struct Block {
    buffer: Buffer,
    /// How many bytes of the source it stands for.
    source_bytes: usize,
}

/// The reading side's ends of the two channels.
struct Handover {
    filled: Sender<Block>,
    spare: Receiver<Buffer>,
}

/// Reads up to and including the first short read, and parses all that it has read. Without a
/// second thread to be had, it does nothing.
pub(super) fn run(
    reader: &mut impl Read,
    input: &mut Input,
    destination: &mut Destination,
    forecast: &mut Option<Forecast>,
) -> Result<(), Error> {
    #[cfg(feature = "gzip")]
    let (inflater, input) = input.split_off_gzip();
    thread::scope(|scope| {
        // Buffers go round: filled ones to the parser, and parsed ones back as spares.
        let (filled, to_parse) = mpsc::channel();
        let (parsed, spare) = mpsc::channel();
        for _ in 0..BLOCKS {
            parsed.send(Buffer::with_capacity(BLOCK_BYTES)).ok();
        }
        let parsing = move || parse_blocks(&to_parse, &parsed, input, destination, forecast);
        let Ok(parser) = thread::Builder::new()
            .name("sysmlio-parse".into())
            .spawn_scoped(scope, parsing)
        else {
            return Ok(());
        };
        // Each side stops when the other drops its ends of the channels.
        let handover = Handover { filled, spare };
        #[cfg(feature = "gzip")]
        let reading_result = match inflater {
            Some(inflater) => inflate_blocks(reader, inflater, handover),
            None => read_blocks(reader, handover),
        };
        #[cfg(not(feature = "gzip"))]
        let reading_result = read_blocks(reader, handover);
        // A fault that the parser found lies before any that stopped the reading.
        let parsing_result = parser
            .join()
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        parsing_result.and(reading_result)
    })
}

fn parse_blocks(
    blocks: &Receiver<Block>,
    parsed: &Sender<Buffer>,
    input: &mut Input,
    destination: &mut Destination,
    forecast: &mut Option<Forecast>,
) -> Result<(), Error> {
    for Block {
        buffer,
        source_bytes,
    } in blocks
    {
        input.push(destination, buffer.filled())?;
        if let Some(forecast) = forecast {
            forecast.advance(destination, source_bytes);
        }
        parsed.send(buffer).ok();
    }
    Ok(())
}

fn read_blocks(reader: &mut impl Read, handover: Handover) -> Result<(), Error> {
    while let Ok(mut buffer) = handover.spare.recv() {
        buffer.clear();
        let mut last_read = Ok(READ_SIZE);
        while matches!(last_read, Ok(READ_SIZE)) && buffer.filled().len() < BLOCK_BYTES {
            last_read = buffer.read_more(reader);
        }
        // What came before an error is parsed first, since it may hold an earlier one.
        let source_bytes = buffer.filled().len();
        let parser_has_stopped = handover
            .filled
            .send(Block {
                buffer,
                source_bytes,
            })
            .is_err();
        if last_read? < READ_SIZE || parser_has_stopped {
            break;
        }
    }
    Ok(())
}

#[cfg(feature = "gzip")]
fn inflate_blocks(
    reader: &mut impl Read,
    inflater: &mut Inflater,
    handover: Handover,
) -> Result<(), Error> {
    let mut source = Buffer::new();
    loop {
        let mut compressed = source.fill(reader)?;
        let is_short = compressed.len() < READ_SIZE;
        while !compressed.is_empty() {
            let Ok(mut buffer) = handover.spare.recv() else {
                return Ok(());
            };
            let consumed = inflater.inflate(compressed, BLOCK_BYTES);
            inflater.swap_batch(&mut buffer);
            let source_bytes = *consumed.as_ref().unwrap_or(&0);
            if handover
                .filled
                .send(Block {
                    buffer,
                    source_bytes,
                })
                .is_err()
            {
                return Ok(());
            }
            compressed = &compressed[consumed?..];
        }
        if is_short {
            return Ok(());
        }
    }
}
