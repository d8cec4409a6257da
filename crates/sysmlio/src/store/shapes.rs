//! Shapes: what elements that are alike have in common.
//!
//! A shape is a metaclass and a list of [`Field`]s: the keys that were present, in their order, and
//! the kind of value under each. Take three elements:
//!
//! ```text
//! {"@type": "PartUsage", "@id": "a", "isEnd": false, "declaredName": "rotor"}
//! {"@type": "PartUsage", "@id": "b", "isEnd": false, "declaredName": "motor"}
//! {"@type": "PartUsage", "@id": "c", "isEnd": true,  "declaredName": "shaft"}
//!
//! shape 0: PartUsage, [isEnd: False, declaredName: Text in word 0]     rows a and b
//! shape 1: PartUsage, [isEnd: True,  declaredName: Text in word 0]     row c
//! ```
//!
//! The first two differ only in a string, so they share a shape, and each row needs one word. A
//! boolean is part of the shape, so the third gets another one, and still needs only one word.
//!
//! The metamodel is consulted once for each shape, not for each element. That gives each field its
//! *slot*, which is the position of its property in the metaclass, and the shape a table from slot
//! to field. To read `declaredName` of row `b` is then to look up the slot of `declaredName` in
//! `PartUsage`, the field for that slot in shape 0, and word 0 of the row.
//!
//! Invariants: a shape never changes, no key stands twice in it, and at most one of its fields has
//! any given slot.

use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::fast::FixedState;

use super::{Code, Field, Key};
use crate::base::Map;
use crate::base::metamodel::{Declaration, Slot};
use crate::{Class, Error, ErrorKind, Property};

/// Past this many shapes, a new one belongs to one element and is not remembered. A tool that
/// shuffles its keys gives nearly every element a shape of its own, and looking those up would
/// never pay.
const MAX_SHARED: usize = 8192;
/// In a table from slot to field, for a slot without a value.
const NO_FIELD: u8 = u8::MAX;

/// The number of a shape in its store.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(crate) struct ShapeId(u32);

impl ShapeId {
    /// The shape of a removed row.
    pub(super) const NONE: Self = Self(u32::MAX);

    /// The position, for tables that have an entry for each shape.
    #[inline(always)]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// What an element's `@type` said.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(crate) struct TypeTag {
    /// `None` if the metaclass is unknown or missing.
    pub class: Option<Class>,
    /// The text of `@type`, unless that is just the metaclass's name, or is missing.
    pub spelling: Option<Key>,
}

impl TypeTag {
    /// The tag of an element without `@type`.
    pub const MISSING: Self = Self {
        class: None,
        spelling: None,
    };

    /// The metaclass by which the element's keys are understood. An unknown one is read as a
    /// `Relationship`, so that it still has a name, an owner and ends.
    #[inline(always)]
    pub fn effective_class(self) -> Class {
        self.class.unwrap_or(Class::Relationship)
    }

    /// The declaration that has exactly the name `key`, in the metaclass or a superclass.
    #[inline(always)]
    pub fn declaration(self, key: Key) -> Option<&'static Declaration> {
        self.effective_class().declaration(key.property()?)
    }

    /// Whether `field` gives a property of the metaclass a value of the right kind.
    pub fn understands(self, field: Field) -> bool {
        self.declaration(field.key())
            .is_some_and(|declaration| field.code().fits(declaration))
    }
}

impl From<Class> for TypeTag {
    fn from(class: Class) -> Self {
        Self {
            class: Some(class),
            spelling: None,
        }
    }
}

#[derive(Clone)]
pub(crate) struct Shape {
    pub tag: TypeTag,
    /// Whether it has an unknown metaclass or key, a value of the wrong kind, or an inexact number.
    pub has_unrecognized: bool,
    /// Its part of [`Shapes::fields`].
    fields: Range<u32>,
    /// Where its table begins in [`Shapes::slot_tables`]. Only shared shapes have one.
    slot_table: Option<u32>,
}

/// All shapes of a store, and the names of its unknown keys.
#[derive(Clone)]
pub(crate) struct Shapes {
    shapes: Vec<Shape>,
    /// The fields of all shapes, end to end.
    fields: Vec<Field>,
    /// For each shared shape, and each slot of its metaclass, the position of the field among the
    /// shape's.
    slot_tables: Vec<u8>,
    /// The shared shapes, by the hash of their tag and fields.
    shared: Map<u64, ShapeId>,
    /// The unknown keys and metaclasses, in the order of their [`Key`]s.
    unknown_names: Vec<Box<str>>,
    unknown_keys: Map<Box<str>, Key>,
    /// About how much memory the last two take.
    name_bytes: usize,
}

