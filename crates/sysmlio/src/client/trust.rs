//! Decides whether a server's certificate is trusted, and says what is wrong if it is not.
//!
//! rustls does the checking, and this adds one case to it. `openssl req -x509` marks a self-signed
//! certificate as an authority's, and rustls lets no server present such a certificate. Here a
//! server may, if that very certificate is trusted. This trusts nobody new, since the holder of its
//! key could as well sign another certificate that rustls accepts.
//!
//! Invariant: every certificate that is accepted is valid now and for the host's name, and the
//! server has proved that it holds the key.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, SystemTime};
use std::{env, fmt};

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{verify_server_cert_signed_by_trust_anchor, verify_server_name};
use rustls::crypto::{self, WebPkiSupportedAlgorithms};
use rustls::pki_types::pem::{self, PemObject};
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{CertificateError, DigitallySignedStruct, OtherError, RootCertStore, SignatureScheme};

/// Seconds from 1970 to a time after the year 9999, when every certificate has expired.
const AFTER_ALL_EXPIRY: Duration = Duration::from_secs(1 << 40);

/// Why a certificate was refused and how to mend that, in words for the user. It travels inside the
/// error of the handshake.
#[derive(Debug)]
pub(super) struct Refusal(String);

impl Refusal {
    pub fn inside(error: &rustls::Error) -> Option<&Self> {
        inner_cause(error)
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for Refusal {}

/// The cause of a refused certificate, where rustls has no variant of its own for that.
fn inner_cause<T: std::error::Error + 'static>(error: &rustls::Error) -> Option<&T> {
    match error {
        rustls::Error::InvalidCertificate(CertificateError::Other(other)) => other.0.downcast_ref(),
        _ => None,
    }
}

fn is_marked_as_authority(error: &rustls::Error) -> bool {
    matches!(inner_cause(error), Some(webpki::Error::CaUsedAsEndEntity))
}

#[derive(Debug)]
pub(super) struct Verifier {
    /// The trusted certificates, whole. `roots` keeps only their names and keys.
    trusted: Vec<CertificateDer<'static>>,
    roots: RootCertStore,
    algorithms: WebPkiSupportedAlgorithms,
}

impl Verifier {
    /// Trusts the system's certificates, or those that `SSL_CERT_FILE` and `SSL_CERT_DIR` name.
    pub fn from_environment(algorithms: WebPkiSupportedAlgorithms) -> Self {
        // A file that cannot be read is no error yet, since another may hold what is needed.
        let trusted = rustls_native_certs::load_native_certs().certs;
        let mut roots = RootCertStore::empty();
        roots.add_parsable_certificates(trusted.iter().cloned());
        Self {
            trusted,
            roots,
            algorithms,
        }
    }

    fn verify(
        &self,
        certificate: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        host: &ServerName<'_>,
        now: UnixTime,
    ) -> Result<(), rustls::Error> {
        let parsed = ParsedCertificate::try_from(certificate)?;
        let verify_chain_at = |time| {
            let algorithms = self.algorithms.all;
            verify_server_cert_signed_by_trust_anchor(
                &parsed,
                &self.roots,
                intermediates,
                time,
                algorithms,
            )
        };
        if let Err(error) = verify_chain_at(now) {
            if !is_marked_as_authority(&error) || !self.trusted.contains(certificate) {
                return Err(error);
            }
            // rustls looks at the dates before the mark, so the dates have passed. It does not
            // promise that order, so this makes sure of it: at a late time it must find the expiry.
            let much_later = UnixTime::since_unix_epoch(AFTER_ALL_EXPIRY);
            let Err(rustls::Error::InvalidCertificate(CertificateError::ExpiredContext { .. })) =
                verify_chain_at(much_later)
            else {
                return Err(error);
            };
        }
        verify_server_name(&parsed, host)
    }

