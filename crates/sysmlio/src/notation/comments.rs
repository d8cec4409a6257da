//! The body of a comment, which the notation frames with `/*`, `*/` and a column of stars.

/// The body of the comment `/* … */`, by KerML 8.2.3.3.2. Every line ends in a line feed alone.
pub(crate) fn read_body(comment: &str, body: &mut String) {
    body.clear();
    let inside = comment[2..comment.len() - 2].trim_ascii_start();
    let normalized;
    let inside = match inside.contains('\r') {
        true => {
            normalized = inside.replace("\r\n", "\n").replace('\r', "\n");
            &normalized
        }
        false => inside,
    };
    if !inside.contains('\n') {
        return body.push_str(inside);
    }
    for (position, line) in inside.split('\n').enumerate() {
        if position > 0 {
            body.push('\n');
        }
        let line = line.trim_ascii_start();
        body.push_str(match line.strip_prefix('*') {
            Some(after_star) => after_star.strip_prefix(' ').unwrap_or(after_star),
            None => line,
        });
    }
}

/// A comment with this body, whose later lines begin with `indent`. Not every body can be written so that
/// [`read_body`] gives it again.
#[cfg(feature = "text")]
pub(crate) fn write_body(body: &str, indent: &str, out: &mut String) {
    let body = body.replace("*/", "* /");
    let is_block =
        body.contains('\n') && (body.ends_with('\n') || body.starts_with([' ', '\t', '*', '\n']));
    out.push_str("/*");
    let mut lines = body.split('\n').peekable();
    let mut begins_line = is_block;
    while let Some(line) = lines.next() {
        if begins_line {
            out.extend(["\n", indent, " "]);
            if line.is_empty() && lines.peek().is_none() {
                break;
            }
            out.push('*');
        }
        if !line.is_empty() || !begins_line {
            out.extend([" ", line]);
        }
        begins_line = true;
    }
    out.push_str("*/");
}
