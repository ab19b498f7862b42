use std::io;
use std::path::{Path, PathBuf};

use junie_protocol::CliVersion;

/// Why there is no Junie to run.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The `cli` settings contradict each other or have a value that cannot be used.
    #[error("{0}")]
    SettingInvalid(&'static str),
    /// There is no executable where the settings lead.
    #[error("{0}")]
    NotFound(String),
    /// The managed build is missing, and would be installed by a real run.
    #[error(
        "Junie is not installed yet; run `junie-adapter prepare`, or let the first run install it"
    )]
    NotInstalledYet,
    /// The executable did not report a version.
    #[error("{} did not report a Junie version: {reason}; check that it is the Junie CLI and runs", path.display())]
    Probe {
        /// The executable.
        path: PathBuf,
        /// What it did instead.
        reason: String,
        /// Why it could not be started, if that is the reason.
        #[source]
        cause: Option<Box<junie_process::Error>>,
    },
    /// The executable is of another build.
    #[error(
        "{} is Junie {found}, but only {} is supported; use the managed build (`cli.source: managed`, \
         with no path or version), or set `cli.allowUnverified: true`",
        path.display(), CliVersion::verified_builds()
    )]
    Unsupported {
        /// The executable.
        path: PathBuf,
        /// Its version.
        found: CliVersion,
    },
    /// The archive could not be fetched.
    #[error(
        "Junie could not be downloaded: {0}; check the network, HTTPS_PROXY and `cli.mirror`, or set `cli.path`"
    )]
    Download(String),
    /// What was fetched is not the archive that was asked for.
    #[error(
        "the download is not the expected Junie archive: its {0} differs; nothing was installed, so check `cli.mirror`, any proxy, and that any `cli.sha256` is for this build and platform"
    )]
    Mismatch(&'static str),
    /// The archive cannot be unpacked safely.
    #[error(
        "Junie's archive is refused: {0}; nothing was installed, so set `cli.path` to a Junie of your own"
    )]
    Archive(String),
    /// npm could not be run, or failed.
    #[error(
        "npm could not install Junie: {0}\nCheck `cli.npmPath`, `cli.package` and `cli.version`, or remove them to use the pinned archive"
    )]
    Npm(String),
    /// The install folder could not be used.
    #[error("cannot install into {}: {cause}; check its permissions and free space", path.display())]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// What the OS said.
        #[source]
        cause: io::Error,
    },
    /// A sandboxed Junie could have written what would be run, or the folder of installs.
    #[error("{0}; keep it outside that folder, or set `sandbox.mode: off`")]
    Untrusted(#[from] junie_trust::Error),
    /// The install folder is unknown.
    #[error(transparent)]
    Env(#[from] junie_env::Error),
    /// The settings ask for npm, on Windows.
    #[error(
        "Junie's npm package installs nothing on Windows; give `cli.version` with the archive's `cli.sha256`, \
         or remove `cli.version`, `cli.package`, `cli.npmPath` and `cli.installer` to get the pinned build"
    )]
    NpmOnWindows,
}

impl Error {
    /// The stable code to branch on.
    pub fn code(&self) -> &'static str {
        match self {
            Self::SettingInvalid(_) => junie_codes::CONFIG_INVALID,
            Self::NotFound(_) | Self::NotInstalledYet => junie_codes::CLI_NOT_FOUND,
            Self::Probe { .. } => junie_codes::CLI_PROBE_FAILED,
            Self::Unsupported { .. } => junie_codes::CLI_VERSION_UNSUPPORTED,
            Self::Download(_) => junie_codes::DOWNLOAD_FAILED,
            Self::Mismatch(_) => junie_codes::DOWNLOAD_MISMATCH,
            Self::Archive(_) => junie_codes::ARCHIVE_INVALID,
            Self::Npm(_) | Self::NpmOnWindows => junie_codes::NPM_FAILED,
            Self::Io { .. } => junie_codes::INSTALL_IO,
            Self::Untrusted(error) => error.code(),
            Self::Env(error) => error.code(),
        }
    }

    pub(crate) fn io(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Io {
            path: path.to_owned(),
            cause,
        }
    }
}
