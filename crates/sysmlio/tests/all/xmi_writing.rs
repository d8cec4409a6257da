//! Writing XMI, and what is reported as lost.

use serde_json::json;
use sysmlio::{Format, Limits, Loader, Model, PropertySet, ReadOptions, WriteOptions};

use crate::support::*;

/// Each loss as its code and its key.
fn losses(model: &Model) -> Vec<String> {
    let losses = model.losses(&WriteOptions::new(Format::Xmi)).unwrap();
    let describe = |it: &sysmlio::Finding| {
        format!("{} {}", it.kind().code(), it.property().unwrap_or_default())
    };
    losses.iter().map(describe).collect()
}

#[test]
fn it_has_the_form_of_the_pilot() {
    let model = model(json!([
        {"@type": "AttributeUsage", "@id": "a", "declaredName": "größe <\"1\">\n", "isUnique": true, "isEnd": true,
            "aliasIds": ["x y"], "ownedRelationship": [{"@id": "t"}]},
        {"@type": "FeatureTyping", "@id": "t", "specific": {"@id": "a"},
            "target": [{"@id": "14c0aa22-5489-59b5-b438-ded26e83ba31"}]},
    ]));
    let expected = r#"<?xml version="1.0" encoding="ASCII"?>
<sysml:AttributeUsage xmi:version="2.0" xmlns:xmi="http://www.omg.org/XMI" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xmlns:sysml="https://www.omg.org/spec/SysML/20250201" xmi:id="a" elementId="a" declaredName="gr&#xF6;&#xDF;e &lt;&quot;1&quot;&gt;&#xA;" isEnd="true">
  <aliasIds>x y</aliasIds>
  <ownedRelationship xsi:type="sysml:FeatureTyping" xmi:id="t" elementId="t" typedFeature="a">
    <type href="../sysml.library.xmi/Kernel%20Libraries/Kernel%20Data%20Type%20Library/ScalarValues.kermlx#14c0aa22-5489-59b5-b438-ded26e83ba31"/>
  </ownedRelationship>
</sysml:AttributeUsage>
"#;
    assert_eq!(xmi(&model), expected);
    assert_eq!(losses(&model), [""; 0]);
}

#[test]
fn the_examples_several_roots_and_no_element_all_read_back() {
    let both = merged(&[EXAMPLE, b"package Other { attribute size = 1e-7; }"]);
    for model in [load(EXAMPLE), load(TEXT_EXAMPLE), both, load("[]")] {
        assert!(is_same(&load(xmi(&model)), &model));
    }
}

#[test]
fn full_adds_the_implied_relationships() {
    let model = load("part def A;");
    let options = WriteOptions::new(Format::Xmi).properties(PropertySet::Full);
    let with_implied = load(written(&model, options));
    assert_eq!(with_implied.len(), load(full(&model)).len());
    assert!(text(&with_implied).contains(r#""isImplied":true"#));
}

#[test]
fn what_xmi_cannot_hold_is_reported() {
    let model = model(json!([
        {"@type": "Package", "@id": "urn:p 1", "name": "Old\u{1}", "colour": "red", "owningRelationship": {"@id": "gone"},
            "ownedRelationship": [{"@id": "i"}, {"@id": "absent"}]},
        {"@type": "NamespaceImport", "@id": "i", "importedNamespace": {"@ref": "Some::Name"}},
        {"@type": "PartUsage", "@id": "u", "owner": {"@id": "urn:p 1"}, "declaredName": "u", "type": [{"@id": "d"}]},
        {"@type": "Project", "@id": "r"},
    ]));
    assert_eq!(
        losses(&model),
        [
            "lost-element ",
            "lost-value importedNamespace",
            "lost-value @id",
            "lost-value colour",
            "lost-value name",
            "lost-value ownedRelationship",
            "lost-value owningRelationship",
            "added-relationship owner",
            "added-relationship type"
        ]
    );
    assert!(load(xmi(&model)).find("'Old\u{fffd}'::u").is_some());
}

#[test]
fn an_import_of_the_older_metamodel_keeps_its_target_and_its_visibility() {
    for visibility in ["private", "public"] {
        let model = model(json!([
            {"@type": "Package", "@id": "p", "name": "P", "ownedRelationship": [{"@id": "i"}]},
            {"@type": "Import", "@id": "i", "target": [{"@id": "p"}], "visibility": visibility},
        ]));
        assert_eq!(
            load(xmi(&model)).get("i").unwrap().label(),
            format!("{visibility} import P::*")
        );
    }
}

#[test]
fn xmi_is_saved_over_only_if_nothing_is_lost() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("P.sysmlx");
    let plain = xmi(&load("package P;"));
    let with_diagram = plain.replace("</sysml:", "<eAnnotations source='diagram'/></sysml:");
    for (input, is_allowed) in [(plain, true), (with_diagram, false)] {
        std::fs::write(&path, &input).unwrap();
        let model = Model::open(&path).unwrap();
        assert_eq!(
            model.save(&path, &WriteOptions::new(Format::Xmi)).is_ok(),
            is_allowed
        );
        assert_eq!(
            model.save_folder(&folder, Some(Format::Xmi)).is_ok(),
            is_allowed
        );
        assert_eq!(std::fs::read_to_string(&path).unwrap(), input);
    }
}

#[test]
fn a_reference_out_of_the_model_keeps_its_id() {
    let model = model(
        json!([{"@type": "Dependency", "@id": "d", "client": [{"@id": "d"}, {"@id": "far"}]}]),
    );
    assert!(is_same(&load(xmi(&model)), &model));
}

#[test]
fn a_deep_model_needs_no_stack_and_grows_linearly() {
    let link = |it: usize| json!({"@type": "Dependency", "@id": uuid(it + 1), "owningRelationship": {"@id": uuid(it)}});
    let model = model((0..50_000).map(link).collect());
    let written = xmi(&model);
    assert!(written.len() < 800 * model.len());
    let mut loader =
        Loader::with_options(ReadOptions::default().limits(Limits::default().max_depth(50_000)));
    loader.read_slice(written.as_bytes()).unwrap();
    assert_eq!(loader.finish().unwrap().len(), 50_000);
}

#[test]
fn a_folder_has_a_file_for_each_root_and_those_refer_to_each_other() {
    let model = merged(&[
        b"package 'My Parts' { part p : K::C; }",
        b"package K { class C; }",
    ]);
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(model.save_folder(&folder, Some(Format::Xmi)).unwrap(), []);
    let parts = std::fs::read_to_string(folder.path().join("My_Parts.sysmlx")).unwrap();
    assert!(parts.contains(r#"<type href="K.kermlx#"#), "{parts}");
    assert!(is_same(&Model::open(&folder).unwrap(), &model));
}
