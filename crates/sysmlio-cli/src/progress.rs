//! Progress on standard error, for work that takes a while on a terminal.

use std::io::{self, IsTerminal, Read};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use sysmlio::printable;

/// Quicker work shows nothing.
const DELAY: Duration = Duration::from_millis(200);

/// Disappears when it is dropped.
pub struct Progress {
    name: String,
    template: &'static str,
    total: Option<u64>,
    /// When to appear, if ever.
    due: Option<Instant>,
    bar: Option<ProgressBar>,
}

impl Progress {
    pub fn of_bytes(name: &str, total: Option<u64>) -> Self {
        let template = if total.is_some() {
            "{prefix} {wide_bar} {bytes}/{total_bytes}"
        } else {
            "{spinner} {prefix} {bytes}"
        };
        Self::new(name, template, total)
    }

    /// `template` is indicatif's, where `{prefix}` is the name.
    pub fn new(name: &str, template: &'static str, total: Option<u64>) -> Self {
        let due = io::stderr().is_terminal().then(|| Instant::now() + DELAY);
        Self {
            name: printable(name).to_string(),
            template,
            total,
            due,
            bar: None,
        }
    }

    pub fn set(&mut self, position: u64) {
        if self.due.take_if(|due| *due <= Instant::now()).is_some() {
            let style = ProgressStyle::with_template(self.template)
                .unwrap_or_else(|_| ProgressStyle::default_spinner());
            let bar = self
                .total
                .map_or_else(ProgressBar::no_length, ProgressBar::new);
            self.bar = Some(bar.with_style(style).with_prefix(self.name.clone()));
        }
        self.bar.iter().for_each(|bar| bar.set_position(position));
    }

    pub fn watch<R: Read>(self, reader: R) -> impl Read {
        Watched {
            reader,
            progress: self,
            position: 0,
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
    }
}

struct Watched<R> {
    reader: R,
    progress: Progress,
    position: u64,
}

impl<R: Read> Read for Watched<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.reader.read(buffer)?;
        self.position += length as u64;
        self.progress.set(self.position);
        Ok(length)
    }
}
