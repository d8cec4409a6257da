//! One request, with its redirects and retries. The token is attached here and nowhere else.

use std::io::Read;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use flate2::read::MultiGzDecoder;
use ureq::Agent;
use ureq::http::{HeaderMap, HeaderValue, header};

use super::address::{Address, Origin};
use super::fault::Fault;
use super::{ClientOptions, Progress, agent, server_error};
use crate::Error;

const MAX_REDIRECTS: usize = 10;
const FIRST_DELAY: Duration = Duration::from_millis(250);
const MAX_BACK_OFF: Duration = Duration::from_secs(30);
const MAX_RETRY_AFTER: Duration = Duration::from_secs(300);
const CANCEL_INTERVAL: Duration = Duration::from_millis(50);
const MAX_MESSAGE_CHARACTERS: usize = 2000;

pub(super) struct Transport {
    pub options: ClientOptions,
    origin: Origin,
    agent: Agent,
    authorization: Option<HeaderValue>,
    was_reached: AtomicBool,
    is_cancelled: AtomicBool,
}

/// A successful reply, with its compression undone.
pub(super) struct Reply {
    pub headers: HeaderMap,
    pub body: Box<dyn Read>,
}

impl Transport {
    pub fn new(base: &Address, options: ClientOptions) -> Result<Self, Error> {
        Ok(Self {
            authorization: options.token.as_deref().map(authorization).transpose()?,
            agent: agent::for_origin(&base.origin, options.timeout)?,
            origin: base.origin.clone(),
            options,
            was_reached: AtomicBool::new(false),
            is_cancelled: AtomicBool::new(false),
        })
    }

    /// Lets `read` take the reply, and begins again after a fault that may pass. The inner error is a 404.
    pub fn get<T>(
        &self,
        address: &Address,
        mut read: impl FnMut(Reply) -> Result<T, Fault>,
    ) -> Result<Result<T, Error>, Error> {
        let failure = |error| self.located(error, address);
        let (mut retries, mut back_off) = (0, FIRST_DELAY);
        loop {
            let outcome = self.request(address).and_then(&mut read);
            self.check_cancelled()?;
            let (cause, asked) = match outcome {
                Ok(value) => return Ok(Ok(value)),
                Err(Fault::NotFound(error)) => return Ok(Err(failure(error))),
                Err(Fault::Lasting(error)) => return Err(failure(error)),
                Err(Fault::Unreachable(cause)) if self.was_reached.load(Relaxed) => (cause, None),
                Err(Fault::Unreachable(cause)) => return Err(failure(server_error(cause))),
                Err(Fault::Passing(cause, asked)) => (cause, asked),
            };
            let delay = back_off.max(asked.unwrap_or_default());
            if delay > MAX_RETRY_AFTER {
                let seconds = delay.as_secs();
                return Err(failure(server_error(format!(
                    "{cause}, and asks to try again in {seconds} seconds"
                ))));
            }
            if retries == self.options.retries {
                let tries = if retries == 0 {
                    String::new()
                } else {
                    format!("; gave up after {} tries", retries + 1)
                };
                return Err(failure(server_error(cause + &tries)));
            }
            self.options.report(Progress::Retrying {
                cause: &failure(server_error(cause)),
                delay,
            });
            self.wait(delay)?;
            (retries, back_off) = (retries + 1, MAX_BACK_OFF.min(back_off * 2));
        }
    }

    fn request(&self, address: &Address) -> Result<Reply, Fault> {
        let mut address = address.clone();
        for _ in 0..=MAX_REDIRECTS {
            self.check_cancelled()?;
            let request = match &self.authorization {
                _ if address.origin != self.origin => {
                    agent::for_origin(&address.origin, self.options.timeout)?.get(address.url())
                }
                Some(value) => self
                    .agent
                    .get(address.url())
                    .header(header::AUTHORIZATION, value),
                None => self.agent.get(address.url()),
            };
            let (head, body) = request.call()?.into_parts();
            self.was_reached.store(true, Relaxed);
            if let Some(location) = head
                .headers
                .get(header::LOCATION)
                .filter(|_| head.status.is_redirection())
            {
                address = address.follow(location.as_bytes())?;
                continue;
            }
            let encoding = head
                .headers
                .get(header::CONTENT_ENCODING)
                .map(HeaderValue::as_bytes);
            let body: Box<dyn Read> = match encoding.map(<[u8]>::to_ascii_lowercase).as_deref() {
                Some(b"gzip" | b"x-gzip") => Box::new(MultiGzDecoder::new(body.into_reader())),
                _ => Box::new(body.into_reader()),
            };
            return match head.status.as_u16() {
                200 | 203 => Ok(Reply {
                    headers: head.headers,
                    body,
                }),
                _ => Err(Fault::refusal(
                    head.status,
                    &head.headers,
                    body,
                    &self.token_advice(&address.origin),
                )),
            };
        }
        Err(server_error(format!(
            "the server redirected more than {MAX_REDIRECTS} times"
        ))
        .into())
    }

    fn token_advice(&self, refuser: &Origin) -> String {
        match self.authorization {
            _ if *refuser != self.origin => {
                format!(
                    "that was after a redirect to {refuser}, which gets no token unless its URL is the one given"
                )
            }
            Some(_) => "the token is wrong or has expired, so get a new one".into(),
            None => "set SYSMLIO_TOKEN to a bearer token".into(),
        }
    }

    /// Names the address in an error, and hides the token wherever a server echoed it.
    pub fn located(&self, error: Error, address: &Address) -> Error {
        let hidden = |text: &str| match &self.options.token {
            Some(token) => text.replace(token, "[token]"),
            None => text.to_owned(),
        };
        let mut message = hidden(error.message());
        if let Some((end, _)) = message.char_indices().nth(MAX_MESSAGE_CHARACTERS) {
            message.replace_range(end.., "…");
        }
        Error::new(error.kind(), message).in_input(hidden(&address.to_string()))
    }

    fn wait(&self, delay: Duration) -> Result<(), Error> {
        let start = Instant::now();
        while let Some(left) = delay.checked_sub(start.elapsed()) {
            self.check_cancelled()?;
            std::thread::sleep(left.min(CANCEL_INTERVAL));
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

fn authorization(token: &str) -> Result<HeaderValue, Error> {
    let value = HeaderValue::try_from(format!("Bearer {token}")).ok();
    let mut value = value
        .filter(|_| token.bytes().all(|byte| byte.is_ascii_graphic()))
        .ok_or_else(|| {
            server_error(
                "the token must be one word of printable ASCII, without `Bearer` before it",
            )
        })?;
    value.set_sensitive(true);
    Ok(value)
}
