//! Tells whether an input is text, and in which notation.

use crate::notation::Dialect;

/// Past this much white space, an input is left to the JSON reader, which needs no memory for that.
const MAX_LEADING_SPACE: usize = 1 << 20;
/// Enough for any keyword.
const LOOKAHEAD: usize = 16;

const BOM: &[u8] = b"\xef\xbb\xbf";

/// The notation that a file's name stands for.
pub(crate) fn dialect_by_name(name: &str) -> Option<Dialect> {
    let name = name.to_ascii_lowercase();
    match name
        .strip_suffix(".gz")
        .unwrap_or(&name)
        .rsplit_once('.')?
        .1
    {
        "sysml" => Some(Dialect::SysML),
        "kerml" => Some(Dialect::KerML),
        _ => None,
    }
}

/// Whether an input that begins with these bytes is text, or `None` if that takes more of them. Text
/// begins with a keyword, after any comments. With the name of a text file, it need only not be JSON.
pub(crate) fn is_text(start: &[u8], has_name_of_text: bool, is_last: bool) -> Option<bool> {
    let mut rest = start;
    let mut has_comment = false;
    loop {
        rest = rest.trim_ascii_start();
        let (opening, closing): (&[u8], &[u8]) = match rest {
            [b'[' | b'{', ..] => return Some(false),
            [] if !has_comment && start.len() > MAX_LEADING_SPACE => return Some(has_name_of_text),
            _ if rest.len() < LOOKAHEAD && !is_last => return None,
            _ if rest.starts_with(BOM) => (BOM, b""),
            _ if has_name_of_text => return Some(!is_known_to_be_something_else(rest)),
            [] => return Some(has_comment),
            [b'/', b'/', b'*', ..] if position_after(rest, b"*/").is_some() => (b"//*", b"*/"),
            [b'/', b'/', ..] => (b"//", b"\n"),
            [b'/', b'*', ..] => (b"/*", b"*/"),
            [b'#' | b'@', b'a'..=b'z' | b'A'..=b'Z' | b'\'', ..] => return Some(true),
            _ => return Some(begins_with_keyword(rest)),
        };
        has_comment |= opening != BOM;
        rest = &rest[opening.len()..];
        match position_after(rest, closing) {
            Some(after) => rest = &rest[after..],
            None => return is_last.then_some(true),
        }
    }
}

fn position_after(bytes: &[u8], wanted: &[u8]) -> Option<usize> {
    let start = (0..=bytes.len()).find(|&start| bytes[start..].starts_with(wanted))?;
    Some(start + wanted.len())
}

/// What is often saved under the name of a text file, and has a better message from the JSON reader.
fn is_known_to_be_something_else(start: &[u8]) -> bool {
    let signatures = ["<!", "<?", "<html", "version https:", "PK\x03", "```"];
    start.iter().take(2).any(|&byte| byte == 0)
        || (signatures.iter()).any(|signature| start.starts_with(signature.as_bytes()))
}

fn begins_with_keyword(start: &[u8]) -> bool {
    let length = start
        .iter()
        .take_while(|byte| byte.is_ascii_alphanumeric())
        .count();
    let word = str::from_utf8(&start[..length]).unwrap_or_default();
    // These would be JSON's, or begin a sentence and no declaration.
    let is_other = matches!(
        word,
        "true" | "false" | "null" | "not" | "if" | "for" | "to" | "at" | "as" | "all"
    );
    !is_other
        && Dialect::SysML
            .keyword(word)
            .or(Dialect::KerML.keyword(word))
            .is_some()
}
