//! Finds the used projects that a load lacks.
//!
//! A manifest does not say by which IRI others use its project. So a project counts as given if the end of the IRI is
//! its name, or that of its file.

use std::collections::HashSet;

use crate::FindingKind;
use crate::base::spelling::without_case;
use crate::semantics::library::projects::StandardProject;
use crate::store::Dataset;

/// Logs what the projects from the position `first_new` on use, unless that is given or standard.
// It is not inlined, so that a browser can fetch it with the library's outline.
#[inline(never)]
pub(crate) fn warn_of_missing_projects(dataset: &mut Dataset, first_new: usize) {
    let mut given_names = HashSet::new();
    for project in dataset.projects.iter() {
        let file_name = project.input.as_deref().map(last_name);
        for name in project.name().into_iter().chain(file_name) {
            given_names.insert(essence(name));
            given_names.insert(essence(name) + &essence(project.version().unwrap_or_default()));
        }
    }
    for used in dataset.projects[first_new..]
        .iter()
        .flat_map(|it| it.usage())
    {
        let resource = used.resource();
        if !StandardProject::is_named_by(resource)
            && !given_names.contains(&essence(last_name(resource)))
        {
            (dataset.log).note(FindingKind::MissingProject, None, Some(resource), None);
        }
    }
}

/// The last part of a path or an IRI such as `pkg:sysand/acme/pumps@1.0`, without its extension.
fn last_name(address: &str) -> &str {
    let path = address.split(['?', '#']).next().unwrap_or_default();
    let mut parts = path.trim_end_matches('/').rsplit(['/', '\\', ':']);
    let name = parts.next().unwrap_or_default();
    let name = name.split('@').next().unwrap_or_default();
    let mut extensions = [".kpar", ".zip", ".git"].into_iter();
    extensions
        .find_map(|it| name.strip_suffix(it))
        .unwrap_or(name)
}

/// The letters and digits of a name, in which `Pump Library` and `pump-library` agree.
fn essence(name: &str) -> String {
    let mut essence = without_case(&name.replace("%20", ""));
    essence.retain(char::is_alphanumeric);
    essence
}
