//! A program written against release 0.1.0. It is never edited to make it pass: if it fails or no longer compiles, the
//! library has broken its promise to the programs of its users.
//!
//! It shares no helper or model with the other tests, and asserts no text that is meant for people. `model.json` and
//! `model.msgpack`, which the release wrote from it, are frozen too.

#![cfg(all(
    feature = "edit",
    feature = "fs",
    feature = "gzip",
    feature = "library"
))]

mod metamodel;
mod signatures;

use std::io::Write;

use sysmlio::metamodel::{Enumeration, FeatureDirectionKind, ValueType};
use sysmlio::prelude::*;
use sysmlio::views::{AttributeUsage, FeatureTyping, LiteralRational, PartDefinition, PartUsage};
use sysmlio::{
    Class, Decoder, Diff, Element, Encoder, ErrorKind, FindingKind, Format, Id, Limits, Loader,
    Matching, Model, NewValue, Property, PropertySet, ReadOptions, RecordKind, Severity, Stream,
    Table, Uuid, Value, WriteOptions,
};

const JSON: &str = include_str!("model.json");
const MESSAGE_PACK: &[u8] = include_bytes!("model.msgpack");
/// The id of `ScalarValues::Real` in the standard library.
const REAL: &str = "14c0aa22-5489-59b5-b438-ded26e83ba31";

fn model() -> Model {
    Model::from_slice(JSON.as_bytes()).unwrap()
}

/// The id of the model's element with this number.
fn id(number: u128) -> Uuid {
    Uuid::parse_str(&format!("00000000-0000-4000-8000-{number:012}")).unwrap()
}

/// The numbers at the end of the elements' ids.
fn numbers<'m>(elements: impl IntoIterator<Item = Element<'m>>) -> Vec<u32> {
    let number = |element: Element| element.id().unwrap().to_string()[24..].parse().unwrap();
    elements.into_iter().map(number).collect()
}

fn written(model: &Model, options: &WriteOptions) -> Vec<u8> {
    let mut bytes = Vec::new();
    model.write(&mut bytes, options).unwrap();
    bytes
}

fn parsed(json: impl AsRef<[u8]>) -> serde_json::Value {
    serde_json::from_slice(json.as_ref()).unwrap()
}

#[test]
fn the_released_features_exist() {
    let manifest = include_str!("../../Cargo.toml");
    for feature in ["client", "edit", "fs", "gzip", "library", "serde"] {
        assert!(manifest.contains(&format!("\n{feature} = [")), "{feature}");
    }
    let (_, rest) = manifest.split_once("\ndefault = [").unwrap();
    let (defaults, _) = rest.split_once(']').unwrap();
    for feature in ["edit", "fs", "gzip", "library"] {
        assert!(defaults.contains(&format!("\"{feature}\"")), "{feature}");
    }
}

#[test]
fn a_model_is_counted_and_navigated() {
    let model = model();
    assert_eq!(model.len(), 15);
    assert!(!model.is_empty() && Model::new().is_empty());
    assert_eq!(numbers(model.elements()), Vec::from_iter(1..=15));
    assert_eq!(numbers(model.roots()), [1]);
    assert_eq!(numbers(model.outline()), [1]);
    assert_eq!(numbers(model.instances(Class::Definition)), [3, 5]);
    assert_eq!(model.counts()[0], ("OwningMembership", 3));
    assert_eq!(model.unresolved(), [Id::from(REAL)]);
    assert_eq!(numbers(model.find("Vehicles::Car::'front wheel'")), [9]);
    assert_eq!(model.find("Vehicles::Boat"), None);
    assert_eq!(numbers(model.lookup("W")), [3]);
    assert_eq!(
        model.lookup("Boat").unwrap_err().kind(),
        ErrorKind::UnknownName
    );
    assert_eq!(numbers(model.search("radi")), [11]);

    let wheel = model.get(id(9)).unwrap();
    assert_eq!(model.at(wheel.index()), Some(wheel));
    assert_eq!(wheel.id().unwrap().uuid(), Some(id(9)));
    assert_eq!(wheel.class(), Some(Class::PartUsage));
    assert_eq!(wheel.class_name(), "PartUsage");
    assert!(wheel.is_a(Class::Feature) && !wheel.is_a(Class::Definition));
    assert_eq!(numbers(wheel.parent()), [5]);
    assert_eq!(numbers(wheel.supertypes().resolved()), [3]);
    assert_eq!(numbers(wheel.all_supertypes().resolved()), [3]);
    let package = model.get(id(1)).unwrap();
    assert_eq!(numbers(package.children()), [3, 5, 7]);
    assert_eq!(numbers(model.get(id(5)).unwrap().outline()), [9]);
    let typing = model.get(id(14)).unwrap();
    assert!(
        wheel
            .incoming()
            .any(|pair| pair == (typing, "typedFeature"))
    );
}

