//! Shapes: a metaclass, the keys that were present in their order, and the kind or constant under each.

use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Range;

use foldhash::fast::FixedState;

use super::Map;
use crate::metamodel::{Declaration, Enumeration, Slot, ValueType};
use crate::{Class, Error, ErrorKind, Property};

pub(crate) type ShapeId = u32;

/// Past this many, a new shape belongs to one element and is not remembered.
const MAX_SHARED: usize = 8192;
const NONE: u8 = u8::MAX;

/// A property's name, or any other name that a file used.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(crate) struct Key(u32);

impl Key {
    #[inline]
    pub fn property(self) -> Option<Property> {
        Property::ALL.get(self.0 as usize).copied()
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl From<Property> for Key {
    fn from(property: Property) -> Self {
        Self(property as u32)
    }
}

/// What stands under a key. Those from `Text` on take a word.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub(crate) enum Code {
    Null,
    EmptyList,
    NilLink,
    /// A list of just the nil UUID.
    NilList,
    False,
    True,
    /// A string that repeats the element's id.
    OwnId,
    Literal,
    Text,
    Texts,
    Link,
    Links,
    Integer,
    Real,
    /// A number that neither `i64` nor `f64` holds exactly, as its text.
    Digits,
    QuotedDigits,
    /// Anything else, as compact JSON.
    Json,
}

impl Code {
    /// By their number.
    pub const ALL: [Self; 17] = {
        use Code::*;
        [
            Null,
            EmptyList,
            NilLink,
            NilList,
            False,
            True,
            OwnId,
            Literal,
            Text,
            Texts,
            Link,
            Links,
            Integer,
            Real,
            Digits,
            QuotedDigits,
            Json,
        ]
    };

    pub fn is_empty(self) -> bool {
        self <= Self::NilList
    }

    pub fn is_linking(self) -> bool {
        matches!(self, Self::Link | Self::Links)
    }

    pub fn has_word(self) -> bool {
        self >= Self::Text
    }

    /// Whether this is the kind of value that `declaration` takes.
    #[inline]
    pub fn fits(self, declaration: &Declaration) -> bool {
        use Code::*;
        // Sets of bits, since a branch on the code could not be predicted.
        macro_rules! set {
            ($($code:ident)*) => { 0u32 $(| 1 << $code as u32)* };
        }
        let for_one = match declaration.value_type() {
            ValueType::Boolean => set!(False True),
            ValueType::Enumeration(_) => set!(Literal),
            ValueType::String => set!(Text OwnId),
            ValueType::Reference(_) => set!(Link NilLink),
            ValueType::Integer => set!(Integer Digits QuotedDigits),
            ValueType::Real => set!(Real Integer Digits QuotedDigits),
        };
        // Only strings and references come in lists.
        let for_many = if declaration.value_type() == ValueType::String {
            set!(Texts)
        } else {
            set!(Links NilList)
        };
        let fitting = set!(Null)
            | if declaration.is_many() {
                for_many | set!(EmptyList)
            } else {
                for_one
            };
        fitting >> self as u32 & 1 != 0
    }
}

/// Its parts keep their order, so that it is read as one number.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(crate) struct Field {
    key: [u8; 3],
    code: Code,
    /// Which of the row's words holds the value, or which literal it is.
    word: [u8; 3],
    /// The slot that takes its value from here, if any.
    slot: u8,
}

impl Field {
    /// Keys and words are numbered below this.
    pub const LIMIT: usize = 1 << 24;

    #[inline(always)]
    pub fn new(key: Key, code: Code, word: usize) -> Self {
        let pack = |value: u32| [value as u8, (value >> 8) as u8, (value >> 16) as u8];
        Self {
            key: pack(key.0),
            code,
            word: pack(word as u32),
            slot: NONE,
        }
    }

    pub fn constant(key: Key, code: Code) -> Self {
        Self::new(key, code, 0)
    }

    pub fn literal(key: Key, enumeration: Enumeration, name: &str) -> Option<Self> {
        let index = enumeration
            .literals()
            .iter()
            .position(|&literal| literal == name)?;
        Some(Self::literal_at(key, enumeration, index))
    }

    pub fn literal_at(key: Key, enumeration: Enumeration, index: usize) -> Self {
        Self::new(key, Code::Literal, (enumeration as usize) << 8 | index)
    }

