//! The pinned build, as JetBrains published it.

use std::time::Duration;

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
