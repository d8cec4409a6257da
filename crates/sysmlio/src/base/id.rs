//! Element ids.
//!
//! The specification asks for UUIDs, and tools also write them in upper case or use other text
//! altogether.
//!
//! Invariant: an id compares by what it means, and displays as it was written.

use std::borrow::Cow;
use std::fmt;
use std::hash::{Hash, Hasher};

use uuid::Uuid;

use crate::base::simd::{Baseline, Case, Kernel, has_hyphens};

/// The nil UUID as text.
pub(crate) const NIL_TEXT: &str = "00000000-0000-0000-0000-000000000000";

/// The id of an element: a UUID, or any other text that a tool used.
///
/// UUIDs are equal without regard to case, and display as they were written.
///
/// ```
/// use sysmlio::Id;
///
/// let upper = Id::from("14C0AA22-5489-59B5-B438-DED26E83BA31");
/// assert_eq!(upper, Id::from("14c0aa22-5489-59b5-b438-ded26e83ba31"));
/// assert_eq!(upper.to_string(), "14C0AA22-5489-59B5-B438-DED26E83BA31");
/// ```
#[derive(Clone, Copy)]
pub struct Id<'a>(Spelling<'a>);

/// An id, by how it was written.
#[derive(Clone, Copy)]
pub(crate) enum Spelling<'a> {
    /// A hyphenated UUID without a capital letter.
    LowerCase(Uuid),
    /// A hyphenated UUID that has letters, all of them capitals.
    UpperCase(Uuid),
    /// A hyphenated UUID with letters of both cases.
    MixedCase(&'a str),
    /// Anything but a hyphenated UUID.
    Text(&'a str),
}

impl<'a> Id<'a> {
    pub(crate) fn spelled(spelling: Spelling<'a>) -> Self {
        Self(spelling)
    }

    /// Tells how `text` is spelled. Any text is an id.
    #[inline(always)]
    pub(crate) fn parse<K: Kernel>(kernel: K, text: &'a str) -> Self {
        let bytes = match <&[u8; 36]>::try_from(text.as_bytes()) {
            Ok(bytes) if has_hyphens(bytes) => bytes,
            _ => return Self(Spelling::Text(text)),
        };
        Self(if let Some(uuid) = kernel.parse_uuid(bytes, Case::Lower) {
            Spelling::LowerCase(Uuid::from_bytes(uuid))
        } else if let Some(uuid) = kernel.parse_uuid(bytes, Case::Upper) {
            Spelling::UpperCase(Uuid::from_bytes(uuid))
        } else if Uuid::try_parse(text).is_ok() {
            Spelling::MixedCase(text)
        } else {
            Spelling::Text(text)
        })
    }

    /// The UUID, if the id is one.
    #[inline]
    pub fn uuid(self) -> Option<Uuid> {
        match self.0 {
            Spelling::LowerCase(uuid) | Spelling::UpperCase(uuid) => Some(uuid),
            Spelling::MixedCase(text) => Uuid::try_parse(text).ok(),
            Spelling::Text(_) => None,
        }
    }

    /// Its UUID, for a reader that takes nothing else. An id that is no UUID gives the name-based
    /// (version 5) UUID of its text in the URL namespace.
    pub fn uuid_or_name_based(self) -> Uuid {
        match self.0 {
            Spelling::Text(text) => Uuid::new_v5(&Uuid::NAMESPACE_URL, text.as_bytes()),
            _ => self.uuid().unwrap_or_default(),
        }
    }

    pub(crate) fn spelling(self) -> Spelling<'a> {
        self.0
    }

    /// Its text, unless that follows from the UUID.
    pub(crate) fn borrowed_text(self) -> Option<&'a str> {
        if let Spelling::MixedCase(text) | Spelling::Text(text) = self.0 {
            Some(text)
        } else {
            None
        }
    }

    /// The id as it was written. Only a UUID in lower or upper case needs an allocation.
    pub(crate) fn to_text(self) -> Cow<'a, str> {
        match self.borrowed_text() {
            Some(text) => text.into(),
            None => self.to_string().into(),
        }
    }

    /// As a reference the nil UUID means "unset". An element that has it as its own id keeps it as
    /// text.
    pub(crate) fn as_element_id(self) -> Self {
        match self.0 {
            Spelling::LowerCase(uuid) if uuid.is_nil() => Self(Spelling::Text(NIL_TEXT)),
            _ => self,
        }
    }

    /// The id as it was written, without allocating.
    pub(crate) fn text<'b>(self, buffer: &'b mut [u8; 36]) -> &'b str
    where
        'a: 'b,
    {
        match self.0 {
            Spelling::LowerCase(uuid) => uuid.hyphenated().encode_lower(buffer),
            Spelling::UpperCase(uuid) => uuid.hyphenated().encode_upper(buffer),
            Spelling::MixedCase(text) | Spelling::Text(text) => text,
        }
    }

    fn identity(&self) -> Identity<'_> {
        match self.uuid() {
            Some(uuid) => Identity::Uuid(uuid),
            None => Identity::Text(self.borrowed_text().unwrap_or_default()),
        }
    }
}

/// What an id means, without its spelling.
#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Identity<'a> {
    Uuid(Uuid),
    Text(&'a str),
}

impl<'a> From<&'a str> for Id<'a> {
    fn from(text: &'a str) -> Self {
        Self::parse(Baseline, text)
    }
}

impl<'a> From<&'a String> for Id<'a> {
    fn from(text: &'a String) -> Self {
        text.as_str().into()
    }
}

impl From<Uuid> for Id<'_> {
    fn from(uuid: Uuid) -> Self {
        Self(Spelling::LowerCase(uuid))
    }
}

impl PartialEq for Id<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for Id<'_> {}

impl PartialOrd for Id<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

/// UUIDs come first.
impl Ord for Id<'_> {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        self.identity().cmp(&other.identity())
    }
}

impl Hash for Id<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.identity().hash(state);
    }
}

impl fmt::Display for Id<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.text(&mut [0; 36]))
    }
}

impl fmt::Debug for Id<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Id({:?})", self.to_string())
    }
}
