//! A program written against the command of release 0.1.0: its flags, exit codes and JSON. It is never edited to make
//! it pass: if it fails, the command has broken its promise to the scripts of its users.
//!
//! It shares no helper with the other tests, reads only the frozen model, and asserts no text that is meant for people.
//! A later release may add keys to the JSON.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

const MODEL: &str = include_str!("../../sysmlio/tests/release/model.json");
const MESSAGE_PACK: &[u8] = include_bytes!("../../sysmlio/tests/release/model.msgpack");

/// The id of the model's element with this number.
fn id(number: u32) -> String {
    format!("00000000-0000-4000-8000-{number:012}")
}

/// A working folder with the model and some variants of it.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write("model.json", MODEL);
        folder.write("model.msgpack", MESSAGE_PACK);
        folder.write("changed.json", MODEL.replace("0.5", "0.75"));
        folder.write("new-ids.json", MODEL.replace("-4000-8000-", "-4000-9000-"));
        folder.write("more.json", r#"[{"@type": "Package", "@id": "more"}]"#);
        folder.write(
            "abstract.json",
            r#"[{"@type": "Relationship", "@id": "r"}]"#,
        );
        folder.write("broken.json", "[{]");
        folder
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.0.path().join(name), content).unwrap();
    }

    /// Runs the command with the model on standard input, asserts its exit code, and returns its standard output.
    #[track_caller]
    fn run(&self, arguments: &str, exit_code: i32) -> String {
        let input = std::fs::File::open(self.0.path().join("model.json")).unwrap();
        let output = Command::new(env!("CARGO_BIN_EXE_sysmlio"))
            .args(arguments.split(' '))
            .current_dir(self.0.path())
            .env("NO_PROXY", "127.0.0.1")
            .env("no_proxy", "127.0.0.1")
            .env_remove("SYSMLIO_TOKEN")
            .stdin(Stdio::from(input))
            .output()
            .unwrap();
        let errors = String::from_utf8_lossy(&output.stderr);
        assert_eq!(
            output.status.code(),
            Some(exit_code),
            "{arguments}: {errors}"
        );
        String::from_utf8(output.stdout).unwrap()
    }

    #[track_caller]
    fn json(&self, arguments: &str, exit_code: i32) -> Value {
        serde_json::from_str(&self.run(arguments, exit_code)).unwrap()
    }

    #[track_caller]
    fn json_lines(&self, arguments: &str) -> Value {
        let output = self.run(arguments, 0);
        output
            .lines()
            .map(|line| serde_json::from_str::<Value>(line).unwrap())
            .collect()
    }
}

/// Asserts that every released key is there with its released value, at any depth.
#[track_caller]
fn assert_keeps(actual: &Value, released: &Value) {
    match (actual, released) {
        (Value::Object(members), Value::Object(released_members)) => {
            for (key, released_member) in released_members {
                assert!(
                    members.contains_key(key),
                    "`{key}` is missing from {actual}"
                );
                assert_keeps(&members[key], released_member);
            }
        }
        (Value::Array(items), Value::Array(released_items)) => {
            assert_eq!(items.len(), released_items.len(), "{actual}");
            for (item, released_item) in items.iter().zip(released_items) {
                assert_keeps(item, released_item);
            }
        }
        _ => assert_eq!(actual, released),
    }
}

#[test]
fn info_counts() {
    let folder = Folder::new();
    let released = json!({
        "elements": 15,
        "classes": {"OwningMembership": 3, "PartDefinition": 2, "Package": 1},
        "unresolved": 1,
        "warnings": 1,
        "records": 0,
    });
    let reading =
        "model.json --skip-derived --max-depth 9 --max-element-bytes 999 --max-elements 15";
    for input in ["model.json", "model.msgpack", "-", reading] {
        assert_keeps(&folder.json(&format!("info --json {input}"), 0), &released);
    }
    assert_eq!(
        folder.json("info model.json more.json --json", 0)["elements"],
        16
    );
}

