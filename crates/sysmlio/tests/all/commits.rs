//! Several inputs that touch one element: exports that disagree, and commits in any order.

use proptest::prelude::*;
use serde_json::{Value as Json, json};
use sysmlio::prelude::*;
use sysmlio::{Finding, Loader, Model, ReadOptions, Stream};

use crate::support::*;

/// An envelope that gives the element `id` this name. The name `-` deletes it.
fn change(id: &str, name: &str) -> Json {
    let payload = (name != "-").then(|| json!({"@type": "Package", "declaredName": name}));
    json!({"payload": payload, "identity": {"@id": id}})
}

/// A commit whose changes are written as `id=name`, after the commits `previous`.
fn commit(id: &str, previous: &[&str], changes: &[&str]) -> Json {
    let changes = changes.iter().map(|text| text.split_once('=').unwrap());
    let changes: Json = changes.map(|(id, name)| change(id, name)).collect();
    let previous: Json = match previous {
        [] => Json::Null,
        [only] => json!({"@id": only}),
        several => several.iter().map(|id| json!({"@id": id})).collect(),
    };
    json!({"@type": "Commit", "change": changes, "@id": id, "previousCommit": previous})
}

fn from_files(files: &[&Json]) -> Model {
    let texts: Vec<_> = files.iter().map(|file| file.to_string()).collect();
    merged(&texts.iter().map(String::as_bytes).collect::<Vec<_>>())
}

/// Each element as `id=name`, sorted.
fn state(model: &Model) -> Vec<String> {
    let mut state = Vec::new();
    for element in model.elements() {
        let name = element.declared_name().unwrap();
        state.push(format!("{}={name}", element.id().unwrap()));
    }
    state.sort();
    state
}

/// Each warning as its code, its count and the ids that it names.
fn summary(warnings: &[Finding]) -> Vec<String> {
    let describe = |warning: &Finding| {
        let ids = warning.elements().join(" ");
        format!("{} {} {ids}", warning.kind().code(), warning.count())
    };
    warnings.iter().map(describe).collect()
}

#[track_caller]
fn assert_loads(files: &[&Json], expected: &[&str], warnings: &[&str]) {
    let one_array = json!(files);
    for model in [from_files(files), from_files(&[&one_array])] {
        assert_eq!(state(&model), expected);
        assert_eq!(summary(&model.warnings()), warnings);
    }
}

/// Enough envelopes for the fast path to take nearly all. Every hundredth element gets `name`.
fn export(name: &str, envelope_type: Option<&str>) -> Json {
    let envelope = |number: usize| {
        let is_named = number % 100 == 50;
        let mut envelope = change(&format!("e{number}"), if is_named { name } else { "same" });
        if let Some(envelope_type) = envelope_type {
            envelope["@type"] = envelope_type.into();
        }
        envelope
    };
    (0..700).map(envelope).collect()
}

#[test]
fn exports_that_disagree_say_how_many_elements_were_replaced() {
    let [old, new] = ["old", "new"].map(|name| export(name, None));
    let old_packed = packed(&model(old.clone()));
    for first in [old.to_string().as_bytes(), &old_packed] {
        let model = merged(&[first, new.to_string().as_bytes()]);
        assert_eq!(model.get("e650").unwrap().declared_name(), Some("new"));
        let expected = "replaced-element 7 e50 e150 e250 e350 e450";
        assert_eq!(summary(&model.warnings()), [expected]);
    }
    assert_eq!(from_files(&[&old, &old]).warnings(), []);
}

#[test]
fn what_is_plainly_a_commit_replaces_without_a_warning() {
    let old = export("old", None);
    let commit = json!({"change": export("new", None)});
    for changes in [&commit, &export("new", Some("DataVersion"))] {
        let model = from_files(&[&old, changes]);
        assert_eq!(model.get("e650").unwrap().declared_name(), Some("new"));
        assert_eq!(model.warnings(), []);
    }
    // What the fast path learned within a commit does not make a later export one.
    let model = from_files(&[&commit, &old]);
    assert_eq!(total_count(&model.warnings()), 7);
}

#[test]
fn commits_give_the_newest_state_in_every_order() {
    let commits = [
        commit("c1", &[], &["a=1", "b=1", "c=1", "d=1"]),
        commit("c2", &["c1"], &["a=2", "b=-", "c=-", "e=2"]),
        commit("c3", &["c2"], &["a=3", "c=3", "e=-"]),
    ];
    for order in [
        [0, 1, 2],
        [0, 2, 1],
        [1, 0, 2],
        [1, 2, 0],
        [2, 0, 1],
        [2, 1, 0],
    ] {
        let files = order.map(|index| &commits[index]);
        assert_loads(&files, &["a=3", "c=3", "d=1"], &[]);
        assert_eq!(from_files(&files).unresolved(), []);
    }
}

#[test]
fn the_links_of_a_commit_may_have_any_form() {
    let first = commit(&uuid(1), &[], &["a=1"]);
    let link = json!({"@id": uuid(1).to_uppercase()});
    let changes = [change("a", "2")];
    for second in [
        json!({"previousCommit": link, "@id": "c2", "change": changes}),
        json!({"@type": "Commit", "change": changes, "previousCommit": [link]}),
        json!({"@type": "Commit", "change": [null, changes[0]], "previousCommit": uuid(1)}),
    ] {
        assert_eq!(state(&from_files(&[&second, &first])), ["a=2"]);
    }
}

