//! Makes inputs of any size in the shapes that real tools write, for the benchmark, the tests and
//! the fuzz seeds.
//!
//! Each input is a small model that is repeated, with new ids in every copy. The same call always
//! gives the same bytes.

mod variations;

use std::collections::HashMap;
use std::convert::identity;

use serde_json::Value;
use uuid::Uuid;

pub use self::variations::variations;

/// One export for each tool: its name in the benchmark's tables, and its path in the reference
/// data's `corpus/`.
pub const EXPORTS: [(&str, &str); 16] = [
    (
        "Ansys SAM, requirements",
        "ansys-sam/2026-05_requirements.json",
    ),
    (
        "Ansys SAM, upper-case ids",
        "ansys-sam/2026-07_uppercase_ids.json",
    ),
    (
        "Ansys SAM, not derived",
        "ansys-sam/2026-08_not_derived.json",
    ),
    ("API server 2021", "api-services/2021-05_flashlight.json"),
    ("API server 2023", "api-services/2023-01_elements.json"),
    ("API server 2025", "api-services/2025-06_dump.json"),
    ("LemonTree", "lemontree/2026-06_merged.json"),
    ("OpenSysML", "opensysml/2026_enums_full.json"),
    ("Pilot 2022", "pilot/2022-11_bicycle.json"),
    ("Syside, commit", "syside/2026-06_commit_full.json"),
    ("Syside, full", "syside/2026-06_full.json"),
    ("Syside, minimal", "syside/2026-06_minimal.json"),
    ("SysML2.NET, elements", "sysml2-net/2023-03_elements.json"),
    ("SysML2.NET, changes", "sysml2-net/2023-03_changes.json"),
    ("SysON 2024", "syson-rest/2024-11_elements.json"),
    ("SysON 2025, changes", "syson-rest/2025-10_changes.json"),
];

/// The export that the benchmark's [`variations`] are made from.
pub const BASE_EXPORT: &str = "pilot/2026-06_order.json";

const UUID_LENGTH: usize = 36;
const UTF8_BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

/// The text around the items of an input.
#[derive(Clone, Copy)]
struct Wrapper {
    before: &'static str,
    after: &'static str,
}

const ARRAY: Wrapper = Wrapper {
    before: "[",
    after: "]",
};
const COMMIT: Wrapper = Wrapper {
    before: r#"{"@type":"Commit","change":["#,
    after: "]}",
};

/// A small model, and a way of writing it.
#[derive(Clone)]
pub struct Shape {
    pub name: &'static str,
    /// The elements of one copy, each in its envelope if the shape has envelopes.
    items: Vec<Value>,
    wrapper: Wrapper,
    /// Changes the JSON text of one copy.
    rewrite_text: fn(String) -> String,
    /// Changes how a new UUID is written.
    spell_uuid: fn(String) -> String,
    is_indented: bool,
    /// Whether the keys of every item are shuffled anew in every copy.
    is_shuffled: bool,
    pub is_utf16: bool,
}

impl Shape {
    fn new(name: &'static str, items: Vec<Value>) -> Self {
        Self {
            name,
            items,
            wrapper: ARRAY,
            rewrite_text: identity,
            spell_uuid: identity,
            is_indented: false,
            is_shuffled: false,
            is_utf16: false,
        }
    }

    /// The shape of an export that is an array or a commit.
    pub fn of_export(name: &'static str, export: &[u8]) -> serde_json::Result<Self> {
        let json = export.strip_prefix(UTF8_BYTE_ORDER_MARK).unwrap_or(export);
        let export: Value = serde_json::from_slice(json)?;
        Ok(match export.get("change") {
            Some(changes) => Self {
                wrapper: COMMIT,
                ..Self::new(name, serde_json::from_value(changes.clone())?)
            },
            None => Self::new(name, serde_json::from_value(export)?),
        })
    }

    /// The elements of one copy, without their envelopes.
    pub fn elements(&self) -> Vec<Value> {
        self.items
            .iter()
            .map(|item| item.get("payload").unwrap_or(item).clone())
            .collect()
    }

    /// The same shape with only its `count` shortest items. Items that refer to another element are
    /// preferred.
    pub fn with_shortest(mut self, count: usize) -> Self {
        self.items.sort_by_cached_key(|item| {
            let text = item.to_string();
            let lacks_reference = text.matches("\"@id\"").count() < 2;
            (lacks_reference, text.len())
        });
        self.items.truncate(count);
        self
    }

