//! Makes shapes that each differ from one plain model in a single way, so that the cost of that
//! difference shows.

use serde_json::{Value, json};

use crate::{COMMIT, Random, Shape, Wrapper};

/// The plain shape of these elements, followed by its variations. Each element must have a UUID as
/// its `@id`.
pub fn variations(elements: &[Value]) -> Vec<Shape> {
    let plain = |name| Shape::new(name, elements.to_vec());
    // `change` gets each element, and a new UUID that it may use.
    let changed = |name, change: &dyn Fn(&mut Value, String)| {
        let mut random = Random(2);
        let mut items = elements.to_vec();
        for item in &mut items {
            change(item, random.uuid().to_string());
        }
        Shape::new(name, items)
    };
    let with_references = |name, reference_to: &dyn Fn(&str) -> Value| {
        changed(name, &|item, _| rewrite_references(item, reference_to))
    };
    let with_context = |name, context: Value| {
        changed(name, &|item, _| {
            if let Value::Object(members) = item {
                members.shift_insert(0, "@context".into(), context.clone());
            }
        })
    };
    let beyond_ascii = |name| {
        changed(name, &|item, _| {
            if let Some(Value::String(declared_name)) = item.get_mut("declaredName") {
                declared_name.push_str("größe電池");
            }
        })
    };
    let in_commit = |name, envelope: &dyn Fn(&Value, String) -> Value| Shape {
        wrapper: COMMIT,
        ..changed(name, &|item, uuid| *item = envelope(item, uuid))
    };
    let target = |id: &str| {
        elements
            .iter()
            .find(|element| element["@id"] == id)
            .unwrap_or(&Value::Null)
    };

    vec![
        plain("plain"),
        Shape {
            spell_uuid: |uuid| uuid.to_uppercase(),
            ..plain("upper-case UUIDs")
        },
        Shape {
            spell_uuid: |uuid| format!("_19_0_3_{}", &uuid.replace('-', "")[..28]),
            ..plain("ids that are not UUIDs")
        },
        with_references(
            "@uri in references",
            &|id| json!({"@id": id, "@uri": format!("lib.json#{id}")}),
        ),
        with_references(
            "@type in references",
            &|id| json!({"@id": id, "@type": "Element"}),
        ),
        with_references(
            "target's type and name in references",
            &|id| json!({"@type": target(id)["@type"], "@id": id, "name": target(id)["declaredName"]}),
        ),
        with_references("bare ids", &|id| id.into()),
        changed("quoted boolean", &|item, _| {
            item["isImpliedIncluded"] = "false".into()
        }),
        changed("unknown scalars", &|item, _| {
            item["toolColour"] = "red".into();
            item["toolX"] = 12.into();
        }),
        changed("unknown object", &|item, _| item["tool"] = json!({"x": 1})),
        changed("filled aliasIds", &|item, _| {
            item["aliasIds"] = json!([format!("x{}", item["@id"].as_str().unwrap_or_default())]);
        }),
        changed("elementId differs", &|item, uuid| {
            item["elementId"] = uuid.into()
        }),
        with_context("@context string", "https://example.com/c.jsonld".into()),
        with_context(
            "@context object",
            json!({"@vocab": "http://omg.org/ns/sysml#"}),
        ),
        Shape {
            wrapper: Wrapper {
                before: r#"{"@context":{"@vocab":"x"},"@graph":["#,
                after: "]}",
            },
            ..plain("@graph")
        },
        beyond_ascii("names beyond ASCII"),
        Shape {
            rewrite_text: escape_beyond_ascii,
            ..beyond_ascii("the same, escaped")
        },
        Shape {
            is_indented: true,
            rewrite_text: |text| text.replace('\n', "\r\n"),
            ..plain("indented, CRLF")
        },
        in_commit("commit", &|element, uuid| {
            let identity = json!({"@type": "DataIdentity", "@id": element["@id"]});
            json!({"@type": "DataVersion", "@id": uuid, "identity": identity, "payload": element})
        }),
        in_commit("commit with another key", &|element, uuid| {
            let identity = json!({"@id": element["@id"]});
            json!({"@type": "DataVersion", "commit": {"@id": uuid}, "identity": identity, "payload": element})
        }),
        Shape {
            is_shuffled: true,
            ..plain("shuffled keys")
        },
        Shape {
            is_utf16: true,
            ..plain("UTF-16")
        },
    ]
}

/// Replaces each of the element's references with what `reference_to` makes of the id that it
/// names.
fn rewrite_references(element: &mut Value, reference_to: &dyn Fn(&str) -> Value) {
    let Value::Object(members) = element else {
        return;
    };
    for value in members.values_mut() {
        let items = match value {
            Value::Array(items) => &mut items[..],
            single => std::slice::from_mut(single),
        };
        for item in items {
            if let Some(id) = item.get("@id").and_then(Value::as_str) {
                *item = reference_to(id);
            }
        }
    }
}

/// Writes each character beyond ASCII as a JSON escape sequence.
fn escape_beyond_ascii(text: String) -> String {
    let escape = |unit: u16| match u8::try_from(unit) {
        Ok(byte) if byte.is_ascii() => char::from(byte).to_string(),
        _ => format!("\\u{unit:04x}"),
    };
    text.encode_utf16().map(escape).collect()
}
