//! The `Link` header. Only its cursor is taken, because some servers get the scheme and the parameters wrong.

use percent_encoding::percent_decode_str;

use super::address::legal;
use super::server_error;
use crate::Error;

/// The cursor of the `next` link, still percent-encoded.
pub(super) fn next_cursor(header: &[u8]) -> Result<Option<String>, Error> {
    let header = String::from_utf8_lossy(header);
    let Some(target) = next_target(&header)? else {
        return Ok(None);
    };
    let query = target
        .split('#')
        .next()
        .and_then(|url| url.split_once('?'))
        .map_or("", |(_, query)| query);
    let mut parameters = query
        .split('&')
        .filter_map(|parameter| parameter.split_once('='));
    match parameters.find(|(name, _)| percent_decode_str(name).eq(*b"page[after]")) {
        Some((_, cursor)) if !cursor.is_empty() => Ok(Some(legal(cursor.as_bytes()))),
        _ => Err(server_error(
            "the link to the next page has no `page[after]`, so the rest cannot be fetched",
        )),
    }
}

fn next_target(header: &str) -> Result<Option<&str>, Error> {
    for link in split(header, ',').filter(|link| !link.is_empty()) {
        let (target, parameters) = link.strip_prefix('<').and_then(|link| link.split_once('>')).ok_or_else(|| {
            server_error("the `Link` header is malformed, so there is no telling whether more pages follow")
        })?;
        let mut parameters =
            split(parameters, ';').filter_map(|parameter| parameter.split_once('='));
        let relations = parameters
            .find(|(name, _)| name.trim().eq_ignore_ascii_case("rel"))
            .map_or("", |own| own.1);
        if relations
            .split(['"', '\'', ' ', '\t'])
            .any(|relation| relation.eq_ignore_ascii_case("next"))
        {
            return Ok(Some(target));
        }
    }
    Ok(None)
}

/// Splits at each `separator` that is outside `<…>` and `"…"`.
fn split(text: &str, separator: char) -> impl Iterator<Item = &str> {
    let (mut closer, mut is_escaped) = (None, false);
    let is_separator = move |character| {
        match (closer, character) {
            _ if is_escaped => is_escaped = false,
            (Some('"'), '\\') => is_escaped = true,
            (Some(own), _) if own == character => closer = None,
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
