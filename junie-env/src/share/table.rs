//! The one table of shares.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::error::Error;

/// Declares [`Share`] with its names, programs and project files, so that none of them can be left out.
macro_rules! shares {
    ($(#[doc = $doc:literal] $variant:ident $name:literal $programs:expr, $files:expr;)+) => {
        /// A tool whose settings, toolchains and download caches a session may use.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(!try_from))]
        #[serde(try_from = "String")]
        #[non_exhaustive]
        pub enum Share {
            $(#[doc = $doc] #[serde(rename = $name)] $variant,)+
        }

        impl Share {
            /// Every share.
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            const UNKNOWN: &str = concat!("no such share; choose from:" $(, " ", $name)+);

            /// The word that turns it on.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)+
                }
            }

            /// The tool's programs. It counts as installed if any of them is.
            pub(super) fn programs(self) -> &'static [&'static str] {
                match self {
                    $(Self::$variant => &$programs,)+
                }
            }

            /// Any of these marks a folder as a project of the tool's.
            pub(super) fn project_files(self) -> &'static [&'static str] {
                match self {
                    $(Self::$variant => &$files,)+
                }
            }
        }
    };
}

shares! {
    /// Git's identity, settings and global ignores.
    Git "git" ["git"], [".git"];
    /// npm's settings and cache, and the installed versions of Node.js.
    Npm "npm" ["npm", "pnpm", "yarn"], ["package.json"];
    /// Cargo's settings and downloads, and rustup's toolchains.
    Cargo "cargo" ["cargo"], ["Cargo.toml"];
    /// Maven's settings and local repository, and the JDK.
    Maven "maven" ["mvn"], ["pom.xml"];
    /// Gradle's properties, init scripts and downloads, and the JDK.
    Gradle "gradle" ["gradle"],
        ["build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"];
    /// Go's settings and module cache.
    Go "go" ["go"], ["go.mod", "go.work"];
    /// The settings and caches of pip and uv, and the installed versions of Python.
    Python "python" ["python3", "python", "uv"],
        ["pyproject.toml", "requirements.txt", "setup.py", "Pipfile"];
}

impl FromStr for Share {
    type Err = Error;

    /// Takes a name in any case.
    fn from_str(name: &str) -> Result<Self, Error> {
        let is_named = |share: &Self| share.name().eq_ignore_ascii_case(name.trim());
        let share = Self::ALL.iter().copied().find(is_named);
        share.ok_or(Error::SettingInvalid(Self::UNKNOWN))
    }
}

impl TryFrom<String> for Share {
    type Error = Error;

    fn try_from(name: String) -> Result<Self, Error> {
        name.parse()
    }
}

impl fmt::Display for Share {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}
