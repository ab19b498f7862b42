//! Which sockets belong to the confined programs.

use std::collections::HashSet;
use std::io;
use std::net::SocketAddr;
use std::sync::Mutex;

use socket2::Socket;

use super::socket_table::{self, Transport, UnixSocket};
use super::sockets::inode_of;
use crate::judge::{Owner, locked};

#[derive(Default)]
pub(crate) struct Insiders {
    inodes: Mutex<HashSet<u64>>,
    /// Where the connections come from that are on their way to the proxy.
    clients: Mutex<HashSet<SocketAddr>>,
}

impl Insiders {
    pub(super) fn add(&self, socket: &Socket) -> io::Result<()> {
        self.add_inode(inode_of(socket)?);
        Ok(())
    }

    pub(super) fn add_inode(&self, inode: u64) {
        locked(&self.inodes).insert(inode);
    }

    pub(super) fn expect_client(&self, address: SocketAddr) {
        locked(&self.clients).insert(address);
    }

    /// Whether the proxy is to serve a connection from `address`. It is true only once.
    pub(crate) fn take_client(&self, address: SocketAddr) -> bool {
        locked(&self.clients).remove(&address)
    }

    pub(crate) fn tcp_owner(&self, address: SocketAddr) -> io::Result<Owner> {
        self.ip_owner(Transport::Tcp, address)
    }

    /// It asks the kernel each time, since a port that was an insider's may have changed hands.
    pub(super) fn ip_owner(&self, transport: Transport, address: SocketAddr) -> io::Result<Owner> {
        let sockets = socket_table::ip_sockets(transport, address.port())?;
        let fits = sockets.iter().map(|socket| socket.fit(address.ip()));
        let best = fits.max().flatten();
        let receivers = sockets
            .iter()
            .filter(|socket| best.is_some() && socket.fit(address.ip()) == best);
        Ok(self.owner(receivers.map(|socket| socket.inode)))
    }

    pub(super) fn unix_owner(&self, is_it: impl Fn(&UnixSocket) -> bool) -> io::Result<Owner> {
        let sockets = socket_table::unix_sockets()?.into_iter().filter(is_it);
        Ok(self.owner(sockets.map(|socket| socket.inode)))
    }

    fn owner(&self, receivers: impl Iterator<Item = u64>) -> Owner {
        let (inodes, mut receivers) = (locked(&self.inodes), receivers.peekable());
        if receivers.peek().is_none() {
            Owner::Nobody
        } else if receivers.all(|inode| inodes.contains(&inode)) {
            Owner::Insider
        } else {
            Owner::Outsider
        }
    }
}
