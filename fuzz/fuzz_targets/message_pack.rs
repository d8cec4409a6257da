#![no_main]

use serde::de::IgnoredAny;
use sysmlio_fuzz::{read_every_way, text, use_every_way};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    // The first byte keeps the fuzzer in this decoder.
    if let (Some(0xdc | 0xdd), Ok(model)) = (input.first(), read_every_way(input)) {
        serde_json::from_str::<IgnoredAny>(&text(&model)).expect("our output is JSON");
        use_every_way(&model);
    }
});
