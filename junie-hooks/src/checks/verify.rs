//! `--verify`: a shell line that must pass.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use junie_process::{Cause, Child, Command, Exit, Launcher, Output};
use junie_scrub::Scrub;

use crate::error::Error;
use crate::redactor::Redactor;
use crate::wire::LONGEST_WAIT;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10 * 60);
const GRACE: Duration = Duration::from_secs(1);
/// From the time limit to the end of a command that ignores every signal but the last.
const LONGEST_STOP: Duration = Duration::from_secs(10);
const REPORTED_BYTES: usize = 8 << 10;
/// More than is reported, so that a host's scrubber sees what stands before it.
const KEPT_BYTES: usize = 8 * REPORTED_BYTES;

/// A shell line that must exit with 0 before a turn counts.
#[derive(Clone)]
#[must_use]
pub struct Verify {
    line: String,
    project: PathBuf,
    launcher: Arc<dyn Launcher>,
    timeout: Duration,
}

impl Verify {
    /// Runs `line` in `project`, through `sh`, or `cmd` on Windows.
    ///
    /// It runs code that Junie wrote. Its environment starts empty: `launcher` adds the variables,
    /// without keys, and the sandbox.
    pub fn new(
        line: impl Into<String>,
        project: impl Into<PathBuf>,
        launcher: Arc<dyn Launcher>,
    ) -> Self {
        Self {
            line: line.into(),
            project: project.into(),
            launcher,
            timeout: DEFAULT_TIMEOUT,
        }
    }

    /// Fails a run that takes longer: 10 minutes unless set, and a week at most.
    pub fn timeout(mut self, timeout: impl Into<Option<Duration>>) -> Self {
        self.timeout = timeout.into().unwrap_or(DEFAULT_TIMEOUT).min(LONGEST_WAIT);
        self
    }

    pub(super) fn line(&self) -> &str {
        &self.line
    }

    pub(super) fn longest_run(&self) -> Duration {
        self.timeout + LONGEST_STOP
    }

    pub(super) async fn run(&self, redactor: &Redactor) -> Result<(), Error> {
        let command = shell(&self.line)
            .current_dir(&self.project)
            .timeout(self.timeout)
            .grace(GRACE);
        let child = self
            .launcher
            .launch(command)
            .map_err(|error| Error::VerifyFailed {
                report: format!("did not run: {}", redactor.scrub(&error.to_string())),
                source: Some(error),
            })?;
        let (exit, output) = end_of_output(child, redactor).await;
        if exit.success() {
            return Ok(());
        }
        let ending = match (exit.cause, exit.code) {
            (Cause::TimedOut, _) => format!(
                "ran past its time limit of {} s (`limits.verifyTimeout`)",
                self.timeout.as_secs_f32()
            ),
            (_, Some(code)) => format!("failed with status {code}"),
            (_, None) => "was ended by a signal".to_owned(),
        };
        let report = match output.as_str() {
            "" => format!("{ending}, and printed nothing"),
            output => format!("{ending}:\n{output}"),
        };
        Err(Error::VerifyFailed {
            report,
            source: None,
        })
    }
}

fn shell(line: &str) -> Command {
    let shell = if cfg!(windows) {
        // `/d` skips the user's AutoRun commands, which may change the folder.
        Command::new("cmd").args(["/d", "/s", "/c"])
    } else {
        Command::new("/bin/sh").args(["-c"])
    };
    shell.shell_line(line).stderr_to_stdout()
}

/// Keys go before anything is cut, since half a key would not be found.
async fn end_of_output(mut child: Child, redactor: &Redactor) -> (Exit, String) {
    let (mut scrubber, mut kept) = (redactor.secrets.stream(), Vec::new());
    let exit = loop {
        match child.next_output().await {
            Output::Stdout(chunk) => scrubber.push(&chunk, &mut kept),
            Output::Exited(exit) => break exit,
        }
        kept.drain(..kept.len().saturating_sub(KEPT_BYTES));
    };
    scrubber.finish(&mut kept);

    let text = String::from_utf8_lossy(&kept);
    let text = redactor.scrub(text.trim());
    let start = text.ceil_char_boundary(text.len().saturating_sub(REPORTED_BYTES));
    let mark = if start > 0 { "…" } else { "" };
    (exit, format!("{mark}{}", &text[start..]))
}

// It leaves out the line, which may hold a token.
impl fmt::Debug for Verify {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Verify")
            .field("timeout", &self.timeout)
            .finish_non_exhaustive()
    }
}
