//! The types of the tables in `generated.rs`, and the indexes that are built from those tables at
//! compile time.
//!
//! Invariants, which the compiler checks while it builds the indexes:
//!
//! - `CLASSES` has one entry for each [`Class`], and each entry counts itself among its ancestors.
//! - The `chain` of a declaration begins with that declaration.
//! - A metaclass has at most [`MAX_SLOTS`] slots, so a slot fits in a byte and is never [`NO_SLOT`].
//! - A [`NameIndex`] always has an empty bucket, so a search for an unknown name ends.

use super::generated::{CLASSES, DECLARATIONS};
pub(super) use super::{Class, Declaration, Property, ValueType};

// The bits of a declaration's `flags`.
pub(super) const REQUIRED: u8 = 1;
pub(super) const MANY: u8 = 2;
pub(super) const DERIVED: u8 = 4;
pub(super) const ORDERED: u8 = 8;

/// A set with one bit for each [`Class`].
type ClassSet = [u64; 3];

/// What the metamodel says about one metaclass.
pub(super) struct ClassFacts {
    pub is_abstract: bool,
    pub supertypes: &'static [Class],
    /// This metaclass and all of its direct and indirect supertypes.
    pub ancestors: ClassSet,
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
                #[cfg(not(target_arch = "wasm32"))]
                static INDEX: NameIndex<SIZE> = NameIndex::new($type::NAMES);
                // A hash table does not compress, so a browser builds it at its first use.
                #[cfg(target_arch = "wasm32")]
                static INDEX: std::sync::LazyLock<Box<NameIndex<SIZE>>> =
                    std::sync::LazyLock::new(|| Box::new(NameIndex::new($type::NAMES)));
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

/// In [`Slots::by_property`], this marks a property that the metaclass does not have.
pub(super) const NO_SLOT: u8 = u8::MAX;

/// The slots of one metaclass.
pub(super) struct Slots {
    /// For each property name, the slot that holds its value.
    pub by_property: [u8; Property::ALL.len()],
    /// For each slot, the index in `DECLARATIONS` of the declaration that is in effect. They are sorted by name.
    pub declarations: [u16; MAX_SLOTS],
    pub count: usize,
}

const MAX_SLOTS: usize = 128;

#[cfg(not(target_arch = "wasm32"))]
pub(super) static SLOTS: [Slots; Class::ALL.len()] = all_slots();

/// A browser builds the table at its first use, which keeps it out of the download.
#[cfg(target_arch = "wasm32")]
pub(super) static SLOTS: std::sync::LazyLock<Box<[Slots; Class::ALL.len()]>> =
    std::sync::LazyLock::new(|| Box::new(all_slots()));

// `for` loops are not allowed at compile time.

const fn all_slots() -> [Slots; Class::ALL.len()] {
    const EMPTY: Slots = Slots {
        by_property: [NO_SLOT; Property::ALL.len()],
        declarations: [0; MAX_SLOTS],
        count: 0,
    };
    assert!(CLASSES.len() == Class::ALL.len() && MAX_SLOTS <= NO_SLOT as usize);
    let redefiners = redefiners();
    let by_name = declarations_by_name();
    let mut all = [EMPTY; Class::ALL.len()];
    let mut class = 0;
    while class < all.len() {
        let ancestors = &CLASSES[class].ancestors;
        assert!(contains(ancestors, class));
        let mut position = 0;
        while position < by_name.len() {
            let index = by_name[position] as usize;
            if contains(ancestors, DECLARATIONS[index].owner as usize)
                && !overlap(ancestors, &redefiners[index])
            {
                all[class].push(index);
            }
            position += 1;
        }
        class += 1;
    }
    all
}

impl Slots {
    const fn push(&mut self, index: usize) {
        let chain = DECLARATIONS[index].chain;
        assert!(chain[0] as usize == index);
        let mut step = 0;
        while step < chain.len() {
            let property = DECLARATIONS[chain[step] as usize].property;
            let entry = &mut self.by_property[property as usize];
            // A name always leads to the slot that bears it. A redefined name that no slot bears leads to the first
            // slot that redefines it.
            if step == 0 || *entry == NO_SLOT {
                *entry = self.count as u8;
            }
            step += 1;
        }
        self.declarations[self.count] = index as u16;
        self.count += 1;
    }
}

const fn contains(classes: &ClassSet, class: usize) -> bool {
    (classes[class / 64] >> (class % 64)) & 1 != 0
}

const fn overlap(left: &ClassSet, right: &ClassSet) -> bool {
    (left[0] & right[0]) | (left[1] & right[1]) | (left[2] & right[2]) != 0
}

/// For each declaration, the metaclasses that redefine it.
const fn redefiners() -> [ClassSet; DECLARATIONS.len()] {
    let mut redefiners = [[0; 3]; DECLARATIONS.len()];
    let mut index = 0;
    while index < DECLARATIONS.len() {
        let Declaration { owner, chain, .. } = DECLARATIONS[index];
        let mut step = 1;
        while step < chain.len() {
            redefiners[chain[step] as usize][owner as usize / 64] |= 1 << (owner as usize % 64);
            step += 1;
        }
        index += 1;
    }
    redefiners
}

/// The indexes of all declarations in the order of their properties, which is that of their names.
const fn declarations_by_name() -> [u16; DECLARATIONS.len()] {
    // First the number of declarations of each property, and then the position of its next one.
    let mut positions = [0; Property::ALL.len() + 1];
    let mut index = 0;
    while index < DECLARATIONS.len() {
        positions[DECLARATIONS[index].property as usize + 1] += 1;
        index += 1;
    }
    let mut property = 0;
    while property < Property::ALL.len() {
        positions[property + 1] += positions[property];
        property += 1;
    }
    let mut sorted = [0; DECLARATIONS.len()];
    index = 0;
    while index < DECLARATIONS.len() {
        let position = &mut positions[DECLARATIONS[index].property as usize];
        sorted[*position] = index as u16;
        *position += 1;
        index += 1;
    }
    sorted
}
