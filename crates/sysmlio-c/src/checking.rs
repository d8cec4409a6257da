//! Checks, with and without the validation rules.

use std::mem::MaybeUninit;

use sysmlio::CheckOptions;

use crate::handles::Handle;
use crate::input::Texts;
use crate::model;
use crate::value::{Kind, Value};

/// The JSON of `sysmlio check --json`.
#[unsafe(no_mangle)]
pub extern "C" fn sysmlio_model_check(model: Handle, out: Option<&mut MaybeUninit<Value>>) -> bool {
    model::ask(model, out, |model, results| {
        let report = model.check_with(&CheckOptions::default())?;
        Ok(results.textual(Kind::Json, report.to_json()))
    })
}

/// The same with the flags `--rules`, `--all` and `--allow`. With `sarif`, it is the JSON of `--format sarif`.
#[unsafe(no_mangle)]
pub extern "C" fn sysmlio_model_check_with(
    model: Handle,
    rules: bool,
    all: bool,
    allow: Texts,
    sarif: bool,
    out: Option<&mut MaybeUninit<Value>>,
) -> bool {
    model::ask(model, out, |model, results| {
        let options = CheckOptions::default().rules(rules).all(all || sarif);
        let options = allow.read()?.into_iter().fold(options, CheckOptions::allow);
        let report = model.check_with(&options)?;
        let json = if sarif {
            report.to_sarif()
        } else {
            report.to_json()
        };
        Ok(results.textual(Kind::Json, json))
    })
}
