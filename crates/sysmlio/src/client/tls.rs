//! Wraps a connection in TLS.
//!
//! ureq's own connector does the same, but has no way to take a verifier of certificates, which
//! [`trust`](super::trust) needs.
//!
//! Invariant: a connection to an `https://` URL is handed on only after its handshake has passed.

use std::io::{Read, Write};
use std::sync::{Arc, OnceLock};

use rustls::pki_types::ServerName;
use rustls::{ClientConfig, ClientConnection, StreamOwned};
use ureq::unversioned::transport::{
    Buffers, ConnectionDetails, Connector, Either, LazyBuffers, NextTimeout, Transport,
    TransportAdapter,
};

use super::trust::Verifier;

#[derive(Debug, Default)]
pub(super) struct TlsConnector {
    /// Made on first use, so that plain HTTP never reads certificates from disk.
    config: OnceLock<Arc<ClientConfig>>,
}

fn new_config() -> Arc<ClientConfig> {
    // ring lacks post-quantum key exchange, but it builds in seconds and needs only a C compiler.
    #[allow(deprecated)]
    let cryptography = Arc::new(rustls::crypto::ring::default_provider());
    let verifier = Verifier::from_environment(cryptography.signature_verification_algorithms);
    let config = ClientConfig::builder_with_provider(cryptography)
        .with_safe_default_protocol_versions()
        .expect("ring supports the default versions of TLS")
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(verifier))
        .with_no_client_auth();
    Arc::new(config)
}

impl<In: Transport> Connector<In> for TlsConnector {
    type Out = Either<In, TlsTransport>;

    fn connect(
        &self,
        details: &ConnectionDetails,
        chained: Option<In>,
    ) -> Result<Option<Self::Out>, ureq::Error> {
        let Some(connection) = chained else {
            return Ok(None);
        };
        // A tunnel through an HTTPS proxy is encrypted only as far as the proxy, so it is wrapped
        // like any other connection.
        if !details.needs_tls() {
            return Ok(Some(Either::A(connection)));
        }

        let host = details.uri.host().unwrap_or_default();
        let name = ServerName::try_from(host.trim_matches(['[', ']']).to_owned())
            .map_err(|_| ureq::Error::Tls("no certificate can be valid for this host name"))?;
        let config = Arc::clone(self.config.get_or_init(new_config));
        let mut session = ClientConnection::new(config, name)?;
        let connection: Box<dyn Transport> = Box::new(connection);
        let mut socket = TransportAdapter::new(connection, Arc::clone(&details.current_time));
        socket.set_timeout(details.timeout);
        session.complete_io(&mut socket)?;

        Ok(Some(Either::B(TlsTransport {
            stream: StreamOwned::new(session, socket),
            buffers: LazyBuffers::new(
                details.config.input_buffer_size(),
                details.config.output_buffer_size(),
            ),
        })))
    }
}

pub(super) struct TlsTransport {
    stream: StreamOwned<ClientConnection, TransportAdapter>,
    /// The plain text that is to be sent, and that was received.
    buffers: LazyBuffers,
}

impl Transport for TlsTransport {
    fn buffers(&mut self) -> &mut dyn Buffers {
        &mut self.buffers
    }

    fn transmit_output(&mut self, amount: usize, timeout: NextTimeout) -> Result<(), ureq::Error> {
        self.stream.sock.set_timeout(timeout);
        Ok(self.stream.write_all(&self.buffers.output()[..amount])?)
    }

    fn await_input(&mut self, timeout: NextTimeout) -> Result<bool, ureq::Error> {
        self.stream.sock.set_timeout(timeout);
        let amount = self.stream.read(self.buffers.input_append_buf())?;
        self.buffers.input_appended(amount);
        Ok(amount > 0)
    }

    fn is_open(&mut self) -> bool {
        self.stream.sock.get_mut().is_open()
    }

    fn is_tls(&self) -> bool {
        true
    }
}

/// Leaves out the buffers, which hold the token.
impl std::fmt::Debug for TlsTransport {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("TlsTransport")
    }
}
