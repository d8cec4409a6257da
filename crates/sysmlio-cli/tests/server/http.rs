//! A small HTTP/1.1 server on loopback, which can also fail in chosen ways.

use std::collections::HashSet;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};

use flate2::{Compression, write::GzEncoder};
use rustls::sign::{CertifiedKey, SingleCertAndKey};
use rustls::{ServerConfig, ServerConnection, StreamOwned};

#[derive(Clone, Debug)]
pub struct Request {
    /// The number of the connection that it arrived on, from 0.
    pub connection: usize,
    pub path: String,
    pub query: String,
    headers: Vec<(String, String)>,
}

impl Request {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers
            .iter()
            .find(|(header_name, _)| header_name.eq_ignore_ascii_case(name))
            .map(|(_, value)| value.as_str())
    }

    /// The value of `page[name]`.
    pub fn page(&self, name: &str) -> Option<&str> {
        self.query
            .split('&')
            .find_map(|parameter| parameter.strip_prefix(&format!("page%5B{name}%5D=")))
    }
}

/// How a response is sent, or fails to be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Delivery {
    Whole,
    Chunked,
    /// The connection closes before the status line.
    Dropped,
    /// Nothing is sent, and the connection stays open.
    Silent,
    /// The connection closes in the middle of the body.
    Cut,
    /// Like `Cut`, in chunked encoding.
    CutChunked,
    /// Like `Cut`, but with no announced length, so only the content shows that something is
    /// missing.
    CutUnannounced,
    /// Half of the body is sent, and the connection stays open.
    Stalled,
}

pub struct Response {
    pub status: u16,
    pub headers: Vec<(&'static str, String)>,
    pub body: Vec<u8>,
    pub delivery: Delivery,
}

impl Response {
    pub fn new(status: u16, body: impl ToString) -> Self {
        Self {
            status,
            headers: Vec::new(),
            body: body.to_string().into_bytes(),
            delivery: Delivery::Whole,
        }
    }

    /// Sets or replaces a header.
    pub fn with(mut self, name: &'static str, value: impl ToString) -> Self {
        self.headers.retain(|(header_name, _)| *header_name != name);
        self.headers.push((name, value.to_string()));
        self
    }

    pub fn delivered(self, delivery: Delivery) -> Self {
        Self { delivery, ..self }
    }

    pub fn gzipped(self) -> Self {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
        encoder.write_all(&self.body).unwrap();
        Self {
            body: encoder.finish().unwrap(),
            ..self
        }
        .with("Content-Encoding", "gzip")
    }

    /// Returns whether the connection stays open.
    fn send(&self, stream: &mut impl Write) -> io::Result<bool> {
        use Delivery::*;
        if let Dropped | Silent = self.delivery {
            return Ok(self.delivery == Silent);
        }
        let mut out = format!("HTTP/1.1 {} Status\r\n", self.status).into_bytes();
        for (name, value) in &self.headers {
            write!(out, "{name}: {value}\r\n")?;
        }
        match self.delivery {
            Chunked | CutChunked => write!(out, "Transfer-Encoding: chunked\r\n\r\n")?,
            CutUnannounced => write!(out, "Connection: close\r\n\r\n")?,
            _ => write!(out, "Content-Length: {}\r\n\r\n", self.body.len())?,
        }
        let is_whole = matches!(self.delivery, Whole | Chunked);
        let body = if is_whole {
            &self.body[..]
        } else {
            &self.body[..self.body.len() / 2]
        };
        if let Chunked | CutChunked = self.delivery {
            for chunk in body.chunks(8191) {
                write!(out, "{:x}\r\n", chunk.len())?;
                out.extend(chunk);
                out.extend(b"\r\n");
            }
            if is_whole {
                // An empty chunk ends the body.
                out.extend(b"0\r\n\r\n");
            }
        } else {
            out.extend(body);
        }
        stream.write_all(&out)?;
        stream.flush()?;
        Ok(is_whole || self.delivery == Stalled)
    }
}

pub struct Server {
    pub port: u16,
    pub url: String,
    log: Arc<Mutex<Vec<Request>>>,
}

impl Server {
    pub fn start(handler: impl Fn(&Request) -> Response + Send + Sync + 'static) -> Self {
        Self::listen(None, handler)
    }

