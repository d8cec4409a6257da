//! Reading on one thread while parsing on another gives the same result as a single thread, and
//! neither thread is left waiting after an error.

use std::io::{self, Read};

use sysmlio::{ErrorKind, Loader, ReadOptions};
use sysmlio_shapes::Shape;

use crate::support::*;

fn large_input() -> Vec<u8> {
    Shape::of_export("", EXAMPLE).unwrap().of_size(5 << 20)
}

fn read_with(threads: usize, reader: impl Read) -> Result<sysmlio::Model, sysmlio::Error> {
    let mut loader = Loader::with_options(ReadOptions::default().threads(threads));
    loader.read(reader).and_then(|()| loader.finish())
}

/// A reader that calls `script` with the number of the call, from 1, and the buffer.
fn scripted(script: impl FnMut(usize, &mut [u8]) -> io::Result<usize>) -> impl Read {
    ScriptedReader { calls: 0, script }
}

struct ScriptedReader<F> {
    calls: usize,
    script: F,
}

impl<F: FnMut(usize, &mut [u8]) -> io::Result<usize>> Read for ScriptedReader<F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.calls += 1;
        (self.script)(self.calls, buffer)
    }
}

fn failing() -> impl Read {
    scripted(|_, _| Err(io::Error::other("the disk broke")))
}

#[test]
fn two_threads_give_the_model_and_the_errors_of_one() {
    let plain = large_input();
    let mut broken = plain.clone();
    broken[4 << 20] = 0;
    let mut damaged = gzip(&plain);
    let middle = damaged.len() * 3 / 4;
    damaged[middle..][..64].fill(0xff);
    let zipped = gzip(&plain);
    let packed = packed(&load(
        Shape::of_export("", EXAMPLE).unwrap().with_copies(150),
    ));
    let cut = [plain[..3 << 20].to_vec(), zipped[..middle].to_vec()];
    // The first four inputs are sound.
    let inputs = [
        plain,
        zipped,
        gzip(&packed),
        packed,
        gzip(&broken),
        broken,
        damaged,
    ]
    .into_iter()
    .chain(cut);
    for (index, input) in inputs.enumerate() {
        let [on_one_thread, on_two_threads] =
            [1, 2].map(|threads| read_with(threads, &input[..]).map(|model| text(&model)));
        assert_eq!(on_one_thread.is_ok(), index < 4, "input {index}");
        assert!(
            format!("{on_one_thread:?}") == format!("{on_two_threads:?}"),
            "input {index}: {:?}, {:?}",
            on_one_thread.err(),
            on_two_threads.err()
        );
    }
}

#[test]
fn short_reads_now_and_then_lose_nothing() {
    let input = Shape::of_export("", EXAMPLE).unwrap().of_size(9 << 20);
    let mut rest = &input[..];
    let uneven = scripted(|call, buffer| match call % 19 {
        0 => rest.read(&mut buffer[..777]),
        5 => Err(io::ErrorKind::Interrupted.into()),
        _ => rest.read(buffer),
    });
    assert!(text(&read_with(2, uneven).unwrap()) == text(&load(&input)));
}

#[test]
fn a_failed_read_stops_the_parser_but_comes_after_an_earlier_fault() {
    for encode in [<[u8]>::to_vec, gzip] {
        let mut input = large_input();
        let start = |input: &[u8]| {
            let encoded = encode(input);
            // A whole number of reads of 128 KiB, so that the failure comes while both threads run.
            encoded[..encoded.len() >> 17 << 17].to_vec()
        };
        let error = read_with(2, start(&input).chain(failing())).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Io);
        assert_eq!(error.message(), "the disk broke");
        input[3 << 20] = 0;
        let error = read_with(2, start(&input).chain(failing())).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Syntax);
        assert_eq!(error.offset(), Some(3 << 20));
    }
}

#[test]
fn a_fault_stops_an_endless_reader_and_is_not_held_up_by_a_stalled_one() {
    let input = large_input();
    let endless = input[..3 << 20].chain(io::repeat(0));
    assert_eq!(read_with(2, endless).unwrap_err().offset(), Some(3 << 20));

    let broken = [&input[..3 << 20], &[0; 5000]].concat();
    let stalled = scripted(|_, _| panic!("this read would have waited for ever"));
    assert_eq!(
        read_with(2, broken.chain(stalled)).unwrap_err().offset(),
        Some(3 << 20)
    );
}
