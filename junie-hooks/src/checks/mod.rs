//! What a turn's work must pass before it counts.

mod candidates;
mod schema;
mod verify;

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use junie_scrub::{KnownSecrets, Scrub};
use serde_json::Value;

pub use schema::OutputSchema;
pub use verify::Verify;

use crate::error::Error;
use crate::redactor::Redactor;

const MAX_SCHEMA_RETRIES: u32 = 3;
/// Junie itself goes back to work no more often.
const MAX_RETRIES: u32 = 8;

/// The checks of one turn: a schema for its answer, and a command that must pass.
///
/// A gate runs them at `Stop`, where Junie can still mend its work. `Stop` may never fire, so
/// [`Checks::conclude`] has the last word. Make a new value for each turn.
#[derive(Default)]
#[must_use]
pub struct Checks {
    schema: Option<OutputSchema>,
    verify: Option<Verify>,
    redactor: Redactor,
    progress: Mutex<Progress>,
}

#[derive(Default)]
struct Progress {
    schema_retries: u32,
    verify_retries: u32,
    tools_run: u64,
    /// What `tools_run` was when the command began a run that passed.
    verified_at: Option<u64>,
}

/// Why Junie must go on.
pub(crate) struct Objection {
    pub(crate) headline: String,
    pub(crate) for_junie: String,
}

impl Checks {
    /// No checks.
    pub fn new() -> Self {
        Self::default()
    }

    /// Demands JSON that fits `schema`. A wrong answer is sent back 3 times at most.
    pub fn output_schema(mut self, schema: impl Into<Option<OutputSchema>>) -> Self {
        self.schema = schema.into();
        self
    }

    /// Demands that a command passes.
    pub fn verify(mut self, verify: impl Into<Option<Verify>>) -> Self {
        self.verify = verify.into();
        self
    }

    /// Keeps these keys out of the command's output and of every message.
    pub fn secrets(mut self, secrets: KnownSecrets) -> Self {
        self.redactor.secrets = secrets;
        self
    }

    /// Sets a scrubber of your own, which runs after the known keys are gone.
    pub fn scrub(mut self, scrub: Arc<dyn Scrub>) -> Self {
        self.redactor.hosts_own = Some(scrub);
        self
    }

    /// Whether there is nothing to check.
    pub fn is_empty(&self) -> bool {
        self.schema.is_none() && self.verify.is_none()
    }

    /// Judges a turn that Junie has completed, and returns its JSON if there is a schema.
    ///
    /// The command runs unless it passed at `Stop` and no tool has run since. Dropping the future
    /// kills it.
    ///
    /// # Errors
    ///
    /// [`Error::AnswerInvalid`], and then the command does not run; or [`Error::VerifyFailed`].
    pub async fn conclude(&self, answer: &str) -> Result<Option<Value>, Error> {
        let output = self.find_output(answer)?;
        self.run_verify().await?;
        Ok(output)
    }

    pub(crate) fn longest_run(&self) -> Option<Duration> {
        self.verify.as_ref().map(Verify::longest_run)
    }

    pub(crate) fn note_tool_run(&self) {
        self.progress().tools_run += 1;
    }

    /// Without an answer in Junie's payload, only the last word can judge it.
    pub(crate) async fn at_stop(&self, answer: Option<&str>) -> Option<Objection> {
        if let Some(Err(Error::AnswerInvalid { reasons })) =
            answer.map(|text| self.find_output(text))
        {
            let mut progress = self.progress();
            progress.schema_retries += 1;
            return (progress.schema_retries <= MAX_SCHEMA_RETRIES).then(|| Objection {
                headline: format!("its answer does not fit the output schema: {reasons}"),
                for_junie: format!(
                    "Your answer does not fit the JSON Schema in your instructions: {reasons}\n\nAnswer again, with the whole corrected JSON in one ```json block."
                ),
            });
        }
        // A command that cannot start is nothing that Junie can mend.
        let Err(Error::VerifyFailed {
            report,
            source: None,
        }) = self.run_verify().await
        else {
            return None;
        };
        let line = self.redactor.scrub(self.verify.as_ref()?.line());
        let mut progress = self.progress();
        progress.verify_retries += 1;
        let ending = report.lines().next().unwrap_or_default();
        (progress.verify_retries <= MAX_RETRIES).then(|| Objection {
            headline: format!("the verify command {}", ending.trim_end_matches(':')),
            for_junie: format!(
                "The task is not done until this command passes:\n\n{line}\n\nFix the cause and finish again. The command {report}"
            ),
        })
    }

    fn find_output(&self, answer: &str) -> Result<Option<Value>, Error> {
        let found = self
            .schema
            .as_ref()
            .map(|schema| schema.find_in(&self.redactor.scrub(answer)));
        // JSON's escapes can hide a key from a search of the text.
        match found.transpose() {
            Ok(output) => Ok(output.map(|json| self.redactor.scrub_strings(&json))),
            Err(Error::AnswerInvalid { reasons }) => Err(Error::AnswerInvalid {
                reasons: self.redactor.short(&reasons),
            }),
            Err(other) => Err(other),
        }
    }

    async fn run_verify(&self) -> Result<(), Error> {
        let (tools_run, verified_at) = {
            let progress = self.progress();
            (progress.tools_run, progress.verified_at)
        };
        if let Some(verify) = &self.verify
            && verified_at != Some(tools_run)
        {
            verify.run(&self.redactor).await?;
            self.progress().verified_at = Some(tools_run);
        }
        Ok(())
    }

    fn progress(&self) -> MutexGuard<'_, Progress> {
        self.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Debug for Checks {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Checks")
            .field("schema", &self.schema)
            .field("verify", &self.verify)
            .finish_non_exhaustive()
    }
}
