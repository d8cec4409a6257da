//! What a notebook shows of a result.
//!
//! Invariant: a model's text is escaped, so that it stays text.

use sysmlio::Value;

/// A notebook grows slow with more rows than this.
const ROWS_SHOWN: usize = 1000;

fn escape(text: &str) -> String {
    // Notebooks typeset what stands between dollar signs, unless it is in an element of its own.
    (text
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;"))
    .replace('$', "<span>$</span>")
}

/// Lines of text, as a terminal would show them.
pub fn block(text: &str) -> String {
    format!("<pre>{}</pre>", escape(text))
}

pub fn table<'a>(
    columns: &[&str],
    rows: impl ExactSizeIterator<Item = &'a [Value<'static>]>,
) -> String {
    let cell = |tag: &str, text: &str| {
        format!("<{tag} style=\"text-align: left\">{}</{tag}>", escape(text))
    };
    let mut html = String::from("<table><thead><tr>");
    html.extend(columns.iter().map(|column| cell("th", column)));
    html += "</tr></thead><tbody>";
    let rows_left_out = rows.len().saturating_sub(ROWS_SHOWN);
    for row in rows.take(ROWS_SHOWN) {
        html += "<tr>";
        html.extend(row.iter().map(|value| cell("td", &value.to_string())));
        html += "</tr>";
    }
    html += "</tbody></table>";
    if rows_left_out > 0 {
        html += &block(&format!("and {rows_left_out} more rows"));
    }
    html
}
