//! The URLs that the client requests. The `url` crate parses and resolves them, and this module
//! decides which ones are acceptable.
//!
//! Invariants of an [`Address`]:
//!
//! - Its scheme is `http` or `https`, and it has no user name, password or fragment.
//! - The URL that is requested and the origin that decides about the token come from one parsed
//!   value, so they cannot disagree.
//! - It is displayed without its query, and an error never repeats a URL that was refused, because
//!   either may hold a secret.

use std::cell::Cell;
use std::fmt;

use percent_encoding::{AsciiSet, CONTROLS, NON_ALPHANUMERIC, percent_encode, utf8_percent_encode};
use ureq::http::Uri;
use url::{Origin, ParseError, Position, SyntaxViolation, Url};

use super::server_error;
use crate::Error;

/// What is percent-encoded in a path segment: everything but RFC 3986's unreserved characters.
const ENCODED_IN_SEGMENT: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'_')
    .remove(b'.')
    .remove(b'~');

/// The ASCII characters that a URL may not contain. `%` is not among them, so text that is already
/// percent-encoded is not encoded twice.
const ILLEGAL_IN_URL: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'<')
    .add(b'>')
    .add(b'\\')
    .add(b'^')
    .add(b'`')
    .add(b'|');

/// A URL that the client may request.
#[derive(Clone, Debug)]
pub(super) struct Address(Url);

impl Address {
    /// Parses the API's base URL, as a user gave it.
    pub fn base(text: &str) -> Result<Self, Error> {
        let mut url = parse(text.trim().as_bytes(), None)
            .map_err(|problem| server_error(format!("the server's URL {problem}")))?;
        if url.query().is_some() || url.fragment().is_some() {
            return Err(server_error(
                "the server's URL must end with its path, without `?` or `#`",
            ));
        }
        let path = url.path().trim_end_matches('/').to_owned();
        url.set_path(&path);
        Ok(Self::new(url))
    }

    fn new(url: Url) -> Self {
        debug_assert!(is_http_or_https(&url));
        debug_assert!(!has_credentials(&url));
        debug_assert!(url.fragment().is_none());
        Self(url)
    }

    /// Appends `segments` to the path. Each stays exactly one segment, whatever its text.
    pub fn route(&self, segments: &[&str]) -> Result<Self, Error> {
        // `Url::path_segments_mut` would drop tabs and line breaks, and leave `;` as it is, which
        // Java servers read as the start of a parameter.
        let mut path = self.path().to_owned();
        for &segment in segments {
            // These two mean "this folder" and "the parent folder" even when percent-encoded.
            if segment == "." || segment == ".." {
                return Err(server_error(format!(
                    "`{segment}` cannot be used as an id in a URL"
                )));
            }
            path.push('/');
            path.extend(utf8_percent_encode(segment, ENCODED_IN_SEGMENT));
        }
        let mut url = self.0.clone();
        url.set_path(&path);
        Ok(Self::new(url))
    }

    /// Adds a parameter to the query.
    pub fn with_parameter(mut self, name: &str, value: &str) -> Self {
        self.0.query_pairs_mut().append_pair(name, value);
        self
    }

    /// The address of one page of this list, which keeps the list's own parameters. `cursor` is
    /// already percent-encoded.
    pub fn page(&self, size: u32, cursor: Option<&str>) -> Self {
        let mut query = match cursor {
            Some(cursor) => format!("page%5Bafter%5D={cursor}&page%5Bsize%5D={size}"),
            None => format!("page%5Bsize%5D={size}"),
        };
        if let Some(parameters) = self.0.query() {
            query += &format!("&{parameters}");
        }
        let mut url = self.0.clone();
        url.set_query(Some(&query));
        Self::new(url)
    }

    /// Resolves a redirect's `Location` header against this address.
    pub fn follow(&self, location: &[u8]) -> Result<Self, Error> {
        let mut url = parse(location, Some(&self.0))
            .map_err(|problem| server_error(format!("the URL of a redirect {problem}")))?;
        url.set_fragment(None);
        let target = Self::new(url);
        if self.is_https() && !target.is_https() {
            return Err(server_error(format!(
                "the server redirects to {target}, which is not encrypted"
            )));
        }
        Ok(target)
    }

    /// The whole URL, with its query. It is for requests and not for messages.
    pub fn url(&self) -> &str {
        self.0.as_str()
    }

    /// The scheme, host and port together.
    pub fn origin(&self) -> Origin {
        self.0.origin()
    }

    pub fn scheme(&self) -> &str {
        self.0.scheme()
    }

    pub fn is_https(&self) -> bool {
        self.scheme() == "https"
    }

    /// The host in lower case. An IPv6 address is in brackets.
    pub fn host(&self) -> &str {
        self.0.host_str().expect("an HTTP URL has a host")
    }

    pub fn port(&self) -> u16 {
        self.0
            .port_or_known_default()
            .expect("HTTP and HTTPS have default ports")
    }

    /// The path, which is empty for the server's root.
    fn path(&self) -> &str {
        match self.0.path() {
            "/" => "",
            path => path,
        }
    }
}

/// Leaves out the query, which is long and may hold a secret.
impl fmt::Display for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let origin = &self.0[..Position::BeforePath];
        write!(formatter, "{origin}{}", self.path())
    }
}

