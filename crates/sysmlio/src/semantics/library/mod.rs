//! The names of the OMG's standard library, for references that lead into it.
//!
//! The library's ids are hashes of its qualified names, so the table holds only names, and is
//! hashed on first use. The `library` feature embeds it. Without that feature, [`install`] supplies
//! it.

use std::sync::OnceLock;

use uuid::Uuid;

use super::notation::write_name;
use crate::base::Map;
use crate::{Error, ErrorKind, Id};

const HEADING: &str = "# sysmlio library names 1\n";
/// The library nests six deep. A limit keeps a foreign table from growing quadratically.
const MAX_DEPTH: usize = 32;

static TABLE: OnceLock<Table> = OnceLock::new();

pub(crate) struct Entry {
    pub name: String,
    qualified_name: String,
}

#[derive(Default)]
struct Table {
    entries: Vec<Entry>,
    /// The index of the entry for each element and for its membership.
    by_id: Map<Uuid, u32>,
}

impl Table {
    /// Each line is a name, indented by one tab more than its owner's. A package's begins with
    /// `KerML/` or `SysML/`.
    fn parse(text: &str) -> Option<Self> {
        let mut table = Self::default();
        // The entries around the present line, outermost first.
        let mut owners: Vec<usize> = Vec::new();
        let mut package_id = Uuid::nil();
        for line in text
            .strip_prefix(HEADING)?
            .lines()
            .filter(|line| !line.starts_with('#'))
        {
            let unindented = line.trim_start_matches('\t');
            let depth = line.len() - unindented.len();
            if depth > owners.len().min(MAX_DEPTH) {
                return None;
            }
            owners.truncate(depth);

            let mut qualified_name = String::new();
            let name = match owners.last() {
                Some(&owner) => {
                    qualified_name.extend([&table.entries[owner].qualified_name, "::"]);
                    unindented
                }
                None => {
                    let url = format!("https://www.omg.org/spec/{unindented}");
                    package_id = Uuid::new_v5(&Uuid::NAMESPACE_URL, url.as_bytes());
                    let (_specification, name) = unindented.split_once('/')?;
                    name
                }
            };
            write_name(name, &mut qualified_name);

            // A package's id is the hash of its URL, and every other id that of a path within the
            // package.
            let id_for = |path: &str| Uuid::new_v5(&package_id, path.as_bytes());
            let element_id = if depth == 0 {
                package_id
            } else {
                id_for(&qualified_name)
            };
            let membership_id = id_for(&format!("{qualified_name}/owningMembership"));
            let index = table.entries.len();
            table.by_id.insert(element_id, index as u32);
            table.by_id.insert(membership_id, index as u32);
            table.entries.push(Entry {
                name: name.into(),
                qualified_name,
            });
            owners.push(index);
        }
        Some(table)
    }
}

/// The library's element with this id, or the member of the membership with this id.
pub(crate) fn entry(id: Id<'_>) -> Option<&'static Entry> {
    // The library has only name-based UUIDs, so most models never pay for the table.
    let uuid = id.uuid().filter(|uuid| uuid.get_version_num() == 5)?;
    #[cfg(feature = "library")]
    TABLE.get_or_init(|| Table::parse(include_str!("names.txt")).unwrap_or_default());
    let table = TABLE.get()?;
    table
        .by_id
        .get(&uuid)
        .map(|&index| &table.entries[index as usize])
}

/// The qualified name of the standard library's element with this id, or of the member of that
/// membership.
///
/// ```
/// # #[cfg(feature = "library")]
/// assert_eq!(sysmlio::library::name("14c0aa22-5489-59b5-b438-ded26e83ba31"), Some("ScalarValues::Real"));
/// ```
pub fn name<'a>(id: impl Into<Id<'a>>) -> Option<&'static str> {
    entry(id.into()).map(|entry| entry.qualified_name.as_str())
}

/// Supplies the table from the text of this crate's `src/semantics/library/names.txt`. It has no
/// effect once there is one.
pub fn install(names: &str) -> Result<(), Error> {
    let table = Table::parse(names)
        .ok_or_else(|| Error::new(ErrorKind::Syntax, "this is not a table of library names"))?;
    TABLE.get_or_init(|| table);
    Ok(())
}
