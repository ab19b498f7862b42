//! What a confined program may reach. Nothing here does I/O.

use std::net::IpAddr;
use std::path::PathBuf;

use crate::address::is_public;
use crate::{Destination, HostRule};

/// The hosts and Unix sockets that are open. It starts with none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Rules {
    pub(crate) hosts: Vec<HostRule>,
    pub(crate) sockets: Vec<PathBuf>,
}

/// How far the rules open a destination, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Permit {
    /// Only a pattern covers it. Whoever owns a name below the pattern can point it anywhere, so
    /// it may only lead to the internet.
    PublicOnly,
    /// A rule names it, so it may lead anywhere.
    Anywhere,
}

impl Permit {
    /// Whether the destination may lead to `address`.
    pub fn admits(self, address: IpAddr) -> bool {
        self == Self::Anywhere || is_public(address)
    }
}

impl Rules {
    /// Rules that open nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Opens hosts.
    pub fn hosts(mut self, hosts: impl IntoIterator<Item = HostRule>) -> Self {
        self.hosts.extend(hosts);
        self
    }

    /// Opens Unix sockets, by their absolute paths. They need not exist yet. Links in them are
    /// followed once, when the fence starts.
    pub fn sockets(mut self, paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        self.sockets.extend(paths.into_iter().map(Into::into));
        self
    }

    /// `None` if `destination` is closed.
    pub fn permit(&self, destination: &Destination) -> Option<Permit> {
        let permit = |rule: &HostRule| match rule.is_pattern() {
            true => Permit::PublicOnly,
            false => Permit::Anywhere,
        };
        let covering = self.hosts.iter().filter(|rule| rule.covers(destination));
        covering.map(permit).max()
    }
}