/// Parses a URL, which may be relative to `base`. The error completes the sentence "The URL …".
fn parse(text: &[u8], base: Option<&Url>) -> Result<Url, &'static str> {
    const WRONG_SCHEME: &str = "must begin with https:// or http://";
    const MALFORMED: &str = "is malformed";

    // The parser repairs mistakes as a browser does. A guess is not good enough to decide where a
    // token goes, so `http:host` and `http:///host` are refused. Encoding the text first keeps the
    // parser from reading `\` as `/`, and from dropping tabs and line breaks.
    let has_wrong_slashes = Cell::new(false);
    let note_repair = |violation| {
        if violation == SyntaxViolation::ExpectedDoubleSlash {
            has_wrong_slashes.set(true);
        }
    };
    let url = Url::options()
        .base_url(base)
        .syntax_violation_callback(Some(&note_repair))
        .parse(&encode_illegal_bytes(text))
        .map_err(|error| match error {
            ParseError::RelativeUrlWithoutBase => WRONG_SCHEME,
            ParseError::EmptyHost => "has no host",
            ParseError::InvalidPort => "has a port that is not a number from 0 to 65535",
            _ => MALFORMED,
        })?;

    if !is_http_or_https(&url) || has_wrong_slashes.get() {
        return Err(WRONG_SCHEME);
    }
    if has_credentials(&url) {
        return Err("must not hold a user name or password; use a bearer token");
    }
    // ureq parses the URL again, and allows fewer characters in a host.
    if Uri::try_from(url.as_str()).is_err() {
        return Err(MALFORMED);
    }
    Ok(url)
}

fn is_http_or_https(url: &Url) -> bool {
    matches!(url.scheme(), "http" | "https")
}

fn has_credentials(url: &Url) -> bool {
    !url.username().is_empty() || url.password().is_some()
}

/// Percent-encodes the bytes that a URL may not contain, which include all that are not ASCII.
pub(super) fn encode_illegal_bytes(text: &[u8]) -> String {
    percent_encode(text, ILLEGAL_IN_URL).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn route_url(base: &str, segments: &[&str]) -> Result<String, Error> {
        Ok(Address::base(base)?.route(segments)?.url().to_owned())
    }

    #[test]
    fn a_route_keeps_the_prefix_and_its_segments_apart() {
        assert_eq!(
            route_url(
                "HTTPS://Example.com:443/my api/",
                &["projects", "a/b?c#d é"]
            )
            .unwrap(),
            "https://example.com/my%20api/projects/a%2Fb%3Fc%23d%20%C3%A9"
        );
        assert_eq!(
            route_url("http://[::1]:9000", &["p"]).unwrap(),
            "http://[::1]:9000/p"
        );
    }

    #[test]
    fn no_segment_changes_the_route_around_it() {
        for (segment, encoded) in [
            ("", ""),
            ("...", "..."),
            ("%2e%2e", "%252e%252e"),
            ("../x", "..%2Fx"),
            ("..\\x", "..%5Cx"),
            (".\t.\n", ".%09.%0A"),
            ("..;x", "..%3Bx"),
        ] {
            assert_eq!(
                route_url("http://h/api", &["projects", segment, "tags"]).unwrap(),
                format!("http://h/api/projects/{encoded}/tags")
            );
        }
        for segment in [".", ".."] {
            assert!(route_url("http://h/api", &["projects", segment, "tags"]).is_err());
        }
    }

    #[test]
    fn a_cursor_is_sent_as_it_came_and_is_not_displayed() {
        let base = Address::base("http://h:9000/").unwrap();
        assert_eq!(base.to_string(), "http://h:9000");
        let page = base.route(&["p"]).unwrap().page(5, Some("a%2B+=="));
        assert_eq!(
            page.url(),
            "http://h:9000/p?page%5Bafter%5D=a%2B+==&page%5Bsize%5D=5"
        );
        assert_eq!(page.to_string(), "http://h:9000/p");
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
            "http://secret@h",
            "http://:secret@h",
            "http:secret",
            "http:/secret",
            "http:///secret",
            "http://h\\@secret",
            "http://h\tsecret",
            "http://{secret}",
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
        let request = Address::base("https://a.example/api/projects").unwrap();
        let follow = |location: &str| {
            request
                .follow(location.as_bytes())
                .map(|target| target.url().to_owned())
                .ok()
        };
        assert_eq!(follow("/v2?x=a:b").unwrap(), "https://a.example/v2?x=a:b");
        assert_eq!(follow("all").unwrap(), "https://a.example/api/all");
        assert_eq!(follow("https:all").unwrap(), "https://a.example/api/all");
        assert_eq!(follow("../v2/./all").unwrap(), "https://a.example/v2/all");
        assert_eq!(
            follow("/\\b.example").unwrap(),
            "https://a.example/%5Cb.example"
        );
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
            "https://a.example\\@b.example/",
            "//user:password@a.example/",
            "https:///b.example",
        ] {
            assert_eq!(follow(refused), None);
        }
    }

    #[test]
    fn an_origin_is_scheme_host_and_port() {
        let origin = |url| Address::base(url).unwrap().origin();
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
