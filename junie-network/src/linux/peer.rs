//! The address that a call names: reading it, and deciding whether the caller may reach it.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io;
use std::net::{IpAddr, SocketAddr, UdpSocket};
use std::os::fd::AsRawFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{FileTypeExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use rustix::fs::{AtFlags, StatxFlags, statx};
use rustix::io::Errno;
use socket2::SockAddr;

use super::call::{Call, Memory};
use super::socket_table::{FileId, Transport, field};
use super::state::State;
use crate::Denial;
use crate::address::effective;
use crate::judge::Owner;

const MAX_ADDRESS_BYTES: usize = 128;
const DNS_PORT: u16 = 53;

/// The C library tries these for any program that looks up a user or a name, or writes to the log,
/// and does without them. They stay closed, and nobody is told.
const SYSTEM_SERVICES: [&str; 5] = [
    "/run/nscd",
    "/var/run/nscd",
    "/run/systemd",
    "/var/lib/sss",
    "/dev/log",
];

#[derive(Debug, PartialEq)]
pub(super) enum Peer {
    /// `AF_UNSPEC`
    Nobody,
    Ip(SocketAddr),
    Path(PathBuf),
    /// With its first byte, which is zero.
    Abstract(Vec<u8>),
}

/// An address that has been allowed, in the supervisor's own memory.
pub(super) struct Approved {
    pub(super) address: SockAddr,
    /// The address of a socket's file leads through this, so that the file cannot be swapped.
    _file: Option<File>,
}

impl Peer {
    pub(super) fn read(memory: &Memory, address: u64, length: i32) -> io::Result<Self> {
        match usize::try_from(length) {
            Ok(length @ ..=MAX_ADDRESS_BYTES) => {
                Ok(Self::parse(&memory.read(address, length)?).ok_or(Errno::INVAL)?)
            }
            _ => Err(Errno::INVAL.into()),
        }
    }

    /// Reads a `struct sockaddr`.
    fn parse(bytes: &[u8]) -> Option<Self> {
        let ip = |address: IpAddr| {
            let port = u16::from_be_bytes(field(bytes, 2)?);
            Some(Self::Ip(SocketAddr::new(address, port)))
        };
        match (u16::from_ne_bytes(field(bytes, 0)?).into(), &bytes[2..]) {
            (libc::AF_UNSPEC, _) => Some(Self::Nobody),
            (libc::AF_INET, _) => ip(field::<4>(bytes, 4)?.into()),
            (libc::AF_INET6, _) => ip(field::<16>(bytes, 8)?.into()),
            (libc::AF_UNIX, name @ [0, ..]) => Some(Self::Abstract(name.to_vec())),
            (libc::AF_UNIX, name @ [_, ..]) => {
                let path = name.split(|&byte| byte == 0).next()?;
                Some(Self::Path(OsStr::from_bytes(path).into()))
            }
            _ => None,
        }
    }
}

impl Approved {
    fn plain(address: SockAddr) -> Self {
        Self {
            address,
            _file: None,
        }
    }

    /// It keeps the family in which the program wrote the address, since its socket has that one.
    fn ip(written: SocketAddr) -> Self {
        let address = match (effective(written.ip()), written) {
            (IpAddr::V4(address), SocketAddr::V6(_)) => address.to_ipv6_mapped().into(),
            (address, _) => address,
        };
        Self::plain(SocketAddr::new(address, written.port()).into())
    }
}

pub(super) fn canonical(address: SocketAddr) -> SocketAddr {
    SocketAddr::new(effective(address.ip()), address.port())
}

/// It blocks while the watcher decides.
pub(super) fn approve_tcp(written: SocketAddr, state: &State) -> io::Result<Approved> {
    let address = canonical(written);
    if !is_this_machine(address.ip()) {
        return deny(state, Denial::Direct(address));
    }
    if address == state.proxy || state.judge.rules.permit(&address.into()).is_some() {
        return Ok(Approved::ip(written));
    }
    match state.insiders.tcp_owner(address)? {
        Owner::Insider => Ok(Approved::ip(written)),
        // A test that waits for its server to come up expects this error, and is no denial.
        Owner::Nobody => Err(Errno::CONNREFUSED.into()),
        Owner::Outsider if address == state.decoy => Err(Errno::ACCESS.into()),
        Owner::Outsider if address.port() == DNS_PORT => deny(state, Denial::NameLookup),
        Owner::Outsider => match state.judge.permit(&address.into()) {
            Some(_) => Ok(Approved::ip(written)),
            None => Err(Errno::ACCESS.into()),
        },
    }
}

/// Programs connect a UDP socket merely to learn a route, so `is_sending` says whether a refusal
/// is worth a word.
pub(super) fn approve_udp(
    written: SocketAddr,
    is_sending: bool,
    state: &State,
) -> io::Result<Approved> {
    let address = canonical(written);
    // Even where nobody seems to listen: Docker redirects this port to its own resolver.
    if address.port() == DNS_PORT {
        return deny(state, Denial::NameLookup);
    }
    let is_local = is_this_machine(address.ip());
    // A connected socket is judged again with each datagram.
    if is_local
        && (!is_sending || state.insiders.ip_owner(Transport::Udp, address)? != Owner::Outsider)
    {
        return Ok(Approved::ip(written));
    }
    match is_sending {
        true => deny(state, Denial::Datagram(address)),
        false => Err(Errno::NETUNREACH.into()),
    }
}

/// Java's tools reach their own servers by the machine's name, and so by its outer address.
fn is_this_machine(address: IpAddr) -> bool {
    let is_group = address.is_multicast() || matches!(address, IpAddr::V4(it) if it.is_broadcast());
    address.is_loopback() || (!is_group && UdpSocket::bind((address, 0)).is_ok())
}

pub(super) fn approve_abstract(name: &[u8], state: &State) -> io::Result<Approved> {
    match state.insiders.unix_owner(|socket| socket.name == name)? {
        Owner::Insider => Ok(Approved::plain(SockAddr::unix(OsStr::from_bytes(name))?)),
        Owner::Nobody => Err(Errno::CONNREFUSED.into()),
        Owner::Outsider => {
            let name = name.get(1..).unwrap_or_default().escape_ascii();
            deny(state, Denial::AbstractSocket(name.to_string()))
        }
    }
}

/// A socket is known by its file and not by its path, so no link opens or closes one.
pub(super) fn approve_path(path: &Path, call: &Call, state: &State) -> io::Result<Approved> {
    let mut options = File::options();
    let options = options.read(true).custom_flags(libc::O_PATH);
    let file = options.open(as_the_caller_sees(path, call.thread()))?;
    call.confirm()?;
    if !file.metadata()?.file_type().is_socket() {
        return Err(Errno::CONNREFUSED.into());
    }
    let handle = format!("/proc/self/fd/{}", file.as_raw_fd());
    let real = fs::read_link(&handle)?;
    if !state.judge.rules.sockets.contains(&real) {
        let id = file_id(&file)?;
        match state.insiders.unix_owner(|it| it.file == Some(id))? {
            Owner::Insider => {}
            _ if SYSTEM_SERVICES.iter().any(|it| path.starts_with(it)) => {
                return Err(Errno::ACCESS.into());
            }
            Owner::Nobody if is_stale(&handle) => return Err(Errno::CONNREFUSED.into()),
            _ if path.is_absolute() && !path.starts_with("/proc") => {
                return deny(state, Denial::Socket(path.to_owned()));
            }
            _ => return deny(state, Denial::Socket(real)),
        }
    }
    Ok(Approved {
        address: SockAddr::unix(handle)?,
        _file: Some(file),
    })
}

/// Tells a file that a dead server left from the socket of one in another network namespace, such
/// as the host of a container. Connecting a datagram socket finds that out, and sends nothing.
fn is_stale(path: &str) -> bool {
    let probe = std::os::unix::net::UnixDatagram::unbound().and_then(|it| it.connect(path));
    probe.is_err_and(|error| error.kind() == io::ErrorKind::ConnectionRefused)
}

fn as_the_caller_sees(path: &Path, thread: i32) -> PathBuf {
    let caller = PathBuf::from(format!("/proc/{thread}"));
    let strip = |prefix| path.strip_prefix(prefix).ok();
    if let Some(rest) = strip("/proc/self").or_else(|| strip("/proc/thread-self")) {
        return caller.join(rest);
    }
    match strip("/") {
        Some(rest) => caller.join("root").join(rest),
        None => caller.join("cwd").join(path),
    }
}

/// On Btrfs and OverlayFS, `stat` gives another device than the socket table. The mounts agree.
fn file_id(file: &File) -> io::Result<FileId> {
    let wanted = StatxFlags::INO | StatxFlags::MNT_ID;
    let status = statx(file, "", AtFlags::EMPTY_PATH, wanted)?;
    let mounts = fs::read("/proc/self/mountinfo")?;
    let mount_id = status.stx_mnt_id.to_string();
    let device = String::from_utf8_lossy(&mounts).lines().find_map(|line| {
        let mut fields = line.split(' ');
        fields.next().filter(|id| *id == mount_id)?;
        let (major, minor) = fields.nth(1)?.split_once(':')?;
        Some((major.parse().ok()?, minor.parse().ok()?))
    });
    Ok(FileId {
        device: device.unwrap_or((status.stx_dev_major, status.stx_dev_minor)),
        inode: status.stx_ino as u32,
    })
}

fn deny(state: &State, denial: Denial) -> io::Result<Approved> {
    state.judge.deny(&denial);
    Err(Errno::ACCESS.into())
}
