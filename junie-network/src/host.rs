//! Hosts, as a client asks for them and as a rule names them.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::str::FromStr;

use serde::Deserialize;
use url::Url;

use crate::Error;
use crate::address::effective;

/// The ports that a rule opens when it names none.
const WEB_PORTS: [u16; 2] = [80, 443];
const MAX_NAME_BYTES: usize = 253;

const NOT_A_HOST: Error = Error::InvalidHost(
    "this is not a host; write a name or an address, with a port if need be, such as \
     docs.example.org, *.example.com or localhost:5432",
);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Host {
    /// In lower-case ASCII, without a final dot.
    Name(String),
    Address(IpAddr),
}

impl Host {
    fn parse(text: &str) -> Result<Self, Error> {
        let text = text.strip_suffix('.').unwrap_or(text);
        let is_label = |label: &str| {
            let is_name_byte = |byte: u8| byte.is_ascii_alphanumeric() || b"-_".contains(&byte);
            !label.is_empty() && label.bytes().all(is_name_byte)
        };
        // This also reads `0x7f.1` and its like as the addresses that a resolver takes them for.
        match url::Host::parse(text).map_err(|_| NOT_A_HOST)? {
            url::Host::Ipv4(address) => Ok(Self::Address(effective(address.into()))),
            url::Host::Ipv6(address) => Ok(Self::Address(effective(address.into()))),
            url::Host::Domain(name)
                if name.len() <= MAX_NAME_BYTES && name.split('.').all(is_label) =>
            {
                Ok(Self::Name(name))
            }
            url::Host::Domain(_) => Err(NOT_A_HOST),
        }
    }

    /// People use `localhost`, `127.0.0.1` and `::1` for the same thing.
    fn is_localhost(&self) -> bool {
        match self {
            Self::Name(name) => name == "localhost",
            Self::Address(address) => {
                *address == Ipv4Addr::LOCALHOST || *address == Ipv6Addr::LOCALHOST
            }
        }
    }
}

impl fmt::Display for Host {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Name(name) => formatter.write_str(name),
            Self::Address(IpAddr::V4(address)) => write!(formatter, "{address}"),
            Self::Address(IpAddr::V6(address)) => write!(formatter, "[{address}]"),
        }
    }
}

fn host_and_port(text: &str) -> Result<(&str, Option<u16>), Error> {
    match text.rsplit_once(':') {
        Some((host, port)) if !port.ends_with(']') => match port.parse() {
            Ok(port @ 1..) => Ok((host, Some(port))),
            _ => Err(Error::InvalidHost(
                "the port must be one number from 1 to 65535; name the host again for each port",
            )),
        },
        _ => Ok((text, None)),
    }
}

/// A host and a port that a program asks for.
///
/// It is shown in the letter case in which it was asked for, so that a scrubber can still find a
/// secret that was put into the name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Destination {
    host: Host,
    port: u16,
    spelling: String,
}

impl Destination {
    /// Reads `host:port`, or a host alone if there is a `default_port`.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidHost`] for anything else.
    pub fn parse(text: &str, default_port: Option<u16>) -> Result<Self, Error> {
        let (written, port) = host_and_port(text)?;
        let host = Host::parse(written)?;
        let mut spelling = host.to_string();
        if spelling.eq_ignore_ascii_case(written) {
            written.clone_into(&mut spelling);
        }
        Ok(Self {
            host,
            port: port.or(default_port).ok_or(NOT_A_HOST)?,
            spelling,
        })
    }

    /// The name or address. An IPv6 address is in brackets.
    pub fn host(&self) -> &str {
        &self.spelling
    }

    /// The port.
    pub fn port(&self) -> u16 {
        self.port
    }

    /// The text of the rule that opens it: the host, with the port unless that is 80 or 443.
    pub fn as_rule(&self) -> String {
        match WEB_PORTS.contains(&self.port) {
            true => self.spelling.clone(),
            false => self.to_string(),
        }
    }

    /// The addresses that it has without asking a resolver. Other names have none.
    pub(crate) fn known_addresses(&self) -> Vec<SocketAddr> {
        let addresses = match &self.host {
            Host::Address(address) => vec![*address],
            host if host.is_localhost() => {
                vec![Ipv4Addr::LOCALHOST.into(), Ipv6Addr::LOCALHOST.into()]
            }
            Host::Name(_) => Vec::new(),
        };
        let with_port = |address| SocketAddr::new(address, self.port);
        addresses.into_iter().map(with_port).collect()
    }

