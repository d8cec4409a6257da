//! `sysmlio check`: its exit codes, its flags, and how much it prints.

use serde_json::{Value, json};

use crate::Folder;

const FAULTY: &str = "package P {\n\tport def Plug;\n\tpart a : Plug;\n\tpart b;\n\tpart b;\n}";

#[test]
fn check_fails_on_errors_and_when_strict_on_warnings() {
    let folder = Folder::new();
    folder.write(
        "warning.json",
        json!({"@type": "Membership", "@id": "m", "visibility": "PUBLIC", "memberElement": {"@id": "m"}}),
    );
    folder.write("error.json", json!({"@type": "Element", "@id": "e"}));
    let codes = [
        "drone.json --strict",
        "warning.json",
        "warning.json --strict",
        "error.json",
    ]
    .map(|rest| folder.run(&format!("check {rest}")).code);
    assert_eq!(codes, [0, 0, 1, 1]);
    let finding = &folder.run("check warning.json --json").json()["findings"][0];
    assert_eq!(finding["code"], "literal-case");
    assert_eq!(finding["count"], 1);
    assert_eq!(finding["elements"], json!(["m"]));
    assert_eq!(folder.run("tree warning.json").stderr.lines().count(), 1);
}

#[test]
fn the_rules_run_only_on_request_and_can_be_allowed() {
    let folder = Folder::new();
    folder.write("a.sysml", FAULTY);
    let codes = [
        "--strict",
        "--rules",
        "--rules --allow validatePartUsageType",
        "--rules --strict --allow validatePartUsageType,validateNamespaceDistinguishibility",
        "--rules --allow validatePartUsageTipe",
    ]
    .map(|flags| folder.run(&format!("check a.sysml {flags}")).code);
    assert_eq!(codes, [0, 1, 1, 0, 2]);

    let printed = folder.run("check a.sysml --rules").stdout;
    let expected = "error[validatePartUsageType] 1×
    a.sysml:3:2: P::a: the part `a` is typed by `Plug`, which is a port definition; type it by a part or item definition
        part a : Plug;
";
    assert!(printed.contains(expected), "{printed}");
    assert!(
        printed.contains(" 3 errors, 1 warning, 0 not checked, "),
        "{printed}"
    );
}

/// Forty packages, each with a repair and an unknown key of its own.
fn old_export() -> Value {
    let packages = (0..40).map(|number| {
        json!({"@type": "Package", "@id": format!("p{number}"), "isImpliedIncluded": "true", "humanId": "h", format!("key{number}"): 1})
    });
    packages.collect()
}

#[test]
fn many_findings_take_a_line_for_each_code_until_details_are_asked_for() {
    let folder = Folder::new();
    folder.write("old.json", old_export());
    let expected = "\
warning[quoted-value] Package.isImpliedIncluded: a string was read as the boolean, number or empty array that it spells (40×)
warning[unknown-key] the metaclass has no such property; the value is kept (80×): humanId, key0, key1 and 38 more
note: the model is of an older metamodel than 20250201: it has `humanId`. Its unknown keys and metaclasses are kept
`--details` lists the first places of each, and `--all` every place
40 elements, 0 errors, 120 warnings, 0 references to the standard library
";
    assert_eq!(folder.run("check old.json").stdout, expected);
    let places = |flag| {
        folder
            .run(&format!("check old.json {flag}"))
            .stdout
            .matches(": `package`")
            .count()
    };
    assert_eq!(["--details", "--all"].map(places), [5 + 5 + 40, 120]);
}

#[test]
fn an_input_without_elements_is_named_and_changes_no_exit_code() {
    let folder = Folder::new();
    folder.write("none.json", "[]");
    folder.write(
        "records.json",
        json!([{"@type": "Project", "@id": "p", "name": "P"}]),
    );
    folder.write("blank.sysml", "// nothing yet\n");
    folder.write("a.sysml", "package P;");
    for empty in ["none.json", "records.json", "blank.sysml"] {
        for inputs in [empty.to_owned(), format!("drone.json {empty} a.sysml")] {
            let outcome = folder.run(&format!("check {inputs} --strict"));
            assert_eq!(outcome.code, 0);
            assert!(
                outcome
                    .stdout
                    .starts_with(&format!("note: {empty} holds no element\n")),
                "{}",
                outcome.stdout
            );
        }
    }
    assert!(
        !folder
            .run("check drone.json drone.json")
            .stdout
            .contains("note")
    );
}

#[test]
fn sarif_has_a_result_for_every_place() {
    let folder = Folder::new();
    folder.write(
        "größe#1.sysml",
        format!("part def A {{\n{}}}", "part x;\n".repeat(7)),
    );
    let outcome = folder.run("check größe#1.sysml --rules --format sarif");
    assert_eq!(outcome.code, 1);
    let log = outcome.json();
    assert_eq!(log["version"], "2.1.0");
    let run = &log["runs"][0];
    assert_eq!(
        run["tool"]["driver"]["rules"][0]["id"],
        "validateNamespaceDistinguishibility"
    );
    assert_eq!(run["results"].as_array().unwrap().len(), 7);
    let last = &run["results"][6];
    assert_eq!(last["level"], "error");
    let expected = json!({
        "artifactLocation": {"uri": "gr%C3%B6%C3%9Fe%231.sysml"},
        "region": {"startLine": 8, "startColumn": 1},
    });
    assert_eq!(last["locations"][0]["physicalLocation"], expected);
    assert_eq!(
        last["locations"][0]["logicalLocations"][0]["fullyQualifiedName"],
        "A::x"
    );

    folder.write("old.json", old_export());
    let results = &folder.run("check old.json --format sarif").json()["runs"][0]["results"];
    assert_eq!(results.as_array().unwrap().len(), 120);
    let location = &results[0]["locations"][0]["physicalLocation"];
    assert_eq!(location, &json!({"artifactLocation": {"uri": "old.json"}}));
}