#[test]
fn values_are_read_by_property_and_by_key() {
    let model = model();
    let wheel = model.get(id(9)).unwrap();
    assert!(wheel.has(Property::IsComposite) && !wheel.has(Property::Body));
    assert_eq!(wheel.get(Property::IsComposite), Ok(Value::Boolean(true)));
    assert_eq!(wheel.get(Property::IsAbstract), Ok(Value::Boolean(false)));
    assert_eq!(wheel.get(Property::DeclaredShortName), Ok(Value::Null));
    assert_eq!(wheel.get(Property::AliasIds), Ok(Value::Texts(vec!["fw"])));
    assert_eq!(
        wheel.get(Property::Name).unwrap().as_str(),
        Some("front wheel")
    );
    let owner = wheel.get(Property::Owner).unwrap();
    assert_eq!(numbers(owner.references().next().unwrap().element()), [5]);
    assert_eq!(
        parsed(owner.to_json()),
        parsed(format!(r#"{{"@id":"{}"}}"#, id(5)))
    );
    assert!(
        wheel
            .properties()
            .any(|pair| pair == ("isComposite", Ok(Value::Boolean(true))))
    );
    assert_eq!(parsed(wheel.to_json()), parsed(JSON)[8]);

    let comment = model.get(id(7)).unwrap();
    assert_eq!(comment.entry("colour").unwrap().to_json(), r#""red""#);
    assert!(comment.entries().any(|(key, _)| key == "body"));
    assert_eq!(
        model.get(id(15)).unwrap().get(Property::Value),
        Ok(Value::Real(0.5))
    );
}

#[test]
fn views_give_typed_values() {
    let model = model();
    let wheel: PartUsage = model.all().next().unwrap();
    assert_eq!(wheel.declared_name(), Some("front wheel"));
    assert_eq!(
        wheel.qualified_name().unwrap().as_deref(),
        Some("Vehicles::Car::'front wheel'")
    );
    assert!(wheel.is_composite());
    assert_eq!(wheel.element().cast::<PartDefinition>(), None);
    assert_eq!(<PartUsage as View>::CLASS, Class::PartUsage);

    let car = PartDefinition::from_element(model.get(id(5)).unwrap()).unwrap();
    let features = car.owned_feature().unwrap().resolved();
    assert_eq!(numbers(features.map(|feature| feature.element())), [9]);
    let radius: AttributeUsage = model.all().next().unwrap();
    assert_eq!(radius.direction(), Some(FeatureDirectionKind::In));
    assert_eq!(
        model.all::<LiteralRational>().next().unwrap().value(),
        Some(0.5)
    );

    let typing: FeatureTyping = model.get(id(12)).unwrap().cast().unwrap();
    let real = typing.r#type().unwrap();
    assert_eq!(real.id(), Some(REAL.into()));
    assert_eq!(real.library_name(), Some("ScalarValues::Real"));
    assert_eq!(sysmlio::library::name(REAL), Some("ScalarValues::Real"));
}

#[test]
fn the_metamodel_describes_itself() {
    assert_eq!("PartUsage".parse::<Class>().unwrap(), Class::PartUsage);
    assert_eq!(Class::from_name("partUsage"), None);
    assert_eq!(Property::DeclaredName.to_string(), "declaredName");
    assert!(Class::PartUsage.is_a(Class::Feature) && Class::Element.is_abstract());
    assert_eq!(Class::PartUsage.supertypes(), [Class::ItemUsage]);
    assert_eq!(
        Class::Comment.property_named("body").unwrap(),
        Property::Body
    );
    assert_eq!(
        Enumeration::FeatureDirectionKind.literals(),
        ["in", "inout", "out"]
    );

    let general = Class::FeatureTyping.effective(Property::General).unwrap();
    assert_eq!(general.owner(), Class::FeatureTyping);
    assert_eq!(general.property(), Property::Type);
    assert_eq!(general.value_type(), ValueType::Reference(Class::Type));
    assert!(general.is_required() && !general.is_many() && !general.is_derived());
    assert_eq!(
        general.redefines().next().unwrap().property(),
        Property::General
    );
    let is_abstract = Class::Type.declaration(Property::IsAbstract).unwrap();
    assert_eq!(is_abstract.default(), Some("false"));
}

#[test]
fn inputs_are_loaded_in_chunks_merged_and_streamed() {
    let options = ReadOptions::default()
        .skip_derived(true)
        .scalar(true)
        .hash_seed(7);
    let mut loader = Loader::with_options(options);
    loader.expect_bytes(JSON.len() as u64);
    for chunk in JSON.as_bytes().chunks(7) {
        loader.push(chunk).unwrap();
    }
    loader.end_input().unwrap();
    assert_eq!(loader.elements(), 15);
    loader
        .read_slice(br#"{"@type": "Package", "@id": "more"}"#)
        .unwrap();
    let mut loader = Loader::extending(loader.finish().unwrap(), ReadOptions::default());
    let deletion = r#"{"@type": "Commit", "change": [{"@type": "DataVersion", "identity": {"@id": "more"}, "payload": null}]}"#;
    assert_eq!(loader.elements(), 16);
    loader.read(deletion.as_bytes()).unwrap();
    assert_eq!(loader.finish().unwrap().len(), 15);

    let mut stream = Stream::new(JSON.as_bytes());
    let mut streamed = Vec::new();
    while let Some(element) = stream.next_element().unwrap() {
        streamed.extend(numbers([element]));
    }
    assert_eq!(streamed, Vec::from_iter(1..=15));
    assert_eq!(stream.warnings()[0].kind(), FindingKind::UnknownKey);

    let mut decoder = Decoder::new();
    let mut count = 0;
    decoder.push(MESSAGE_PACK, |_| count += 1).unwrap();
    decoder.finish(|_| count += 1).unwrap();
    assert_eq!(count, 15);
}

#[test]
fn records_of_the_api_are_kept_apart() {
    let json =
        r#"[{"@type": "Project", "@id": "p", "name": "Fleet", "defaultBranch": {"@id": "b"}}]"#;
    let model = Model::from_reader(json.as_bytes()).unwrap();
    assert_eq!(model.len(), 0);
    let project = &model.records()[0];
    assert_eq!(project.kind(), RecordKind::Project);
    assert_eq!(project.id().as_deref(), Some("p"));
    assert_eq!(project.name().as_deref(), Some("Fleet"));
    assert_eq!(project.default_branch().as_deref(), Some("b"));
    assert_eq!(parsed(project.json()), parsed(json)[0]);
}

#[test]
fn errors_have_a_kind_and_a_place() {
    let error = Model::from_slice(b"[{\"@type\": \"Package\",\n \"@id\": p}]").unwrap_err();
    let error = error.in_input("broken.json");
    assert_eq!(error.kind(), ErrorKind::Syntax);
    assert_eq!(error.kind().code(), "syntax");
    assert_eq!(error.input(), Some("broken.json"));
    assert_eq!(
        (error.offset(), error.line(), error.column()),
        (Some(30), Some(2), Some(9))
    );

    let kind = |bytes: &[u8]| Model::from_slice(bytes).unwrap_err().kind();
    assert_eq!(kind(&JSON.as_bytes()[..100]), ErrorKind::Truncated);
    assert_eq!(kind(br#"{"hello": 1}"#), ErrorKind::NotAModel);
    let limits = Limits::default()
        .max_depth(9)
        .max_element_bytes(999)
        .max_elements(3);
    let mut loader = Loader::with_options(ReadOptions::default().limits(limits));
    assert_eq!(
        loader.read_slice(JSON.as_bytes()).unwrap_err().kind(),
        ErrorKind::Limit
    );
    let missing = Model::open("no such file.json").unwrap_err();
    assert_eq!(missing.kind(), ErrorKind::Io);
    assert_eq!(
        missing.io_error().unwrap().kind(),
        std::io::ErrorKind::NotFound
    );
}

#[test]
fn a_check_gives_findings() {
    let report = model().check();
    assert_eq!(report.count(Severity::Error), 0);
    assert_eq!(report.count(Severity::Warning), 1);
    assert_eq!(report.library_references(), 1);
    assert_eq!(report.findings(), model().warnings());
    let finding = &report.findings()[0];
    assert_eq!(finding.kind().code(), "unknown-key");
    assert_eq!(finding.kind().severity().name(), "warning");
    assert_eq!(
        (finding.class(), finding.property()),
        (Some("Comment"), Some("colour"))
    );
    assert_eq!(finding.count(), 1);
    assert_eq!(finding.elements(), [id(7).to_string()]);
    assert_eq!(parsed(finding.to_json())["code"], "unknown-key");
    assert_eq!(parsed(report.to_json())["libraryReferences"], 1);
}

#[test]
fn a_table_has_a_row_for_each_instance() {
    let model = model();
    let table = Table::new(&model, Class::PartDefinition, &["name", "isAbstract"]).unwrap();
    assert_eq!(Vec::from_iter(table.columns()), ["name", "isAbstract"]);
    let cells: Vec<_> = table
        .rows()
        .flatten()
        .map(|cell| cell.unwrap().to_json())
        .collect();
    assert_eq!(cells, [r#""Wheel""#, "false", r#""Car""#, "true"]);
}

#[test]
fn edits_show_in_a_diff_and_its_commit() {
    let old = model();
    let mut new = old.clone();
    let boat = new.add_member(id(1), Class::PartDefinition).unwrap();
    new.set(boat, Property::DeclaredName, "Boat").unwrap();
    new.set(boat, Property::IsAbstract, true).unwrap();
    new.clear(boat, Property::IsAbstract).unwrap();
    new.set_all(boat, Property::AliasIds, ["a", "b"]).unwrap();
    new.append(boat, Property::AliasIds, NewValue::Text("c"))
        .unwrap();
    let hull = new
        .add_member_through(boat, Class::FeatureMembership, Class::PartUsage)
        .unwrap();
    let typing = new.add_relationship(hull, Class::FeatureTyping).unwrap();
    new.set(typing, Property::Type, id(3)).unwrap();
    assert_ne!(new.revision(), old.revision());
    let found = new.find("Vehicles::Boat").unwrap();
    assert_eq!(
        found.get(Property::AliasIds),
        Ok(Value::Texts(vec!["a", "b", "c"]))
    );
    assert_eq!(found.get(Property::IsAbstract), Ok(Value::Boolean(false)));
    assert_eq!(numbers(new.get(hull).unwrap().supertypes().resolved()), [3]);
    assert_eq!(
        new.set(boat, Property::IsAbstract, 1_i64)
            .unwrap_err()
            .kind(),
        ErrorKind::InvalidEdit
    );
    assert_eq!(new.remove(boat).unwrap(), 5);
    let loose = new.create(Class::Package).unwrap();
    assert_eq!(new.remove(loose).unwrap(), 1);
    assert!(Diff::new(&old, &new, Matching::Name).is_empty());

    new.create_with_id(Class::Package, id(16)).unwrap();
    new.set(id(15), Property::Value, 0.75).unwrap();
    let diff = Diff::new(&old, &new, Matching::Id);
    assert_eq!(numbers(diff.added().iter().copied()), [16]);
    assert!(diff.removed().is_empty());
    let [change] = diff.changed() else {
        panic!("{diff:?}")
    };
    assert_eq!(numbers([change.before(), change.after()]), [15, 15]);
    let value = &change.properties()[0];
    assert_eq!(
        (value.name(), value.before(), value.after()),
        ("value", &Value::Real(0.5), &Value::Real(0.75))
    );
    assert_eq!(parsed(diff.to_json())["added"][0]["@type"], "Package");

    let mut commit = Vec::new();
    diff.write_commit(&mut commit, &WriteOptions::default())
        .unwrap();
    let mut loader = Loader::extending(old.clone(), ReadOptions::default());
    loader.read_slice(&commit).unwrap();
    assert!(Diff::new(&loader.finish().unwrap(), &new, Matching::Id).is_empty());
}

#[test]
fn every_format_keeps_the_model() {
    let model = model();
    let released = Model::from_slice(MESSAGE_PACK).unwrap();
    assert_eq!(
        parsed(written(&released, &WriteOptions::default())),
        parsed(JSON)
    );
    for format in ["json", "jsonl", "msgpack", "commit"] {
        for properties in ["as-read", "stored", "minimal"] {
            let options =
                WriteOptions::new(format.parse().unwrap()).properties(properties.parse().unwrap());
            let bytes = written(&model, &options.sort(true).gzip(true));
            assert_eq!(bytes[..2], [0x1f, 0x8b]);
            let read = Model::from_slice(&bytes).unwrap();
            assert!(
                Diff::new(&model, &read, Matching::Id).is_empty(),
                "{format} {properties}"
            );
        }
    }
    let stored = WriteOptions::new(Format::Json)
        .properties(PropertySet::Stored)
        .pretty(true);
    assert_eq!(parsed(written(&model, &stored))[2]["isAbstract"], false);

    let mut encoder = Encoder::new(&model, &WriteOptions::default());
    let mut bytes = Vec::new();
    while encoder.next_chunk(&model, &mut bytes).unwrap() {}
    assert_eq!(parsed(bytes), parsed(JSON));

    let path = format!(
        "{}/release-{}.msgpack.gz",
        env!("CARGO_TARGET_TMPDIR"),
        std::process::id()
    );
    model
        .save(&path, &WriteOptions::for_path(&path, None).unwrap())
        .unwrap();
    assert_eq!(Model::open(&path).unwrap().len(), 15);
    sysmlio::save_atomically(path.as_ref(), |file| Ok(file.write_all(JSON.as_bytes())?)).unwrap();
    assert_eq!(std::fs::read_to_string(&path).unwrap(), JSON);
    std::fs::remove_file(path).unwrap();
}

#[cfg(feature = "serde")]
#[test]
fn elements_and_values_serialize() {
    let model = model();
    let wheel = model.get(id(9)).unwrap();
    assert_eq!(serde_json::to_value(wheel).unwrap(), parsed(JSON)[8]);
    assert_eq!(serde_json::to_value(wheel.id()).unwrap(), id(9).to_string());
    assert_eq!(serde_json::to_value(Value::Integer(4)).unwrap(), 4);
    let definition = wheel.supertypes().next().unwrap();
    assert_eq!(
        serde_json::to_value(definition).unwrap()["@id"],
        id(3).to_string()
    );
}
