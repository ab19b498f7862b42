//! Reads and rewrites the heads of HTTP requests and responses.

use std::io::{self, BufRead, Read};

use httparse::{EMPTY_HEADER, Header};

use super::body::Body;
use crate::Destination;

const MAX_HEAD_BYTES: u64 = 64 * 1024;
const MAX_HEADERS: usize = 256;
const HTTP_PORT: u16 = 80;

/// These speak of one connection, and the proxy writes its own.
const OWN_HEADERS: [&str; 6] = [
    "connection",
    "host",
    "keep-alive",
    "proxy-authorization",
    "proxy-connection",
    "upgrade",
];

/// Reads up to and including the first empty line.
pub(super) fn read_head(reader: &mut impl BufRead) -> io::Result<Vec<u8>> {
    let mut reader = reader.take(MAX_HEAD_BYTES);
    let mut head = Vec::new();
    while !(head.ends_with(b"\n\r\n") || head.ends_with(b"\n\n")) {
        if reader.read_until(b'\n', &mut head)? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
    }
    Ok(head)
}

pub(super) struct Request {
    pub(super) destination: Destination,
    /// `None` for `CONNECT`.
    pub(super) plain: Option<PlainRequest>,
}

pub(super) struct PlainRequest {
    method: String,
    authority: String,
    path: String,
    minor_version: u8,
    headers: Vec<u8>,
    pub(super) body: Body,
}

impl Request {
    /// `None` unless it is `CONNECT host:port`, or a request for an `http://` address.
    pub(super) fn parse(head: &[u8]) -> Option<Self> {
        let mut headers = [EMPTY_HEADER; MAX_HEADERS];
        let mut request = httparse::Request::new(&mut headers);
        request.parse(head).ok().filter(|it| it.is_complete())?;
        let (method, target) = (request.method?, request.path?);
        if method == "CONNECT" {
            return Some(Self {
                destination: Destination::parse(target, None).ok()?,
                plain: None,
            });
        }

        let (scheme, rest) = target.split_once("://")?;
        let (authority, path) = rest.split_at(rest.find(['/', '?']).unwrap_or(rest.len()));
        let authority = authority.rsplit('@').next()?;
        let destination = Destination::parse(authority, Some(HTTP_PORT)).ok()?;
        // From here on only the judged host is written, never the client's own text for it.
        let plain = PlainRequest {
            method: method.to_owned(),
            authority: match destination.port() {
                HTTP_PORT => destination.host().to_owned(),
                _ => destination.to_string(),
            },
            path: format!("/{}", path.strip_prefix('/').unwrap_or(path)),
            minor_version: request.version?,
            headers: passed_on(request.headers),
            body: Body::of(request.headers)?,
        };
        scheme.eq_ignore_ascii_case("http").then_some(Self {
            destination,
            plain: Some(plain),
        })
    }
}

impl PlainRequest {
    pub(super) fn head_for_server(&self) -> Vec<u8> {
        self.head(&self.path, "")
    }

    /// `login` is a whole header line, or empty.
    pub(super) fn head_for_proxy(&self, login: &str) -> Vec<u8> {
        self.head(&format!("http://{}{}", self.authority, self.path), login)
    }

    fn head(&self, target: &str, login: &str) -> Vec<u8> {
        let (method, minor, host) = (&self.method, self.minor_version, &self.authority);
        let start = format!("{method} {target} HTTP/1.{minor}\r\nHost: {host}\r\n{login}");
        closing(&start, &self.headers)
    }
}

/// A response's status, and its head as the client is to get it.
pub(super) fn parse_response(head: &[u8]) -> Option<(u16, Vec<u8>)> {
    let mut headers = [EMPTY_HEADER; MAX_HEADERS];
    let mut response = httparse::Response::new(&mut headers);
    response.parse(head).ok().filter(|it| it.is_complete())?;
    let (minor, status, reason) = (response.version?, response.code?, response.reason?);
    if is_interim(status) {
        return Some((status, head.to_vec()));
    }
    let start = format!("HTTP/1.{minor} {status} {reason}\r\n");
    Some((status, closing(&start, &passed_on(response.headers))))
}

/// Another response follows one such as `100 Continue`.
pub(super) fn is_interim(status: u16) -> bool {
    status < 200
}

/// The proxy's own answer. Many clients show only the status line, so that says it all too.
pub(super) fn refusal(status: u16, text: &str) -> Vec<u8> {
    let length = text.len() + 1;
    let start = format!(
        "HTTP/1.1 {status} {text}\r\nContent-Type: text/plain\r\nContent-Length: {length}\r\n"
    );
    [&closing(&start, b""), text.as_bytes(), b"\n"].concat()
}

/// Each connection carries one request, because the next might be for another host.
fn closing(start: &str, headers: &[u8]) -> Vec<u8> {
    [start.as_bytes(), headers, b"Connection: close\r\n\r\n"].concat()
}

fn passed_on(headers: &[Header<'_>]) -> Vec<u8> {
    let is_own = |name: &str| OWN_HEADERS.iter().any(|own| own.eq_ignore_ascii_case(name));
    let kept = headers.iter().filter(|header| !is_own(header.name));
    kept.flat_map(|header| [header.name.as_bytes(), b": ", header.value, b"\r\n"].concat())
        .collect()
}
