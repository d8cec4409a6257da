//! The operations layer: what users do with a model.
//!
//! Nothing here reads or writes a file format. The logic works on the nodes of the `semantics`
//! layer, and results are given in public types. `api` offers each operation as a method.

pub(crate) mod check;
#[cfg(feature = "values")]
pub(crate) mod diagram;
pub(crate) mod diff;
#[cfg(feature = "edit")]
pub(crate) mod edit;
#[cfg(feature = "values")]
pub(crate) mod evaluation;
pub(crate) mod query;
#[cfg(feature = "values")]
pub(crate) mod report;
