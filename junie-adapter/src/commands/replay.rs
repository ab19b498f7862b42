//! `replay`: a saved json-stream through the decoder and the redaction of a live turn.

use std::sync::mpsc::{self, Receiver, Sender, SyncSender};
use std::time::Duration;
use std::{io, mem, thread};

use junie_protocol::{Decoder, Directive, Ending, Event, EventSink, Mode, Report};
use junie_scrub::{KnownSecrets, Scrub};
use junie_session::Error;

use crate::cli::ReplayArgs;
use crate::inputs::Input;
use crate::status::Status;
use crate::view::{HumanView, JsonView, View};

/// The usage may still come after a fault, but an endless input must end.
const MAX_BYTES_PAST_FAULT: usize = Decoder::DEFAULT_MAX_RECORD_BYTES;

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
        span: None,
        batches,
        shown,
    };
    let input = Input::new("the transcript", &args.file);
    let keys = secrets.clone();
    let decoder = Decoder::new().redacting(move |text| keys.scrub(text));

    // Writing costs as much as decoding, so each has a thread.
    let (decoded, written) = thread::scope(|scope| {
        let writer = scope.spawn(|| show_all(view.as_mut(), queue, give_back));
        (decode(input, decoder, sink), writer.join())
    });
    let written = written.unwrap_or_else(|panic| std::panic::resume_unwind(panic));
    match (decoded, written) {
        (Err(error), _) => {
            if args.json {
                let _ = view.show(&error.report(secrets).closing_events(Mode::Stream));
            }
            Err(error)
        }
        (Ok(report), Ok(())) => Ok(Status::of(report.status())),
        (Ok(_), lost) => Ok(Status::Success.after_writing(lost)),
    }
}

fn decode(input: Input<'_>, mut decoder: Decoder, mut sink: Sink) -> Result<Report, Error> {
    let mut bytes_past_fault = 0;
    // A transcript has no exit status, and Junie's is 0 after most failures too.
    let mut ending = Ending::Exited(0);
    input.stream(|chunk| {
        if decoder.feed(chunk, &mut sink) == Directive::Stop {
            ending = Ending::Stopped;
            bytes_past_fault += chunk.len();
        }
        sink.pass_on() && bytes_past_fault < MAX_BYTES_PAST_FAULT
    })?;
    let mut report = decoder.report(ending, "", &mut sink);
    let (first, latest) = sink.span.unwrap_or_default();
    report.duration = Duration::from_millis(latest.saturating_sub(first));
    sink.events.extend(report.closing_events(Mode::Stream));
    sink.pass_on();
    Ok(report)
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
struct Sink {
    events: Vec<Event>,
    spent: Vec<Event>,
    /// The first and the latest time of a message.
    span: Option<(u64, u64)>,
    batches: SyncSender<Vec<Event>>,
    shown: Receiver<Vec<Event>>,
}

impl Sink {
    /// False once nobody reads.
    fn pass_on(&mut self) -> bool {
        let mut next = mem::replace(&mut self.spent, self.shown.try_recv().unwrap_or_default());
        next.clear();
        self.batches
            .send(mem::replace(&mut self.events, next))
            .is_ok()
    }
}

impl EventSink for Sink {
    fn emit(&mut self, event: Event) {
        if let Event::Message(message) = &event
            && message.created_at > 0
        {
            let first = self.span.map_or(message.created_at, |(first, _)| first);
            self.span = Some((first, message.created_at));
        }
        self.spent.truncate(self.spent.len().saturating_sub(1));
        self.events.push(event);
    }
}
