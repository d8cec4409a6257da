//! Tokens, certificates and proxies.

use std::fs;

use serde_json::json;
use sysmlio::client::{Client, ClientOptions, Version};

use crate::api::{HEAD, Style, TOKEN};
use crate::http::{Request, Response, Server};
use crate::{User, drone, serve, tampering};

fn user_with_token() -> User {
    User::new().with("SYSMLIO_TOKEN", TOKEN)
}

fn redirect(to: &str, request: &Request) -> Response {
    Response::new(307, "").with(
        "Location",
        format!("{to}{}?{}", request.path, request.query),
    )
}

fn has_token(request: &Request) -> bool {
    request.header("authorization").is_some()
}

#[test]
fn a_token_comes_from_a_file_before_the_environment() {
    let server = serve(drone(Style::Flexo));
    let user = User::new().with("SYSMLIO_TOKEN", "stale");
    user.pull(&server.url, "")
        .fails_with("the token is wrong or has expired");
    let with_file = |text: String| {
        fs::write(user.path("token"), text).unwrap();
        user.pull(&server.url, "--token-file token")
    };
    with_file(format!("{TOKEN}\r\n")).succeeds_with(HEAD);
    with_file(format!("{TOKEN}\r\nX-Other: 1")).fails_with("one word of printable ASCII");
    with_file("\n".into()).fails_with("the token file is empty");
    user.pull(&server.url, &format!("--token-file {TOKEN}"))
        .fails_with("cannot open the token file");
    user.pull(&server.url.replace("//", &format!("//me:{TOKEN}@")), "")
        .fails_with("user name or password");
}

#[test]
fn a_link_gives_only_its_cursor() {
    let other = serve(drone(Style::Reference));
    let link = format!(
        "<{}/elements?page[after]=200%2B==&page[size]=1>; rel=\"next\"",
        other.url
    );
    let server = tampering(move |number, _, page| {
        if number == 0 {
            page.with("Link", &link)
        } else {
            page
        }
    });
    let user = user_with_token();
    user.pull(&server.url, "--page-size 200")
        .succeeds_with(HEAD);
    user.assert_has_drone();
    assert!(other.requests().is_empty());
}

#[test]
fn a_redirect_to_another_port_or_host_gets_no_token() {
    let other = serve(drone(Style::Reference));
    let other_url = other.url.clone();
    let user = user_with_token();
    let server = Server::start(move |request| redirect(&other_url, request));
    user.pull(&server.url, "--page-size 100")
        .succeeds_with(HEAD);
    user.assert_has_drone();
    assert!(server.requests().iter().all(has_token) && !other.requests().iter().any(has_token));

    let api = drone(Style::Flexo);
    let server = Server::start(move |request| {
        match request.header("host").unwrap().strip_prefix("127.0.0.1") {
            Some(port) => redirect(&format!("//localhost{port}"), request),
            None => api.answer(request),
        }
    });
    user.pull(&server.url, "")
        .fails_with("after a redirect to http://localhost:");
    assert_eq!(
        server.requests().iter().map(has_token).collect::<Vec<_>>(),
        [true, false]
    );
}

#[test]
fn a_redirect_within_the_server_keeps_the_token() {
    let api = drone(Style::Flexo);
    let server = Server::start(move |request| match request.path.strip_prefix("/old") {
        Some(path) => Response::new(301, "").with("Location", format!("{path}?{}", request.query)),
        None => api.answer(request),
    });
    user_with_token()
        .pull(&format!("{}/old", server.url), "")
        .succeeds_with(HEAD);
    let looping = Server::start(|request| redirect("", request));
    user_with_token()
        .pull(&looping.url, "")
        .fails_with("redirected more than 10 times");
}

#[test]
fn a_token_that_the_server_echoes_stays_hidden() {
    let error = json!({"@type": "Error", "description": format!("bad token {TOKEN}")});
    for status in [200, 401, 500] {
        let error = error.clone();
        let server = tampering(move |_, _, _| Response::new(status, &error));
        user_with_token()
            .pull(&server.url, "--retries 1")
            .fails_with("bad token [token]");
    }
    let server = tampering(|_, _, _| Response::new(200, format!(r#"[{{"@id": "{TOKEN}" x"#)));
    user_with_token()
        .pull(&server.url, "")
        .fails_with("cannot read the reply at byte");
}

#[test]
fn https_trusts_the_systems_certificates_alone() {
    let api = drone(Style::Reference);
    let user = user_with_token().with("SSL_CERT_FILE", "trusted.pem");
    let (server, certificate) = Server::start_secure(move |request| api.answer(request));
    let plain = serve(drone(Style::Reference));
    let plain_url = plain.url.clone();
    let (downgrading, other_certificate) =
        Server::start_secure(move |request| redirect(&plain_url, request));

    fs::write(user.path("trusted.pem"), other_certificate).unwrap();
    user.pull(&server.url, "").fails_with("SSL_CERT_FILE");
    user.pull(&downgrading.url, "")
        .fails_with("which is not encrypted");
    assert!(server.requests().is_empty() && plain.requests().is_empty());

    // The server's links say `http://`, and the client must stay with HTTPS all the same.
    fs::write(user.path("trusted.pem"), certificate).unwrap();
    user.pull(&server.url, "--page-size 50").succeeds_with(HEAD);
    user.assert_has_drone();
    assert_eq!(server.connections(), 1);
}

#[test]
fn the_proxy_variables_are_honoured() {
    let server = serve(drone(Style::Reference));
    let proxy = serve(drone(Style::Reference));
    let user = user_with_token().with("HTTP_PROXY", &proxy.url);
    user.pull(&server.url, "").succeeds_with(HEAD);
    let tunnel = &proxy.requests()[0];
    let proxied_requests = proxy.requests().len();
    assert!(server.url.ends_with(&tunnel.path));
    assert!(!has_token(tunnel));
    assert!(server.requests().is_empty());

    user.with("no_proxy", "example.com, 127.0.0.1")
        .pull(&server.url, "")
        .succeeds_with(HEAD);
    assert_eq!(proxy.requests().len(), proxied_requests);
    assert_eq!(server.element_requests().len(), 1);
}

#[test]
fn debug_output_never_shows_the_token() {
    let server = serve(drone(Style::Flexo));
    let options = ClientOptions::default().token(TOKEN);
    let client = Client::with_options(&server.url, options.clone()).unwrap();
    let pulled = client.pull("Drone", Version::Latest).unwrap();
    let error = client.branches(TOKEN).unwrap_err();
    let shown = format!("{options:#?} {client:#?} {pulled:#?} {error:#?}");
    assert!(
        shown.contains(&server.url) && !shown.contains(TOKEN),
        "{shown}"
    );
}

#[test]
fn an_id_cannot_lead_out_of_its_route() {
    let server = serve(drone(Style::Reference));
    user_with_token()
        .pull(&server.url, "--commit ..")
        .fails_with("`..` cannot be used as an id");
    assert!(
        server
            .requests()
            .iter()
            .all(|request| request.path == "/projects")
    );
}
