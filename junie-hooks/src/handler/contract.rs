//! The boundary at which a host decides, and the care with which its code is run.

use std::future::poll_fn;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::pin;
use std::task::Poll;
use std::time::Duration;

use async_trait::async_trait;
use tokio::task::JoinSet;

use crate::handler::input::HookInput;
use crate::handler::output::HookOutput;

/// Why a handler has no answer. Its text becomes the reason for a denial.
pub type HandlerError = Box<dyn std::error::Error + Send + Sync>;

/// Decides about Junie's hook events. Calls may overlap.
#[async_trait]
pub trait HookHandler: Send + Sync {
    /// The answer to one event. [`HookOutput::default`] has no opinion.
    ///
    /// # Errors
    ///
    /// Any error denies a tool call. For the other events it is a warning.
    async fn handle(&self, input: &HookInput) -> Result<HookOutput, HandlerError>;
}

/// Runs `work` in a task of its own, which contains a panic and ends when this future is dropped.
pub(crate) async fn within<T: Send + 'static>(
    limit: Duration,
    work: impl Future<Output = Result<T, HandlerError>> + Send + 'static,
) -> Result<T, String> {
    let mut task = JoinSet::new();
    task.spawn(work);
    match tokio::time::timeout(limit, task.join_next()).await {
        Ok(Some(Ok(answer))) => answer.map_err(|error| error.to_string()),
        Ok(_) => Err("the handler panicked".to_owned()),
        Err(_) => Err(format!("no answer came in {} s", limit.as_secs_f32())),
    }
}

/// Runs `work` in place, so that it is dropped with this future. `None` if it panicked.
pub(crate) async fn without_panic<T>(work: impl Future<Output = T>) -> Option<T> {
    let mut work = pin!(work);
    poll_fn(|context| {
        catch_unwind(AssertUnwindSafe(|| work.as_mut().poll(context)))
            .map_or(Poll::Ready(None), |poll| poll.map(Some))
    })
    .await
}
