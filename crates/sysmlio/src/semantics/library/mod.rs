//! The OMG's standard library, which nearly every model refers to and inherits from.
//!
//! sysmlio has an outline of it: every element's metaclass, names, flags and relationships, and the
//! bounds of multiplicities. It has no documentation text, and of an expression only the top. The
//! `library` feature embeds the outline. Without that feature, [`install`] supplies it.
//!
//! A package of the outline is read when it is first needed, and then shared by all models. A
//! standard library package that a model has itself takes the place of the outline's.

mod ids;
mod name_table;
mod outline;
#[cfg(any(feature = "archive", feature = "xmi"))]
pub(crate) mod projects;

use std::sync::OnceLock;

use uuid::Uuid;

use self::name_table::NameTable;
pub(super) use self::outline::{Entry, Outline};
use super::flags::Flags;
use super::{ElementNumber, Layer};
use crate::{Class, Error, ErrorKind, Id, Property};

static OUTLINE: OnceLock<Outline> = OnceLock::new();
static NAME_TABLE: OnceLock<NameTable> = OnceLock::new();

/// The outline, unless it is neither embedded nor installed.
#[inline]
pub(super) fn outline() -> Option<&'static Outline> {
    #[cfg(feature = "library")]
    return Some(OUTLINE.get_or_init(|| {
        Outline::new(include_str!("outline.txt")).expect("a test checks the embedded outline")
    }));
    #[cfg(not(feature = "library"))]
    OUTLINE.get()
}

/// Whether there is an outline. This does not open it.
pub(super) fn has_outline() -> bool {
    cfg!(feature = "library") || OUTLINE.get().is_some()
}

/// The library has only name-based UUIDs, so any other id is ruled out without opening it.
fn name_based_uuid(id: Id<'_>) -> Option<Uuid> {
    id.uuid().filter(|uuid| uuid.get_version_num() == 5)
}

/// The outline, and the number there of the element with this id.
pub(super) fn find(id: Id<'_>) -> Option<(&'static Outline, usize)> {
    let uuid = name_based_uuid(id)?;
    let outline = outline()?;
    Some((outline, outline.find(uuid)?))
}

/// The number of the outline's element with this id.
pub(crate) fn number(id: Id<'_>) -> Option<ElementNumber> {
    Some(ElementNumber::new(Layer::Library(find(id)?.1)))
}

/// The id of the outline's element with this number.
#[cfg(feature = "text")]
pub(crate) fn id_at(position: usize) -> Option<Uuid> {
    Some(outline()?.id(position))
}

/// Whether the outline has a package of this name, and has it from the specification of KerML.
#[cfg(feature = "text")]
pub(crate) fn is_package_of_kerml(name: &str) -> bool {
    let mut packages = outline().into_iter().flat_map(|outline| &outline.packages);
    packages.any(|package| package.path.strip_prefix("KerML/") == Some(name))
}

fn in_name_table(id: Id<'_>) -> Option<&'static name_table::Entry> {
    NAME_TABLE.get()?.get(name_based_uuid(id)?)
}

/// The last part of the qualified name of the library's element with this id, if it has one.
pub(super) fn unqualified_name(id: Id<'_>) -> Option<&'static str> {
    let Some((outline, number)) = find(id) else {
        return Some(&in_name_table(id)?.name);
    };
    let entry = outline.entry(number);
    let name = entry.name().or(entry.short_name());
    name.filter(|_| entry.marks.has_qualified_name && !entry.class.is_a(Class::Membership))
}

/// The short name of the library's element with this id, such as `kg`.
pub(crate) fn short_name(id: Id<'_>) -> Option<&'static str> {
    let (outline, number) = find(id)?;
    outline.entry(number).short_name()
}

/// The qualified name of the standard library's element with this id, or of the member of that
/// membership. An element that has none is called by its path, such as `Parts::Part/1/1`, where each
/// number is a position among what the element before it owns.
///
/// ```
/// # #[cfg(feature = "library")]
/// assert_eq!(sysmlio::library::name("14c0aa22-5489-59b5-b438-ded26e83ba31"), Some("ScalarValues::Real"));
/// ```
pub fn name<'a>(id: impl Into<Id<'a>>) -> Option<&'static str> {
    let id = id.into();
    match find(id) {
        Some((outline, number)) => Some(outline.name(number)),
        None => Some(&in_name_table(id)?.qualified_name),
    }
}

/// Supplies the outline from the text of this crate's `src/semantics/library/outline.txt`. It has no
/// effect once there is one.
// It is not inlined, so that a browser can fetch it with the outline.
#[inline(never)]
pub fn install(outline: &str) -> Result<(), Error> {
    if let Some(table) = NameTable::parse(outline) {
        NAME_TABLE.get_or_init(|| table);
        return Ok(());
    }
    let refusal = || Error::new(ErrorKind::Syntax, "this is not an outline of the library");
    if !outline.starts_with(outline::HEADING) {
        return Err(refusal());
    }
    if self::outline().is_none() {
        // Names are handed out for the life of the program, so their text must live as long.
        let parsed = Outline::new(String::leak(outline.to_owned()));
        let parsed = parsed.filter(Outline::is_well_formed).ok_or_else(refusal)?;
        OUTLINE.get_or_init(|| parsed);
    }
    Ok(())
}

/// The outline's letter for a boolean that is not the default, or for an enumeration's literal. It is
/// for the program that generates the outline.
#[doc(hidden)]
pub fn flag_letter(property: Property, literal: &str) -> Option<char> {
    Flags::letter(property, literal)
}

/// How many of the outline's packages this process has read.
#[cfg(feature = "test-hooks")]
#[doc(hidden)]
pub fn open_packages() -> usize {
    OUTLINE.get().map_or(0, Outline::open_packages)
}

#[cfg(test)]
mod tests;
