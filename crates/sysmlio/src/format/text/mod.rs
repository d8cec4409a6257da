//! The textual notations of SysML and KerML.
//!
//! Reading has these steps. Only the first two happen for each input, since a name may lead into any other.
//!
//! | Step | Module |
//! |---|---|
//! | Telling text from other formats, and collecting it | [`recognition`], [`reader`] |
//! | Parsing it into elements whose references are names | [`lexer`], [`parser`], [`sources`] |
//! | Resolving the names | `semantics::inference::scoping` |
//! | Giving each element an id | [`ids`] |
//! | Making rows | [`rows`] |
//!
//! [`writer`] goes the other way, and [`losses`] finds what its text does not hold.

mod ids;
mod lexer;
mod losses;
mod parser;
mod reader;
pub(crate) mod recognition;
mod rows;
mod sources;
pub(crate) mod writer;

pub(crate) use self::reader::{TextDecoder, TextInputs};
