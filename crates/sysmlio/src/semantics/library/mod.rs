//! The names of the OMG's standard library, for references that lead into it.
//!
//! The library's ids are hashes of its qualified names, so the table holds only names, and is hashed on first use.
//! The `library` feature embeds it. Without that feature, [`install`] supplies it.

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
    by_id: Map<Uuid, u32>,
}

impl Table {
    /// Each line is a name, indented by one tab more than its owner's. A package's is preceded by `KerML/` or `SysML/`.
    fn parse(text: &str) -> Option<Self> {
        let (mut table, mut owners, mut package) =
            (Self::default(), Vec::<usize>::new(), Uuid::nil());
        for line in text
            .strip_prefix(HEADING)?
            .lines()
            .filter(|line| !line.starts_with('#'))
        {
            let path = line.trim_start_matches('\t');
            let depth = Some(line.len() - path.len())
                .filter(|&depth| depth <= owners.len().min(MAX_DEPTH))?;
            owners.truncate(depth);
            let name = if depth == 0 {
                path.split_once('/')?.1
            } else {
                path
            };
            let mut qualified_name = owners
                .last()
                .map(|&owner| format!("{}::", table.entries[owner].qualified_name))
                .unwrap_or_default();
            write_name(name, &mut qualified_name);
            if depth == 0 {
                package = Uuid::new_v5(
                    &Uuid::NAMESPACE_URL,
                    format!("https://www.omg.org/spec/{path}").as_bytes(),
                );
            }
            let own = if depth == 0 {
                package
            } else {
                Uuid::new_v5(&package, qualified_name.as_bytes())
            };
            let membership = Uuid::new_v5(
                &package,
                format!("{qualified_name}/owningMembership").as_bytes(),
            );
            table
                .by_id
                .extend([own, membership].map(|id| (id, table.entries.len() as u32)));
            owners.push(table.entries.len());
            table.entries.push(Entry {
                name: name.into(),
                qualified_name,
            });
        }
        Some(table)
    }
}

pub(crate) fn entry(id: Id<'_>) -> Option<&'static Entry> {
    // Other ids cannot be the library's, so most models never pay for the table.
    let uuid = id.uuid().filter(|uuid| uuid.get_version_num() == 5)?;
    #[cfg(feature = "library")]
    TABLE.get_or_init(|| Table::parse(include_str!("names.txt")).unwrap_or_default());
    let table = TABLE.get()?;
    table
        .by_id
        .get(&uuid)
        .map(|&index| &table.entries[index as usize])
}

/// The qualified name of the standard library's element with this id, or of the member of that membership.
///
/// ```
/// # #[cfg(feature = "library")]
/// assert_eq!(sysmlio::library::name("14c0aa22-5489-59b5-b438-ded26e83ba31"), Some("ScalarValues::Real"));
/// ```
pub fn name<'a>(id: impl Into<Id<'a>>) -> Option<&'static str> {
    entry(id.into()).map(|entry| entry.qualified_name.as_str())
}

/// Supplies the table from the text of this crate's `src/semantics/library/names.txt`. It has no effect once there is one.
pub fn install(names: &str) -> Result<(), Error> {
    let table = Table::parse(names)
        .ok_or_else(|| Error::new(ErrorKind::Syntax, "this is no table of library names"))?;
    TABLE.get_or_init(|| table);
    Ok(())
}
