//! Fields: one key of a shape, with the kind of value that stands under it.

use std::hash::{Hash, Hasher};

use crate::Property;
use crate::base::metamodel::{Declaration, Enumeration, Slot, ValueType};
use crate::base::sorting;

/// The number of a key. The properties come first, and then the unknown keys of one store.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(crate) struct Key(u32);

impl Key {
    pub(super) fn new(index: usize) -> Self {
        debug_assert!(index < Field::LIMIT);
        Self(index as u32)
    }

    /// The property of this name, in whichever metaclass, unless the key is unknown.
    #[inline]
    pub fn property(self) -> Option<Property> {
        Property::ALL.get(self.index()).copied()
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl From<Property> for Key {
    fn from(property: Property) -> Self {
        Self(property as u32)
    }
}

/// What stands under a key.
///
/// The order matters: the empty values come first, then the other constants, and from `Text` on
/// each takes a word.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub(crate) enum Code {
    Null,
    EmptyList,
    /// A reference to the nil UUID, which SysML2.NET writes for "unset".
    NilLink,
    /// A list of just the nil UUID.
    NilList,
    False,
    True,
    /// A string that repeats the element's own id.
    OwnId,
    /// An enumeration's literal.
    Literal,
    Text,
    Texts,
    Link,
    Links,
    Integer,
    Real,
    /// A number that neither `i64` nor `f64` holds exactly, as its text.
    Digits,
    /// Such a number that stood in a string.
    QuotedDigits,
    /// Anything else, as compact JSON.
    Json,
}

impl Code {
    /// Every code, by its number.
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

    /// Whether it says that there is no value.
    pub fn is_empty(self) -> bool {
        self <= Self::NilList
    }

    /// Whether its word holds references.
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
        // A set of codes, with one bit for each. A branch on the code could not be predicted.
        macro_rules! set {
            ($($code:ident)*) => { 0u32 $(| 1 << $code as u32)* };
        }
        let single_values = match declaration.value_type() {
            ValueType::Boolean => set!(False True),
            ValueType::Enumeration(_) => set!(Literal),
            ValueType::String => set!(Text OwnId),
            ValueType::Reference(_) => set!(Link NilLink),
            ValueType::Integer => set!(Integer Digits QuotedDigits),
            ValueType::Real => set!(Real Integer Digits QuotedDigits),
        };
        // Only strings and references come in lists.
        let lists = match declaration.value_type() {
            ValueType::String => set!(EmptyList Texts),
            _ => set!(EmptyList Links NilList),
        };
        // Anywhere else, null stands for the default.
        let null = if is_literal_value(declaration) {
            0
        } else {
            set!(Null)
        };
        let fitting = null
            | if declaration.is_many() {
                lists
            } else {
                single_values
            };
        fitting >> self as u32 & 1 != 0
    }
}

/// Whether this is the `value` of a literal. It is all that the literal says, so no default may
/// stand in for one that is null or cannot be read.
#[inline]
pub(crate) fn is_literal_value(declaration: &Declaration) -> bool {
    declaration.property() == Property::Value && !declaration.is_derived()
}

/// In place of a slot, for a field that gives no property its value.
const NO_SLOT: u8 = u8::MAX;

/// One key and the kind of its value, in eight bytes. `repr(C)` keeps them in order, so that they
/// load as one number.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(crate) struct Field {
    key: [u8; 3],
    code: Code,
    /// Which of the row's words holds the value. For a literal, its index and then its enumeration.
    word: [u8; 3],
    /// The slot of the metaclass that takes its value from here. Only the fields of a shape have
    /// one.
    slot: u8,
}

impl Field {
    /// Keys, and the words of one row, are numbered below this.
    pub const LIMIT: usize = 1 << 24;

    /// A field whose value is in the row's `word`th word.
    #[inline(always)]
    pub fn new(key: Key, code: Code, word: usize) -> Self {
        let low_bytes = |number: u32| [number as u8, (number >> 8) as u8, (number >> 16) as u8];
        Self {
            key: low_bytes(key.0),
            code,
            word: low_bytes(word as u32),
            slot: NO_SLOT,
        }
    }

    /// A field that has no word, or whose word [`Draft::put_pushed`](super::Draft::put_pushed) will
    /// set.
    pub fn constant(key: Key, code: Code) -> Self {
        Self::new(key, code, 0)
    }

    /// A field for the literal with exactly this name, if the enumeration has one.
    pub fn literal(key: Key, enumeration: Enumeration, name: &str) -> Option<Self> {
        let index = enumeration
            .literals()
            .iter()
            .position(|&literal| literal == name)?;
        Some(Self::literal_at(key, enumeration, index))
    }

    /// A field for the enumeration's `index`th literal.
    pub fn literal_at(key: Key, enumeration: Enumeration, index: usize) -> Self {
        debug_assert!(index < enumeration.literals().len());
        Self::new(key, Code::Literal, (enumeration as usize) << 8 | index)
    }

    pub fn literal_name(self) -> &'static str {
        debug_assert_eq!(self.code, Code::Literal);
        let [index, enumeration, _] = self.word;
        Enumeration::ALL[usize::from(enumeration)].literals()[usize::from(index)]
    }

    #[inline(always)]
    pub fn key(self) -> Key {
        let [low, middle, high] = self.key;
        Key(u32::from_le_bytes([low, middle, high, 0]))
    }

    #[inline(always)]
    pub fn code(self) -> Code {
        self.code
    }

    /// Which of the row's words holds the value.
    #[inline(always)]
    pub fn word(self) -> usize {
        let [low, middle, high] = self.word;
        u32::from_le_bytes([low, middle, high, 0]) as usize
    }

    /// The slot that takes its value from this field. There is none if the key is unknown, if the
    /// value is empty or of the wrong kind, or if another field gives the same property under a
    /// nearer name.
    #[inline(always)]
    pub fn slot(self) -> Option<Slot> {
        (self.slot != NO_SLOT).then_some(self.slot)
    }

    #[inline(always)]
    pub(super) fn set_slot(&mut self, slot: Option<Slot>) {
        self.slot = slot.unwrap_or(NO_SLOT);
    }

    /// All but its slot, as one number.
    #[inline(always)]
    pub(super) fn bits(&self) -> u64 {
        let Self {
            key, code, word, ..
        } = *self;
        u64::from_le_bytes([
            key[0], key[1], key[2], code as u8, word[0], word[1], word[2], 0,
        ])
    }

    /// The same value under another key.
    pub fn renamed(self, key: Key) -> Self {
        Self::new(key, self.code, self.word())
    }

    /// Sorts fields by the numbers of their keys, which is an order that holds within one store.
    pub fn sort_by_key_number(fields: &mut [Field]) {
        sorting::sort_by_key(fields, |field| field.key().index());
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
