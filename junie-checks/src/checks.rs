//! The checks of one turn, and how often each has sent the agent back.

use std::collections::HashMap;
use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use junie_scrub::{KnownSecrets, Scrub};
use serde_json::Value;

use crate::check::{Check, Work};
use crate::error::Failure;

/// The checks of one turn, which run in the order in which they were added.
///
/// Call [`Checks::send_back`] whenever the agent wants to stop, and [`Checks::conclude`] when it
/// has ended. Make a new value for each turn.
#[must_use]
pub struct Checks {
    checks: Vec<Box<dyn Check>>,
    scrub: Arc<dyn Scrub>,
    tools_run: AtomicU64,
    /// By the check's position and the failure's `max_retries`, so each kind has its own count.
    failures: Mutex<HashMap<(usize, u32), u32>>,
}

impl Default for Checks {
    fn default() -> Self {
        Self {
            checks: Vec::new(),
            scrub: Arc::new(KnownSecrets::default()),
            tools_run: AtomicU64::new(0),
            failures: Mutex::default(),
        }
    }
}

impl Checks {
    /// No checks.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a check.
    pub fn with(mut self, check: impl Check + 'static) -> Self {
        self.checks.push(Box::new(check));
        self
    }

    /// Applies `scrub` to the output and to every failure.
    pub fn scrub(mut self, scrub: Arc<dyn Scrub>) -> Self {
        self.scrub = scrub;
        self
    }

    /// Whether there is nothing to check.
    pub fn is_empty(&self) -> bool {
        self.checks.is_empty()
    }

    /// The longest that one run of all the checks can take.
    pub fn longest_run(&self) -> Duration {
        let each = self.checks.iter().map(|check| check.longest_run());
        each.fold(Duration::ZERO, Duration::saturating_add)
    }

    /// Notes that the project may have changed, so that a command that has passed runs again.
    pub fn note_tool_run(&self) {
        self.tools_run.fetch_add(1, Ordering::Relaxed);
    }

    /// The failure to send the agent back with. It is `None` if the work passes, or if that kind
    /// of failure has used its retries.
    pub async fn send_back(&self, answer: Option<&str>) -> Option<Failure> {
        let (position, failure) = self.run(answer).await.err()?;
        let mut failures = self.failures.lock().unwrap_or_else(PoisonError::into_inner);
        let count = failures.entry((position, failure.max_retries)).or_default();
        *count += 1;
        (*count <= failure.max_retries).then_some(failure)
    }

    /// Judges a turn that the agent has completed, and returns its output if a check found one.
    ///
    /// # Errors
    ///
    /// The first check's that fails. The later ones do not run.
    pub async fn conclude(&self, answer: &str) -> Result<Option<Value>, Failure> {
        self.run(Some(answer)).await.map_err(|(_, failure)| failure)
    }

    async fn run(&self, answer: Option<&str>) -> Result<Option<Value>, (usize, Failure)> {
        let answer = answer.map(|text| self.scrub.scrub(text));
        let work = Work {
            answer: answer.as_deref(),
            tools_run: self.tools_run.load(Ordering::Relaxed),
            scrub: &*self.scrub,
        };
        let mut output = None;
        for (position, check) in self.checks.iter().enumerate() {
            match check.run(work).await {
                Ok(found) => output = output.or(found),
                Err(failure) => return Err((position, self.scrubbed(failure))),
            }
        }
        // JSON's escapes can hide a key from a search of the text.
        Ok(output.map(|json| self.scrub.scrub_strings(&json)))
    }

    fn scrubbed(&self, failure: Failure) -> Failure {
        Failure {
            message: self.scrub.scrub(&failure.message).into_owned(),
            feedback: self.scrub.scrub(&failure.feedback).into_owned(),
            ..failure
        }
    }
}

impl fmt::Debug for Checks {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Checks").finish_non_exhaustive()
    }
}