#[test]
fn show_gives_properties_and_incoming_references() {
    let folder = Folder::new();
    for name in ["W", "Wheel", "Vehicles::Wheel", &id(3)] {
        let shown = folder.json(&format!("show model.json --json --element {name}"), 0);
        let released = json!({
            "@id": id(3),
            "@type": "PartDefinition",
            "name": "Vehicles::Wheel",
            "properties": {
                "declaredName": "Wheel",
                "qualifiedName": "Vehicles::Wheel",
                "isAbstract": false,
                "aliasIds": [],
                "ownedConjugator": null,
                "owner": {"@id": id(1), "name": "Vehicles"},
                "ownedAttribute": [{"@id": id(11), "name": "Vehicles::Wheel::radius"}],
            },
            "incoming": [
                {"@id": id(2), "@type": "OwningMembership", "property": "ownedRelatedElement"},
                {"@id": id(10), "@type": "FeatureMembership", "property": "owningRelatedElement"},
                {"@id": id(14), "@type": "FeatureTyping", "property": "type"},
            ],
        });
        assert_keeps(&shown, &released);
        assert!(shown["label"].is_string() && shown["incoming"][0]["name"].is_string());
        assert!(shown["notAvailable"].is_array());
    }
}

#[test]
fn table_gives_csv_and_json_lines() {
    let folder = Folder::new();
    assert_eq!(
        folder.run("table model.json --class Definition --columns name,@type,isAbstract,owner --format csv", 0),
        "name,@type,isAbstract,owner\nWheel,PartDefinition,false,Vehicles\nCar,PartDefinition,true,Vehicles\n"
    );
    let released = json!([{
        "@id": id(11),
        "@type": "AttributeUsage",
        "name": "radius",
        "qualifiedName": "Vehicles::Wheel::radius",
        "owner": {"@id": id(3)},
    }]);
    assert_keeps(
        &folder.json_lines("table model.json --class AttributeUsage --format jsonl"),
        &released,
    );
    assert_eq!(folder.run("table model.json", 0).lines().count(), 16);
}

#[test]
fn check_gives_findings_and_an_exit_code() {
    let folder = Folder::new();
    let report = folder.json("check model.json --json", 0);
    let released = json!({
        "errors": 0,
        "warnings": 1,
        "libraryReferences": 1,
        "findings": [{
            "code": "unknown-key",
            "severity": "warning",
            "class": "Comment",
            "property": "colour",
            "count": 1,
            "elements": [id(7)],
        }],
    });
    assert_keeps(&report, &released);
    assert!(report["findings"][0]["message"].is_string());
    folder.run("check model.json --strict", 1);
    let report = folder.json("check abstract.json --json", 1);
    assert_keeps(
        &report["findings"][0],
        &json!({"code": "abstract-class", "severity": "error"}),
    );
}

#[test]
fn diff_gives_changes_and_a_commit() {
    let folder = Folder::new();
    let released = json!({
        "added": [],
        "removed": [],
        "changed": [{
            "@id": id(15),
            "@type": "LiteralRational",
            "previousId": id(15),
            "properties": [{"name": "value", "before": 0.5, "after": 0.75}],
        }],
    });
    assert_keeps(
        &folder.json("diff model.json changed.json --json", 1),
        &released,
    );
    let replaced = folder.json("diff abstract.json more.json --json --match id", 1);
    assert_keeps(
        &replaced,
        &json!({"added": [{"@id": "more", "@type": "Package"}], "removed": [{"@id": "r"}]}),
    );
    folder.run("diff model.json model.msgpack --skip-derived", 0);
    folder.run("diff model.json new-ids.json", 1);
    folder.run("diff model.json new-ids.json --match name", 0);

    let commit = folder.json("diff model.json changed.json --to commit", 1);
    let change =
        json!({"@type": "DataVersion", "identity": {"@id": id(15)}, "payload": {"value": 0.75}});
    assert_keeps(&commit, &json!({"@type": "Commit", "change": [change]}));
    folder.write("commit.json", commit.to_string());
    folder.run("convert model.json commit.json -o applied.json", 0);
    folder.run("diff applied.json changed.json", 0);
}

