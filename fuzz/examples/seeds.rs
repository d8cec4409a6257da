//! Fills `fuzz/corpus/` with a small input in every shape, as JSON and as MessagePack. With
//! `SYSMLIO_DATA` set, that includes the shapes of real exports. The seeds of text are the tests' own, and
//! those of XMI and archives are written from small texts.

use std::error::Error;
use std::fs;
use std::path::Path;

use sysmlio::{Format, Model, WriteOptions};
use sysmlio_shapes::{EXPORTS, Shape, variations};

/// With this many copies, the fast path learns from the first ones and reads the last.
const COPIES: usize = 4;
/// The fuzzer works best on short inputs, so each copy has only this many items.
const ITEMS: usize = 3;

const SMALL_TEXTS: [&str; 2] = [
    "package 'Größe' { doc /* a < b */ attribute x : ScalarValues::Real = 0.5; }",
    "part a; part b :> a; dependency a to b;",
];
const OLDER_XMI: &str = r##"<?xml version='1.0' encoding='UTF-8'?><!DOCTYPE a><xmi:XMI xmlns:sysml="sysml"><!-- note -->
<sysml:Package name="P"><eAnnotations a="1"><b>text &amp; <![CDATA[more]]></b></eAnnotations><aliasIds>x</aliasIds>
<ownedMember xsi:type="sysml:PartUsage" xmi:id="u" type="//@ownedMember.0"><type href="#u"/>
<defaultValue xsi:type="sysml:FeatureReferenceExpression" member="u"/></ownedMember>
<ownedMember xsi:type="sysml:Import"/></sysml:Package></xmi:XMI>"##;
const SYSON_STORAGE: &str = r#"{"json":{},"ns":{"sysml":"sysml"},"content":[{"id":"n","eClass":"sysml:PartUsage",
"data":{"elementId":"p","aliasIds":["x"],"isEnd":true,"eAnnotations":[{"source":"s"}],"ownedRelationship":[
{"id":"m","eClass":"sysml:FeatureTyping","data":{"elementId":"t","typedFeature":"n","type":"sysml:Type a:///b#c"}}]}}]}"#;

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
    fs::create_dir_all(corpus.join("xmi"))?;
    for (number, text) in SMALL_TEXTS.iter().enumerate() {
        for format in [Format::Xmi, Format::Kpar] {
            let seed = fs::File::create(corpus.join(format!("xmi/{format:?}-{number}")))?;
            Model::from_slice(text.as_bytes())?.write(seed, &WriteOptions::new(format))?;
        }
    }
    fs::write(corpus.join("xmi/older"), OLDER_XMI)?;
    fs::write(corpus.join("xmi/syson"), SYSON_STORAGE)?;
    Ok(())
}
