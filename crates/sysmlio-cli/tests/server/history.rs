//! Servers without branches. The Python package's tests also pull from longeron, a real one.

use serde_json::{Value, json};

use crate::User;
use crate::http::{Response, Server};

fn serve_history(commits: Value) -> Server {
    Server::start(move |request| match request.path.as_str() {
        "/projects" => {
            let name = "Drone Mon Jan 05 12:00:00 UTC 2026";
            Response::new(200, json!([{"@id": "p", "@type": "Project", "name": name}]))
        }
        "/projects/p/commits" => Response::new(200, &commits),
        path if path.ends_with("/elements") => {
            Response::new(200, json!([{"@id": "e", "@type": "Package"}]))
        }
        _ => Response::new(404, json!({"detail": "Not Found"})),
    })
}

fn commit(id: &str, previous_id: Option<&str>, time: &str) -> Value {
    json!({
        "@id": id,
        "@type": "Commit",
        "previousCommit": previous_id.map(|id| json!({"@id": id})),
        "created": format!("2026-01-05T{time}"),
    })
}

#[test]
fn the_newest_commit_is_the_one_that_no_other_follows() {
    let server = serve_history(json!([
        commit("second", Some("first"), "12:00:00Z"),
        commit("third", Some("second"), "09:00:00Z"),
        commit("first", None, "11:00:00Z"),
    ]));
    User::new()
        .pull(&server.url, "")
        .succeeds_with("at commit third");
}

#[test]
fn of_several_such_commits_the_latest_is_taken() {
    let server = serve_history(json!([
        commit("east", None, "15:00:00+09:00"),
        commit("west", None, "07:00:00.5-05:00"),
        commit("middle", None, "12:00:00Z"),
    ]));
    User::new()
        .pull(&server.url, "")
        .succeeds_with("at commit west");
}

#[test]
fn an_unclear_history_is_not_guessed_at() {
    let at_noon = |id, previous_id| commit(id, previous_id, "12:00:00Z");
    for commits in [
        json!([at_noon("a", None), at_noon("b", None)]),
        json!([at_noon("a", Some("b")), at_noon("b", Some("a"))]),
        json!([at_noon("a", None), {"@id": "b", "@type": "Commit"}]),
    ] {
        User::new()
            .pull(&serve_history(commits).url, "")
            .fails_with("so name a commit; choose from (a, created 2026-01-05T12:00:00Z), (b");
    }
}

#[test]
fn the_url_is_not_blamed_once_the_project_is_found() {
    let server = serve_history(json!([]));
    for (flags, message) in [
        ("", "the project has no commit yet"),
        ("--branch main", "`main`; there is none to choose from"),
        ("--tag v1", "`v1`; there is none to choose from"),
        ("--commit c", "/commits/c: the server answered 404"),
    ] {
        let run = User::new().pull(&server.url, flags).fails_with(message);
        assert!(!run.stderr.contains("URL"), "{}", run.stderr);
    }
}
