//! The values that an open element has collected, and how the row builder reads them.

use crate::Property;
use crate::base::json_text::JsonText;
use crate::store::builder::{SourceKind, SourceValue};
use crate::store::{Ids, Link};

/// A part of the builder's buffer of texts.
#[derive(Clone, Copy)]
pub(super) struct Span {
    start: usize,
    end: usize,
}

impl Span {
    #[inline]
    pub fn pushed(text: &str, texts: &mut String) -> Self {
        let start = texts.len();
        texts.push_str(text);
        Self {
            start,
            end: texts.len(),
        }
    }

    #[inline]
    pub fn text(self, texts: &str) -> &str {
        &texts[self.start..self.end]
    }
}

/// A key, in a form that stays valid when a stream replaces its store.
#[derive(Clone, Copy)]
pub(super) enum HeldKey {
    Property(Property),
    Unknown(Span),
}

impl HeldKey {
    pub fn name(self, texts: &str) -> &str {
        match self {
            Self::Property(property) => property.name(),
            Self::Unknown(span) => span.text(texts),
        }
    }

    #[inline(always)]
    pub fn equals(self, other: Self, texts: &str) -> bool {
        match (self, other) {
            (Self::Property(left), Self::Property(right)) => left == right,
            (Self::Unknown(left), Self::Unknown(right)) => left.text(texts) == right.text(texts),
            _ => false,
        }
    }
}

/// What the text of a value stands for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Meaning {
    Null,
    Boolean(bool),
    /// A number, written as JSON would.
    Number,
    Text,
    /// The id of an element.
    Reference,
    /// A reference that gives only an address, and no id.
    Address,
    /// Compact JSON that is kept as it stands.
    Json,
}

/// One value, or one item of a list.
#[derive(Clone, Copy)]
pub(super) struct Member {
    pub key: HeldKey,
    pub meaning: Meaning,
    pub text: Span,
    /// The link of an owned relationship or related element, if that is known already. Otherwise [`Link::NIL`].
    pub link: Link,
    /// Whether it is a list even if its key has no other item.
    pub is_item: bool,
}

/// All members under one key, or one item of those.
#[derive(Clone, Copy)]
pub(super) struct Value<'a> {
    members: &'a [Member],
    is_list: bool,
    texts: &'a str,
}

impl<'a> Value<'a> {
    /// `members` must not be empty.
    #[inline(always)]
    pub fn new(members: &'a [Member], texts: &'a str) -> Self {
        Self {
            members,
            is_list: members.len() > 1 || members[0].is_item,
            texts,
        }
    }

    #[inline(always)]
    fn means(self, meaning: Meaning) -> bool {
        !self.is_list && self.members[0].meaning == meaning
    }

    #[inline(always)]
    fn text(self) -> &'a str {
        self.members[0].text.text(self.texts)
    }

    fn json(self) -> JsonText {
        if self.is_list {
            return JsonText::array(self.list_items().map(Self::json));
        }
        match self.members[0].meaning {
            Meaning::Null => JsonText::null(),
            Meaning::Boolean(flag) => flag.into(),
            Meaning::Number | Meaning::Json => JsonText::trusted(self.text()),
            Meaning::Text => self.text().into(),
            Meaning::Reference => JsonText::object([("@id", self.text().into())]),
            Meaning::Address => JsonText::object([("@uri", self.text().into())]),
        }
    }
}

impl SourceValue for Value<'_> {
    #[inline(always)]
    fn source_kind(self) -> SourceKind {
        match self.members[0].meaning {
            _ if self.is_list => SourceKind::List,
            Meaning::Null => SourceKind::Null,
            Meaning::Boolean(true) => SourceKind::True,
            Meaning::Boolean(false) => SourceKind::False,
            Meaning::Number => SourceKind::Number,
            Meaning::Text => SourceKind::Text,
            Meaning::Reference | Meaning::Address | Meaning::Json => SourceKind::Object,
        }
    }

    #[inline(always)]
    fn list_items(self) -> impl Iterator<Item = Self> {
        let items = if self.is_list { self.members } else { &[] };
        items.iter().map(move |item| Self {
            members: std::slice::from_ref(item),
            is_list: false,
            texts: self.texts,
        })
    }

    #[inline(always)]
    fn decode_text<'s>(self, _: &'s mut String) -> Option<&'s str>
    where
        Self: 's,
    {
        (self.means(Meaning::Text) || self.means(Meaning::Reference)).then(|| self.text())
    }

    #[inline(always)]
    fn is_text(self, text: &str) -> bool {
        self.means(Meaning::Text) && self.text() == text
    }

    fn digits(&self) -> &str {
        self.text()
    }

    #[inline(always)]
    fn plain_reference(self) -> Option<Self> {
        self.means(Meaning::Reference).then_some(self)
    }

    fn decorated_reference(
        self,
        ids: &mut Ids,
        _: impl FnOnce(&mut Ids, &str) -> Link,
        _: &mut String,
    ) -> Option<Link> {
        self.means(Meaning::Address).then(|| {
            let pattern = ids.decorations.intern_pattern(self.json().as_str());
            ids.decorations.decorate(Link::NIL, pattern)
        })
    }

    fn write_json(self, out: &mut String) {
        out.push_str(self.json().as_str());
    }
}
