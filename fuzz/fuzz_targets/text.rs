//! Fuzzes the reader of SysML and KerML, and checks that what it loads can be labelled, and written as
//! text that parses again.

#![no_main]

use sysmlio::Model;
use sysmlio_fuzz::use_every_way;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    match Model::from_slice(input) {
        Ok(model) => use_every_way(&model),
        // Showing an error cuts its line out of the text.
        Err(error) => drop(error.to_string()),
    }
});
