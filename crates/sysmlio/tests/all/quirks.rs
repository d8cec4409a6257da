//! Random JSON in which elements resemble each other, and differ in the ways that could fool a
//! template.

use crate::generator::Dice;
use crate::support::uuid;

/// `#` stands for the element's own id, `$` for another one, and `%` for a number.
pub const VALUES: &[&str] = &[
    "null",
    "true",
    "false",
    r#""true""#,
    r#""FALSE""#,
    r#""[]""#,
    "[]",
    "{}",
    "%",
    "-%.5",
    "%e400",
    r#""%""#,
    r#""%.25""#,
    r#""%e400""#,
    r##""#""##,
    r#""$""#,
    r#""text %""#,
    r#""a\n\"%\" \u00e9\ud83d\ude81 größe""#,
    r#""half \ud83d %""#,
    r#""public""#,
    r#""PRIVATE""#,
    r#""none%""#,
    r#"["a%"]"#,
    r#"["a%","b","c\t"]"#,
    r#"["a",null,"b%"]"#,
    r#"["$"]"#,
    r#"["$","$","$"]"#,
    r#"[%,%]"#,
    r#"[true]"#,
    r#"[null]"#,
    r#"[null,null,null]"#,
    r#"[null,null,null,null]"#,
    r#"[null,{"@id":"$"}]"#,
    r#"[{"@id":"$"},null,{"@id":"$"}]"#,
    r#"{"@id":"$"}"#,
    r#"[{"@id":"$"}]"#,
    r#"[{"@id":"$"},{"@id":"$"}]"#,
    r#"[{"@id":"$"},{"@id":"$"},{"@id":"$"}]"#,
    r#"[{"@id":"$"},"$"]"#,
    r##"{"@id":"#","@uri":"lib.json?#"}"##,
    r##"{"@uri":"x/#/y","@id":"#"}"##,
    r#"{"@id":"$","@type":"Element"}"#,
    r#"{"@type":"Part%","@id":"$","name":null}"#,
    r#"{"@id":"$","more":{"a":[%]}}"#,
    r#"{"@id":"$","@id":"$"}"#,
    r#"{"@id":%}"#,
    r#"{"@ref":"A::b%"}"#,
    r#"[{"@id":"$"},{"@id":"$","@uri":"lib"},{"@ref":"c"}]"#,
    r#"{"x":1}"#,
    r#"{"x":%,"y":[[["deep"]]]}"#,
    r#"[{"payload":{"@type":"Package","@id":"$"}}]"#,
];

pub const KEYS: &[&str] = &[
    "declaredName",
    "DeclaredName",
    "qualifiedName",
    "elementId",
    "ElementId",
    "aliasIds",
    "isImplied",
    "visibility",
    "Visibility",
    "value",
    "type",
    "source",
    "target",
    "memberElement",
    "owner",
    "ownedRelationship",
    "owningRelationship",
    "documentation",
    "identifier",
    "@context",
    "@id",
    "@type",
    "change",
    "identity",
];

const TYPES: &[&str] = &[
    "PartUsage",
    "Membership",
    "OwningMembership",
    "FeatureTyping",
    "LiteralRational",
    "LiteralInteger",
    "LiteralString",
    "sysml:Package",
    "ItemFlow",
    "LifeClass",
];

/// `&` stands for the element.
pub const ENVELOPES: &[&str] = &[
    "&",
    r##"{"payload":&,"identity":{"@id":"#"}}"##,
    r##"{"identity":{"@id":"$","@type":"DataIdentity"},"payload":&}"##,
    r##"{"@type":"DataVersion","@id":"$","commit":{"@id":"$"},"n":%,"tags":["a",%],"payload":&}"##,
];

pub const SPELLINGS: usize = 8;

