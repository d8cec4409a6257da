//! The semantics layer: what the stored values mean together.
//!
//! It works out ownership, names, supertypes and the derived properties, and has an outline of the
//! standard library. A [`Context`] is a dataset with the answers that are worth remembering, and a
//! [`Node`] is one element in it. The [`rules`] that read only what is declared are plain functions of a
//! node. [`inference`] has those that need inheritance, implied relationships or the library.
//!
//! Invariants:
//! - Nothing is computed until it is asked for, so a load never pays for this layer.
//! - A supplied value wins over a computed one, and [`supplied`] sees to it that it is up to date.
//! - A rule that needs a missing element gives [`Unknown`], and not an empty or shorter list.
//! - No rule recurses along the model, so that no input can overflow the stack, and none loops on a
//!   cycle.

mod answer;
mod components;
mod context;
pub(crate) mod features;
mod flags;
mod grouped;
pub(crate) mod incoming;
pub(crate) mod inference;
pub mod library;
mod links;
mod memo;
pub(crate) mod name_index;
pub(crate) mod names;
mod node;
pub(crate) mod notation;
mod number;
pub(crate) mod ownership;
#[cfg_attr(not(feature = "text"), expect(dead_code))]
pub(crate) mod parsed;
pub(crate) mod rules;
mod scattered;
pub(crate) mod supertypes;
pub(crate) mod supplied;
pub(crate) mod tree;
mod types;

pub(crate) use self::answer::{Answer, Known, Unknown};
pub(crate) use self::context::Context;
pub(crate) use self::links::{IntoLinks, Links};
pub(crate) use self::node::Node;
pub(crate) use self::number::{ElementNumber, Layer};
pub(crate) use self::ownership::OwnedAs;
