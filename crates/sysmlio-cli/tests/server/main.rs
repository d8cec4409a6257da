//! Runs the built command against simulated servers that the tests start on the loopback interface.

mod api;
mod certificates;
mod faults;
mod history;
mod http;
mod library;
mod pulls;
mod security;

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::atomic::{AtomicUsize, Ordering};

use tempfile::TempDir;

use self::api::{Api, Style};
use self::http::{Request, Response, Server};

fn drone_path() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/drone.json")
}

fn elements_of(path: &Path) -> Vec<String> {
    sysmlio::Model::open(path)
        .unwrap()
        .elements()
        .map(|element| element.to_json())
        .collect()
}

fn drone(style: Style) -> Api {
    Api::new(style, elements_of(&drone_path()))
}

fn serve(api: Api) -> Server {
    Server::start(move |request| api.answer(request))
}

/// Serves the drone, and lets `tamper` change each page of elements. Its first argument counts the
/// requests for elements, from 0.
fn tampering(
    tamper: impl Fn(usize, &Request, Response) -> Response + Send + Sync + 'static,
) -> Server {
    let api = drone(Style::Reference);
    let element_requests = AtomicUsize::new(0);
    Server::start(move |request| {
        let response = api.answer(request);
        if !request.path.ends_with("/elements") {
            return response;
        }
        let number = element_requests.fetch_add(1, Ordering::Relaxed);
        tamper(number, request, response)
    })
}

/// Runs the command in a folder of its own, without the proxies and the token of the environment.
struct User {
    folder: TempDir,
    variables: Vec<(&'static str, String)>,
}

struct Run {
    code: Option<i32>,
    stdout: String,
    stderr: String,
}

impl User {
    fn new() -> Self {
        Self {
            folder: TempDir::new().unwrap(),
            variables: Vec::new(),
        }
    }

    fn with(mut self, name: &'static str, value: impl ToString) -> Self {
        self.variables.push((name, value.to_string()));
        self
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_sysmlio"));
        for name in [
            "all_proxy",
            "http_proxy",
            "https_proxy",
            "no_proxy",
            "sysmlio_token",
            "ssl_cert_dir",
            "ssl_cert_file",
        ] {
            command.env_remove(name).env_remove(name.to_uppercase());
        }
        command
            .args(line.split_whitespace())
            .current_dir(self.folder.path())
            .envs(self.variables.clone());
        command
    }

    fn run(&self, line: &str) -> Run {
        self.command(line).output().unwrap().into()
    }

    /// Pulls the drone into `out.json`.
    fn pull(&self, url: &str, flags: &str) -> Run {
        self.run(&format!("pull {url} --project Drone -o out.json {flags}"))
    }

    /// Checks that `sysmlio diff` finds no difference between the user's file `name` and `source`.
    #[track_caller]
    fn assert_has(&self, name: &str, source: &Path) {
        let output = self
            .command(&format!("diff {name}"))
            .arg(source)
            .output()
            .unwrap();
        Run::from(output).succeeds_with("");
    }

    /// Checks that `out.json` is the drone. Comparing the JSON also finds duplicates, which a diff
    /// would merge.
    #[track_caller]
    fn assert_has_drone(&self) {
        self.assert_has("out.json", &drone_path());
        let read = |path: &Path| {
            serde_json::from_slice::<serde_json::Value>(&std::fs::read(path).unwrap()).unwrap()
        };
        assert!(read(&self.path("out.json")) == read(&drone_path()));
    }
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl Run {
    #[track_caller]
    fn succeeds_with(self, note: &str) -> Self {
        self.ends_with(0, note)
    }

    #[track_caller]
    fn fails_with(self, message: &str) -> Self {
        self.ends_with(2, message)
    }

    /// Checks the exit code, that standard error contains `text`, and that the token was not
    /// printed.
    #[track_caller]
    fn ends_with(self, code: i32, text: &str) -> Self {
        let Self { stdout, stderr, .. } = &self;
        assert!(
            self.code == Some(code) && stderr.contains(text),
            "{:?}, wanted `{text}`:\n{stderr}{stdout}",
            self.code
        );
        assert!(
            !stderr.contains(api::TOKEN) && !stdout.contains(api::TOKEN),
            "the token shows:\n{stderr}"
        );
        self
    }
}
