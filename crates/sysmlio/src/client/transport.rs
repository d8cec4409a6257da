//! Makes one GET request, with its redirects and retries.
//!
//! Invariants:
//!
//! - The token is attached here and nowhere else, and only to requests for the base URL's origin.
//! - A chain of redirects that begins with HTTPS stays with HTTPS.
//! - Every error that may repeat the server's words passes through [`Transport::error_at`], which
//!   hides the token.

use std::io::Read;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use flate2::read::MultiGzDecoder;
use ureq::http::{HeaderMap, HeaderValue, Response, StatusCode, header};
use ureq::{Agent, Body};
use url::Origin;

use super::address::Address;
use super::fault::Fault;
use super::{ClientOptions, Progress, agent, explanation, server_error};
use crate::Error;

const MAX_REDIRECTS: usize = 10;
/// The wait before the first retry. It doubles with each further one, up to [`MAX_BACK_OFF`].
const FIRST_BACK_OFF: Duration = Duration::from_millis(250);
const MAX_BACK_OFF: Duration = Duration::from_secs(30);
/// If the server asks for a longer wait than this, the request fails instead.
const MAX_RETRY_AFTER: Duration = Duration::from_secs(300);
/// How often a waiting thread checks whether the client was cancelled.
const CANCEL_INTERVAL: Duration = Duration::from_millis(50);
const MAX_MESSAGE_CHARACTERS: usize = 2000;

pub(super) struct Transport {
    pub options: ClientOptions,
    /// The origin of the base URL: the only one that gets the token.
    origin: Origin,
    /// The connections to `origin`.
    agent: Agent,
    authorization: Option<HeaderValue>,
    /// Whether any request has had a reply yet.
    was_reached: AtomicBool,
    /// Whether any request has succeeded yet, which shows that the base URL is right.
    has_succeeded: AtomicBool,
    is_cancelled: AtomicBool,
}

/// A successful reply, whose body is decompressed as it is read.
pub(super) struct Reply {
    pub headers: HeaderMap,
    pub body: Box<dyn Read>,
}

/// The result of a request. A 404 is kept apart from other errors, since a caller may have another
/// place to look.
pub(super) enum Answer<T> {
    Found(T),
    NotFound(Error),
}

impl<T> Answer<T> {
    /// Treats a 404 like any other error.
    pub fn found(self) -> Result<T, Error> {
        match self {
            Self::Found(value) => Ok(value),
            Self::NotFound(error) => Err(error),
        }
    }
}

impl Transport {
    pub fn new(base: &Address, options: ClientOptions) -> Result<Self, Error> {
        debug_assert!(options.page_size >= 1);
        debug_assert!(!options.timeout.is_zero());
        Ok(Self {
            authorization: options
                .token
                .as_deref()
                .map(authorization_header)
                .transpose()?,
            agent: agent::for_origin_of(base, options.timeout)?,
            origin: base.origin(),
            options,
            was_reached: AtomicBool::new(false),
            has_succeeded: AtomicBool::new(false),
            is_cancelled: AtomicBool::new(false),
        })
    }

    /// Requests `address` and passes the reply to `read`. After a temporary fault in either step,
    /// it waits and repeats both.
    pub fn get<T>(
        &self,
        address: &Address,
        mut read: impl FnMut(Reply) -> Result<T, Fault>,
    ) -> Result<Answer<T>, Error> {
        debug_assert!(address.origin() == self.origin);
        let failure = |message: String| self.error_at(server_error(message), address);
        let mut retries = 0;
        let mut back_off = FIRST_BACK_OFF;
        loop {
            let outcome = self.request(address).and_then(&mut read);
            // Cancelling breaks the connection, which must not be reported as the server's fault.
            self.check_cancelled()?;
            let (mut message, retry_after) = match outcome {
                Ok(value) => {
                    self.has_succeeded.store(true, Relaxed);
                    return Ok(Answer::Found(value));
                }
                Err(Fault::NotFound(error)) => {
                    return Ok(Answer::NotFound(self.error_at(error, address)));
                }
                Err(Fault::Permanent(error)) => return Err(self.error_at(error, address)),
                Err(Fault::Unreachable(message)) if self.was_reached.load(Relaxed) => {
                    (message, None)
                }
                Err(Fault::Unreachable(message)) => return Err(failure(message)),
                Err(Fault::Temporary {
                    message,
                    retry_after,
                }) => (message, retry_after),
            };

            let delay = back_off.max(retry_after.unwrap_or_default());
            if delay > MAX_RETRY_AFTER {
                message += &format!(", and asks to try again in {} seconds", delay.as_secs());
                return Err(failure(message));
            }
            if retries == self.options.retries {
                if retries > 0 {
                    message += &format!("; gave up after {} tries", retries + 1);
                }
                return Err(failure(message));
            }

            self.options.report(Progress::Retrying {
                cause: &failure(message),
                delay,
            });
            self.wait(delay)?;
            retries += 1;
            back_off = MAX_BACK_OFF.min(back_off * 2);
        }
    }

