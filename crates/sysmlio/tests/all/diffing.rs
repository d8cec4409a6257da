//! Comparing two models, and writing their difference as a commit.

use proptest::prelude::*;
use serde_json::json;
use sysmlio::{Class, Diff, Matching, Model, Property, WriteOptions};

use crate::generator::models;
use crate::support::*;

/// The counts of added and removed elements, and then each changed value.
fn summary(diff: &Diff) -> String {
    let mut summary = format!("+{} -{}", diff.added().len(), diff.removed().len());
    for change in diff.changed() {
        for property in change.properties() {
            summary += &format!(
                " {}: {} > {}",
                property.name(),
                property.before(),
                property.after()
            );
        }
    }
    summary
}

#[test]
fn the_forms_of_the_library_are_equal() {
    let models = data!().join("models");
    let [full, sparse, packed] = [
        "stdlib.json.gz",
        "stdlib-sparse.json.gz",
        "stdlib.msgpack.gz",
    ]
    .map(|name| Model::open(models.join(name)).unwrap());
    assert!(
        Diff::new(&full, &sparse, Matching::Id).is_empty()
            && Diff::new(&sparse, &packed, Matching::Id).is_empty()
    );
    assert!(Diff::new(&packed, &full, Matching::Name).is_empty());
}

#[test]
fn only_real_differences_count() {
    let old = model(json!([
        {"@type": "PartUsage", "@id": "a", "isUnique": true, "qualifiedName": "x", "declaredName": "old", "tool": 1},
        {"@type": "Package", "@id": "b"},
        {"@type": "PartUsage", "@id": "c", "name": "before 2023"},
    ]));
    let new = model(json!([
        {"@type": "Package", "@id": "d"},
        {"@type": "ItemUsage", "@id": "c", "name": "renamed"},
        {"@type": "PartUsage", "@id": "a", "isEnd": true, "qualifiedName": "y", "declaredName": "new", "tool": 2},
    ]));
    let expected = "+1 -1 declaredName: old > new isEnd: false > true tool: 1 > 2 @type: PartUsage > ItemUsage name: before 2023 > renamed";
    assert_eq!(summary(&Diff::new(&old, &new, Matching::Id)), expected);
}

#[test]
fn the_case_of_an_id_is_no_difference_and_a_commit_needs_ids() {
    let [lower, upper] = [uuid(10), uuid(10).to_uppercase()]
        .map(|id| model(json!({"@type": "Package", "@id": id, "x": 1})));
    assert!(Diff::new(&lower, &upper, Matching::Id).is_empty());
    let [old, new] =
        [false, true].map(|value| model(json!({"@type": "PartUsage", "isEnd": value})));
    assert!(
        Diff::new(&old, &new, Matching::Id)
            .write_commit(Vec::new(), &WriteOptions::default())
            .is_err()
    );
}

#[test]
fn matching_by_name_sees_through_new_ids() {
    let old = load(EXAMPLE);
    let mut renumbered = text(&old);
    for element in old.elements() {
        let old_id = element.id().unwrap().to_string();
        renumbered = renumbered.replace(&old_id, &uuid(element.index()));
    }
    let mut new = load(renumbered);
    assert_eq!(summary(&Diff::new(&old, &new, Matching::Name)), "+0 -0");
    assert_eq!(Diff::new(&old, &new, Matching::Id).added().len(), old.len());

    let camera = new.lookup("camera").unwrap().id().unwrap().to_string();
    new.set(&camera, Property::IsComposite, false).unwrap();
    assert_eq!(
        summary(&Diff::new(&old, &new, Matching::Name)),
        "+0 -0 isComposite: true > false"
    );
    new.add_member(&camera, Class::PortUsage).unwrap();
    let diff = Diff::new(&old, &new, Matching::Name);
    assert!(
        diff.added().len() == 2
            && diff
                .write_commit(Vec::new(), &WriteOptions::default())
                .is_err()
    );
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn applying_the_commit_to_the_old_model_gives_the_new(
        old in models(),
        mut new in models(),
        shared in 0..8usize,
    ) {
        for (new_element, old_element) in new.iter_mut().zip(&old).take(shared) {
            *new_element = old_element.clone();
        }
        let old = model(old.into());
        let new = model(new.into());
        let mut commit = Vec::new();
        let diff = Diff::new(&old, &new, Matching::Id);
        diff.write_commit(&mut commit, &WriteOptions::default()).unwrap();
        let applied = merged(&[text(&old).as_bytes(), &commit]);
        prop_assert_eq!(summary(&Diff::new(&applied, &new, Matching::Id)), "+0 -0");
        prop_assert!(!warnings(&applied).contains(&"duplicate-id") && applied.len() == new.len());
    }
}
