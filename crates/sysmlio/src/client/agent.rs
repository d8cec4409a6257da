//! Connections: timeouts, the system's certificates, and proxies.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use ureq::tls::{Certificate, RootCerts, TlsConfig};
use ureq::{Agent, Proxy};

use super::address::Origin;
use super::server_error;
use crate::Error;

const MAX_CONNECT_TIMEOUT: Duration = Duration::from_secs(30);

/// A pool of connections to `origin`. It follows no redirects, so that the caller decides where a token goes.
pub(super) fn for_origin(origin: &Origin, timeout: Duration) -> Result<Agent, Error> {
    let proxy = proxy(origin, |name| std::env::var(name).ok())?;
    let needs_tls = origin.is_https
        || proxy
            .as_ref()
            .is_some_and(|own| own.uri().scheme_str() == Some("https"));
    let roots = if needs_tls {
        rustls_native_certs::load_native_certs().certs
    } else {
        Vec::new()
    };
    // ring lacks post-quantum key exchange, but builds in seconds and with nothing beyond a C compiler.
    #[allow(deprecated)]
    let cryptography = Arc::new(rustls::crypto::ring::default_provider());
    let tls = TlsConfig::builder()
        .unversioned_rustls_crypto_provider(cryptography)
        .root_certs(RootCerts::from(
            roots
                .iter()
                .map(|root| Certificate::from_der(root).to_owned()),
        ));
    let connect_timeout = Some(timeout.min(MAX_CONNECT_TIMEOUT));
    let config = Agent::config_builder()
        .http_status_as_error(false)
        .max_redirects(0)
        .user_agent(concat!("sysmlio/", env!("CARGO_PKG_VERSION")))
        .accept("application/json")
        .accept_encoding("gzip")
        .timeout_resolve(connect_timeout)
        .timeout_connect(connect_timeout)
        .timeout_send_request(Some(timeout))
        .timeout_recv_response(Some(timeout))
        .timeout_per_read(Some(timeout))
        .tls_config(tls.build())
        .proxy(proxy);
    Ok(config.build().new_agent())
}

/// Reads the variables as curl does. ureq's own choice would ignore the scheme, and pass over a malformed value.
fn proxy(
    origin: &Origin,
    variable: impl Fn(&str) -> Option<String>,
) -> Result<Option<Proxy>, Error> {
    let setting = |name: &str| {
        let spellings = [name.to_owned(), name.to_ascii_uppercase()].into_iter();
        spellings
            .filter_map(|name| Some((variable(&name)?, name)))
            .find(|(value, _)| !value.is_empty())
    };
    let exempt = setting("no_proxy")
        .map(|(list, _)| list.to_ascii_lowercase())
        .unwrap_or_default();
    if exempt.split([',', ' ']).any(|entry| exempts(entry, origin)) {
        return Ok(None);
    }
    let chosen = setting(&format!("{}_proxy", origin.scheme())).or_else(|| setting("all_proxy"));
    chosen
        .map(|(url, name)| {
            Proxy::new(&url).map_err(|_| server_error(format!("{name} holds no proxy's URL")))
        })
        .transpose()
}

/// Whether one entry of `no_proxy` covers `origin`: `*`, a domain with its subdomains, an address or a network.
fn exempts(entry: &str, origin: &Origin) -> bool {
    let host = origin.host.trim_matches(['[', ']']);
    if let Some((network, bits)) = entry.split_once('/') {
        let (differing, width) = match (network.parse(), host.parse()) {
            (Ok(IpAddr::V4(network)), Ok(IpAddr::V4(own))) => {
                ((network.to_bits() ^ own.to_bits()).leading_zeros(), 32)
            }
            (Ok(IpAddr::V6(network)), Ok(IpAddr::V6(own))) => {
                ((network.to_bits() ^ own.to_bits()).leading_zeros(), 128)
            }
            _ => return false,
        };
        return bits
            .parse()
            .is_ok_and(|bits: u32| bits <= width && differing >= bits);
    }
    let name = entry
        .strip_suffix(&format!(":{}", origin.port))
        .unwrap_or(entry);
    let name = name.trim_start_matches(['*', '.']).trim_matches(['[', ']']);
    entry == "*"
        || !name.is_empty()
            && host
                .strip_suffix(name)
                .is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::client::Address;

    fn chosen(url: &str, variables: &[(&str, &str)]) -> Result<Option<String>, Error> {
        let variable = |name: &str| {
            variables
                .iter()
                .find(|own| own.0 == name)
                .map(|own| own.1.to_owned())
        };
        Ok(proxy(&Address::base(url)?.origin, variable)?.map(|proxy| proxy.host().to_owned()))
    }

    #[test]
    fn the_scheme_chooses_the_proxy() {
        let variables = [
            ("HTTPS_PROXY", "http://secure:1"),
            ("http_proxy", ""),
            ("all_proxy", "socks5://any:1"),
        ];
        assert_eq!(
            chosen("https://a.example", &variables).unwrap().unwrap(),
            "secure"
        );
        assert_eq!(
            chosen("http://a.example", &variables).unwrap().unwrap(),
            "any"
        );
        assert_eq!(chosen("http://a.example", &variables[..1]).unwrap(), None);
        let error = chosen("http://a.example", &[("http_proxy", "what://u:secret@p")]).unwrap_err();
        assert_eq!(error.to_string(), "http_proxy holds no proxy's URL");
    }

    #[test]
    fn no_proxy_covers_domains_addresses_and_networks() {
        let is_direct = |url, list| {
            chosen(url, &[("ALL_PROXY", "http://p:1"), ("NO_PROXY", list)])
                .unwrap()
                .is_none()
        };
        for list in [
            "*",
            "x, B.example",
            ".b.example",
            "*.example",
            "a.b.example:80",
        ] {
            assert!(is_direct("http://a.b.example", list), "{list}");
        }
        for list in [",", "ample", "a.b.example:81", "192.0.2.0/24"] {
            assert!(!is_direct("http://a.b.example", list), "{list}");
        }
        assert!(
            is_direct("http://192.0.2.9", "192.0.2.0/24")
                && !is_direct("http://192.0.2.200", "192.0.2.0/25")
        );
        assert!(is_direct("http://[::1]:9", "::1"));
    }
}
