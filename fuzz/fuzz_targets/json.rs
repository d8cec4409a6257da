#![no_main]

use serde::de::IgnoredAny;
use serde_json::Value;
use sysmlio::ErrorKind;
use sysmlio_fuzz::{read_every_way, text, use_every_way};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let result = read_every_way(input);
    // Other encodings and byte order marks are beyond serde_json.
    let is_plain = matches!(input, [b'[' | b'{', 1..=255, ..])
        && !input.windows(3).any(|bytes| bytes == b"\xef\xbb\xbf");
    let values = || serde_json::Deserializer::from_slice(input);
    match &result {
        Ok(_) if is_plain => {
            assert!(
                str::from_utf8(input).is_ok()
                    && values().into_iter::<IgnoredAny>().all(|own| own.is_ok())
            )
        }
        Err(error)
            if is_plain && matches!(error.kind(), ErrorKind::Syntax | ErrorKind::Truncated) =>
        {
            assert!(
                !values()
                    .into_iter::<Value>()
                    .all(|own| own.is_ok_and(|own| own.is_array() || own.is_object())),
                "{error}"
            );
        }
        _ => {}
    }
    let Ok(model) = result else { return };
    use_every_way(&model);

    // Where nothing was repaired, merged or unwrapped, every value is the one that serde_json reads.
    let is_unrepaired = model
        .warnings()
        .iter()
        .all(|own| own.kind().code().starts_with("unknown"));
    let is_bare = |item: &Value| {
        item["@id"].is_string()
            && item["@type"].is_string()
            && ["payload", "identity", "change", "@graph"]
                .iter()
                .all(|key| item.get(key).is_none())
    };
    if let Ok(Value::Array(items)) = serde_json::from_slice(input)
        && is_unrepaired
        && model.records().is_empty()
        && items.len() == model.len()
        && items.iter().all(is_bare)
    {
        assert_eq!(
            serde_json::from_str::<Vec<Value>>(&text(&model)).expect("our output is JSON"),
            items
        );
    }
});
