//! Helping with a name that was spelled wrongly.

use crate::{Error, ErrorKind};

/// The Jaro similarity, from 0 to 1, above which two names count as near each other.
const LEAST_SIMILARITY: f64 = 0.8;

/// The candidate that `name` most likely misspells, if any is near enough. Letter case makes no
/// difference.
///
/// ```
/// assert_eq!(sysmlio::suggest("rotr", ["battery", "rotor"]), Some("rotor"));
/// assert_eq!(sysmlio::suggest("wing", ["battery", "rotor"]), None);
/// ```
pub fn suggest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    most_similar(name, &mut candidates.into_iter())
}

/// This is not generic, so that it is compiled only once.
fn most_similar<'a>(name: &str, candidates: &mut dyn Iterator<Item = &'a str>) -> Option<&'a str> {
    let name = without_case(name);
    let mut best = None;
    let mut best_similarity = LEAST_SIMILARITY;
    for candidate in candidates {
        let similarity = strsim::jaro(&name, &without_case(candidate));
        if similarity > LEAST_SIMILARITY && similarity >= best_similarity {
            best = Some(candidate);
            best_similarity = similarity;
        }
    }
    best
}

/// Each letter in lower case. Unlike `str::to_lowercase`, it does not look at a letter's neighbours, so a part
/// of a word gives a part of the result.
pub(crate) fn without_case(text: &str) -> String {
    text.chars().flat_map(char::to_lowercase).collect()
}

/// The end of a message about a misspelled name, such as "; did you mean `rotor`?". It is empty if
/// nothing is near.
pub(crate) fn did_you_mean<'a>(
    name: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> String {
    match suggest(name, candidates) {
        Some(candidate) => format!("; did you mean `{candidate}`?"),
        None => String::new(),
    }
}

/// The choice with this name. The error lists all names, and calls the choice a `what`.
pub(crate) fn choose<T: Copy>(name: &str, what: &str, choices: &[(&str, T)]) -> Result<T, Error> {
    let mut names = Vec::new();
    for &(choice_name, choice) in choices {
        if choice_name == name {
            return Ok(choice);
        }
        names.push(choice_name);
    }
    let message = format!("`{name}` is not a {what}; use one of {}", names.join(", "));
    Err(Error::new(ErrorKind::UnknownName, message))
}
