//! The crate's one trait.

use std::fmt;
use std::time::Duration;

use async_trait::async_trait;
use junie_scrub::Scrub;
use serde_json::Value;

use crate::error::Failure;

/// One condition that a turn's work must meet.
#[async_trait]
pub trait Check: Send + Sync {
    /// Judges the work, and returns the turn's output if this check is the one that finds it.
    /// The future may be dropped at any time.
    ///
    /// # Errors
    ///
    /// A [`Failure`] if the work does not meet the condition.
    async fn run(&self, work: Work<'_>) -> Result<Option<Value>, Failure>;

    /// The longest that one run can take.
    fn longest_run(&self) -> Duration;
}

/// What a check is given.
#[derive(Clone, Copy)]
pub struct Work<'a> {
    /// The agent's report. It is `None` if the agent wants to stop and has not shown it yet.
    pub answer: Option<&'a str>,
    /// How many tools the agent has run. While it stays the same, the project has not changed.
    pub tools_run: u64,
    /// Apply it to a text before you shorten it, since half a key would not be found later.
    pub scrub: &'a dyn Scrub,
}

impl fmt::Debug for Work<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Work").finish_non_exhaustive()
    }
}
