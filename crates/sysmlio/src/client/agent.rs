//! Sets up ureq's pool of connections, its *agent*: timeouts, certificates and proxies.
//!
//! Invariants:
//!
//! - An agent follows no redirects and knows no token, so `transport` alone decides where a token
//!   goes.
//! - No error repeats a proxy's URL, which may hold a password.

use std::io;
use std::net::IpAddr;
use std::time::Duration;

use ureq::config::Config;
use ureq::http::Uri;
use ureq::unversioned::resolver::{DefaultResolver, ResolvedSocketAddrs, Resolver};
use ureq::unversioned::transport::{
    ConnectProxyConnector, Connector, NextTimeout, SocksConnector, TcpConnector,
};
use ureq::{Agent, Proxy};

use super::address::Address;
use super::server_error;
use super::tls::TlsConnector;
use crate::Error;

const MAX_CONNECT_TIMEOUT: Duration = Duration::from_secs(30);

/// Makes an agent for requests to the origin of `address`.
pub(super) fn for_origin_of(address: &Address, timeout: Duration) -> Result<Agent, Error> {
    let proxy = choose_proxy(address, |name| std::env::var(name).ok())?;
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
        .proxy(proxy)
        .build();
    let resolver = MarkFailedLookups(DefaultResolver::default());
    // This is ureq's default chain, with our own TLS. The first connector that applies connects.
    let connector =
        ().chain(SocksConnector::default())
            .chain(ConnectProxyConnector::default())
            .chain(TcpConnector::default())
            .chain(TlsConnector::default());
    Ok(Agent::with_parts(config, connector, resolver))
}

/// A resolver that gives a failed lookup of a host name the kind `HostUnreachable`.
///
/// The standard library reports it with no particular [`io::ErrorKind`], so later it could not be
/// told from a connection that broke.
#[derive(Debug)]
struct MarkFailedLookups<R>(R);

impl<R: Resolver> Resolver for MarkFailedLookups<R> {
    fn resolve(
        &self,
        uri: &Uri,
        config: &Config,
        timeout: NextTimeout,
    ) -> Result<ResolvedSocketAddrs, ureq::Error> {
        match self.0.resolve(uri, config, timeout) {
            Err(ureq::Error::Io(cause)) => {
                let marked = io::Error::new(io::ErrorKind::HostUnreachable, cause);
                Err(ureq::Error::Io(marked))
            }
            other => other,
        }
    }
}

/// Chooses the proxy for `address` from the environment variables, as curl does. ureq's own choice
/// would ignore the scheme, and would silently skip a malformed value.
fn choose_proxy(
    address: &Address,
    read_variable: impl Fn(&str) -> Option<String>,
) -> Result<Option<Proxy>, Error> {
    // Gives the variable's name as it is spelled, and its value. Lower case comes first, and an
    // empty variable counts as unset.
    let find_variable = |lower_case_name: &str| {
        for name in [
            lower_case_name.to_owned(),
            lower_case_name.to_ascii_uppercase(),
        ] {
            if let Some(value) = read_variable(&name)
                && !value.is_empty()
            {
                return Some((name, value));
            }
        }
        None
    };

    if let Some((_, exemptions)) = find_variable("no_proxy") {
        for entry in exemptions.to_ascii_lowercase().split([',', ' ']) {
            if is_exempted_by(entry, address) {
                return Ok(None);
            }
        }
    }

    let for_scheme = find_variable(&format!("{}_proxy", address.scheme()));
    let Some((name, proxy_url)) = for_scheme.or_else(|| find_variable("all_proxy")) else {
        return Ok(None);
    };
    match Proxy::new(&proxy_url) {
        Ok(proxy) => Ok(Some(proxy)),
        Err(_) => Err(server_error(format!("{name} is not a valid proxy URL"))),
    }
}

