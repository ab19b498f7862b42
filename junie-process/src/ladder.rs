//! The order of signals that ends a child, as a pure state machine.

use std::time::Duration;

use crate::Cause;

const TERMINATE_WAIT: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Signal {
    Interrupt,
    Terminate,
    Kill,
}

/// Send `signal` now, and call [`Ladder::climb`] after `wait` if the child still runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Rung {
    pub(crate) signal: Signal,
    pub(crate) wait: Option<Duration>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Ladder {
    Running { grace: Duration },
    Stopping { cause: Cause, sent: Signal },
}

impl Ladder {
    /// Only the first request counts, so asking again never cuts the grace short.
    pub(crate) fn stop(&mut self, cause: Cause) -> Option<Rung> {
        let Self::Running { grace } = *self else {
            return None;
        };
        *self = Self::Stopping {
            cause,
            sent: Signal::Interrupt,
        };
        Some(Rung {
            signal: Signal::Interrupt,
            wait: Some(grace),
        })
    }

    /// The current wait is over; while the child runs undisturbed, that wait is its timeout.
    pub(crate) fn climb(&mut self) -> Option<Rung> {
        let Self::Stopping { sent, .. } = self else {
            return self.stop(Cause::TimedOut);
        };
        let rung = match sent {
            Signal::Interrupt => Rung {
                signal: Signal::Terminate,
                wait: Some(TERMINATE_WAIT),
            },
            Signal::Terminate => Rung {
                signal: Signal::Kill,
                wait: None,
            },
            Signal::Kill => return None,
        };
        *sent = rung.signal;
        Some(rung)
    }

    pub(crate) fn cause(&self) -> Cause {
        match self {
            Self::Running { .. } => Cause::Itself,
            Self::Stopping { cause, .. } => *cause,
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(2651),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn any_order_of_requests_sends_each_signal_once_and_keeps_the_first_cause(
            requests in prop::collection::vec(prop::option::of(prop::sample::select(vec![Cause::Stopped, Cause::IdleTimedOut])), 1..8),
            grace in 0..10_000u64,
        ) {
            let grace = Duration::from_millis(grace);
            let mut ladder = Ladder::Running { grace };
            let rungs: Vec<_> = (requests.iter().chain(&[None; 3]))
                .filter_map(|request| match request {
                    Some(cause) => ladder.stop(*cause),
                    None => ladder.climb(),
                })
                .map(|rung| (rung.signal, rung.wait))
                .collect();

            let two_seconds = Duration::from_secs(2);
            let expected = [(Signal::Interrupt, Some(grace)), (Signal::Terminate, Some(two_seconds)), (Signal::Kill, None)];
            prop_assert_eq!(rungs, expected);
            prop_assert_eq!(ladder.cause(), requests[0].unwrap_or(Cause::TimedOut));
        }
    }
}
