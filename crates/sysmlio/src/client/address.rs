//! HTTP addresses, and the origins that decide where a token may go.

use std::fmt;

use percent_encoding::{AsciiSet, CONTROLS, NON_ALPHANUMERIC, percent_encode, utf8_percent_encode};
use ureq::http::Uri;

use super::server_error;
use crate::Error;

const SEGMENT: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'_')
    .remove(b'.')
    .remove(b'~');
/// What cannot stand in a URL. `%` can, so text that is encoded already stays as it is.
const ILLEGAL: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'<')
    .add(b'>')
    .add(b'\\')
    .add(b'^')
    .add(b'`')
    .add(b'|');

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Origin {
    pub is_https: bool,
    pub host: String,
    pub port: u16,
}

#[derive(Clone, Debug)]
pub(super) struct Address {
    pub origin: Origin,
    path: String,
    query: Option<String>,
}

impl Address {
    /// The URL that a user gave. It may hold a secret, so no error repeats it.
    pub fn base(url: &str) -> Result<Self, Error> {
        let mut base = Self::parse(url.trim())
            .map_err(|reason| server_error(format!("the server's URL {reason}")))?;
        if base.query.is_some() || url.contains('#') {
            return Err(server_error(
                "the server's URL must end with its path, without `?` or `#`",
            ));
        }
        base.path.truncate(base.path.trim_end_matches('/').len());
        Ok(base)
    }

    fn parse(url: &str) -> Result<Self, &'static str> {
        let is_https = match url
            .split_once("://")
            .map(|(scheme, _)| scheme.to_ascii_lowercase())
            .as_deref()
        {
            Some("https") => true,
            Some("http") => false,
            _ => return Err("must begin with https:// or http://"),
        };
        let uri: Uri = legal(url.as_bytes()).parse().map_err(|_| "is malformed")?;
        let authority = uri
            .authority()
            .filter(|own| !own.host().is_empty())
            .ok_or("names no host")?;
        if authority.as_str().contains('@') {
            return Err("must not hold a user name or password; use a bearer token");
        }
        let port = match &authority.as_str()[authority.host().len()..] {
            "" | ":" => default_port(is_https),
            _ => authority
                .port_u16()
                .ok_or("has a port that is no number from 0 to 65535")?,
        };
        let origin = Origin {
            is_https,
            host: authority.host().to_ascii_lowercase(),
            port,
        };
        Ok(Self {
            origin,
            path: uri.path().into(),
            query: uri.query().map(Into::into),
        })
    }

    /// The route below this address. Each segment stays one, whatever its text.
    pub fn route(&self, segments: &[&str]) -> Self {
        let mut route = self.clone();
        route.path.extend(
            segments
                .iter()
                .map(|segment| format!("/{}", utf8_percent_encode(segment, SEGMENT))),
        );
        route
    }

    /// `cursor` is as a link spelled it.
    pub fn page(&self, size: u32, cursor: Option<&str>) -> Self {
        let after = cursor
            .map(|cursor| format!("page%5Bafter%5D={cursor}&"))
            .unwrap_or_default();
        Self {
            query: Some(format!("{after}page%5Bsize%5D={size}")),
            ..self.clone()
        }
    }

    /// Where a `Location` header leads from here.
    pub fn follow(&self, location: &[u8]) -> Result<Self, Error> {
        let (location, Self { origin, path, .. }) = (legal(location), self);
        let has_scheme = location
            .split(['/', '?', '#'])
            .next()
            .is_some_and(|start| start.contains(':'));
        let url = match location.as_bytes() {
            _ if has_scheme => location,
            [b'/', b'/', ..] => format!("{}:{location}", origin.scheme()),
            [b'/', ..] => format!("{origin}{location}"),
            [b'?', ..] => format!("{origin}{path}{location}"),
            _ => format!(
                "{origin}{}/{location}",
                path.rsplit_once('/').map_or("", |(folder, _)| folder)
            ),
        };
        let target = Self::parse(&url)
            .map_err(|reason| server_error(format!("the URL of a redirect {reason}")))?;
        if origin.is_https && !target.origin.is_https {
            return Err(server_error(format!(
                "the server redirects to {target}, which is not encrypted"
            )));
        }
        Ok(target)
    }

    pub fn url(&self) -> String {
        self.query
            .as_ref()
            .map_or_else(|| self.to_string(), |query| format!("{self}?{query}"))
    }
}

/// Encodes the bytes that a URL cannot hold.
pub(super) fn legal(text: &[u8]) -> String {
    percent_encode(text, ILLEGAL).to_string()
}

fn default_port(is_https: bool) -> u16 {
    if is_https { 443 } else { 80 }
}

impl Origin {
    pub fn scheme(&self) -> &'static str {
        if self.is_https { "https" } else { "http" }
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}://{}", self.scheme(), self.host)?;
        if self.port == default_port(self.is_https) {
            Ok(())
        } else {
            write!(formatter, ":{}", self.port)
        }
    }
}

/// Without the query, which is long and may hold a secret.
impl fmt::Display for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}{}", self.origin, self.path)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_route_keeps_the_prefix_and_its_segments_apart() {
        let route = Address::base("HTTPS://Example.com:443/my api/")
            .unwrap()
            .route(&["projects", "a/b?c#d é"]);
        assert_eq!(
            route.url(),
            "https://example.com/my%20api/projects/a%2Fb%3Fc%23d%20%C3%A9"
        );
        assert_eq!(
            Address::base("http://[::1]:9000")
                .unwrap()
                .route(&["p"])
                .url(),
            "http://[::1]:9000/p"
        );
    }

    #[test]
    fn a_bad_url_is_refused_without_being_repeated() {
        for url in [
            "secret",
            "ftp://secret",
            "http://u:secret@h",
            "http://h?secret",
            "http://h#secret",
            "http://h:secret",
        ] {
            let message = Address::base(url).unwrap_err().to_string();
            assert!(
                message.starts_with("the server's URL") && !message.contains("secret"),
                "{url}: {message}"
            );
        }
        assert!(Address::base("http://").is_err() && Address::base("http://h:70000").is_err());
    }

    #[test]
    fn redirects_resolve_against_the_request() {
        let from = Address::base("https://a.example/api/projects").unwrap();
        let follow = |location: &str| {
            from.follow(location.as_bytes())
                .map(|target| target.url())
                .ok()
        };
        assert_eq!(follow("/v2?x=a:b").unwrap(), "https://a.example/v2?x=a:b");
        assert_eq!(follow("all").unwrap(), "https://a.example/api/all");
        assert_eq!(
            follow("?page[size]=1").unwrap(),
            "https://a.example/api/projects?page[size]=1"
        );
        assert_eq!(
            follow("//b.example:444/x#y").unwrap(),
            "https://b.example:444/x"
        );
        for refused in [
            "http://a.example/api",
            "file:///x",
            "https://a.example@b.example/",
        ] {
            assert_eq!(follow(refused), None);
        }
    }

    #[test]
    fn an_origin_is_scheme_host_and_port() {
        let origin = |url| Address::base(url).unwrap().origin;
        assert_eq!(
            origin("https://a.example/x"),
            origin("https://A.example:443/y")
        );
        for other in [
            "http://a.example:443",
            "https://a.example:444",
            "https://b.a.example",
        ] {
            assert_ne!(origin("https://a.example"), origin(other));
        }
    }
}
