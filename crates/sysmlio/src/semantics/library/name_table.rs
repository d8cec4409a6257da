//! The table of names that release 0.1.0 had in place of the outline. A program may have kept a copy
//! to [`install`](super::install), which then still gives it names and nothing more.

use uuid::Uuid;

use crate::base::Map;
use crate::semantics::notation::write_name;

const HEADING: &str = "# sysmlio library names 1\n";
/// The library nests six deep. A limit keeps a foreign table from growing quadratically.
const MAX_DEPTH: usize = 32;

pub(super) struct Entry {
    pub name: String,
    pub qualified_name: String,
}

#[derive(Default)]
pub(super) struct NameTable {
    entries: Vec<Entry>,
    /// The index of the entry for each element and for its membership.
    by_id: Map<Uuid, u32>,
}

impl NameTable {
    /// Each line is a name, indented by one tab more than its owner's. A package's begins with
    /// `KerML/` or `SysML/`.
    pub fn parse(text: &str) -> Option<Self> {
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

    /// The element with this id, or the member of the membership with this id.
    pub fn get(&self, id: Uuid) -> Option<&Entry> {
        Some(&self.entries[*self.by_id.get(&id)? as usize])
    }
}
