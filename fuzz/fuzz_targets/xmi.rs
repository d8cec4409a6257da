//! Fuzzes the readers of XMI, SysON's storage and archives against themselves on every path, and checks that what
//! they load can be written.

#![no_main]

use sysmlio_fuzz::{read_every_way, use_every_way};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let Ok(model) = read_every_way(input) {
        use_every_way(&model);
    }
});
