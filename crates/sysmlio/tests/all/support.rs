use std::io::Read;
use std::path::PathBuf;

use serde_json::Value as Json;
use sysmlio::{Element, Format, Loader, Model, Property, ReadOptions, WriteOptions};

pub const EXAMPLE: &[u8] = include_bytes!("../../../../examples/drone.json");

/// The folder of reference data. Without one, the calling test ends here.
macro_rules! data {
    () => {
        match std::env::var_os("SYSMLIO_DATA") {
            Some(folder) => std::path::PathBuf::from(folder),
            None => return eprintln!("skipped: SYSMLIO_DATA is not set"),
        }
    };
}
pub(crate) use data;

/// A file's bytes, unzipped.
pub fn read(path: PathBuf) -> Vec<u8> {
    let bytes = std::fs::read(&path).unwrap();
    if path.extension().is_none_or(|extension| extension != "gz") {
        return bytes;
    }
    let mut plain = Vec::new();
    flate2::read::GzDecoder::new(&bytes[..])
        .read_to_end(&mut plain)
        .unwrap();
    plain
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    std::io::Write::write_all(&mut encoder, bytes).unwrap();
    encoder.finish().unwrap()
}

pub fn uuid(number: usize) -> String {
    format!(
        "{:08x}-abcd-4000-8000-{number:012x}",
        number.wrapping_mul(0x9e37_79b1) as u32
    )
}

pub fn load(input: impl AsRef<[u8]>) -> Model {
    Model::from_slice(input.as_ref()).unwrap()
}

pub fn model(json: Json) -> Model {
    load(json.to_string())
}

pub fn merged(inputs: &[&[u8]]) -> Model {
    let mut loader = Loader::new();
    inputs
        .iter()
        .for_each(|input| loader.read_slice(input).unwrap());
    loader.finish().unwrap()
}

pub fn written(model: &Model, options: WriteOptions) -> Vec<u8> {
    let mut out = Vec::new();
    model.write(&mut out, &options).unwrap();
    out
}

pub fn text(model: &Model) -> String {
    String::from_utf8(written(model, WriteOptions::default())).unwrap()
}

pub fn json(model: &Model) -> Json {
    serde_json::from_str(&text(model)).unwrap()
}

pub fn packed(model: &Model) -> Vec<u8> {
    written(model, WriteOptions::new(Format::MessagePack))
}

pub fn warnings(model: &Model) -> Vec<&'static str> {
    let mut codes: Vec<_> = model
        .warnings()
        .iter()
        .map(|finding| finding.kind().code())
        .collect();
    codes.dedup();
    codes
}

/// A property's value for people, with `?` for one that is not available.
pub fn shown(element: Element, property: Property) -> String {
    element
        .get(property)
        .map_or("?".into(), |value| value.to_string())
}

/// All that a load gives, or its error, as text.
pub fn outcome(input: &[u8], chunk: usize, options: ReadOptions) -> String {
    let mut loader = Loader::with_options(options);
    match input
        .chunks(chunk)
        .try_for_each(|chunk| loader.push(chunk))
        .and_then(|()| loader.end_input())
        .and_then(|()| loader.finish())
    {
        Ok(model) => format!(
            "{} {:?} {:?}",
            text(&model),
            model.warnings(),
            model.unresolved()
        ),
        Err(error) => format!("{error:?}"),
    }
}

pub fn config(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(20_250_201);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}
