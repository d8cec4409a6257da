//! Run-time reflection over the KerML and SysML metamodel.
//!
//! A [`Class`] is a metaclass, and a [`Property`] is only a name. A [`Declaration`] says what that
//! name means in the metaclass that declares it. A subclass may *redefine* a property, often under
//! another name. The old and the new name then stand for one value.
//!
//! ```
//! use sysmlio::{Class, Property};
//!
//! assert!(Class::PartUsage.is_a(Class::Feature));
//! // `FeatureTyping` redefines `general` as `type`: two names, one value.
//! let general = Class::FeatureTyping.effective(Property::General).unwrap();
//! assert_eq!(general.property(), Property::Type);
//! ```

// Everything here reads constant tables. `tables.rs` states their invariants and checks them at
// compile time.

#[rustfmt::skip]
mod generated;
mod tables;

pub use self::generated::*;
use self::tables::{DERIVED, MANY, NO_SLOT, ORDERED, REQUIRED, SLOTS};
use super::spelling::did_you_mean;
use crate::{Error, ErrorKind};

/// The type of a property's values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ValueType {
    /// `true` or `false`.
    Boolean,
    /// A whole number.
    Integer,
    /// Any number.
    Real,
    /// Text.
    String,
    /// A literal of this enumeration.
    Enumeration(Enumeration),
    /// An element of this metaclass.
    Reference(Class),
}

/// A property as one metaclass declares it.
#[derive(Debug, PartialEq, Eq)]
pub struct Declaration {
    owner: Class,
    property: Property,
    value_type: ValueType,
    /// A combination of `REQUIRED`, `MANY`, `DERIVED` and `ORDERED`.
    flags: u8,
    default: Option<&'static str>,
    /// This declaration and then all that it redefines, nearest first, as indexes into
    /// `DECLARATIONS`.
    chain: &'static [u16],
    /// The declarations that it directly subsets, as indexes into `DECLARATIONS`.
    subsets: &'static [u16],
    selects_from: Option<Property>,
}

impl Declaration {
    /// The metaclass that declares it.
    pub fn owner(&self) -> Class {
        self.owner
    }

    /// Its name.
    pub fn property(&self) -> Property {
        self.property
    }

    /// The type of its values.
    pub fn value_type(&self) -> ValueType {
        self.value_type
    }

    /// Whether it needs at least one value.
    pub fn is_required(&self) -> bool {
        self.flags & REQUIRED != 0
    }

    /// Whether it may hold more than one value.
    pub fn is_many(&self) -> bool {
        self.flags & MANY != 0
    }

    /// Whether its value is derived from other properties.
    pub fn is_derived(&self) -> bool {
        self.flags & DERIVED != 0
    }

    /// Whether the order of its values has meaning.
    pub fn is_ordered(&self) -> bool {
        self.flags & ORDERED != 0
    }

    /// The declared default, such as `true` or `public`.
    pub fn default(&self) -> Option<&'static str> {
        self.default
    }

    /// The declarations that it redefines, directly or not, nearest first.
    pub fn redefines(&self) -> impl Iterator<Item = &'static Declaration> + use<> {
        declarations(&self.chain[1..])
    }

    /// The declarations that it directly subsets.
    pub fn subsets(&self) -> impl Iterator<Item = &'static Declaration> + use<> {
        declarations(self.subsets)
    }

    /// This declaration, and then those that it redefines, nearest first.
    pub(crate) fn chain(&self) -> impl Iterator<Item = &'static Declaration> + use<> {
        declarations(self.chain)
    }

    /// The nearest declaration named `property` that this one redefines, after its position in
    /// [`Self::chain`], which is at least 1.
    pub(crate) fn redefined(&self, property: Property) -> Option<(u8, &'static Declaration)> {
        (1..)
            .zip(self.redefines())
            .find(|(_, declaration)| declaration.property == property)
    }

    /// The property whose values, filtered by this one's type, are this one's values.
    pub(crate) fn selects_from(&self) -> Option<Property> {
        self.selects_from
    }
}

fn declarations(
    indexes: &'static [u16],
) -> impl ExactSizeIterator<Item = &'static Declaration> + Clone {
    indexes
        .iter()
        .map(|&index| &DECLARATIONS[usize::from(index)])
}

