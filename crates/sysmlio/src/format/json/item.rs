//! Tells what one object of a file is: an element, a change, an API record, or no model at all.

use super::element::{Added, ElementReader};
use super::heading::Heading;
use crate::base::json_text::{JsonNode, Kind};
use crate::store::Intake;
use crate::{Class, Error, ErrorKind, FindingKind, Record, RecordKind};

#[derive(Default)]
pub(super) struct ItemReader {
    pub elements: ElementReader,
    /// Whether anything so far had the look of a model.
    pub saw_model: bool,
    pub saw_other: bool,
    #[cfg(feature = "test-hooks")]
    pub items_read: u64,
}

impl ItemReader {
    /// Returns the element that `item` is or holds, unless it has nothing of the look of a model.
    pub fn read<'t>(
        &mut self,
        intake: &mut Intake,
        item: JsonNode<'t>,
    ) -> Result<Option<Added<'t>>, Error> {
        #[cfg(feature = "test-hooks")]
        {
            self.items_read += 1;
        }
        let heading = Heading::of(item);
        if !heading.is_change() {
            return self.content(intake, item, &heading, None);
        }
        self.saw_model = true;
        match heading
            .payload
            .filter(|payload| payload.kind() != Kind::Null)
        {
            Some(payload) if payload.kind() == Kind::Object => {
                self.content(intake, payload, &Heading::of(payload), Some(&heading))
            }
            Some(payload) => Err(not_a_model(
                payload,
                "a change's payload must be an object or null",
            )),
            None => {
                let id = heading.identity_id().and_then(JsonNode::text);
                intake.delete(id.as_deref().map(Into::into)).map(|()| None)
            }
        }
    }

    fn content<'t>(
        &mut self,
        intake: &mut Intake,
        object: JsonNode<'t>,
        heading: &Heading<'t>,
        envelope: Option<&Heading<'t>>,
    ) -> Result<Option<Added<'t>>, Error> {
        let has = |key: &str| object.member(key).is_some();
        let type_name = heading.type_value.and_then(JsonNode::text);
        let record = match type_name.as_deref() {
            Some(name) if Class::from_name(name).is_some() => None,
            Some("Error") => {
                let description = object
                    .member("description")
                    .and_then(JsonNode::text)
                    .unwrap_or_default();
                return Err(not_a_model(
                    object,
                    &format!("this is an error reply of a model server: {description}"),
                ));
            }
            Some(name) => RecordKind::from_name(name.strip_prefix("sysml:").unwrap_or(name)),
            None if has("json") && has("ns") && has("content") => {
                return Err(not_a_model(object, SYSON_STORAGE));
            }
            None if heading.has_element_id_key => None,
            None => {
                RecordKind::from_keys(has).or_else(|| has("change").then_some(RecordKind::Commit))
            }
        };
        if let Some(kind) = record {
            self.saw_model = true;
            return self.record(intake, kind, object).map(|()| None);
        }
        let looks_right = type_name.is_some() || heading.has_id_key || heading.has_element_id_key;
        self.saw_model |= looks_right;
        self.saw_other |= !looks_right;
        let added = self.elements.read(intake, object, heading, envelope)?;
        Ok((looks_right || envelope.is_some()).then_some(added))
    }

    fn record(
        &mut self,
        intake: &mut Intake,
        kind: RecordKind,
        object: JsonNode,
    ) -> Result<(), Error> {
        let (mut json, mut had_changes) = (String::from("{"), false);
        for (key, value) in object.members() {
            // Changes that lead with something else were not taken for a wrapper's. Bare references are kept.
            let holds_changes = value.is_array()
                && (value.items().any(is_change) || value.items().next().is_none());
            if kind == RecordKind::Commit && key.is("change") && holds_changes {
                had_changes = true;
                self.unwrapped_changes(intake, value.items())?;
            } else if kind == RecordKind::Commit && key.is("change") && is_change(value) {
                had_changes = true;
                intake.dataset.log.note(
                    FindingKind::ScalarForArray,
                    Some("Commit"),
                    Some("change"),
                    None,
                );
                self.unwrapped_changes(intake, [value])?;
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

    fn unwrapped_changes<'t>(
        &mut self,
        intake: &mut Intake,
        changes: impl IntoIterator<Item = JsonNode<'t>>,
    ) -> Result<(), Error> {
        intake.begin_change_set();
        for change in changes
            .into_iter()
            .filter(|change| change.kind() != Kind::Null)
        {
            let payload = change.member("payload").unwrap_or(change);
            if change.kind() != Kind::Object
                || payload
                    .member("change")
                    .is_some_and(|inner| inner.is_array() || is_change(inner))
            {
                return Err(not_a_model(
                    change,
                    "a commit holds something that is no change",
                ));
            }
            self.read(intake, change)?;
        }
        Ok(())
    }

    /// Takes what is left of a wrapper without its array. A commit with an id is a record; the rest is packaging.
    pub fn wrapper(&mut self, intake: &mut Intake, object: JsonNode) -> Result<(), Error> {
        self.saw_model = true;
        let is_element = object
            .member("@type")
            .and_then(JsonNode::text)
            .is_some_and(|name| Class::from_name(&name).is_some());
        let is_commit = object
            .member("@type")
            .map_or(object.member("@context").is_none(), |name| {
                name.is("Commit") || name.is("sysml:Commit")
            });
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