    /// Serves HTTPS with a new certificate, which it also returns as PEM.
    pub fn start_secure(
        handler: impl Fn(&Request) -> Response + Send + Sync + 'static,
    ) -> (Self, String) {
        let certified = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
        let server = Self::start_with(&certified.cert, &certified.signing_key, handler);
        (server, certified.cert.pem())
    }

    /// Serves HTTPS with this certificate. The key need not be the certificate's.
    pub fn start_with(
        certificate: &rcgen::Certificate,
        key: &rcgen::KeyPair,
        handler: impl Fn(&Request) -> Response + Send + Sync + 'static,
    ) -> Self {
        // The server uses ring for cryptography, as the client does.
        #[allow(deprecated)]
        let cryptography = Arc::new(rustls::crypto::ring::default_provider());
        let key = cryptography
            .key_provider
            .load_private_key(key.serialize_der().try_into().unwrap());
        let certified = CertifiedKey::new(vec![certificate.der().clone()], key.unwrap());
        let config = ServerConfig::builder_with_provider(cryptography)
            .with_safe_default_protocol_versions()
            .unwrap()
            .with_no_client_auth()
            .with_cert_resolver(Arc::new(SingleCertAndKey::from(certified)));
        Self::listen(Some(Arc::new(config)), handler)
    }

    fn listen(
        tls: Option<Arc<ServerConfig>>,
        handler: impl Fn(&Request) -> Response + Send + Sync + 'static,
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let port = listener.local_addr().unwrap().port();
        let url = format!(
            "http{}://127.0.0.1:{port}",
            if tls.is_some() { "s" } else { "" }
        );
        let server = Self {
            port,
            url,
            log: Arc::default(),
        };
        let log = server.log.clone();
        let answer = Arc::new(move |request: Request| {
            log.lock().unwrap().push(request.clone());
            handler(&request)
        });
        std::thread::spawn(move || {
            for (number, stream) in listener.incoming().flatten().enumerate() {
                let answer = answer.clone();
                let tls = tls.clone();
                stream.set_nodelay(true).unwrap();
                std::thread::spawn(move || match tls {
                    Some(tls) => serve(
                        StreamOwned::new(ServerConnection::new(tls).unwrap(), stream),
                        number,
                        &*answer,
                    ),
                    None => serve(stream, number, &*answer),
                });
            }
        });
        server
    }

    pub fn requests(&self) -> Vec<Request> {
        self.log.lock().unwrap().clone()
    }

    pub fn element_requests(&self) -> Vec<Request> {
        self.requests()
            .into_iter()
            .filter(|request| request.path.ends_with("/elements"))
            .collect()
    }

    pub fn connections(&self) -> usize {
        self.requests()
            .iter()
            .map(|request| request.connection)
            .collect::<HashSet<_>>()
            .len()
    }
}

/// Answers the requests of one connection until either side closes it.
fn serve(
    stream: impl Read + Write,
    connection: usize,
    answer: &impl Fn(Request) -> Response,
) -> io::Result<()> {
    let mut stream = BufReader::new(stream);
    loop {
        let lines = (&mut stream)
            .lines()
            .take_while(|line| !line.as_ref().is_ok_and(String::is_empty));
        let lines = lines.collect::<io::Result<Vec<_>>>()?;
        let Some(target) = lines.first().and_then(|line| line.split(' ').nth(1)) else {
            return Ok(());
        };
        let (path, query) = target.split_once('?').unwrap_or((target, ""));
        let headers = lines
            .iter()
            .filter_map(|line| line.split_once(": "))
            .map(|(name, value)| (name.into(), value.into()))
            .collect();
        let response = answer(Request {
            connection,
            path: path.into(),
            query: query.into(),
            headers,
        });
        // As a proxy, the server accepts the tunnel and then answers the requests in it itself.
        if lines[0].starts_with("CONNECT") {
            stream.get_mut().write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
        } else if !response.send(stream.get_mut())? {
            return Ok(());
        }
    }
}
