//! A start tag, with its attributes decoded and sorted into those of XMI and those of the model.

use std::collections::HashSet;
use std::error::Error as _;
use std::ops::Range;

use quick_xml::XmlVersion;
use quick_xml::errors::{Error as XmlError, IllFormedError};
use quick_xml::escape::EscapeError;
use quick_xml::events::BytesStart;
use quick_xml::events::attributes::AttrError;

use crate::{Error, ErrorKind};

/// What an attribute is for. Tools choose their own prefixes for `xmi` and `xsi`.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    /// `xsi:type` or `xmi:type`.
    Type,
    /// `xmi:id`.
    Id,
    /// `href` or `xmi:idref`.
    Target,
    /// `xsi:nil`.
    Nil,
    /// It is about the XML, as a namespace is, and says nothing of the model.
    Markup,
    /// `elementId`, which is a value too.
    ElementId,
    /// It gives any other value.
    Value,
}

impl Purpose {
    fn of(name: &str, foreign_prefixes: &HashSet<String>) -> Self {
        match split_prefix(name) {
            ("", "elementId") => Self::ElementId,
            ("", "href") => Self::Target,
            ("", "xmlns") | ("xmlns", _) => Self::Markup,
            ("", _) => Self::Value,
            (prefix, _) if foreign_prefixes.contains(prefix) => Self::Value,
            (_, "schemaLocation" | "version") => Self::Markup,
            (_, "type") => Self::Type,
            (_, "id") => Self::Id,
            (_, "idref") => Self::Target,
            (_, "nil") => Self::Nil,
            _ => Self::Value,
        }
    }
}

/// The prefix of a name, which may be empty, and the rest.
#[inline]
pub(super) fn split_prefix(name: &str) -> (&str, &str) {
    if let Some(rest) = name.strip_prefix("sysml:") {
        return ("sysml", rest);
    }
    match name.bytes().position(|byte| byte == b':') {
        Some(colon) => (&name[..colon], &name[colon + 1..]),
        None => ("", name),
    }
}

/// Where an attribute lies in a tag's text.
pub(super) struct Spans {
    pub name: Range<usize>,
    pub value: Range<usize>,
    pub purpose: Purpose,
}

#[derive(Clone, Copy)]
pub(super) struct Attribute<'t> {
    pub name: &'t str,
    pub value: &'t str,
    pub purpose: Purpose,
}

pub(super) struct Tag<'t> {
    pub name: &'t str,
    /// How many bytes it takes in the input, without its brackets.
    pub length: usize,
    /// Its `xmi:id`, if that has been found to be a UUID in lower case.
    pub uuid: Option<[u8; 16]>,
    pub spans: &'t [Spans],
    /// What `spans` are parts of.
    pub text: &'t str,
}

/// Its buffers are reused from tag to tag.
#[derive(Default)]
pub(super) struct TagReader {
    spans: Vec<Spans>,
    decoded: String,
    /// The prefixes so far that stand neither for XMI nor for XML Schema.
    foreign_prefixes: HashSet<String>,
}

