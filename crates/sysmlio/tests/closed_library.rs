//! Counts the packages of the library's outline that the process has read, so this is a program of its
//! own with a single test.

use sysmlio::{Diff, Format, Matching, Model, Property, PropertySet, WriteOptions, library};

#[test]
fn only_the_packages_that_an_answer_needs_are_read() {
    let example = include_bytes!("../../../examples/drone.json");
    let model = Model::from_slice(example).unwrap();
    for format in [Format::Json, Format::MessagePack] {
        for set in [PropertySet::AsRead, PropertySet::Minimal] {
            let mut file = Vec::new();
            let options = WriteOptions::new(format).properties(set);
            model.write(&mut file, &options).unwrap();
            let copy = Model::from_slice(&file).unwrap();
            assert!(Diff::new(&model, &copy, Matching::Id).is_empty());
        }
    }
    let battery = model.lookup("SurveyDrone::Components::Battery").unwrap();
    assert!(!battery.get(Property::OwnedFeature).unwrap().is_empty());
    assert!(!model.unresolved().is_empty());
    assert_eq!(library::open_packages(), 0);

    battery.get(Property::InheritedFeature).unwrap();
    assert!((1..40).contains(&library::open_packages()));
}
