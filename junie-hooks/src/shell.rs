//! The hook command, as Junie's shell will read it.

use crate::error::Error;

/// The shell through which Junie runs a hook.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Shell {
    /// `sh -c`.
    Posix,
    /// `cmd /c`.
    Cmd,
}

impl Shell {
    /// The one of the platform that this program was built for.
    pub const CURRENT: Self = if cfg!(windows) {
        Self::Cmd
    } else {
        Self::Posix
    };

    /// A command line in which each word stays one word of plain text.
    ///
    /// # Errors
    ///
    /// [`Error::Relay`] if a word holds a character that this shell cannot quote.
    pub fn join(self, words: &[&str]) -> Result<String, Error> {
        let quoted: Option<Vec<String>> = words.iter().map(|word| self.quote(word)).collect();
        let line = quoted
            .ok_or(Error::Relay(
                "its path cannot be quoted for the shell; move it to a plainer one",
            ))?
            .join(" ");
        Ok(match self {
            Self::Posix => line,
            // `cmd /c` drops the outer quotes of a line that starts with one.
            Self::Cmd => format!("@{line}"),
        })
    }

    fn quote(self, word: &str) -> Option<String> {
        match self {
            Self::Posix => {
                (!word.contains('\0')).then(|| format!("'{}'", word.replace('\'', r"'\''")))
            }
            Self::Cmd => {
                (!word.contains(['\0', '\r', '\n', '"', '%'])).then(|| format!("\"{word}\""))
            }
        }
    }
}
