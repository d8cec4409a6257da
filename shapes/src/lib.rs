//! Inputs of any size in the shapes that real tools write. Each is a small model, repeated with new ids.

mod variations;

use std::collections::HashMap;

use serde_json::Value;
use uuid::Uuid;

pub use self::variations::variations;

/// The exports in the reference data's `corpus/` that stand for each tool, under the name that the tables use.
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
const COMMIT: (&str, &str) = (r#"{"@type":"Commit","change":["#, "]}");

/// A way of writing a model.
#[derive(Clone)]
pub struct Shape {
    pub name: &'static str,
    items: Vec<Value>,
    /// What stands before and after the items.
    wrapper: (&'static str, &'static str),
    /// Changes the text of each copy's items.
    rewrite: fn(String) -> String,
    /// Changes how a new UUID is written.
    spell: fn(String) -> String,
    is_indented: bool,
    /// Whether each copy of each item has its keys in an order of its own.
    is_shuffled: bool,
    pub is_utf16: bool,
}

impl Shape {
    fn new(name: &'static str, items: Vec<Value>) -> Self {
        let (wrapper, keep) = (("[", "]"), |text| text);
        Self {
            name,
            items,
            wrapper,
            rewrite: keep,
            spell: keep,
            is_indented: false,
            is_shuffled: false,
            is_utf16: false,
        }
    }

    /// The shape of an export that is an array or a commit.
    pub fn of_export(name: &'static str, export: &[u8]) -> serde_json::Result<Self> {
        let export: Value =
            serde_json::from_slice(export.strip_prefix(b"\xef\xbb\xbf").unwrap_or(export))?;
        Ok(match export.get("change") {
            Some(changes) => Self {
                wrapper: COMMIT,
                ..Self::new(name, serde_json::from_value(changes.clone())?)
            },
            None => Self::new(name, serde_json::from_value(export)?),
        })
    }

    /// Its elements, out of their envelopes.
    pub fn elements(&self) -> Vec<Value> {
        self.items
            .iter()
            .map(|item| item.get("payload").unwrap_or(item).clone())
            .collect()
    }

    /// The same shape with only its shortest items that refer to another.
    pub fn with_shortest(mut self, count: usize) -> Self {
        let lacks_reference = |text: &str| text.matches("\"@id\"").count() < 2;
        self.items.sort_by_cached_key(|item| {
            (lacks_reference(&item.to_string()), item.to_string().len())
        });
        self.items.truncate(count);
        self
    }

    /// An input of at least this many bytes.
    pub fn of_size(&self, bytes: usize) -> Vec<u8> {
        self.with_copies(bytes.div_ceil(self.with_copies(1).len()))
    }

    pub fn with_copies(&self, copies: usize) -> Vec<u8> {
        let mut random = Random(1);
        let (mut template, mut text) = (self.template(&mut random), String::from(self.wrapper.0));
        let has_named_ids = self
            .elements()
            .iter()
            .all(|element| is_named(&element["@id"]));
        for copy in 0..copies {
            if self.is_shuffled {
                template = self.template(&mut random);
            }
            let renamed = template.with_new_uuids(self.spell, &mut random);
            let prefixed = |text: String, key| text.replace(key, &format!("{key}Copy{copy}__"));
            let keys = if has_named_ids {
                &[r#""@id":""#, r#""elementId":""#][..]
            } else {
                &[]
            };
            text.extend([
                if copy > 0 { "," } else { "" },
                &keys.iter().copied().fold(renamed, prefixed),
            ]);
        }
        text.push_str(self.wrapper.1);
        if self.is_utf16 {
            return "\u{feff}"
                .encode_utf16()
                .chain(text.encode_utf16())
                .flat_map(u16::to_le_bytes)
                .collect();
        }
        text.into_bytes()
    }

    fn template(&self, random: &mut Random) -> Template {
        let mut items = Value::from(self.items.clone());
        if self.is_shuffled {
            items
                .as_array_mut()
                .into_iter()
                .flatten()
                .for_each(|item| shuffle_keys(item, random));
        }
        let array = if self.is_indented {
            format!("{items:#}")
        } else {
            items.to_string()
        };
        Template::new((self.rewrite)(
            array[1..array.len() - 1].trim_end().to_owned(),
        ))
    }
}

fn is_named(id: &Value) -> bool {
    id.as_str().is_some_and(|id| id.parse::<Uuid>().is_err())
}

fn shuffle_keys(item: &mut Value, random: &mut Random) {
    let Value::Object(object) = item else { return };
    let mut members: Vec<_> = std::mem::take(object).into_iter().collect();
    members.sort_by_cached_key(|_| random.next());
    *object = members.into_iter().collect();
}

/// The text of one copy, and where its UUIDs stand. They count within other strings too.
struct Template {
    text: String,
    uuids: Vec<(usize, Uuid)>,
}

impl Template {
    fn new(text: String) -> Self {
        let candidates = text
            .as_bytes()
            .windows(UUID_LENGTH)
            .enumerate()
            .filter(|(_, window)| window[8] == b'-');
        let uuids =
            candidates.filter_map(|(at, window)| Some((at, Uuid::try_parse_ascii(window).ok()?)));
        Self {
            uuids: uuids.filter(|(_, uuid)| !uuid.is_nil()).collect(),
            text,
        }
    }

    /// Each UUID is replaced by the same new one wherever it stands, and keeps its case.
    fn with_new_uuids(&self, spell: fn(String) -> String, random: &mut Random) -> String {
        let (mut replacements, mut text, mut end) = (HashMap::new(), String::new(), 0);
        for &(at, old) in &self.uuids {
            let Some(before) = self.text.get(end..at) else {
                continue;
            };
            let new = replacements
                .entry(old)
                .or_insert_with(|| random.uuid())
                .to_string();
            end = at + UUID_LENGTH;
            let is_upper_case = self.text[at..end]
                .bytes()
                .any(|byte| byte.is_ascii_uppercase());
            text.extend([
                before,
                &spell(if is_upper_case {
                    new.to_uppercase()
                } else {
                    new
                }),
            ]);
        }
        text + &self.text[end..]
    }
}

/// SplitMix64, so that every run has the same inputs.
struct Random(u64);

impl Random {
    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    fn uuid(&mut self) -> Uuid {
        uuid::Builder::from_random_bytes(Uuid::from_u64_pair(self.next(), self.next()).into_bytes())
            .into_uuid()
    }
}
