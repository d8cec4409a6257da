//! Load, write and navigate OMG SysML v2 models.
//!
//! ```
//! use sysmlio::{Model, prelude::*, views::PartUsage};
//!
//! let model = Model::from_slice(br#"[
//!     {"@type": "Package", "@id": "p", "declaredName": "Drone", "ownedRelationship": [{"@id": "m"}]},
//!     {"@type": "OwningMembership", "@id": "m", "ownedRelatedElement": [{"@id": "r"}]},
//!     {"@type": "PartUsage", "@id": "r", "declaredName": "front rotor"}
//! ]"#)?;
//! for part in model.all::<PartUsage>() {
//!     assert_eq!(part.qualified_name()?.as_deref(), Some("Drone::'front rotor'"));
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | load one input, or several | [`Model::from_slice`], [`Model::from_reader`], [`Loader`] |
//! | read in constant memory | [`Stream`], [`Decoder`] |
//! | read properties | [`views`], [`Element::get`], [`metamodel`] |
//! | find your way | [`Model::find`], [`Model::roots`], [`Element::children`], [`Element::incoming`] |
//! | check, compare, tabulate | [`Model::check`], [`Diff`], [`Table`] |
//! | write | [`Model::write`], [`WriteOptions`] |

#![warn(missing_docs)]

mod check;
#[cfg(feature = "client")]
pub mod client;
mod derived;
mod diff;
#[cfg(feature = "edit")]
mod edit;
mod error;
mod finding;
mod id;
mod json;
pub mod library;
pub mod metamodel;
mod model;
mod msgpack;
mod printable;
mod query;
mod read;
mod record;
#[cfg(feature = "serde")]
mod serialize;
#[allow(unsafe_code)]
mod simd;
mod sort;
mod store;
pub mod views;
mod write;

pub use uuid::Uuid;

pub use self::check::Report;
pub use self::diff::{Change, Diff, Matching, PropertyChange};
#[cfg(feature = "edit")]
pub use self::edit::NewValue;
pub use self::error::{Error, ErrorKind};
pub use self::finding::{Finding, FindingKind, Severity};
pub use self::id::Id;
pub use self::metamodel::{Class, Property};
pub use self::model::{Element, Model, NotAvailable, Reference, References, Value};
pub use self::printable::printable;
pub use self::query::Table;
pub use self::read::{Decoder, Limits, Loader, ReadOptions, Stream};
pub use self::record::{Record, RecordKind};
#[cfg(feature = "fs")]
pub use self::write::save_atomically;
pub use self::write::{Encoder, Format, PropertySet, WriteOptions};

/// Brings the accessors of all [`views`] into scope.
pub mod prelude {
    pub use crate::views::View;
    pub use crate::views::properties::*;
}
