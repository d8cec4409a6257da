//! Writes the manifests of an archive.

use std::collections::HashSet;

use super::Checksum;
use crate::JsonText;
use crate::base::json_text::Tape;
use crate::base::simd::Baseline;
use crate::base::sorting;
use crate::semantics::Context;
use crate::semantics::library::projects::{StandardProject, home_of};

/// A manifest must have a version. This is Sysand's for a new project.
const FIRST_VERSION: &str = "0.0.1";
/// A manifest must say when it was made. The true time would make each run's bytes differ.
const CREATED: &str = "1980-01-01T00:00:00Z";

/// One model file of an archive.
pub(crate) struct PackedFile<'a> {
    pub path: &'a str,
    pub content: &'a str,
    /// The names and short names of its top-level elements.
    pub names: &'a [String],
    pub is_kerml: bool,
}

/// A model that was read from one project keeps that manifest. Any other is named after its first member.
pub(crate) fn write_project(context: &Context, files: &[PackedFile]) -> String {
    let first_name = files.iter().find_map(|file| file.names.first());
    let required = [
        ("name", first_name.map_or("model", |name| name).into()),
        ("version", FIRST_VERSION.into()),
    ];
    let mut members: Vec<(String, JsonText)> = Vec::new();
    if let [project] = &context.dataset().projects[..] {
        let mut tape = Tape::default();
        let manifest = tape.whole(Baseline, project.json().as_bytes());
        for (key, value) in manifest.into_iter().flat_map(|it| it.members()) {
            members.extend(
                key.text()
                    .map(|key| (key.into(), JsonText::trusted(value.source()))),
            );
        }
    }
    for (key, value) in required
        .into_iter()
        .chain([("usage", standard_usage(context))])
    {
        if !members.iter().any(|(given, _)| given == key) {
            members.push((key.into(), value));
        }
    }
    JsonText::object(members.iter().map(|(key, value)| (&**key, value.clone()))).into()
}

/// The projects of the standard library into which the model refers.
fn standard_usage(context: &Context) -> JsonText {
    let unresolved = context.store().unresolved();
    let homes = unresolved.into_iter().filter_map(home_of);
    let mut projects: Vec<StandardProject> = homes.map(|home| home.project).collect();
    sorting::sort(&mut projects);
    projects.dedup();
    let usage =
        |project: StandardProject| JsonText::object([("resource", project.resource().into())]);
    JsonText::array(projects.into_iter().map(usage))
}

pub(crate) fn write_meta(files: &[PackedFile]) -> String {
    // Two files may declare one name, but an object can have it only once.
    let mut indexed = HashSet::new();
    let index = (files.iter())
        .flat_map(|file| file.names.iter().map(|name| (&**name, file.path.into())))
        .filter(|(name, _)| indexed.insert(*name));
    let checksums = files.iter().map(|file| {
        let mut checksum = Checksum::sha256();
        checksum.add(file.content.as_bytes());
        let members = [
            ("value", checksum.finish().into()),
            ("algorithm", "SHA256".into()),
        ];
        (file.path, JsonText::object(members))
    });
    let metamodel = match files.iter().all(|file| file.is_kerml) {
        true => "https://www.omg.org/spec/KerML/20250201",
        false => "https://www.omg.org/spec/SysML/20250201",
    };
    let members = [
        ("index", JsonText::object(index)),
        ("created", CREATED.into()),
        ("metamodel", metamodel.into()),
        ("checksum", JsonText::object(checksums)),
    ];
    JsonText::object(members).into()
}
