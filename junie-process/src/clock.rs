//! Time that can be paused, against which the timeouts are measured.

use std::future::pending;
use std::time::Duration;

use tokio::sync::watch;
use tokio::time::{Instant, sleep};

/// It runs while nobody pauses it. Clones show the same time.
#[derive(Clone, Debug)]
pub(crate) struct Clock(watch::Sender<Stopwatch>);

impl Default for Clock {
    fn default() -> Self {
        Self(watch::Sender::new(Stopwatch::started_at(Instant::now())))
    }
}

impl Clock {
    pub(crate) fn pause(&self) -> ClockPause {
        self.0.send_modify(|watch| watch.pause(Instant::now()));
        ClockPause(self.clone())
    }

    pub(crate) fn is_paused(&self) -> bool {
        self.0.borrow().pauses > 0
    }

    /// Ends when the clock has run for `limit`, counted from this call. With none it never ends.
    pub(crate) fn after(&self, limit: Option<Duration>) -> impl Future<Output = ()> {
        let start = self.0.borrow().reading(Instant::now());
        async move {
            let Some(end) = limit.and_then(|limit| start.checked_add(limit)) else {
                return pending().await;
            };
            let mut changes = self.0.subscribe();
            loop {
                let watch = *changes.borrow_and_update();
                let left = end.saturating_sub(watch.reading(Instant::now()));
                if left.is_zero() {
                    return;
                }
                tokio::select! {
                    _ = changes.changed() => {}
                    () = sleep(left), if watch.pauses == 0 => {}
                }
            }
        }
    }
}

/// Dropping it ends one pause.
#[derive(Debug)]
pub(crate) struct ClockPause(Clock);

impl Drop for ClockPause {
    fn drop(&mut self) {
        self.0.0.send_modify(|watch| watch.resume(Instant::now()));
    }
}

#[derive(Clone, Copy, Debug)]
struct Stopwatch {
    /// The reading at `since`.
    counted: Duration,
    since: Instant,
    pauses: usize,
}

impl Stopwatch {
    fn started_at(now: Instant) -> Self {
        Self {
            counted: Duration::ZERO,
            since: now,
            pauses: 0,
        }
    }

    fn reading(&self, now: Instant) -> Duration {
        match self.pauses {
            0 => self.counted + (now - self.since),
            _ => self.counted,
        }
    }

    fn pause(&mut self, now: Instant) {
        self.counted = self.reading(now);
        self.pauses += 1;
    }

    fn resume(&mut self, now: Instant) {
        self.since = now;
        self.pauses -= 1;
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(junie_fixtures::seeded())]

        #[test]
        fn it_counts_the_seconds_that_no_pause_covers(
            pauses in prop::collection::vec((0..30u64, 1..10u64), 0..6),
        ) {
            let start = Instant::now();
            let at = |second| start + Duration::from_secs(second);
            let mut watch = Stopwatch::started_at(start);
            let mut free = 0;
            for second in 0..40 {
                for &(from, length) in &pauses {
                    if second == from {
                        watch.pause(at(second));
                    } else if second == from + length {
                        watch.resume(at(second));
                    }
                }
                let covers = |&(from, length): &(u64, u64)| (from..from + length).contains(&second);
                free += u64::from(!pauses.iter().any(covers));
                prop_assert_eq!(watch.reading(at(second + 1)), Duration::from_secs(free));
            }
        }
    }
}
