//! Decides what one object of the input is, and reads it: an element, a change, an API record, or
//! something that is not part of a model.
//!
//! A *change* is an envelope, `{"payload": …, "identity": …}`. Its payload is an element, or is
//! null or missing for a deletion.
//!
//! Invariant: an item is returned for the fast path to learn from only if all that it did was to
//! add one element.

use super::element::{AddedElement, ElementReader};
use super::heading::Heading;
use crate::base::json_text::{JsonNode, Kind};
use crate::store::Intake;
use crate::{Class, Error, ErrorKind, FindingKind, Record, RecordKind};

#[derive(Default)]
pub(super) struct ItemReader {
    pub elements: ElementReader,
    /// Whether any object so far looked like part of a model.
    pub saw_model: bool,
    /// Whether any object so far had no type, `@id` or `elementId`.
    pub saw_other: bool,
    #[cfg(feature = "test-hooks")]
    pub items_read: u64,
}

impl ItemReader {
    /// Reads one item. Returns the element that it added, unless that did not look like part of a
    /// model.
    pub fn read<'t>(
        &mut self,
        intake: &mut Intake,
        item: JsonNode<'t>,
    ) -> Result<Option<AddedElement<'t>>, Error> {
        #[cfg(feature = "test-hooks")]
        {
            self.items_read += 1;
        }
        let heading = Heading::of(item);
        if !heading.is_change() {
            return self.content(intake, item, &heading, None);
        }
        self.saw_model = true;
        let payload = heading
            .payload
            .filter(|payload| payload.kind() != Kind::Null);
        match payload {
            Some(payload) if payload.kind() == Kind::Object => {
                self.content(intake, payload, &Heading::of(payload), Some(&heading))
            }
            Some(payload) => Err(not_a_model(
                payload,
                "a change's payload must be an object or null",
            )),
            None => {
                let id = heading.identity_id().and_then(JsonNode::text);
                intake.delete(id.as_deref().map(Into::into))?;
                Ok(None)
            }
        }
    }

    /// Reads an object that is not a change. `envelope` is the heading of the change that holds it.
    fn content<'t>(
        &mut self,
        intake: &mut Intake,
        object: JsonNode<'t>,
        heading: &Heading<'t>,
        envelope: Option<&Heading<'t>>,
    ) -> Result<Option<AddedElement<'t>>, Error> {
        let has_key = |key: &str| object.member(key).is_some();
        let type_name = heading.type_value.and_then(JsonNode::text);
        let record_kind = match type_name.as_deref() {
            Some(name) if Class::from_name(name).is_some() => None,
            Some("Error") => {
                let description = object
                    .member("description")
                    .and_then(JsonNode::text)
                    .unwrap_or_default();
                return Err(not_a_model(
                    object,
                    &format!("this is an error reply from a model server: {description}"),
                ));
            }
            Some(name) => RecordKind::from_name(name.strip_prefix("sysml:").unwrap_or(name)),
            None if has_key("json") && has_key("ns") && has_key("content") => {
                return Err(not_a_model(object, SYSON_STORAGE));
            }
            None if heading.has_element_id_key => None,
            None => RecordKind::from_keys(has_key)
                .or_else(|| has_key("change").then_some(RecordKind::Commit)),
        };
        if let Some(kind) = record_kind {
            self.saw_model = true;
            self.record(intake, kind, object)?;
            return Ok(None);
        }
        let looks_like_element =
            type_name.is_some() || heading.has_id_key || heading.has_element_id_key;
        self.saw_model |= looks_like_element;
        self.saw_other |= !looks_like_element;
        let added = self.elements.read(intake, object, heading, envelope)?;
        Ok((looks_like_element || envelope.is_some()).then_some(added))
    }

    /// Keeps an API record as JSON. The changes of a commit are applied and left out of it.
    fn record(
        &mut self,
        intake: &mut Intake,
        kind: RecordKind,
        object: JsonNode,
    ) -> Result<(), Error> {
        let mut json = String::from("{");
        let mut had_changes = false;
        for (key, value) in object.members() {
            // The decoder treats a commit as a wrapper only if its array begins with a change, so
            // other arrays of changes arrive here. An array of bare references to changes stays in
            // the record.
            let holds_changes = value.is_array()
                && (value.items().any(is_change) || value.items().next().is_none());
            let is_change_member = kind == RecordKind::Commit && key.is("change");
            if is_change_member && holds_changes {
                had_changes = true;
                self.apply_changes(intake, value.items())?;
            } else if is_change_member && is_change(value) {
                had_changes = true;
                intake.dataset.log.note(
                    FindingKind::ScalarForArray,
                    Some("Commit"),
                    Some("change"),
                    None,
                );
                self.apply_changes(intake, [value])?;
            } else {
                write_member(key, value, &mut json);
            }
        }
        json.push('}');
        if had_changes && object.member("@id").is_none() {
            Ok(())
        } else {
            intake.add_record(Record::new(kind, json))
        }
    }

    /// Applies the changes of a commit that was scanned whole, as one change set.
    fn apply_changes<'t>(
        &mut self,
        intake: &mut Intake,
        changes: impl IntoIterator<Item = JsonNode<'t>>,
    ) -> Result<(), Error> {
        intake.begin_change_set();
        for change in changes {
            if change.kind() == Kind::Null {
                continue;
            }
            // Refusing a commit within a commit bounds the recursion.
            let payload = change.member("payload").unwrap_or(change);
            let inner_changes = payload.member("change");
            let is_commit = inner_changes.is_some_and(|inner| inner.is_array() || is_change(inner));
            if change.kind() != Kind::Object || is_commit {
                return Err(not_a_model(
                    change,
                    "a commit holds something that is not a change",
                ));
            }
            self.read(intake, change)?;
        }
        Ok(())
    }

    /// Reads what is left of a wrapper without its arrays of items. That may be an element, or a
    /// commit with an id, which is kept as a record. Anything else only held the items, and is
    /// dropped.
    pub fn wrapper(&mut self, intake: &mut Intake, object: JsonNode) -> Result<(), Error> {
        self.saw_model = true;
        let type_value = object.member("@type");
        let type_name = type_value.and_then(JsonNode::text);
        let is_element = type_name.is_some_and(|name| Class::from_name(&name).is_some());
        let is_commit = match type_value {
            Some(name) => name.is("Commit") || name.is("sysml:Commit"),
            None => object.member("@context").is_none(),
        };
        if is_element {
            self.elements
                .read(intake, object, &Heading::of(object), None)?;
        } else if is_commit && object.member("@id").is_some() {
            intake.add_record(Record::new(RecordKind::Commit, object.source().into()))?;
        }
        Ok(())
    }
}

fn is_change(value: JsonNode) -> bool {
    Heading::of(value).is_change()
}

/// Appends a member to an object that is still open.
pub(super) fn write_member(key: JsonNode, value: JsonNode, json: &mut String) {
    if json.len() > 1 {
        json.push(',');
    }
    json.push_str(key.source());
    json.push(':');
    value.write_compact(json);
}

const SYSON_STORAGE: &str = "this is Eclipse SysON's own storage format; fetch the standard form from its REST API, \
                             for example with `sysmlio pull http://HOST/api/rest --project NAME -o model.json`";

#[cold]
fn not_a_model(node: JsonNode, message: &str) -> Error {
    Error::new(ErrorKind::NotAModel, message).at(node.span().start as u64)
}
