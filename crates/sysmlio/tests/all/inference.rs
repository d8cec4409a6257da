//! Inheritance, imports, implied relationships and name lookup, on models small enough to work out by
//! reading them. `agreement.rs` has the same on real models.

use serde_json::json;
use sysmlio::{Class, Diff, Matching, Model, Property, PropertySet, WriteOptions, library};

use crate::sketch::{Sketch, found, own_ids};
use crate::support::*;

fn value(model: &Model, id: &str, property: Property) -> String {
    shown(model.get(id).unwrap(), property)
}

fn library_id(name: &str) -> String {
    found(&load("[]"), name).unwrap()
}

fn supertypes(model: &Model, id: &str) -> Vec<String> {
    let supertypes = model.get(id).unwrap().supertypes();
    supertypes.map(|general| general.name()).collect()
}

/// ```sysml
/// part def Engine { attribute mass; }
/// part def Vehicle { part engine : Engine; part wheel; private part secret; protected part frame; }
/// part def Car :> Vehicle { part :>> wheel; }
/// part car : Car;
/// ```
fn vehicles() -> Sketch {
    let mut sketch = Sketch::new();
    sketch
        .add("PartDefinition", "Engine")
        .add("AttributeUsage", "Engine::mass")
        .add("PartDefinition", "Vehicle");
    for part in ["engine", "wheel", "secret", "frame"] {
        sketch.add("PartUsage", &format!("Vehicle::{part}"));
        sketch.with(json!({"isComposite": true}));
    }
    sketch
        .relate("Vehicle::engine", "FeatureTyping", "Engine")
        .set("Vehicle::secret/m", json!({"visibility": "private"}))
        .set("Vehicle::frame/m", json!({"visibility": "protected"}))
        .add("PartDefinition", "Car")
        .relate("Car", "Subclassification", "Vehicle")
        .add("PartUsage", "Car::_wheel")
        .relate("Car::_wheel", "Redefinition", "Vehicle::wheel")
        .add("PartUsage", "car")
        .relate("car", "FeatureTyping", "Car");
    sketch
}

#[test]
fn private_and_redefined_features_are_not_inherited() {
    let model = vehicles().load();
    assert_eq!(
        own_ids(&model, "Car", Property::InheritedFeature),
        ["Vehicle::engine", "Vehicle::frame"]
    );
    assert_eq!(
        own_ids(&model, "car", Property::Feature),
        ["Car::_wheel", "Vehicle::engine", "Vehicle::frame"]
    );
    assert!(value(&model, "car", Property::InheritedFeature).contains("Parts::Part::start"));
}

#[test]
fn a_conjugate_has_the_opposite_directions() {
    let mut sketch = Sketch::new();
    sketch
        .add("Classifier", "Socket")
        .add("Feature", "Socket::power")
        .with(json!({"direction": "out"}))
        .add("Classifier", "Plug")
        .relate("Plug", "Conjugation", "Socket");
    let model = sketch.load();
    assert_eq!(
        own_ids(&model, "Socket", Property::Output),
        ["Socket::power"]
    );
    assert_eq!(own_ids(&model, "Plug", Property::Input), ["Socket::power"]);
    assert_eq!(own_ids(&model, "Plug", Property::Output), [""; 0]);
}

#[test]
fn names_lead_through_inheritance_imports_aliases_and_the_library() {
    let mut sketch = vehicles();
    sketch
        .add("Package", "Shop")
        .relate("Shop", "NamespaceImport", "Vehicle")
        .with(json!({"visibility": "public"}))
        .relate("Shop", "Membership", "car")
        .with(json!({"memberName": "auto"}));
    let model = sketch.load();
    for (name, id) in [
        ("car::engine::mass", "Engine::mass"),
        ("car::wheel", "Car::_wheel"),
        ("Shop::wheel", "Vehicle::wheel"),
        ("Shop::auto::engine", "Vehicle::engine"),
    ] {
        assert_eq!(found(&model, name).as_deref(), Some(id), "{name}");
    }
    assert_eq!(found(&model, "car::secret"), None);
    assert_eq!(found(&model, "Shop::secret"), None);
    assert_eq!(
        model.lookup("ISQ::mass").unwrap().display_name(),
        "ISQBase::mass"
    );
    assert_eq!(
        model.find("car::start").unwrap().display_name(),
        "Parts::Part::start"
    );
}

