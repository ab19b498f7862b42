//! The order of signals that ends a child, as a pure state machine.

use std::time::Duration;

use crate::exit::Cause;

const TERMINATE_WAIT: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Signal {
    Interrupt,
    Terminate,
    Kill,
}

/// Send `signal` now, and call [`Escalation::escalate`] after `wait` if the child still runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Step {
    pub(crate) signal: Signal,
    pub(crate) wait: Option<Duration>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Escalation {
    Running { grace: Duration },
    Stopping { cause: Cause, sent: Signal },
}

impl Escalation {
    /// Only the first request counts, so asking again never cuts the grace short.
    pub(crate) fn stop(&mut self, cause: Cause) -> Option<Step> {
        let Self::Running { grace } = *self else {
            return None;
        };
        *self = Self::Stopping {
            cause,
            sent: Signal::Interrupt,
        };
        Some(Step {
            signal: Signal::Interrupt,
            wait: Some(grace),
        })
    }

    /// The wait after the last signal is over.
    pub(crate) fn escalate(&mut self) -> Option<Step> {
        let Self::Stopping { sent, .. } = self else {
            return None;
        };
        let step = match sent {
            Signal::Interrupt => Step {
                signal: Signal::Terminate,
                wait: Some(TERMINATE_WAIT),
            },
            Signal::Terminate => Step {
                signal: Signal::Kill,
                wait: None,
            },
            Signal::Kill => return None,
        };
        *sent = step.signal;
        Some(step)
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

    use super::*;

    const CAUSES: &[Cause] = &[Cause::Stopped, Cause::TimedOut, Cause::IdleTimedOut];

    proptest! {
        #![proptest_config(junie_fixtures::seeded())]

        #[test]
        fn any_order_of_requests_sends_each_signal_once_and_keeps_the_first_cause(
            first in prop::sample::select(CAUSES),
            later in prop::collection::vec(prop::option::of(prop::sample::select(CAUSES)), 0..8),
            grace in 0..10_000u64,
        ) {
            let grace = Duration::from_millis(grace);
            let mut escalation = Escalation::Running { grace };
            let steps: Vec<_> = ([None, Some(first)].iter().chain(&later).chain(&[None; 3]))
                .filter_map(|request| match request {
                    Some(cause) => escalation.stop(*cause),
                    None => escalation.escalate(),
                })
                .map(|step| (step.signal, step.wait))
                .collect();

            let two_seconds = Duration::from_secs(2);
            let expected = [(Signal::Interrupt, Some(grace)), (Signal::Terminate, Some(two_seconds)), (Signal::Kill, None)];
            prop_assert_eq!(steps, expected);
            prop_assert_eq!(escalation.cause(), first);
        }
    }
}
