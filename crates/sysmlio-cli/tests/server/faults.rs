//! Servers that fail.

use std::fs;
use std::process::Stdio;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use serde_json::json;

use crate::api::{HEAD, Style, TOKEN};
use crate::http::{Delivery, Response, Server};
use crate::{User, drone, serve, tampering};

const BROKEN_DELIVERIES: [Delivery; 6] = {
    use Delivery::*;
    [Dropped, Silent, Cut, CutChunked, CutUnannounced, Stalled]
};

#[test]
fn a_broken_page_leaves_no_duplicate_and_no_gap() {
    std::thread::scope(|scope| {
        for (delivery, is_gzipped) in BROKEN_DELIVERIES
            .into_iter()
            .flat_map(|delivery| [(delivery, false), (delivery, true)])
        {
            scope.spawn(move || {
                let server = tampering(move |number, _, page| {
                    let page = if is_gzipped { page.gzipped() } else { page };
                    if number == 1 {
                        page.delivered(delivery)
                    } else {
                        page
                    }
                });
                let user = User::new();
                let run = user
                    .pull(&server.url, "--page-size 100 --timeout 1")
                    .succeeds_with("trying again in 0.25 s");
                assert!(
                    !run.stderr.contains("warning"),
                    "{delivery:?}: {}",
                    run.stderr
                );
                user.assert_has_drone();
                let requests = server.element_requests();
                assert_eq!(requests[1].query, requests[2].query, "{delivery:?}");
            });
        }
    });
}

