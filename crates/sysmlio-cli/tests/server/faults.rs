//! Servers that fail.

use std::fs;
use std::process::Stdio;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use crate::api::{HEAD, Style};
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
