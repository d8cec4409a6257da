//! What the manifest `.project.json` of an archive or a folder says.

use crate::JsonText;

/// A project that was read from an archive, or from a folder with a `.project.json`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Project {
    pub(crate) name: Option<String>,
    pub(crate) version: Option<String>,
    pub(crate) usage: Vec<UsedProject>,
    pub(crate) json: String,
    /// The name of its archive or folder, by which another project may use it.
    pub(crate) input: Option<String>,
}

/// A project that another one needs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UsedProject {
    pub(crate) resource: String,
    pub(crate) version_constraint: Option<String>,
}

impl Project {
    /// Its name.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// Its version, such as `1.0.0`.
    pub fn version(&self) -> Option<&str> {
        self.version.as_deref()
    }

    /// The projects that it uses.
    pub fn usage(&self) -> &[UsedProject] {
        &self.usage
    }

    /// The whole manifest as compact JSON, with keys such as `description` and `license`.
    pub fn json(&self) -> &str {
        &self.json
    }
}

impl UsedProject {
    /// The IRI that identifies it.
    pub fn resource(&self) -> &str {
        &self.resource
    }

    /// Which of its versions will do.
    pub fn version_constraint(&self) -> Option<&str> {
        self.version_constraint.as_deref()
    }
}

/// The whole manifest.
impl From<&Project> for JsonText {
    fn from(project: &Project) -> Self {
        Self::trusted(project.json())
    }
}
