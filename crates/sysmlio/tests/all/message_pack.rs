//! The MessagePack format: agreement with SysML2.NET's files, versions, and foreign input.

use rmpv::Value as Packed;
use serde_json::json;
use sysmlio::{Class, ErrorKind, Model, Property, PropertySet, Stream, WriteOptions};

use crate::support::*;

/// The bytes of each item of the payload, by an independent decoder.
fn items(file: &[u8]) -> Vec<&[u8]> {
    // The payload is an array, whose header takes three bytes.
    let mut rest = &file[3..];
    std::iter::from_fn(|| {
        let before = rest;
        rmpv::decode::read_value(&mut rest)
            .ok()
            .map(|_| &before[..before.len() - rest.len()])
    })
    .collect()
}

fn stored(model: &Model) -> Vec<u8> {
    written(
        model,
        WriteOptions::default()
            .properties(PropertySet::Stored)
            .sort(true),
    )
}

#[test]
fn both_formats_hold_the_same_stored_values() {
    let models = data!().join("models");
    for (json, packed, count) in [
        ("every-class.json", "every-class.msgpack", 1002),
        ("stdlib.json.gz", "stdlib.msgpack.gz", 109_673),
    ] {
        let [json, packed] = [json, packed].map(|name| Model::open(models.join(name)).unwrap());
        assert!(packed.len() == count && stored(&json) == stored(&packed));
        assert!(packed.instances(Class::WhileLoopActionUsage).count() > 0);
    }
}

#[test]
fn every_section_is_byte_for_byte_what_sysml2_net_writes() {
    let models = data!().join("models");
    let ours = packed(&Model::open(models.join("every-class.json")).unwrap());
    let theirs = read(models.join("every-class.msgpack"));
    assert_eq!(items(&theirs).len(), 168);
    assert!(items(&ours)[1..168] == items(&theirs)[1..]);
    let mut rest = &ours[..];
    let payload = rmpv::decode::read_value(&mut rest).unwrap();
    assert_eq!(payload.as_array().unwrap().len(), 172);
    assert_eq!(rest.len(), 0);
}

#[test]
fn the_layout_follows_from_the_metamodel() {
    let table = std::fs::read_to_string(data!().join("formats/msgpack-layout.tsv")).unwrap();
    let concrete = Class::ALL.iter().filter(|class| !class.is_abstract());
    let ours = concrete.zip(1..).map(|(class, position)| {
        let stored: Vec<_> = class
            .properties()
            .filter(|declaration| !declaration.is_derived())
            .map(|declaration| declaration.property().name())
            .collect();
        format!("{position}\t{class}\t@id {}", stored.join(" "))
    });
    assert_eq!(
        ours.collect::<Vec<_>>(),
        table.lines().skip(1).collect::<Vec<_>>()
    );
}

#[test]
fn the_fixture_of_version_1_opens_whole() {
    let expected = include_str!("../fixtures/version-1.json");
    assert_eq!(
        text(&load(include_bytes!("../fixtures/version-1.msgpack"))),
        text(&load(expected))
    );
}

#[test]
fn a_later_version_is_refused() {
    let mut file = packed(&load(EXAMPLE));
    let mark = file
        .windows(9)
        .position(|bytes| bytes == b"\xa7sysmlio\x01")
        .unwrap();
    file[mark + 8] = 2;
    assert_eq!(
        Model::from_slice(&file).unwrap_err().kind(),
        ErrorKind::UnsupportedVersion
    );
}

#[test]
fn a_stream_sees_the_extra_values_of_a_row() {
    let file = packed(&model(
        json!([{"@type": "Package", "@id": "no uuid", "qualifiedName": "A::b", "x": [1]}]),
    ));
    let mut stream = Stream::new(&file[..]);
    let element = stream.next_element().unwrap().unwrap();
    assert_eq!(element.id(), Some("no uuid".into()));
    assert_eq!(shown(element, Property::QualifiedName), "A::b");
    assert_eq!(element.entry("x").unwrap().to_json(), "[1]");
}

#[test]
fn another_writers_extra_items_are_passed_over_with_a_warning() {
    let Packed::Array(mut payload) =
        rmpv::decode::read_value(&mut &packed(&load(EXAMPLE))[..]).unwrap()
    else {
        panic!()
    };
    payload.push("theirs".into());
    let mut file = Vec::new();
    rmpv::encode::write_value(&mut file, &payload.into()).unwrap();
    let model = load(&file);
    assert_eq!(text(&model), text(&load(EXAMPLE)));
    assert_eq!(warnings(&model), ["foreign-item"]);
}

#[test]
fn foreign_message_pack_is_refused_with_its_offset() {
    let mut file = packed(&load(EXAMPLE));
    file[9] = 0xc3;
    assert_eq!(Model::from_slice(&file).unwrap_err().offset(), Some(9));
    assert_eq!(
        Model::from_slice(b"\xdc\x00\x02\x01\x02")
            .unwrap_err()
            .kind(),
        ErrorKind::NotAModel
    );
}

#[test]
fn the_count_of_a_loader_rises_while_rows_wait_for_their_order() {
    let model = crate::support::load(crate::support::TEXT_EXAMPLE);
    let mut loader = sysmlio::Loader::new();
    let mut counts = Vec::new();
    for chunk in crate::support::packed(&model).chunks(4096) {
        loader.push(chunk).unwrap();
        counts.push(loader.elements());
    }
    loader.end_input().unwrap();
    assert!(counts.is_sorted(), "{counts:?}");
    assert!(
        (1..model.len()).contains(&counts[counts.len() / 2]),
        "{counts:?}"
    );
    assert_eq!(loader.elements(), model.len());
}