#[test]
fn a_recursive_import_goes_down_and_a_filter_narrows_it() {
    let mut sketch = Sketch::new();
    sketch
        .add("MetadataDefinition", "Safety")
        .add("Package", "All")
        .add("Package", "All::Inner")
        .add("PartUsage", "All::Inner::belt")
        .add_through(
            "OwningMembership",
            "MetadataUsage",
            "All::Inner::belt::_tag",
        )
        .relate("All::Inner::belt::_tag", "FeatureTyping", "Safety")
        .add("PartUsage", "All::Inner::radio");
    for package in ["Everything", "Safe"] {
        sketch
            .add("Package", package)
            .relate(package, "NamespaceImport", "All")
            .with(json!({"isRecursive": true}));
    }
    // filter @Safety;
    sketch
        .add_through(
            "ElementFilterMembership",
            "OperatorExpression",
            "Safe::_test",
        )
        .with(json!({"operator": "@"}))
        .add_through("ParameterMembership", "Feature", "Safe::_test::_type")
        .with(json!({"direction": "in"}))
        .relate("Safe::_test::_type", "FeatureTyping", "Safety");
    let model = sketch.load();
    let imported = |package| own_ids(&model, package, Property::ImportedMembership);
    for membership in ["All::Inner/m", "All::Inner::belt/m", "All::Inner::radio/m"] {
        assert!(imported("Everything").contains(&membership.to_owned()));
    }
    assert_eq!(imported("Safe"), ["All::Inner::belt/m"]);
}

#[test]
fn implied_relationships_show_only_on_request_and_never_count_as_elements() {
    let (plain, implied) = (vehicles().load(), vehicles().load_implied());
    assert_eq!(value(&plain, "Vehicle::wheel", Property::Type), "");
    assert_eq!(
        value(&implied, "Vehicle::wheel", Property::Type),
        "Parts::Part"
    );
    assert_eq!(supertypes(&plain, "Vehicle"), [""; 0]);
    assert_eq!(supertypes(&implied, "Vehicle"), ["Parts::Part"]);
    // `Car` reaches `Part` through `Vehicle`, so nothing more is implied.
    assert_eq!(supertypes(&implied, "Car"), ["Vehicle"]);
    assert_eq!(
        supertypes(&implied, "Vehicle::wheel"),
        ["Items::Item::subparts"]
    );

    assert_eq!(implied.elements().count(), plain.len());
    assert_eq!(text(&implied), text(&plain));
    assert!(Diff::new(&plain, &implied, Matching::Id).is_empty());
}

#[test]
fn parameters_redefine_those_of_the_definition_by_position() {
    let mut sketch = Sketch::new();
    sketch
        .add("ActionDefinition", "Move")
        .add("ActionUsage", "go");
    sketch.relate("go", "FeatureTyping", "Move");
    for parameter in ["Move::from", "Move::to", "go::_first"] {
        sketch.add("ReferenceUsage", parameter);
        sketch.with(json!({"direction": "in"}));
    }
    let model = sketch.load_implied();
    assert_eq!(supertypes(&model, "go::_first"), ["Move::from"]);
    assert_eq!(value(&model, "go::_first", Property::Name), "from");
    assert_eq!(
        own_ids(&model, "go", Property::Parameter),
        ["go::_first", "Move::to"]
    );
}

#[test]
fn an_edit_changes_what_is_inherited() {
    let mut model = vehicles().load();
    assert_eq!(found(&model, "car::engine::mass").unwrap(), "Engine::mass");
    model.remove("Engine::mass").unwrap();
    assert_eq!(found(&model, "car::engine::mass"), None);
    let seat = model.add_member("Vehicle", Class::PartUsage).unwrap();
    assert!(own_ids(&model, "car", Property::Feature).contains(&seat.to_string()));
}

#[test]
fn a_value_that_needs_a_missing_element_names_it() {
    let mut sketch = vehicles();
    sketch.relate("Vehicle", "Subclassification", "gone");
    let model = sketch.load();
    let error = model
        .get("car")
        .unwrap()
        .get(Property::Feature)
        .unwrap_err();
    assert_eq!(error.missing(), Some("gone".into()));
    let error = model.lookup("car::engine").unwrap_err().to_string();
    assert!(error.contains("it needs `gone`"), "{error}");
    assert_eq!(found(&model, "Car::wheel").unwrap(), "Car::_wheel");
    assert_eq!(
        own_ids(&model, "Engine", Property::Feature),
        ["Engine::mass"]
    );
}

#[test]
fn a_library_that_the_model_holds_replaces_the_outline() {
    let mut sketch = vehicles();
    let (parts, part) = (library_id("Parts"), library_id("Parts::Part"));
    sketch
        .add_below("root", "OwningMembership", "LibraryPackage", &parts)
        .with(json!({"declaredName": "Parts", "isStandard": true}))
        .add_below(&parts, "OwningMembership", "PartDefinition", &part)
        .with(json!({"declaredName": "Part"}))
        .add_below(&part, "FeatureMembership", "AttributeUsage", "serial");
    let model = sketch.load();
    let inherited = value(&model, "Engine", Property::InheritedFeature);
    assert!(inherited.contains("Parts::Part::serial"), "{inherited}");
    assert!(!inherited.contains("Parts::Part::start"), "{inherited}");
}

