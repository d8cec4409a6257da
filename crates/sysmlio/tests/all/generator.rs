//! Random models over every metaclass, with awkward strings, numbers and ids.

use proptest::prelude::*;
use serde_json::{Map, Value as Json, json};
use sysmlio::Class;
use sysmlio::metamodel::{Declaration, ValueType};

use crate::support::uuid;

const NIL: &str = "00000000-0000-0000-0000-000000000000";
const TEXTS: [&str; 10] = [
    "",
    "rotor",
    "a \"quoted\" \\ name",
    "line\nbreak\t\u{0}\u{1f}\u{7f}",
    "日本語 ü 🚁",
    "},{\"@type\":\"Package\"",
    "true",
    "[]",
    "\u{2028}\u{feff}",
    "a text that is longer than any vector, with an escape only near its very end: \\",
];
const REALS: [f64; 8] = [
    0.1,
    -0.0,
    1.0,
    1e21,
    5e-324,
    f64::MAX,
    0.300_000_000_000_000_04,
    -2.5e-7,
];
const INTEGERS: [i64; 8] = [0, -1, 127, 128, -33, 1 << 32, i64::MAX, i64::MIN];

/// A small random number generator, which gives the same numbers for the same seed everywhere.
pub struct Dice(pub u64);

impl Dice {
    pub fn below(&mut self, bound: usize) -> usize {
        self.0 = self
            .0
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % bound
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }
}

/// Lists of elements that share a few shapes, so that both the fast and the general path read them.
pub fn models() -> impl Strategy<Value = Vec<Json>> {
    let kinds = prop::collection::vec((0..Class::ALL.len(), any::<u64>()), 1..4);
    (
        kinds,
        prop::collection::vec(any::<u64>(), 0..14),
        any::<bool>(),
    )
        .prop_map(|(kinds, seeds, has_unusual_ids)| {
            let elements = seeds.iter().enumerate().map(|(number, &seed)| {
                let (class, shape) = kinds[seed as usize % kinds.len()];
                element(Class::ALL[class], number, shape, seed, has_unusual_ids)
            });
            elements.collect()
        })
}

/// A random element. `shape_seed` decides its keys, and `content_seed` their values.
pub fn element(
    class: Class,
    number: usize,
    shape_seed: u64,
    content_seed: u64,
    has_unusual_ids: bool,
) -> Json {
    let mut shape = Dice(shape_seed);
    let mut content = Dice(content_seed);
    let mut names: Vec<_> = class
        .properties()
        .flat_map(|declaration| declaration.redefines().chain([declaration]))
        .map(Declaration::property)
        .collect();
    names.sort();
    names.dedup();
    let mut members = vec![
        ("@type".to_owned(), json!(class.name())),
        ("@id".to_owned(), json!(id(number, has_unusual_ids))),
    ];
    for declaration in names.into_iter().filter_map(|name| class.declaration(name)) {
        if shape.below(if declaration.is_derived() { 20 } else { 2 }) == 0 {
            let repeats_id = declaration.property().name() == "elementId" && content.below(8) > 0;
            let value = if repeats_id {
                json!(id(number, has_unusual_ids))
            } else {
                value(declaration, &mut shape, &mut content, has_unusual_ids)
            };
            members.push((declaration.property().name().to_owned(), value));
        }
    }
    let unknown_values = [
        json!(content.pick(&TEXTS)),
        json!({"a": [1, null, {"b": 2.5}]}),
        json!(content.pick(&REALS)),
        json!([{"@id": uuid(3)}]),
    ];
    for (index, value) in unknown_values.into_iter().enumerate() {
        if shape.below(6) == 0 {
            members.push((format!("x:{index}é"), value));
        }
    }
    for _ in 0..shape.below(3) {
        let first = shape.below(members.len());
        let second = shape.below(members.len());
        members.swap(first, second);
    }
    members.into_iter().collect::<Map<_, _>>().into()
}

fn id(number: usize, has_unusual_ids: bool) -> String {
    match number % 5 {
        1 if has_unusual_ids => uuid(number).to_uppercase(),
        3 if has_unusual_ids => format!("no/uuid {number} ü"),
        _ => uuid(number),
    }
}

fn value(
    declaration: &Declaration,
    shape: &mut Dice,
    content: &mut Dice,
    has_unusual_ids: bool,
) -> Json {
    let single_value = |content: &mut Dice| match declaration.value_type() {
        ValueType::Boolean => json!(content.below(8) == 0),
        ValueType::Integer => json!(content.pick(&INTEGERS)),
        ValueType::Real if content.below(4) == 0 => json!(content.pick(&INTEGERS)),
        ValueType::Real => json!(content.pick(&REALS)),
        ValueType::Enumeration(enumeration) => json!(content.pick(enumeration.literals())),
        ValueType::Reference(_) if content.below(8) == 0 => json!({"@id": NIL}),
        ValueType::Reference(_) if has_unusual_ids && content.below(16) == 0 => {
            json!({"@id": uuid(2), "@uri": "other.json"})
        }
        ValueType::Reference(_) => json!({"@id": id(content.below(16), has_unusual_ids)}),
        _ => json!(content.pick(&TEXTS)),
    };
    if shape.below(6) == 0 {
        Json::Null
    } else if declaration.is_many() {
        let count = content.pick(&[0, 1, 1, 2, 3, 17]);
        (0..count).map(|_| single_value(content)).collect()
    } else {
        single_value(content)
    }
}

/// Changes a few bytes, or cuts the end off.
pub fn damaged(mut bytes: Vec<u8>, seed: u64) -> Vec<u8> {
    let mut dice = Dice(seed);
    for _ in 0..dice.below(3).min(bytes.len() / 4) {
        let at = dice.below(bytes.len());
        match dice.below(5) {
            0 => drop(bytes.remove(at)),
            1 => bytes.truncate(at + 3),
            2 => bytes[at] = dice.below(256) as u8,
            _ => bytes[at] = dice.pick(b"\"\\{}[],: \n0aG-"),
        }
    }
    bytes
}
