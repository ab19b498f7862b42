//! Where one turn's relays reach its gate.

pub(crate) use platform::{Connection, Listener, connect};

#[cfg(unix)]
mod platform {
    use std::fs::Permissions;
    use std::os::unix::fs::{FileTypeExt, PermissionsExt};
    use std::path::Path;
    use std::{env, io};

    use tempfile::TempDir;
    use tokio::net::{UnixListener, UnixStream};

    /// A socket in a private folder. A socket's path may be only about 100 bytes, so that
    /// folder is a temporary one and not the session's.
    pub(crate) struct Listener {
        socket: UnixListener,
        pub(crate) address: String,
        folder: TempDir,
    }

    impl Listener {
        pub(crate) fn bind() -> io::Result<Self> {
            Self::bind_in(&env::temp_dir()).or_else(|_| Self::bind_in(Path::new("/tmp")))
        }

        fn bind_in(parent: &Path) -> io::Result<Self> {
            let folder = tempfile::Builder::new()
                .prefix("junie-gate-")
                .permissions(Permissions::from_mode(0o700))
                .tempdir_in(parent)?;
            let path = folder.path().join("socket");
            let address = path
                .to_str()
                .ok_or(io::ErrorKind::InvalidFilename)?
                .to_owned();
            Ok(Self {
                socket: UnixListener::bind(&path)?,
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
        Connection::connect(address)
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
        pub(crate) fn bind() -> io::Result<Self> {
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
