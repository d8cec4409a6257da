//! What went wrong with a request, whether another try may help, and what to tell the user.

use std::io::{self, Read};
use std::time::{Duration, SystemTime};

use ureq::http::{HeaderMap, StatusCode, header};

use super::server_error;
use crate::base::json_text::Tape;
use crate::base::simd::Scalar;
use crate::{Error, ErrorKind};

/// How much of an error's body is read.
const MAX_ERROR_BYTES: u64 = 64 << 10;

pub(super) enum Fault {
    /// It may pass, perhaps after a wait that the server named.
    Passing(String, Option<Duration>),
    /// Nothing answers there. That may pass only if something did before.
    Unreachable(String),
    NotFound(Error),
    Lasting(Error),
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::Lasting(error)
    }
}

impl From<ureq::Error> for Fault {
    fn from(cause: ureq::Error) -> Self {
        use io::ErrorKind::{ConnectionRefused, HostUnreachable, NetworkUnreachable};
        use ureq::{Error as Cause, Timeout};

        match cause {
            Cause::Timeout(Timeout::Connect | Timeout::Resolve) => {
                Self::unreachable("connecting timed out")
            }
            Cause::Timeout(_) => Self::Passing("the server timed out".into(), None),
            Cause::HostNotFound => Self::unreachable("the host is unknown"),
            Cause::ConnectionFailed | Cause::ConnectProxyFailed(_) => Self::unreachable(cause),
            Cause::Rustls(cause) => Self::tls(&cause),
            Cause::Io(cause) => match (
                cause.get_ref().and_then(|inner| inner.downcast_ref()),
                cause.kind(),
            ) {
                (Some(cause), _) => Self::tls(cause),
                (_, ConnectionRefused | HostUnreachable | NetworkUnreachable) => {
                    Self::unreachable(cause)
                }
                // The resolver's errors have no kind of their own.
                _ if cause.to_string().contains("lookup address") => Self::unreachable(cause),
                _ => Self::Passing(format!("the connection broke ({cause})"), None),
            },
            Cause::Protocol(_) | Cause::BodyStalled => {
                Self::Passing(format!("the reply is broken ({cause})"), None)
            }
            _ => server_error(format!("the request failed ({cause})")).into(),
        }
    }
}

impl Fault {
    fn unreachable(cause: impl ToString) -> Self {
        let cause = cause.to_string();
        Self::Unreachable(format!(
            "cannot reach the server ({cause}); check the URL, the network and the proxy settings"
        ))
    }

    fn tls(cause: &rustls::Error) -> Self {
        let advice = match cause {
            rustls::Error::InvalidCertificate(_) => {
                "if a private authority signed it, add that to the system's certificates or name it in SSL_CERT_FILE"
            }
            _ => "check that the server speaks HTTPS on this port",
        };
        server_error(format!("no secure connection ({cause}); {advice}")).into()
    }

    pub fn login_page() -> Self {
        server_error(
            "the reply is an HTML page, probably for logging in; set SYSMLIO_TOKEN to a valid bearer token, \
             and check that the URL is the API's base and not the web application's",
        )
        .into()
    }

    /// The decoder's excerpt is left out, since it could show part of a token that the server echoed.
    pub fn unreadable(error: Error) -> Self {
        let place = error
            .offset()
            .map(|offset| format!(" at byte {offset}"))
            .unwrap_or_default();
        match error.kind() {
            ErrorKind::Truncated => Self::Passing(format!("the reply was cut off{place}"), None),
            ErrorKind::Limit | ErrorKind::OutOfMemory => {
                Error::new(error.kind(), error.message()).into()
            }
            _ => server_error(format!("cannot read the reply{place}: {}", error.message())).into(),
        }
    }

    /// Judges a reply that is no success. `token_advice` says what to do about a 401.
    pub fn refusal(
        status: StatusCode,
        headers: &HeaderMap,
        body: impl Read,
        token_advice: &str,
    ) -> Self {
        let said = description(body)
            .map(|text| format!(" ({text})"))
            .unwrap_or_default();
        let answer = format!(
            "{} {}",
            status.as_str(),
            status.canonical_reason().unwrap_or_default()
        );
        let message = format!("the server answered {}{said}", answer.trim_end());
        let advised = |advice: &str| server_error(format!("{message}; {advice}"));
        match status.as_u16() {
            401 => advised(token_advice).into(),
            403 => advised(
                "use a token that may read this, or ask the server's administrator for access",
            )
            .into(),
            404 => Self::NotFound(advised(
                "check any id, and that the URL is the API's base: the part before /projects, such as SysON's /api/rest",
            )),
            408 | 429 | 500..=599 => Self::Passing(message, retry_after(headers)),
            _ => server_error(message).into(),
        }
    }
}

/// What an `Error` record says.
fn description(body: impl Read) -> Option<String> {
    let (mut bytes, mut tape) = (Vec::new(), Tape::default());
    body.take(MAX_ERROR_BYTES).read_to_end(&mut bytes).ok()?;
    let record = tape.whole(Scalar, bytes.trim_ascii())?;
    let text = ["description", "message"]
        .into_iter()
        .find_map(|key| record.member(key)?.text())?;
    Some(text.into_owned()).filter(|text| !text.is_empty())
}

fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let date = |name| httpdate::parse_http_date(headers.get(name)?.to_str().ok()?).ok();
    let seconds = headers
        .get(header::RETRY_AFTER)?
        .to_str()
        .ok()?
        .trim()
        .parse()
        .ok();
    // The server's own clock, where it tells it, is the one that its date was set by.
    let by_date = || {
        date(header::RETRY_AFTER)?
            .duration_since(date(header::DATE).unwrap_or_else(SystemTime::now))
            .ok()
    };
    seconds.map(Duration::from_secs).or_else(by_date)
}
