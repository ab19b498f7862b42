//! Asks the kernel which sockets are waiting at an address, by `sock_diag(7)`.

use std::io::{self, Read};
use std::net::{IpAddr, SocketAddr};

use socket2::{Domain, Socket, Type};

const SOCK_DIAG_BY_FAMILY: u16 = 20;
const HEADER_BYTES: usize = 16;
/// The kernel never sends more at once.
const REPLY_BYTES: usize = 32 * 1024;

const LISTENING: u8 = 10;
const ANY_STATE: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Transport {
    Tcp,
    Udp,
}

/// A bound UDP socket, or a TCP socket that listens.
pub(super) struct IpSocket {
    pub(super) inode: u64,
    local: SocketAddr,
    is_v6_only: bool,
}

impl IpSocket {
    /// How closely it matches `address`, or `None` if it does not. The closest gets the traffic.
    pub(super) fn fit(&self, address: IpAddr) -> Option<u8> {
        match self.local.ip().to_canonical() {
            own if own == address => Some(2),
            own if !own.is_unspecified() => None,
            own if own.is_ipv4() == address.is_ipv4() => Some(1),
            own => (own.is_ipv6() && !self.is_v6_only).then_some(1),
        }
    }
}

pub(super) fn ip_sockets(transport: Transport, port: u16) -> io::Result<Vec<IpSocket>> {
    let (protocol, states) = match transport {
        Transport::Tcp => (libc::IPPROTO_TCP, 1 << LISTENING),
        Transport::Udp => (libc::IPPROTO_UDP, ANY_STATE),
    };
    let mut sockets = Vec::new();
    for family in [libc::AF_INET, libc::AF_INET6] {
        // `struct inet_diag_req_v2`
        let mut request = [0; 56];
        request[..2].copy_from_slice(&[family as u8, protocol as u8]);
        request[4..8].copy_from_slice(&states.to_ne_bytes());
        request[8..10].copy_from_slice(&port.to_be_bytes());
        sockets.extend(dump(&request, parse_ip_socket)?);
    }
    sockets.retain(|socket| socket.local.port() == port);
    Ok(sockets)
}

/// `struct inet_diag_msg`
fn parse_ip_socket(message: &[u8]) -> Option<IpSocket> {
    const V6_ONLY: u16 = 11;
    let address = match i32::from(*message.first()?) {
        libc::AF_INET => IpAddr::from(field::<4>(message, 8)?),
        _ => IpAddr::from(field::<16>(message, 8)?),
    };
    Some(IpSocket {
        inode: u32::from_ne_bytes(field(message, 68)?).into(),
        local: SocketAddr::new(address, u16::from_be_bytes(field(message, 4)?)),
        is_v6_only: attribute(message.get(72..)?, V6_ONLY) == Some(&[1]),
    })
}

/// A Unix socket that listens, or one for datagrams that is bound.
pub(super) struct UnixSocket {
    pub(super) inode: u64,
    /// An abstract name starts with a zero byte.
    pub(super) name: Vec<u8>,
    pub(super) file: Option<FileId>,
}

/// A file as the kernel names it here, which is not quite as `stat` does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct FileId {
    /// The major and minor number of the file system.
    pub(super) device: (u32, u32),
    /// The low half of the inode's number.
    pub(super) inode: u32,
}

pub(super) fn unix_sockets() -> io::Result<Vec<UnixSocket>> {
    const SHOW_NAME_AND_FILE: u32 = 1 | 2;
    // `struct unix_diag_req`
    let mut request = [0; 24];
    request[0] = libc::AF_UNIX as u8;
    request[4..8].copy_from_slice(&ANY_STATE.to_ne_bytes());
    request[12..16].copy_from_slice(&SHOW_NAME_AND_FILE.to_ne_bytes());
    dump(&request, parse_unix_socket)
}

/// `struct unix_diag_msg`
fn parse_unix_socket(message: &[u8]) -> Option<UnixSocket> {
    const NAME: u16 = 0;
    const FILE: u16 = 1;
    let [_, kind, state] = field(message, 0)?;
    // An accepted connection has its listener's name.
    if state != LISTENING && i32::from(kind) != libc::SOCK_DGRAM {
        return None;
    }
    let attributes = message.get(16..)?;
    let file = attribute(attributes, FILE).and_then(|file| {
        let device = u32::from_ne_bytes(field(file, 4)?);
        Some(FileId {
            device: (device >> 20, device & 0xf_ffff),
            inode: u32::from_ne_bytes(field(file, 0)?),
        })
    });
    Some(UnixSocket {
        inode: u32::from_ne_bytes(field(message, 4)?).into(),
        name: attribute(attributes, NAME)?.to_vec(),
        file,
    })
}

fn dump<T>(request: &[u8], parse: fn(&[u8]) -> Option<T>) -> io::Result<Vec<T>> {
    let (domain, protocol) = (Domain::from(libc::AF_NETLINK), libc::NETLINK_SOCK_DIAG);
    let mut kernel = Socket::new(domain, Type::DGRAM, Some(protocol.into()))?;
    // `struct nlmsghdr`
    let length = ((HEADER_BYTES + request.len()) as u32).to_ne_bytes();
    let kind = SOCK_DIAG_BY_FAMILY.to_ne_bytes();
    let flags = ((libc::NLM_F_REQUEST | libc::NLM_F_DUMP) as u16).to_ne_bytes();
    kernel.send(&[&length[..], &kind, &flags, &[0; 8], request].concat())?;

    let mut found = Vec::new();
    let mut reply = vec![0; REPLY_BYTES];
    loop {
        let length = kernel.read(&mut reply)?;
        let mut rest = &reply[..length];
        while let Some((kind, body, after)) = split_message(rest) {
            if kind != SOCK_DIAG_BY_FAMILY {
                // The last message holds a status.
                return match field(body, 0).map_or(0, i32::from_ne_bytes) {
                    0 => Ok(found),
                    status => Err(io::Error::from_raw_os_error(-status)),
                };
            }
            found.extend(parse(body));
            rest = after;
        }
    }
}

/// The first message's kind and body, and what follows it.
fn split_message(bytes: &[u8]) -> Option<(u16, &[u8], &[u8])> {
    let length = u32::from_ne_bytes(field(bytes, 0)?) as usize;
    let kind = u16::from_ne_bytes(field(bytes, 4)?);
    let after = bytes.get(length.next_multiple_of(4)..).unwrap_or_default();
    Some((kind, bytes.get(HEADER_BYTES..length)?, after))
}

fn attribute(mut attributes: &[u8], wanted: u16) -> Option<&[u8]> {
    loop {
        let length = usize::from(u16::from_ne_bytes(field(attributes, 0)?));
        let value = attributes.get(4..length)?;
        if u16::from_ne_bytes(field(attributes, 2)?) == wanted {
            return Some(value);
        }
        attributes = attributes.get(length.next_multiple_of(4)..)?;
    }
}

pub(super) fn field<const N: usize>(bytes: &[u8], offset: usize) -> Option<[u8; N]> {
    bytes.get(offset..)?.first_chunk().copied()
}
