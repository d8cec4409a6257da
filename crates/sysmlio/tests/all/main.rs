//! The library's tests, as one program so that they link once.

mod agreement;
mod answers;
mod checking;
mod commit_bodies;
mod commits;
mod corpus;
mod derived_values;
mod dialects;
mod diffing;
mod editing;
mod errors;
mod fast_path;
mod front_end_support;
mod generator;
mod gzip_files;
mod hostile;
mod layers;
mod lean_forms;
mod literals;
mod message_pack;
mod navigation;
mod quirks;
mod random_edits;
mod reading;
mod records;
#[cfg(unix)]
mod saving;
mod schema;
mod support;
mod threads;
mod transactions;
mod wrappers;
mod writing;
