//! `--verify`: a shell command that must pass.

use std::fmt;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use async_trait::async_trait;
use junie_process::{Cause, Child, Command, Exit, Launcher, Output};
use junie_scrub::{KnownSecrets, Scrub};
use secrecy::{ExposeSecret, SecretString};
use serde_json::Value;

use crate::check::{Check, Work};
use crate::error::Failure;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10 * 60);
const LONGEST_TIMEOUT: Duration = Duration::from_secs(7 * 24 * 60 * 60);
const GRACE: Duration = Duration::from_secs(1);
/// From the time limit to the end of a command that ignores every signal but the last.
const LONGEST_STOP: Duration = Duration::from_secs(10);
const REPORTED_BYTES: usize = 8 << 10;
/// More than is reported, so that a scrubber sees what stands before it.
const KEPT_BYTES: usize = 8 * REPORTED_BYTES;
const MAX_NAME_BYTES: usize = 60;

/// Junie itself goes back to work no more often.
const MAX_RETRIES: u32 = 8;
/// What a shell exits with when it cannot run a program, or cannot find it. 9009 is `cmd`'s.
const CANNOT_RUN: &[i32] = if cfg!(windows) {
    &[126, 127, 9009]
} else {
    &[126, 127]
};

/// A shell command that must exit with 0. It runs again only if it failed or a tool has run since.
#[must_use]
pub struct Verify {
    script: String,
    project: PathBuf,
    launcher: Arc<dyn Launcher>,
    timeout: Duration,
    variables: Vec<(String, SecretString)>,
    secrets: KnownSecrets,
    /// What [`Work::tools_run`] was when a run that passed began.
    passed_at: Mutex<Option<u64>>,
}

impl Verify {
    /// Runs `script` in `project`, through `sh -e`, or `cmd` on Windows.
    ///
    /// It runs code that the agent wrote. Its environment starts empty: `launcher` adds the
    /// variables and the sandbox.
    pub fn new(
        script: impl Into<String>,
        project: impl Into<PathBuf>,
        launcher: Arc<dyn Launcher>,
    ) -> Self {
        Self {
            script: script.into(),
            project: project.into(),
            launcher,
            timeout: DEFAULT_TIMEOUT,
            variables: Vec::new(),
            secrets: KnownSecrets::default(),
            passed_at: Mutex::new(None),
        }
    }

    /// Fails a run that takes longer: 10 minutes unless set, and a week at most.
    pub fn timeout(mut self, timeout: impl Into<Option<Duration>>) -> Self {
        let timeout = timeout.into().unwrap_or(DEFAULT_TIMEOUT);
        self.timeout = timeout.min(LONGEST_TIMEOUT);
        self
    }

    /// Gives it these variables, besides those of the launcher.
    pub fn envs<'v>(mut self, variables: impl IntoIterator<Item = (&'v str, &'v str)>) -> Self {
        let variables = variables.into_iter();
        self.variables
            .extend(variables.map(|(name, value)| (name.to_owned(), value.into())));
        self
    }

    /// Removes these keys from the output as it arrives, before any of it is cut.
    pub fn secrets(mut self, secrets: KnownSecrets) -> Self {
        self.secrets = secrets;
        self
    }

    fn command(&self) -> Command {
        let shell = if cfg!(windows) {
            // `/d` skips the user's AutoRun commands, which may change the folder.
            Command::new("cmd").args(["/d", "/s", "/c"])
        } else {
            // As in a CI job, the first line that fails ends the script.
            Command::new("/bin/sh").args(["-e", "-c"])
        };
        // No shell takes CR for a line's end, and a script may have been saved with CRLF.
        shell
            .shell_line(self.script.replace("\r\n", "\n"))
            .envs(
                self.variables
                    .iter()
                    .map(|(name, value)| (name, value.expose_secret())),
            )
            .stderr_to_stdout()
            .current_dir(&self.project)
            .timeout(self.timeout)
            .grace(GRACE)
    }

    async fn end_of_output(&self, mut child: Child, scrub: &dyn Scrub) -> (Exit, String) {
        let (mut scrubber, mut kept) = (self.secrets.stream(), Vec::new());
        let exit = loop {
            match child.next_output().await {
                Output::Stdout(chunk) => scrubber.push(&chunk, &mut kept),
                Output::Exited(exit) => break exit,
            }
            kept.drain(..kept.len().saturating_sub(KEPT_BYTES));
        };
        scrubber.finish(&mut kept);

        let text = String::from_utf8_lossy(&kept);
        let text = scrub.scrub(text.trim());
        let start = text.ceil_char_boundary(text.len().saturating_sub(REPORTED_BYTES));
        let mark = if start > 0 { "…" } else { "" };
        (exit, format!("{mark}{}", &text[start..]))
    }

    fn how_it_ended(&self, exit: &Exit, output: &str) -> String {
        let ending = match (exit.cause, exit.code) {
            (Cause::TimedOut, _) => format!(
                "ran past its time limit of {} s (`limits.verifyTimeout`)",
                self.timeout.as_secs_f32()
            ),
            (_, Some(code)) => format!("failed with status {code}"),
            (_, None) => "was ended by a signal".to_owned(),
        };
        match output {
            "" => format!("{ending}, and printed nothing"),
            output => format!("{ending}:\n{output}"),
        }
    }

    fn failure(&self, ending: &str, max_retries: u32, scrub: &dyn Scrub) -> Failure {
        let script = scrub.scrub(self.script.trim());
        Failure {
            code: junie_codes::VERIFY_FAILED,
            message: format!("the verify command `{}` {ending}", short_name(&script)),
            feedback: format!(
                "The task is not done until this command passes:\n\n{script}\n\nFix the cause and finish again. The command {ending}"
            ),
            max_retries,
        }
    }

    fn passed_at(&self) -> MutexGuard<'_, Option<u64>> {
        self.passed_at
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }
}

#[async_trait]
impl Check for Verify {
    async fn run(&self, work: Work<'_>) -> Result<Option<Value>, Failure> {
        if *self.passed_at() == Some(work.tools_run) {
            return Ok(None);
        }
        // A shell that cannot start is nothing that the agent can fix.
        let child = (self.launcher.launch(self.command()))
            .map_err(|error| self.failure(&format!("did not run: {error}"), 0, work.scrub))?;
        let (exit, output) = self.end_of_output(child, work.scrub).await;
        if exit.success() {
            *self.passed_at() = Some(work.tools_run);
            return Ok(None);
        }
        // The agent may have been meant to create the script, but it cannot fix a typo in the flag.
        let cannot_run = exit.code.is_some_and(|code| CANNOT_RUN.contains(&code));
        let max_retries = if cannot_run { 1 } else { MAX_RETRIES };
        Err(self.failure(&self.how_it_ended(&exit, &output), max_retries, work.scrub))
    }

    fn longest_run(&self) -> Duration {
        self.timeout + LONGEST_STOP
    }
}

/// Enough of a script to tell it from the others.
fn short_name(script: &str) -> String {
    let line = script.lines().next().unwrap_or_default();
    let start = &line[..line.floor_char_boundary(MAX_NAME_BYTES)];
    let mark = if start.len() < script.len() {
        "…"
    } else {
        ""
    };
    format!("{start}{mark}")
}

// It leaves out the script, which may hold a token.
impl fmt::Debug for Verify {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Verify")
            .field("timeout", &self.timeout)
            .finish_non_exhaustive()
    }
}
