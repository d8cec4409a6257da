//! The API's records, such as projects and commits, and the changes that a commit carries.

use serde_json::json;
use sysmlio::{Loader, Property, ReadOptions, RecordKind};

use crate::support::*;

#[test]
fn records_are_typed_and_written_back_in_both_formats() {
    let records = json!([
        {"@type": "Project", "@id": "p", "name": "Drone", "defaultBranch": {"@id": "b"}, "own": [1]},
        {"@id": "b", "head": {"@id": "c"}, "timestamp": "2026-01-02T03:04:05.6+01:00"},
        {"@type": "Commit", "@id": "c", "previousCommit": {"@id": "a"}},
    ]);
    for model in [
        model(records.clone()),
        load(packed(&model(records.clone()))),
    ] {
        let [project, branch, commit] = model.records() else {
            panic!()
        };
        assert_eq!(model.len(), 0);
        assert_eq!(json(&model), records);
        assert_eq!(project.name().unwrap(), "Drone");
        assert_eq!(project.default_branch(), branch.id());
        assert_eq!(branch.kind(), RecordKind::Branch);
        assert_eq!(branch.commit(), commit.id());
        assert_eq!(branch.created().unwrap().len(), 27);
        assert_eq!(commit.previous_commits(), ["a"]);
    }
}

#[test]
fn a_change_set_adds_replaces_and_deletes_and_leaves_links_right() {
    let base = model(json!([
        {"@type": "Dependency", "@id": "d", "client": [{"@id": "kept"}, {"@id": "gone"}, {"@id": "added"}]},
        {"@type": "Package", "@id": "kept", "declaredName": "old"},
        {"@type": "Package", "@id": "gone"},
    ]));
    assert_eq!(base.roots().count(), 3);
    let changes = json!({"@type": "Commit", "change": [
        {"identity": {"@id": "kept"}, "payload": {"@type": "Package", "declaredName": "new"}},
        {"identity": {"@id": "gone"}},
        {"identity": {"@id": "added"}, "payload": {"@type": "Package", "declaredName": "extra"}},
    ]});
    let mut loader = Loader::extending(base, ReadOptions::default());
    loader.read_slice(changes.to_string().as_bytes()).unwrap();
    let model = loader.finish().unwrap();
    assert_eq!(
        shown(model.get("d").unwrap(), Property::Client),
        "new, gone, extra"
    );
    assert_eq!(model.roots().count(), 3);
    assert_eq!(model.unresolved(), ["gone".into()]);
    assert_eq!(warnings(&model), [""; 0]);
}
