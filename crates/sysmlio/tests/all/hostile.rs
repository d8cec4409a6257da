//! Inputs that would exhaust time, memory or the stack of a careless reader.

use std::io::Read;

use serde_json::{Map, Value as Json, json};
use sysmlio::{Diff, ErrorKind, Limits, Loader, Matching, Model, Property, ReadOptions, Severity};

use crate::support::*;

const MANY: usize = 100_000;

/// JSON Lines with [`MANY`] elements.
fn lines(element: impl Fn(usize) -> Json) -> String {
    (0..MANY)
        .map(|number| format!("{}\n", element(number)))
        .collect()
}

#[test]
fn a_million_brackets_are_refused() {
    assert_eq!(
        Model::from_slice(&vec![b'['; 1_000_000])
            .unwrap_err()
            .kind(),
        ErrorKind::Limit
    );
}

#[test]
fn an_endless_string_behind_gzip_is_refused() {
    let endless = br#"[{"@id": "a", "body": ""#.chain(std::io::repeat(b'a'));
    let mut loader = Loader::with_options(
        ReadOptions::default().limits(Limits::default().max_element_bytes(8 << 20)),
    );
    let error = loader
        .read(flate2::read::GzEncoder::new(
            endless,
            flate2::Compression::fast(),
        ))
        .unwrap_err();
    assert!(error.message().contains("max-element-bytes"), "{error}");
}

#[test]
fn a_claim_of_four_billion_rows_is_refused() {
    let error = Model::from_slice(b"\xdc\x00\xa8\xd6\xff\0\0\0\0\xdd\xff\xff\xff\xff").unwrap_err();
    assert!(error.message().contains("max-elements"), "{error}");
}

#[test]
fn a_different_unknown_key_on_each_element_is_kept() {
    let model = load(lines(
        |number| json!({"@type": "Package", "@id": uuid(number), format!("key{number}"): number}),
    ));
    assert_eq!(total_count(&model.warnings()), MANY as u64);
    let reloaded = load(packed(&model));
    let last = reloaded.get(&uuid(MANY - 1)).unwrap();
    assert_eq!(last.entry("key99999").unwrap().to_json(), "99999");
}

#[test]
fn a_great_many_lists_that_might_hold_changes_are_each_looked_at_once() {
    let model = load(format!(
        r#"[{{"@type":"Package","@id":"p"{}}}]"#,
        r#","change":[{"é":1}]"#.repeat(5 * MANY)
    ));
    assert_eq!(model.warnings()[0].count(), 5 * MANY as u64 - 1);
}

#[test]
fn shuffled_keys_are_read_correctly() {
    let keys = [
        "isAbstract",
        "isComposite",
        "isConstant",
        "isDerived",
        "isEnd",
        "isOrdered",
        "isPortion",
        "isUnique",
        "isVariation",
    ];
    let input = lines(|number| {
        let mut members: Vec<_> = keys
            .iter()
            .map(|&key| (key.to_owned(), json!(key == "isEnd")))
            .collect();
        members.extend([
            ("@type".into(), json!("PartUsage")),
            ("@id".into(), json!(uuid(number))),
        ]);
        // A Fisher-Yates shuffle that takes its choices from `number`, so each order is different.
        let mut choices = number;
        for last in 1..members.len() {
            members.swap(last, choices % (last + 1));
            choices /= last + 1;
        }
        members.into_iter().collect::<Map<_, _>>().into()
    });
    let model = load(input);
    assert_eq!(model.elements().count(), MANY);
    for element in model.elements() {
        assert_eq!(shown(element, Property::IsEnd), "true");
        assert_eq!(shown(element, Property::IsUnique), "false");
    }
}

#[test]
fn a_very_deep_chain_needs_no_recursion() {
    let link = |number: usize| json!({"@id": uuid(number)});
    let model = load(lines(|number| match number % 2 {
        0 => {
            json!({"@type": "Package", "@id": uuid(number), "declaredName": "p", "owningRelationship": number.checked_sub(1).map(link)})
        }
        _ => {
            json!({"@type": "OwningMembership", "@id": uuid(number), "owningRelatedElement": link(number - 1)})
        }
    }));
    let deepest = model.get(&uuid(MANY - 2)).unwrap();
    let name = shown(deepest, Property::QualifiedName);
    assert_eq!(name.len(), MANY / 2 * "p::".len() - "::".len());
    assert_eq!(model.find(&name), Some(deepest));
    assert!(
        model
            .elements()
            .all(|element| shown(element, Property::IsLibraryElement) == "false")
    );
    assert_eq!(
        sysmlio::Table::new(&model, sysmlio::Class::Element, &[])
            .unwrap_err()
            .kind(),
        ErrorKind::Limit
    );
    assert_eq!(model.check().count(Severity::Error), 0);
    assert!(Diff::new(&model, &model.clone(), Matching::Name).is_empty());
    assert_eq!(model.clone().remove(&uuid(0)).unwrap(), MANY);
}

#[test]
fn a_long_cycle_of_redefinitions_ends() {
    let link = |number: usize| json!({"@id": uuid(number % MANY)});
    let model = load(lines(|number| match number % 2 {
        0 => {
            json!({"@type": "PartUsage", "@id": uuid(number), "ownedRelationship": [link(number + 1)]})
        }
        _ => {
            json!({"@type": "Redefinition", "@id": uuid(number), "redefinedFeature": link(number + 1)})
        }
    }));
    assert!(
        model
            .elements()
            .all(|element| shown(element, Property::Name).is_empty())
    );
    let first = model.at(0).unwrap();
    assert_eq!(first.all_supertypes().count(), MANY / 2 - 1);
    assert_eq!(shown(first, Property::Type), "");
}
