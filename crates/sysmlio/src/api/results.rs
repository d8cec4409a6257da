//! The JSON form of elements, values, findings, diffs and errors, which every front end shares.
//!
//! Programs read these keys, so a key that was released is never renamed or dropped.

use crate::format::json::element_as_read;
use crate::{
    Change, Diff, Element, Error, Finding, Id, JsonText, Occurrence, Place, PropertyChange, Record,
    Reference, Report,
};
use crate::{Severity, Value};

/// The id as it was written.
impl From<Id<'_>> for JsonText {
    fn from(id: Id<'_>) -> Self {
        id.text(&mut [0; 36]).into()
    }
}

/// An object with `@type`, `@id`, and the keys and values that the element was read with.
impl From<Element<'_>> for JsonText {
    fn from(element: Element<'_>) -> Self {
        if let Some(node) = element.stored() {
            return element_as_read(node);
        }
        let heading = [
            ("@type", element.class_name().into()),
            ("@id", element.id().into()),
        ];
        let entries = element
            .entries()
            .map(|(key, value)| (key, Self::from(&value)));
        Self::object(heading.into_iter().chain(entries))
    }
}

/// `{"@id": …}`, with any further keys that the reference was read with.
impl<T> From<Reference<'_, T>> for JsonText {
    fn from(reference: Reference<'_, T>) -> Self {
        match reference.json_as_read() {
            Some(json) => Self::trusted(json),
            None => Self::object([("@id", reference.id().into())]),
        }
    }
}

/// The value in its standard JSON form. A program can also make values that no model holds: a
/// number that is not finite becomes `null`, and invalid JSON becomes a string.
impl From<&Value<'_>> for JsonText {
    fn from(value: &Value<'_>) -> Self {
        match value {
            Value::Null => Self::null(),
            Value::Boolean(boolean) => (*boolean).into(),
            Value::Integer(integer) => Self::trusted(integer.to_string()),

            Value::Real(real) if !real.is_finite() => Self::null(),
            Value::Real(real) => Self::trusted(format!("{real:?}")),
            Value::Text(text) => text.as_ref().into(),
            Value::Texts(texts) => Self::array(texts.iter().map(|&text| text.into())),
            Value::Reference(reference) => (*reference).into(),
            Value::References(references) => Self::array(references.clone().map(Self::from)),
            Value::List(items) => Self::array(items.iter().map(Self::from)),
            Value::Digits(json) | Value::Json(json) => Self::checked(json),
        }
    }
}

/// The record with every key that it was read with.
impl From<&Record> for JsonText {
    fn from(record: &Record) -> Self {
        Self::trusted(record.json())
    }
}

/// An object with `code`, `severity`, `message`, `class`, `property`, `count` and `elements`. A finding about
/// text also has `places`, and one about a validation rule has `occurrences`.
impl From<&Finding> for JsonText {
    fn from(finding: &Finding) -> Self {
        let mut members = vec![
            ("code", finding.code().into()),
            ("severity", finding.kind().severity().name().into()),
            ("message", finding.message().into()),
            ("class", finding.class().into()),
            ("property", finding.property().into()),
            ("count", finding.count().into()),
            (
                "elements",
                Self::array(finding.elements().iter().map(|id| id.as_str().into())),
            ),
        ];
        if !finding.places().is_empty() || finding.rule().is_some() {
            append_places(finding, &mut members);
        }
        Self::object(members)
    }
}

