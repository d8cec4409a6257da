//! Reads the benchmark's inputs, and makes larger or differently written ones from a JSON array of
//! elements.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::{Map, Value, json};
use sysmlio::{Format, Model, PropertySet, WriteOptions};

pub const SYNTHETIC_ELEMENTS: usize = 110_000;

/// A file's bytes, inflated if it is gzipped.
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
    let copies = SYNTHETIC_ELEMENTS / Model::from_slice(example)?.len();
    Ok(repeat(&stored, copies))
}

pub fn convert(input: &[u8], options: WriteOptions) -> Result<Vec<u8>> {
    let mut output = Vec::new();
    Model::from_slice(input)?.write(&mut output, &options)?;
    Ok(output)
}

pub fn message_pack(input: &[u8]) -> Result<Vec<u8>> {
    convert(input, WriteOptions::new(Format::MessagePack))
}

/// One array with `copies` times the items of `array`. In each copy, the first four digits of every
/// UUID are replaced by the copy's number, which makes its ids unique.
pub fn repeat(array: &[u8], copies: usize) -> Vec<u8> {
    let array = array.trim_ascii();
    let items = array[1..array.len() - 1].trim_ascii_end();
    let uuid_offsets = uuid_offsets(items);
    let mut repeated = Vec::with_capacity(copies * array.len());
    for copy in 0..copies {
        repeated.push(if copy == 0 { b'[' } else { b',' });
        let start = repeated.len();
        repeated.extend_from_slice(items);
        let digits = format!("{copy:04x}");
        for offset in &uuid_offsets {
            repeated[start + offset..][..4].copy_from_slice(&digits.as_bytes()[..4]);
        }
    }
    repeated.push(b']');
    repeated
}

/// The offset of every UUID that starts a JSON string, except for the nil UUID.
fn uuid_offsets(json: &[u8]) -> Vec<usize> {
    let mut offsets = Vec::new();
    for (quote_offset, window) in json.windows(1 + uuid::fmt::Hyphenated::LENGTH).enumerate() {
        if window[0] == b'"'
            && let Ok(uuid) = uuid::Uuid::try_parse_ascii(&window[1..])
            && !uuid.is_nil()
        {
            offsets.push(quote_offset + 1);
        }
    }
    offsets
}

type Object = Map<String, Value>;

/// The array with `change` applied to each of its elements.
fn reshaped(array: &[u8], change: impl Fn(Object) -> Value) -> Result<Vec<u8>> {
    let elements: Vec<Object> = serde_json::from_slice(array)?;
    let items: Vec<_> = elements.into_iter().map(change).collect();
    Ok(serde_json::to_vec(&items)?)
}

pub fn pretty(array: &[u8]) -> Result<Vec<u8>> {
    let elements: Vec<Object> = serde_json::from_slice(array)?;
    Ok(serde_json::to_vec_pretty(&elements)?)
}

/// Sorts each element's keys, which puts `@id` first and `@type` second.
pub fn sorted(array: &[u8]) -> Result<Vec<u8>> {
    reshaped(array, |mut element| {
        element.sort_keys();
        element.into()
    })
}

/// Reverses the order of each element's keys.
pub fn reversed(array: &[u8]) -> Result<Vec<u8>> {
    reshaped(array, |element| {
        element.into_iter().rev().collect::<Object>().into()
    })
}

/// Writes each element as the reference implementation does: `@type` is in the middle, and the id
/// follows the payload.
pub fn enveloped(array: &[u8]) -> Result<Vec<u8>> {
    reshaped(array, |mut element| {
        let id = element.shift_remove("@id");
        let class = element.shift_remove("@type");
        element.shift_insert(element.len() / 2, "@type".into(), class.into());
        json!({"payload": element, "identity": {"@id": id}})
    })
}