impl Shapes {
    pub fn new(seed: u64) -> Self {
        let hasher = FixedState::with_seed(seed);
        Self {
            shapes: Vec::new(),
            fields: Vec::new(),
            slot_tables: Vec::new(),
            shared: Map::with_hasher(hasher.clone()),
            unknown_names: Vec::new(),
            unknown_keys: Map::with_hasher(hasher),
            name_bytes: 0,
        }
    }

    /// The key with this name. A new name gets a new key.
    pub fn key(&mut self, name: &str) -> Result<Key, Error> {
        /// What the two tables take for a name, beside its two copies.
        const OVERHEAD_BYTES: usize = 48;

        if let Some(key) = self.find_key(name) {
            return Ok(key);
        }
        let index = Property::ALL.len() + self.unknown_names.len();
        if index >= Field::LIMIT {
            let message = "the model has more different keys than the store's capacity of 2^24";
            return Err(Error::new(ErrorKind::Limit, message));
        }
        let key = Key::new(index);
        self.unknown_names.push(name.into());
        self.unknown_keys.insert(name.into(), key);
        self.name_bytes += 2 * name.len() + OVERHEAD_BYTES;
        Ok(key)
    }

    /// The key with this name, if it is a property or has been seen.
    pub fn find_key(&self, name: &str) -> Option<Key> {
        match Property::from_name(name) {
            Some(property) => Some(property.into()),
            None => self.unknown_keys.get(name).copied(),
        }
    }

    #[inline]
    pub fn name(&self, key: Key) -> &str {
        match key.property() {
            Some(property) => property.name(),
            None => &self.unknown_names[key.index() - Property::ALL.len()],
        }
    }

    /// The tag for a `@type`, which JSON-LD may write with a prefix.
    pub fn tag(&mut self, name: &str) -> Result<TypeTag, Error> {
        if let Some(class) = Class::from_name(name) {
            return Ok(class.into());
        }
        let class = name.strip_prefix("sysml:").and_then(Class::from_name);
        Ok(TypeTag {
            class,
            spelling: Some(self.key(name)?),
        })
    }

    /// The `@type` as it was written.
    pub fn type_name(&self, tag: TypeTag) -> Option<&str> {
        match tag.spelling {
            Some(spelling) => Some(self.name(spelling)),
            None => tag.class.map(Class::name),
        }
    }

    /// The name of a known metaclass, and otherwise the `@type` as it was written.
    pub fn class_name(&self, tag: TypeTag) -> Option<&str> {
        tag.class.map(Class::name).or_else(|| self.type_name(tag))
    }

    #[inline(always)]
    pub fn get(&self, shape: ShapeId) -> &Shape {
        &self.shapes[shape.index()]
    }

    #[inline(always)]
    pub fn fields(&self, shape: ShapeId) -> &[Field] {
        let range = &self.get(shape).fields;
        &self.fields[range.start as usize..range.end as usize]
    }

    /// How many shapes there are.
    pub fn count(&self) -> usize {
        self.shapes.len()
    }

    /// Whether other elements may have this shape too, so that a plan made for it is worth keeping.
    pub fn is_shared(&self, shape: ShapeId) -> bool {
        self.get(shape).slot_table.is_some()
    }

    /// Whether any element has, or had, a value under one of these names.
    pub fn any_fills(&self, properties: &[Property]) -> bool {
        self.fields.iter().any(|field| {
            !field.code().is_empty()
                && field
                    .key()
                    .property()
                    .is_some_and(|property| properties.contains(&property))
        })
    }

    /// Whether any shape, in use or not, has a field for which `is_wanted` holds.
    pub fn any_field(&self, is_wanted: fn(TypeTag, Field) -> bool) -> bool {
        (0..self.shapes.len() as u32).map(ShapeId).any(|shape| {
            let tag = self.get(shape).tag;
            self.fields(shape)
                .iter()
                .any(|&field| is_wanted(tag, field))
        })
    }

    /// The field that gives `slot` its value.
    #[inline]
    pub fn field_at(&self, shape: ShapeId, slot: Slot) -> Option<Field> {
        let fields = self.fields(shape);
        match self.get(shape).slot_table {
            // A shared shape has fewer fields than `NO_FIELD`, so that finds none.
            Some(start) => fields
                .get(usize::from(
                    self.slot_tables[start as usize + usize::from(slot)],
                ))
                .copied(),
            None => fields
                .iter()
                .find(|field| field.slot() == Some(slot))
                .copied(),
        }
    }

