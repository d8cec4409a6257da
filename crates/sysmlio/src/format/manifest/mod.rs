//! The two manifests of a project: `.project.json` has its name, its version and the projects that it uses, and
//! `.meta.json` has an index of its top-level names and the checksums of its files.

mod checksum;
mod reader;
mod usage;
mod writer;

pub(crate) use self::checksum::Checksum;
pub(crate) use self::reader::{ListedFile, read_meta, read_project};
pub(crate) use self::usage::warn_of_missing_projects;
pub(crate) use self::writer::{PackedFile, write_meta, write_project};

pub(crate) const PROJECT_FILE: &str = ".project.json";
pub(crate) const META_FILE: &str = ".meta.json";