    /// Makes one attempt, and follows its redirects.
    fn request(&self, first_address: &Address) -> Result<Reply, Fault> {
        let mut address = first_address.clone();
        for _ in 0..=MAX_REDIRECTS {
            debug_assert!(address.is_https() || !first_address.is_https());
            self.check_cancelled()?;
            let (head, body) = self.send(&address)?.into_parts();
            self.was_reached.store(true, Relaxed);

            if head.status.is_redirection()
                && let Some(location) = head.headers.get(header::LOCATION)
            {
                address = address.follow(location.as_bytes())?;
                continue;
            }
            let body = decompressed(&head.headers, body);
            if !matches!(head.status.as_u16(), 200 | 203) {
                let explanation = explanation::read(body, self.options.token.as_deref());
                let advice = self.advice(head.status, &address.origin());
                return Err(Fault::refusal(
                    head.status,
                    &head.headers,
                    explanation,
                    advice,
                ));
            }
            return Ok(Reply {
                headers: head.headers,
                body,
            });
        }
        let message = format!("the server redirected more than {MAX_REDIRECTS} times");
        Err(server_error(message).into())
    }

    /// Sends a single request, with the token only if `address` has the base URL's origin.
    fn send(&self, address: &Address) -> Result<Response<Body>, Fault> {
        if address.origin() != self.origin {
            // Another origin may need another proxy, or certificates that are not loaded yet.
            let other_agent = agent::for_origin_of(address, self.options.timeout)?;
            return Ok(other_agent.get(address.url()).call()?);
        }
        let mut request = self.agent.get(address.url());
        if let Some(authorization) = &self.authorization {
            request = request.header(header::AUTHORIZATION, authorization);
        }
        Ok(request.call()?)
    }

    /// What the user can do if `refuser` answers with this status.
    fn advice(&self, status: StatusCode, refuser: &Origin) -> Option<String> {
        let advice = match status.as_u16() {
            401 => return Some(self.token_advice(refuser)),
            403 => "use a token that may read this, or ask the server's administrator for access",
            404 if !self.has_succeeded.load(Relaxed) => {
                "check any id, and that the URL is the API's base: the part before /projects, such as SysON's /api/rest"
            }
            _ => return None,
        };
        Some(advice.into())
    }

    /// What to tell the user if `refuser` answers 401.
    fn token_advice(&self, refuser: &Origin) -> String {
        if *refuser != self.origin {
            format!(
                "that was after a redirect to {}, and the token is sent only to the URL that you give",
                refuser.ascii_serialization()
            )
        } else if self.authorization.is_some() {
            "the token is wrong or has expired, so get a new one".into()
        } else {
            "set SYSMLIO_TOKEN to a bearer token".into()
        }
    }

    /// Makes an error fit to be shown: names the address, hides the token wherever a server echoed
    /// it, and shortens a very long message.
    pub fn error_at(&self, error: Error, address: &Address) -> Error {
        let hide_token = |text: &str| match &self.options.token {
            Some(token) => text.replace(token, "[token]"),
            None => text.to_owned(),
        };
        // The token is hidden first, because shortening could cut it in two.
        let mut message = hide_token(error.message());
        if let Some((end, _)) = message.char_indices().nth(MAX_MESSAGE_CHARACTERS) {
            message.replace_range(end.., "…");
        }
        Error::new(error.kind(), message).in_input(hide_token(&address.to_string()))
    }

    /// Sleeps for `delay`, unless the client is cancelled meanwhile.
    fn wait(&self, delay: Duration) -> Result<(), Error> {
        let start = Instant::now();
        while let Some(remaining) = delay.checked_sub(start.elapsed()) {
            self.check_cancelled()?;
            std::thread::sleep(remaining.min(CANCEL_INTERVAL));
        }
        Ok(())
    }

    pub fn cancel(&self) {
        self.is_cancelled.store(true, Relaxed);
        self.agent.clone().shutdown();
    }

    pub fn check_cancelled(&self) -> Result<(), Error> {
        if self.is_cancelled.load(Relaxed) {
            Err(server_error("the client was cancelled"))
        } else {
            Ok(())
        }
    }
}

fn decompressed(headers: &HeaderMap, body: Body) -> Box<dyn Read> {
    let encoding = headers
        .get(header::CONTENT_ENCODING)
        .map(|value| value.as_bytes().to_ascii_lowercase());
    match encoding.as_deref() {
        Some(b"gzip" | b"x-gzip") => Box::new(MultiGzDecoder::new(body.into_reader())),
        _ => Box::new(body.into_reader()),
    }
}

fn authorization_header(token: &str) -> Result<HeaderValue, Error> {
    debug_assert!(!token.is_empty());
    if !token.bytes().all(|byte| byte.is_ascii_graphic()) {
        return Err(server_error(
            "the token must be one word of printable ASCII, without `Bearer` before it",
        ));
    }
    let mut value = HeaderValue::try_from(format!("Bearer {token}"))
        .expect("printable ASCII is valid in a header");
    value.set_sensitive(true);
    Ok(value)
}