    /// The shape with this tag and these fields, which is added if it is new.
    pub fn intern(&mut self, tag: TypeTag, fields: &[Field]) -> ShapeId {
        let hash = self.shared.hasher().hash_one((tag, fields));
        if let Some(&shape) = self.shared.get(&hash)
            && self.get(shape).tag == tag
            && self
                .fields(shape)
                .iter()
                .map(Field::bits)
                .eq(fields.iter().map(Field::bits))
        {
            return shape;
        }

        let shape = ShapeId(self.shapes.len() as u32);
        let first_field = self.fields.len();
        self.fields.extend_from_slice(fields);
        let has_unrecognized = assign_slots(tag, &mut self.fields[first_field..]);
        let mut slot_table = None;
        if self.shared.len() < MAX_SHARED && fields.len() < usize::from(NO_FIELD) {
            self.shared.insert(hash, shape);
            slot_table = Some(self.push_slot_table(tag, first_field));
        }
        self.shapes.push(Shape {
            tag,
            has_unrecognized,
            fields: first_field as u32..self.fields.len() as u32,
            slot_table,
        });
        shape
    }

    /// Adds the table for the fields from `first_field` on, and returns where it begins.
    fn push_slot_table(&mut self, tag: TypeTag, first_field: usize) -> u32 {
        let start = self.slot_tables.len();
        self.slot_tables
            .resize(start + tag.effective_class().properties().len(), NO_FIELD);
        for (position, field) in (0..).zip(&self.fields[first_field..]) {
            if let Some(slot) = field.slot() {
                let entry = &mut self.slot_tables[start + usize::from(slot)];
                debug_assert_eq!(*entry, NO_FIELD);
                *entry = position;
            }
        }
        start as u32
    }

    /// The length of the longer of its two arrays, which the store's capacity bounds.
    pub(super) fn fullness(&self) -> usize {
        self.shapes.len().max(self.fields.len())
    }

    /// Makes room for this many more fields.
    pub(super) fn reserve(&mut self, fields: usize) -> Result<(), Error> {
        Ok(self.fields.try_reserve(fields)?)
    }

    pub(super) fn shrink_to_fit(&mut self) {
        self.shapes.shrink_to_fit();
        self.fields.shrink_to_fit();
    }

    /// About how many bytes it uses.
    pub fn size(&self) -> usize {
        size_of_val(&self.shapes[..])
            + size_of_val(&self.fields[..])
            + self.slot_tables.len()
            + size_of::<(u64, ShapeId)>() * self.shared.len()
            + self.name_bytes
    }
}

/// Picks the field that gives each slot its value, and returns whether anything is unrecognized.
///
/// A full export repeats a property under each name that it redefines: a `FeatureTyping` has
/// `type`, `general` and `target`. The field that is not empty and has the name nearest to the
/// metaclass's own wins.
fn assign_slots(tag: TypeTag, fields: &mut [Field]) -> bool {
    const NOT_GIVEN: u8 = u8::MAX;

    let mut has_unrecognized = tag.class.is_none();
    // By slot, how many redefinitions lie between the best field so far and the metaclass's own
    // name.
    let mut best_distances = [NOT_GIVEN; 256];
    for position in 0..fields.len() {
        // A field that was taken from another shape may still have its slot there.
        fields[position].set_slot(None);
        let field = fields[position];
        let Some((slot, distance)) = slot_and_distance(tag.effective_class(), field) else {
            has_unrecognized = true;
            continue;
        };
        has_unrecognized |= matches!(field.code(), Code::Digits | Code::QuotedDigits);
        let best_distance = &mut best_distances[usize::from(slot)];
        if field.code().is_empty() || distance >= *best_distance {
            continue;
        }
        if *best_distance != NOT_GIVEN {
            for earlier in &mut fields[..position] {
                if earlier.slot() == Some(slot) {
                    earlier.set_slot(None);
                }
            }
        }
        *best_distance = distance;
        fields[position].set_slot(Some(slot));
    }
    has_unrecognized
}

/// The slot for `field`, and how many redefinitions lie between its key and the name that `class`
/// has for that slot. `None` if the key is unknown, or the value is of the wrong kind.
#[inline]
fn slot_and_distance(class: Class, field: Field) -> Option<(Slot, u8)> {
    let property = field.key().property()?;
    let slot = class.slot(property)?;
    let effective = class.declaration_at(slot);
    let (distance, declaration) = if effective.property() == property {
        (0, effective)
    } else {
        effective.redefined(property)?
    };
    field.code().fits(declaration).then_some((slot, distance))
}
