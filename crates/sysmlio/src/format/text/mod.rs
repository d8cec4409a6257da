//! The textual notations of SysML and KerML.
//!
//! Reading has these steps. Only the first happens for each input, since a name may lead into any other.
//!
//! | Step | Module |
//! |---|---|
//! | Telling text from other formats, and collecting it | [`recognition`], [`inputs`] |
//! | Parsing it into elements whose references are names | [`lexer`], [`parser`], [`sources`] |
//! | Resolving the names | `semantics::inference::scoping` |
//! | Giving each element an id | [`ids`] |
//! | Making rows | [`rows`] |
//!
//! [`reader`] runs the others, and `snippet` does so for text that an edit adds. [`writer`] goes
//! the other way, and [`losses`] finds what its text does not hold.

mod ids;
mod inputs;
mod lexer;
mod losses;
mod parser;
mod reader;
pub(crate) mod recognition;
mod rows;
#[cfg(feature = "edit")]
pub(crate) mod snippet;
pub(crate) mod writer;

pub(crate) use self::inputs::{TextDecoder, TextInputs};