/// The position of a property in [`Class::properties`]. A redefined property and its redefinition
/// hold one value, so they share a slot.
pub(crate) type Slot = u8;

impl Class {
    /// Whether the metaclass has no direct instances.
    pub fn is_abstract(self) -> bool {
        CLASSES[self as usize].is_abstract
    }

    /// The direct supertypes.
    pub fn supertypes(self) -> &'static [Class] {
        CLASSES[self as usize].supertypes
    }

    /// Whether this is `other` or one of its subclasses.
    #[inline]
    pub fn is_a(self, other: Class) -> bool {
        let ancestors = &CLASSES[self as usize].ancestors;
        let bit = other as usize;
        (ancestors[bit / 64] >> (bit % 64)) & 1 != 0
    }

    /// The declared and inherited properties, sorted by name. A redefinition takes the place of the
    /// property that it redefines.
    pub fn properties(self) -> impl ExactSizeIterator<Item = &'static Declaration> + Clone {
        let slots = &SLOTS[self as usize];
        declarations(&slots.declarations[..slots.count])
    }

    /// The nearest declaration of this name, redefined or not.
    #[inline]
    pub fn declaration(self, property: Property) -> Option<&'static Declaration> {
        let effective = self.effective(property)?;
        if effective.property == property {
            Some(effective)
        } else {
            let (_, declaration) = effective.redefined(property)?;
            Some(declaration)
        }
    }

    /// The declaration that is in effect for `property` in this metaclass. If the property is
    /// redefined, this is the redefinition, which may have another name.
    #[inline]
    pub fn effective(self, property: Property) -> Option<&'static Declaration> {
        self.slot(property).map(|slot| self.declaration_at(slot))
    }

    /// Looks up a property of this metaclass. Fails with the nearest name as a suggestion.
    pub fn property_named(self, name: &str) -> Result<Property, Error> {
        if let Some(property) = Property::from_name(name)
            && self.slot(property).is_some()
        {
            return Ok(property);
        }
        let known_names: Vec<_> = self
            .properties()
            .flat_map(Declaration::chain)
            .map(|declaration| declaration.property.name())
            .collect();
        Err(unknown_name(
            &format!("property of {self}"),
            name,
            &known_names,
        ))
    }

    /// The slot that holds the value of `property`, or `None` if this metaclass has no such
    /// property.
    #[inline]
    pub(crate) fn slot(self, property: Property) -> Option<Slot> {
        Some(SLOTS[self as usize].by_property[property as usize]).filter(|&slot| slot != NO_SLOT)
    }

    /// The declaration that is in effect for one of this metaclass's slots.
    #[inline]
    pub(crate) fn declaration_at(self, slot: Slot) -> &'static Declaration {
        &DECLARATIONS[usize::from(SLOTS[self as usize].declarations[usize::from(slot)])]
    }

    /// Whether an element of this metaclass, as a member of a type, is one of that type's features.
    pub(crate) fn is_featured(self) -> bool {
        self.is_a(Self::Feature)
            && !self.is_a(Self::Multiplicity)
            && !self.is_a(Self::MetadataFeature)
    }

    /// Whether it is a relationship and no type. A connector or an association is both, and is owned as a member.
    #[inline]
    pub(crate) fn is_plain_relationship(self) -> bool {
        self.is_a(Self::Relationship) && !self.is_a(Self::Type)
    }

    /// The properties that are not derived, with their slots, sorted by name.
    pub(crate) fn stored(self) -> impl Iterator<Item = (Slot, &'static Declaration)> + Clone {
        (0..)
            .zip(self.properties())
            .filter(|(_, declaration)| !declaration.is_derived())
    }
}

impl Enumeration {
    /// The names of its literals.
    pub fn literals(self) -> &'static [&'static str] {
        LITERALS[self as usize]
    }
}

/// The error for a `name` that is not among `known_names`. `noun` says what was looked for, and may
/// be the name of a Rust type of this module.
#[cold]
fn unknown_name(noun: &str, name: &str, known_names: &[&str]) -> Error {
    let noun = match noun {
        "Class" => "metaclass",
        "Property" => "property",
        other => other,
    };
    let hint = did_you_mean(name, known_names.iter().copied());
    Error::new(
        ErrorKind::UnknownName,
        format!("`{name}` is not a {noun}{hint}"),
    )
}
