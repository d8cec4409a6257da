//! Works out what a model means by the whole specification: with inheritance, imports, implied
//! relationships and the standard library.
//!
//! A rule here is a method of [`Query`], and takes an [`ElementNumber`](super::ElementNumber). That
//! may stand for an element of the model, of the library's outline, or for one that a rule added.
//!
//! | Module | Job |
//! |---|---|
//! | [`query`], [`notes`] | Remembers answers, and keeps cycles and long chains from overflowing the stack |
//! | [`elements`], [`added`], [`standard`] | Reading an element of any layer, making an implied one, and finding one in the library |
//! | [`structure`], [`successions`] | Steps that need no inference, such as from a type to its own parameters |
//! | [`implied`] | The relationships that the metamodel's `check…` rules imply |
//! | [`specialization`], [`inheritance`], [`imports`], [`featuring`], [`naming`] | What follows from relationships, declared and implied |
//! | [`evaluation`] | The values of filter conditions and of semantic metadata |
//! | `values`, `digests` | The value of a feature in its context, and the facts that reports list |
//! | `scoping`, [`unlinked`] | What a name in text means, and reading elements whose names are not resolved yet |
//! | `validation` | The metamodel's `validate…` rules |
//! | [`properties`] | The rule for each derived property |
//! | [`face`], [`resolution`], [`expansion`] | What the layers above call: values, name lookup, and rows for a full export |
//!
//! Invariants:
//! - Nothing here changes the model, and nothing decides what a lean form drops or `diff` ignores.
//! - A rule that needs a missing element stops with that element, and gives no shorter answer.

mod added;
#[cfg(feature = "values")]
pub(crate) mod digests;
mod elements;
mod evaluation;
pub(crate) mod expansion;
mod face;
mod featuring;
mod implied;
mod imports;
mod inheritance;
mod list;
mod naming;
mod notes;
mod number_table;
mod properties;
mod query;
mod resolution;
#[cfg(feature = "text")]
pub(crate) mod scoping;
mod specialization;
mod standard;
mod structure;
mod successions;
#[cfg_attr(not(feature = "text"), expect(dead_code))]
mod unlinked;
#[cfg(feature = "rules")]
pub(crate) mod validation;
#[cfg(feature = "values")]
pub(crate) mod values;

pub(crate) use self::face::{Inferred, Obstacle, Target, View, is_extended};
use self::list::List;
use self::notes::Question;
pub(super) use self::query::Memory;
pub(crate) use self::query::Query;
use self::query::{Found, Stop};
use super::ElementNumber as Number;

/// Whether a [`Query`] may begin. Nearly every rule needs the library's outline, so none runs without
/// it. That lets a browser fetch the rules together with the outline.
pub(crate) fn is_available() -> bool {
    super::library::has_outline()
}
