//! Finds a server's own explanation in the body of an error, and makes it fit to be shown.
//!
//! Invariant: the result is one short line, with no control character and no token in it.

use std::collections::HashSet;
use std::io::Read;

use crate::base::json_text::{JsonNode, Tape};
use crate::base::simd::Baseline;
use crate::printable;

/// How much of an error's body is read.
const MAX_BODY_BYTES: u64 = 64 << 10;
const MAX_CHARACTERS: usize = 400;
/// A piece of the token is hidden if it is at least this long. A shorter one could be chance.
const SHORTEST_HIDDEN_PIECE: usize = 12;

/// What the server says went wrong, if the body is JSON of a known form, or plain text.
pub(super) fn read(body: impl Read, token: Option<&str>) -> Option<String> {
    let mut bytes = Vec::new();
    body.take(MAX_BODY_BYTES).read_to_end(&mut bytes).ok()?;
    let bytes = bytes.trim_ascii();
    let mut tape = Tape::default();
    let text = match tape.whole(Baseline, bytes) {
        Some(json) => from_json(json)?,
        // A web page, JSON that was cut off and binary data would only be noise.
        None if matches!(bytes, [b'<' | b'{', ..]) || bytes.contains(&0) => return None,
        None => String::from_utf8_lossy(bytes).into_owned(),
    };

    // The token is hidden first, because shortening could cut it in two.
    let text = match token {
        Some(token) => hide_token(&text, token),
        None => text,
    };
    let mut line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    if let Some((end, _)) = line.char_indices().nth(MAX_CHARACTERS) {
        line.replace_range(end.., "…");
    }
    (!line.is_empty()).then(|| printable(&line).to_string())
}

/// The standard has `description`, the reference server `error.message`, and longeron `detail`.
fn from_json(body: JsonNode) -> Option<String> {
    let nested_error = body.member("error");
    let candidates = [
        body.member("description"),
        body.member("message"),
        body.member("detail"),
        nested_error.and_then(|error| error.member("message")),
        nested_error,
        Some(body),
    ];
    candidates
        .into_iter()
        .flatten()
        .map(text_of)
        .find(|text| !text.trim().is_empty())
}

/// A string, or the list of complaints that FastAPI sends for a bad request. Anything else is empty.
fn text_of(value: JsonNode) -> String {
    if !value.is_array() {
        return value.text().unwrap_or_default().into_owned();
    }
    let complaints: Vec<_> = value.items().filter_map(complaint).collect();
    complaints.join("; ")
}

/// `{"loc": ["query", "page[size]"], "msg": "Too small"}` gives `query.page[size]: Too small`.
fn complaint(item: JsonNode) -> Option<String> {
    let message = item.member("msg").unwrap_or(item).text()?;
    let Some(place) = item.member("loc").filter(|place| place.is_array()) else {
        return Some(message.into_owned());
    };
    let steps: Vec<_> = place
        .items()
        .map(|step| step.text().unwrap_or(step.source().into()))
        .collect();
    Some(format!("{}: {message}", steps.join(".")))
}

/// Replaces the token, and any long piece of it, because a server may shorten or encode what it
/// repeats. The token is ASCII, and not empty.
fn hide_token(text: &str, token: &str) -> String {
    let piece_length = token.len().min(SHORTEST_HIDDEN_PIECE);
    let pieces: HashSet<_> = token.as_bytes().windows(piece_length).collect();
    let mut shown = String::new();
    // Where the last piece that was found ends.
    let mut hidden_end = 0;
    for (position, character) in text.char_indices() {
        let candidate = text.as_bytes().get(position..position + piece_length);
        if candidate.is_some_and(|candidate| pieces.contains(candidate)) {
            if position >= hidden_end {
                shown.push_str("[token]");
            }
            hidden_end = position + piece_length;
        } else if position >= hidden_end {
            shown.push(character);
        }
    }
    shown
}
