//! Inputs in the shapes that real tools write.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::{Map, Value, json};
use sysmlio::{Format, Model, PropertySet, WriteOptions};

pub const SYNTHETIC_ELEMENTS: usize = 110_000;

/// A file's bytes, unzipped.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    let bytes = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    if !bytes.starts_with(&[0x1f, 0x8b]) {
        return Ok(bytes);
    }
    let mut plain = Vec::new();
    flate2::read::MultiGzDecoder::new(&bytes[..]).read_to_end(&mut plain)?;
    Ok(plain)
}

/// The example model with every stored property, repeated to the size of the standard library.
pub fn synthetic() -> Result<Vec<u8>> {
    let example = include_bytes!("../../examples/drone.json");
    let stored = convert(
        example,
        WriteOptions::default().properties(PropertySet::Stored),
    )?;
    Ok(repeat(
        &stored,
        SYNTHETIC_ELEMENTS / Model::from_slice(example)?.len(),
    ))
}

pub fn convert(input: &[u8], options: WriteOptions) -> Result<Vec<u8>> {
    let mut output = Vec::new();
    Model::from_slice(input)?.write(&mut output, &options)?;
    Ok(output)
}

pub fn message_pack(input: &[u8]) -> Result<Vec<u8>> {
    convert(input, WriteOptions::new(Format::MessagePack))
}

/// One array with `copies` times the items of `array`, each copy with ids of its own.
pub fn repeat(array: &[u8], copies: usize) -> Vec<u8> {
    let array = array.trim_ascii();
    let items = array[1..array.len() - 1].trim_ascii_end();
    let is_id = |text: &[u8]| {
        text[0] == b'"' && uuid::Uuid::try_parse_ascii(&text[1..]).is_ok_and(|id| !id.is_nil())
    };
    let ids: Vec<_> = items
        .windows(37)
        .enumerate()
        .filter(|(_, text)| is_id(text))
        .map(|(at, _)| at + 1)
        .collect();
    let mut all = Vec::with_capacity(copies * array.len());
    for copy in 0..copies {
        all.push(if copy == 0 { b'[' } else { b',' });
        let (start, mark) = (all.len(), format!("{copy:04x}"));
        all.extend_from_slice(items);
        ids.iter()
            .for_each(|id| all[start + id..][..4].copy_from_slice(&mark.as_bytes()[..4]));
    }
    all.push(b']');
    all
}

type Object = Map<String, Value>;

fn reshaped(array: &[u8], pretty: bool, change: impl Fn(Object) -> Value) -> Result<Vec<u8>> {
    let items: Vec<_> = serde_json::from_slice::<Vec<Object>>(array)?
        .into_iter()
        .map(change)
        .collect();
    Ok(if pretty {
        serde_json::to_vec_pretty(&items)?
    } else {
        serde_json::to_vec(&items)?
    })
}

pub fn pretty(array: &[u8]) -> Result<Vec<u8>> {
    reshaped(array, true, Value::Object)
}

/// Sorted, the keys begin with `@id` and then `@type`.
pub fn sorted(array: &[u8]) -> Result<Vec<u8>> {
    reshaped(array, false, |mut element| {
        element.sort_keys();
        element.into()
    })
}

pub fn reversed(array: &[u8]) -> Result<Vec<u8>> {
    reshaped(array, false, |element| {
        element.into_iter().rev().collect::<Object>().into()
    })
}

/// The reference implementation's export: `@type` in the middle, and the id only after the payload.
pub fn enveloped(array: &[u8]) -> Result<Vec<u8>> {
    reshaped(array, false, |mut element| {
        let (id, class) = (element.shift_remove("@id"), element.shift_remove("@type"));
        element.shift_insert(element.len() / 2, "@type".into(), class.into());
        json!({"payload": element, "identity": {"@id": id}})
    })
}
