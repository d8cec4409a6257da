//! Values, bounds, reports, users and diagrams.

use std::mem::MaybeUninit;

use sysmlio::ReportOptions;

use crate::handles::Handle;
use crate::input::{Text, Texts};
use crate::value::{Kind, Value};
use crate::{element, model};

/// The JSON of `sysmlio eval --json` for the feature with this id or path.
#[unsafe(no_mangle)]
pub extern "C" fn sysmlio_model_eval(
    model: Handle,
    name: Text,
    out: Option<&mut MaybeUninit<Value>>,
) -> bool {
    model::ask(model, out, |model, results| {
        Ok(results.textual(Kind::Json, model.eval(name.read()?)?.to_json()))
    })
}

/// A report as a JSON object with `columns`, `rows`, `totals`, `notes`, `links`, `csv` and `text`. The arguments are
/// those of `sysmlio report`, and an empty `root` is none.
#[unsafe(no_mangle)]
pub extern "C" fn sysmlio_model_report(
    model: Handle,
    kind: Text,
    root: Text,
    attributes: Texts,
    sums: Texts,
    unsatisfied: bool,
    out: Option<&mut MaybeUninit<Value>>,
) -> bool {
    model::ask(model, out, |model, results| {
        let mut options = ReportOptions::new(kind.read()?.parse()?).unsatisfied(unsatisfied);
        options = Some(root.read()?)
            .filter(|root| !root.is_empty())
            .into_iter()
            .fold(options, ReportOptions::root);
        options = attributes
            .read()?
            .into_iter()
            .fold(options, ReportOptions::attribute);
        options = sums.read()?.into_iter().fold(options, ReportOptions::sum);
        Ok(results.textual(Kind::Json, model.report(&options)?.to_json()))
    })
}

/// The JSON of `sysmlio eval --json` for a feature where it is declared.
#[unsafe(no_mangle)]
pub extern "C" fn sysmlio_element_eval(
    model: Handle,
    index: u32,
    out: Option<&mut MaybeUninit<Value>>,
) -> bool {
    element::ask(model, index, out, |element, results| {
        Ok(results.textual(Kind::Json, element.eval().to_json()))
    })
}

/// The bounds of a feature's multiplicity, as a JSON object with `lower` and `upper`. An upper bound of null is `*`.
#[unsafe(no_mangle)]
pub extern "C" fn sysmlio_element_bounds(
    model: Handle,
    index: u32,
    out: Option<&mut MaybeUninit<Value>>,
) -> bool {
    element::ask(model, index, out, |element, results| {
        Ok(results.textual(Kind::Json, element.bounds()?.to_json()))
    })
}

/// A type's features without those from the standard library, or not available.
#[unsafe(no_mangle)]
pub extern "C" fn sysmlio_element_features(
    model: Handle,
    index: u32,
    out: Option<&mut MaybeUninit<Value>>,
) -> bool {
    element::ask(model, index, out, |element, results| {
        Ok(match element.features() {
            Ok(features) => results.elements(features),
            Err(cause) => results.value(Err(cause)),
        })
    })
}

/// The declarations that use an element, without the relationships through which they do.
#[unsafe(no_mangle)]
pub extern "C" fn sysmlio_element_used_by(
    model: Handle,
    index: u32,
    out: Option<&mut MaybeUninit<Value>>,
) -> bool {
    element::ask(model, index, out, |element, results| {
        Ok(results.elements(element.used_by()))
    })
}

/// What a diagram of an element shows, as the JSON of `sysmlio show --diagram`.
#[unsafe(no_mangle)]
pub extern "C" fn sysmlio_element_diagram(
    model: Handle,
    index: u32,
    out: Option<&mut MaybeUninit<Value>>,
) -> bool {
    element::ask(model, index, out, |element, results| {
        Ok(results.textual(Kind::Json, element.diagram()?.to_json()))
    })
}
