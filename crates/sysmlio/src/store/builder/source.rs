//! What the row builder needs to know of a value in an input, whatever the format.

use crate::store::{Ids, Link};

/// The form that a value has in the input, which need not be the one that its property takes.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum SourceKind {
    Null,
    False,
    True,
    Number,
    Text,
    List,
    /// A reference, or anything else that has keys.
    Object,
}

/// A cheap view of one value in a format's input. The methods that ask for a certain kind of value
/// give nothing for any other kind.
pub(crate) trait SourceValue: Copy {
    fn source_kind(self) -> SourceKind;

    /// The items of a list.
    fn list_items(self) -> impl Iterator<Item = Self>;

    /// The content of a text. If that has to be decoded, it is put into `scratch`. There is none if
    /// it is not valid Unicode.
    fn decode_text<'s>(self, scratch: &'s mut String) -> Option<&'s str>
    where
        Self: 's;

    /// Whether this is a text with this content.
    fn is_text(self, text: &str) -> bool;

    /// The digits of a number, as JSON would write them.
    fn digits(&self) -> &str;

    /// The id, as a text, if this is a reference that has nothing but an id.
    fn plain_reference(self) -> Option<Self>;

    /// A link that keeps everything, if this is a reference with more to it than an id. `intern`
    /// gives the link for an id alone, and `scratch` is a buffer.
    fn decorated_reference(
        self,
        ids: &mut Ids,
        intern: impl FnOnce(&mut Ids, &str) -> Link,
        scratch: &mut String,
    ) -> Option<Link>;

    /// Appends the value as compact JSON, which is how the store keeps what has no other form.
    fn write_json(self, out: &mut String);
}