    /// What is wrong with `certificate`, and how to mend it.
    fn explain(
        &self,
        error: &rustls::Error,
        certificate: &CertificateDer<'_>,
        host: &ServerName<'_>,
    ) -> String {
        let is_self_signed = webpki::EndEntityCert::try_from(certificate)
            .is_ok_and(|parsed| parsed.issuer() == parsed.subject());
        if is_marked_as_authority(error) {
            if is_self_signed {
                return self.explain_distrust(is_self_signed);
            }
            return "the server's certificate is marked as an authority's; \
                    issue it again with `basicConstraints=CA:FALSE`"
                .into();
        }
        // Version 1 of X.509 has no extensions at all.
        if let Some(webpki::Error::UnsupportedCertVersion) = inner_cause(error) {
            return explain_missing_names(host);
        }
        let rustls::Error::InvalidCertificate(cause) = error else {
            return error.to_string();
        };
        match cause {
            // A bad signature mostly means that the issuer was made anew, under the same name.
            CertificateError::UnknownIssuer | CertificateError::BadSignature => {
                self.explain_distrust(is_self_signed)
            }
            CertificateError::NotValidForNameContext { presented, .. } if presented.is_empty() => {
                explain_missing_names(host)
            }
            CertificateError::NotValidForNameContext { presented, .. } => format!(
                "the server's certificate is not for `{}`, but for {}; use such a name in the URL, \
                 or issue the certificate again with {}",
                host.to_str(),
                presented.join(", "),
                extension_for(host)
            ),
            CertificateError::ExpiredContext { not_after, .. } => format!(
                "the server's certificate, or one that signed it, expired on {}; \
                 renew it, or check this computer's clock",
                date(*not_after)
            ),
            CertificateError::NotValidYetContext { not_before, .. } => format!(
                "the server's certificate, or one that signed it, is not valid before {}; \
                 check this computer's clock",
                date(*not_before)
            ),
            other => format!("the server's certificate is not valid ({other})"),
        }
    }

    fn explain_distrust(&self, is_self_signed: bool) -> String {
        let (fault, needed) = if is_self_signed {
            ("is self-signed and not trusted", "that certificate")
        } else {
            (
                "is not signed by a trusted authority",
                "the certificates of the authorities that signed it",
            )
        };
        let advice = match env::var_os("SSL_CERT_FILE") {
            Some(path) if path.is_empty() => {
                format!("SSL_CERT_FILE is empty, so unset it, or name a file with {needed}")
            }
            Some(path) => {
                let path = Path::new(&path);
                let problem = problem_with_file(path).unwrap_or(format!("lacks {needed}"));
                format!("SSL_CERT_FILE names `{}`, which {problem}", path.display())
            }
            None if self.roots.is_empty() => format!(
                "no trusted certificate was found at all, so check SSL_CERT_DIR, install the \
                 system's certificates, or name a file with {needed} in SSL_CERT_FILE"
            ),
            None => format!("name a file with {needed} in SSL_CERT_FILE"),
        };
        format!("the server's certificate {fault}; {advice}")
    }
}

/// Why a file of certificates is of no use. The text completes the sentence "The file …".
fn problem_with_file(path: &Path) -> Option<String> {
    let certificates: Result<Vec<_>, _> =
        CertificateDer::pem_file_iter(path).and_then(Iterator::collect);
    let certificates = match certificates {
        Ok(certificates) => certificates,
        Err(pem::Error::Io(cause)) => return Some(format!("cannot be read: {cause}")),
        Err(_) => return Some("is not valid PEM".into()),
    };
    let (usable, _) = RootCertStore::empty().add_parsable_certificates(certificates);
    (usable == 0).then(|| {
        "holds no certificate in PEM form, which begins with `-----BEGIN CERTIFICATE-----`".into()
    })
}

fn explain_missing_names(host: &ServerName<'_>) -> String {
    format!(
        "the server's certificate has no subjectAltName, and its common name (CN) does not count; \
         issue it again with {}",
        extension_for(host)
    )
}

/// The extension that makes a certificate valid for `host`, as OpenSSL takes it.
fn extension_for(host: &ServerName<'_>) -> String {
    let kind = match host {
        ServerName::IpAddress(_) => "IP",
        _ => "DNS",
    };
    format!("`subjectAltName={kind}:{}`", host.to_str())
}

fn date(time: UnixTime) -> String {
    httpdate::fmt_http_date(SystemTime::UNIX_EPOCH + Duration::from_secs(time.as_secs()))
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        host: &ServerName<'_>,
        _ocsp_response: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        match self.verify(certificate, intermediates, host, now) {
            Ok(()) => Ok(ServerCertVerified::assertion()),
            Err(error) => {
                let refusal = Refusal(self.explain(&error, certificate, host));
                Err(CertificateError::Other(OtherError(Arc::new(refusal))).into())
            }
        }
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        crypto::verify_tls12_signature(message, certificate, signature, &self.algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        crypto::verify_tls13_signature(message, certificate, signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
