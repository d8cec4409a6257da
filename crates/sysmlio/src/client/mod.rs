//! A client of the Systems Modeling API.
//!
//! ```no_run
//! use sysmlio::client::{Client, Version};
//!
//! let client = Client::new("https://models.example.com/api")?;
//! let pulled = client.pull("Drone", Version::Branch("main"))?;
//! println!("{} elements at commit {}", pulled.model().len(), pulled.commit());
//! # Ok::<(), sysmlio::Error>(())
//! ```

// How the work is divided, from a call down to the network:
//
// - `pull` turns the names of a project and a version into one commit. Where a server has no
//   branches, `history` finds the newest.
// - `paging` follows a list through its pages, and `link` finds the cursor of the next page.
// - `transport` makes one request, with its redirects and retries. Only it attaches the token.
// - `fault` decides whether a failed request is worth repeating, and words the error.
//   `explanation` adds the server's own words.
// - `address` checks and builds URLs, and `agent` sets up connections.
// - `tls` encrypts a connection, and `trust` judges the server's certificate.
//
// Throughout, the token is sent only to the origin of the base URL, and it appears in no error and
// in no `Debug` output.

mod address;
mod agent;
mod explanation;
mod fault;
mod history;
mod link;
mod options;
mod paging;
mod pull;
mod tls;
mod transport;
mod trust;

use std::fmt;

use self::address::Address;
pub use self::options::{ClientOptions, Progress};
pub use self::pull::{Pulled, Version};
use self::transport::Transport;
use crate::{Error, ErrorKind, Record, RecordKind};

/// A client of one model server. It fetches all pages of every list, over a connection that it
/// keeps open.
pub struct Client {
    base: Address,
    transport: Transport,
}

impl Client {
    /// A client with the default options. `url` is the API's base, the part before `/projects`.
    pub fn new(url: &str) -> Result<Self, Error> {
        Self::with_options(url, ClientOptions::default())
    }

    /// A client with these options. It makes no request yet.
    pub fn with_options(url: &str, options: ClientOptions) -> Result<Self, Error> {
        let base = Address::base(url)?;
        Ok(Self {
            transport: Transport::new(&base, options)?,
            base,
        })
    }

    /// All projects.
    pub fn projects(&self) -> Result<Vec<Record>, Error> {
        self.list(&["projects"], RecordKind::Project)?.found()
    }

    /// The branches of the project with this id.
    pub fn branches(&self, project_id: &str) -> Result<Vec<Record>, Error> {
        self.list(&["projects", project_id, "branches"], RecordKind::Branch)?
            .found()
    }

    /// The tags of the project with this id.
    pub fn tags(&self, project_id: &str) -> Result<Vec<Record>, Error> {
        self.list(&["projects", project_id, "tags"], RecordKind::Tag)?
            .found()
    }

    /// The commits of the project with this id.
    pub fn commits(&self, project_id: &str) -> Result<Vec<Record>, Error> {
        self.list(&["projects", project_id, "commits"], RecordKind::Commit)?
            .found()
    }

    /// Cancels the client. Calls that are running on other threads fail soon, and all later calls
    /// fail at once.
    pub fn cancel(&self) {
        self.transport.cancel();
    }
}

/// Shows only the base URL, and so never the token.
impl fmt::Debug for Client {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_tuple("Client")
            .field(&self.base.to_string())
            .finish()
    }
}

fn server_error(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Server, message)
}
