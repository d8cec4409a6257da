//! The types of the tables in `generated.rs`, and the indexes that are built from those tables at
//! compile time.
//!
//! Invariants, which the compiler checks while it builds the indexes:
//!
//! - `CLASSES` has one entry for each [`Class`], and each entry counts itself among its ancestors.
//! - The `chain` of a declaration begins with that declaration.
//! - A metaclass has at most 255 slots, so a slot fits in a byte and is never [`NO_SLOT`].
//! - A [`NameIndex`] always has an empty bucket, so a search for an unknown name ends.

use super::generated::{CLASSES, DECLARATIONS};
pub(super) use super::{Class, Declaration, Property, ValueType};

// The bits of a declaration's `flags`.
pub(super) const REQUIRED: u8 = 1;
pub(super) const MANY: u8 = 2;
pub(super) const DERIVED: u8 = 4;
pub(super) const ORDERED: u8 = 8;

/// What the metamodel says about one metaclass.
pub(super) struct ClassFacts {
    pub is_abstract: bool,
    pub supertypes: &'static [Class],
    /// A set with one bit for each [`Class`]. It holds this metaclass and all of its direct and
    /// indirect supertypes.
    pub ancestors: [u64; 3],
    /// For each slot, the index in `DECLARATIONS` of the declaration that is in effect. They are
    /// sorted by name.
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

/// A hash table from a fixed list of names to their indexes, with linear probing. A bucket holds an
/// index plus one, or 0 if it is empty.
pub(super) struct NameIndex<const SIZE: usize>([u16; SIZE]);

impl<const SIZE: usize> NameIndex<SIZE> {
    pub const fn new(names: &[&str]) -> Self {
        assert!(names.len() < SIZE && names.len() < u16::MAX as usize);
        let mut buckets = [0; SIZE];
        let mut index = 0;
        while index < names.len() {
            let mut bucket = Self::first_bucket(names[index].as_bytes());
            while buckets[bucket] != 0 {
                bucket = (bucket + 1) % SIZE;
            }
            buckets[bucket] = index as u16 + 1;
            index += 1;
        }
        Self(buckets)
    }

    /// Hashes only the length and four bytes of the name, which costs the same for any name. A
    /// collision is harmless, since `find` compares whole names.
    const fn first_bucket(name: &[u8]) -> usize {
        let (Some(&first), Some(&last)) = (name.first(), name.last()) else {
            return 0;
        };
        let sample = [
            first,
            name[name.len() / 2],
            name[name.len() * 3 / 4],
            last.wrapping_add(name.len() as u8),
        ];
        // Multiplying by a large odd number, near 2^32 divided by the golden ratio, mixes all four
        // bytes into the high bits.
        (u32::from_le_bytes(sample).wrapping_mul(0x9e37_79b1) >> 20) as usize % SIZE
    }

    /// The index of `name` in `names`, which must be the list that this table was built from.
    #[inline]
    pub fn find(&self, names: &[&str], name: &str) -> Option<usize> {
        let mut bucket = Self::first_bucket(name.as_bytes());
        loop {
            let index = usize::from(self.0[bucket].checked_sub(1)?);
            if names[index] == name {
                return Some(index);
            }
            bucket = (bucket + 1) % SIZE;
        }
    }
}

/// In [`SLOTS`], this marks a property that the metaclass does not have.
pub(super) const NO_SLOT: u8 = u8::MAX;

/// For each metaclass and each property name, the slot that holds the property's value.
type SlotTable = [[u8; Property::ALL.len()]; Class::ALL.len()];

#[cfg(not(target_arch = "wasm32"))]
pub(super) static SLOTS: SlotTable = slot_table();

/// A browser builds the table at its first use, which saves 6 KB of the gzipped download.
#[cfg(target_arch = "wasm32")]
pub(super) static SLOTS: std::sync::LazyLock<Box<SlotTable>> =
    std::sync::LazyLock::new(|| Box::new(slot_table()));

const fn slot_table() -> SlotTable {
    assert!(CLASSES.len() == Class::ALL.len());
    let mut table = [[NO_SLOT; Property::ALL.len()]; Class::ALL.len()];
    // `for` loops are not allowed at compile time.
    let mut class = 0;
    while class < table.len() {
        let facts = &CLASSES[class];
        assert!((facts.ancestors[class / 64] >> (class % 64)) & 1 != 0);
        assert!(facts.slots.len() <= NO_SLOT as usize);
        let mut slot = 0;
        while slot < facts.slots.len() {
            let chain = DECLARATIONS[facts.slots[slot] as usize].chain;
            assert!(chain[0] == facts.slots[slot]);
            let mut step = 0;
            while step < chain.len() {
                let property = DECLARATIONS[chain[step] as usize].property;
                let entry = &mut table[class][property as usize];
                // A name always leads to the slot that bears it. A redefined name that no slot
                // bears leads to the first slot that redefines it.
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
}