#[test]
fn an_object_is_no_page() {
    let server = tampering(|number, _, page| {
        if number == 1 {
            Response::new(200, r#"{"@type": "Problem"}"#)
        } else {
            page
        }
    });
    User::new()
        .pull(&server.url, "--page-size 100")
        .fails_with("not a page of elements");
}

#[test]
fn retries_back_off_and_end() {
    for status in [429, 503] {
        let server =
            tampering(move |_, _, _| Response::new(status, r#"{"description": "busy\u001b"}"#));
        let run = User::new()
            .pull(&server.url, "--retries 2")
            .fails_with(r"(busy\u{1b}); gave up after 3 tries");
        assert!(
            run.stderr.contains("again in 0.25 s") && run.stderr.contains("again in 0.5 s"),
            "{}",
            run.stderr
        );
        assert_eq!(server.element_requests().len(), 3);
    }
}

#[test]
fn each_request_has_retries_of_its_own() {
    let server = tampering(|number, _, page| match number {
        0 => Response::new(500, "<html>"),
        2 => Response::new(200, ""),
        _ => page,
    });
    let user = User::new();
    user.pull(&server.url, "--page-size 100 --retries 1")
        .succeeds_with(HEAD);
    user.assert_has_drone();
}

#[test]
fn retry_after_is_honoured() {
    for wait in ["1", "Sun, 06 Nov 1994 08:49:38 GMT"] {
        let busy = move || {
            Response::new(429, "")
                .with("Retry-After", wait)
                .with("Date", "Sun, 06 Nov 1994 08:49:37 GMT")
        };
        let server = tampering(move |number, _, page| if number == 0 { busy() } else { page });
        let start = Instant::now();
        User::new()
            .pull(&server.url, "")
            .succeeds_with("429 Too Many Requests; trying again in 1 s");
        assert!(start.elapsed() >= Duration::from_secs(1));
    }
    let server = tampering(|_, _, _| Response::new(503, "").with("Retry-After", u64::MAX));
    User::new()
        .pull(&server.url, "")
        .fails_with("asks to try again in");
}

#[test]
fn a_silent_server_times_out() {
    for delivery in [Delivery::Silent, Delivery::Stalled] {
        let server = Server::start(move |_| Response::new(200, "[  ]").delivered(delivery));
        User::new()
            .pull(&server.url, "--timeout 0.2 --retries 0")
            .fails_with("timed out");
    }
    // This one accepts connections, and never answers the handshake.
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("https://{}", listener.local_addr().unwrap());
    User::new()
        .pull(&url, "--timeout 0.2 --retries 0")
        .fails_with("timed out");
}

#[test]
fn an_absent_server_fails_at_once() {
    // The client's end of an open connection has a port that is taken, but on which nothing
    // listens.
    let connection =
        std::net::TcpStream::connect(("127.0.0.1", serve(drone(Style::Reference)).port)).unwrap();
    let run = User::new()
        .pull(&format!("http://{}", connection.local_addr().unwrap()), "")
        .fails_with("cannot reach");
    assert!(!run.stderr.contains("again"));
}

#[test]
fn paging_that_would_never_end_is_an_error() {
    let pull = |cursor: fn(usize) -> String| {
        let server = tampering(move |number, _, page| {
            page.with("Link", format!("<?{}%2B==>; rel=next", cursor(number)))
        });
        User::new().pull(&server.url, "--page-size 10")
    };
    pull(|_| "page[after]=10".into()).fails_with("repeats a cursor after page 2");
    pull(|number| format!("page[after]={}", number % 3))
        .fails_with("repeats a cursor after page 4");
    pull(|number| format!("page[after]={}", "0".repeat(number + 1)))
        .fails_with("100 pages with nothing new");
    pull(|_| "offset=10".into()).fails_with("the rest cannot be fetched");
}

#[test]
fn a_refusal_says_what_to_do() {
    for (status, body, advice) in [
        (401, "", "401 Unauthorized; set SYSMLIO_TOKEN"),
        (403, "", "403 Forbidden; use a token that may read this"),
        (
            404,
            "<html>",
            "404 Not Found; check any id, and that the URL is the API's base",
        ),
        (
            400,
            r#"{"@type": "Error", "description": "Bad cursor"}"#,
            "400 Bad Request (Bad cursor)",
        ),
        (
            200,
            "\n<!DOCTYPE html><form>",
            "an HTML page, probably for logging in; set SYSMLIO_TOKEN",
        ),
        (
            200,
            r#"[{"@type": "Package", "@id": "p"}]"#,
            "something that is not a Project",
        ),
        (200, r#"{"status": "ok"}"#, "cannot read the reply"),
        (
            200,
            r#"[{"@id": "p",,}]"#,
            "cannot read the reply at byte 13",
        ),
    ] {
        let server = Server::start(move |_| Response::new(status, body));
        User::new()
            .run(&format!("projects {}", server.url))
            .fails_with(advice);
        assert_eq!(server.requests().len(), 1, "{advice}");
    }
}

#[test]
fn paging_that_stops_early_gets_a_warning() {
    let mut api = drone(Style::Reference);
    Arc::make_mut(&mut api.elements).insert(150, String::new());
    let server = serve(api);
    let user = User::new();
    let warning = "owned elements are missing, so the server's paging may have stopped early";
    user.pull(&server.url, "--page-size 100")
        .succeeds_with(warning)
        .succeeds_with("pulled 199 elements");
    let in_one_page = user.pull(&server.url, "").succeeds_with(HEAD);
    assert!(!in_one_page.stderr.contains("warning"));
    user.assert_has_drone();
}

#[test]
fn paging_is_not_blamed_for_a_reply_that_was_never_paged() {
    for (style, prefix, flags) in [
        (Style::SysOn, "/api/rest", "--page-size 10"),
        (Style::SysOn, "/api/rest", "--page-size 300"),
        (Style::Reference, "", ""),
    ] {
        let mut api = drone(style);
        Arc::make_mut(&mut api.elements).remove(150);
        let run = User::new()
            .pull(&format!("{}{prefix}", serve(api).url), flags)
            .succeeds_with("1 owned element is missing from the commit as the server has it");
        assert!(!run.stderr.contains("pag"), "{}", run.stderr);
    }
}

#[test]
fn a_first_page_that_lost_its_link_is_not_taken_for_the_whole() {
    let mut api = drone(Style::Reference);
    Arc::make_mut(&mut api.elements).insert(5, String::new());
    let server = serve(api);
    let user = User::new();
    user.pull(&server.url, "--page-size 50")
        .succeeds_with("paging may have stopped early");
    let run = user
        .pull(&server.url, "--page-size 200")
        .succeeds_with(HEAD);
    assert!(!run.stderr.contains("warning"), "{}", run.stderr);
    user.assert_has_drone();
}

#[test]
fn a_pull_does_not_fail_because_a_larger_page_is_refused() {
    let server = tampering(|number, _, page| match number {
        0 => Response::new(
            200,
            json!([{"@id": "p", "ownedRelationship": [{"@id": "m"}]}]),
        ),
        _ => Response {
            status: 400,
            ..page
        },
    });
    User::new()
        .pull(&server.url, "")
        .succeeds_with("paging may have stopped early");
}

/// What the command says when a server answers 400 with this body, after the status.
fn explanation_of(body: impl ToString, token: &str) -> String {
    let body = body.to_string();
    let server = Server::start(move |_| Response::new(400, &body));
    let run = User::new()
        .with("SYSMLIO_TOKEN", token)
        .run(&format!("projects {}", server.url))
        .fails_with("");
    let (_, explanation) = run.stderr.split_once("400 Bad Request").unwrap();
    explanation.trim().to_owned()
}

#[test]
fn a_servers_own_explanation_is_shown() {
    let complaints = json!([
        {"type": "too_small", "loc": ["query", "page[size]"], "msg": "Too small"},
        {"loc": ["body", 0], "msg": "Missing"},
    ]);
    for (body, expected) in [
        (json!({"description": "No"}), "(No)"),
        (json!({"description": "", "message": "No"}), "(No)"),
        (json!({"detail": "No"}), "(No)"),
        (json!({"error": {"requestId": 7, "message": "No"}}), "(No)"),
        (json!({"error": "No"}), "(No)"),
        (json!("No"), "(No)"),
        (
            json!({"detail": complaints}),
            "(query.page[size]: Too small; body.0: Missing)",
        ),
        (json!({"status": 400}), ""),
    ] {
        assert_eq!(explanation_of(&body, TOKEN), expected, "{body}");
    }
    for (body, expected) in [
        ("Bad\r\n\tcursor\n", "(Bad cursor)"),
        ("[error] \u{1b}[2J\u{202e}", r"([error] \u{1b}[2J\u{202e})"),
        ("<html>Bad</html>", ""),
        (r#"{"detail": "cut"#, ""),
    ] {
        assert_eq!(explanation_of(body, TOKEN), expected, "{body}");
    }
}

#[test]
fn an_explanation_is_short_and_holds_no_part_of_the_token() {
    let long = "é".repeat(395);
    assert_eq!(
        explanation_of(format!("{long}{TOKEN}{long}"), TOKEN),
        format!("({long}[toke…)")
    );
    let token = "abcdefghijklmnop+0123456789ABCDEF";
    for (echo, expected) in [
        (token, "(no [token])"),
        ("abcdefghijklmn...", "(no [token]...)"),
        (&token.replace('+', "%2B"), "(no [token]%2B[token])"),
    ] {
        assert_eq!(explanation_of(format!("no {echo}"), token), expected);
    }
}

#[test]
fn a_failed_or_interrupted_pull_leaves_the_output_whole() {
    let user = User::new();
    fs::write(user.path("out.json"), "before").unwrap();
    let failing = tampering(|number, _, page| {
        if number == 0 {
            page
        } else {
            page.delivered(Delivery::Cut)
        }
    });
    user.pull(&failing.url, "--page-size 100 --retries 0")
        .fails_with("the connection broke");

    let (sender, stalled) = mpsc::channel();
    let stalling = tampering(move |number, _, page| match number {
        0 => page,
        _ => {
            sender.send(()).unwrap();
            page.delivered(Delivery::Stalled)
        }
    });
    let line = format!(
        "pull {} --project Drone -o out.json --page-size 100",
        stalling.url
    );
    let mut child = user.command(&line).stderr(Stdio::null()).spawn().unwrap();
    let has_stalled = stalled.recv_timeout(Duration::from_secs(60)).is_ok();
    child.kill().unwrap();
    assert!(has_stalled && !child.wait().unwrap().success());
    assert_eq!(fs::read_to_string(user.path("out.json")).unwrap(), "before");
    assert_eq!(fs::read_dir(user.folder.path()).unwrap().count(), 1);
}