    pub fn literal_name(self) -> &'static str {
        Enumeration::ALL[usize::from(self.word[1])].literals()[usize::from(self.word[0])]
    }

    #[inline(always)]
    pub fn key(self) -> Key {
        Key(u32::from_le_bytes([
            self.key[0],
            self.key[1],
            self.key[2],
            0,
        ]))
    }

    #[inline(always)]
    pub fn code(self) -> Code {
        self.code
    }

    #[inline(always)]
    pub fn word(self) -> usize {
        u32::from_le_bytes([self.word[0], self.word[1], self.word[2], 0]) as usize
    }

    pub fn slot(self) -> Option<Slot> {
        Some(self.slot).filter(|&slot| slot != NONE)
    }

    /// All that tells it from other fields, which is all but its slot.
    #[inline(always)]
    fn bits(&self) -> u64 {
        let ([a, b, c], [d, e, f]) = (self.key, self.word);
        u64::from_le_bytes([a, b, c, self.code as u8, d, e, f, 0])
    }

    /// The same value under another key.
    pub fn renamed(self, key: Key) -> Self {
        Self::new(key, self.code, self.word())
    }
}

impl PartialEq for Field {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        (self.bits() == other.bits()) & (self.slot == other.slot)
    }
}

impl Eq for Field {}

impl Hash for Field {
    #[inline(always)]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.bits());
    }
}

/// What `@type` said.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(crate) struct TypeTag {
    pub class: Option<Class>,
    /// Its text, unless that is the metaclass's name or there was none.
    pub spelling: Option<Key>,
}

impl TypeTag {
    /// The metaclass by which keys are understood. One that is unknown still has a name, an owner and ends.
    #[inline(always)]
    pub fn reading(self) -> Class {
        self.class.unwrap_or(Class::Relationship)
    }

    /// The declaration of `key` under that very name.
    #[inline(always)]
    pub fn declaration(self, key: Key) -> Option<&'static Declaration> {
        self.reading().declaration(key.property()?)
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
    /// Whether it has anything that is kept without being understood.
    pub is_odd: bool,
    fields: Range<u32>,
    /// Where its table from slot to field begins. Only shared shapes have one.
    by_slot: Option<u32>,
}

#[derive(Clone)]
pub(crate) struct Shapes {
    shapes: Vec<Shape>,
    fields: Vec<Field>,
    by_slot: Vec<u8>,
    shared: Map<u64, ShapeId>,
    names: Vec<Box<str>>,
    keys: Map<Box<str>, Key>,
    name_bytes: usize,
}

impl Shapes {
    pub fn new(seed: u64) -> Self {
        let hasher = FixedState::with_seed(seed);
        Self {
            shapes: Vec::new(),
            fields: Vec::new(),
            by_slot: Vec::new(),
            shared: Map::with_hasher(hasher.clone()),
            names: Vec::new(),
            keys: Map::with_hasher(hasher),
            name_bytes: 0,
        }
    }

    pub fn key(&mut self, name: &str) -> Result<Key, Error> {
        if let Some(key) = self.find_key(name) {
            return Ok(key);
        }
        let index = Property::ALL.len() + self.names.len();
        if index >= Field::LIMIT {
            return Err(Error::new(
                ErrorKind::Limit,
                "the model is past the store's capacity of 2^24 different keys",
            ));
        }
        self.names.push(name.into());
        self.keys.insert(name.into(), Key(index as u32));
        self.name_bytes += 2 * name.len() + 48;
        Ok(Key(index as u32))
    }

    pub fn find_key(&self, name: &str) -> Option<Key> {
        Property::from_name(name)
            .map(Key::from)
            .or_else(|| self.keys.get(name).copied())
    }

    #[inline]
    pub fn name(&self, key: Key) -> &str {
        key.property().map_or_else(
            || &*self.names[key.index() - Property::ALL.len()],
            |property| property.name(),
        )
    }

    /// The tag for a `@type`, which JSON-LD may write with a prefix.
    pub fn tag(&mut self, name: &str) -> Result<TypeTag, Error> {
        if let Some(class) = Class::from_name(name) {
            return Ok(class.into());
        }
        Ok(TypeTag {
            class: name.strip_prefix("sysml:").and_then(Class::from_name),
            spelling: Some(self.key(name)?),
        })
    }

    pub fn type_name(&self, tag: TypeTag) -> Option<&str> {
        tag.spelling
            .map(|key| self.name(key))
            .or(tag.class.map(Class::name))
    }

