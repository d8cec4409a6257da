//! Inference on cycles, diamonds and very long chains ends in an answer or in "not available".

use sysmlio::{ErrorKind, Model, Property, PropertySet, WriteOptions};

use crate::sketch::{Sketch, own_ids};
use crate::support::*;

/// Asks for every property of an element, on a stack that recursion along the model would overflow.
fn unavailable_properties(model: &Model, id: &str) -> Vec<String> {
    let ask = || {
        let properties = model.get(id).unwrap().properties();
        let unavailable = properties.filter(|(_, value)| value.is_err());
        unavailable.map(|(name, _)| name.to_owned()).collect()
    };
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(1 << 20);
        thread.spawn_scoped(scope, ask).unwrap().join().unwrap()
    })
}

/// Members `n0` to `n{length}` of one metaclass, each related to the one before. The first has a
/// member `n0::inner`.
fn chain(class: &str, relationship: &str, length: usize) -> Sketch {
    let mut sketch = Sketch::new();
    sketch.add(class, "n0").add("PartUsage", "n0::inner");
    for number in 1..=length {
        let id = format!("n{number}");
        sketch.add(class, &id);
        sketch.relate(&id, relationship, &format!("n{}", number - 1));
        if relationship == "NamespaceImport" {
            sketch.with(serde_json::json!({"visibility": "public"}));
        }
    }
    sketch
}

const CHAINS: [(&str, &str); 4] = [
    ("PartDefinition", "Subclassification"),
    ("PartUsage", "Subsetting"),
    ("PartUsage", "Redefinition"),
    ("Package", "NamespaceImport"),
];

#[test]
fn a_member_arrives_at_the_end_of_a_chain_of_100_000() {
    for (class, relationship) in CHAINS {
        let model = chain(class, relationship, 100_000).load_implied();
        assert_eq!(unavailable_properties(&model, "n100000"), [""; 0]);
        assert_eq!(own_ids(&model, "n100000", Property::Member), ["n0::inner"]);
    }
}

#[test]
fn all_of_a_cycle_have_its_members() {
    for (class, relationship) in CHAINS {
        for length in [0, 1, 5_000] {
            let mut sketch = chain(class, relationship, length);
            sketch.relate("n0", relationship, &format!("n{length}"));
            let model = sketch.load_implied();
            for id in [0, length / 2, length].map(|number| format!("n{number}")) {
                assert_eq!(unavailable_properties(&model, &id), [""; 0]);
                let members = own_ids(&model, &id, Property::Member);
                assert_eq!(members, ["n0::inner"], "{relationship}, {id} of {length}");
            }
        }
    }
}

#[test]
fn an_answer_in_a_cycle_does_not_depend_on_what_was_asked_before() {
    let mut sketch = chain("PartDefinition", "Subclassification", 3);
    sketch.relate("n0", "Subclassification", "n3");
    sketch.add("PartUsage", "n1::second");
    sketch.add("PartUsage", "n2::third");
    let after_asking = |first: &str| {
        let model = sketch.load();
        own_ids(&model, first, Property::Feature);
        ["n0", "n1", "n2", "n3"].map(|id| own_ids(&model, id, Property::Feature))
    };
    for first in ["n1", "n2", "n3"] {
        assert_eq!(after_asking(first), after_asking("n0"));
    }
}

#[test]
fn a_ladder_of_diamonds_passes_a_feature_on_once() {
    let mut sketch = Sketch::new();
    sketch
        .add("PartDefinition", "left0")
        .add("PartDefinition", "right0");
    sketch.add("PartUsage", "left0::inner");
    for rung in 1..=2_000 {
        for id in [format!("left{rung}"), format!("right{rung}")] {
            sketch.add("PartDefinition", &id);
            for side in ["left", "right"] {
                sketch.relate(&id, "Subclassification", &format!("{side}{}", rung - 1));
            }
        }
    }
    let model = sketch.load_implied();
    assert_eq!(
        own_ids(&model, "right2000", Property::Feature),
        ["left0::inner"]
    );
}

#[test]
fn a_quadratic_answer_is_refused_with_the_limit() {
    // Each definition adds a feature, so together they inherit 200 million.
    let mut sketch = chain("PartDefinition", "Subclassification", 20_000);
    for number in 1..=20_000 {
        sketch.add("PartUsage", &format!("n{number}::own{number}"));
    }
    let model = sketch.load();
    let error = model
        .get("n20000")
        .unwrap()
        .get(Property::Feature)
        .unwrap_err();
    assert!(error.to_string().contains("limit"), "{error}");

    let options = WriteOptions::default().properties(PropertySet::Full);
    let error = model.write(&mut std::io::sink(), &options).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit);
}

#[test]
fn many_usages_of_a_wide_definition_share_what_they_inherit() {
    // Worked out for each usage, these 50 million memberships would be past the limit.
    let mut sketch = Sketch::new();
    sketch.add("PartDefinition", "Wide");
    for number in 0..20_000 {
        let usage = format!("usage{number}");
        sketch.add("PartUsage", &format!("Wide::part{number}"));
        sketch.add("PartUsage", &usage);
        sketch.relate(&usage, "FeatureTyping", "Wide");
    }
    let model = sketch.load();
    for number in 0..2_500 {
        let usage = model.get(&*format!("usage{number}")).unwrap();
        assert!(usage.get(Property::InheritedMembership).is_ok());
    }
}

#[test]
fn a_full_export_refuses_qualified_names_of_many_gigabytes() {
    let mut sketch = Sketch::new();
    sketch.add("Package", "top");
    sketch.with(serde_json::json!({"declaredName": "x".repeat(1_000_000)}));
    for number in 0..5_000 {
        sketch.add("Package", &format!("top::n{number}"));
    }
    let options = WriteOptions::default().properties(PropertySet::Full);
    let error = sketch.load().write(&mut std::io::sink(), &options);
    assert_eq!(error.unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn parts_nested_100_000_deep_have_their_features() {
    let mut sketch = Sketch::new();
    sketch.add("PartUsage", "n0");
    for number in 1..=100_000 {
        let (owner, id) = (format!("n{}", number - 1), format!("n{number}"));
        sketch.add_below(&owner, "FeatureMembership", "PartUsage", &id);
    }
    let model = sketch.load_implied();
    assert_eq!(unavailable_properties(&model, "n99999"), [""; 0]);
    assert_eq!(own_ids(&model, "n99999", Property::Feature), ["n100000"]);

    let options = WriteOptions::default().properties(PropertySet::Full);
    let error = model.write(&mut std::io::sink(), &options).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit);
}

#[test]
fn a_cycle_has_a_full_export() {
    for (class, relationship) in CHAINS {
        let mut sketch = chain(class, relationship, 3);
        sketch.relate("n0", relationship, "n3");
        let export = load(full(&sketch.load()));
        assert_eq!(own_ids(&export, "n2", Property::Member), ["n0::inner"]);
    }
}
