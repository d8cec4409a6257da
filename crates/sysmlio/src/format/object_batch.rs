//! Writes elements as one flat buffer, from which the .NET packages fill a program's own objects.
//!
//! This is no file format. Each package carries the build of the library that it was made for, so
//! the layout may change with `dotnet/Sysmlio/Bridging/BatchReader.cs`.
//!
//! ```text
//! batch    = hasMore:u8 element*
//! element  = class:u32 [text] id:uuid (property:u16 [text] tag:u8 content)* 0xFFFF
//! text     = length:u32 utf8
//! ```
//!
//! Numbers are little-endian. Each batch numbers the metaclasses and properties that it uses from 0,
//! and a number's first use is followed by its name. Values that are null or empty are left out.

use std::ops::Range;

use crate::base::Map;
use crate::base::id::Spelling;
use crate::base::metamodel::ValueType;
use crate::semantics::{Context, Node};
use crate::store::{Cell, Code, Link, RowId, Stored, is_literal_value};
use crate::{Id, Property};

const END_OF_ELEMENT: u16 = u16::MAX;

/// What follows a property's number.
#[derive(Clone, Copy)]
enum Tag {
    False,
    True,
    /// An `i64`.
    Integer,
    /// An `f64`.
    Real,
    /// A string, or the literal of an enumeration.
    Text,
    /// A count as `u32`, and that many texts.
    Texts,
    /// A count as `u32`, and that many UUIDs.
    References,
    /// Nothing. The value is the element's id in lower case.
    OwnId,
    /// The text of a number that 64 bits cannot hold.
    Digits,
    /// Nothing. It is a literal's value, and that is null or of the wrong kind.
    Unusable,
    /// Nothing. A reference gives a name and no id, so no UUID can stand for it.
    ReferenceWithoutId,
}

/// The batch of the elements whose index lies in `indexes`.
// It is not inlined, so that a browser can fetch it with the library's outline.
#[inline(never)]
pub(crate) fn write(context: &Context, indexes: Range<usize>, with_derived: bool) -> Vec<u8> {
    let row_count = context.store().rows.len();
    let mut batch = Batch {
        out: vec![u8::from(indexes.end < row_count)],
        class_numbers: Map::with_hasher(context.store().hasher()),
        property_numbers: vec![None; Property::ALL.len()],
        property_count: 0,
    };
    for index in indexes.start..indexes.end.min(row_count) {
        if let Some(node) = context.present(RowId::new(index)) {
            batch.write_element(node, with_derived);
        }
    }
    batch.out
}

struct Batch<'m> {
    out: Vec<u8>,
    class_numbers: Map<&'m str, u32>,
    /// By a property's position in [`Property::ALL`].
    property_numbers: Vec<Option<u16>>,
    property_count: u16,
}

impl<'m> Batch<'m> {
    fn write_element(&mut self, node: Node<'m>, with_derived: bool) {
        self.write_class(node.class_name());
        self.write_uuid(node.id());
        self.write_nil_references(node, with_derived);
        for (slot, declaration) in node.tag().effective_class().stored() {
            let property = declaration.property();
            match (node.stored_cell(slot), node.id()) {
                (Cell::Null, Some(id)) if property == Property::ElementId => {
                    self.write_value(node, property, Cell::OwnId(id));
                }
                (Cell::Null, _) if is_literal_value(declaration) => {
                    self.begin_value(property, Tag::Unusable);
                }
                (cell, _) => self.write_value(node, property, cell),
            }
        }
        if with_derived {
            for slot in node.fields().iter().filter_map(|field| field.slot()) {
                let declaration = node.declaration_at(slot);
                if declaration.is_derived() {
                    self.write_value(node, declaration.property(), node.stored_cell(slot));
                }
            }
        }
        self.out.extend(END_OF_ELEMENT.to_le_bytes());
    }

