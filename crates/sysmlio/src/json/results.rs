//! The JSON form of elements, values, findings and diffs, which every front end shares.

use super::Printer;
use crate::{Change, Diff, Element, Finding, Report, Severity, Value};

fn printed(print: impl FnOnce(&Printer, &mut Vec<u8>)) -> String {
    let mut out = Vec::new();
    print(&Printer::new(false, 0), &mut out);
    String::from_utf8(out).unwrap_or_default()
}

fn text(text: Option<&str>) -> String {
    text.map_or(Value::Null, |text| Value::Text(text.into()))
        .to_json()
}

fn array<T>(items: &[T], json: impl Fn(&T) -> String) -> String {
    format!("[{}]", items.iter().map(json).collect::<Vec<_>>().join(","))
}

fn object(members: impl IntoIterator<Item = (&'static str, String)>) -> String {
    format!(
        "{{{}}}",
        members
            .into_iter()
            .map(|(key, value)| format!("\"{key}\":{value}"))
            .collect::<Vec<_>>()
            .join(",")
    )
}

fn id(element: Element) -> String {
    text(element.id().map(|id| id.to_string()).as_deref())
}

fn heading(element: Element) -> [(&'static str, String); 3] {
    [
        ("@id", id(element)),
        ("@type", text(Some(element.class_name()))),
        ("name", text(Some(&element.display_name()))),
    ]
}

impl Element<'_> {
    /// The element as compact JSON, with the keys and values that it was read with.
    pub fn to_json(self) -> String {
        printed(|printer, out| printer.element(out, self, &self.cells().collect::<Vec<_>>()))
    }
}

impl Value<'_> {
    /// The value in its standard JSON form, where a reference is `{"@id": …}`.
    pub fn to_json(&self) -> String {
        printed(|printer, out| printer.value(out, self))
    }
}

impl Finding {
    /// An object with `code`, `severity`, `message`, `class`, `property`, `count` and `elements`.
    pub fn to_json(&self) -> String {
        object([
            ("code", text(Some(self.kind().code()))),
            ("severity", text(Some(self.kind().severity().name()))),
            ("message", text(Some(self.kind().message()))),
            ("class", text(self.class())),
            ("property", text(self.property())),
            ("count", self.count().to_string()),
            ("elements", array(self.elements(), |id| text(Some(id)))),
        ])
    }
}

impl Report {
    /// An object with the counts `errors`, `warnings` and `libraryReferences`, and the `findings`.
    pub fn to_json(&self) -> String {
        object([
            ("errors", self.count(Severity::Error).to_string()),
            ("warnings", self.count(Severity::Warning).to_string()),
            ("libraryReferences", self.library_references().to_string()),
            ("findings", array(self.findings(), Finding::to_json)),
        ])
    }
}

impl Diff<'_> {
    /// An object with the arrays `added`, `removed` and `changed`. Each item has `@id`, `@type` and `name`. A changed
    /// one also has `previousId`, and `properties` with a `name`, `before` and `after` each.
    pub fn to_json(&self) -> String {
        let elements = |elements| array(elements, |&element| object(heading(element)));
        let change = |change: &Change| {
            let properties = array(change.properties(), |own| {
                object([
                    ("name", text(Some(own.name()))),
                    ("before", own.before().to_json()),
                    ("after", own.after().to_json()),
                ])
            });
            object(heading(change.after()).into_iter().chain([
                ("previousId", id(change.before())),
                ("properties", properties),
            ]))
        };
        object([
            ("added", elements(self.added())),
            ("removed", elements(self.removed())),
            ("changed", array(self.changed(), change)),
        ])
    }
}
