//! A sign of life, since Junie is silent during a step: one label, said again every few seconds.

use std::time::Duration;

use junie_protocol::{Event, Operation};
use tokio::time::Instant;

const BEAT: Duration = Duration::from_secs(5);
pub(super) const WORKING: &str = "Working";

pub(super) struct Activity {
    id: String,
    label: String,
    /// When the label is next due.
    pub(super) due: Instant,
}

impl Activity {
    pub(super) fn new(session: &str) -> Self {
        Self {
            id: format!("junie-turn-{session}"),
            label: WORKING.to_owned(),
            due: Instant::now(),
        }
    }

    pub(super) fn set(&mut self, label: String) {
        if label != self.label {
            (self.label, self.due) = (label, Instant::now());
        }
    }

    pub(super) fn beat(&mut self) -> Event {
        self.due = Instant::now() + BEAT;
        Event::Operation(Operation::started(&self.id, &self.label))
    }

    pub(super) fn end(&self) -> Event {
        Event::Operation(Operation::completed(&self.id))
    }
}
