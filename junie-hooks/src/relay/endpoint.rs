//! Where one turn's relays reach its gate.

pub(crate) use platform::{Connection, Listener, connect};

/// The name of the socket in its folder.
pub(crate) const SOCKET: &str = "socket";

#[cfg(unix)]
mod platform {
    use std::fs::{self, Permissions};
    use std::os::unix::fs::{FileTypeExt, PermissionsExt};
    use std::path::Path;
    use std::{env, io};

    use tempfile::TempDir;
    use tokio::net::{UnixListener, UnixStream};

    use super::SOCKET;

    /// A socket in a private folder.
    pub(crate) struct Listener {
        socket: UnixListener,
        pub(crate) address: String,
        folder: TempDir,
    }

    impl Listener {
        pub(crate) fn bind(folder: Option<&Path>) -> io::Result<Self> {
            let mut private = tempfile::Builder::new();
            private
                .prefix("junie-gate-")
                .permissions(Permissions::from_mode(0o700));
            let in_folder = || {
                let (parent, name) = folder.and_then(|it| it.parent().zip(it.file_name()))?;
                // A turn that was killed may have left it.
                let _ = fs::remove_dir_all(parent.join(name));
                let folder = private
                    .clone()
                    .prefix(name)
                    .rand_bytes(0)
                    .tempdir_in(parent);
                folder.and_then(Self::bind_in).ok()
            };
            in_folder().map_or_else(|| Self::bind_in(private.tempdir()?), Ok)
        }

        fn bind_in(folder: TempDir) -> io::Result<Self> {
            let path = folder.path().join(SOCKET);
            let address = path
                .to_str()
                .ok_or(io::ErrorKind::InvalidFilename)?
                .to_owned();
            Ok(Self {
                socket: UnixListener::bind(&path).or_else(|_| bind_by_short_path(folder.path()))?,
                address,
                folder,
            })
        }

        pub(crate) fn folder(&self) -> Option<&Path> {
            Some(self.folder.path())
        }

        /// Whether a relay can still find the socket.
        pub(crate) fn is_in_place(&self) -> bool {
            let file = Path::new(&self.address).symlink_metadata();
            file.is_ok_and(|file| file.file_type().is_socket())
        }

        pub(crate) async fn accept(&mut self) -> io::Result<UnixStream> {
            Ok(self.socket.accept().await?.0)
        }
    }

    /// The relay's end.
    pub(crate) type Connection = std::os::unix::net::UnixStream;

    pub(crate) fn connect(address: &Path) -> io::Result<Connection> {
        // A socket's path may be only about 100 bytes. The relay has no other use for its folder.
        Connection::connect(address).or_else(|_| {
            env::set_current_dir(address.parent().unwrap_or(address))?;
            Connection::connect(SOCKET)
        })
    }

    /// The gate shares its process with a host, so it must not change the working folder.
    #[cfg(target_os = "linux")]
    fn bind_by_short_path(folder: &Path) -> io::Result<UnixListener> {
        use std::os::fd::AsRawFd;

        let folder = fs::File::open(folder)?;
        UnixListener::bind(format!("/proc/self/fd/{}/{SOCKET}", folder.as_raw_fd()))
    }

    #[cfg(not(target_os = "linux"))]
    fn bind_by_short_path(folder: &Path) -> io::Result<UnixListener> {
        let short = tempfile::tempdir_in("/tmp")?;
        let link = short.path().join("gate");
        std::os::unix::fs::symlink(folder, &link)?;
        UnixListener::bind(link.join(SOCKET))
    }
}

#[cfg(windows)]
mod platform {
    use std::fs::File;
    use std::hash::{BuildHasher, RandomState};
    use std::path::Path;
    use std::time::Duration;
    use std::{io, mem, thread};

    use tokio::net::windows::named_pipe::{NamedPipeServer, ServerOptions};

    const ERROR_PIPE_BUSY: i32 = 231;

    /// A named pipe. By default only its owner and administrators can write to one.
    pub(crate) struct Listener {
        waiting: NamedPipeServer,
        pub(crate) address: String,
    }

    impl Listener {
        pub(crate) fn bind(_folder: Option<&Path>) -> io::Result<Self> {
            let address = format!(
                r"\\.\pipe\junie-gate-{:016x}",
                RandomState::new().hash_one(std::process::id())
            );
            Ok(Self {
                waiting: ServerOptions::new()
                    .first_pipe_instance(true)
                    .create(&address)?,
                address,
            })
        }

        pub(crate) fn folder(&self) -> Option<&Path> {
            None
        }

        /// A pipe cannot be deleted.
        pub(crate) fn is_in_place(&self) -> bool {
            true
        }

        pub(crate) async fn accept(&mut self) -> io::Result<NamedPipeServer> {
            let connected = self.waiting.connect().await;
            let pipe = mem::replace(
                &mut self.waiting,
                ServerOptions::new().create(&self.address)?,
            );
            connected.map(|()| pipe)
        }
    }

    /// The relay's end.
    pub(crate) type Connection = File;

    /// The relay's own deadline ends the waiting.
    pub(crate) fn connect(address: &Path) -> io::Result<Connection> {
        loop {
            match File::options().read(true).write(true).open(address) {
                Err(error) if error.raw_os_error() == Some(ERROR_PIPE_BUSY) => {
                    thread::sleep(Duration::from_millis(2))
                }
                other => return other,
            }
        }
    }
}
