//! The assertions that the fuzz targets share. They must hold for any input.

use sysmlio::{
    CheckOptions, Decoder, Diff, Error, ErrorKind, Format, Loader, Matching, Model, PropertySet,
    ReadOptions, ReportKind, ReportOptions, WriteOptions,
};

const MAX_LABELS: usize = 1500;

fn load_in_chunks(input: &[u8], chunk_size: usize, options: ReadOptions) -> Result<Model, Error> {
    let mut loader = Loader::with_options(options.hash_seed(1));
    for chunk in input.chunks(chunk_size) {
        loader.push(chunk)?;
    }
    loader.end_input()?;
    loader.finish()
}

fn load(input: &[u8], options: ReadOptions) -> Result<Model, Error> {
    load_in_chunks(input, usize::MAX, options)
}

fn write(model: &Model, options: WriteOptions) -> Vec<u8> {
    let mut bytes = Vec::new();
    model
        .write(&mut bytes, &options)
        .expect("writing to memory does not fail");
    bytes
}

pub fn to_json(model: &Model) -> String {
    String::from_utf8(write(model, WriteOptions::default())).expect("JSON is UTF-8")
}

/// A text that is equal for two loads if they gave the same model or the same error.
fn describe(result: &Result<Model, Error>) -> String {
    match result {
        Ok(model) => format!(
            "{} {:?} {:?}",
            to_json(model),
            model.warnings(),
            model.unresolved()
        ),
        Err(error) => format!("{error:?}"),
    }
}

/// Reads `input` whole and in chunks, with and without SIMD, and with and without the fast path's
/// templates. Asserts that each way gives the same model or the same error, and returns that.
pub fn read_every_way(input: &[u8]) -> Result<Model, Error> {
    let defaults = ReadOptions::default;
    let whole = load(input, defaults());
    let expected = describe(&whole);

    // The size depends on the input, so that the fuzzer tries many chunk boundaries.
    let chunk_size = 1 + input.len() % 61;
    let chunked = load_in_chunks(input, chunk_size, defaults().scalar(true));
    assert_eq!(expected, describe(&chunked));
    for options in [
        defaults().without_templates(),
        defaults().with_member_templates(),
    ] {
        assert_eq!(expected, describe(&load(input, options)));
    }

    let skipping = load(input, defaults().skip_derived(true));
    let skipping_without_templates = load(input, defaults().skip_derived(true).without_templates());
    assert_eq!(describe(&skipping), describe(&skipping_without_templates));

    let streamed = stream(input);
    if let Ok(model) = &whole {
        let skipping = skipping.expect("an input that loads also loads without its derived values");
        assert_eq!(skipping.len(), model.len());
        streamed.expect("an input that loads can also be streamed");
    }
    whole
}

fn stream(input: &[u8]) -> Result<(), Error> {
    let mut decoder = Decoder::new();
    decoder.push(input, |element| drop(element.label()))?;
    decoder.finish(|_| {})
}

/// Asserts that the model survives being written and read in both formats, and that its minimal
/// form is equal to it. Also runs queries, which must end without a panic.
pub fn use_every_way(model: &Model) {
    let round_trip = |options| load(&write(model, options), ReadOptions::default());
    let packed = round_trip(WriteOptions::new(Format::MessagePack)).expect("our MessagePack loads");
    assert_eq!(to_json(&packed), to_json(model));

    model.check();
    // Each operator of a long sum has a long label, so labelling them all would look like a hang.
    for element in model
        .outline()
        .into_iter()
        .chain(model.elements())
        .take(MAX_LABELS)
    {
        element.label();
        element.display_name();
    }
    answer_questions(model);
    write_as_text(model);
    write_as_xmi(model);

    // The JSON reader does not take an object without a type and an id for an element.
    let can_be_read_as_json = model
        .elements()
        .all(|element| element.class().is_some() && element.id().is_some());
    if !can_be_read_as_json {
        return;
    }
    let pretty = round_trip(WriteOptions::default().pretty(true)).expect("our JSON loads");
    assert_eq!(pretty.len(), model.len());
    if pretty.warnings() == model.warnings() {
        assert_eq!(to_json(&pretty), to_json(model));
    }
    let minimal_options = WriteOptions::new(Format::MessagePack).properties(PropertySet::Minimal);
    let minimal = round_trip(minimal_options).expect("our minimal form loads");
    let diff = Diff::new(model, &minimal, Matching::Id);
    assert!(diff.is_empty(), "{}", diff.to_json());
}

/// Evaluates features, makes each report, runs the rules, and words a diff. Any answer will do, if it comes.
fn answer_questions(model: &Model) {
    for element in model.elements().take(MAX_LABELS) {
        element.eval().to_json();
        _ = element.bounds();
    }
    for options in [
        ReportOptions::new(ReportKind::Parts).sum("mass"),
        ReportOptions::new(ReportKind::Requirements),
        ReportOptions::new(ReportKind::Connections),
        ReportOptions::new(ReportKind::Transitions),
    ] {
        _ = model.report(&options).map(|listing| listing.to_string());
    }
    let report = model.check_with(&CheckOptions::default().rules(true));
    report.expect("no code is allowed").to_sarif();
    Diff::new(&Model::default(), model, Matching::Id).to_string();
}

/// Asserts that the model's XMI loads, and has the same elements if all is well with the model.
fn write_as_xmi(model: &Model) {
    let options = WriteOptions::new(Format::Xmi);
    let losses = model.losses(&options).expect("XMI has losses");
    let read_again = match load(&write(model, options), ReadOptions::default()) {
        Ok(read_again) => read_again,
        Err(error) => return assert_eq!(error.kind(), ErrorKind::Limit, "{error}"),
    };
    if losses.is_empty() && model.check().findings().is_empty() {
        let diff = Diff::new(model, &read_again, Matching::Id);
        assert!(
            diff.added().is_empty() && diff.removed().is_empty(),
            "{}",
            diff.to_json()
        );
    }
}

/// Asserts that the model's text parses, in either notation.
fn write_as_text(model: &Model) {
    for (format, name) in [(Format::SysML, "it.sysml"), (Format::KerML, "it.kerml")] {
        let options = WriteOptions::new(format);
        let mut text = Vec::new();
        if let Err(error) = model.write(&mut text, &options) {
            return assert_eq!(error.kind(), ErrorKind::Limit);
        }
        model
            .losses(&options)
            .expect("what can be written has losses");
        let mut loader = Loader::new();
        loader.name_input(name);
        if let Err(error) = loader.read_slice(&text).and_then(|()| loader.finish()) {
            assert_eq!(error.kind(), ErrorKind::Limit, "{error}");
        }
    }
}
