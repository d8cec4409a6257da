//! The settings of a client, and the progress that it reports.
//!
//! The setters keep these invariants: the token is never empty, the page size is at least 1, and
//! the timeout is between a millisecond and a day. `Debug` never shows the token.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use crate::ReadOptions;

/// What a client is doing, for [`ClientOptions::on_progress`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Progress<'a> {
    /// More of a commit has arrived.
    #[non_exhaustive]
    Received {
        /// How many elements there are so far.
        elements: usize,
        /// How many bytes of JSON there were so far.
        bytes: u64,
    },
    /// A request failed, and will be made again.
    #[non_exhaustive]
    Retrying {
        /// What went wrong.
        cause: &'a crate::Error,
        /// How long the client waits first.
        delay: Duration,
    },
}

type Observer = dyn Fn(Progress<'_>) + Send + Sync;

/// How to talk to a server. The system's certificates and the usual proxy variables always apply.
#[derive(Clone)]
#[must_use]
pub struct ClientOptions {
    pub(super) token: Option<String>,
    pub(super) page_size: u32,
    pub(super) timeout: Duration,
    pub(super) retries: u32,
    pub(super) exclude_used: bool,
    pub(super) read: ReadOptions,
    observer: Option<Arc<Observer>>,
}

impl Default for ClientOptions {
    fn default() -> Self {
        Self {
            token: None,
            page_size: 1000,
            timeout: Duration::from_secs(120),
            retries: 5,
            exclude_used: false,
            read: ReadOptions::default(),
            observer: None,
        }
    }
}

impl ClientOptions {
    /// Sends this bearer token, but only to the scheme, host and port of the client's URL. White
    /// space around it is dropped, and an empty token means that none is sent.
    pub fn token(self, token: &str) -> Self {
        // A token that comes from a file may begin with a byte order mark.
        let token = token.trim_start_matches('\u{feff}').trim();
        Self {
            token: (!token.is_empty()).then(|| token.to_owned()),
            ..self
        }
    }

    /// Takes the [`token`](Self::token) from the environment variable `SYSMLIO_TOKEN`.
    pub fn token_from_env(self) -> Self {
        let token = std::env::var_os("SYSMLIO_TOKEN").unwrap_or_default();
        self.token(&token.to_string_lossy())
    }

    /// How many items to ask for in one request, at least 1. The default is 1,000.
    pub fn page_size(self, page_size: u32) -> Self {
        Self {
            page_size: page_size.max(1),
            ..self
        }
    }

    /// How long the server may stay silent, from a millisecond to a day. The default is 120
    /// seconds. Connecting may take as long, but 30 seconds at most.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self {
            timeout: timeout.clamp(Duration::from_millis(1), Duration::from_secs(24 * 3600)),
            ..self
        }
    }

    /// How often one request is repeated after a dropped connection, a timeout, a 429 or a 5xx. The
    /// default is 5.
    pub fn retries(self, retries: u32) -> Self {
        Self { retries, ..self }
    }

    /// Asks the server to leave out the elements of the projects that a pulled project uses, such
    /// as the standard library. References to them are then unresolved. The default is `false`.
    pub fn exclude_used(self, exclude_used: bool) -> Self {
        Self {
            exclude_used,
            ..self
        }
    }

    /// How to read what the server sends.
    pub fn read_options(self, read: ReadOptions) -> Self {
        Self { read, ..self }
    }

    /// Calls `observer` as the work goes on.
    pub fn on_progress(self, observer: impl Fn(Progress<'_>) + Send + Sync + 'static) -> Self {
        Self {
            observer: Some(Arc::new(observer)),
            ..self
        }
    }

    pub(super) fn report(&self, progress: Progress<'_>) {
        if let Some(observer) = &self.observer {
            observer(progress);
        }
    }
}

/// Leaves out the token.
impl fmt::Debug for ClientOptions {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("ClientOptions")
            .field("page_size", &self.page_size)
            .field("timeout", &self.timeout)
            .field("retries", &self.retries)
            .field("exclude_used", &self.exclude_used)
            .finish_non_exhaustive()
    }
}
