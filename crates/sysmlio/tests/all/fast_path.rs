//! The fast path for JSON against the general one: it must give the same, and must take nearly everything.

use proptest::prelude::*;
use sysmlio::{Decoder, Limits, Loader, Model, ReadOptions};
use sysmlio_shapes::{BASE_EXPORT, EXPORTS, Shape, variations};

use crate::generator::damaged;
use crate::quirks::{ENVELOPES, KEYS, SPELLINGS, VALUES, filled, quirky_json, spelled};
use crate::support::*;

/// Requires one result from the general path, from both kinds of template, and from chunks of these sizes.
#[track_caller]
fn assert_paths_agree(name: &str, input: &[u8], options: ReadOptions, chunks: &[usize]) {
    let expected = outcome(input, usize::MAX, options.clone().without_templates());
    let ways = [
        options.clone(),
        options.clone().with_member_templates(),
        options.clone().scalar(true),
    ];
    let whole = ways.into_iter().map(|way| (usize::MAX, way));
    for (chunk, way) in whole.chain(chunks.iter().map(|&chunk| (chunk, options.clone()))) {
        let found = outcome(input, chunk, way.clone());
        let same = found
            .bytes()
            .zip(expected.bytes())
            .take_while(|(a, b)| a == b)
            .count();
        let near = |text: &str| {
            String::from_utf8_lossy(
                &text.as_bytes()[same.saturating_sub(200)..text.len().min(same + 200)],
            )
            .into_owned()
        };
        assert!(
            found == expected,
            "{name}, chunks of {chunk}, {way:?}:\n{}\n{}",
            near(&found),
            near(&expected)
        );
    }
}

/// How many elements there are, and how many items the general path read.
fn counts(input: &[u8], options: ReadOptions) -> (usize, usize) {
    let mut loader = Loader::with_options(options);
    loader.read_slice(input).unwrap();
    (loader.elements(), loader.items_on_general_path() as usize)
}

fn assert_is_learned_and_read_rightly(shape: &Shape) {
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

    // Whatever the first copies had to teach, later ones leave next to nothing to the general path.
    for options in [
        ReadOptions::default(),
        ReadOptions::default().skip_derived(true),
    ] {
        let [(few, taught), (many, general)] =
            [&input, &shape.with_copies(12)].map(|input| counts(input, options.clone()));
        let is_learned = general - taught <= 2 + (many - few) / 200;
        assert!(
            is_learned || shape.name == "shuffled keys",
            "{}: {taught} of {few}, {general} of {many}",
            shape.name
        );
    }
}

#[test]
fn every_variation_of_the_example_is_learned_and_read_rightly() {
    variations(&Shape::of_export("", EXAMPLE).unwrap().elements())
        .iter()
        .for_each(assert_is_learned_and_read_rightly);
}

#[test]
fn so_is_every_real_export_and_every_variation_of_one() {
    let corpus = data!().join("corpus");
    let export = |(name, path)| Shape::of_export(name, &read(corpus.join(path))).unwrap();
    let varied = variations(&export(("", BASE_EXPORT)).elements());
    EXPORTS
        .map(export)
        .iter()
        .chain(&varied)
        .for_each(assert_is_learned_and_read_rightly);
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
    // A list under `change` may make a commit of its object, and the other two say what the element is.
    let keys = KEYS
        .iter()
        .filter(|key| !["change", "@id", "@type"].contains(key));
    for (case, (key, value)) in keys
        .flat_map(|key| VALUES.iter().map(move |value| (key, value)))
        .enumerate()
    {
        let element = format!(
            r##"{{"@type":"Membership","@id":"#","{key}":{value},"body":"{}"}}"##,
            "x".repeat(140)
        );
        let (item, spelling) = (
            ENVELOPES[case / SPELLINGS % ENVELOPES.len()].replace('&', &element),
            case % SPELLINGS,
        );
        let item = |number| {
            filled(
                &item,
                &spelled(number, spelling),
                || spelled(number + 100, spelling),
                number + 1,
            )
        };
        let input = format!("[{}]", (0..40).map(item).collect::<Vec<_>>().join(","));
        // A value that stays in the run has a template for each content.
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
        let (id, target) = (uuid(number), uuid(number + 1));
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

proptest! {
    #![proptest_config(config(3000))]

    #[test]
    fn quirks_and_damage_give_the_general_paths_result(seed: u64, damage: Option<u64>, skip_derived: bool, chunk in 150..900usize) {
        let input = quirky_json(seed).into_bytes();
        let input = damage.map_or(input.clone(), |damage| damaged(input, damage));
        assert_paths_agree("quirks", &input, ReadOptions::default().skip_derived(skip_derived), &[chunk]);
    }

    #[test]
    fn limits_give_the_general_paths_result(seed: u64, depth in 2..9usize, bytes in 200..900usize, elements in 5..90u64) {
        let limits = Limits::default().max_depth(depth).max_element_bytes(bytes).max_elements(elements);
        assert_paths_agree("limits", quirky_json(seed).as_bytes(), ReadOptions::default().limits(limits), &[]);
    }

    #[test]
    fn quirks_survive_message_pack_and_a_stream(seed: u64, chunk in 150..2000usize) {
        let input = quirky_json(seed);
        let streamed = |input: &[u8], options: ReadOptions, chunk: usize| {
            let (mut decoder, mut seen) = (Decoder::with_options(options), String::new());
            let pushed = input.chunks(chunk).try_for_each(|chunk| decoder.push(chunk, |element| seen += &element.to_json()));
            let ended = pushed.and_then(|()| decoder.finish(|element| seen += &element.to_json()));
            let count: u64 = decoder.warnings().iter().map(|finding| finding.count()).sum();
            format!("{seen} {ended:?} {count}")
        };
        let general = ReadOptions::default().without_templates();
        prop_assert_eq!(streamed(input.as_bytes(), ReadOptions::default(), chunk), streamed(input.as_bytes(), general, chunk));
        if let Ok(model) = Model::from_slice(input.as_bytes()) {
            let packed = packed(&model);
            prop_assert_eq!(text(&load(&packed)), text(&model));
            prop_assert_eq!(streamed(&packed, ReadOptions::default(), chunk), streamed(&packed, ReadOptions::default(), usize::MAX));
        }
    }
}
