//! Fuzzes the MessagePack reader against itself on every path, and checks that what it loads can be
//! written.

#![no_main]

use serde::de::IgnoredAny;
use sysmlio_fuzz::{read_every_way, to_json, use_every_way};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let result = read_every_way(input);
    // A MessagePack model starts with the header of a long array. Other inputs are left to the JSON
    // target.
    let is_message_pack = matches!(input.first(), Some(0xdc | 0xdd));
    if is_message_pack && let Ok(model) = result {
        serde_json::from_str::<IgnoredAny>(&to_json(&model)).expect("our output is JSON");
        use_every_way(&model);
    }
});
