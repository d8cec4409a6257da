//! The forms that the generated tables take, and the indexes built from them at compile time.

use super::generated::{CLASSES, DECLARATIONS};
pub(super) use super::{Class, Declaration, Property, ValueType};

pub(super) const REQUIRED: u8 = 1;
pub(super) const MANY: u8 = 2;
pub(super) const DERIVED: u8 = 4;
pub(super) const ORDERED: u8 = 8;

pub(super) struct ClassFacts {
    pub is_abstract: bool,
    pub supertypes: &'static [Class],
    /// One bit for the metaclass itself and for each of its supertypes.
    pub ancestors: [u64; 3],
    /// The declarations that are not redefined here, sorted by name.
    pub slots: &'static [u16],
}

/// Declares an enum whose variants have names in the metamodel.
macro_rules! named {
    ($(#[$doc:meta])* $type:ident: $($variant:ident $name:literal)*) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum $type {
            $(#[doc = concat!("`", $name, "`")] $variant,)*
        }

        impl $type {
            /// Every variant.
            pub const ALL: &'static [Self] = &[$(Self::$variant),*];
            pub(crate) const NAMES: &'static [&'static str] = &[$($name),*];

            /// The name in the metamodel and in files.
            pub fn name(self) -> &'static str {
                Self::NAMES[self as usize]
            }

            /// The variant with exactly this name.
            #[inline]
            pub fn from_name(name: &str) -> Option<Self> {
                const SIZE: usize = ($type::NAMES.len() * 2).next_power_of_two();
                static INDEX: NameIndex<SIZE> = NameIndex::new($type::NAMES);
                INDEX.find(Self::NAMES, name).map(|index| Self::ALL[index])
            }
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.pad(self.name())
            }
        }

        impl std::str::FromStr for $type {
            type Err = crate::Error;

            /// Fails with the nearest name as a suggestion.
            fn from_str(name: &str) -> Result<Self, Self::Err> {
                Self::from_name(name).ok_or_else(|| super::unknown_name(stringify!($type), name, Self::NAMES))
            }
        }
    };
}
pub(super) use named;

/// An open-addressed hash table over fixed names. Entries are an index plus one.
pub(super) struct NameIndex<const SIZE: usize>([u16; SIZE]);

impl<const SIZE: usize> NameIndex<SIZE> {
    pub const fn new(names: &[&str]) -> Self {
        let mut entries = [0; SIZE];
        let mut index = 0;
        while index < names.len() {
            let mut place = Self::start(names[index].as_bytes());
            while entries[place] != 0 {
                place = (place + 1) % SIZE;
            }
            entries[place] = index as u16 + 1;
            index += 1;
        }
        Self(entries)
    }

    const fn start(name: &[u8]) -> usize {
        let (Some(&first), Some(&last)) = (name.first(), name.last()) else {
            return 0;
        };
        let sample = [
            first,
            name[name.len() / 2],
            name[name.len() * 3 / 4],
            last.wrapping_add(name.len() as u8),
        ];
        (u32::from_le_bytes(sample).wrapping_mul(0x9e37_79b1) >> 20) as usize % SIZE
    }

    #[inline]
    pub fn find(&self, names: &[&str], name: &str) -> Option<usize> {
        let mut place = Self::start(name.as_bytes());
        loop {
            let index = usize::from(self.0[place].checked_sub(1)?);
            if names[index] == name {
                return Some(index);
            }
            place = (place + 1) % SIZE;
        }
    }
}

pub(super) const NO_SLOT: u8 = u8::MAX;

/// For each metaclass and property name, the slot that answers to that name.
pub(super) static SLOTS: [[u8; Property::ALL.len()]; Class::ALL.len()] = {
    let mut table = [[NO_SLOT; Property::ALL.len()]; Class::ALL.len()];
    let mut class = 0;
    while class < table.len() {
        let mut slot = 0;
        while slot < CLASSES[class].slots.len() {
            let chain = DECLARATIONS[CLASSES[class].slots[slot] as usize].chain;
            let mut step = 0;
            while step < chain.len() {
                let entry = &mut table[class][DECLARATIONS[chain[step] as usize].property as usize];
                if step == 0 || *entry == NO_SLOT {
                    *entry = slot as u8;
                }
                step += 1;
            }
            slot += 1;
        }
        class += 1;
    }
    table
};
