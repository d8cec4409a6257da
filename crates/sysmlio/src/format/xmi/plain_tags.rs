//! The fast path for tags as tools write them: `<name key="value" key="value">`, `<name …/>` and `</name>`, with one
//! space before each key, and values of plain ASCII. That is nearly every tag. It is here because quick-xml looks at
//! each attribute twice, and a byte at a time. docs/performance.md has the gain.
//!
//! Invariant: it accepts only what quick-xml would, with the same result. Anything else, and so every error, is left
//! to quick-xml.

use std::ops::Range;

use super::tag::{Purpose, Spans, Tag};
use crate::base::simd::{Case, Kernel, Task};
use crate::store::Ids;

/// Comparing each key with all earlier ones stays cheap up to this many.
const MAX_ATTRIBUTES: usize = 16;
/// So many tags are scanned ahead, while their ids' places in the table of ids are being fetched.
const BATCH: usize = 16;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum TagKind {
    Start,
    Empty,
    End,
}

pub(super) struct PlainTag {
    pub kind: TagKind,
    /// The offset of its `<`.
    pub start: usize,
    /// The offset after its `>`.
    pub end: usize,
    pub name: Range<usize>,
    /// Among [`PlainTags::attributes`].
    attributes: Range<usize>,
    uuid: Option<[u8; 16]>,
}

/// The tags of one scan. Its buffers are reused.
#[derive(Default)]
pub(super) struct PlainTags {
    pub tags: Vec<PlainTag>,
    attributes: Vec<Spans>,
}

impl PlainTags {
    /// One of its start tags. `text` is what was scanned.
    #[inline(always)]
    pub fn start_tag<'t>(&'t self, tag: &PlainTag, text: &'t str) -> Tag<'t> {
        let brackets = if tag.kind == TagKind::Empty {
            "</>"
        } else {
            "<>"
        };
        Tag {
            name: &text[tag.name.clone()],
            length: tag.end - tag.start - brackets.len(),
            uuid: tag.uuid,
            spans: &self.attributes[tag.attributes.clone()],
            text,
        }
    }
}

/// Scans the next tags from `at` on. If something else follows them, it gives the offset of that.
pub(super) struct Scan<'a> {
    pub bytes: &'a [u8],
    pub at: usize,
    pub found: &'a mut PlainTags,
    pub ids: &'a Ids,
    pub only_skips_space: bool,
}

impl Task for Scan<'_> {
    type Output = Option<usize>;

    #[inline(always)]
    fn run<K: Kernel>(mut self, kernel: K) -> Option<usize> {
        let PlainTags { tags, attributes } = self.found;
        tags.clear();
        attributes.clear();
        while tags.len() < BATCH {
            let start = kernel.skip_whitespace(self.bytes, self.at);
            let tag = match self.bytes[start..] {
                _ if self.only_skips_space => None,
                [b'<', b'/', ..] => end_tag(self.bytes, start),
                [b'<', ..] => start_tag(kernel, self.bytes, start, attributes),
                _ => None,
            };
            let Some(tag) = tag else {
                return Some(start);
            };
            if let Some(uuid) = &tag.uuid {
                self.ids.prefetch_uuid(kernel, uuid);
            }
            self.at = tag.end;
            tags.push(tag);
        }
        None
    }
}

/// The name that begins at `start`, if one does.
#[inline(always)]
fn name_at(bytes: &[u8], start: usize) -> Option<Range<usize>> {
    let is_in_name = |byte: &&u8| byte.is_ascii_alphanumeric() || **byte == b':';
    let rest = &bytes[start..];
    // Most names are one of these, which is quicker to compare than to scan.
    let known_length = match rest {
        _ if rest.starts_with(b"ownedRelationship") => "ownedRelationship".len(),
        _ if rest.starts_with(b"ownedRelatedElement") => "ownedRelatedElement".len(),
        _ => 0,
    };
    let length = known_length + rest[known_length..].iter().take_while(is_in_name).count();
    (length > 0).then_some(start..start + length)
}

#[inline(always)]
fn end_tag(bytes: &[u8], start: usize) -> Option<PlainTag> {
    let name = name_at(bytes, start + "</".len())?;
    (bytes.get(name.end) == Some(&b'>')).then_some(PlainTag {
        kind: TagKind::End,
        start,
        end: name.end + 1,
        name,
        attributes: 0..0,
        uuid: None,
    })
}

#[inline(always)]
fn start_tag<K: Kernel>(
    kernel: K,
    bytes: &[u8],
    start: usize,
    attributes: &mut Vec<Spans>,
) -> Option<PlainTag> {
    let name = name_at(bytes, start + "<".len())?;
    let first_attribute = attributes.len();
    let mut uuid = None;
    let mut at = name.end;
    let (kind, end) = loop {
        let earlier = &attributes[first_attribute..];
        match bytes[at..] {
            [b' ', ..] if earlier.len() < MAX_ATTRIBUTES => {}
            [b'>', ..] => break (TagKind::Start, at + ">".len()),
            [b'/', b'>', ..] => break (TagKind::Empty, at + "/>".len()),
            _ => return None,
        }
        let attribute = attribute_at(kernel, bytes, at + 1)?;
        let is_repeated = |other: &Spans| {
            other.purpose == attribute.purpose
                && bytes[other.name.clone()] == bytes[attribute.name.clone()]
        };
        if earlier.iter().any(is_repeated) {
            return None;
        }
        if attribute.purpose == Purpose::Id
            && let Ok(text) = bytes[attribute.value.clone()].try_into()
        {
            uuid = kernel.parse_uuid(text, Case::Lower);
        }
        at = attribute.value.end + 1;
        attributes.push(attribute);
    };
    let is_plain = memchr::memchr2(b'&', b'<', &bytes[name.end..at]).is_none();
    is_plain.then_some(PlainTag {
        kind,
        start,
        end,
        name,
        attributes: first_attribute..attributes.len(),
        uuid,
    })
}

#[inline(always)]
fn attribute_at<K: Kernel>(kernel: K, bytes: &[u8], start: usize) -> Option<Spans> {
    let rest = &bytes[start..];
    let (key_length, purpose) = if rest.starts_with(b"xsi:type=\"") {
        ("xsi:type".len(), Purpose::Type)
    } else if rest.starts_with(b"xmi:id=\"") {
        ("xmi:id".len(), Purpose::Id)
    } else if rest.starts_with(b"elementId=\"") {
        ("elementId".len(), Purpose::ElementId)
    } else if rest.starts_with(b"href=\"") {
        ("href".len(), Purpose::Target)
    } else {
        // Any other key with a prefix is rare, and so is a declaration of the default namespace.
        let length = rest
            .iter()
            .take_while(|it| it.is_ascii_alphanumeric())
            .count();
        let is_plain =
            length > 0 && rest[length..].starts_with(b"=\"") && !rest.starts_with(b"xml");
        is_plain.then_some((length, Purpose::Value))?
    };
    let value_start = start + key_length + "=\"".len();
    let value_end = kernel.skip_plain(bytes, value_start);
    (bytes.get(value_end) == Some(&b'"')).then_some(Spans {
        name: start..start + key_length,
        value: value_start..value_end,
        purpose,
    })
}
