use std::path::PathBuf;

/// Why a file is not trusted. The caller adds what to do about it.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The file, or a link on the way to it, lies in a writable folder.
    #[error(
        "{what} {} {} {}, where a sandboxed Junie can write, so it is not trusted",
        path.display(), if step == path { "lies in" } else { "leads through a link into" }, folder.display()
    )]
    Writable {
        /// What the file is for, such as `the config`.
        what: String,
        /// The file, by its whole path.
        path: PathBuf,
        /// The link or the file that the agent can replace.
        step: PathBuf,
        /// The writable folder around `step`.
        folder: PathBuf,
    },
    /// A link in a writable folder leads to something that the agent may not read.
    #[error(
        "{} is a link that Junie could have made, and it leads to {}, which the sandbox hides",
        link.display(), target.display()
    )]
    LinkToHidden {
        /// Where the link is.
        link: PathBuf,
        /// Where the whole path ends.
        target: PathBuf,
    },
}

impl Error {
    /// The stable code to branch on.
    pub fn code(&self) -> &'static str {
        junie_codes::SANDBOX_UNAVAILABLE
    }
}
