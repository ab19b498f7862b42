//! What the owner of a fence hears from it.

use std::net::SocketAddr;
use std::path::PathBuf;

use crate::Destination;

/// Hears what a fence does, and can open a host that the rules leave closed.
///
/// Its methods run on the fence's own threads. Each is called at most once for the same target.
pub trait Watcher: Send + Sync {
    /// Something was closed to a confined program. It must not block.
    fn denied(&self, denial: &Denial);

    /// Whether to open `destination` for as long as the fence stands. It may block while a person
    /// decides; only the connections to that destination wait.
    fn ask(&self, destination: &Destination) -> bool {
        let _ = destination;
        false
    }

    /// A program went through the proxy to `destination`, which is open.
    fn reached(&self, destination: &Destination) {
        let _ = destination;
    }
}

/// Something that a confined program could not reach.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Denial {
    /// A host that no rule opens, or another program's port on this machine.
    Host(Destination),
    /// A name that a pattern opens, but that leads to a loopback, link-local or private address.
    PrivateAddress(Destination),
    /// Another machine, by a connection that did not go through the proxy.
    Direct(SocketAddr),
    /// A name server. The program tried to resolve a name itself, and did not leave it to the proxy.
    NameLookup,
    /// A UDP port that is not one of the confined programs' own.
    Datagram(SocketAddr),
    /// Another program's Unix socket.
    Socket(PathBuf),
    /// Another program's Unix socket that has a name and no file.
    AbstractSocket(String),
}

impl Denial {
    /// What was closed, in a few words. A confined program chose them, so treat them as untrusted.
    pub fn target(&self) -> String {
        match self {
            Self::Host(destination) | Self::PrivateAddress(destination) => destination.to_string(),
            Self::Direct(address) => address.to_string(),
            Self::NameLookup => "DNS".to_owned(),
            Self::Datagram(address) => format!("{address} (UDP)"),
            Self::Socket(path) => path.display().to_string(),
            Self::AbstractSocket(name) => format!("@{name}"),
        }
    }

    pub(crate) fn key(&self) -> String {
        match self {
            Self::Host(destination) | Self::PrivateAddress(destination) => destination.key(),
            _ => self.target(),
        }
    }
}
