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
