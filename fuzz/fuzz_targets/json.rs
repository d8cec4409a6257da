//! Fuzzes the JSON reader: against itself on every path, and against serde_json.

#![no_main]

use serde::de::IgnoredAny;
use serde_json::{Deserializer, Value};
use sysmlio::{Error, ErrorKind, Model};
use sysmlio_fuzz::{read_every_way, to_json, use_every_way};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let result = read_every_way(input);
    if is_plain_utf8(input) {
        assert_same_verdict_as_serde(input, &result);
    }
    if let Ok(model) = result {
        use_every_way(&model);
        assert_same_values_as_serde(input, &model);
    }
});

/// Whether the input starts as JSON in UTF-8 and has no byte order mark. serde_json reads nothing
/// else.
fn is_plain_utf8(input: &[u8]) -> bool {
    let has_byte_order_mark = input.windows(3).any(|bytes| bytes == b"\xef\xbb\xbf");
    // In UTF-16, the second byte would be zero.
    matches!(input, [b'[' | b'{', 1..=255, ..]) && !has_byte_order_mark
}

/// What we accept must be valid JSON. What we call malformed must not be a valid series of arrays
/// and objects.
fn assert_same_verdict_as_serde(input: &[u8], result: &Result<Model, Error>) {
    match result {
        Ok(_) => {
            assert!(str::from_utf8(input).is_ok());
            for value in Deserializer::from_slice(input).into_iter::<IgnoredAny>() {
                value.expect("an input that loads is valid JSON");
            }
        }
        Err(error) if matches!(error.kind(), ErrorKind::Syntax | ErrorKind::Truncated) => {
            let is_valid = Deserializer::from_slice(input)
                .into_iter::<Value>()
                .all(|value| matches!(value, Ok(Value::Array(_) | Value::Object(_))));
            assert!(!is_valid, "{error}");
        }
        Err(_) => {}
    }
}

/// Where nothing was repaired, merged or unwrapped, every value must be the one that serde_json
/// reads.
fn assert_same_values_as_serde(input: &[u8], model: &Model) {
    let Ok(Value::Array(items)) = serde_json::from_slice(input) else {
        return;
    };
    let is_unrepaired = model
        .warnings()
        .iter()
        .all(|warning| warning.kind().code().starts_with("unknown"));
    let has_element_for_each_item = model.records().is_empty() && items.len() == model.len();
    if is_unrepaired && has_element_for_each_item && items.iter().all(is_bare_element) {
        let written: Vec<Value> =
            serde_json::from_str(&to_json(model)).expect("our output is JSON");
        assert_eq!(written, items);
    }
}

/// Whether the item is an element with an id and a type, and cannot be taken for an envelope or a
/// wrapper.
fn is_bare_element(item: &Value) -> bool {
    let has_wrapping_key = ["payload", "identity", "change", "@graph", "elements"]
        .iter()
        .any(|key| item.get(key).is_some());
    item["@id"].is_string() && item["@type"].is_string() && !has_wrapping_key
}
