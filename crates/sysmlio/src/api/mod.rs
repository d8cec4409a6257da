//! The top layer: the methods of [`Model`](crate::Model), [`Element`](crate::Element) and others
//! that need a layer above the one where those types are defined.
//!
//! Users want to write `model.check()` and `model.save(…)`, but the `model` layer must not know of
//! checks or files. So such methods are added here, where everything is in reach.
//!
//! Invariants: a method here only passes its arguments on or lays a result out, and nothing in the
//! layers below calls it. `cargo xtask test lint` proves the second by compiling the crate without
//! this module.

#[cfg(all(feature = "edit", feature = "text"))]
mod authoring;
#[cfg(feature = "rules")]
mod checking;
mod commit;
#[cfg(feature = "values")]
mod csv;
#[cfg(feature = "values")]
mod diagram;
#[cfg(all(feature = "edit", feature = "text"))]
mod edit_request;
#[cfg(feature = "edit")]
mod editing;
mod element;
#[cfg(feature = "values")]
mod evaluation;
mod model;
mod results;
#[cfg(feature = "rules")]
mod sarif;
mod saving;
#[cfg(feature = "serde")]
mod serialize;
#[cfg(feature = "test-hooks")]
mod test_hooks;
#[cfg(feature = "text")]
mod text;
mod value;
