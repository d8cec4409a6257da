//! Classifies a failed request: what went wrong, whether repeating it may help, and what to tell
//! the user.
//!
//! A cause is recognized by its variant, its kind or its type, and never by its text, which differs
//! between systems and languages. A fault's message may repeat the server's words, so it must pass
//! through `Transport::error_at`, which hides the token, before anyone sees it.

use std::fmt;
use std::io;
use std::time::{Duration, SystemTime};

use ureq::http::{HeaderMap, StatusCode, header};

use super::server_error;
use super::trust::Refusal;
use crate::{Error, ErrorKind};

/// Why one attempt at a request failed.
pub(super) enum Fault {
    /// Repeating the request may help.
    Temporary {
        message: String,
        /// How long the server asked the client to wait first.
        retry_after: Option<Duration>,
    },
    /// No connection could be made. The request is repeated only if the server has answered
    /// before, since otherwise the URL is probably wrong.
    Unreachable(String),
    /// The server answered 404.
    NotFound(Error),
    /// Repeating the request would not help.
    Permanent(Error),
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::Permanent(error)
    }
}

impl From<ureq::Error> for Fault {
    fn from(cause: ureq::Error) -> Self {
        use ureq::{Error as Cause, Timeout};

        match cause {
            Cause::Timeout(Timeout::Connect | Timeout::Resolve) => {
                Self::unreachable("connecting timed out")
            }
            Cause::Timeout(_) => Self::temporary("the server timed out"),
            Cause::HostNotFound => Self::unreachable("the host is unknown"),
            Cause::ConnectionFailed | Cause::ConnectProxyFailed(_) => Self::unreachable(cause),
            Cause::Rustls(cause) => Self::tls(&cause),
            Cause::Io(cause) => Self::io(&cause),
            Cause::Protocol(_) | Cause::BodyStalled => {
                Self::temporary(format!("the reply is broken ({cause})"))
            }
            _ => server_error(format!("the request failed ({cause})")).into(),
        }
    }
}

impl Fault {
    pub fn temporary(message: impl Into<String>) -> Self {
        Self::Temporary {
            message: message.into(),
            retry_after: None,
        }
    }

    fn unreachable(cause: impl fmt::Display) -> Self {
        Self::Unreachable(format!(
            "cannot reach the server ({cause}); check the URL, the network and the proxy settings"
        ))
    }

    fn io(cause: &io::Error) -> Self {
        use io::ErrorKind::{ConnectionRefused, HostUnreachable, NetworkUnreachable};

        // rustls wraps an error of the handshake in an I/O error.
        if let Some(inner) = cause.get_ref()
            && let Some(tls_error) = inner.downcast_ref::<rustls::Error>()
        {
            return Self::tls(tls_error);
        }
        match cause.kind() {
            // The agent's resolver also gives `HostUnreachable` for a host name that is not found.
            ConnectionRefused | HostUnreachable | NetworkUnreachable => Self::unreachable(cause),
            _ => Self::temporary(format!("the connection broke ({cause})")),
        }
    }

    fn tls(cause: &rustls::Error) -> Self {
        let message = match Refusal::inside(cause) {
            Some(refusal) => refusal.to_string(),
            None => format!(
                "cannot make a secure connection ({cause}); check that the server speaks HTTPS on this port, with an RSA, P-256, P-384 or Ed25519 key"
            ),
        };
        server_error(message).into()
    }

    pub fn login_page() -> Self {
        server_error(
            "the reply is an HTML page, probably for logging in; set SYSMLIO_TOKEN to a valid bearer token, \
             and check that the URL is the API's base and not the web application's",
        )
        .into()
    }

    /// Classifies an error of the decoder. Its excerpt is left out, because it could show a part
    /// of a token that the server echoed, and only a whole token can be found and hidden.
    pub fn unreadable(error: Error) -> Self {
        let place = error
            .offset()
            .map(|offset| format!(" at byte {offset}"))
            .unwrap_or_default();
        match error.kind() {
            ErrorKind::Truncated => Self::temporary(format!("the reply was cut off{place}")),
            ErrorKind::Limit | ErrorKind::OutOfMemory => {
                Error::new(error.kind(), error.message()).into()
            }
            _ => server_error(format!("cannot read the reply{place}: {}", error.message())).into(),
        }
    }

    /// Classifies a reply with an error status. `explanation` is the server's own, and `advice`
    /// says what the user can do.
    pub fn refusal(
        status: StatusCode,
        headers: &HeaderMap,
        explanation: Option<String>,
        advice: Option<String>,
    ) -> Self {
        let mut message = format!("the server answered {}", status.as_str());
        if let Some(reason) = status.canonical_reason() {
            message += &format!(" {reason}");
        }
        if let Some(explanation) = explanation {
            message += &format!(" ({explanation})");
        }
        if let Some(advice) = advice {
            message += &format!("; {advice}");
        }
        match status.as_u16() {
            404 => Self::NotFound(server_error(message)),
            408 | 429 | 500..=599 => Self::Temporary {
                message,
                retry_after: retry_after(headers),
            },
            _ => server_error(message).into(),
        }
    }
}

/// The wait that the `Retry-After` header asks for, as a number of seconds or as a date.
fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let header_text = |name| headers.get(name)?.to_str().ok();
    let value = header_text(header::RETRY_AFTER)?;
    if let Ok(seconds) = value.trim().parse() {
        return Some(Duration::from_secs(seconds));
    }
    let retry_time = httpdate::parse_http_date(value).ok()?;
    // The date is by the server's clock, which may differ from ours. `Date` gives that clock's
    // time.
    let server_time =
        header_text(header::DATE).and_then(|date| httpdate::parse_http_date(date).ok());
    let now = server_time.unwrap_or_else(SystemTime::now);
    retry_time.duration_since(now).ok()
}
