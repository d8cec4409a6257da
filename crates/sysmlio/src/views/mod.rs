//! A typed view for each metaclass: a checked wrapper over an [`Element`].
//!
//! Accessors are methods of the traits in [`properties`], which [`prelude`](crate::prelude) brings
//! into scope. A redefined property answers under each of its names. Those that are derived
//! anywhere give a `Result`, since their value may be [not available](crate::NotAvailable).
//!
//! ```
//! use sysmlio::{Model, prelude::*, views::FeatureTyping};
//!
//! let model = Model::from_slice(br#"[{"@type": "FeatureTyping", "@id": "t", "general": {"@id": "d"}}]"#)?;
//! let typing: FeatureTyping = model.get("t").unwrap().cast().unwrap();
//! assert_eq!(typing.r#type().unwrap().id(), Some("d".into()));
//! # Ok::<(), sysmlio::Error>(())
//! ```

#[rustfmt::skip]
mod generated;
mod support;

pub use self::generated::*;
use crate::Element;
pub use crate::model::View;

impl<'m> properties::ElementProperties<'m> for Element<'m> {}
