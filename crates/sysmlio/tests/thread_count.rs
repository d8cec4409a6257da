//! Counts the process's threads while it reads, so this is a program of its own with a single test.

#![cfg(target_os = "linux")]

use std::io::{self, Read};

use sysmlio::{Loader, ReadOptions};
use sysmlio_shapes::Shape;

fn threads_now() -> usize {
    std::fs::read_dir("/proc/self/task").unwrap().count()
}

struct ThreadCountingReader<'a> {
    input: &'a [u8],
    most_threads: usize,
}

impl Read for ThreadCountingReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.most_threads = self.most_threads.max(threads_now());
        self.input.read(buffer)
    }
}

#[test]
fn only_a_large_input_starts_a_thread_and_only_where_that_is_allowed() {
    let shape = Shape::of_export("", include_bytes!("../../../examples/drone.json")).unwrap();
    let before = threads_now();
    // With 0 threads allowed the loader chooses, and it starts none for a reader of unknown size.
    // The case that starts a thread comes last, since the system may list a thread briefly after
    // its end.
    for (bytes, allowed, started) in [
        (900_000, 2, 0),
        (4_000_000, 1, 0),
        (4_000_000, 0, 0),
        (4_000_000, 2, 1),
    ] {
        let mut reader = ThreadCountingReader {
            input: &shape.of_size(bytes),
            most_threads: 0,
        };
        Loader::with_options(ReadOptions::default().threads(allowed))
            .read(&mut reader)
            .unwrap();
        assert_eq!(
            reader.most_threads - before,
            started,
            "{bytes} bytes, {allowed} threads allowed"
        );
    }
}
