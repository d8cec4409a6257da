//! Values, reports, diagrams, rules and edits. Their code comes with `sysmlio/library`.
//!
//! They share one export, because each export adds to what every page downloads.
//!
//! Invariant: JavaScript calls these only once the library is installed.

use sysmlio::{CheckOptions, Diff, JsonText, ReportOptions};
use wasm_bindgen::prelude::*;

use crate::Failure;
use crate::model::Model;

#[wasm_bindgen]
impl Model {
    /// `words` has the name of what is wanted, and then its arguments. The answer is JSON.
    #[wasm_bindgen(js_name = withLibrary)]
    pub fn with_library(&mut self, index: usize, words: Vec<String>) -> Result<String, Failure> {
        answer(self, index, words)
    }
}

#[inline(never)]
fn answer(model: &mut Model, index: usize, words: Vec<String>) -> Result<String, Failure> {
    let words: Vec<_> = words.iter().map(String::as_str).collect();
    let indexes = |indexes: Vec<usize>| JsonText::array(indexes.into_iter().map(Into::into)).into();
    Ok(match words[..] {
        ["edit", request] => indexes(model.0.edit_by_request(request)?),
        ["eval", name] => model.0.eval(name)?.to_json(),
        ["eval"] => model.element(index).eval().to_json(),
        ["diagram"] => model.element(index).diagram()?.to_json(),
        ["usedBy"] => indexes(
            model
                .element(index)
                .used_by()
                .into_iter()
                .map(|user| user.index())
                .collect(),
        ),
        ["bounds"] => model.element(index).bounds()?.to_json(),
        // A string in place of the array is the reason why they are not available.
        ["features"] => match model.element(index).features() {
            Ok(features) => indexes(
                features
                    .into_iter()
                    .map(|feature| feature.index())
                    .collect(),
            ),
            Err(cause) => JsonText::from(cause.reason()).into(),
        },
        ["report", kind, ref flags @ ..] => {
            let mut options = ReportOptions::new(kind.parse()?);
            for flag in flags.chunks(2) {
                options = match *flag {
                    ["root", name] => options.root(name),
                    ["attribute", name] => options.attribute(name),
                    ["sum", name] => options.sum(name),
                    _ => options.unsatisfied(true),
                };
            }
            model.0.report(&options)?.to_json()
        }
        ["check", format, rules, all, ref allowed @ ..] => {
            let options = CheckOptions::default()
                .rules(rules == "true")
                .all(all == "true" || format == "sarif");
            let options = allowed.iter().copied().fold(options, CheckOptions::allow);
            let report = model.0.check_with(&options)?;
            match format {
                "sarif" => report.to_sarif(),
                _ => report.to_json(),
            }
        }
        _ => unreachable!("the package asks nothing else"),
    })
}

#[inline(never)]
pub fn diff_text(diff: &Diff) -> String {
    diff.to_string()
}

/// Whether a file in a folder is a model, by its path and its first bytes.
#[wasm_bindgen(js_name = isModelFile)]
pub fn is_model_file(path: &str, start: &[u8]) -> bool {
    sysmlio::Loader::is_model_file(path, start)
}