    /// An input of about this many bytes, rounded up to whole copies.
    pub fn of_size(&self, bytes: usize) -> Vec<u8> {
        let bytes_per_copy = self.with_copies(1).len();
        self.with_copies(bytes.div_ceil(bytes_per_copy))
    }

    /// An input with this many copies of the model.
    pub fn with_copies(&self, copies: usize) -> Vec<u8> {
        let has_named_ids = self
            .elements()
            .iter()
            .all(|element| is_named_id(&element["@id"]));
        let mut random = Random(1);
        let mut template = self.template(&mut random);
        let mut text = String::from(self.wrapper.before);
        for copy in 0..copies {
            if self.is_shuffled {
                template = self.template(&mut random);
            }
            let mut items = template.with_new_uuids(self.spell_uuid, &mut random);
            // Ids that are not UUIDs are made unique by a prefix.
            if has_named_ids {
                for key in [r#""@id":""#, r#""elementId":""#] {
                    items = items.replace(key, &format!("{key}Copy{copy}__"));
                }
            }
            if copy > 0 {
                text.push(',');
            }
            text.push_str(&items);
        }
        text.push_str(self.wrapper.after);
        if self.is_utf16 {
            to_utf16(&text)
        } else {
            text.into_bytes()
        }
    }

    fn template(&self, random: &mut Random) -> Template {
        let mut items = self.items.clone();
        if self.is_shuffled {
            for item in &mut items {
                shuffle_keys(item, random);
            }
        }
        let array = Value::from(items);
        let array_text = if self.is_indented {
            format!("{array:#}")
        } else {
            array.to_string()
        };
        let without_brackets = array_text[1..array_text.len() - 1].trim_end();
        Template::new((self.rewrite_text)(without_brackets.to_owned()))
    }
}

/// Whether the id is a string other than a UUID.
fn is_named_id(id: &Value) -> bool {
    id.as_str().is_some_and(|id| id.parse::<Uuid>().is_err())
}

/// The text as little-endian UTF-16, after a byte order mark.
fn to_utf16(text: &str) -> Vec<u8> {
    let mut bytes = vec![0xff, 0xfe];
    bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes));
    bytes
}

fn shuffle_keys(item: &mut Value, random: &mut Random) {
    let Value::Object(object) = item else { return };
    let mut members: Vec<_> = std::mem::take(object).into_iter().collect();
    members.sort_by_cached_key(|_| random.next());
    *object = members.into_iter().collect();
}

/// The text of one copy, with the places where a new copy needs new UUIDs.
struct Template {
    text: String,
    /// Each UUID other than the nil UUID, with its byte offset. A UUID inside a longer string
    /// counts too.
    uuids: Vec<(usize, Uuid)>,
}

impl Template {
    fn new(text: String) -> Self {
        let mut uuids = Vec::new();
        for (offset, window) in text.as_bytes().windows(UUID_LENGTH).enumerate() {
            // Looking for the first hyphen saves parsing most windows.
            if window[8] == b'-'
                && let Ok(uuid) = Uuid::try_parse_ascii(window)
                && !uuid.is_nil()
            {
                uuids.push((offset, uuid));
            }
        }
        Self { text, uuids }
    }

    /// The text with new UUIDs. All occurrences of one UUID get the same replacement, and each
    /// keeps its letter case.
    fn with_new_uuids(&self, spell_uuid: fn(String) -> String, random: &mut Random) -> String {
        let mut replacements = HashMap::new();
        let mut text = String::new();
        let mut copied_up_to = 0;
        for &(start, old_uuid) in &self.uuids {
            let overlaps_previous = start < copied_up_to;
            if overlaps_previous {
                continue;
            }
            let end = start + UUID_LENGTH;
            let new_uuid = replacements
                .entry(old_uuid)
                .or_insert_with(|| random.uuid());
            let mut new_text = new_uuid.to_string();
            if self.text[start..end]
                .bytes()
                .any(|byte| byte.is_ascii_uppercase())
            {
                new_text.make_ascii_uppercase();
            }
            text.push_str(&self.text[copied_up_to..start]);
            text.push_str(&spell_uuid(new_text));
            copied_up_to = end;
        }
        text + &self.text[copied_up_to..]
    }
}

/// The SplitMix64 generator. It is seeded with a constant, so that every run has the same inputs.
struct Random(u64);

impl Random {
    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    fn uuid(&mut self) -> Uuid {
        let bytes = Uuid::from_u64_pair(self.next(), self.next()).into_bytes();
        uuid::Builder::from_random_bytes(bytes).into_uuid()
    }
}
