//! Tokens, certificates and proxies.

use std::fs;

use serde_json::json;

use crate::api::{HEAD, Style, TOKEN};
use crate::http::{Request, Response, Server};
use crate::{User, drone, serve, tampering};

fn holder() -> User {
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
    let (server, user) = (
        serve(drone(Style::Flexo)),
        User::new().with("SYSMLIO_TOKEN", "stale"),
    );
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
    let (server, user) = (
        tampering(move |n, _, page| {
            if n == 0 {
                page.with("Link", &link)
            } else {
                page
            }
        }),
        holder(),
    );
    user.pull(&server.url, "--page-size 200")
        .succeeds_with(HEAD);
    user.assert_has_drone();
    assert!(other.requests().is_empty());
}

#[test]
fn a_redirect_to_another_port_or_host_gets_no_token() {
    let other = serve(drone(Style::Reference));
    let (url, user) = (other.url.clone(), holder());
    let server = Server::start(move |request| redirect(&url, request));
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
    holder()
        .pull(&format!("{}/old", server.url), "")
        .succeeds_with(HEAD);
    let circle = Server::start(|request| redirect("", request));
    holder()
        .pull(&circle.url, "")
        .fails_with("redirected more than 10 times");
}

#[test]
fn a_token_that_the_server_echoes_stays_hidden() {
    let error = json!({"@type": "Error", "description": format!("bad token {TOKEN}")});
    for status in [200, 401, 500] {
        let error = error.clone();
        let server = tampering(move |_, _, _| Response::new(status, &error));
        holder()
            .pull(&server.url, "--retries 1")
            .fails_with("bad token [token]");
    }
    let server = tampering(|_, _, _| Response::new(200, format!(r#"[{{"@id": "{TOKEN}" x"#)));
    holder()
        .pull(&server.url, "")
        .fails_with("cannot read the reply at byte");
}

#[test]
fn https_trusts_the_systems_certificates_alone() {
    let (api, user) = (
        drone(Style::Reference),
        holder().with("SSL_CERT_FILE", "trusted.pem"),
    );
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

    // Its links say `http://`.
    fs::write(user.path("trusted.pem"), certificate).unwrap();
    user.pull(&server.url, "--page-size 50").succeeds_with(HEAD);
    user.assert_has_drone();
    assert_eq!(server.connections(), 1);
}

#[test]
fn the_proxy_variables_are_honoured() {
    let (server, proxy) = (
        serve(drone(Style::Reference)),
        serve(drone(Style::Reference)),
    );
    let user = holder().with("HTTP_PROXY", &proxy.url);
    user.pull(&server.url, "").succeeds_with(HEAD);
    let (tunnel, proxied) = (&proxy.requests()[0], proxy.requests().len());
    assert!(
        server.url.ends_with(&tunnel.path) && !has_token(tunnel) && server.requests().is_empty()
    );

    user.with("no_proxy", "example.com, 127.0.0.1")
        .pull(&server.url, "")
        .succeeds_with(HEAD);
    assert_eq!(
        (proxy.requests().len(), server.element_requests().len()),
        (proxied, 1)
    );
}
