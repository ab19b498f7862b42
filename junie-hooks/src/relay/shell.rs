//! The hook command, as Junie's shell will read it.

use junie_process::Command;

use crate::error::Error;

/// The only status that makes Junie stop a tool.
pub(crate) const BLOCK: i32 = 2;

/// The shell through which Junie runs a hook.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

    /// Runs `line` as Junie runs a hook.
    pub fn command(self, line: &str) -> Command {
        let shell = match self {
            Self::Posix => Command::new("/bin/sh").args(["-c"]),
            Self::Cmd => Command::new("cmd").args(["/c"]),
        };
        shell.shell_line(line)
    }

    /// `line`, made to block on any failure, a missing program included. After any other status,
    /// Junie would run the tool.
    pub(crate) fn failing_closed(self, line: &str) -> String {
        match self {
            // A cancel signals Junie's whole group, and a hook that dies of it denies nothing.
            // SIGTERM must still end it, since Junie may abandon a hook that way.
            Self::Posix => format!("trap '' INT; {line} || exit {BLOCK}"),
            // Wine's `cmd` takes `||` and `&&` for `&`. `errorlevel N` means N or more, and the
            // status of a crash is negative.
            Self::Cmd => {
                format!("{line} & (if errorlevel 0 if not errorlevel 1 exit 0) & exit {BLOCK}")
            }
        }
    }

    /// `line`, made to save a process where the shell can become the program.
    pub(crate) fn in_place_of_shell(self, line: String) -> String {
        match self {
            Self::Posix => format!("exec {line}"),
            Self::Cmd => line,
        }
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

#[cfg(test)]
mod tests {
    use junie_fixtures::Helper;

    use super::*;

    #[tokio::test]
    async fn a_hook_blocks_unless_its_program_succeeds() {
        const ACCESS_VIOLATION: i32 = 0xC000_0005_u32.cast_signed();
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("broken.exe"), "").unwrap();
        let file = |name| vec![folder.path().join(name).display().to_string()];
        for (words, status) in [
            (Helper::new().words(), 0),
            (Helper::new().exit(1).words(), BLOCK),
            (Helper::new().exit(ACCESS_VIOLATION).words(), BLOCK),
            (Helper::new().die_by_signal(9).words(), BLOCK),
            (file("broken.exe"), BLOCK),
            (file("missing.exe"), BLOCK),
            (file("missing/relay.exe"), BLOCK),
        ] {
            let words: Vec<&str> = words.iter().map(String::as_str).collect();
            let line = Shell::CURRENT.failing_closed(&Shell::CURRENT.join(&words).unwrap());
            let hook = Shell::CURRENT
                .command(&line)
                .envs(junie_fixtures::basic_vars());
            assert_eq!(
                hook.output().await.unwrap().exit.code,
                Some(status),
                "{line}"
            );
        }
    }
}
