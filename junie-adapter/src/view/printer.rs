//! Runs a view on its own thread, so that a stalled stdout holds up no hook and no cancel.

use std::{io, thread};

use junie_protocol::{Event, Outcome};
use junie_session::Error;
use tokio::sync::{mpsc, oneshot};

use super::View;
use crate::status::out_of_resources;

/// Events can be large, so few may wait.
const QUEUE: usize = 32;

pub(crate) struct Printer {
    /// It closes when stdout takes no more.
    pub(crate) events: mpsc::Sender<Event>,
    outcome: oneshot::Sender<Outcome>,
    written: oneshot::Receiver<io::Result<()>>,
}

impl Printer {
    pub(crate) fn start(view: Box<dyn View>) -> Result<Self, Error> {
        let (events, queue) = mpsc::channel(QUEUE);
        let (outcome, ending) = oneshot::channel();
        let (done, written) = oneshot::channel();
        let work = move || drop(done.send(print_turn(view, queue, ending)));
        thread::Builder::new()
            .spawn(work)
            .map_err(out_of_resources)?;
        Ok(Self {
            events,
            outcome,
            written,
        })
    }

    /// Waits until everything is written.
    pub(crate) async fn finish(self, outcome: Outcome) -> io::Result<()> {
        let _ = self.outcome.send(outcome);
        drop(self.events);
        self.written.await.map_err(io::Error::other)?
    }
}

fn print_turn(
    mut view: Box<dyn View>,
    mut queue: mpsc::Receiver<Event>,
    ending: oneshot::Receiver<Outcome>,
) -> io::Result<()> {
    let mut events = Vec::new();
    while queue.blocking_recv_many(&mut events, QUEUE) > 0 {
        view.show(&events)?;
        events.clear();
    }
    view.finish(&ending.blocking_recv().map_err(io::Error::other)?)
}
