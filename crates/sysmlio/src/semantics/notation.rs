//! Names as the textual notation writes them: quoted where needed, and joined by `::`.

use crate::base::json_text::Tape;
use crate::store::{Link, Store};

/// The characters that have an escape in a quoted name, each with the letter that follows the
/// backslash.
const ESCAPES: [(char, char); 6] = [
    ('\u{8}', 'b'),
    ('\t', 't'),
    ('\n', 'n'),
    ('\u{c}', 'f'),
    ('\r', 'r'),
    ('\\', '\\'),
];

/// Appends a name. It goes in single quotes unless it is made of ASCII letters, digits and
/// underscores, and does not begin with a digit.
pub(crate) fn write_name(name: &str, out: &mut String) {
    let has_plain_characters = name
        .bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    let has_plain_start = name
        .bytes()
        .next()
        .is_some_and(|first| !first.is_ascii_digit());
    if has_plain_characters && has_plain_start {
        out.push_str(name);
        return;
    }
    write_quoted(name, '\'', out);
}

/// Appends a name or a string between these quotes.
pub(crate) fn write_quoted(text: &str, quote: char, out: &mut String) {
    out.push(quote);
    for character in text.chars() {
        match ESCAPES.iter().find(|(special, _)| *special == character) {
            Some(&(_, letter)) => out.extend(['\\', letter]),
            None if character == quote => out.extend(['\\', quote]),
            None => out.push(character),
        }
    }
    out.push(quote);
}

/// The name in a reference that has only that, as `{"@ref": "Vehicles::Car"}` does.
pub(crate) fn name_in_reference(store: &Store, link: Link) -> Option<String> {
    let json = store
        .ids
        .json(link)
        .filter(|_| store.ids.target_id(link).is_none())?;
    let mut tape = Tape::default();
    Some(
        tape.compact(json.as_bytes())?
            .member("@ref")?
            .text()?
            .into_owned(),
    )
}

/// The names in a qualified name, without their quotes and escapes. There is always at least one.
pub(crate) fn split_qualified_name(qualified_name: &str) -> Vec<String> {
    split_path(qualified_name, false)
}

/// The same for a path, in which dots may separate names too.
pub(crate) fn split_path(qualified_name: &str, has_dots: bool) -> Vec<String> {
    let mut names = Vec::new();
    let mut name = String::new();
    let mut is_quoted = false;
    let mut characters = qualified_name.chars().peekable();
    while let Some(character) = characters.next() {
        match character {
            // People leave quotes out, so one within a name is part of it.
            '\'' if is_quoted || name.is_empty() => is_quoted = !is_quoted,
            '\\' if is_quoted => name.extend(characters.next().map(unescape)),
            ':' if !is_quoted && characters.next_if_eq(&':').is_some() => {
                names.push(std::mem::take(&mut name))
            }
            '.' if has_dots && !is_quoted => names.push(std::mem::take(&mut name)),
            _ => name.push(character),
        }
    }
    names.push(name);
    names
}

/// The character that a backslash and `letter` stand for.
fn unescape(letter: char) -> char {
    let escape = ESCAPES
        .iter()
        .find(|(_, escape_letter)| *escape_letter == letter);
    escape.map_or(letter, |&(special, _)| special)
}
