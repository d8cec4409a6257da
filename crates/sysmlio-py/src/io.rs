//! Readers and writers for use while the GIL is released.
//!
//! Invariant: Ctrl-C can stop each of them. An exception of Python's travels through the library
//! inside an `io::Error`, and [`crate::error`] takes it out again.

use std::io::{self, Read, Write};
use std::time::{Duration, Instant};

use crate::exit;

/// How often to check for signals. A check takes the GIL, which can mean waiting for another
/// thread.
pub const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

fn handle_signals() -> io::Result<()> {
    exit::handle_signals().map_err(io::Error::other)
}

/// A reader or writer that Ctrl-C stops.
pub struct Interruptible<T> {
    inner: T,
    interval: Duration,
    last_check: Instant,
}

impl<T> Interruptible<T> {
    pub fn new(inner: T) -> Self {
        Self {
            inner,
            interval: SIGNAL_INTERVAL,
            last_check: Instant::now(),
        }
    }

    /// Checks before every step. This is for a pipe, which could otherwise block for ever while a
    /// signal is pending.
    pub fn always_checking(inner: T) -> Self {
        Self {
            interval: Duration::ZERO,
            ..Self::new(inner)
        }
    }

    /// Runs `step` on the inner value, after handling signals if a check is due.
    pub fn step<R>(&mut self, step: impl FnOnce(&mut T) -> io::Result<R>) -> io::Result<R> {
        if self.last_check.elapsed() >= self.interval {
            handle_signals()?;
            self.last_check = Instant::now();
        }
        match step(&mut self.inner) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {
                handle_signals()?;
                Err(error)
            }
            result => result,
        }
    }
}

impl<R: Read> Read for Interruptible<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.step(|inner| inner.read(buffer))
    }
}

impl<W: Write> Write for Interruptible<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.step(|inner| inner.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush()
    }
}
