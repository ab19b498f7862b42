//! Runs a view on its own thread, so that a stalled reader holds up no hook and no cancel.

use std::time::Duration;
use std::{io, thread};

use junie_protocol::Event;
use junie_session::Error;
use tokio::sync::{mpsc, oneshot, watch};

use super::output::View;
use crate::status::out_of_resources;

/// Events can be large, so few may wait.
const QUEUE: usize = 32;
/// How long a program that was told to stop waits for a reader that takes nothing.
pub(crate) const READER_PATIENCE: Duration = Duration::from_secs(2);

/// Tells a slow reader from one that has stalled.
#[derive(Clone, Default)]
pub(crate) struct Progress(watch::Sender<()>);

impl Progress {
    fn note_write(&self) {
        self.0.send_replace(());
    }

    /// Ends once nothing has been written for a while.
    pub(crate) async fn stalled(&self) {
        let mut writes = self.0.subscribe();
        while tokio::time::timeout(READER_PATIENCE, writes.changed())
            .await
            .is_ok()
        {}
    }
}

/// A label and the command that it introduces.
pub(crate) type Suggestion = (&'static str, String);

pub(crate) struct Printer {
    /// It closes when stdout takes no more.
    pub(crate) events: mpsc::Sender<Event>,
    pub(crate) progress: Progress,
    suggestions: oneshot::Sender<Vec<Suggestion>>,
    written: oneshot::Receiver<io::Result<()>>,
}

impl Printer {
    pub(crate) fn start(view: Box<dyn View>) -> Result<Self, Error> {
        let (events, queue) = mpsc::channel(QUEUE);
        let (suggestions, last_words) = oneshot::channel();
        let (done, written) = oneshot::channel();
        let progress = Progress::default();
        let writes = progress.clone();
        let work = move || drop(done.send(print_turn(view, queue, last_words, &writes)));
        thread::Builder::new()
            .spawn(work)
            .map_err(out_of_resources)?;
        Ok(Self {
            events,
            progress,
            suggestions,
            written,
        })
    }

    /// Shows the turn's last events, and waits until everything is written.
    pub(crate) async fn finish(
        self,
        last: Vec<Event>,
        suggestions: Vec<Suggestion>,
    ) -> io::Result<()> {
        for event in last {
            let _ = self.events.send(event).await;
        }
        let _ = self.suggestions.send(suggestions);
        drop(self.events);
        self.written.await.map_err(io::Error::other)?
    }
}

fn print_turn(
    mut view: Box<dyn View>,
    mut queue: mpsc::Receiver<Event>,
    last_words: oneshot::Receiver<Vec<Suggestion>>,
    progress: &Progress,
) -> io::Result<()> {
    let mut events = Vec::new();
    while queue.blocking_recv_many(&mut events, QUEUE) > 0 {
        view.show(&events)?;
        progress.note_write();
        events.clear();
    }
    for (label, command) in last_words.blocking_recv().unwrap_or_default() {
        view.suggest(label, &command);
    }
    Ok(())
}