    pub(crate) fn is_loopback(&self) -> bool {
        let addresses = self.known_addresses();
        addresses.first().is_some_and(|it| it.ip().is_loopback())
    }

    /// Two destinations with the same key are opened by the same rule.
    pub(crate) fn key(&self) -> String {
        match self.host.is_localhost() {
            true => format!("localhost:{}", self.port),
            false => self.as_rule().to_ascii_lowercase(),
        }
    }
}

impl From<SocketAddr> for Destination {
    fn from(address: SocketAddr) -> Self {
        let host = Host::Address(effective(address.ip()));
        Self {
            spelling: host.to_string(),
            host,
            port: address.port(),
        }
    }
}

impl fmt::Display for Destination {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}", self.spelling, self.port)
    }
}

/// One entry of an allow list: `docs.example.org`, `*.example.com` or `localhost:5432`.
///
/// Without a port it opens 80 and 443. `*.example.com` covers the names below `example.com`, at
/// any depth, but not that name itself.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize)]
#[cfg_attr(
    feature = "schema",
    derive(schemars::JsonSchema),
    schemars(inline, with = "String")
)]
#[serde(try_from = "String")]
pub struct HostRule {
    host: Host,
    is_pattern: bool,
    port: Option<u16>,
}

impl HostRule {
    /// The rule that opens the host and port of a URL, whatever its login and path.
    pub fn for_url(url: &str) -> Option<Self> {
        let url = Url::parse(url.trim()).ok()?;
        let port = url.port_or_known_default()?;
        Some(Self {
            host: Host::parse(url.host_str()?).ok()?,
            is_pattern: false,
            port: Some(port).filter(|port| !WEB_PORTS.contains(port)),
        })
    }

    /// Whether it opens `destination`.
    pub fn covers(&self, destination: &Destination) -> bool {
        let covers_port = match self.port {
            Some(port) => port == destination.port,
            None => WEB_PORTS.contains(&destination.port),
        };
        let covers_host = match (&self.host, &destination.host) {
            (Host::Name(parent), Host::Name(name)) if self.is_pattern => name
                .strip_suffix(parent)
                .is_some_and(|below| below.ends_with('.')),
            _ if self.is_pattern => false,
            (own, other) => own == other || (own.is_localhost() && other.is_localhost()),
        };
        covers_port && covers_host
    }

    pub(crate) fn is_pattern(&self) -> bool {
        self.is_pattern
    }

    /// The ports of `localhost` that it opens.
    pub(crate) fn localhost_ports(&self) -> Vec<u16> {
        match self.port {
            _ if self.is_pattern || !self.host.is_localhost() => Vec::new(),
            Some(port) => vec![port],
            None => WEB_PORTS.to_vec(),
        }
    }
}

/// It also takes the address of a site as people paste it, such as `https://example.org/`.
impl FromStr for HostRule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let text = match text.trim().split_once("://") {
            Some((scheme, rest)) if matches!(&*scheme.to_ascii_lowercase(), "http" | "https") => {
                rest.strip_suffix('/').unwrap_or(rest)
            }
            Some(_) => return Err(NOT_A_HOST),
            None => text.trim(),
        };
        if text.contains(['/', '@']) {
            return Err(Error::InvalidHost(
                "a host is allowed as a whole; leave out the path, the login or the address range",
            ));
        }
        let bracketed = text.parse().map(|it: Ipv6Addr| format!("[{it}]"));
        let (name, port) = host_and_port(bracketed.as_deref().unwrap_or(text))?;
        let parent = name.strip_prefix("*.");
        let name = parent.unwrap_or(name);
        if name.contains('*') {
            return Err(Error::InvalidHost(
                "`*` can only stand for the start of a name, as in *.example.com",
            ));
        }
        match Host::parse(name)? {
            Host::Address(_) if parent.is_some() => Err(NOT_A_HOST),
            host => Ok(Self {
                host,
                is_pattern: parent.is_some(),
                port,
            }),
        }
    }
}

impl TryFrom<String> for HostRule {
    type Error = Error;

    fn try_from(text: String) -> Result<Self, Error> {
        text.parse()
    }
}

impl fmt::Display for HostRule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let star = if self.is_pattern { "*." } else { "" };
        write!(formatter, "{star}{}", self.host)?;
        match self.port {
            Some(port) => write!(formatter, ":{port}"),
            None => Ok(()),
        }
    }
}
