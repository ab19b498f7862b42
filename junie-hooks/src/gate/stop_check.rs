//! What the gate asks before it lets Junie stop.

use std::time::Duration;

use async_trait::async_trait;

/// Judges Junie's work at `Stop`, where Junie can still fix it. `junie-checks` has such checks.
#[async_trait]
pub trait StopCheck: Send + Sync {
    /// Why Junie must go on, if it must. `answer` is `None` if Junie's payload has none.
    /// The future may be dropped at any time.
    async fn objection(&self, answer: Option<&str>) -> Option<Objection>;

    /// The longest that [`StopCheck::objection`] can take. Junie is told to wait that long.
    fn longest_run(&self) -> Duration;

    /// A tool was let through, so the project may have changed.
    fn note_tool_run(&self);
}

/// Why Junie must go on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Objection {
    /// One line for the user.
    pub headline: String,
    /// All that Junie needs to fix it.
    pub for_junie: String,
}
