//! The error for a value that cannot be known, with the reason.

use std::fmt;

use crate::semantics::Context;
use crate::semantics::inference::Obstacle;
use crate::{Id, library, printable};

/// Room for a UUID, and for most other ids.
const ID_CAPACITY: usize = 46;

/// A property's value is neither in the input nor computable from it, mostly because it needs an
/// element that the model lacks. It is not known to be empty. The text says why.
///
/// All values of this type are equal, whatever their reasons.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct NotAvailable {
    cause: Cause,
    /// The id is held in line, because the type is `Copy` and borrows nothing.
    id: [u8; ID_CAPACITY],
    id_length: u8,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Cause {
    NoSuchProperty,
    Stream,
    Missing,
    /// As `Missing`, but the id was too long to keep whole, or the reference has none.
    MissingWithoutId,
    NoLibrary,
    Abridged,
    Limit,
}

impl NotAvailable {
    pub(crate) fn new(cause: Cause) -> Self {
        Self::naming(cause, "")
    }

    fn naming(cause: Cause, text: &str) -> Self {
        let kept = &text[..text.floor_char_boundary(ID_CAPACITY)];
        let mut id = [0; ID_CAPACITY];
        id[..kept.len()].copy_from_slice(kept.as_bytes());
        Self {
            cause: if kept.len() < text.len() {
                Cause::MissingWithoutId
            } else {
                cause
            },
            id,
            id_length: kept.len() as u8,
        }
    }

    #[cold]
    pub(crate) fn from_obstacle(context: &Context, obstacle: Obstacle) -> Self {
        let ids = &context.store().ids;
        match obstacle {
            Obstacle::Missing(link) => match ids.target_id(link) {
                Some(id) => Self::naming(Cause::Missing, id.text(&mut [0; 36])),
                None => Self::naming(Cause::MissingWithoutId, &ids.json(link).unwrap_or_default()),
            },
            Obstacle::Abridged(id) => {
                Self::naming(Cause::Abridged, Id::from(id).text(&mut [0; 36]))
            }
            Obstacle::NoLibrary => Self::new(Cause::NoLibrary),
            Obstacle::Limit => Self::new(Cause::Limit),
        }
    }

    fn id_text(&self) -> &str {
        str::from_utf8(&self.id[..usize::from(self.id_length)]).unwrap_or_default()
    }

    /// The id of an element that the value needs and the model lacks. For an id of more than 46 bytes
    /// this is `None`, and the text gives its start.
    ///
    /// ```
    /// # use sysmlio::{Model, Property};
    /// let model = Model::from_slice(br#"[{"@type": "Package", "@id": "p", "ownedRelationship": [{"@id": "m"}]}]"#)?;
    /// let error = model.get("p").unwrap().get(Property::OwnedMember).unwrap_err();
    /// assert_eq!(error.missing(), Some("m".into()));
    /// assert_eq!(error.to_string(), "not available: it needs `m`, which is not in the model");
    /// # Ok::<(), sysmlio::Error>(())
    /// ```
    pub fn missing(&self) -> Option<Id<'_>> {
        matches!(self.cause, Cause::Missing | Cause::Abridged).then(|| self.id_text().into())
    }

    /// Why the value is not available, as the end of a sentence.
    pub fn reason(&self) -> String {
        let id = printable(self.id_text());
        match self.cause {
            Cause::NoSuchProperty => "the element has no such property".into(),
            Cause::Stream => "an element of a stream has no other elements around it".into(),
            Cause::Missing => format!("it needs `{id}`, which is not in the model"),
            Cause::MissingWithoutId => format!("it needs `{id}…`, which is not in the model"),
            Cause::NoLibrary => {
                "it needs the outline of the standard library, which is not installed".into()
            }
            Cause::Abridged => format!(
                "the outline of the standard library leaves this out of `{}`; load the library with the model",
                library::name(self.id_text()).unwrap_or_default()
            ),
            Cause::Limit => {
                "working it out is past the limit on a model's inherited and imported members"
                    .into()
            }
        }
    }
}

impl PartialEq for NotAvailable {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for NotAvailable {}

impl fmt::Display for NotAvailable {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&format!("not available: {}", self.reason()))
    }
}

impl fmt::Debug for NotAvailable {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "NotAvailable({})", self.reason())
    }
}

impl std::error::Error for NotAvailable {}
