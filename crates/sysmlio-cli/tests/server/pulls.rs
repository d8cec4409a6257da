//! Pulls and lists from servers that work.

use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::{Value, json};
use sysmlio::RecordKind;
use sysmlio::client::{Client, ClientOptions};

use crate::api::{self, Api, FIRST_COMMIT, HEAD, PROJECT, Style, TOKEN};
use crate::http::{Response, Server};
use crate::{User, drone, drone_path, serve};

#[test]
fn every_style_gives_the_whole_model_over_one_connection() {
    let count = drone(Style::Reference).elements.len();
    for (style, prefix, pages, commit) in [
        (Style::Reference, "", count / 50 + 1, HEAD),
        (Style::Flexo, "/", count.div_ceil(50), HEAD),
        (Style::OldFlexo, "", 1, HEAD),
        (Style::SysOn, "/api/rest", 1, PROJECT),
    ] {
        let server = serve(drone(style));
        let user = User::new().with("SYSMLIO_TOKEN", TOKEN);
        let run = user
            .pull(&format!("{}{prefix}", server.url), "--page-size 50")
            .succeeds_with("");
        assert_eq!(
            run.stderr,
            format!("sysmlio: pulled {count} elements of Drone at commit {commit}\n")
        );
        user.assert_has_drone();
        assert_eq!(server.element_requests().len(), pages);
        assert_eq!(server.connections(), 1);
    }
}

#[test]
fn the_last_page_may_be_empty() {
    let api = drone(Style::Reference);
    let size = api.elements.len();
    let server = serve(api);
    let user = User::new();
    user.pull(&server.url, &format!("--page-size {size}"))
        .succeeds_with(HEAD);
    user.assert_has_drone();
    assert_eq!(server.element_requests().len(), 2);
}

#[test]
fn the_output_takes_the_formats_of_convert() {
    let server = serve(drone(Style::Reference));
    let user = User::new();
    let pull = |output: &str| {
        user.run(&format!(
            "pull {} --project {PROJECT} -o {output}",
            server.url
        ))
    };
    pull("out.txt").fails_with("cannot tell the format");
    pull("nowhere/out.json").fails_with("nowhere: there is no such folder");
    assert!(server.requests().is_empty());

    pull("out.msgpack.gz --properties minimal").succeeds_with(HEAD);
    assert!(
        std::fs::read(user.path("out.msgpack.gz"))
            .unwrap()
            .starts_with(&[0x1f, 0x8b])
    );
    user.assert_has("out.msgpack.gz", &drone_path());
    assert_eq!(
        pull("- --to jsonl")
            .succeeds_with(HEAD)
            .stdout
            .lines()
            .count(),
        drone(Style::Reference).elements.len()
    );
    assert!(
        server
            .requests()
            .iter()
            .all(|request| request.path != "/projects"),
        "an id needs no list"
    );
}

#[test]
fn a_branch_a_tag_or_a_commit_can_be_chosen() {
    for style in [Style::Reference, Style::Flexo] {
        let server = serve(drone(style));
        let user = User::new().with("SYSMLIO_TOKEN", TOKEN);
        let pull = |flags: &str| user.pull(&server.url, &format!("--page-size 2 {flags}"));
        for flags in [
            "--branch old",
            "--branch b-old",
            "--tag v1",
            &format!("--commit {FIRST_COMMIT}"),
        ] {
            pull(flags).succeeds_with(&format!("1 element of Drone at commit {FIRST_COMMIT}"));
        }
        pull("--branch mian")
            .fails_with("no branch has the name or id `mian`; did you mean `main`?");
        pull("--branch empty").fails_with("the branch `empty` (b-empty) has no commit yet");
        pull("--tag release").fails_with("choose from `v1` (t-1)");
        pull("--commit a/b").fails_with("/commits/a%2Fb: the server answered 404");
        pull("--tag v1 --branch old").fails_with("cannot be used with");
    }
}

