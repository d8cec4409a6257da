//! Run-time reflection over the KerML and SysML metamodel.
//!
//! ```
//! use sysmlio::{Class, Property};
//!
//! assert!(Class::PartUsage.is_a(Class::Feature));
//! // `FeatureTyping` redefines `general` as `type`: two names, one value.
//! let general = Class::FeatureTyping.effective(Property::General).unwrap();
//! assert_eq!(general.property(), Property::Type);
//! ```

#[rustfmt::skip]
mod generated;
mod tables;

pub use self::generated::*;
use self::tables::{DERIVED, MANY, NO_SLOT, ORDERED, REQUIRED, SLOTS};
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
    flags: u8,
    default: Option<&'static str>,
    /// This declaration and all that it redefines, nearest first.
    chain: &'static [u16],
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

    /// Whether it follows from other properties.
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

    /// Itself, then what it redefines.
    pub(crate) fn chain(&self) -> impl Iterator<Item = &'static Declaration> + use<> {
        declarations(self.chain)
    }

    /// The nearest declaration of this name that it redefines, and how many steps away that is.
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

/// The position of one value among those of a metaclass. All names of a redefined property share it.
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
        CLASSES[self as usize].ancestors[other as usize / 64] >> (other as usize % 64) & 1 != 0
    }

    /// Own and inherited properties that are not redefined here, sorted by name.
    pub fn properties(self) -> impl ExactSizeIterator<Item = &'static Declaration> + Clone {
        declarations(CLASSES[self as usize].slots)
    }

    /// The nearest declaration of this name, redefined or not.
    #[inline]
    pub fn declaration(self, property: Property) -> Option<&'static Declaration> {
        let effective = self.effective(property)?;
        if effective.property == property {
            Some(effective)
        } else {
            effective.redefined(property).map(|found| found.1)
        }
    }

    /// The declaration that answers to this name here, which has another name if it is a redefinition.
    #[inline]
    pub fn effective(self, property: Property) -> Option<&'static Declaration> {
        self.slot(property).map(|slot| self.declaration_at(slot))
    }

    /// Looks up a property of this metaclass. Fails with the nearest name as a suggestion.
    pub fn property_named(self, name: &str) -> Result<Property, Error> {
        Property::from_name(name)
            .filter(|&property| self.slot(property).is_some())
            .ok_or_else(|| {
                let names: Vec<_> = self
                    .properties()
                    .flat_map(Declaration::chain)
                    .map(|own| own.property.name())
                    .collect();
                unknown_name(&format!("property of {self}"), name, &names)
            })
    }

    #[inline]
    pub(crate) fn slot(self, property: Property) -> Option<Slot> {
        Some(SLOTS[self as usize][property as usize]).filter(|&slot| slot != NO_SLOT)
    }

    #[inline]
    pub(crate) fn declaration_at(self, slot: Slot) -> &'static Declaration {
        &DECLARATIONS[usize::from(CLASSES[self as usize].slots[usize::from(slot)])]
    }

    /// Whether a type owns such a member as one of its features.
    pub(crate) fn is_featured(self) -> bool {
        self.is_a(Self::Feature)
            && !self.is_a(Self::Multiplicity)
            && !self.is_a(Self::MetadataFeature)
    }

    /// The stored properties, sorted by name.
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

#[cold]
fn unknown_name(what: &str, name: &str, known: &[&str]) -> Error {
    let what = match what {
        "Class" => "metaclass",
        "Property" => "property",
        other => other,
    };
    Error::new(
        ErrorKind::UnknownName,
        format!(
            "`{name}` is no {what}{}",
            crate::base::spelling::did_you_mean(name, known.iter().copied())
        ),
    )
}