#[test]
fn convert_writes_every_format() {
    let folder = Folder::new();
    let model: Value = serde_json::from_str(MODEL).unwrap();
    for name in [
        "out.json",
        "out.jsonl",
        "out.msgpack",
        "out.json.gz",
        "out.jsonl.gz",
        "out.msgpack.gz",
    ] {
        folder.run(&format!("convert model.json --output {name}"), 0);
        assert_eq!(
            folder.json(&format!("convert {name} --to json -o -"), 0),
            model
        );
    }
    assert_eq!(
        folder.json_lines("convert model.msgpack --to jsonl --properties as-read -o -"),
        model
    );
    let stored = folder.json(
        "convert model.json --to json --properties stored --pretty --sort -o -",
        0,
    );
    assert_keeps(&stored[2], &json!({"@id": id(3), "isAbstract": false}));
    let minimal = folder.json("convert model.json --to json --properties minimal -o -", 0);
    assert_eq!(
        (minimal[2].get("isAbstract"), &minimal[4]["isAbstract"]),
        (None, &json!(true))
    );
    let commit = folder.json("convert model.json --to commit -o -", 0);
    assert_eq!(commit["change"][14]["payload"]["value"], 0.5);
}

#[test]
fn output_for_people_keeps_its_flags() {
    let folder = Folder::new();
    assert!(folder.run("tree model.json", 0).contains("radius"));
    assert!(
        !folder
            .run("tree model.json --root Vehicles --depth 1", 0)
            .contains("radius")
    );
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        assert!(
            folder
                .run(&format!("completions {shell}"), 0)
                .contains("convert")
        );
    }
    for arguments in [
        "--help",
        "--version",
        "info model.json",
        "show model.json --element W",
    ] {
        assert_ne!(folder.run(arguments, 0), "");
    }
}

#[test]
fn a_command_that_cannot_run_exits_with_2() {
    let folder = Folder::new();
    for arguments in [
        "info missing.json",
        "info model.json --max-elements 3",
        "info model.json --no-such-flag",
        "check broken.json",
        "diff model.json broken.json",
        "show model.json --element Boat",
        "table model.json --class Boat",
    ] {
        assert_eq!(folder.run(arguments, 2), "");
    }
}

/// Serves one project on loopback until the tests end, and returns the API's base.
fn serve() -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut connection in listener.incoming().flatten() {
            let lines = BufReader::new(&connection).lines().map_while(Result::ok);
            let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
            let target = head[0].split(' ').nth(1).unwrap();
            let (status, body) = match reply(target) {
                Some(body) => ("200 OK", body.to_string()),
                None => ("404 Not Found", String::new()),
            };
            let headers = "Content-Type: application/json\r\nConnection: close";
            let response = format!(
                "HTTP/1.1 {status}\r\n{headers}\r\nContent-Length: {}\r\n\r\n{body}",
                body.len()
            );
            connection.write_all(response.as_bytes()).unwrap();
        }
    });
    url
}

fn reply(target: &str) -> Option<Value> {
    let (path, query) = target.split_once('?').unwrap_or((target, ""));
    let project =
        json!({"@type": "Project", "@id": "p", "name": "Fleet", "defaultBranch": {"@id": "b"}});
    let branch = json!({"@type": "Branch", "@id": "b", "name": "main", "head": {"@id": "c"}});
    let tag = json!({"@type": "Tag", "@id": "t", "name": "v1", "taggedCommit": {"@id": "c"}});
    let commit = json!({"@type": "Commit", "@id": "c"});
    Some(match path {
        _ if query.contains("after") => json!([]),
        "/projects" => json!([project]),
        "/projects/p" => project,
        "/projects/p/branches" => json!([branch]),
        "/projects/p/branches/b" => branch,
        "/projects/p/tags" => json!([tag]),
        "/projects/p/commits" => json!([commit]),
        "/projects/p/commits/c" => commit,
        "/projects/p/commits/c/elements" => serde_json::from_str(MODEL).unwrap(),
        _ => return None,
    })
}

#[test]
fn projects_and_pull_fetch_from_a_server() {
    let folder = Folder::new();
    folder.write("token.txt", "secret");
    let server = format!(
        "{} --token-file token.txt --page-size 100 --timeout 60 --retries 0",
        serve()
    );
    let projects = folder.json(&format!("projects {server} --json"), 0);
    assert_keeps(
        &projects,
        &json!([{"@type": "Project", "@id": "p", "name": "Fleet"}]),
    );
    let model: Value = serde_json::from_str(MODEL).unwrap();
    for version in ["", " --branch main", " --tag v1", " --commit c"] {
        let pull = format!(
            "pull {server} --project Fleet{version} --to json --properties as-read --pretty -o -"
        );
        assert_eq!(folder.json(&pull, 0), model);
    }
    folder.run(&format!("pull {server} --project Navy -o navy.json"), 2);
}
