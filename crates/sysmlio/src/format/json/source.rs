//! Lets the row builder read a JSON value, by implementing [`SourceValue`] for a node of the tape.
//!
//! This says only what the syntax holds. Whether that suits a property is for the builder to
//! decide.

use crate::base::json_text::{JsonNode, Kind};
use crate::store::builder::{SourceKind, SourceValue};
use crate::store::{Ids, Link, pattern};

impl SourceValue for JsonNode<'_> {
    #[inline(always)]
    fn source_kind(self) -> SourceKind {
        match self.kind() {
            Kind::Null => SourceKind::Null,
            Kind::False => SourceKind::False,
            Kind::True => SourceKind::True,
            Kind::Number => SourceKind::Number,
            Kind::String | Kind::EscapedString => SourceKind::Text,
            Kind::Array => SourceKind::List,
            Kind::Object => SourceKind::Object,
        }
    }

    #[inline(always)]
    fn list_items(self) -> impl Iterator<Item = Self> {
        self.items()
    }

    #[inline(always)]
    fn decode_text<'s>(self, scratch: &'s mut String) -> Option<&'s str>
    where
        Self: 's,
    {
        self.text_in(scratch)
    }

    #[inline(always)]
    fn is_text(self, text: &str) -> bool {
        self.is(text)
    }

    #[inline(always)]
    fn digits(&self) -> &str {
        debug_assert_eq!(self.kind(), Kind::Number);
        self.source()
    }

    #[inline(always)]
    fn plain_reference(self) -> Option<Self> {
        self.lone_id()
    }

    /// An object is a reference if it has an `@id`, or names its target by `@ref` or `@uri` alone.
    fn decorated_reference(
        self,
        ids: &mut Ids,
        intern: impl FnOnce(&mut Ids, &str) -> Link,
        scratch: &mut String,
    ) -> Option<Link> {
        let target = match pattern::id_of(self) {
            Some(id) => intern(ids, id.text_in(scratch)?),
            None if self.member("@ref").is_some() || self.member("@uri").is_some() => Link::NIL,
            None => return None,
        };
        Some(pattern::decorate(ids, target, self, scratch))
    }

    fn write_json(self, out: &mut String) {
        self.write_compact(out);
    }
}
