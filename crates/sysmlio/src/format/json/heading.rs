//! Finds, in one pass over an object, the members that say what kind of object it is and which id
//! it has.
//!
//! They may stand anywhere in the object, but are needed before any other member can be read. Where
//! a key is repeated, the last one counts.

use crate::base::json_text::{JsonNode, Kind};

#[derive(Default)]
pub(super) struct Heading<'t> {
    /// The last `@type`, of whatever kind.
    pub type_value: Option<JsonNode<'t>>,
    /// The last `@type` that is a string.
    pub type_name: Option<JsonNode<'t>>,
    /// The last `@id` that is a string.
    pub id: Option<JsonNode<'t>>,
    /// The last `elementId` or `ElementId` that is a string.
    pub element_id: Option<JsonNode<'t>>,
    pub payload: Option<JsonNode<'t>>,
    pub identity: Option<JsonNode<'t>>,
    /// Whether there is an `@id`, of whatever kind.
    pub has_id_key: bool,
    /// Whether there is an `elementId`, of whatever kind.
    pub has_element_id_key: bool,
    /// Whether more than one `@type` is a string.
    pub repeats_type: bool,
    /// Whether more than one `@id` is a string.
    pub repeats_id: bool,
    repeats_payload: bool,
    repeats_identity: bool,
}

impl<'t> Heading<'t> {
    pub fn of(object: JsonNode<'t>) -> Self {
        let mut heading = Self::default();
        let mut scratch = String::new();
        for (key, value) in object.members() {
            // Most keys are ruled out by their first byte.
            if !matches!(key.first_byte(), b'@' | b'e' | b'E' | b'p' | b'i' | b'\\') {
                continue;
            }
            match key.text_in(&mut scratch).unwrap_or_default() {
                "@type" => {
                    heading.type_value = Some(value);
                    if value.is_string() {
                        heading.repeats_type = heading.type_name.is_some();
                        heading.type_name = Some(value);
                    }
                }
                "@id" => {
                    heading.has_id_key = true;
                    if value.is_string() {
                        heading.repeats_id = heading.id.is_some();
                        heading.id = Some(value);
                    }
                }
                name @ ("elementId" | "ElementId") => {
                    heading.has_element_id_key |= name == "elementId";
                    if value.is_string() {
                        heading.element_id = Some(value);
                    }
                }
                "payload" => heading.repeats_payload = heading.payload.replace(value).is_some(),
                "identity" => heading.repeats_identity = heading.identity.replace(value).is_some(),
                _ => {}
            }
        }
        heading
    }

    /// Whether the object is a `{payload, identity}` envelope.
    pub fn is_change(&self) -> bool {
        match self.type_value {
            Some(name) if name.kind() != Kind::Null => {
                name.is("DataVersion") || name.is("sysml:DataVersion")
            }
            _ => self.payload.is_some() || self.identity.is_some(),
        }
    }

    /// Those of `payload` and `identity` that stand twice.
    pub fn repeated_envelope_keys(&self) -> impl Iterator<Item = &'static str> {
        let payload = self.repeats_payload.then_some("payload");
        payload
            .into_iter()
            .chain(self.repeats_identity.then_some("identity"))
    }

    /// The string under an envelope's `identity` and `@id`.
    pub fn identity_id(&self) -> Option<JsonNode<'t>> {
        self.identity?.member("@id").filter(|id| id.is_string())
    }
}