#[test]
fn a_commit_made_meanwhile_does_not_mix_in() {
    let api = drone(Style::Reference);
    let has_moved = AtomicBool::new(false);
    let user = User::new();
    // The branch moves to another commit as soon as the first page of elements is requested.
    let server = Server::start(move |request| {
        let has_moved = has_moved.fetch_or(request.path.ends_with("/elements"), Ordering::Relaxed);
        if has_moved && request.path.contains("/branches") {
            Response::new(200, json!({"@id": "b-main", "head": {"@id": FIRST_COMMIT}}))
        } else {
            api.answer(request)
        }
    });
    user.pull(&server.url, "--page-size 20").succeeds_with(HEAD);
    user.assert_has_drone();
    user.pull(&server.url, "").succeeds_with(FIRST_COMMIT);
}

#[test]
fn an_unclear_project_lists_the_candidates() {
    let mut api = drone(Style::Reference);
    api.projects.push(api::project("twin", "Drone", "b"));
    let server = serve(api);
    let user = User::new();
    let run = user
        .pull(&server.url, "--page-size 1")
        .fails_with("more than one project is named `Drone`");
    assert!(
        run.stderr.contains(PROJECT) && run.stderr.contains("(twin, created 2025"),
        "{}",
        run.stderr
    );
    user.run(&format!("pull {} --project Rovr -o out.json", server.url))
        .fails_with("did you mean `Rover`?");
    user.run(&format!("pull {} --project {HEAD} -o out.json", server.url))
        .fails_with("no project has the name or id");
}

#[test]
fn a_project_without_a_default_branch_needs_to_have_just_one() {
    let bare = |style| Api {
        projects: vec![json!({"@id": PROJECT, "name": "Drone"})],
        ..drone(style)
    };
    let user = User::new();
    user.pull(&format!("{}/api/rest", serve(bare(Style::SysOn)).url), "")
        .succeeds_with(PROJECT);
    user.pull(&serve(bare(Style::Reference)).url, "")
        .fails_with("no default branch; choose from `main`");
}

#[test]
fn projects_are_listed_from_all_pages_as_harmless_text() {
    let projects: Vec<_> = (0..7)
        .map(|number| api::project(&format!("p{number}"), "a\u{1b}[2J\u{9b}\n", "b"))
        .collect();
    let server = serve(Api {
        projects: projects.clone(),
        ..drone(Style::Reference)
    });
    let user = User::new();
    let list = |flags: &str| {
        user.run(&format!("projects {} --page-size 3 {flags}", server.url))
            .succeeds_with("")
            .stdout
    };
    let expected: Vec<_> = (0..7)
        .map(|number| format!(r"p{number}  2025-06-19  a\u{{1b}}[2J\u{{9b}}\n"))
        .collect();
    assert_eq!(list("").lines().collect::<Vec<_>>(), expected);
    assert_eq!(
        serde_json::from_str::<Vec<Value>>(&list("--json")).unwrap(),
        projects
    );
    assert!(!list("--json").contains('\u{9b}'));
}

#[test]
fn the_library_lists_branches_tags_and_commits() {
    let server = serve(drone(Style::Flexo));
    let options = ClientOptions::default().token(TOKEN).page_size(1);
    assert!(!format!("{options:?}").contains(TOKEN));
    let client = Client::with_options(&server.url, options).unwrap();
    let commits = client.commits(PROJECT).unwrap();
    let found: Vec<_> = commits
        .iter()
        .map(|commit| (commit.kind(), commit.id().unwrap()))
        .collect();
    assert_eq!(
        found,
        [HEAD, FIRST_COMMIT].map(|id| (RecordKind::Commit, id.to_owned()))
    );
    assert_eq!(client.branches(PROJECT).unwrap().len(), 4);
    assert_eq!(client.tags(PROJECT).unwrap().len(), 1);
    client.cancel();
    assert_eq!(
        client.projects().unwrap_err().message(),
        "the client was cancelled"
    );
}

#[test]
fn used_projects_are_excluded_on_every_page_if_asked() {
    for (flag, is_excluded) in [("--exclude-used", true), ("", false)] {
        let server = serve(drone(Style::Reference));
        let user = User::new();
        user.pull(&server.url, &format!("--page-size 100 {flag}"))
            .succeeds_with(HEAD);
        user.assert_has_drone();
        assert_eq!(server.element_requests().len(), 3);
        for request in server.requests() {
            assert_eq!(
                request.query.ends_with("&excludeUsed=true"),
                is_excluded && request.path.ends_with("/elements"),
                "{request:?}"
            );
        }
    }
}
