//! Which certificates are trusted, and what the user is told about the others.

use std::fs;

use rcgen::{
    BasicConstraints, Certificate, CertificateParams, DnType, IsCa, Issuer, KeyPair, date_time_ymd,
};

use crate::api::{HEAD, Style};
use crate::http::Server;
use crate::{Run, User, drone};

/// `openssl req -x509` gives a self-signed certificate this mark.
const AUTHORITY: IsCa = IsCa::Ca(BasicConstraints::Unconstrained);

fn parameters(mark: IsCa, hosts: &[&str]) -> CertificateParams {
    let hosts: Vec<_> = hosts.iter().map(ToString::to_string).collect();
    let mut parameters = CertificateParams::new(hosts).unwrap();
    parameters.is_ca = mark;
    parameters
        .distinguished_name
        .push(DnType::CommonName, "127.0.0.1");
    parameters
}

fn serve_with(certificate: &Certificate, key: &KeyPair) -> Server {
    let api = drone(Style::Reference);
    Server::start_with(certificate, key, move |request| api.answer(request))
}

/// A server with a self-signed certificate, and that certificate as PEM.
fn serve_self_signed(parameters: &CertificateParams) -> (Server, String) {
    let key = KeyPair::generate().unwrap();
    let certificate = parameters.self_signed(&key).unwrap();
    (serve_with(&certificate, &key), certificate.pem())
}

fn pull_trusting(server: &Server, file_content: &str) -> Run {
    let user = User::new().with("SSL_CERT_FILE", "trusted.pem");
    fs::write(user.path("trusted.pem"), file_content).unwrap();
    user.pull(&server.url, "--retries 0")
}

#[test]
fn a_self_signed_certificate_is_trusted_only_if_it_is_named() {
    for mark in [AUTHORITY, IsCa::ExplicitNoCa] {
        let parameters = parameters(mark, &["127.0.0.1"]);
        let (server, certificate) = serve_self_signed(&parameters);
        let (_, same_name_with_other_key) = serve_self_signed(&parameters);
        pull_trusting(&server, &same_name_with_other_key)
            .fails_with("SSL_CERT_FILE names `trusted.pem`, which lacks that certificate");
        User::new()
            .pull(&server.url, "")
            .fails_with("is self-signed and not trusted")
            .fails_with("name a file with that certificate in SSL_CERT_FILE");
        assert!(server.requests().is_empty());
        pull_trusting(&server, &certificate).succeeds_with(HEAD);
    }
}

#[test]
fn a_named_certificate_must_still_fit_the_host_and_the_date() {
    for mark in [AUTHORITY, IsCa::ExplicitNoCa] {
        let mut expired = parameters(mark, &["127.0.0.1"]);
        expired.not_after = date_time_ymd(2001, 2, 3);
        let mut early = parameters(mark, &["127.0.0.1"]);
        early.not_before = date_time_ymd(3001, 2, 3);
        for (parameters, cause) in [
            (expired, "expired on Sat, 03 Feb 2001"),
            (early, "is not valid before Tue, 03 Feb 3001"),
            (
                parameters(mark, &["other.example"]),
                r#"is not for `127.0.0.1`, but for DnsName("other.example")"#,
            ),
            (
                parameters(mark, &[]),
                "does not count; issue it again with `subjectAltName=IP:127.0.0.1`",
            ),
        ] {
            let (server, certificate) = serve_self_signed(&parameters);
            let run = pull_trusting(&server, &certificate).fails_with(cause);
            assert!(!run.stderr.contains("SSL_CERT_FILE"), "{}", run.stderr);
            assert!(server.requests().is_empty());
        }
    }
}

#[test]
fn a_named_certificate_is_of_no_use_to_a_server_without_its_key() {
    let key = KeyPair::generate().unwrap();
    let parameters = parameters(AUTHORITY, &["127.0.0.1"]);
    let certificate = parameters.self_signed(&key).unwrap();
    let server = serve_with(&certificate, &KeyPair::generate().unwrap());
    pull_trusting(&server, &certificate.pem()).fails_with("BadSignature");
    assert!(server.requests().is_empty());
}

#[test]
fn a_private_authority_can_be_trusted() {
    let mut authority = parameters(AUTHORITY, &[]);
    authority
        .distinguished_name
        .push(DnType::CommonName, "Authority");
    let authority_key = KeyPair::generate().unwrap();
    let trusted = authority.self_signed(&authority_key).unwrap().pem();
    let issuer = Issuer::new(authority, authority_key);
    let serve_signed = |mark| {
        let key = KeyPair::generate().unwrap();
        let certificate = parameters(mark, &["127.0.0.1"]).signed_by(&key, &issuer);
        let certificate = certificate.unwrap();
        (serve_with(&certificate, &key), certificate.pem())
    };

    let (server, own_certificate) = serve_signed(IsCa::ExplicitNoCa);
    pull_trusting(&server, &trusted).succeeds_with(HEAD);
    pull_trusting(&server, &own_certificate)
        .fails_with("lacks the certificates of the authorities that signed it");
    let (server, _) = serve_signed(AUTHORITY);
    pull_trusting(&server, &trusted).fails_with("`basicConstraints=CA:FALSE`");
}

#[test]
fn a_useless_file_of_certificates_is_named_as_the_cause() {
    let (server, certificate) = serve_self_signed(&parameters(AUTHORITY, &["127.0.0.1"]));
    let private_key = KeyPair::generate().unwrap().serialize_pem();
    for (content, cause) in [
        ("", "`trusted.pem`, which holds no certificate"),
        (&private_key, "`trusted.pem`, which holds no certificate"),
        (&certificate[..100], "`trusted.pem`, which is not valid PEM"),
    ] {
        pull_trusting(&server, content).fails_with(cause);
    }
    for (path, cause) in [
        ("absent.pem", "`absent.pem`, which cannot be read"),
        (".", "`.`, which cannot be read"),
        ("", "SSL_CERT_FILE is empty"),
    ] {
        let user = User::new().with("SSL_CERT_FILE", path);
        user.pull(&server.url, "").fails_with(cause);
    }

    // Such a file does no harm if the certificate is found elsewhere.
    let user = User::new()
        .with("SSL_CERT_FILE", "absent.pem")
        .with("SSL_CERT_DIR", ".");
    fs::write(user.path("trusted.pem"), certificate).unwrap();
    user.pull(&server.url, "").succeeds_with(HEAD);
}
