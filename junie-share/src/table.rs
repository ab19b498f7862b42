//! The one table of shares.

/// Declares [`Share`] with its names, programs and project files, so that none of them can be left out.
macro_rules! shares {
    ($(#[doc = $doc:literal] $variant:ident $name:literal $programs:expr, $files:expr;)+) => {
        junie_words::words! {
            /// A tool whose settings, toolchains and download caches a session may use.
            #[derive(PartialOrd, Ord)]
            #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
            Share, "share", junie_codes::CONFIG_INVALID {
                $(#[doc = $doc] $variant = $name,)+
            }
        }

        impl Share {
            /// The tool's programs. It counts as installed if any of them is.
            pub(crate) fn programs(self) -> &'static [&'static str] {
                match self {
                    $(Self::$variant => &$programs,)+
                }
            }

            /// Any of these marks a folder as a project of the tool's.
            pub(crate) fn project_files(self) -> &'static [&'static str] {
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
        ["pyproject.toml", "requirements.txt", "setup.py", "setup.cfg", "tox.ini", "Pipfile"];
}
