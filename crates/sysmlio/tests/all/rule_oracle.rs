//! Compares what the validation rules find with the findings of the OMG's Pilot Implementation, and checks that
//! they pass its examples and its library.
//!
//! Every difference is in `rule_differences.tsv`, under a cause that `rule_causes.tsv` explains.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use sysmlio::{CheckOptions, Model, Report, Severity};

use crate::agreement::columns;
use crate::rules::{metamodel_rules, with_rules};
use crate::support::*;

const DIFFERENCES: &str = include_str!("rule_differences.tsv");
const CAUSES: &str = include_str!("rule_causes.tsv");
const SPELLINGS: &str = include_str!("rule_spellings.tsv");

pub fn assert_no_error(model: &Model, name: &str) {
    let report = with_rules(model);
    let counts = [Severity::Error, Severity::Note].map(|severity| report.count(severity));
    assert_eq!(counts, [0, 0], "{name}: {report}");
}

#[test]
fn no_example_has_an_error() {
    let examples = data!().join("examples");
    let index = std::fs::read_to_string(examples.join("INDEX.tsv")).unwrap();
    for name in columns(&index).map(|columns| columns[0]) {
        for form in ["text", "lean.json.gz"] {
            assert_no_error(
                &Model::open(examples.join(format!("{name}.{form}"))).unwrap(),
                name,
            );
        }
    }
}

#[test]
fn the_standard_library_has_no_error() {
    let data = data!();
    for form in [
        "library/text",
        "models/stdlib.json.gz",
        "models/stdlib-sparse.json.gz",
    ] {
        assert_no_error(&Model::open(data.join(form)).unwrap(), form);
    }
}

/// A faulty model in two forms, and the code and the element of each of the Pilot's findings.
struct Case {
    name: String,
    text: PathBuf,
    lean: PathBuf,
    findings: Vec<(String, String)>,
}

fn cases(data: &Path) -> Vec<Case> {
    let read = |path: &str| std::fs::read_to_string(data.join(path)).unwrap();
    let mut cases = Vec::new();
    for row in columns(&read("invalid/INDEX.tsv")) {
        let name = row[0];
        let notation = name.split('-').next().unwrap();
        let findings = read(&format!("invalid/{name}.tsv"));
        cases.push(Case {
            name: name.into(),
            text: data.join(format!("invalid/{name}.{notation}")),
            lean: data.join(format!("invalid/{name}.lean.json.gz")),
            findings: columns(&findings)
                .map(|it| (our_spelling(it[0]), it[2].into()))
                .collect(),
        });
    }
    let findings = format!(
        "this table has no heading\n{}",
        read("apollo-11/issues.tsv")
    );
    cases.push(Case {
        name: "apollo-11".into(),
        text: data.join("apollo-11/text"),
        lean: data.join("apollo-11/lean.json.gz"),
        findings: columns(&findings)
            .map(|it| (our_spelling(it[2]), it[3].into()))
            .collect(),
    });
    cases
}

fn our_spelling(code: &str) -> String {
    let respelt = columns(SPELLINGS).find(|row| row[0] == code);
    respelt
        .map_or(code.trim_end_matches('_'), |row| row[1])
        .into()
}

/// The code and the element of each finding of a rule. The Pilot has one code for both kinds of parallel state.
fn of_rules(report: &Report) -> Vec<(String, String)> {
    let mut found = Vec::new();
    for finding in report.findings() {
        if CheckOptions::rule_codes().any(|code| code == finding.code()) {
            let code = finding
                .code()
                .replace("DefinitionParallel", "UsageParallel");
            let elements = finding.occurrences().iter().map(|it| it.element().unwrap());
            found.extend(elements.map(|element| (code.clone(), element.to_owned())));
        }
    }
    found
}

#[test]
fn findings_differ_from_the_pilots_only_where_known() {
    let data = data!();
    let metamodel = metamodel_rules(&data);
    let mut differences = BTreeSet::new();
    let (mut of_metamodel, mut reported) = (0, 0);
    for case in cases(&data) {
        let model = Model::open(&case.lean).unwrap();
        let ours = of_rules(&with_rules(&model));
        let mut extra: BTreeSet<_> = ours.iter().collect();
        let mut note = |way, code: &str, id: &str| {
            differences.insert(format!("{way}\t{}\t{code}\t{}", case.name, &id[..8]));
        };
        for (code, id) in &case.findings {
            let owner = model
                .get(id)
                .unwrap()
                .parent()
                .and_then(|it| it.id())
                .map(|it| it.to_string());
            let is_match = |our: &(String, String)| {
                our.0 == *code && (our.1 == *id || Some(&our.1) == owner.as_ref())
            };
            let is_reported = ours.iter().any(is_match);
            extra.retain(|our| !is_match(our));
            if metamodel.contains(code) || code.starts_with("check") {
                of_metamodel += 1;
                reported += usize::from(is_reported);
            }
            if !is_reported {
                note("miss", code, id);
            }
        }
        extra
            .into_iter()
            .for_each(|(code, id)| note("extra", code, id));
    }
    let known: BTreeSet<_> = columns(DIFFERENCES)
        .map(|row| row[1..].join("\t"))
        .collect();
    let new: Vec<_> = differences.difference(&known).cloned().collect();
    let gone: Vec<_> = known.difference(&differences).cloned().collect();
    assert!(
        new.is_empty() && gone.is_empty(),
        "new:\n{}\ngone:\n{}",
        new.join("\n"),
        gone.join("\n")
    );
    assert_eq!((reported, of_metamodel), (372, 375));
}

#[test]
fn a_faulty_model_has_the_same_findings_in_every_form() {
    let codes = |model: &Model| {
        let findings = of_rules(&with_rules(model));
        Vec::from_iter(findings.into_iter().map(|(code, _)| code))
    };
    let mut differing = Vec::new();
    for case in cases(&data!()) {
        let lean = Model::open(&case.lean).unwrap();
        let expected = codes(&lean);
        for (form, model) in [
            ("text", Model::open(&case.text).unwrap()),
            ("full", load(full(&lean))),
        ] {
            if codes(&model) != expected {
                differing.push(format!("{} {form}", case.name));
            }
        }
    }
    // That text imports a file which only its JSON includes.
    assert_eq!(
        differing,
        ["kerml-testsuite-ShadowingTests_ImportAndInnerClassesNamesAreTheSameBadCase3_Rdef text"]
    );
}

#[test]
fn each_cause_is_both_explained_and_used() {
    let causes = |table| BTreeSet::from_iter(columns(table).map(|row| row[0]));
    assert_eq!(causes(DIFFERENCES), causes(CAUSES));
}
