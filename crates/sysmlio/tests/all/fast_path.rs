//! Compares the fast path for JSON with the general path. It must give the same results, and it
//! must read nearly all items.

use proptest::prelude::*;
use sysmlio::{Decoder, Limits, Loader, Model, ReadOptions};
use sysmlio_shapes::{BASE_EXPORT, EXPORTS, Shape, variations};

use crate::generator::damaged;
use crate::quirks::{ENVELOPES, KEYS, SPELLINGS, VALUES, filled, quirky_json, spelled};
use crate::support::*;

/// Requires one result from the general path, from both kinds of template, and from chunks of these
/// sizes.
#[track_caller]
fn assert_paths_agree(name: &str, input: &[u8], options: ReadOptions, chunk_sizes: &[usize]) {
    let expected = outcome(input, usize::MAX, options.clone().without_templates());
    let mut runs = vec![
        (usize::MAX, options.clone()),
        (usize::MAX, options.clone().with_member_templates()),
        (usize::MAX, options.clone().scalar(true)),
    ];
    for &chunk_size in chunk_sizes {
        runs.push((chunk_size, options.clone()));
    }
    for (chunk_size, options) in runs {
        let found = outcome(input, chunk_size, options.clone());
        assert!(
            found == expected,
            "{name}, chunks of {chunk_size}, {options:?}:\n{}\n{}",
            around_first_difference(&found, &expected),
            around_first_difference(&expected, &found)
        );
    }
}

/// The part of `text` around the first byte at which it differs from `other`.
fn around_first_difference(text: &str, other: &str) -> String {
    let pairs = text.bytes().zip(other.bytes());
    let difference = pairs.take_while(|(left, right)| left == right).count();
    let start = difference.saturating_sub(200);
    let end = text.len().min(difference + 200);
    String::from_utf8_lossy(&text.as_bytes()[start..end]).into_owned()
}

/// How many elements there are, and how many items the general path read.
fn counts(input: &[u8], options: ReadOptions) -> (usize, usize) {
    let mut loader = Loader::with_options(options);
    loader.read_slice(input).unwrap();
    (loader.elements(), loader.items_on_general_path() as usize)
}

fn assert_is_learned_and_read_correctly(shape: &Shape) {
    let input = shape.with_copies(4);
    assert_paths_agree(shape.name, &input, ReadOptions::default(), &[61, 5000]);
    assert_paths_agree(
        shape.name,
        &input,
        ReadOptions::default().skip_derived(true),
        &[],
    );
    let model = load(&input);
    assert!(
        text(&load(packed(&model))) == text(&model),
        "{}: MessagePack lost something",
        shape.name
    );

    // Once the first copies are learned, later ones leave almost nothing to the general path.
    for options in [
        ReadOptions::default(),
        ReadOptions::default().skip_derived(true),
    ] {
        let (few, general_of_few) = counts(&input, options.clone());
        let (many, general_of_many) = counts(&shape.with_copies(12), options);
        let is_learned = general_of_many - general_of_few <= 2 + (many - few) / 200;
        assert!(
            is_learned || shape.name == "shuffled keys",
            "{}: {general_of_few} of {few}, {general_of_many} of {many}",
            shape.name
        );
    }
}

#[test]
fn every_variation_of_the_example_is_learned_and_read_correctly() {
    for shape in variations(&Shape::of_export("", EXAMPLE).unwrap().elements()) {
        assert_is_learned_and_read_correctly(&shape);
    }
}

#[test]
fn every_real_export_and_every_variation_of_one_is_learned_and_read_correctly() {
    let corpus = data!().join("corpus");
    let export = |(name, path)| Shape::of_export(name, &read(corpus.join(path))).unwrap();
    let varied = variations(&export(("", BASE_EXPORT)).elements());
    for shape in EXPORTS.map(export).iter().chain(&varied) {
        assert_is_learned_and_read_correctly(shape);
    }
}

#[test]
fn shuffled_keys_are_read_member_by_member() {
    let shapes = variations(&Shape::of_export("", EXAMPLE).unwrap().elements());
    let input = shapes
        .iter()
        .find(|shape| shape.name == "shuffled keys")
        .unwrap()
        .with_copies(120);
    let (elements, general) = counts(&input, ReadOptions::default());
    assert!(general < elements / 4, "{general} of {elements}");
    assert_paths_agree("shuffled keys", &input, ReadOptions::default(), &[70_000]);
}

