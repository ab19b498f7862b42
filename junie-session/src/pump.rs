//! Moves Junie's output to the host's reader, no faster than that reads.

use std::borrow::Cow;
use std::future::pending;
use std::mem;

use junie_hooks::{Gate, Notice};
use junie_process::{Cause, Child, Exit, Output};
use junie_protocol::{Decoder, Directive, Ending, Event, EventSink, Outcome, Problem};
use junie_scrub::{KnownSecrets, Scrub};
use tokio::sync::mpsc;
use tokio::time::Instant;

/// After a cancel the turn must end even if nobody reads, so output past this is dropped.
const MAX_BACKLOG: usize = 1024;

/// Events that the reader has not taken yet.
pub(crate) struct Outbox {
    pub(crate) events: Vec<Event>,
    pub(crate) secrets: KnownSecrets,
    pub(crate) reader: mpsc::Sender<Vec<Event>>,
}

impl Outbox {
    pub(crate) fn warn(&mut self, code: &'static str, message: &str) {
        self.events.push(Event::Error(Problem::warning(
            code,
            self.secrets.scrub(message),
        )));
    }

    pub(crate) fn notice(&mut self, notice: &Notice) {
        self.warn(notice.code, &notice.message);
    }

    /// Cancel-safe: the events leave only once there is room.
    pub(crate) async fn deliver(&mut self) {
        let room = self.reader.reserve().await;
        let events = mem::take(&mut self.events);
        if let Ok(room) = room {
            room.send(events);
        }
    }
}

impl EventSink for Outbox {
    fn emit(&mut self, event: Event) {
        self.events.push(event);
    }

    fn redact<'t>(&self, text: &'t str) -> Cow<'t, str> {
        self.secrets.scrub(text)
    }
}

/// Returns when Junie and its descendants have gone.
pub(crate) async fn pump(
    mut child: Child,
    mut decoder: Option<Decoder>,
    mut gate: Option<&mut Gate>,
    outbox: &mut Outbox,
    cancelled: impl Future<Output = ()>,
) -> Outcome {
    let mut cancelled = std::pin::pin!(cancelled);
    let mut is_cancelled = false;
    let mut stop_at = None;
    let mut is_stopped_for_fault = false;
    let exit = loop {
        let has_events = !outbox.events.is_empty();
        tokio::select! {
            biased;
            () = &mut cancelled, if !is_cancelled => {
                is_cancelled = true;
                child.stop();
            }
            () = at(stop_at), if !is_stopped_for_fault => {
                is_stopped_for_fault = true;
                child.stop();
            }
            () = outbox.deliver(), if has_events => {}
            notice = next_notice(&mut gate) => outbox.notice(&notice),
            output = child.next_output(), if !has_events || is_cancelled => match output {
                Output::Exited(exit) => break exit,
                Output::Stdout(_) if outbox.events.len() > MAX_BACKLOG => decoder = None,
                Output::Stdout(chunk) => match decoder.as_mut().map(|decoder| decoder.feed(&chunk, outbox)) {
                    Some(Directive::Stop) => stop_at = Some(Instant::now()),
                    Some(Directive::StopAfter(wait)) => stop_at = stop_at.or(Some(Instant::now() + wait)),
                    Some(Directive::Continue) | None => {}
                },
            },
        }
    };

    let ending = ending(&exit, is_cancelled && !is_stopped_for_fault);
    match decoder {
        Some(decoder) => decoder.finish(ending, &String::from_utf8_lossy(&exit.stderr), outbox),
        None if is_cancelled => Outcome::Cancelled,
        None => Outcome::of_direct_mode(ending),
    }
}

fn ending(exit: &Exit, is_cancelled: bool) -> Ending {
    match (exit.cause, exit.code) {
        (Cause::TimedOut, _) => Ending::TimedOut,
        (Cause::IdleTimedOut, _) => Ending::IdleTimedOut,
        _ if is_cancelled => Ending::Cancelled,
        (Cause::Itself, Some(code)) => Ending::Exited(code),
        (Cause::Itself, None) => Ending::Signalled(exit.signal.unwrap_or_default()),
        _ => Ending::Stopped,
    }
}

async fn at(deadline: Option<Instant>) {
    match deadline {
        Some(deadline) => tokio::time::sleep_until(deadline).await,
        None => pending().await,
    }
}

async fn next_notice(gate: &mut Option<&mut Gate>) -> Notice {
    match gate {
        Some(gate) => gate.next_notice().await,
        None => pending().await,
    }
}