type Members = Vec<(&'static str, JsonText)>;

// It is not inlined, so that a browser can fetch it with the library's outline.
#[inline(never)]
fn append_places(finding: &Finding, members: &mut Members) {
    if !finding.places().is_empty() {
        let places = finding.places().iter().map(place_json);
        members.push(("places", JsonText::array(places)));
    }
    if finding.rule().is_some() {
        let occurrences = finding.occurrences().iter().map(occurrence_json);
        members.push(("occurrences", JsonText::array(occurrences)));
    }
}

fn place_json(place: &Place) -> JsonText {
    JsonText::object([
        ("input", place.input().into()),
        ("line", place.line().into()),
        ("column", place.column().into()),
        ("text", place.text().into()),
        ("suggestion", place.suggestion().into()),
    ])
}

fn occurrence_json(occurrence: &Occurrence) -> JsonText {
    JsonText::object([
        ("element", occurrence.element().into()),
        ("name", occurrence.name().into()),
        ("message", occurrence.message().into()),
        ("place", occurrence.place().map(place_json).into()),
    ])
}

/// An object with `kind` and `message`, and those of `input`, `offset`, `line`, `column`,
/// `excerpt`, `element` and `property` that are known.
impl From<&Error> for JsonText {
    fn from(error: &Error) -> Self {
        let members: [(&str, Option<Self>); 9] = [
            ("kind", Some(error.kind().code().into())),
            ("message", Some(error.to_string().into())),
            ("input", error.input().map(Self::from)),
            ("offset", error.offset().map(Self::from)),
            ("line", error.line().map(Self::from)),
            ("column", error.column().map(Self::from)),
            ("excerpt", error.excerpt().map(Self::from)),
            ("element", error.element().map(Self::from)),
            ("property", error.property().map(Self::from)),
        ];
        Self::object(
            members
                .into_iter()
                .filter_map(|(key, value)| Some((key, value?))),
        )
    }
}

impl Element<'_> {
    /// The element as compact JSON, with the keys and values that it was read with.
    pub fn to_json(self) -> String {
        JsonText::from(self).into()
    }
}

impl Value<'_> {
    /// The value in its standard JSON form, where a reference is `{"@id": …}`.
    pub fn to_json(&self) -> String {
        JsonText::from(self).into()
    }
}

impl Finding {
    /// An object with `code`, `severity`, `message`, `class`, `property`, `count` and `elements`, and with
    /// `places` and a rule's `occurrences` if it has any.
    pub fn to_json(&self) -> String {
        JsonText::from(self).into()
    }
}

impl Report {
    /// An object with the counts `errors`, `warnings` and `libraryReferences`, and the `findings`. It has `notes`
    /// if there are any. After the rules it also has the count `notChecked`, and the findings `unchecked`.
    pub fn to_json(&self) -> String {
        let mut members = vec![
            ("errors", self.count(Severity::Error).into()),
            ("warnings", self.count(Severity::Warning).into()),
            ("libraryReferences", self.library_references().into()),
            ("findings", findings_json(self.findings())),
        ];
        if self.additions.is_some() {
            append_additions(self, &mut members);
        }
        JsonText::object(members).into()
    }
}

fn findings_json(findings: &[Finding]) -> JsonText {
    JsonText::array(findings.iter().map(JsonText::from))
}

// It is not inlined, so that a browser can fetch it with the library's outline.
#[inline(never)]
fn append_additions(report: &Report, members: &mut Members) {
    if report.has_run_rules() {
        let count = report.not_checked().iter().map(Finding::count).sum::<u64>();
        members.push(("notChecked", count.into()));
        members.push(("unchecked", findings_json(report.not_checked())));
    }
    if !report.notes().is_empty() {
        let notes = report.notes().iter().map(|note| note.as_str().into());
        members.push(("notes", JsonText::array(notes)));
    }
}

impl Diff<'_> {
    /// An object with the arrays `added`, `removed` and `changed`. Each item has `@id`, `@type` and
    /// `name`. A changed one also has `previousId`, and `properties` with a `name`, `before` and
    /// `after` each.
    pub fn to_json(&self) -> String {
        let list = |elements: &[Element]| {
            JsonText::array(
                elements
                    .iter()
                    .map(|&element| JsonText::object(identifying_members(element))),
            )
        };
        let diff = JsonText::object([
            ("added", list(self.added())),
            ("removed", list(self.removed())),
            (
                "changed",
                JsonText::array(self.changed().iter().map(change_json)),
            ),
        ]);
        diff.into()
    }
}

fn identifying_members(element: Element) -> [(&'static str, JsonText); 3] {
    [
        ("@id", element.id().into()),
        ("@type", element.class_name().into()),
        ("name", element.display_name().into()),
    ]
}

fn change_json(change: &Change) -> JsonText {
    let details = [
        ("previousId", change.before().id().into()),
        (
            "properties",
            JsonText::array(change.properties().iter().map(property_change_json)),
        ),
    ];
    JsonText::object(
        identifying_members(change.after())
            .into_iter()
            .chain(details),
    )
}

fn property_change_json(change: &PropertyChange) -> JsonText {
    JsonText::object([
        ("name", change.name().into()),
        ("before", change.before().into()),
        ("after", change.after().into()),
    ])
}