#[test]
fn any_value_under_any_key_is_learned_in_any_envelope_and_spelling() {
    // A list under `change` can turn its object into a commit. `@id` and `@type` identify the
    // element.
    let keys = KEYS
        .iter()
        .filter(|key| !["change", "@id", "@type"].contains(key));
    let members = keys.flat_map(|key| VALUES.iter().map(move |value| (key, value)));
    for (case, (key, value)) in members.enumerate() {
        let element = format!(
            r##"{{"@type":"Membership","@id":"#","{key}":{value},"body":"{}"}}"##,
            "x".repeat(140)
        );
        let envelope = ENVELOPES[case / SPELLINGS % ENVELOPES.len()];
        let item_pattern = envelope.replace('&', &element);
        let spelling = case % SPELLINGS;
        let item = |number| {
            filled(
                &item_pattern,
                &spelled(number, spelling),
                || spelled(number + 100, spelling),
                number + 1,
            )
        };
        let input = format!("[{}]", (0..40).map(item).collect::<Vec<_>>().join(","));
        // An enumeration literal is part of a constant run, so each different one needs a new
        // template.
        let is_fixed =
            key.ends_with("isibility") && value.starts_with('"') && value.contains(['%', '#', '$']);
        let (elements, general) = counts(input.as_bytes(), ReadOptions::default());
        assert!(
            elements == 40 && (general <= 6 || is_fixed),
            "{general} of {elements} like {}",
            item(0)
        );
        assert_paths_agree(&item(0), input.as_bytes(), ReadOptions::default(), &[]);
    }
}

#[test]
fn an_error_after_learned_items_has_its_line() {
    let element = |number| {
        let id = uuid(number);
        let target = uuid(number + 1);
        let reference = format!("{{\n\"@id\": \"{target}\",\n\"@uri\": \"x\"\n}}");
        format!(
            "{{\n\"@id\": \"{id}\",\n\"x\": {{\n\"y\": {number}\n}},\n\"source\": [\n{reference},\n{reference}\n]\n}},\n"
        )
    };
    let input = format!("[{}?]", (0..30).map(element).collect::<String>());
    assert_eq!(
        Model::from_slice(input.as_bytes()).unwrap_err().line(),
        Some(input.lines().count() as u64)
    );
}

#[test]
fn a_long_item_is_read_alike_from_a_slice_and_from_chunks() {
    let element = |number: usize| {
        let links: Vec<_> = (0..number % 3 * 9000)
            .map(|link| format!(r#"{{"@id":"{}"}}"#, uuid(link)))
            .collect();
        format!(
            r#"{{"@type":"Package","@id":"{}","member":[{}]}}"#,
            uuid(number),
            links.join(",")
        )
    };
    let input = format!("[{}]", (1..12).map(element).collect::<Vec<_>>().join(","));
    assert_paths_agree(
        "long items",
        input.as_bytes(),
        ReadOptions::default(),
        &[64 << 10],
    );
    assert_eq!(text(&load(&input)).trim_end(), input);
}

/// Streams `input` in chunks, and gives the elements, the result and the count of warnings as text.
fn streamed(input: &[u8], options: ReadOptions, chunk_size: usize) -> String {
    let mut decoder = Decoder::with_options(options);
    let mut elements = String::new();
    let mut decode = || {
        for chunk in input.chunks(chunk_size) {
            decoder.push(chunk, |element| elements += &element.to_json())?;
        }
        decoder.finish(|element| elements += &element.to_json())
    };
    let result = decode();
    format!("{elements} {result:?} {}", total_count(&decoder.warnings()))
}

proptest! {
    #![proptest_config(config(3000))]

    #[test]
    fn quirks_and_damage_give_the_general_paths_result(
        seed: u64,
        damage: Option<u64>,
        skip_derived: bool,
        chunk_size in 150..900usize,
    ) {
        let mut input = quirky_json(seed).into_bytes();
        if let Some(damage) = damage {
            input = damaged(input, damage);
        }
        let options = ReadOptions::default().skip_derived(skip_derived);
        assert_paths_agree("quirks", &input, options, &[chunk_size]);
    }

    #[test]
    fn limits_give_the_general_paths_result(
        seed: u64,
        depth in 2..9usize,
        bytes in 200..900usize,
        elements in 5..90u64,
    ) {
        let limits = Limits::default()
            .max_depth(depth)
            .max_element_bytes(bytes)
            .max_elements(elements);
        let options = ReadOptions::default().limits(limits);
        assert_paths_agree("limits", quirky_json(seed).as_bytes(), options, &[]);
    }

    #[test]
    fn quirks_survive_message_pack_and_a_stream(seed: u64, chunk_size in 150..2000usize) {
        let input = quirky_json(seed).into_bytes();
        prop_assert_eq!(
            streamed(&input, ReadOptions::default(), chunk_size),
            streamed(&input, ReadOptions::default().without_templates(), chunk_size)
        );
        if let Ok(model) = Model::from_slice(&input) {
            let packed = packed(&model);
            prop_assert_eq!(text(&load(&packed)), text(&model));
            prop_assert_eq!(
                streamed(&packed, ReadOptions::default(), chunk_size),
                streamed(&packed, ReadOptions::default(), usize::MAX)
            );
        }
    }
}
