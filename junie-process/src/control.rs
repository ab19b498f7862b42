//! Pauses children and their timeouts, from anywhere.

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::Duration;

use crate::clock::{Clock, ClockPause};
use crate::platform::Tree;

/// What a child gets to act on the answer that it was waiting for.
const SETTLE_WAIT: Duration = Duration::from_millis(100);

/// Pauses the children whose commands were given it, or only their timeouts.
///
/// Clones govern the same children. It needs no runtime, and a pause also covers a child that
/// starts during it. Pauses may overlap; each lasts until its [`Pause`] is dropped.
#[derive(Clone, Default)]
pub struct Control {
    pub(crate) clock: Clock,
    pub(crate) idle_clock: Clock,
    /// It is paused while a suspension would do harm.
    suspension_clock: Clock,
    children: Children,
}

/// Dropping it ends the pause.
#[must_use = "dropping it ends the pause"]
pub struct Pause {
    _suspension: Option<Suspension>,
    _clocks: Vec<ClockPause>,
}

impl Control {
    /// Stops the count of both the timeout and the idle timeout. The children run on.
    pub fn pause_clocks(&self) -> Pause {
        Pause {
            _suspension: None,
            _clocks: vec![self.clock.pause(), self.idle_clock.pause()],
        }
    }

    /// Stops the count of the idle timeout alone.
    pub fn pause_idle_clock(&self) -> Pause {
        Pause {
            _suspension: None,
            _clocks: vec![self.idle_clock.pause()],
        }
    }

    /// Stops the children, their descendants and both clocks before it returns.
    ///
    /// A child that is asked to stop, before or during the pause, runs so that it can end. On
    /// Windows only the clocks stop.
    pub fn suspend(&self) -> Pause {
        let clocks = self.pause_clocks();
        Pause {
            _suspension: Some(self.children.suspend()),
            ..clocks
        }
    }

    /// Holds up [`Control::ready_to_suspend`], and nothing else. Take it while a child waits for
    /// an answer against a deadline of its own, which a suspension would make it miss.
    pub fn defer_suspension(&self) -> Pause {
        Pause {
            _suspension: None,
            _clocks: vec![self.suspension_clock.pause()],
        }
    }

    /// Ends at once if nobody defers a suspension, and else soon after the last of them is done.
    pub async fn ready_to_suspend(&self) {
        while self.suspension_clock.is_paused() {
            self.suspension_clock.after(Some(SETTLE_WAIT)).await;
        }
    }

    /// Does what Ctrl-Z should: suspends the children, then this whole process, and returns
    /// when that has been continued, with the children running again.
    #[cfg(unix)]
    pub fn suspend_with_owner(&self) {
        let _pause = self.suspend();
        crate::platform::suspend_this_process();
    }

    pub(crate) fn govern(&self, tree: &Arc<Tree>) {
        let mut list = self.children.list();
        list.trees.retain(|tree| tree.strong_count() > 0);
        list.trees.push(Arc::downgrade(tree));
        if list.suspensions > 0 {
            tree.suspend();
        }
    }
}

#[derive(Clone, Default)]
struct Children(Arc<Mutex<List>>);

#[derive(Default)]
struct List {
    trees: Vec<Weak<Tree>>,
    suspensions: usize,
}

impl Children {
    fn list(&self) -> MutexGuard<'_, List> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn suspend(&self) -> Suspension {
        let mut list = self.list();
        list.suspensions += 1;
        for tree in list.trees.iter().filter_map(Weak::upgrade) {
            tree.suspend();
        }
        Suspension(self.clone())
    }
}

struct Suspension(Children);

impl Drop for Suspension {
    fn drop(&mut self) {
        let mut list = self.0.list();
        list.suspensions -= 1;
        if list.suspensions == 0 {
            for tree in list.trees.iter().filter_map(Weak::upgrade) {
                tree.resume();
            }
        }
    }
}

impl fmt::Debug for Control {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Control").finish_non_exhaustive()
    }
}

impl fmt::Debug for Pause {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Pause").finish_non_exhaustive()
    }
}
