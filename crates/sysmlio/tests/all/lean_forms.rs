//! Dropping the derived values of a real export must change no answer.
//!
//! Where a tool supplied a value that the specification does not give, it does change. Each such
//! case is counted in `lean_forms.tsv`, with its cause.

use std::collections::BTreeMap;

use sysmlio::Property;

use crate::answers::{Difference, uninferred_differences};
use crate::support::*;

const KNOWN_DIFFERENCES: &str = include_str!("lean_forms.tsv");

/// A property that needs inference, such as `inheritedFeature`, has no other answer once it is dropped.
fn has_rule(difference: &Difference) -> bool {
    let class = difference.element.class().unwrap();
    class
        .effective(difference.property)
        .unwrap()
        .has_uninferred_rule()
}

#[test]
fn no_property_mode_changes_an_answer_but_for_the_known_differences() {
    let data = data!();
    let mut known = BTreeMap::<_, BTreeMap<_, usize>>::new();
    for line in KNOWN_DIFFERENCES.lines().skip(1) {
        let [file, property, count, _cause] = line.split('\t').collect::<Vec<_>>()[..] else {
            panic!("this line needs four columns: {line}");
        };
        *known.entry(file).or_default().entry(property).or_default() +=
            count.parse::<usize>().unwrap();
    }
    for (name, _) in crate::corpus::files(&data) {
        let bytes = read(data.join("corpus").join(&name));
        let full = load(&bytes);
        let expected = known.remove(&*name).unwrap_or_default();
        for lean in lean_forms(&bytes) {
            let mut found = uninferred_differences(&full, &lean);
            found.retain(|difference| difference.right.is_some() || has_rule(difference));
            let mut counts = BTreeMap::new();
            for difference in &found {
                *counts.entry(difference.property.name()).or_default() += 1;
            }
            assert_eq!(counts, expected, "{name}: {found:#?}");
        }
    }
    assert!(known.is_empty(), "{known:?}");
}

/// A value that its rule gets wrong is mostly kept, so the test above would not notice that.
#[test]
fn the_rules_give_again_what_real_tools_supplied() {
    let data = data!();
    let mut computed_again = 0;
    for (name, _) in crate::corpus::files(&data) {
        let bytes = read(data.join("corpus").join(&name));
        let (full, lean) = (load(&bytes), load_without_derived(&bytes));
        for (given, stripped) in full.elements().zip(lean.elements()) {
            let filled = given.entries().filter(|(_, value)| !value.is_empty());
            let dropped = filled.filter(|(key, _)| stripped.entry(key).is_none());
            let properties = dropped.map(|(key, _)| Property::from_name(key).unwrap());
            let answers = properties.filter_map(|property| stripped.get_uninferred(property));
            computed_again += answers.count();
        }
    }
    assert_eq!(computed_again, 29_171);
}
