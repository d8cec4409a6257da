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
//! | find your way | [`Model::find`], [`Model::roots`], [`Element::children`], [`Element::used_by`] |
//! | get values, parts lists and traceability | [`Model::eval`], [`Model::report`], [`Element::diagram`] |
//! | check, compare, tabulate | [`Model::check`], [`Model::check_with`], [`Diff`], [`Table`] |
//! | edit | [`Model::set`], [`Model::transaction`], [`Handle`] |
//! | write | [`Model::write`], [`WriteOptions`] |
//!
//! An input is SysML or KerML text, JSON, MessagePack, XMI, SysON's storage or an archive of those, and is told
//! from its content.

#![warn(missing_docs, missing_debug_implementations)]

// The layers, from the top down. Each imports only those below it. docs/architecture.md is the map.

#[cfg(not(without_api))]
mod api;

#[cfg(feature = "client")]
pub mod client;

mod io;

mod operations;

mod format;

#[cfg_attr(not(feature = "text"), allow(dead_code))]
mod notation;

pub mod views;

mod model;

mod semantics;

mod store;

mod base;

pub use uuid::Uuid;

pub use self::base::error::{Error, ErrorKind};
pub use self::base::finding::{Finding, FindingKind, Severity};
pub use self::base::id::Id;
pub use self::base::json_text::JsonText;
pub use self::base::metamodel::{self, Class, Property};
pub use self::base::place::{Occurrence, Place};
pub use self::base::printable::printable;
pub use self::base::spelling::suggest;
pub use self::format::{Format, PropertySet, WriteOptions};
pub use self::io::read::{Decoder, Loader, ReadOptions, Stream};
pub use self::io::write::Encoder;
#[cfg(feature = "fs")]
pub use self::io::write::save_atomically;
pub use self::model::{Element, Handle, Model, NotAvailable, Reference, References, Value};
#[cfg(feature = "rules")]
pub use self::operations::check::CheckOptions;
pub use self::operations::check::Report;
#[cfg(feature = "values")]
pub use self::operations::diagram::Diagram;
pub use self::operations::diff::{Change, Diff, Matching, PropertyChange};
#[cfg(feature = "edit")]
pub use self::operations::edit::{NewValue, Transaction};
#[cfg(feature = "values")]
pub use self::operations::evaluation::{Bounds, Evaluation};
pub use self::operations::query::Table;
#[cfg(feature = "values")]
pub use self::operations::report::{Listing, ReportKind, ReportOptions, Total};
pub use self::semantics::library;
pub use self::store::builder::Limits;
pub use self::store::{Project, Record, RecordKind, UsedProject};

/// Brings the accessors of all [`views`] into scope.
pub mod prelude {
    pub use crate::views::View;
    pub use crate::views::properties::*;
}
