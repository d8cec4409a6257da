//! Tells the model files of a folder or an archive from its other files.

use std::io::Read;

use crate::{Error, ErrorKind, Stream};

/// How many elements of a file are looked at for one of a known metaclass.
const ELEMENTS_TO_PROBE: usize = 100;
/// How much of a broken file is looked at for a sign that it is a model.
const BYTES_TO_PROBE: u64 = 4096;

/// What a file's name says of it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Candidate {
    Model,
    /// Projects have other JSON too, such as settings.
    JsonOrMessagePack,
    /// It may also be of UML, or of any other language.
    Xmi,
    Xml,
}

impl Candidate {
    pub fn by_name(name: &str) -> Option<Self> {
        let name = name.to_ascii_lowercase();
        match name
            .strip_suffix(".gz")
            .unwrap_or(&name)
            .rsplit_once('.')?
            .1
        {
            "sysml" | "kerml" | "sysmlx" | "kermlx" | "kpar" => Some(Self::Model),
            "json" | "jsonl" | "msgpack" => Some(Self::JsonOrMessagePack),
            "xmi" => Some(Self::Xmi),
            "xml" => Some(Self::Xml),
            _ => None,
        }
    }

    /// Whether the file that `open` gives holds a model. A broken model counts, so that it is reported.
    pub fn is_model<R: Read>(self, open: impl Fn() -> Result<R, Error>) -> Result<bool, Error> {
        if self == Self::Model {
            return Ok(true);
        }
        let mut stream = Stream::new(open()?);
        for _ in 0..ELEMENTS_TO_PROBE {
            match stream.next_element() {
                Ok(Some(element)) if element.class().is_some() => return Ok(true),
                Ok(Some(_)) => {}
                Ok(None) => break,
                Err(error) => {
                    let mut start = Vec::new();
                    open()?.take(BYTES_TO_PROBE).read_to_end(&mut start)?;
                    return Ok(self.seems_broken_model(error.kind(), &start));
                }
            }
        }
        Ok(false)
    }

    fn seems_broken_model(self, kind: ErrorKind, start: &[u8]) -> bool {
        let mentions = |word: &str| {
            (start.windows(word.len())).any(|it| it.eq_ignore_ascii_case(word.as_bytes()))
        };
        match self {
            // What is not even XML, such as an empty file, is not another language's either.
            Self::Xmi => kind != ErrorKind::NotAModel || !mentions("<"),
            _ if kind == ErrorKind::NotAModel => false,
            Self::Xml => kind == ErrorKind::Truncated || mentions("sysml"),
            _ => {
                let is_plain_json = matches!(start.trim_ascii_start(), [] | [b'[' | b'{', ..]);
                !is_plain_json || mentions("\"@") || mentions("\"eClass\"")
            }
        }
    }
}

/// Whether a file counts when its folder is opened. Its `path` is relative to that folder, and has slashes.
#[cfg(feature = "archive")]
// It is not inlined, so that a browser can fetch it with the library's outline.
#[inline(never)]
pub(super) fn belongs_to_model(path: &str, start: &[u8]) -> bool {
    if path == crate::format::manifest::PROJECT_FILE {
        return is_manifest_of_project(start);
    }
    let is_hidden = path.split('/').any(|name| name.starts_with('.'));
    let candidate = Candidate::by_name(path).filter(|_| !is_hidden);
    candidate.is_some_and(|candidate| candidate.is_model(|| Ok(start)).unwrap_or(true))
}

/// Other tools may have a file of the manifest's name too, so one that is whole counts only if it names a project.
#[cfg(feature = "archive")]
pub(super) fn is_manifest_of_project(json: &[u8]) -> bool {
    let project = crate::format::manifest::read_project(json, None, crate::Limits::default());
    project.map_or(true, |project| project.name().is_some())
}
