//! The library's tests, as one program so that they link once.

mod agreement;
mod checking;
mod commit_bodies;
mod commits;
mod corpus;
mod dialects;
mod diffing;
mod editing;
mod errors;
mod fast_path;
mod front_end_support;
mod generator;
mod hostile;
mod layers;
mod message_pack;
mod navigation;
mod quirks;
mod reading;
mod records;
mod support;
mod threads;
mod transactions;
mod wrappers;
mod writing;
