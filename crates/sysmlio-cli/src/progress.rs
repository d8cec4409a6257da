//! A progress line on standard error, for work that takes a while.
//!
//! Invariant: it appears only on a terminal and only after [`DELAY`], and leaves nothing behind.

use std::io::{self, IsTerminal, Read};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use sysmlio::printable;

/// Work that ends sooner than this shows no progress.
const DELAY: Duration = Duration::from_millis(200);

/// One progress line, which disappears when it is dropped.
pub struct Progress {
    name: String,
    template: &'static str,
    total: Option<u64>,
    /// When the bar is to appear. It is `None` once it has, or if there is no terminal.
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

    /// `template` is an indicatif template, in which `{prefix}` stands for `name`.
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

    pub fn set_position(&mut self, position: u64) {
        if self.due.is_some_and(|due| due <= Instant::now()) {
            self.due = None;
            self.bar = Some(self.new_bar());
        }
        if let Some(bar) = &self.bar {
            bar.set_position(position);
        }
    }

    fn new_bar(&self) -> ProgressBar {
        let style = ProgressStyle::with_template(self.template)
            .unwrap_or_else(|_| ProgressStyle::default_spinner());
        let bar = match self.total {
            Some(total) => ProgressBar::new(total),
            None => ProgressBar::no_length(),
        };
        bar.with_style(style).with_prefix(self.name.clone())
    }

    /// Wraps `reader`, so that the line follows the number of bytes read from it.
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
        if let Some(bar) = &self.bar {
            bar.finish_and_clear();
        }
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
        self.progress.set_position(self.position);
        Ok(length)
    }
}
