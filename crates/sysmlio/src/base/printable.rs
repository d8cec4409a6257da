//! Text from a file, made safe for a terminal.

use std::fmt::{self, Write};

/// Displays `text` with control characters and direction overrides as escapes.
///
/// ```
/// assert_eq!(sysmlio::printable("a\x1b[2J\n").to_string(), r"a\u{1b}[2J\n");
/// ```
pub fn printable(text: &str) -> impl fmt::Display + '_ {
    fmt::from_fn(move |formatter| {
        // Nearly all text is plain ASCII, and one write is much quicker than one for each character.
        if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
            return formatter.write_str(text);
        }
        text.chars().try_for_each(|character| match character {
            '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {
                write!(formatter, "{}", character.escape_unicode())
            }
            _ if character.is_control() => write!(formatter, "{}", character.escape_default()),
            _ => formatter.write_char(character),
        })
    })
}
