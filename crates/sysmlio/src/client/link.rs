//! Finds the cursor of the next page in a reply's `Link` header (RFC 8288), such as
//! `<http://host/elements?page[after]=abc>; rel="next"`.
//!
//! Invariants:
//!
//! - Only the cursor is taken from a link. Some servers get its scheme, its path or its other
//!   parameters wrong, and a link must not lead the token to another origin.
//! - A header that cannot be understood is an error, and never the end of the list.

use percent_encoding::percent_decode_str;

use super::address::encode_illegal_bytes;
use super::server_error;
use crate::Error;

/// The cursor of the `next` link, still percent-encoded, or `None` on the last page.
pub(super) fn next_cursor(header: &[u8]) -> Result<Option<String>, Error> {
    let header = String::from_utf8_lossy(header);
    let Some(target) = next_target(&header)? else {
        return Ok(None);
    };
    match cursor_of(target) {
        Some(cursor) if !cursor.is_empty() => Ok(Some(encode_illegal_bytes(cursor.as_bytes()))),
        _ => Err(server_error(
            "the link to the next page has no `page[after]`, so the rest cannot be fetched",
        )),
    }
}

/// The value of `page[after]` in a link's target. The target is not parsed as a URL, so that a
/// mistake in one of the parts that are ignored does no harm.
fn cursor_of(target: &str) -> Option<&str> {
    let without_fragment = target.split('#').next()?;
    let (_, query) = without_fragment.split_once('?')?;
    for parameter in query.split('&') {
        if let Some((name, value)) = parameter.split_once('=')
            && percent_decode_str(name).eq(*b"page[after]")
        {
            return Some(value);
        }
    }
    None
}

/// The text between `<` and `>` of the first link whose relation is `next`.
fn next_target(header: &str) -> Result<Option<&str>, Error> {
    for link in split_unquoted(header, ',') {
        if link.is_empty() {
            continue;
        }
        let parts = link.strip_prefix('<').and_then(|rest| rest.split_once('>'));
        let Some((target, parameters)) = parts else {
            return Err(server_error(
                "the `Link` header is malformed, so it is unknown whether more pages follow",
            ));
        };
        if has_next_relation(parameters) {
            return Ok(Some(target));
        }
    }
    Ok(None)
}

/// Whether a link's first `rel` parameter, which may list several relations, includes `next`.
fn has_next_relation(parameters: &str) -> bool {
    for parameter in split_unquoted(parameters, ';') {
        if let Some((name, relations)) = parameter.split_once('=')
            && name.trim().eq_ignore_ascii_case("rel")
        {
            return relations
                .split(['"', '\'', ' ', '\t'])
                .any(|relation| relation.eq_ignore_ascii_case("next"));
        }
    }
    false
}

/// Splits at each `separator` that is outside `<…>` and `"…"`, and trims the pieces.
fn split_unquoted(text: &str, separator: char) -> impl Iterator<Item = &str> {
    // Inside brackets or quotes, this is the character that will close them.
    let mut closer = None;
    let mut is_escaped = false;
    let is_separator = move |character| {
        match (closer, character) {
            _ if is_escaped => is_escaped = false,
            (Some('"'), '\\') => is_escaped = true,
            (Some(expected), _) if character == expected => closer = None,
            (None, '<') => closer = Some('>'),
            (None, '"') => closer = Some('"'),
            _ => return closer.is_none() && character == separator,
        }
        false
    };
    text.split(is_separator).map(str::trim)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cursor_is_found_in_every_spelling() {
        for (header, cursor) in [
            (
                r#"<http://h/e?page[after]=a==&page[size]=1>; rel="next", <x>; rel="prev""#,
                Some("a=="),
            ),
            (
                r#"</e?page[before]=b>; rel="prev",</e?x=1&page%5bafter%5D=a%2B,;>;REL=Next"#,
                Some("a%2B,;"),
            ),
            (
                r#"<?page[after]=b>; title="x\", rel=next"; rel=last, <?page[after]=a b#c>; rel="up next""#,
                Some("a%20b"),
            ),
            (r#"<?page[after]=b>; rel="next-archive""#, None),
            ("", None),
        ] {
            assert_eq!(
                next_cursor(header.as_bytes()).unwrap().as_deref(),
                cursor,
                "{header}"
            );
        }
    }

    #[test]
    fn a_link_that_cannot_be_followed_is_not_taken_for_the_end() {
        for header in [
            "</e?page=2>; rel=next",
            "</e?page[after]=>; rel=next",
            "/e?page[after]=a; rel=next",
        ] {
            assert!(next_cursor(header.as_bytes()).is_err(), "{header}");
        }
    }
}
