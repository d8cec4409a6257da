//! Reads the manifests. Tools leave out keys that the standard requires, so any may be missing.

use crate::base::Stop;
use crate::base::json_text::{JsonNode, Kind, ScanStart, Scanned, Tape};
use crate::base::simd::{Baseline, Kernel};
use crate::{Error, ErrorKind, Limits, Project, UsedProject};

/// One mention of a file in `.meta.json`.
pub(crate) struct ListedFile {
    /// From the folder of the manifest.
    pub path: String,
    /// The algorithm and the value. There is none for a mention in the index, which names only model files.
    pub checksum: Option<(String, String)>,
}

pub(crate) fn read_project(
    bytes: &[u8],
    input: Option<&str>,
    limits: Limits,
) -> Result<Project, Error> {
    with_object(bytes, limits, |manifest| {
        let mut json = String::new();
        manifest.write_compact(&mut json);
        let usages = manifest
            .member("usage")
            .into_iter()
            .flat_map(one_or_several);
        let used = |usage: JsonNode| UsedProject {
            // Sysand may give a name instead.
            resource: (text_under(usage, "resource").or_else(|| text_under(usage, "name")))
                .unwrap_or_else(|| usage.text().unwrap_or(usage.source().into()).into()),
            version_constraint: text_under(usage, "versionConstraint"),
        };
        Project {
            name: text_under(manifest, "name"),
            version: text_under(manifest, "version"),
            usage: usages.map(used).collect(),
            json,
            input: input.map(Into::into),
        }
    })
}

pub(crate) fn read_meta(bytes: &[u8], limits: Limits) -> Result<Vec<ListedFile>, Error> {
    with_object(bytes, limits, |manifest| {
        let members_of = |key| manifest.member(key).into_iter().flat_map(JsonNode::members);
        let mut files = Vec::new();
        let mut add = |path: JsonNode, checksum| {
            let path = path.text().map(Into::into);
            files.extend(path.map(|path| ListedFile { path, checksum }));
        };
        for (_, path) in members_of("index") {
            add(path, None);
        }
        for (path, value) in members_of("checksum") {
            // The standard has a list of checksums for each file, and tools write just one.
            for checksum in one_or_several(value) {
                let part = |key| text_under(checksum, key).unwrap_or_default();
                add(path, Some((part("algorithm"), part("value"))));
            }
        }
        files
    })
}

fn one_or_several(value: JsonNode<'_>) -> impl Iterator<Item = JsonNode<'_>> {
    let is_one = !matches!(value.kind(), Kind::Array | Kind::Null);
    value.items().chain(is_one.then_some(value))
}

/// A version may have been written as a number.
fn text_under(object: JsonNode, key: &str) -> Option<String> {
    let value = object.member(key)?;
    let digits = || (value.kind() == Kind::Number).then(|| value.source().into());
    value.text().or_else(digits).map(Into::into)
}

fn with_object<T>(
    bytes: &[u8],
    limits: Limits,
    read: impl FnOnce(JsonNode) -> T,
) -> Result<T, Error> {
    let bytes = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes);
    let fault = |kind, message: &str, offset: usize| Error::new(kind, message).at(offset as u64);
    let start = Baseline.skip_whitespace(bytes, 0);
    let mut tape = Tape::default();
    let error = match tape.scan(Baseline, bytes, start, ScanStart::Value, limits.depth) {
        _ if bytes.iter().take(4).any(|&byte| byte == 0) => fault(
            ErrorKind::Syntax,
            "this manifest is in UTF-16; save it as UTF-8",
            0,
        ),
        Ok(Scanned::Whole(end))
            if tape.root(bytes).kind() == Kind::Object && bytes[end..].trim_ascii().is_empty() =>
        {
            return Ok(read(tape.root(bytes)));
        }
        Ok(_) => fault(
            ErrorKind::Syntax,
            "a manifest must be one JSON object",
            start,
        ),
        Err(Stop::Incomplete) => {
            fault(ErrorKind::Truncated, "the JSON ends too early", bytes.len())
        }
        Err(Stop::Failed(error)) => error,
    };
    Err(error.placed_in(bytes))
}
