//! Each validation rule, broken by a small model.
//!
//! `rule_cases.tsv` has a text for each. Where text cannot break a rule, the text is sound, and the last column has
//! changes to its JSON, with commas between them: `ELEMENT KEY VALUE` or `ELEMENT remove`. An element is the first
//! with a name or a metaclass, `a/b` is the first `b` that `a` owns, and the value `&a` is a reference.

use std::collections::BTreeSet;

use serde_json::{Value as Json, json};
use sysmlio::{CheckOptions, Class, Loader, Model, Report};

use crate::support::*;

const CASES: &str = include_str!("rule_cases.tsv");

/// The one rule that no model can break, since no metaclass is of both kinds without being the third.
const UNBREAKABLE: &str = "validateAssociationStructureIntersection";

pub fn with_rules(model: &Model) -> Report {
    let options = CheckOptions::default().rules(true).all(true);
    model.check_with(&options).unwrap()
}

pub fn codes(report: &Report) -> Vec<&'static str> {
    report.findings().iter().map(|it| it.code()).collect()
}

fn cases() -> impl Iterator<Item = Vec<&'static str>> {
    CASES.lines().skip(1).map(|line| line.split('\t').collect())
}

#[test]
fn each_case_breaks_its_rule() {
    let mut failures = Vec::new();
    for case in cases() {
        if let Err(failure) = run_case(&case) {
            failures.push(format!("{}: {failure}", case[0]));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

fn run_case(case: &[&str]) -> Result<(), String> {
    let mut loader = Loader::new();
    loader.name_input(&format!("case.{}", case[1]));
    loader.read_slice(case[2].as_bytes()).unwrap();
    let mut checked = loader.finish().map_err(|error| error.to_string())?;
    if !checked.warnings().is_empty() {
        return Err(format!("the text is flawed: {:?}", warnings(&checked)));
    }
    if let Some(changes) = case.get(3) {
        let before = with_rules(&checked);
        if !before.findings().is_empty() {
            return Err(format!("the text is not sound: {before:#}"));
        }
        let mut elements = json(&checked).as_array().unwrap().clone();
        changes.split(',').for_each(|it| change(&mut elements, it));
        checked = model(elements.into());
    }
    let report = with_rules(&checked);
    let finding = report.findings().iter().find(|it| it.code() == case[0]);
    let finding = finding.ok_or(format!("it is not reported: {report:#}"))?;
    // A message names an element in backquotes, and says after a semicolon how to mend the fault.
    match finding.message().contains('`') && finding.message().contains("; ") {
        true => Ok(()),
        false => Err(format!("the message is lacking: {finding}")),
    }
}

fn change(elements: &mut Vec<Json>, change: &str) {
    let words: Vec<_> = change.splitn(3, ' ').collect();
    let position = select(elements, words[0]);
    let [_, key, value] = words[..] else {
        let id = elements[position]["@id"].clone();
        return remove(elements, &id);
    };
    elements[position][key] = match value.strip_prefix('&') {
        Some(target) => json!({"@id": elements[select(elements, target)]["@id"]}),
        None => serde_json::from_str(value).unwrap(),
    };
}

fn container(element: &Json) -> &Json {
    let owner = element.get("owningRelationship");
    &owner.unwrap_or(&element["owningRelatedElement"])["@id"]
}

fn select(elements: &[Json], path: &str) -> usize {
    let mut found: Option<usize> = None;
    for step in path.split('/') {
        let fits = |element: &Json| {
            (element["@type"] == step || element["declaredName"] == step)
                && found.is_none_or(|owner| *container(element) == elements[owner]["@id"])
        };
        found = Some(elements.iter().position(fits).expect(path));
    }
    found.unwrap()
}

/// Removes an element with all that it owns.
fn remove(elements: &mut Vec<Json>, id: &Json) {
    while let Some(owned) = elements.iter().find(|it| container(it) == id) {
        let owned_id = owned["@id"].clone();
        remove(elements, &owned_id);
    }
    elements.retain(|element| element["@id"] != *id);
    for element in elements {
        for key in ["ownedRelationship", "ownedRelatedElement"] {
            if let Some(Json::Array(list)) = element.get_mut(key) {
                list.retain(|reference| reference["@id"] != *id);
            }
        }
    }
}

#[test]
fn each_rule_has_one_code_and_a_case() {
    let codes: BTreeSet<_> = CheckOptions::rule_codes().collect();
    assert_eq!(codes.len(), CheckOptions::rule_codes().count());
    let tested = cases().map(|case| case[0]).chain([UNBREAKABLE]);
    assert_eq!(codes, tested.collect());
}

#[test]
fn no_metaclass_can_break_the_rule_that_has_no_case() {
    for &class in Class::ALL {
        let is_both = class.is_a(Class::Association) && class.is_a(Class::Structure);
        assert_eq!(is_both, class.is_a(Class::AssociationStructure), "{class}");
    }
}

/// The names of the `validate…` rules in the OMG's UML file.
pub fn metamodel_rules(data: &std::path::Path) -> BTreeSet<String> {
    let uml = std::fs::read_to_string(data.join("metamodel/SysML_xmi.uml")).unwrap();
    let tags = uml.split("<ownedRule ").skip(1);
    let names = tags.filter_map(|tag| {
        tag.split('>')
            .next()?
            .split(" name=\"")
            .nth(1)?
            .split('"')
            .next()
    });
    (names
        .filter(|name| name.starts_with("validate"))
        .map(String::from))
    .collect()
}

#[test]
fn every_rule_of_the_metamodel_is_implemented() {
    let mut missing = metamodel_rules(&data!());
    assert_eq!(missing.len(), 180);
    for code in CheckOptions::rule_codes() {
        missing.remove(code);
    }
    assert_eq!(missing, BTreeSet::new());
}
