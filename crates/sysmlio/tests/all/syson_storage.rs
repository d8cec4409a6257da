//! Reading SysON's own storage.

use serde_json::{Value as Json, json};
use sysmlio::{ErrorKind, Limits, Model, ReadOptions, Stream};

use crate::support::*;

/// A node whose `id` is `node-` and its `elementId`.
fn node(class: &str, id: &str, mut data: Json) -> Json {
    data["elementId"] = id.into();
    json!({"id": format!("node-{id}"), "eClass": format!("sysml:{class}"), "data": data})
}

fn package(name: &str, members: Vec<Json>) -> String {
    let membership = |member: Json| {
        let id = format!("of-{}", member["id"].as_str().unwrap());
        node(
            "OwningMembership",
            &id,
            json!({"ownedRelatedElement": [member]}),
        )
    };
    let memberships: Vec<_> = members.into_iter().map(membership).collect();
    let root = node(
        "Package",
        name,
        json!({"declaredName": name, "ownedRelationship": memberships}),
    );
    json!({"json": {"version": "1.0"}, "ns": {"sysml": "http://www.eclipse.org/syson/sysml"}, "content": [root]}).to_string()
}

fn attribute(name: &str, type_address: &str) -> Json {
    let typing = node(
        "FeatureTyping",
        &format!("typing-{name}"),
        json!({"type": type_address}),
    );
    node(
        "AttributeUsage",
        name,
        json!({"declaredName": name, "ownedRelationship": [typing]}),
    )
}

fn definition(name: &str) -> Json {
    node("AttributeDefinition", name, json!({"declaredName": name}))
}

#[test]
fn references_lead_forwards_into_other_documents_and_into_the_library() {
    let first = package(
        "First",
        vec![
            attribute("a", "node-Later"),
            attribute("b", "sysml:AttributeDefinition sirius:///second#node-Other"),
            attribute(
                "c",
                "sysml:DataType kermllibrary:///any#14c0aa22-5489-59b5-b438-ded26e83ba31",
            ),
            definition("Later"),
        ],
    );
    let second = package("Second", vec![definition("Other")]);
    let model = merged(&[first.as_bytes(), second.as_bytes()]);
    assert_eq!(warnings(&model), [""; 0]);
    let labels = ["a", "b", "c"].map(|id| model.get(id).unwrap().label());
    assert_eq!(
        labels,
        [
            "attribute a : Later",
            "attribute b : Other",
            "attribute c : ScalarValues::Real"
        ]
    );
}

#[test]
fn the_order_of_keys_and_the_chunks_make_no_difference() {
    let input = package("P", vec![attribute("a", "node-D"), definition("D")]);
    let mut sorted: Json = serde_json::from_str(&input).unwrap();
    sorted.sort_all_objects();
    let sorted = format!("\u{feff}{sorted:#}").replace('\n', "\r\n");
    assert!(is_same(&load(&sorted), &load(&input)));
    let in_chunks = |size| outcome(sorted.as_bytes(), size, ReadOptions::default());
    assert_eq!(in_chunks(3), in_chunks(usize::MAX));

    let mut stream = Stream::new(input.as_bytes());
    let count = std::iter::from_fn(|| stream.next_element().unwrap().map(drop)).count();
    assert_eq!(count, 6);
}

#[test]
fn values_are_typed_unknown_ones_are_kept_and_a_repeated_element_id_loses_nothing() {
    let mut copy = definition("D");
    copy["id"] = "copy".into();
    let model = load(package(
        "P",
        vec![
            node(
                "LiteralRational",
                "r",
                json!({"value": "0.5", "aliasIds": ["x"], "eAnnotations": [{"source": "s"}]}),
            ),
            node("TriggerInvocationExpression", "t", json!({})),
            definition("D"),
            copy,
        ],
    ));
    assert_eq!((model.len(), warnings(&model)), (9, vec!["unknown-key"]));
    assert!(
        model
            .get("r")
            .unwrap()
            .to_json()
            .contains(r#""value":0.5,"aliasIds":["x"],"eAnnotations":[{"source":"s"}]"#)
    );
    assert!(
        model
            .get("t")
            .unwrap()
            .to_json()
            .contains(r#""kind":"after""#)
    );
    assert!(model.get("copy").is_some());
}

#[test]
fn a_bad_document_is_an_error() {
    let input = package("P", vec![definition("D")]);
    let error_of = |input: &str| Model::from_slice(input.as_bytes()).unwrap_err();
    assert_eq!(
        error_of(&input[..input.len() - 1]).kind(),
        ErrorKind::Truncated
    );
    assert_eq!(
        error_of(&input.replace("syson/sysml", "flow")).kind(),
        ErrorKind::NotAModel
    );
    let error = error_of(&input.replace("\"content\":[", "\"content\":[\n 7,"));
    assert_eq!(
        (error.kind(), error.line(), error.column()),
        (ErrorKind::Syntax, Some(2), Some(2))
    );
    let options = ReadOptions::default().limits(Limits::default().max_elements(2));
    assert!(outcome(input.as_bytes(), 100, options).contains("max-elements"));
}
