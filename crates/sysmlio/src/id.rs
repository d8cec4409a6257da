//! Element ids.

use std::fmt;
use std::hash::{Hash, Hasher};

use uuid::Uuid;

use crate::simd::{Kernel, Scalar};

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
pub struct Id<'a> {
    uuid: Option<Uuid>,
    /// The text, unless it is the UUID in lower case.
    spelling: Option<&'a str>,
}

impl<'a> Id<'a> {
    pub(crate) fn from_parts(uuid: Option<Uuid>, spelling: Option<&'a str>) -> Self {
        Self { uuid, spelling }
    }

    /// The UUID, if the id is one.
    pub fn uuid(self) -> Option<Uuid> {
        self.uuid
    }

    pub(crate) fn spelling(self) -> Option<&'a str> {
        self.spelling
    }

    /// As a reference the nil UUID means "unset". An element that has it as its own id keeps it as text.
    pub(crate) fn as_own(self) -> Self {
        match self.uuid {
            Some(uuid) if uuid.is_nil() => Self { uuid: None, spelling: Some("00000000-0000-0000-0000-000000000000") },
            _ => self,
        }
    }

    /// The id as it was written, without allocating.
    pub(crate) fn text<'b>(self, buffer: &'b mut [u8; 36]) -> &'b str
    where
        'a: 'b,
    {
        match self.spelling {
            Some(text) => text,
            None => self.uuid.unwrap_or_default().hyphenated().encode_lower(buffer),
        }
    }

    fn identity(&self) -> Result<Uuid, Option<&str>> {
        self.uuid.ok_or(self.spelling)
    }
}

impl<'a> From<&'a str> for Id<'a> {
    fn from(text: &'a str) -> Self {
        let Ok(bytes) = <&[u8; 36]>::try_from(text.as_bytes()) else {
            return Self { uuid: None, spelling: Some(text) };
        };
        match Scalar.parse_uuid(bytes) {
            Some(uuid) => Uuid::from_bytes(uuid).into(),
            None => Self { uuid: Uuid::try_parse(text).ok(), spelling: Some(text) },
        }
    }
}

impl<'a> From<&'a String> for Id<'a> {
    fn from(text: &'a String) -> Self {
        text.as_str().into()
    }
}

impl From<Uuid> for Id<'_> {
    fn from(uuid: Uuid) -> Self {
        Self { uuid: Some(uuid), spelling: None }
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