#[test]
fn commits_apply_to_an_export_and_other_changes_apply_to_them() {
    let base = json!([change("a", "0"), change("b", "0")]);
    let second = commit("c2", &["c1"], &["a=2", "b=2"]);
    let third = commit("c3", &["c2"], &["a=3", "b=-"]);
    assert_loads(&[&base, &third, &second], &["a=3"], &[]);
    let patch = json!({"@type": "Commit", "change": [change("a", "patched")]});
    assert_loads(&[&base, &third, &second, &patch], &["a=patched"], &[]);
    assert_loads(&[&base, &third, &patch, &second], &["a=patched"], &[]);
}

#[test]
fn branches_are_warned_of_only_where_they_disagree() {
    let root = commit("root", &[], &["a=0", "b=0", "c=0", "d=0"]);
    let left = commit("left", &["root"], &["a=left", "b=left", "d=same"]);
    let right = commit("right", &["root"], &["a=right", "c=right", "d=same"]);
    let expected = ["a=right", "b=left", "c=right", "d=same"];
    assert_loads(
        &[&left, &right, &root],
        &expected,
        &["unordered-commits 1 a"],
    );
    let merge = commit("merge", &["left", "right"], &["a=both"]);
    let expected = ["a=both", "b=left", "c=right", "d=same"];
    assert_loads(&[&merge, &left, &right, &root], &expected, &[]);
}

#[test]
fn a_gap_is_warned_of_unless_a_listed_commit_bridges_it() {
    let first = commit("c1", &[], &["a=1"]);
    let third = commit("c3", &["c2"], &["a=3"]);
    let warnings = ["unordered-commits 1 a", "unordered-commits 1 c3"];
    assert_loads(&[&third, &first], &["a=3"], &warnings);
    let listed = json!({"@type": "Commit", "@id": "c2", "previousCommit": {"@id": "c1"}});
    assert_loads(&[&third, &first, &listed], &["a=3"], &[]);
}

#[test]
fn commits_that_only_their_times_put_in_order_are_warned_of() {
    let dated = |id: &str, day: &str, name: &str| json!({"@type": "Commit", "@id": id, "created": day, "change": [change("a", name)]});
    let first = dated("c1", "2026-01-01T00:00:00Z", "1");
    let second = dated("c2", "2026-01-02T00:00:00Z", "2");
    assert_loads(&[&first, &second], &["a=2"], &[]);
    assert_loads(&[&second, &first], &["a=1"], &["unordered-commits 1 c1"]);
}

#[test]
fn a_cycle_is_warned_of() {
    let first = commit("c1", &["c2"], &["a=1"]);
    let second = commit("c2", &["c1"], &["a=2"]);
    assert_loads(&[&first, &second], &["a=2"], &["unordered-commits 1 a"]);
}

#[test]
fn a_deletion_that_no_commit_explains_is_warned_of() {
    let first = commit("c1", &[], &["a=1"]);
    let second = commit("c2", &["c1"], &["b=-"]);
    assert_loads(&[&second, &first], &["a=1"], &["nothing-to-delete 1 b"]);
}

#[test]
fn a_stream_and_a_finished_model_warn_of_an_older_commit() {
    let first = commit("c1", &[], &["a=1"]);
    let second = commit("c2", &["c1"], &["a=2"]);
    let cases = [
        (&first, &second, vec![]),
        (&second, &first, vec!["unordered-commits 1 c1"]),
    ];
    for (earlier, later, expected) in cases {
        let input = json!([earlier, later]).to_string();
        let mut stream = Stream::new(input.as_bytes());
        while stream.next_element().unwrap().is_some() {}
        assert_eq!(summary(&stream.warnings()), expected);

        let mut loader = Loader::extending(model(earlier.clone()), ReadOptions::default());
        loader.read_slice(later.to_string().as_bytes()).unwrap();
        assert_eq!(summary(&loader.finish().unwrap().warnings()), expected);
    }
}

proptest! {
    #![proptest_config(config(16))]

    #[test]
    fn a_long_shuffled_history_gives_what_it_gives_in_order(
        order in Just(Vec::from_iter(0..150_usize)).prop_shuffle(),
        touched in prop::collection::vec(prop::collection::btree_set(0..40_usize, 0..8), 150),
    ) {
        let mut present = std::collections::BTreeMap::new();
        let mut commits = Vec::new();
        for (number, elements) in touched.iter().enumerate() {
            let mut changes = Vec::new();
            for &element in elements {
                if (number + element) % 3 == 0 && present.remove(&element).is_some() {
                    changes.push(format!("e{element}=-"));
                } else {
                    changes.push(format!("e{element}={number}"));
                    present.insert(element, format!("e{element}={number}"));
                }
            }
            let changes: Vec<_> = changes.iter().map(String::as_str).collect();
            commits.push(commit(&uuid(number + 1), &[&uuid(number)], &changes));
        }
        let mut expected: Vec<_> = present.values().map(String::as_str).collect();
        expected.sort_unstable();
        let files: Vec<_> = order.iter().map(|&index| &commits[index]).collect();
        assert_loads(&files, &expected, &[]);
    }
}
