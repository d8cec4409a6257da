//! Puts the change of a label, a text, a value or a list into few words.

use std::collections::BTreeSet;

use crate::base::json_text::JsonText;
use crate::operations::query::label::{label, lower_case_words};
use crate::semantics::{Node, tree};
use crate::store::Stored;
use crate::{Property, Value};

/// A changed passage of a comment is shown with this many words on either side.
const CONTEXT_WORDS: usize = 4;
/// A list with more references than this is shown only by those that were removed and added.
pub(super) const SHORT_LIST: usize = 3;

/// The words of two texts, and how many of them are the same at the start and at the end.
fn compare_words(texts: [&str; 2]) -> ([Vec<&str>; 2], usize, usize) {
    let [old, new] = texts.map(|text| text.split_whitespace().collect::<Vec<_>>());
    let is_same = |(old, new): &(&&str, &&str)| old == new;
    let start = old.iter().zip(&new).take_while(is_same).count();
    let ends = old[start..].iter().rev().zip(new[start..].iter().rev());
    let end = ends.take_while(is_same).count();
    ([old, new], start, end)
}

/// Both labels, or for a named element just the one word that differs.
pub(super) fn label_change(labels: [&str; 2], is_named: bool) -> String {
    let (words, start, end) = compare_words(labels);
    let is_whole = |word: &str| word.contains(char::is_alphanumeric) && !word.contains(['\'', '"']);
    let [old, new] = match words
        .each_ref()
        .map(|words| &words[start..words.len() - end])
    {
        [&[old], &[new]] if is_named && is_whole(old) && is_whole(new) => [old, new],
        _ => labels,
    };
    format!("{old} → {new}")
}

/// The passage that differs, with a few words around it.
pub(super) fn text_change(texts: [&str; 2]) -> String {
    let (words, start, end) = compare_words(texts);
    if words[0] == words[1] {
        return "only its white space differs".into();
    }
    let (skipped_before, skipped_after) = (
        start.saturating_sub(CONTEXT_WORDS),
        end.saturating_sub(CONTEXT_WORDS),
    );
    let [opening, closing] =
        [skipped_before, skipped_after].map(|skipped| if skipped > 0 { "…" } else { "" });
    let [old, new] =
        words.map(|words| words[skipped_before..words.len() - skipped_after].join(" "));
    format!("\"{opening}{old}{closing}\" → \"{opening}{new}{closing}\"")
}

/// A value that holds no references, much as JSON has it.
pub(super) fn value(value: &Value) -> String {
    let quoted = |text: &str| JsonText::from(text).to_string();
    match value {
        Value::Boolean(boolean) => boolean.to_string(),
        Value::Integer(integer) => integer.to_string(),
        Value::Real(real) => format!("{real:?}"),
        Value::Text(text) => quoted(text),
        Value::Digits(text) | Value::Json(text) => (*text).to_owned(),
        _ if value.is_empty() => "(none)".into(),
        Value::Texts(texts) => texts
            .iter()
            .map(|text| quoted(text))
            .collect::<Vec<_>>()
            .join(", "),
        _ => "a reference".into(),
    }
}

pub(super) fn have_same_last_names(old: &[String], new: &[String]) -> bool {
    fn last_names(names: &[String]) -> BTreeSet<Option<&str>> {
        names.iter().map(|name| name.rsplit("::").next()).collect()
    }
    last_names(old) == last_names(new) && old != new
}

pub(super) fn list_change(old: &[String], new: &[String]) -> String {
    let [old_set, new_set] = [old, new].map(|names| names.iter().collect::<BTreeSet<_>>());
    if old == new {
        return format!(
            "other elements under the same names: {}",
            new[..new.len().min(SHORT_LIST)].join(", ")
        );
    }
    if old_set == new_set {
        return "the same in another order or number".into();
    }
    if old.len() <= SHORT_LIST && new.len() <= SHORT_LIST {
        let [old, new] = [old, new].map(|names| match names {
            [] => "(none)".into(),
            _ => names.join(", "),
        });
        return format!("{old} → {new}");
    }
    let removed = old_set.difference(&new_set).map(|name| format!("- {name}"));
    let added = new_set.difference(&old_set).map(|name| format!("+ {name}"));
    removed.chain(added).collect::<Vec<_>>().join(", ")
}

/// An element that no label shows, such as an implied relationship.
pub(super) fn hidden_element(node: Node) -> String {
    let class = lower_case_words(node.class_name());
    let shown = tree::children_through(node.container().map_or(node, |it| it.0), node).next();
    let is_implied = shown.unwrap_or(node).is_true(Property::IsImplied);
    match label(shown.unwrap_or(node)) {
        label if label.is_empty() => class,
        label if is_implied => format!("implied `{label}`"),
        label => format!("`{label}`"),
    }
}