/// The id with this number, in one of the [`SPELLINGS`] ways that tools write ids.
pub fn spelled(number: usize, spelling: usize) -> String {
    let plain = uuid(number + 1);
    match spelling {
        0 => plain,
        1 => plain.to_uppercase(),
        2 => plain.replace('a', "A"),
        3 => format!("Colors__{number}"),
        4 => format!("{plain}_om"),
        5 => format!("\\/?é{number}"),
        6 => plain.replacen('-', "\\u002d", 1),
        _ => plain.replace('-', "_"),
    }
}

/// Fills in the placeholders of `text`.
pub fn filled(
    text: &str,
    element_id: &str,
    mut other_id: impl FnMut() -> String,
    number: usize,
) -> String {
    let fill = |character| match character {
        '#' => element_id.to_owned(),
        '$' => other_id(),
        '%' => number.to_string(),
        _ => character.to_string(),
    };
    text.chars().map(fill).collect()
}

/// An array of a few dozen items. Most follow one of a few patterns, and now and then one strays
/// from it.
pub fn quirky_json(seed: u64) -> String {
    let mut dice = Dice(seed);
    // One choice in `rarity` strays from the pattern.
    let rarity = dice.pick(&[3, 10, 40]);
    // More than half of the inputs mostly use spelling 0, the lower-case UUID.
    let usual_spelling = dice.below(2 * SPELLINGS).saturating_sub(SPELLINGS);
    let envelope = if dice.below(2) == 0 {
        "&"
    } else {
        dice.pick(ENVELOPES)
    };
    let patterns: Vec<_> = (0..1 + dice.below(3)).map(|_| pattern(&mut dice)).collect();
    let mut items = Vec::new();
    for number in 0..10 + dice.below(50) {
        let mut members = patterns[dice.below(patterns.len())].clone();
        for (key, value) in &mut members {
            if dice.below(rarity) == 0 {
                *value = if *key == "@type" {
                    format!("\"{}\"", dice.pick(TYPES))
                } else {
                    dice.pick(VALUES).into()
                };
            }
        }
        if dice.below(rarity) == 0 {
            let first = dice.below(members.len());
            let second = dice.below(members.len());
            members.swap(first, second);
        }
        let members: Vec<_> = members
            .iter()
            .map(|(key, value)| format!("\"{key}\":{value}"))
            .collect();
        let envelope = if dice.below(4 * rarity) == 0 {
            dice.pick(ENVELOPES)
        } else {
            envelope
        };
        let item = envelope.replace('&', &format!("{{{}}}", members.join(",")));
        let placeholder_number = dice.below(3) * dice.below(700);
        let mut id = |number: Option<usize>| {
            let number = number.unwrap_or_else(|| dice.below(40));
            match dice.below(2 * rarity) {
                0 => "00000000-0000-0000-0000-000000000000".to_owned(),
                1 => spelled(number, dice.below(SPELLINGS)),
                _ => spelled(number, usual_spelling),
            }
        };
        // A few ids come twice.
        let element_id = id(Some(number % 50));
        items.push(filled(&item, &element_id, || id(None), placeholder_number));
    }
    let compact = format!("[{}]", items.join(","));
    match dice.below(4) {
        0 => compact
            .replace(",\"", ",\r\n    \"")
            .replace("\":", "\" : ")
            .replace(",{", ",\n {")
            .replace('}', "\n}"),
        1 => items.join("\n"),
        _ => compact,
    }
}

/// The keys and values that several items will share.
fn pattern(dice: &mut Dice) -> Vec<(&'static str, String)> {
    let mut members = vec![("@type", format!("\"{}\"", dice.pick(TYPES)))];
    members.extend(
        ["@id", "elementId"]
            .into_iter()
            .filter(|_| dice.below(5) > 0)
            .map(|key| (key, "\"#\"".into())),
    );
    for _ in 0..dice.below(5) {
        let member = (dice.pick(KEYS), dice.pick(VALUES).to_owned());
        members.insert(dice.below(members.len() + 1), member);
    }
    members
}
