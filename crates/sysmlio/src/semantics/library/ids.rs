//! The ids and names of the library's elements, which follow from their paths.
//!
//! A package's id is a hash of its URL. Every other id is a hash of that and a path:
//!
//! | Element | Path |
//! |---|---|
//! | One with a qualified name | That name |
//! | The membership that owns such an element | That name, and `/owningMembership` |
//! | A package's root namespace | The package's name, and `/owner` |
//! | Any other | Its container's path, `/`, and its position there |
//!
//! The way back, from an id to an element, would mean hashing every path, which takes as long as
//! loading the whole library. So the outline keeps the first digits of each id, and only the
//! elements that have those are hashed.

use std::fmt::Write;
use std::sync::OnceLock;

use uuid::Uuid;

use super::outline::{ID_DIGITS, Outline};
use crate::Class;
use crate::semantics::notation::write_name;

pub(super) struct Identity {
    id: Uuid,
    path: String,
}

/// How many of an id's digits choose its chain in the [`IdIndex`].
const CHAIN_DIGITS: usize = 4;

/// Chains together the elements whose ids begin alike. Each entry is an element's number plus one, or 0
/// at the end of a chain.
pub(super) struct IdIndex {
    firsts: Vec<u32>,
    /// By element.
    nexts: Vec<u32>,
}

/// The value of lower-case hexadecimal digits. They are random, so this has no branch.
fn value_of(digits: &[u8]) -> usize {
    digits.iter().fold(0, |value, &digit| {
        value << 4 | usize::from(((digit & 15) + 9 * (digit >> 6)) & 15)
    })
}

impl IdIndex {
    fn new(outline: &Outline) -> Self {
        let mut firsts = vec![0; 1 << (4 * CHAIN_DIGITS)];
        let mut nexts = Vec::with_capacity(outline.len());
        for package in &outline.packages {
            for digits in package.id_digits.as_bytes().chunks_exact(ID_DIGITS) {
                let first = &mut firsts[value_of(&digits[..CHAIN_DIGITS])];
                nexts.push(*first);
                *first = nexts.len() as u32;
            }
        }
        Self { firsts, nexts }
    }
}

impl Outline {
    /// The number of the element with this id.
    pub(in crate::semantics) fn find(&self, id: Uuid) -> Option<usize> {
        let index = self.id_index.get_or_init(|| IdIndex::new(self));
        let start_of_id = |digits: usize| (id.as_u128() >> (128 - 4 * digits)) as usize;
        let mut next = index.firsts[start_of_id(CHAIN_DIGITS)];
        loop {
            let number = next.checked_sub(1)? as usize;
            let package = self.package_of(number);
            let digits = &package.id_digits.as_bytes()[(number - package.start) * ID_DIGITS..];
            if value_of(&digits[..ID_DIGITS]) == start_of_id(ID_DIGITS) && self.id(number) == id {
                return Some(number);
            }
            next = index.nexts[number];
        }
    }

    pub(in crate::semantics) fn id(&self, number: usize) -> Uuid {
        self.identity(number).id
    }

    /// What to call an element: its path, or for a membership that of its member.
    pub(in crate::semantics) fn name(&self, number: usize) -> &str {
        let is_membership = self.entry(number).class.is_a(Class::OwningMembership);
        let member = self.contents(number).next().filter(|_| is_membership);
        &self.identity(member.unwrap_or(number)).path
    }

    /// Its qualified name, if it has one.
    pub(in crate::semantics) fn qualified_name(&self, number: usize) -> Option<&str> {
        let marks = self.entry(number).marks;
        marks
            .has_qualified_name
            .then(|| self.identity(number).path.as_str())
    }

    fn identity(&self, number: usize) -> &Identity {
        let package = self.package_of(number);
        let identities = package
            .identities
            .get_or_init(|| (0..package.len).map(|_| OnceLock::new()).collect());
        identities[number - package.start].get_or_init(|| {
            let mut path = String::new();
            self.write_path(number, &mut path);
            let id = if number == package.start + 2 {
                let url = format!("https://www.omg.org/spec/{}", package.path);
                Uuid::new_v5(&Uuid::NAMESPACE_URL, url.as_bytes())
            } else {
                Uuid::new_v5(&self.id(package.start + 2), path.as_bytes())
            };
            // An alias is better known by the name that it gives.
            let entry = self.entry(number);
            if let (Class::Membership, Some(alias)) = (entry.class, entry.name()) {
                path.truncate(path.rfind('/').unwrap_or(0));
                path.push_str("::");
                write_name(alias, &mut path);
            }
            Identity { id, path }
        })
    }

    fn write_path(&self, number: usize, path: &mut String) {
        let package = self.package_of(number);
        let entry = self.entry(number);
        let Some(container) = entry.container.map(|container| container as usize) else {
            write_name(package.name, path);
            return path.push_str("/owner");
        };
        if entry.marks.has_qualified_name {
            // The package itself lies in the root namespace, which is no part of a name.
            let namespace = self.entry(container).container.unwrap_or(0) as usize;
            if namespace > package.start {
                self.write_path(namespace, path);
                path.push_str("::");
            }
            let name = entry.name().or(entry.short_name());
            return write_name(name.unwrap_or_default(), path);
        }
        let member = self.contents(number).next();
        match member.filter(|&member| self.entry(member).marks.has_qualified_name) {
            Some(member) => {
                self.write_path(member, path);
                path.push_str("/owningMembership");
            }
            None => {
                self.write_path(container, path);
                // Writing to a string cannot fail.
                _ = write!(path, "/{}", entry.position);
            }
        }
    }
}
