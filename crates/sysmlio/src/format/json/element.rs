//! The general path for one element: finds its `@type` and `@id`, and hands its other members to
//! the row builder.
//!
//! It also records what became of each member, for the fast path to learn from.
//!
//! Invariant: after an element has been read, there is one [`Outcome`] for each of its members, in
//! their order.

use super::heading::Heading;
use crate::base::json_text::{JsonNode, Kind};
use crate::store::builder::{BuiltRow, ElementBuilder, GivenId, MemberOutcome};
use crate::store::{Intake, Origin};
use crate::{Error, ErrorKind};

/// What became of one member of an element.
pub(super) enum Outcome {
    /// It is the `@type`. That decides how every other member is read, so it never becomes a hole.
    Type,
    /// It is the `@id` that gave the element its id.
    Id,
    /// It is any other member. An `@id` that is null, or that a later one overrides, counts as
    /// dropped.
    Member(MemberOutcome),
}

/// An element that was just added to the model.
#[derive(Clone, Copy)]
pub(super) struct AddedElement<'t> {
    pub element: JsonNode<'t>,
    /// The string that gave it its id, which may lie in its envelope.
    pub id: Option<JsonNode<'t>>,
    pub row: BuiltRow,
    pub origin: Origin,
}

/// Reads elements. Its buffers are reused from element to element, and describe the last one.
#[derive(Default)]
pub(super) struct ElementReader {
    /// One for each member.
    pub outcomes: Vec<Outcome>,
    pub builder: ElementBuilder,
}

impl ElementReader {
    /// Adds `element` to the model. `envelope` is the heading of the change that holds it.
    pub fn read<'t>(
        &mut self,
        intake: &mut Intake,
        element: JsonNode<'t>,
        heading: &Heading<'t>,
        envelope: Option<&Heading<'t>>,
    ) -> Result<AddedElement<'t>, Error> {
        let type_name = heading.type_name.map(decoded).transpose()?;
        let proper_id = heading.id.or_else(|| envelope?.identity_id());
        let id_node = proper_id.or(heading.element_id);
        let id_text = id_node.map(decoded).transpose()?;
        let given_id = match id_text.as_deref() {
            Some(text) if proper_id.is_some() => GivenId::Proper(text),
            Some(text) => GivenId::FromElementId(text),
            None => GivenId::Missing,
        };

        self.outcomes.clear();
        let mut open_element = self.builder.begin(intake, type_name.as_deref(), given_id)?;
        for (key, value) in element.members() {
            let outcome = match &*decoded(key)? {
                "@type" if type_name.is_some() || value.kind() == Kind::Null => Outcome::Type,
                "@id" if id_node.is_some_and(|id| id.span() == value.span()) => Outcome::Id,
                "@id" if id_node.is_some() || value.kind() == Kind::Null => {
                    Outcome::Member(MemberOutcome::Dropped)
                }
                // An `@type` or `@id` of the wrong kind is kept as an unknown key.
                name => Outcome::Member(open_element.member(name, value)?),
            };
            self.outcomes.push(outcome);
        }
        if heading.repeats_type {
            open_element.note_repeated_key("@type")?;
        }
        if heading.repeats_id {
            open_element.note_repeated_key("@id")?;
        }
        for key in envelope
            .into_iter()
            .flat_map(Heading::repeated_envelope_keys)
        {
            open_element.note_repeated_key(key)?;
        }
        debug_assert_eq!(self.outcomes.len(), element.members().count());
        let origin = match envelope {
            None => Origin::Plain,
            Some(envelope) if envelope.type_name.is_some() => Origin::DataVersion,
            Some(_) => Origin::Envelope,
        };
        let row = open_element.finish(origin)?;
        Ok(AddedElement {
            element,
            id: id_node,
            row,
            origin,
        })
    }
}

/// The content of a key, id or type. Unlike a value, it cannot be kept as JSON if it does not
/// decode.
#[inline(always)]
fn decoded(string: JsonNode<'_>) -> Result<std::borrow::Cow<'_, str>, Error> {
    string.text().ok_or_else(|| unpaired_surrogate(string))
}

#[cold]
fn unpaired_surrogate(string: JsonNode) -> Error {
    let message = "a key, id or type contains an unpaired surrogate";
    Error::new(ErrorKind::Syntax, message).at(string.span().start as u64)
}
