//! The settings for writing, which all formats share.

use std::path::Path;
use std::str::FromStr;

use crate::base::spelling::choose;
use crate::notation::Dialect;
use crate::{Error, ErrorKind};

/// The form of an output.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// `json`: one array.
    #[default]
    Json,
    /// `jsonl`: one element on each line.
    JsonLines,
    /// `msgpack`: SysML2.NET's format, extended so that nothing is lost.
    MessagePack,
    /// `commit`: the JSON body of a new commit for a server. It leaves out API records, nil
    /// references, and every key of a reference but `@id`.
    /// [`Model::commit_warnings`](crate::Model::commit_warnings) tells what a server may refuse.
    Commit,
    /// `sysml`: the textual notation of SysML. It has no ids, so the other options make no difference to it.
    /// `Model::losses` tells what it leaves out. It needs the `text` feature.
    SysML,
    /// `kerml`: likewise that of KerML.
    KerML,
    /// `xmi`, `sysmlx` or `kermlx`: XMI in the Pilot's form, which has only stored values. [`PropertySet::Full`] adds
    /// the implied relationships. It needs the `xmi` feature.
    Xmi,
    /// `kpar`: a project archive, with a text for each root and the two manifests. It needs the `archive` feature.
    Kpar,
}

impl Format {
    /// Whether it is written from the tree of ownership, and not as a list of elements.
    pub(crate) fn is_tree(self) -> bool {
        matches!(self, Self::SysML | Self::KerML | Self::Xmi | Self::Kpar)
    }

    /// The notation, if this is text.
    pub(crate) fn dialect(self) -> Option<Dialect> {
        match self {
            Self::SysML => Some(Dialect::SysML),
            Self::KerML => Some(Dialect::KerML),
            _ => None,
        }
    }
}

/// Which properties are written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum PropertySet {
    /// `as-read`: the keys and values that each element was read with.
    #[default]
    AsRead,
    /// `stored`: every stored property, with defaults filled in.
    ///
    /// This and `Minimal` also keep what is not understood, and a derived value that nothing else
    /// holds.
    Stored,
    /// `minimal`: the stored properties that differ from their default.
    Minimal,
    /// `full`: every property, derived ones too, and the implied relationships as further elements. This
    /// is the form that the official JSON schema asks for.
    ///
    /// The ids of added elements are the same in every run. A value that needs a missing element is left
    /// out, and what is not understood is kept.
    Full,
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let formats = [
            ("json", Self::Json),
            ("jsonl", Self::JsonLines),
            ("msgpack", Self::MessagePack),
            ("commit", Self::Commit),
            ("sysml", Self::SysML),
            ("kerml", Self::KerML),
            ("xmi", Self::Xmi),
            ("sysmlx", Self::Xmi),
            ("kermlx", Self::Xmi),
            ("kpar", Self::Kpar),
        ];
        choose(name, "format", &formats)
    }
}

impl FromStr for PropertySet {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        choose(
            name,
            "property set",
            &[
                ("as-read", Self::AsRead),
                ("stored", Self::Stored),
                ("minimal", Self::Minimal),
                ("full", Self::Full),
            ],
        )
    }
}

/// How to write. The default is a compact JSON array, as read.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct WriteOptions {
    pub(crate) format: Format,
    pub(crate) properties: PropertySet,
    pub(crate) pretty: bool,
    pub(crate) sort: bool,
    pub(crate) gzip: bool,
}

impl WriteOptions {
    /// Options for this format.
    pub fn new(format: Format) -> Self {
        Self {
            format,
            ..Self::default()
        }
    }

    /// Options for a file. It is compressed if its name ends in `.gz`. Unless `format` is given,
    /// the extension before that must be the name of a [`Format`], such as `.json` or `.sysml`.
    pub fn for_path(path: impl AsRef<Path>, format: Option<Format>) -> Result<Self, Error> {
        let name = path.as_ref().to_string_lossy().to_ascii_lowercase();
        let without_gz = name.strip_suffix(".gz").unwrap_or(&name);
        let is_compressed = without_gz.len() < name.len();
        let extension = without_gz
            .rsplit_once('.')
            .map_or("", |(_, extension)| extension);
        let format = match (format, extension.parse()) {
            (Some(given), _) => given,
            // `commit` is the name of a format, but no file ends in it.
            (None, Ok(by_extension)) if by_extension != Format::Commit => by_extension,
            (None, _) => {
                let message = "cannot tell the format from this name; end it in .json, .jsonl, .msgpack, .sysml, .kerml, .xmi, .sysmlx, .kermlx or .kpar, or name a format";
                return Err(
                    Error::new(ErrorKind::UnknownName, message).in_input(path.as_ref().display())
                );
            }
        };
        Ok(Self::new(format).gzip(is_compressed))
    }

    /// Whether the format is [`SysML`](Format::SysML) or [`KerML`](Format::KerML).
    pub fn is_text(&self) -> bool {
        self.format.dialect().is_some()
    }

    /// Whether the format may leave out values of the model. [`Model::losses`](crate::Model::losses) tells which.
    pub fn may_lose_values(&self) -> bool {
        self.format.is_tree()
    }

    /// Chooses the properties.
    pub fn properties(self, properties: PropertySet) -> Self {
        Self { properties, ..self }
    }

    /// Indents a JSON array or commit.
    pub fn pretty(self, pretty: bool) -> Self {
        Self { pretty, ..self }
    }

    /// Orders elements by id and keys by name, so that equal models give equal bytes.
    pub fn sort(self, sort: bool) -> Self {
        Self { sort, ..self }
    }

    /// Compresses the output.
    pub fn gzip(self, gzip: bool) -> Self {
        Self { gzip, ..self }
    }
}