    #[inline(always)]
    pub fn get(&self, shape: ShapeId) -> &Shape {
        &self.shapes[shape as usize]
    }

    #[inline(always)]
    pub fn fields(&self, shape: ShapeId) -> &[Field] {
        let range = &self.get(shape).fields;
        &self.fields[range.start as usize..range.end as usize]
    }

    pub fn count(&self) -> usize {
        self.shapes.len()
    }

    /// Whether other elements may have this shape too, so that a plan made for it is worth keeping.
    pub fn is_shared(&self, shape: ShapeId) -> bool {
        self.get(shape).by_slot.is_some()
    }

    /// Whether any element has, or had, a value under one of these names.
    pub fn any_fills(&self, properties: &[Property]) -> bool {
        self.fields.iter().any(|field| {
            !field.code.is_empty()
                && field
                    .key()
                    .property()
                    .is_some_and(|own| properties.contains(&own))
        })
    }

    /// The field that gives `slot` its value.
    #[inline]
    pub fn field_at(&self, shape: ShapeId, slot: Slot) -> Option<Field> {
        match self.get(shape).by_slot {
            Some(start) => self
                .fields(shape)
                .get(usize::from(
                    self.by_slot[start as usize + usize::from(slot)],
                ))
                .copied(),
            None => self
                .fields(shape)
                .iter()
                .find(|field| field.slot == slot)
                .copied(),
        }
    }

    pub fn intern(&mut self, tag: TypeTag, fields: &[Field]) -> ShapeId {
        let bare = |field: &Field| Field {
            slot: NONE,
            ..*field
        };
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

        let (shape, start) = (self.shapes.len() as ShapeId, self.fields.len());
        self.fields.extend(fields.iter().map(bare));
        let is_odd = assign_slots(tag, &mut self.fields[start..]);
        let by_slot =
            (self.shared.len() < MAX_SHARED && fields.len() < usize::from(NONE)).then(|| {
                self.shared.insert(hash, shape);
                let table = self.by_slot.len();
                self.by_slot
                    .resize(table + tag.reading().properties().len(), NONE);
                for (index, field) in (0..)
                    .zip(&self.fields[start..])
                    .filter(|(_, field)| field.slot != NONE)
                {
                    self.by_slot[table + usize::from(field.slot)] = index;
                }
                table as u32
            });
        self.shapes.push(Shape {
            tag,
            is_odd,
            fields: start as u32..self.fields.len() as u32,
            by_slot,
        });
        shape
    }

    pub fn len(&self) -> usize {
        self.shapes.len().max(self.fields.len())
    }

    pub fn reserve(&mut self, fields: usize) -> Result<(), Error> {
        Ok(self.fields.try_reserve(fields)?)
    }

    pub fn shrink_to_fit(&mut self) {
        self.shapes.shrink_to_fit();
        self.fields.shrink_to_fit();
    }

    pub fn size(&self) -> usize {
        let tables = self.by_slot.len() + 16 * self.shared.len() + self.name_bytes;
        size_of_val(&self.shapes[..]) + size_of_val(&self.fields[..]) + tables
    }
}

/// Picks the field that gives each slot its value: a filled one, under the name nearest to the metaclass's own.
/// Returns whether anything is not understood.
fn assign_slots(tag: TypeTag, fields: &mut [Field]) -> bool {
    let mut is_odd = tag.class.is_none();
    // By slot, the distance of the best field so far.
    let mut nearest = [u8::MAX; 256];
    for index in 0..fields.len() {
        let field = fields[index];
        let found = field.key().property().and_then(|property| {
            let slot = tag.reading().slot(property)?;
            let effective = tag.reading().declaration_at(slot);
            let (distance, declaration) = if effective.property() == property {
                (0, effective)
            } else {
                effective.redefined(property)?
            };
            field.code.fits(declaration).then_some((slot, distance))
        });
        is_odd |= found.is_none() || matches!(field.code, Code::Digits | Code::QuotedDigits);
        let Some((slot, distance)) = found.filter(|_| !field.code.is_empty()) else {
            continue;
        };
        let best = &mut nearest[usize::from(slot)];
        if distance < *best {
            if *best != u8::MAX {
                fields[..index]
                    .iter_mut()
                    .filter(|earlier| earlier.slot == slot)
                    .for_each(|earlier| earlier.slot = NONE);
            }
            *best = distance;
            fields[index].slot = slot;
        }
    }
    is_odd
}
