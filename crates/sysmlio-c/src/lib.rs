//! The C interface of sysmlio. `cbindgen.toml` has the rules that all its functions share, and
//! `include/sysmlio.h` is generated from this crate.
//!
//! Invariants:
//! - Every function that can fail runs inside [`call`](call::call), so no panic leaves the crate.
//! - No pointer to a Rust object goes out. Objects are [handles], and results are copies.
//! - No edit changes an index or gives one out again, so an index leads to its own element or to none.
//!
//! A caller's pointer is only ever read in [`input`]. A result is written through `Option<&mut …>`,
//! which C sees as a pointer that may be null.

// `no_mangle` counts as unsafe code. The prefix `sysmlio_` keeps the names from colliding.
#![allow(unsafe_code)]

mod call;
mod checking;
mod editing;
mod element;
mod evaluation;
mod handles;
mod input;
mod keys;
mod model;
mod options;
mod reading;
mod value;
mod writing;
