//! The user's own proxy, through which allowed connections go on.

use std::fmt;
use std::io::{self, BufReader, Read, Write};
use std::net::{IpAddr, TcpStream};
use std::str::FromStr;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use percent_encoding::percent_decode_str;
use secrecy::{ExposeSecret, SecretString};
use url::Url;

use super::message::{parse_response, read_head};
use crate::{Destination, Error};

const HTTP_PORT: u16 = 80;
const SOCKS_PORT: u16 = 1080;

/// Another proxy: `http://` or `socks5://`, with a login if it needs one.
#[derive(Clone)]
pub struct Upstream {
    pub(super) server: Destination,
    is_socks: bool,
    login: Option<(String, SecretString)>,
}

impl FromStr for Upstream {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let invalid = || Error::InvalidUpstream("the proxy's address is not a URL; correct it");
        let (scheme, rest) = text.split_once("://").ok_or_else(invalid)?;
        let (is_socks, default_port) = match &*scheme.to_ascii_lowercase() {
            "http" => (false, HTTP_PORT),
            "socks" | "socks5" | "socks5h" => (true, SOCKS_PORT),
            _ => {
                return Err(Error::InvalidUpstream(
                    "connections can only go on through an http:// or socks5:// proxy; name one of those",
                ));
            }
        };
        // People leave `/` and `#` in a password unescaped, so the login is split off first.
        let (login, place) = match rest.rsplit_once('@') {
            Some((login, place)) => (Some(login), place),
            None => (None, rest),
        };
        let url = Url::parse(&format!("{scheme}://{place}")).map_err(|_| invalid())?;
        let (host, port) = (url.host_str().ok_or_else(invalid)?, url.port());
        let decoded = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
        Ok(Self {
            server: Destination::parse(host, port.or(Some(default_port))).map_err(|_| invalid())?,
            is_socks,
            login: login
                .map(|login| login.split_once(':').unwrap_or((login, "")))
                .map(|(user, password)| (decoded(user), decoded(password).into())),
        })
    }
}

impl fmt::Debug for Upstream {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut debug = formatter.debug_struct("Upstream");
        debug.field("server", &self.server).finish_non_exhaustive()
    }
}

impl Upstream {
    /// Whether it takes a plain request as it is. Many refuse a tunnel to port 80.
    pub(super) fn speaks_http(&self) -> bool {
        !self.is_socks
    }

    /// A whole header line, or nothing.
    pub(super) fn login_header(&self) -> String {
        let Some((user, password)) = &self.login else {
            return String::new();
        };
        let token = STANDARD.encode(format!("{user}:{}", password.expose_secret()));
        format!("Proxy-Authorization: Basic {token}\r\n")
    }

    /// Turns `stream`, which is connected to this proxy, into a connection to `destination`.
    pub(super) fn tunnel(&self, stream: &TcpStream, destination: &Destination) -> io::Result<()> {
        match self.is_socks {
            true => self.socks_tunnel(stream, destination),
            false => self.http_tunnel(stream, destination),
        }
    }

    fn http_tunnel(&self, mut stream: &TcpStream, destination: &Destination) -> io::Result<()> {
        let login = self.login_header();
        let head = format!("CONNECT {destination} HTTP/1.1\r\nHost: {destination}\r\n{login}\r\n");
        stream.write_all(head.as_bytes())?;
        // Byte by byte, because what follows the head belongs to the tunnel.
        match parse_response(&read_head(&mut BufReader::with_capacity(1, stream))?) {
            Some((200..300, _)) => Ok(()),
            Some((status, _)) => Err(refused(&format!("status {status}"))),
            None => Err(refused("something that is not HTTP")),
        }
    }

    /// RFC 1928. The proxy resolves the name.
    fn socks_tunnel(&self, mut stream: &TcpStream, destination: &Destination) -> io::Result<()> {
        const VERSION: u8 = 5;
        const CONNECT: u8 = 1;
        const IPV4: u8 = 1;
        const NAME: u8 = 3;
        const IPV6: u8 = 4;

        self.socks_greeting(stream)?;
        let host = match destination.known_addresses().first().map(|it| it.ip()) {
            Some(IpAddr::V4(address)) => [&[IPV4][..], &address.octets()].concat(),
            Some(IpAddr::V6(address)) => [&[IPV6][..], &address.octets()].concat(),
            None => [vec![NAME], with_length(destination.host())?].concat(),
        };
        let port = destination.port().to_be_bytes();
        stream.write_all(&[&[VERSION, CONNECT, 0][..], &host, &port].concat())?;
        let address_length = match read(stream)? {
            [VERSION, 0, _, IPV4] => 4,
            [VERSION, 0, _, IPV6] => 16,
            [VERSION, 0, _, NAME] => u8::from_be_bytes(read(stream)?),
            [_, code, ..] => return Err(refused(&format!("SOCKS error {code}"))),
        };
        stream.read_exact(&mut vec![0; usize::from(address_length) + port.len()])
    }

    /// With the login of RFC 1929.
    fn socks_greeting(&self, mut stream: &TcpStream) -> io::Result<()> {
        const NO_LOGIN: u8 = 0;
        const PASSWORD: u8 = 2;

        stream.write_all(match self.login {
            Some(_) => &[5, 2, NO_LOGIN, PASSWORD],
            None => &[5, 1, NO_LOGIN],
        })?;
        match (read(stream)?, &self.login) {
            ([_, NO_LOGIN], _) => Ok(()),
            ([_, PASSWORD], Some((user, password))) => {
                let password = with_length(password.expose_secret())?;
                stream.write_all(&[vec![1], with_length(user)?, password].concat())?;
                match read(stream)? {
                    [_, 0] => Ok(()),
                    _ => Err(refused("that the login is wrong")),
                }
            }
            _ => Err(refused("that it needs a login")),
        }
    }
}

fn read<const N: usize>(mut stream: &TcpStream) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    stream.read_exact(&mut bytes)?;
    Ok(bytes)
}

fn with_length(text: &str) -> io::Result<Vec<u8>> {
    let length = u8::try_from(text.len()).map_err(io::Error::other)?;
    Ok([&[length], text.as_bytes()].concat())
}

fn refused(answer: &str) -> io::Error {
    io::Error::other(format!("the upstream proxy answered {answer}"))
}