/// Whether one entry of `no_proxy` covers `address`. An entry is `*`, a domain with its subdomains,
/// an IP address, or a network such as `192.0.2.0/24`. A domain or an IP address may have a port.
fn is_exempted_by(entry: &str, address: &Address) -> bool {
    if entry == "*" {
        return true;
    }
    let host = address.host().trim_matches(['[', ']']);
    if let Some((network, prefix_length)) = entry.split_once('/') {
        return is_in_network(host, network, prefix_length);
    }

    let port_suffix = format!(":{}", address.port());
    let without_port = entry.strip_suffix(&port_suffix).unwrap_or(entry);
    let domain = without_port
        .trim_start_matches(['*', '.'])
        .trim_matches(['[', ']']);
    if domain.is_empty() {
        return false;
    }
    match host.strip_suffix(domain) {
        Some(subdomain) => subdomain.is_empty() || subdomain.ends_with('.'),
        None => false,
    }
}

/// Whether `host` is an IP address that shares its first `prefix_length` bits with `network`.
fn is_in_network(host: &str, network: &str, prefix_length: &str) -> bool {
    let equal_leading_bits = match (network.parse(), host.parse()) {
        (Ok(IpAddr::V4(network)), Ok(IpAddr::V4(host))) => {
            (network.to_bits() ^ host.to_bits()).leading_zeros()
        }
        (Ok(IpAddr::V6(network)), Ok(IpAddr::V6(host))) => {
            (network.to_bits() ^ host.to_bits()).leading_zeros()
        }
        _ => return false,
    };
    prefix_length
        .parse()
        .is_ok_and(|length: u32| equal_leading_bits >= length)
}

#[cfg(test)]
mod tests {
    use ureq::unversioned::transport::DefaultConnector;

    use super::*;
    use crate::client::fault::Fault;

    /// The host of the proxy that these environment variables choose for `url`.
    fn proxy_host(url: &str, variables: &[(&str, &str)]) -> Result<Option<String>, Error> {
        let read_variable = |wanted: &str| {
            let (_, value) = variables.iter().find(|(name, _)| *name == wanted)?;
            Some(value.to_string())
        };
        let proxy = choose_proxy(&Address::base(url)?, read_variable)?;
        Ok(proxy.map(|proxy| proxy.host().to_owned()))
    }

    #[test]
    fn a_failed_lookup_means_that_the_server_is_unreachable_whatever_its_text() {
        #[derive(Debug)]
        struct FailingResolver;

        impl Resolver for FailingResolver {
            fn resolve(
                &self,
                _: &Uri,
                _: &Config,
                _: NextTimeout,
            ) -> Result<ResolvedSocketAddrs, ureq::Error> {
                Err(io::Error::other("hôte inconnu").into())
            }
        }

        let config = Agent::config_builder().proxy(None).build();
        let resolver = MarkFailedLookups(FailingResolver);
        let agent = Agent::with_parts(config, DefaultConnector::default(), resolver);
        let error = agent.get("http://a.example").call().unwrap_err();
        let Fault::Unreachable(message) = Fault::from(error) else {
            panic!("the fault is of another kind");
        };
        assert!(message.contains("(hôte inconnu)"), "{message}");
    }

    #[test]
    fn the_scheme_chooses_the_proxy() {
        let variables = [
            ("HTTPS_PROXY", "http://secure:1"),
            ("http_proxy", ""),
            ("all_proxy", "socks5://any:1"),
        ];
        assert_eq!(
            proxy_host("https://a.example", &variables)
                .unwrap()
                .unwrap(),
            "secure"
        );
        assert_eq!(
            proxy_host("http://a.example", &variables).unwrap().unwrap(),
            "any"
        );
        assert_eq!(
            proxy_host("http://a.example", &variables[..1]).unwrap(),
            None
        );
        let error =
            proxy_host("http://a.example", &[("http_proxy", "what://u:secret@p")]).unwrap_err();
        assert_eq!(error.to_string(), "http_proxy is not a valid proxy URL");
    }

    #[test]
    fn no_proxy_covers_domains_addresses_and_networks() {
        let is_direct = |url, list| {
            proxy_host(url, &[("ALL_PROXY", "http://p:1"), ("NO_PROXY", list)])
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
        assert!(!is_direct("http://192.0.2.9", "192.0.2.9/33"));
        assert!(is_direct("http://[::1]:9", "::1"));
    }
}
