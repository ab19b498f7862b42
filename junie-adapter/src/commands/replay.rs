//! `replay`: a saved json-stream through the decoder and the redaction of a live turn.

use std::borrow::Cow;
use std::sync::mpsc::{self, Receiver, Sender, SyncSender};
use std::{io, mem, thread};

use junie_protocol::{Decoder, Directive, Ending, Event, EventSink, Outcome};
use junie_scrub::{KnownSecrets, Scrub};
use junie_session::Error;

use crate::cli::ReplayArgs;
use crate::inputs::Input;
use crate::status::Status;
use crate::view::{self, HumanView, JsonView, View};

pub(crate) fn replay(args: &ReplayArgs, secrets: &KnownSecrets) -> Result<Status, Error> {
    let mut view: Box<dyn View> = if args.json {
        Box::new(JsonView::default())
    } else {
        Box::new(HumanView::recorded(secrets))
    };
    let (batches, queue) = mpsc::sync_channel(4);
    let (give_back, shown) = mpsc::channel();
    let sink = Sink {
        events: Vec::new(),
        spent: Vec::new(),
        secrets,
        batches,
        shown,
    };
    let input = Input::new("the transcript", &args.file);

    // Writing costs as much as decoding, so each has a thread.
    let (decoded, written) = thread::scope(|scope| {
        let writer = scope.spawn(|| show_all(view.as_mut(), queue, give_back));
        (decode(input, sink), writer.join())
    });
    let written = written.unwrap_or_else(|panic| std::panic::resume_unwind(panic));
    match (decoded, written) {
        (Err(error), _) if args.json => Err(view::refuse_in_json(error, secrets)),
        (Err(error), _) => Err(error),
        (Ok(outcome), Ok(())) => Ok(Status::of(&outcome).after_writing(view.finish(&outcome))),
        (Ok(_), lost) => Ok(Status::Success.after_writing(lost)),
    }
}

fn decode(input: Input<'_>, mut sink: Sink<'_>) -> Result<Outcome, Error> {
    let mut decoder = Decoder::new();
    // A transcript has no exit status, and Junie's is 0 after most failures too.
    let mut ending = Ending::Exited(0);
    input.stream(|chunk| {
        if decoder.feed(chunk, &mut sink) == Directive::Stop {
            ending = Ending::Stopped;
        }
        sink.pass_on() && ending != Ending::Stopped
    })?;
    let outcome = decoder.finish(ending, "", &mut sink);
    sink.events.extend(outcome.closing_events());
    sink.pass_on();
    Ok(outcome)
}

fn show_all(
    view: &mut dyn View,
    queue: Receiver<Vec<Event>>,
    shown: Sender<Vec<Event>>,
) -> io::Result<()> {
    for events in queue {
        view.show(&events)?;
        let _ = shown.send(events);
    }
    Ok(())
}

/// Hands events to the writer in batches.
///
/// Shown events come back, and one is freed for each that is made. The allocator then reuses
/// the same few blocks, where freeing on the other thread would double the time.
struct Sink<'a> {
    events: Vec<Event>,
    spent: Vec<Event>,
    secrets: &'a KnownSecrets,
    batches: SyncSender<Vec<Event>>,
    shown: Receiver<Vec<Event>>,
}

impl Sink<'_> {
    /// False once nobody reads.
    fn pass_on(&mut self) -> bool {
        let mut next = mem::replace(&mut self.spent, self.shown.try_recv().unwrap_or_default());
        next.clear();
        self.batches
            .send(mem::replace(&mut self.events, next))
            .is_ok()
    }
}

impl EventSink for Sink<'_> {
    fn emit(&mut self, event: Event) {
        self.spent.truncate(self.spent.len().saturating_sub(1));
        self.events.push(event);
    }

    fn redact<'t>(&self, text: &'t str) -> Cow<'t, str> {
        self.secrets.scrub(text)
    }
}
