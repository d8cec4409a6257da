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
use super::wrapper::{
    CHANGE_KEY, has_key_of_element, is_empty_wrapper, is_wrapping_key, warn_of_elements_in,
    warn_of_skipped_elements,
};
use crate::base::json_text::{JsonNode, Kind};
use crate::store::Intake;
use crate::store::builder::CommitNumber;
use crate::{Class, Error, ErrorKind, FindingKind, Record, RecordKind};

#[derive(Default)]
pub(super) struct ItemReader {
    pub elements: ElementReader,
    /// Whether any object so far looked like part of a model.
    pub saw_model: bool,
    /// Whether any object so far had no type, `@id` or `elementId`.
    pub saw_other: bool,
    /// The objects that are SysON's storage, which has a reader of its own.
    pub syson_documents: Vec<String>,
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
        // A template is learned from an item that came this way, so the fast path need not say so.
        intake.has_met_changes |= heading.type_name.is_some();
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
                let id = id.as_deref().map(Into::into);
                for key in heading.repeated_envelope_keys() {
                    intake
                        .dataset
                        .log
                        .note(FindingKind::DuplicateKey, None, Some(key), id);
                }
                intake.delete(id)?;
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
                if cfg!(not(feature = "syson")) {
                    let message = "this is SysON's own storage, which needs the `syson` feature";
                    return Err(not_a_model(object, message));
                }
                self.saw_model = true;
                self.syson_documents.push(object.source().into());
                return Ok(None);
            }
            None if heading.has_element_id_key => None,
            None => RecordKind::from_keys(has_key).or_else(|| {
                let is_commit = has_key(CHANGE_KEY) && !has_key_of_element(object);
                is_commit.then_some(RecordKind::Commit)
            }),
        };
        if let Some(kind) = record_kind {
            self.saw_model = true;
            self.record(intake, kind, object)?;
            return Ok(None);
        }
        let looks_like_element =
            type_name.is_some() || heading.has_id_key || heading.has_element_id_key;
        if !looks_like_element && envelope.is_none() && is_empty_wrapper(object) {
            self.saw_model = true;
            warn_of_skipped_elements(intake, object);
            return Ok(None);
        }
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
        let mut commit = None;
        for (key, value) in object.members() {
            // The decoder treats most commits as wrappers, but not an empty one or one that is a
            // payload. An array of bare references to changes stays in the record.
            let holds_changes = value.is_array()
                && (value.items().any(is_change) || value.items().next().is_none());
            let is_change_member = kind == RecordKind::Commit && key.is(CHANGE_KEY);
            if is_change_member && holds_changes {
                commit = Some(self.apply_changes(intake, value.items())?);
            } else if is_change_member && is_change(value) {
                intake.dataset.log.note(
                    FindingKind::ScalarForArray,
                    Some("Commit"),
                    Some("change"),
                    None,
                );
                commit = Some(self.apply_changes(intake, [value])?);
            } else {
                if is_wrapping_key(key) {
                    warn_of_elements_in(intake, key, value);
                }
                write_member(key, value, &mut json);
            }
        }
        json.push('}');
        let record = Record::new(kind, json);
        match commit {
            Some(commit) => intake.describe_commit(commit, record),
            None => intake.add_record(record),
        }
    }

    /// Applies the changes of a commit that was scanned whole, as one change set.
    fn apply_changes<'t>(
        &mut self,
        intake: &mut Intake,
        changes: impl IntoIterator<Item = JsonNode<'t>>,
    ) -> Result<CommitNumber, Error> {
        let commit = intake.begin_commit();
        for change in changes {
            if change.kind() == Kind::Null {
                continue;
            }
            // Refusing a commit within a commit bounds the recursion.
            let payload = change.member("payload").unwrap_or(change);
            let inner_changes = payload.member(CHANGE_KEY);
            let is_commit = inner_changes.is_some_and(|inner| inner.is_array() || is_change(inner));
            if change.kind() != Kind::Object || is_commit {
                return Err(not_a_model(
                    change,
                    "a commit holds something that is not a change",
                ));
            }
            self.read(intake, change)?;
        }
        intake.end_commit();
        Ok(commit)
    }

    /// Reads what is left of a wrapper without its arrays of items. `commit` is what its changes
    /// made, if it had any. With a type or an id it is an item like any other. Otherwise it only
    /// held the items, and is dropped.
    pub fn wrapper(
        &mut self,
        intake: &mut Intake,
        object: JsonNode,
        commit: Option<CommitNumber>,
    ) -> Result<(), Error> {
        self.saw_model = true;
        let heading = Heading::of(object);
        let payload = heading.payload.filter(|_| heading.is_change());
        let has_payload = payload.is_some_and(|payload| payload.kind() == Kind::Object);
        let may_be_commit = match heading.type_name {
            Some(name) => name.is("Commit") || name.is("sysml:Commit"),
            None if heading.element_id.is_some() || has_payload => false,
            None => {
                let has_key = |key: &str| object.member(key).is_some();
                let kind = RecordKind::from_keys(has_key);
                kind.map_or(!has_key_of_element(object), |kind| {
                    kind == RecordKind::Commit
                })
            }
        };
        let is_item = heading
            .type_name
            .or(heading.id)
            .or(heading.element_id)
            .is_some();
        if let Some(commit) = commit
            && may_be_commit
        {
            let record = Record::new(RecordKind::Commit, object.source().into());
            intake.describe_commit(commit, record)?;
        } else if (is_item || has_payload)
            && let Some(added) = self.read(intake, object)?
        {
            let class = intake.dataset.store.shapes.class_name(added.row.tag);
            let id = added.id.and_then(JsonNode::text);
            let id = id.as_deref().map(Into::into);
            let log = &mut intake.dataset.log;
            log.note(FindingKind::NestedElements, class, None, id);
            return Ok(());
        }
        warn_of_skipped_elements(intake, object);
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

#[cold]
fn not_a_model(node: JsonNode, message: &str) -> Error {
    Error::new(ErrorKind::NotAModel, message).at(node.span().start as u64)
}
