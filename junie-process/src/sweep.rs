//! Ends what a child leaves behind.

use std::time::Duration;

use tokio::time::{Instant, sleep};

use crate::escalation::Signal;
use crate::platform::Tree;

/// A helper that is ending anyway gets this long to go unreported.
const SETTLE_WAIT: Duration = Duration::from_millis(150);
const TERMINATE_WAIT: Duration = Duration::from_millis(1500);
/// How long a killed process may linger, as one does on a disk that hangs.
const KILL_WAIT: Duration = Duration::from_secs(2);
const POLL: Duration = Duration::from_millis(10);
const KILL_POLL: Duration = Duration::from_millis(1);

/// SIGTERM, a wait, then SIGKILL. Returns the names of those that needed it.
pub(crate) async fn end(tree: &Tree) -> Vec<String> {
    let names = survivors_after(tree, SETTLE_WAIT).await;
    if !names.is_empty() {
        tree.signal(Signal::Terminate);
        survivors_after(tree, TERMINATE_WAIT).await;
    }
    let give_up = Instant::now() + KILL_WAIT;
    while tree.kill_survivors() && Instant::now() < give_up {
        sleep(KILL_POLL).await;
    }
    tree.release();
    names
}

/// SIGKILL at once, for a caller that cannot await.
pub(crate) fn kill(tree: &Tree) {
    let give_up = Instant::now() + KILL_WAIT;
    while tree.kill_survivors() && Instant::now() < give_up {
        std::thread::sleep(KILL_POLL);
    }
    tree.release();
}

/// Returns early when there are none.
async fn survivors_after(tree: &Tree, wait: Duration) -> Vec<String> {
    let deadline = Instant::now() + wait;
    loop {
        let mut names = tree.survivors();
        if names.is_empty() || Instant::now() >= deadline {
            names.sort();
            return names;
        }
        sleep(POLL).await;
    }
}