#[test]
fn unnamed_members_of_the_library_are_no_unresolved_references() {
    let export = load(full(&vehicles().load()));
    let unresolved = export.unresolved();
    assert!(unresolved.len() > 50);
    assert!(unresolved.into_iter().all(|id| library::name(id).is_some()));
    assert_eq!(total_count(export.check().findings()), 0);
}

#[test]
fn a_reference_to_nothing_is_self_only_in_a_classification_test() {
    let mut sketch = Sketch::new();
    sketch
        .add("FeatureReferenceExpression", "_lone")
        .add("OperatorExpression", "_test")
        .with(json!({"operator": "@"}))
        .add_through("ParameterMembership", "Feature", "_test::_left")
        .add_through(
            "FeatureValue",
            "FeatureReferenceExpression",
            "_test::_left::_it",
        );
    let model = sketch.load_implied();
    assert_eq!(value(&model, "_lone", Property::Referent), "");
    assert_eq!(
        value(&model, "_test::_left::_it", Property::Referent),
        "Base::Anything::self"
    );
}

#[test]
fn owned_metadata_is_listed() {
    let mut sketch = vehicles();
    sketch.add_through("OwningMembership", "MetadataUsage", "Car::tag");
    sketch.add("MetadataUsage", "Car::feature");
    assert_eq!(
        own_ids(&sketch.load(), "Car", Property::OwnedMetadata),
        ["Car::tag", "Car::feature"]
    );
}

#[test]
fn a_typing_counts_wherever_it_stands() {
    let mut sketch = vehicles();
    sketch
        .add("PartUsage", "spare")
        .add("FeatureTyping", "_typing")
        .with(json!({"typedFeature": {"@id": "spare"}, "type": {"@id": "Engine"}}));
    let model = sketch.load();
    assert_eq!(own_ids(&model, "spare", Property::Type), ["Engine"]);
}

#[test]
fn a_target_type_is_listed_once() {
    let mut sketch = vehicles();
    sketch.add("Association", "Tow");
    for end in ["Tow::truck", "Tow::first", "Tow::second"] {
        sketch.add("Feature", end).with(json!({"isEnd": true}));
        sketch.relate(end, "FeatureTyping", "Car");
    }
    let model = sketch.load();
    assert_eq!(own_ids(&model, "Tow", Property::RelatedType), ["Car"; 3]);
    assert_eq!(own_ids(&model, "Tow", Property::TargetType), ["Car"]);
}

#[test]
fn a_variant_that_performs_a_chain_has_the_name_of_its_last_step() {
    // action a { action b; }  variation action choice { variant perform a.b; }
    let mut sketch = Sketch::new();
    sketch
        .add("ActionUsage", "a")
        .add("ActionUsage", "a::b")
        .add("ActionUsage", "choice")
        .with(json!({"isVariation": true}))
        .add_through("VariantMembership", "PerformActionUsage", "choice::_one")
        .add_below("choice::_one", "ReferenceSubsetting", "Feature", "_chain")
        .set("_chain/m", json!({"referencedFeature": {"@id": "_chain"}}))
        .relate("_chain", "FeatureChaining", "a")
        .relate("_chain", "FeatureChaining", "a::b");
    assert_eq!(value(&sketch.load(), "choice::_one", Property::Name), "b");
}

#[test]
fn the_payload_of_a_transition_has_the_name_of_its_triggers() {
    // state s { state off; transition t first off accept signal then off; }
    let mut sketch = Sketch::new();
    sketch
        .add("StateUsage", "s")
        .add("StateUsage", "s::off")
        .add("TransitionUsage", "s::t")
        .relate("s::t", "Membership", "s::off");
    for parameter in ["s::t::_source", "s::t::_payload"] {
        sketch.add_through("ParameterMembership", "ReferenceUsage", parameter);
        sketch.with(json!({"direction": "in"}));
    }
    sketch
        .add_through(
            "TransitionFeatureMembership",
            "AcceptActionUsage",
            "s::t::_on",
        )
        .set("s::t::_on/m", json!({"kind": "trigger"}))
        .add_through("ParameterMembership", "ReferenceUsage", "s::t::_on::signal")
        .with(json!({"direction": "inout"}));
    let model = sketch.load();
    assert_eq!(value(&model, "s::t::_payload", Property::Name), "signal");
    assert_eq!(own_ids(&model, "s::t", Property::Source), ["s::off"]);
}

#[test]
fn a_lean_form_keeps_a_supplied_value_that_only_inference_would_give_again() {
    let mut sketch = vehicles();
    let minimal = WriteOptions::default().properties(PropertySet::Minimal);
    let before = written(&sketch.load(), minimal.clone());
    let implied_type = json!({"type": [{"@id": library_id("Parts::Part")}]});
    sketch.set("Vehicle::wheel", implied_type);
    let after = written(&sketch.load(), minimal);
    assert_ne!(after, before);
    assert_eq!(
        value(&load(after), "Vehicle::wheel", Property::Type),
        "Parts::Part"
    );
}
