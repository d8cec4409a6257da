//! The keys that say what an object is and which, found in one pass. Where a key is repeated, the last one counts.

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
    pub has_id_key: bool,
    pub has_element_id_key: bool,
    pub repeats_type: bool,
    pub repeats_id: bool,
}

impl<'t> Heading<'t> {
    pub fn of(object: JsonNode<'t>) -> Self {
        let (mut heading, mut scratch) = (Self::default(), String::new());
        for (key, value) in object.members() {
            // Most keys are ruled out by their first byte.
            if !matches!(key.first_byte(), b'@' | b'e' | b'E' | b'p' | b'i' | b'\\') {
                continue;
            }
            match key.text_in(&mut scratch).unwrap_or_default() {
                "@type" => {
                    heading.type_value = Some(value);
                    if value.is_string() {
                        heading.repeats_type = heading.type_name.replace(value).is_some();
                    }
                }
                "@id" => {
                    heading.has_id_key = true;
                    if value.is_string() {
                        heading.repeats_id = heading.id.replace(value).is_some();
                    }
                }
                name @ ("elementId" | "ElementId") => {
                    heading.has_element_id_key |= name == "elementId";
                    if value.is_string() {
                        heading.element_id = Some(value);
                    }
                }
                "payload" => heading.payload = Some(value),
                "identity" => heading.identity = Some(value),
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

    /// The string under an envelope's `identity` and `@id`.
    pub fn identity_id(&self) -> Option<JsonNode<'t>> {
        self.identity?.member("@id").filter(|id| id.is_string())
    }
}
