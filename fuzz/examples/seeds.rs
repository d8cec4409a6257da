//! Fills `fuzz/corpus/` with a small input in every shape, as JSON and as MessagePack. With
//! `SYSMLIO_DATA` set, that includes the shapes of real exports. The seeds of text are the tests' own.

use std::error::Error;
use std::fs;
use std::path::Path;

use sysmlio::{Format, Model, WriteOptions};
use sysmlio_shapes::{EXPORTS, Shape, variations};

/// With this many copies, the fast path learns from the first ones and reads the last.
const COPIES: usize = 4;
/// The fuzzer works best on short inputs, so each copy has only this many items.
const ITEMS: usize = 3;

fn main() -> Result<(), Box<dyn Error>> {
    let example = Shape::of_export("example", include_bytes!("../../examples/drone.json"))?;
    let mut shapes = variations(&example.elements());
    if let Some(data) = std::env::var_os("SYSMLIO_DATA") {
        for (name, path) in EXPORTS {
            let export = fs::read(Path::new(&data).join("corpus").join(path))?;
            shapes.push(Shape::of_export(name, &export)?);
        }
    }
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus");
    for (number, shape) in shapes.into_iter().enumerate() {
        let json = shape.with_shortest(ITEMS).with_copies(COPIES);
        let mut packed = Vec::new();
        Model::from_slice(&json)?.write(&mut packed, &WriteOptions::new(Format::MessagePack))?;
        for (target, seed) in [("json", json), ("message_pack", packed)] {
            fs::create_dir_all(corpus.join(target))?;
            fs::write(corpus.join(target).join(format!("shape-{number}")), seed)?;
        }
    }
    fs::create_dir_all(corpus.join("text"))?;
    for entry in fs::read_dir(corpus.join("../../crates/sysmlio/tests/text"))? {
        let entry = entry?;
        fs::copy(entry.path(), corpus.join("text").join(entry.file_name()))?;
    }
    Ok(())
}
