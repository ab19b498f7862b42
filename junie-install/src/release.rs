//! JetBrains' release archives.

use std::env::consts::{ARCH, OS};
use std::time::Duration;

use crate::Error;

pub(crate) const PINNED_BUILD: &str = "2651.4";
pub(crate) const DEFAULT_ADDRESS: &str = "https://github.com/JetBrains/junie/releases/download";

#[rustfmt::skip]
const ARCHIVES: [(&str, u64, &str); 6] = [
    ("linux-aarch64", 272_480_553, "2ceb517c1c930b9ff31504effc65aeeca4f59617341a851a047320fc3e03a019"),
    ("linux-amd64", 273_085_788, "cc70873dd3d6d0dc5394f3e73f12179c2e2b801cdcfe57582dd7fe608092fe15"),
    ("macos-aarch64", 269_633_904, "aec28070e7032b9f3e20af26cabe96d88a411cc07daa03d2845c5af40b5f4e0a"),
    ("macos-amd64", 270_771_080, "b10c372fcb187674815f2a148e4c2ae73b872223b8330fdaf571c6c905552946"),
    ("windows-aarch64", 301_779_621, "8decdb037f9fa05fef74f2246bf0349d4ae65f8eb5f07b97622d205ae10bc3b0"),
    ("windows-amd64", 267_685_327, "e63a42128d8ce234b9493e9800c877aa155d753e49ded7e0079e804cab22e893"),
];

/// One archive.
#[derive(Clone, Debug)]
pub struct Release {
    /// The file's name without `.zip`.
    pub name: String,
    /// Its size in bytes.
    pub size: u64,
    /// Its digest in lower-case hex.
    pub sha256: String,
}

impl Release {
    /// For the values of `std::env::consts::{OS, ARCH}`.
    pub fn pinned(os: &str, arch: &str) -> Option<Self> {
        let wanted = format!("{os}-{}", if arch == "x86_64" { "amd64" } else { arch });
        let (platform, size, sha256) = ARCHIVES
            .into_iter()
            .find(|(platform, ..)| *platform == wanted)?;
        Some(Self {
            name: format!("junie-release-{PINNED_BUILD}-{platform}"),
            size,
            sha256: sha256.to_owned(),
        })
    }
}

/// Which build's archive to install.
#[derive(Debug, PartialEq)]
pub(crate) enum Build {
    Pinned,
    /// One for which the user gave the digest, in lower-case hex.
    Checked {
        number: String,
        sha256: String,
    },
}

/// What to fetch for this platform, and where to keep it.
pub(crate) struct Archive {
    /// The file's name without `.zip`.
    pub(crate) name: String,
    pub(crate) folder: String,
    pub(crate) size: Option<u64>,
    pub(crate) sha256: String,
}

impl Build {
    pub(crate) fn number(&self) -> &str {
        match self {
            Self::Pinned => PINNED_BUILD,
            Self::Checked { number, .. } => number,
        }
    }

    /// `pin` is this platform's archive of the pinned build.
    pub(crate) fn archive(&self, pin: Option<&Release>) -> Result<Archive, Error> {
        let pin = pin.ok_or_else(|| {
            Error::NotFound(format!(
                "JetBrains has no Junie for {OS} on {ARCH}; set `cli.path` to one that runs here"
            ))
        })?;
        Ok(match self {
            Self::Checked { number, sha256 } if number != PINNED_BUILD || *sha256 != pin.sha256 => {
                let name = pin.name.replace(PINNED_BUILD, number);
                Archive {
                    // An install is found again only by the digest that it was checked against.
                    // Half of it is enough, and Windows limits a path's length.
                    folder: format!("{name}-{}", &sha256[..sha256.len() / 2]),
                    name,
                    size: None,
                    sha256: sha256.clone(),
                }
            }
            _ => Archive {
                name: pin.name.clone(),
                folder: pin.name.clone(),
                size: Some(pin.size),
                sha256: pin.sha256.clone(),
            },
        })
    }
}

/// How long to wait.
#[derive(Clone, Copy, Debug)]
pub struct Patience {
    /// For the next byte of a download.
    pub stall: Duration,
    /// Before the second attempt. It doubles for each further one.
    pub retry_pause: Duration,
    /// For the answer to `--version`, which starts a JVM.
    pub probe: Duration,
}

impl Default for Patience {
    fn default() -> Self {
        Self {
            stall: Duration::from_secs(60),
            retry_pause: Duration::from_millis(500),
            probe: Duration::from_secs(60),
        }
    }
}
