//! What must hold for any input.

use sysmlio::{
    Decoder, Diff, Error, Format, Loader, Matching, Model, PropertySet, ReadOptions, WriteOptions,
};

fn load(input: &[u8], chunk: usize, options: ReadOptions) -> Result<Model, Error> {
    let mut loader = Loader::with_options(options.hash_seed(1));
    input
        .chunks(chunk)
        .try_for_each(|chunk| loader.push(chunk))?;
    loader.end_input()?;
    loader.finish()
}

fn written(model: &Model, options: WriteOptions) -> Vec<u8> {
    let mut out = Vec::new();
    model
        .write(&mut out, &options)
        .expect("memory takes any output");
    out
}

pub fn text(model: &Model) -> String {
    String::from_utf8(written(model, WriteOptions::default())).expect("JSON is UTF-8")
}

/// Reads `input` whole and in chunks, with vectors and without, with templates and without, and
/// requires the same model or the same error.
pub fn read_every_way(input: &[u8]) -> Result<Model, Error> {
    let describe = |result: &Result<Model, Error>| match result {
        Ok(model) => format!(
            "{} {:?} {:?}",
            text(model),
            model.warnings(),
            model.unresolved()
        ),
        Err(error) => format!("{error:?}"),
    };
    let (whole, chunk) = (
        load(input, usize::MAX, ReadOptions::default()),
        1 + input.len() % 61,
    );
    assert_eq!(
        describe(&whole),
        describe(&load(input, chunk, ReadOptions::default().scalar(true)))
    );
    for options in [
        ReadOptions::default().without_templates(),
        ReadOptions::default().with_member_templates(),
    ] {
        assert_eq!(
            describe(&whole),
            describe(&load(input, usize::MAX, options))
        );
    }
    let skipping = load(input, usize::MAX, ReadOptions::default().skip_derived(true));
    let general = load(
        input,
        usize::MAX,
        ReadOptions::default()
            .skip_derived(true)
            .without_templates(),
    );
    assert_eq!(describe(&skipping), describe(&general));
    let mut decoder = Decoder::new();
    let streamed = decoder
        .push(input, |element| drop(element.label()))
        .and_then(|()| decoder.finish(|_| {}));
    if let Ok(model) = &whole {
        assert_eq!(
            (
                skipping.expect("skipping refuses nothing more").len(),
                streamed.is_ok()
            ),
            (model.len(), true)
        );
    }
    whole
}

/// Both formats give the model back, its minimal form is equal to it, and questions about it end.
pub fn use_every_way(model: &Model) {
    let again = |options| load(&written(model, options), usize::MAX, ReadOptions::default());
    assert_eq!(
        text(&again(WriteOptions::new(Format::MessagePack)).expect("our MessagePack loads")),
        text(model)
    );
    model.check();
    model
        .outline()
        .into_iter()
        .chain(model.elements())
        .for_each(|element| drop((element.label(), element.display_name())));
    // As JSON, an object with neither a type nor an id is no model.
    if model
        .elements()
        .all(|element| element.class().is_some() && element.id().is_some())
    {
        let pretty = again(WriteOptions::default().pretty(true)).expect("our JSON loads");
        assert_eq!(pretty.len(), model.len());
        if pretty.warnings() == model.warnings() {
            assert_eq!(text(&pretty), text(model));
        }
        let minimal =
            again(WriteOptions::new(Format::MessagePack).properties(PropertySet::Minimal))
                .expect("our minimal form loads");
        let diff = Diff::new(model, &minimal, Matching::Id);
        assert!(diff.is_empty(), "{}", diff.to_json());
    }
}
