//! Runs the built command on files in a temporary folder.

mod check;

use std::io::{Read, Write};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

const EXAMPLE: &str = include_str!("../../../../examples/drone.json");

/// A temporary folder that holds `drone.json`, and in which commands run.
struct Folder(tempfile::TempDir);

/// The exit code and the output of a command.
struct Outcome {
    code: i32,
    stdout: String,
    stderr: String,
}

impl Outcome {
    fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("drone.json", EXAMPLE);
        folder
    }

    fn write(&self, name: &str, text: impl ToString) {
        std::fs::write(self.0.path().join(name), text.to_string()).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.0.path().join(name)).unwrap()
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_sysmlio"));
        command
            .args(line.split(' '))
            .current_dir(&self.0)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    /// Runs the command with `input` on its standard input.
    fn pipe(&self, line: &str, input: &[u8]) -> Outcome {
        let mut child = self.command(line).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input).unwrap();
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Outcome {
            code: output.status.code().unwrap(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    fn run(&self, line: &str) -> Outcome {
        self.pipe(line, b"")
    }
}

#[test]
fn every_command_names_the_elements_that_a_later_export_replaced() {
    let folder = Folder::new();
    for name in ["old", "new"] {
        let payload = json!({"@type": "Package", "declaredName": name});
        let export = json!([{"payload": payload, "identity": {"@id": "p1"}}]);
        folder.write(&format!("{name}.json"), export);
    }
    for command in ["convert -o out.json", "info", "check"] {
        let outcome = folder.run(&format!("{command} old.json new.json"));
        let printed = outcome.stdout + &outcome.stderr;
        assert_eq!(outcome.code, 0);
        assert!(
            printed.contains("replaced a differing element (1×)"),
            "{printed}"
        );
        assert!(printed.contains("p1"), "{printed}");
    }
}

#[cfg(unix)]
#[test]
fn standard_output_under_its_name_is_written_where_it_stands() {
    let folder = Folder::new();
    let model = folder.run("convert drone.json -o -").stdout;
    let mut log = std::fs::File::create(folder.0.path().join("log")).unwrap();
    log.write_all(b"before\n").unwrap();
    let mut command = folder.command("convert drone.json --to json -o /dev/stdout");
    let status = command.stdout(log.try_clone().unwrap()).status().unwrap();
    log.write_all(b"after\n").unwrap();
    assert!(status.success());
    assert!(folder.read("log") == format!("before\n{model}after\n").as_bytes());
}

#[test]
fn show_and_table_do_not_invent_the_value_of_a_literal() {
    let folder = Folder::new();
    folder.write(
        "null.json",
        json!({"@type": "LiteralRational", "@id": "r", "value": null}),
    );
    assert!(!folder.run("show null.json r").stdout.contains('0'));
    let table = folder.run("table null.json --columns value");
    assert!(
        table.code == 0 && !table.stdout.contains('0'),
        "{}",
        table.stderr
    );
    assert_eq!(folder.run("check null.json --strict").code, 1);
}

#[test]
fn info_counts_a_file_or_standard_input() {
    let folder = Folder::new();
    let info = folder.run("info drone.json --json").json();
    assert_eq!(info["elements"], 258);
    assert_eq!(info["classes"]["PartUsage"], 7);
    assert_eq!(info["unresolved"], 2);
    assert_eq!(info["warnings"], 0);
    assert_eq!(info["records"], 0);
    assert_eq!(
        folder.pipe("info - --json", EXAMPLE.as_bytes()).json(),
        info
    );
    let readable = folder.run("info drone.json");
    assert!(
        readable.stdout.contains("258")
            && readable.stdout.contains("OwningMembership")
            && readable.stderr.is_empty()
    );
}

#[test]
fn what_cannot_be_read_exits_with_2_and_names_the_file_and_place() {
    let folder = Folder::new();
    folder.write("cut.json", &EXAMPLE[..300]);
    for (line, words) in [
        (
            "info drone.json cut.json",
            "cut.json: the JSON ends too early",
        ),
        ("info cut.json", "line 3"),
        ("tree absent.json", "absent.json"),
        ("info drone.json --max-elements 5", "max-elements"),
        (
            "table drone.json --class PartUsag",
            "did you mean `PartUsage`",
        ),
        ("table drone.json --columns nme", "did you mean `name`"),
        ("show drone.json --element Baterry", "did you mean"),
        ("convert drone.json -o out.txt", ".msgpack"),
    ] {
        let outcome = folder.run(line);
        assert!(
            outcome.code == 2 && outcome.stdout.is_empty() && outcome.stderr.contains(words),
            "{line}: {}",
            outcome.stderr
        );
    }
}

#[test]
fn convert_goes_through_every_format_and_back() {
    let folder = Folder::new();
    let expected = folder.run("convert drone.json -o -").stdout;
    for name in [
        "a.json",
        "a.jsonl",
        "a.msgpack",
        "a.json.gz",
        "a.jsonl.gz",
        "a.msgpack.gz",
    ] {
        assert_eq!(folder.run(&format!("convert drone.json -o {name}")).code, 0);
        assert_eq!(
            folder.read(name).starts_with(&[0x1f, 0x8b]),
            name.ends_with(".gz")
        );
        assert_eq!(
            folder.pipe("convert - -o -", &folder.read(name)).stdout,
            expected
        );
    }
    assert_eq!(
        folder
            .run("convert drone.json -o - --to jsonl")
            .stdout
            .lines()
            .count(),
        258
    );
    assert!(
        folder
            .run("convert drone.json -o - --pretty --sort --properties stored")
            .stdout
            .contains("\n    \"aliasIds\": [],")
    );
}

#[test]
fn a_bad_input_leaves_the_output_whole_also_in_place() {
    let folder = Folder::new();
    folder.write("bad.json", "[{");
    assert_eq!(
        folder.run("convert drone.json bad.json -o drone.json").code,
        2
    );
    assert_eq!(folder.read("drone.json"), EXAMPLE.as_bytes());
    assert_eq!(
        folder.run("convert drone.json -o drone.json --pretty").code,
        0
    );
    assert_eq!(folder.run("info drone.json --json").json()["elements"], 258);
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let folder = Folder::new();
    folder.write(
        "large.json",
        (0..30_000)
            .map(|id| json!({"@type": "Package", "@id": format!("id {id}")}))
            .collect::<Value>(),
    );
    for line in [
        "convert large.json -o -",
        "tree large.json",
        "table large.json",
        "diff drone.json large.json",
    ] {
        let mut child = folder.command(line).spawn().unwrap();
        child
            .stdout
            .take()
            .unwrap()
            .read_exact(&mut [0; 1])
            .unwrap();
        let output = child.wait_with_output().unwrap();
        // `diff` still reports that the models differ.
        let expected_code = if line.starts_with("diff") { 1 } else { 0 };
        assert!(output.stderr.is_empty(), "{line}");
        assert_eq!(output.status.code(), Some(expected_code), "{line}");
    }
}

#[test]
fn tree_begins_at_a_root_and_stops_at_a_depth() {
    let tree = Folder::new()
        .run("tree drone.json --root Interfaces --depth 1")
        .stdout;
    assert!(
        tree.starts_with("package Interfaces\n├─ port def PowerPort (+1)\n")
            && tree.lines().count() == 5,
        "{tree}"
    );
}

#[test]
fn show_names_references_in_both_directions() {
    let folder = Folder::new();
    let text = folder.run("show drone.json --element voltage").stdout;
    assert!(text.contains("ScalarValues::Real") && text.contains("Referred to by"));
    assert!(!text.contains("Not available"), "{text}");
    let shown = folder
        .run("show drone.json --element SurveyDrone::Components::Camera --json")
        .json();
    assert_eq!(
        shown["properties"]["owner"]["name"],
        "SurveyDrone::Components"
    );
    assert!(
        shown["incoming"]
            .as_array()
            .unwrap()
            .iter()
            .any(|reference| reference["property"] == "type")
    );
}

#[test]
fn table_gives_names_in_csv_and_references_in_json_lines() {
    let folder = Folder::new();
    let csv = folder
        .run("table drone.json --class RequirementUsage --columns reqId,owner")
        .stdout;
    assert!(
        csv.starts_with("reqId,owner\nR1,SurveyDrone::Requirements\n"),
        "{csv}"
    );
    let lines = folder
        .run("table drone.json --class PortDefinition --columns name,owner,feature --format jsonl")
        .stdout;
    let row: Value = serde_json::from_str(lines.lines().next().unwrap()).unwrap();
    assert!(
        row["name"] == "PowerPort"
            && row["owner"]["@id"].is_string()
            && row["feature"][0]["@id"].is_string()
    );
}

#[test]
fn a_value_that_needs_a_missing_element_names_it() {
    let folder = Folder::new();
    folder.write(
        "a.json",
        json!({"@type": "PartDefinition", "@id": "p", "ownedRelationship": [{"@id": "gone"}]}),
    );
    let text = folder.run("show a.json --element p").stdout;
    assert!(text.contains("because it needs `gone`"), "{text}");
    let shown = folder.run("show a.json --element p --json").json();
    assert_eq!(shown["missing"]["feature"], "gone");
    assert_eq!(
        folder.run("table a.json --columns @id,feature").stdout,
        "@id,feature\np,(not available)\n"
    );
    let row = folder.run("table a.json --columns @id,feature --format jsonl");
    assert_eq!(row.json(), json!({"@id": "p"}));
    let export = folder.run("convert a.json -o full.json --properties full");
    assert!(export.stderr.contains("such as gone"), "{}", export.stderr);
}

#[test]
fn implied_relationships_show_on_request_and_in_a_full_export() {
    let folder = Folder::new();
    let supertypes = |arguments: &str| {
        let command =
            format!("show {arguments} --element SurveyDrone::Components::Component --json");
        folder.run(&command).json()["properties"]["ownedSubclassification"].clone()
    };
    assert_eq!(supertypes("drone.json"), json!([]));
    let implied = supertypes("drone.json --implied");
    folder.run("convert drone.json -o full.json --properties full");
    assert!(implied[0]["@id"].is_string());
    assert_eq!(supertypes("full.json")[0]["@id"], implied[0]["@id"]);
    let mass = folder
        .run("show drone.json --element ISQ::mass --json")
        .json();
    assert_eq!(mass["properties"]["qualifiedName"], "ISQBase::mass");
}

#[test]
fn a_formula_stays_text_and_a_number_stays_a_number() {
    let folder = Folder::new();
    folder.write(
        "a.json",
        json!({"@type": "LiteralInteger", "@id": " +id", "declaredName": "=cmd(\"a,b\")", "value": -3}),
    );
    assert_eq!(
        folder.run("table a.json --columns @id,name,value").stdout,
        "@id,name,value\n' +id,\"'=cmd(\"\"a,b\"\")\",-3\n"
    );
}

#[test]
fn no_command_prints_a_files_control_characters() {
    let folder = Folder::new();
    let controls = "\u{1b}[2J\u{9b}\u{7f}\r\u{202e}";
    folder.write("a.json", json!([{"@type": controls, "@id": controls, "declaredName": controls}, {"@type": "Comment", "@id": "c", "body": controls, controls: controls}]));
    let mut lines = vec![
        "tree a.json".to_owned(),
        "table a.json --columns @type,body".to_owned(),
        "table a.json --format jsonl".to_owned(),
    ];
    for command in ["info", "check", "show --element c", "diff drone.json"] {
        lines.push(format!("{command} a.json"));
        lines.push(format!("{command} a.json --json"));
    }
    // U+202E reverses the direction of the text after it.
    let is_harmful =
        |character: char| (character.is_control() && character != '\n') || character == '\u{202e}';
    for line in lines {
        let outcome = folder.run(&line);
        assert!(outcome.code < 2, "{line}");
        assert!(!outcome.stdout.contains(is_harmful), "{line}");
        assert!(!outcome.stderr.contains(is_harmful), "{line}");
    }
}

#[test]
fn a_diff_as_a_commit_turns_one_model_into_the_other() {
    let folder = Folder::new();
    folder.write("new.json", EXAMPLE.replace("\"fieldUnit\"", "\"spare\""));
    let diff = folder.run("diff drone.json new.json");
    assert!(
        diff.code == 1
            && diff
                .stdout
                .contains("~ SurveyDrone::spare: fieldUnit → spare\n")
    );
    assert_eq!(
        folder.run("diff drone.json new.json --json").json()["changed"][0]["properties"][0]["after"],
        "spare"
    );
    assert_eq!(
        folder
            .run("diff drone.json new.json --match name --json")
            .json()["added"][0]["@type"],
        "OwningMembership"
    );
    folder.write(
        "commit.json",
        folder.run("diff drone.json new.json --to commit").stdout,
    );
    assert!(
        folder
            .run("convert drone.json commit.json -o applied.msgpack")
            .stderr
            .is_empty()
    );
    assert_eq!(folder.run("diff applied.msgpack new.json").code, 0);
}

#[test]
fn a_commit_comes_with_one_warning_for_each_kind_of_trouble() {
    let folder = Folder::new();
    folder.write("empty.json", "[]");
    let elements = json!([
        {"@type": "Package", "@id": "p"},
        {"@type": "Dependency", "@id": "d", "supplier": [{"@id": "elsewhere"}]},
    ]);
    folder.write("new.json", elements);
    let prefix = "sysmlio: warning: a server may refuse this commit";
    let expected = format!(
        "{prefix}: a reference leads to no element of the model (1×, such as supplier of Dependency d)\n\
         {prefix}: an id is not a UUID (2×, such as Dependency d)\n"
    );
    for (line, code) in [
        ("convert new.json --to commit -o -", 0),
        ("diff empty.json new.json --to commit", 1),
    ] {
        let outcome = folder.run(line);
        assert_eq!((outcome.code, &outcome.stderr), (code, &expected));
        assert_eq!(
            outcome.json()["change"][0]["identity"]["@type"],
            "DataIdentity"
        );
    }
    assert_eq!(folder.run("convert new.json -o -").stderr, "");
}

#[test]
fn a_diff_of_long_lists_names_what_went_and_came() {
    let folder = Folder::new();
    for (name, ids) in [
        ("a.json", ["p", "q", "r", "s"]),
        ("b.json", ["p", "r", "s", "t"]),
    ] {
        folder.write(
            name,
            json!({"@type": "Dependency", "@id": "d", "client": ids.map(|id| json!({"@id": id}))}),
        );
    }
    assert!(
        folder
            .run("diff a.json b.json")
            .stdout
            .contains("client: - q, + t\n")
    );
}

#[test]
fn every_command_has_an_example_and_completions() {
    let folder = Folder::new();
    let script = folder.run("completions bash").stdout;
    for name in [
        "info",
        "tree",
        "show",
        "table",
        "check",
        "diff",
        "convert",
        "completions",
    ] {
        let help = folder.run(&format!("{name} --help")).stdout;
        assert!(help.contains(&format!("\n  sysmlio {name} ")), "{name}");
        assert!(script.contains(name), "{name}");
    }
}

#[test]
fn a_large_file_reads_the_same_on_one_thread_and_on_two() {
    let folder = Folder::new();
    let element = |number| json!({"@type": "Comment", "@id": format!("c{number}"), "body": "words ".repeat(50)});
    folder.write("large.json", (0..9000).map(element).collect::<Value>());
    for flags in ["", "--threads 1", "--threads 2"] {
        assert_eq!(
            folder
                .run(format!("info --json large.json {flags}").trim())
                .json()["elements"],
            9000
        );
    }
    assert_eq!(folder.run("info large.json --threads 0").code, 2);
}

const TEXT_EXAMPLE: &str = include_str!("../../../../examples/drone.sysml");

#[test]
fn every_command_takes_text_from_a_file_a_folder_or_standard_input() {
    let folder = Folder::new();
    std::fs::create_dir(folder.0.path().join("model")).unwrap();
    folder.write("model/drone.sysml", TEXT_EXAMPLE);
    for command in [
        "check",
        "tree",
        "table --class PartUsage",
        "show --element rotors",
        "convert --to json",
    ] {
        let from_file = folder.run(&format!("{command} model/drone.sysml"));
        assert_eq!((from_file.code, &*from_file.stderr), (0, ""), "{command}");
        assert_eq!(
            folder.run(&format!("{command} model")).stdout,
            from_file.stdout
        );
        assert_eq!(
            folder
                .pipe(&format!("{command} -"), TEXT_EXAMPLE.as_bytes())
                .stdout,
            from_file.stdout
        );
    }
    assert_eq!(folder.run("info model --json").json()["elements"], 1390);
    assert_eq!(
        folder.run("show model --element rotors --text").stdout,
        "part rotors : Rotor [4];\n"
    );
    assert_eq!(folder.run("convert model -o copy/").code, 0);
    assert_eq!(folder.run("diff model copy/SurveyDrone.sysml").code, 0);
}

#[test]
fn convert_says_what_text_loses_and_spares_its_input() {
    let folder = Folder::new();
    let converted = folder.run("convert drone.json -o drone.sysml");
    assert!(
        converted.code == 0 && converted.stderr.contains("no ids"),
        "{}",
        converted.stderr
    );

    folder.write("noted.sysml", "part a; // why");
    assert!(
        folder
            .run("convert noted.sysml -o noted.json")
            .stderr
            .contains("`//` notes")
    );
    assert_eq!(folder.run("convert noted.sysml -o ./noted.sysml").code, 2);
    if cfg!(target_os = "linux") {
        let mut command = folder.command("convert - -o noted.sysml");
        command.stdin(std::fs::File::open(folder.0.path().join("noted.sysml")).unwrap());
        assert_eq!(command.output().unwrap().status.code(), Some(2));
    }
    assert_eq!(folder.read("noted.sysml"), b"part a; // why");
}

#[test]
fn faults_in_text_are_shown_with_their_places() {
    let folder = Folder::new();
    folder.write("broken.sysml", "part a : ;\npart b = ;");
    let broken = folder.run("tree broken.sysml");
    assert_eq!((broken.code, &*broken.stdout), (2, ""));
    assert!(
        broken.stderr.contains("broken.sysml:1:10: ")
            && broken.stderr.contains("broken.sysml:2:10: ")
    );

    folder.write("typo.sysml", "part def Rotor;\npart a : Rotr;");
    let tree = folder.run("tree typo.sysml");
    assert!(tree.code == 0 && tree.stdout.contains("part a : Rotr"));
    assert!(
        tree.stderr.contains("typo.sysml:2:10") && tree.stderr.contains("`Rotor`"),
        "{}",
        tree.stderr
    );
    let check = folder.run("check typo.sysml --json");
    assert_eq!(check.code, 1);
    assert_eq!(
        check.json()["findings"][0]["places"],
        json!([{"input": "typo.sysml", "line": 2, "column": 10, "text": "Rotr", "suggestion": "Rotor"}])
    );
}

#[test]
fn xmi_and_archives_work_in_every_command() {
    let folder = Folder::new();
    for output in ["a.sysmlx", "a.kermlx", "a.xmi.gz", "out/ --to xmi"] {
        let outcome = folder.run(&format!("convert drone.json -o {output}"));
        assert_eq!((outcome.code, outcome.stderr.as_str()), (0, ""));
        let written = output.split(' ').next().unwrap();
        assert_eq!(folder.run(&format!("diff drone.json {written}")).code, 0);
    }
    let tree = folder.pipe("tree -", &folder.read("a.sysmlx"));
    assert_eq!(tree.stdout, folder.run("tree drone.json").stdout);

    let manifest = json!({"name": "Drone\u{1b}", "version": "1.2.0", "usage": [{"resource": "urn:kpar:pumps", "versionConstraint": "^2"}]});
    folder.write("out/.project.json", &manifest);
    assert!(
        folder
            .run("convert out -o a.kpar")
            .stderr
            .contains("lost-id")
    );
    let info = folder.pipe("info -", &folder.read("a.kpar"));
    assert!(
        info.stdout
            .starts_with("project     Drone\\u{1b} 1.2.0\n  uses      urn:kpar:pumps ^2\n"),
        "{}",
        info.stdout
    );
    assert!(
        info.stderr
            .contains("urn:kpar:pumps: a used project is neither given nor standard")
    );
    assert_eq!(
        folder.run("info a.kpar --json").json()["projects"],
        json!([manifest])
    );
    for limit in ["max-archive-entries", "max-unpacked-bytes"] {
        let outcome = folder.run(&format!("info a.kpar --{limit} 2"));
        assert!(outcome.code == 2 && outcome.stderr.contains(limit));
    }
}

#[test]
fn eval_prints_a_value_or_exits_with_its_reason() {
    let eval = |flags| {
        Folder::new().pipe(
            &format!("eval - --element {flags}"),
            TEXT_EXAMPLE.as_bytes(),
        )
    };
    let outcome = eval("drone::mass --json");
    assert_eq!(
        (outcome.code, outcome.json()),
        (0, json!({"value": 1.66, "unit": "kg"}))
    );
    assert_eq!(eval("longRangeDrone.mass").stdout, "2.14 [kg]\n");
    let outcome = eval("Gimbal::mass --json");
    assert_eq!(
        (outcome.code, outcome.json()),
        (1, json!({"reason": "`mass` has no value"}))
    );
    assert_eq!(eval("nothing").code, 2);
}

#[test]
fn a_report_keeps_its_rows_apart_from_totals_and_formulas() {
    let text =
        b"part top { part '=1+1' [2] { attribute m = -3; attribute type = \"=x\"; } part b; }";
    let report = |flags| Folder::new().pipe(&format!("report parts - {flags}"), text);
    let outcome = report("--sum m --attribute type --format csv");
    assert_eq!(
        outcome.stdout,
        "path,type,quantity,attribute.type,attribute.type.unit,m,m.unit,m.total,m.lacking\n\
         top,,1,,,,,-6,1\ntop.'=1+1',,2,'=x,,-3,,-6,0\ntop.b,,1,,,,,,1\n"
    );
    assert!(
        outcome.stderr.contains("total m of top: -6, without")
            && outcome.stderr.ends_with("  top.b\n")
    );
    let rows = report("--format jsonl").stdout;
    assert_eq!(
        rows.lines().nth(1),
        Some(r#"{"path":"top.'=1+1'","type":null,"quantity":2}"#)
    );
}

#[test]
fn unsatisfied_requirements_decide_the_exit_code() {
    let gate = |text: &str| {
        Folder::new().pipe(
            "report requirements - --unsatisfied --format jsonl",
            text.as_bytes(),
        )
    };
    let outcome = gate(TEXT_EXAMPLE);
    assert_eq!((outcome.code, &outcome.json()["id"]), (1, &json!("R3")));
    let outcome = gate("requirement r; part p; satisfy r by p;");
    assert_eq!((outcome.code, outcome.stdout.as_str()), (0, ""));
}

#[test]
fn called_as_by_git_diff_names_the_file_and_never_stops_git() {
    let folder = Folder::new();
    folder.write("old", "part p : Elsewhere { attribute m = 1; }");
    folder.write("new", "part p : Elsewhere { attribute m = 2; }");
    folder.write("broken", "part p {");
    for (arguments, expected) in [
        (
            "a.sysml old 1a 100644 new 2b 100644",
            "diff a.sysml\n~ p::m: 1 → 2\n",
        ),
        (
            "a.sysml old 1a 100644 new 2b 100644 b.sysml renamed",
            "diff b.sysml\n~ p::m",
        ),
        (
            "a.sysml /dev/null . . new 2b 100644",
            "diff a.sysml\n+ p: part p : Elsewhere (+1)\n",
        ),
        (
            "a.sysml old 1a 100644 broken 2b 100644",
            "diff a.sysml\ncannot be compared: broken",
        ),
    ] {
        let outcome = folder.run(&format!("diff {arguments}"));
        assert_eq!((outcome.code, outcome.stderr.as_str()), (0, ""));
        assert!(outcome.stdout.starts_with(expected), "{}", outcome.stdout);
    }
    assert_eq!(folder.run("diff old new broken").code, 2);
    assert_eq!(folder.run("diff old").code, 2);
}

#[test]
fn tree_shows_own_packages_first_and_tells_of_a_page() {
    let folder = Folder::new();
    let stub = json!({"@type": "DataType", "@id": "14c0aa22-5489-59b5-b438-ded26e83ba31", "declaredName": "Real"});
    let package = |members| json!({"@type": "Package", "@id": "p", "declaredName": "Mine", "ownedRelationship": members});
    folder.write("whole.json", json!([stub, package(json!([]))]));
    let outcome = folder.run("tree whole.json");
    assert_eq!(
        (outcome.stdout.as_str(), outcome.stderr.as_str()),
        ("package Mine\ndatatype Real\n", "")
    );
    folder.write(
        "page.json",
        json!([package(json!([{"@id": "m1"}, {"@id": "m2"}]))]),
    );
    assert!(
        folder
            .run("tree page.json")
            .stderr
            .contains("one page of a larger model: it lacks 2 elements")
    );
}

#[test]
fn show_gives_users_and_the_diagram() {
    let folder = Folder::new();
    let camera = "show drone.json --element SurveyDrone::Components::Camera";
    let shown = folder.run(&format!("{camera} --json")).json();
    assert_eq!(shown["usedBy"][0]["name"], "SurveyDrone::Drone::camera");
    let diagram = folder.run(&format!("{camera} --diagram")).json();
    assert_eq!(diagram["nodes"][0]["title"], "Camera :> Component");
}