    /// The nil UUID reads as unset, but SysML2.NET's own reader keeps it as `Guid.Empty`. These come
    /// first, so that a filled value under another name of the property replaces them.
    fn write_nil_references(&mut self, node: Node, with_derived: bool) {
        for &field in node.fields() {
            if matches!(field.code(), Code::NilLink | Code::NilList)
                && let Some(property) = field.key().property()
                && let Some(effective) = node.tag().effective_class().effective(property)
                && matches!(effective.value_type(), ValueType::Reference(_))
                && (with_derived || !effective.is_derived())
            {
                self.write_references(node, effective.property(), &mut [Link::NIL].into_iter());
            }
        }
    }

    fn write_references(
        &mut self,
        node: Node,
        property: Property,
        links: &mut dyn ExactSizeIterator<Item = Link>,
    ) {
        self.begin_value(property, Tag::References);
        let content_start = self.out.len();
        self.write_count(links.len());
        let ids = &node.store().ids;
        for link in links {
            if ids.is_without_id(link) {
                self.out.truncate(content_start);
                self.out[content_start - 1] = Tag::ReferenceWithoutId as u8;
                return;
            }
            self.write_uuid(ids.target_id(link));
        }
    }

    fn write_value(&mut self, node: Node, property: Property, cell: Cell) {
        match cell {
            // A value of the wrong kind has no slot, so unknown JSON never comes here.
            Cell::Null | Cell::EmptyList | Cell::Json(_) => {}
            Cell::Boolean(false) => self.begin_value(property, Tag::False),
            Cell::Boolean(true) => self.begin_value(property, Tag::True),
            Cell::Integer(integer) => {
                self.begin_value(property, Tag::Integer);
                self.out.extend(integer.to_le_bytes());
            }
            Cell::Real(real) => {
                self.begin_value(property, Tag::Real);
                self.out.extend(real.to_le_bytes());
            }
            Cell::Digits(digits) | Cell::QuotedDigits(digits) => {
                self.begin_value(property, Tag::Digits);
                self.write_text(digits);
            }
            Cell::OwnId(id) if matches!(id.spelling(), Spelling::LowerCase(_)) => {
                self.begin_value(property, Tag::OwnId);
            }
            Cell::OwnId(id) => {
                self.begin_value(property, Tag::Text);
                self.write_text(id.text(&mut [0; 36]));
            }
            Cell::Text(text) => {
                self.begin_value(property, Tag::Text);
                self.write_text(text);
            }
            Cell::Texts(texts) => {
                self.begin_value(property, Tag::Texts);
                self.write_count(texts.iter().len());
                for text in node.store().texts.get_all(texts) {
                    self.write_text(text);
                }
            }
            Cell::Link(link) => self.write_references(node, property, &mut [link].into_iter()),
            Cell::Links(links) => self.write_references(node, property, &mut links.iter()),
        }
    }

    fn write_class(&mut self, name: &'m str) {
        let next_number = self.class_numbers.len() as u32;
        let number = *self.class_numbers.entry(name).or_insert(next_number);
        self.out.extend(number.to_le_bytes());
        if number == next_number {
            self.write_text(name);
        }
    }

    fn begin_value(&mut self, property: Property, tag: Tag) {
        let number = *self.property_numbers[property as usize].get_or_insert(self.property_count);
        self.out.extend(number.to_le_bytes());
        if number == self.property_count {
            self.property_count += 1;
            self.write_text(property.name());
        }
        self.out.push(tag as u8);
    }

    fn write_uuid(&mut self, id: Option<Id>) {
        let uuid = id.map(Id::uuid_or_name_based).unwrap_or_default();
        self.out.extend(uuid.as_bytes());
    }

    fn write_text(&mut self, text: &str) {
        self.write_count(text.len());
        self.out.extend(text.as_bytes());
    }

    /// The store counts in 32 bits too, so this loses nothing.
    fn write_count(&mut self, count: usize) {
        self.out.extend((count as u32).to_le_bytes());
    }
}
