//! One entry of `network.noProxy` or `NO_PROXY`.

use std::fmt;
use std::net::IpAddr;

use url::{Host, Url};

#[derive(Debug, PartialEq)]
pub(super) enum Exemption {
    /// A domain with its subdomains, or one address.
    Host { host: Host, port: Option<u16> },
    /// `10.0.0.0/8`
    Range { start: IpAddr, prefix: u32 },
    /// `*`, `10.*` or `*corp.example`
    Wildcard(String),
}

impl Exemption {
    pub(super) fn parse(entry: &str) -> Option<Self> {
        if let Some((start, prefix)) = entry.split_once('/') {
            let start: IpAddr = start.parse().ok()?;
            let prefix = prefix.parse().ok().filter(|&bits| bits <= width(start))?;
            return Some(Self::Range { start, prefix });
        }
        let entry = entry.strip_prefix("*.").unwrap_or(entry);
        let entry = entry.trim_start_matches('.');
        if entry.contains('*') {
            let fixed = entry.strip_prefix('*').or(entry.strip_suffix('*'))?;
            let is_name_byte = |byte: u8| byte.is_ascii_alphanumeric() || b".-_".contains(&byte);
            let is_pattern = fixed.bytes().all(is_name_byte);
            return is_pattern.then(|| Self::Wildcard(entry.to_ascii_lowercase()));
        }
        let (host, port) = match (entry.parse(), entry.rsplit_once(':')) {
            (Ok(address), _) => (Host::Ipv6(address), None),
            (_, Some((host, port))) if !port.ends_with(']') => {
                (Host::parse(host).ok()?, Some(port.parse().ok()?))
            }
            _ => (Host::parse(entry.trim_end_matches('.')).ok()?, None),
        };
        Some(Self::Host { host, port })
    }

    pub(super) fn covers(&self, url: &Url) -> bool {
        let name = url.host_str().unwrap_or_default().trim_end_matches('.');
        match self {
            Self::Host { host, port } => {
                let is_below = name.ends_with(&format!(".{host}"));
                (name == host.to_string() || is_below)
                    && (port.is_none() || *port == url.port_or_known_default())
            }
            Self::Range { start, prefix } => {
                let address = name.trim_matches(['[', ']']).parse();
                address.is_ok_and(|address| share_prefix(*start, address, *prefix))
            }
            Self::Wildcard(pattern) => match pattern.strip_prefix('*') {
                Some(ending) => name.ends_with(ending),
                None => name.starts_with(pattern.trim_end_matches('*')),
            },
        }
    }

    /// Its form in `http.nonProxyHosts`, which knows neither ranges nor ports.
    pub(super) fn for_jvm(&self) -> Option<Vec<String>> {
        match self {
            // The JVM's list always has these.
            _ if self.is_loopback() => Some(Vec::new()),
            Self::Host { port: Some(_), .. } | Self::Range { .. } => None,
            Self::Host {
                host: Host::Domain(name),
                ..
            } => Some(vec![name.clone(), format!("*.{name}")]),
            Self::Host { host, .. } => Some(vec![host.to_string()]),
            Self::Wildcard(pattern) => Some(vec![pattern.clone()]),
        }
    }

    fn is_loopback(&self) -> bool {
        match self {
            Self::Host { host, port } => match host {
                Host::Domain(name) => name == "localhost" && port.is_some(),
                Host::Ipv4(address) => address.is_loopback(),
                Host::Ipv6(address) => address.is_loopback(),
            },
            Self::Range { start, prefix } => {
                start.is_loopback() && *prefix >= if start.is_ipv4() { 8 } else { 128 }
            }
            Self::Wildcard(_) => false,
        }
    }
}

/// As `NO_PROXY` spells it.
impl fmt::Display for Exemption {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Host {
                host,
                port: Some(port),
            } => write!(formatter, "{host}:{port}"),
            Self::Host { host, .. } => formatter.pad(host.to_string().trim_matches(['[', ']'])),
            Self::Range { start, prefix } => write!(formatter, "{start}/{prefix}"),
            Self::Wildcard(pattern) => formatter.pad(pattern),
        }
    }
}

fn width(address: IpAddr) -> u32 {
    if address.is_ipv4() { 32 } else { 128 }
}

fn share_prefix(left: IpAddr, right: IpAddr, prefix: u32) -> bool {
    let shared = match (left, right) {
        (IpAddr::V4(left), IpAddr::V4(right)) => (left.to_bits() ^ right.to_bits()).leading_zeros(),
        (IpAddr::V6(left), IpAddr::V6(right)) => (left.to_bits() ^ right.to_bits()).leading_zeros(),
        _ => return false,
    };
    shared >= prefix
}
