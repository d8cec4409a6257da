//! Reading beside parsing: the result of one thread, and no side left waiting.

use std::io::{self, Read};

use sysmlio::{ErrorKind, Loader, ReadOptions};
use sysmlio_shapes::Shape;

use crate::support::*;

fn large() -> Vec<u8> {
    Shape::of_export("", EXAMPLE).unwrap().of_size(5 << 20)
}

fn read_with(threads: usize, reader: impl Read) -> Result<sysmlio::Model, sysmlio::Error> {
    let mut loader = Loader::with_options(ReadOptions::default().threads(threads));
    loader.read(reader).and_then(|()| loader.finish())
}

/// A reader that calls `read` with the number of the call and the buffer.
struct Scripted<F>(usize, F);

impl<F: FnMut(usize, &mut [u8]) -> io::Result<usize>> Read for Scripted<F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0 += 1;
        (self.1)(self.0, buffer)
    }
}

fn failing() -> impl Read {
    Scripted(0, |_, _: &mut [u8]| Err(io::Error::other("the disk broke")))
}

#[test]
fn two_threads_give_the_model_and_the_errors_of_one() {
    let plain = large();
    let mut broken = plain.clone();
    broken[4 << 20] = 0;
    let mut damaged = gzip(&plain);
    let middle = damaged.len() * 3 / 4;
    damaged[middle..][..64].fill(0xff);
    let (zipped, packed) = (
        gzip(&plain),
        packed(&load(
            Shape::of_export("", EXAMPLE).unwrap().with_copies(150),
        )),
    );
    let cut = [plain[..3 << 20].to_vec(), zipped[..middle].to_vec()];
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
        let [one, two] =
            [1, 2].map(|threads| read_with(threads, &input[..]).map(|model| text(&model)));
        assert_eq!(one.is_ok(), index < 4, "input {index}");
        assert!(
            format!("{one:?}") == format!("{two:?}"),
            "input {index}: {:?}, {:?}",
            one.err(),
            two.err()
        );
    }
}

#[test]
fn short_reads_now_and_then_lose_nothing() {
    let input = Shape::of_export("", EXAMPLE).unwrap().of_size(9 << 20);
    let mut rest = &input[..];
    let uneven = Scripted(0, |call, buffer: &mut [u8]| match call % 19 {
        0 => rest.read(&mut buffer[..777]),
        5 => Err(io::ErrorKind::Interrupted.into()),
        _ => rest.read(buffer),
    });
    assert!(text(&read_with(2, uneven).unwrap()) == text(&load(&input)));
}

#[test]
fn a_failed_read_stops_the_parser_but_comes_after_an_earlier_fault() {
    for zip in [<[u8]>::to_vec, gzip] {
        let mut input = large();
        let start = |input: &[u8]| {
            let all = zip(input);
            // Whole reads, so that the failure meets the pipeline.
            all[..all.len() >> 17 << 17].to_vec()
        };
        let error = read_with(2, start(&input).chain(failing())).unwrap_err();
        assert_eq!(
            (error.kind(), error.message()),
            (ErrorKind::Io, "the disk broke")
        );
        input[3 << 20] = 0;
        let error = read_with(2, start(&input).chain(failing())).unwrap_err();
        assert_eq!(
            (error.kind(), error.offset()),
            (ErrorKind::Syntax, Some(3 << 20))
        );
    }
}

#[test]
fn a_fault_stops_an_endless_reader_and_is_not_held_up_by_a_stalled_one() {
    let input = large();
    let endless = input[..3 << 20].chain(io::repeat(0));
    assert_eq!(read_with(2, endless).unwrap_err().offset(), Some(3 << 20));

    let broken = [&input[..3 << 20], &[0; 5000]].concat();
    let stalled = Scripted(0, |_, _: &mut [u8]| {
        panic!("this read would have waited for ever")
    });
    assert_eq!(
        read_with(2, broken.chain(stalled)).unwrap_err().offset(),
        Some(3 << 20)
    );
}