impl TagReader {
    pub fn read<'t>(&'t mut self, start: &'t BytesStart<'t>) -> Result<Tag<'t>, Error> {
        let name = start.name().0;
        if name.is_empty() {
            return Err(Error::new(ErrorKind::Syntax, "expected a name after `<`"));
        }
        self.decode_attributes(start)?;
        Ok(Tag {
            name,
            length: start.len(),
            uuid: None,
            spans: &self.spans,
            text: &self.decoded,
        })
    }

    fn decode_attributes(&mut self, start: &BytesStart) -> Result<(), Error> {
        self.spans.clear();
        self.decoded.clear();
        for attribute in start.attributes() {
            let attribute = attribute.map_err(|fault| explain(fault.into()))?;
            let offset = attribute.value.as_ptr().addr() - start.as_ptr().addr() + "<".len();
            if let Some(bracket) = attribute.value.find('<') {
                let message = "a value contains `<`, which must be written `&lt;`; a quote may be missing before it";
                return Err(Error::new(ErrorKind::Syntax, message).at((offset + bracket) as u64));
            }
            let value = attribute.normalized_value(XmlVersion::Implicit1_0);
            let value = value.map_err(|fault| explain(fault).shifted(offset as u64))?;
            let mut push = |text: &str| {
                self.decoded.push_str(text);
                self.decoded.len() - text.len()..self.decoded.len()
            };
            self.spans.push(Spans {
                name: push(attribute.key.0),
                value: push(&value),
                purpose: Purpose::Value,
            });
            if let ("xmlns", prefix) = split_prefix(attribute.key.0)
                && !matches!(prefix, "xmi" | "xsi")
                && !(value.contains("/XMI") || value.ends_with("XMLSchema-instance"))
            {
                self.foreign_prefixes.insert(prefix.into());
            }
        }
        // A prefix may be declared after its use in the same tag.
        for spans in &mut self.spans {
            spans.purpose = Purpose::of(&self.decoded[spans.name.clone()], &self.foreign_prefixes);
        }
        Ok(())
    }
}

impl<'t> Tag<'t> {
    #[inline]
    pub fn attributes(&self) -> impl Iterator<Item = Attribute<'t>> + use<'t> {
        let text = self.text;
        self.spans.iter().map(move |spans| Attribute {
            name: &text[spans.name.clone()],
            value: &text[spans.value.clone()],
            purpose: spans.purpose,
        })
    }

    /// Those with [`Purpose::Value`].
    #[inline(always)]
    pub fn values(&self) -> impl Iterator<Item = (&'t str, &'t str)> + use<'t> {
        let text = self.text;
        let spans = self.spans.iter().filter(|it| it.purpose == Purpose::Value);
        spans.map(move |spans| (&text[spans.name.clone()], &text[spans.value.clone()]))
    }

    /// The value of its first attribute for this purpose.
    #[inline]
    pub fn value_for(&self, purpose: Purpose) -> Option<&'t str> {
        let spans = self.spans.iter().find(|spans| spans.purpose == purpose)?;
        Some(&self.text[spans.value.clone()])
    }

    /// Its `xmi:id`, or else its `elementId`.
    #[inline]
    pub fn id(&self) -> Option<&'t str> {
        (self.value_for(Purpose::Id)).or_else(|| self.value_for(Purpose::ElementId))
    }
}

/// The error for a fault that quick-xml has found. Its offset counts from the tag or the text that has the fault.
#[cold]
pub(super) fn explain(fault: XmlError) -> Error {
    let syntax =
        |message: &str, offset: usize| Error::new(ErrorKind::Syntax, message).at(offset as u64);
    match fault {
        // quick-xml counts from the tag's name.
        XmlError::InvalidAttr(fault) => match fault {
            AttrError::ExpectedName(at) => syntax("expected the name of an attribute", at + 1),
            AttrError::ExpectedEq(at) => syntax("expected `=` after an attribute's name", at + 1),
            AttrError::ExpectedValue(at) | AttrError::UnquotedValue(at) => {
                syntax("expected a value in quotes", at + 1)
            }
            AttrError::ExpectedQuote(at, _) => syntax("expected a closing quote", at + 1),
            AttrError::Duplicated(at, _) => {
                syntax("this attribute stands twice in one tag", at + 1)
            }
        },
        XmlError::Escape(EscapeError::UnrecognizedEntity(name_range, name)) => {
            let name: String = name.chars().take(40).collect();
            let message =
                format!("`&{name};` is not one of XML's own entities, and no other is expanded");
            syntax(&message, name_range.start.saturating_sub(1))
        }
        XmlError::Escape(EscapeError::UnterminatedEntity(range)) => {
            syntax("a lone `&` must be written `&amp;`", range.start)
        }
        XmlError::IllFormed(IllFormedError::UnclosedReference) => {
            syntax("a lone `&` must be written `&amp;`", 0)
        }
        other => {
            // Only its source says what is wrong.
            let cause = other.source().unwrap_or(&other);
            syntax(&format!("this is not valid XML: {cause}"), 0)
        }
    }
}
