//! Compares our full export of each of the OMG's examples with that of its Pilot Implementation, and
//! with the official schema.
//!
//! Every difference from the Pilot is in `agreement_differences.tsv`, under a cause that
//! `agreement_causes.tsv` explains. An entry such as `1a2b3c4d-2+5` has the start of an element's id,
//! how many of the Pilot's items we lack, and how many more we have.
//!
//! Only the elements of the lean file are compared, since the Pilot is not repeatable inside those that
//! it adds. An added element counts by its metaclass, and a list without regard to order.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::io::Read;
use std::path::Path;

use sysmlio::{Element, Model, Value};

use crate::schema::Schema;
use crate::support::*;

const KNOWN_DIFFERENCES: &str = include_str!("agreement_differences.tsv");
const CAUSES: &str = include_str!("agreement_causes.tsv");

/// A model's name, a property, and an entry as described above.
type Difference = (String, String, String);

#[test]
fn full_exports_fit_the_schema_and_differ_from_the_pilot_only_where_known() {
    let data = data!();
    let schema = Schema::open(&data);
    let index = std::fs::read_to_string(data.join("examples/INDEX.tsv")).unwrap();
    let names: Vec<_> = columns(&index).map(|columns| columns[0]).collect();
    assert_eq!(names.len(), 177);

    let mut found = BTreeSet::new();
    for name in names {
        let lean = load(read(data.join(format!("examples/{name}.lean.json.gz"))));
        let ours = load(full(&lean));
        assert_eq!(schema.violations(&ours), [""; 0], "{name}");
        let theirs = load(read_xz(&data.join(format!("examples/{name}.full.json.xz"))));
        // This is here, and not beside the other forms, because unpacking the full ones takes long.
        crate::rule_oracle::assert_no_error(&theirs, name);
        for element in lean.elements() {
            for (property, entry) in differences(element, &theirs, &ours) {
                found.insert((name.to_owned(), property, entry));
            }
        }
    }
    let known = known_differences();
    let new: Vec<_> = found.difference(&known).collect();
    let gone: Vec<_> = known.difference(&found).collect();
    assert!(
        new.is_empty() && gone.is_empty(),
        "new: {new:?}\ngone: {gone:?}"
    );
}

#[test]
fn each_cause_is_both_explained_and_used() {
    let causes = |table| {
        columns(table)
            .map(|columns| columns[0])
            .collect::<BTreeSet<_>>()
    };
    assert_eq!(causes(KNOWN_DIFFERENCES), causes(CAUSES));
}

/// The columns of each line below the heading.
pub fn columns(table: &str) -> impl Iterator<Item = Vec<&str>> {
    table.lines().skip(1).map(|line| line.split('\t').collect())
}

fn known_differences() -> BTreeSet<Difference> {
    let mut known = BTreeSet::new();
    for columns in columns(KNOWN_DIFFERENCES) {
        let [_cause, model, property, entries] = columns[..] else {
            panic!("this line needs four columns: {columns:?}");
        };
        for entry in entries.split(' ') {
            known.insert((model.to_owned(), property.to_owned(), entry.to_owned()));
        }
    }
    known
}

pub fn read_xz(path: &Path) -> Vec<u8> {
    let packed = std::fs::read(path).unwrap();
    let mut plain = Vec::new();
    liblzma::read::XzDecoder::new(&packed[..])
        .read_to_end(&mut plain)
        .unwrap();
    plain
}

/// Each property in which two exports of a lean element differ, with the entry for that.
fn differences(lean: Element, theirs: &Model, ours: &Model) -> Vec<(String, String)> {
    let id = lean.id().unwrap().to_string();
    let [expected, got] = [theirs, ours].map(|export| items(export.get(&*id).unwrap(), lean));
    // Our export also has each property under the names that it redefines, which the schema asks for.
    let implied = got.keys().filter(|key| key.starts_with("implied "));
    let mut found = Vec::new();
    for key in expected.keys().chain(implied).collect::<BTreeSet<_>>() {
        let mut surplus = HashMap::<_, isize>::new();
        for (side, sign) in [(&expected, -1), (&got, 1)] {
            for item in side.get(key).into_iter().flatten() {
                *surplus.entry(item).or_default() += sign;
            }
        }
        let lacking: isize = surplus.values().map(|&count| (-count).max(0)).sum();
        let extra: isize = surplus.values().map(|&count| count.max(0)).sum();
        if lacking + extra > 0 {
            found.push((key.clone(), format!("{}-{lacking}+{extra}", &id[..8])));
        }
    }
    found
}

/// What an export says about an element beyond the lean file, by property. The targets of its implied
/// relationships come under keys such as `implied Subsetting`.
fn items(exported: Element, lean: Element) -> BTreeMap<String, Vec<String>> {
    let mut by_key = BTreeMap::<_, Vec<_>>::new();
    for (key, value) in exported.entries() {
        if lean.entry(key).is_none() {
            by_key.insert(key.to_owned(), texts(&value, lean.model()));
        }
    }
    let relationships = exported.entry("ownedRelationship").unwrap();
    for relationship in relationships.references().filter_map(|it| it.element()) {
        if relationship.entry("isImplied") == Some(Value::Boolean(true)) {
            let targets = texts(&relationship.entry("target").unwrap(), lean.model());
            let key = format!("implied {}", relationship.class_name());
            by_key.entry(key).or_default().push(targets.join(" "));
        }
    }
    by_key
}

/// The items of a value. Null, false and the empty string have none.
fn texts(value: &Value, lean: &Model) -> Vec<String> {
    match value {
        Value::Reference(_) | Value::References(_) => {
            let texts = value.references().map(|reference| {
                let id = reference.id().unwrap();
                match reference.element().filter(|_| lean.get(id).is_none()) {
                    Some(added) => format!("added {}", added.class_name()),
                    None => id.to_string(),
                }
            });
            texts.collect()
        }
        Value::Boolean(false) => Vec::new(),
        other => {
            let text = other.to_string();
            Vec::from_iter((!text.is_empty()).then_some(text))
        }
    }
}
