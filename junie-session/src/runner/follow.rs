//! Attends to Junie until it has gone: its output, its gate, its clocks and the host's requests.

use std::future::pending;

use junie_hooks::{Gate, GateEvent};
use junie_process::{Cause, Child, Exit, Output};
use junie_protocol::{Decoder, Directive, Ending, Outcome, Problem, Report};
use tokio::time::Instant;

use super::state::{Host, Request, Runner, failure};

/// Why the runner is ending Junie. The first reason counts.
enum Stop {
    Cancelled,
    /// The decoder has found a fault, and will name it.
    BadStream,
    /// A guard has tripped.
    Guard(Problem),
    /// One of the `limits` has run out, and the exit will say which.
    OutOfTime,
    /// Junie has gone by itself.
    Gone,
}

impl Runner {
    /// Returns when Junie has gone, whether or not anybody reads.
    pub(super) async fn follow(&mut self, host: &mut Host) -> Report {
        let mut ending = match &self.junie {
            Ok(junie) => Box::pin(junie.stopping()),
            Err(error) => return failure(&error.clone().scrubbed(&self.journal.redactor)),
        };
        let (mut stop, mut stop_at) = (None, None);
        let exit = loop {
            let may_read = self.journal.unsent.is_empty() || stop.is_some();
            let reason = tokio::select! {
                biased;
                request = host.inbox.next() => self.obey(request),
                cause = &mut ending, if stop.is_none() => Some(match cause {
                    Cause::Itself => Stop::Gone,
                    _ => Stop::OutOfTime,
                }),
                () = at(stop_at), if stop.is_none() => Some(Stop::BadStream),
                // Once Junie has gone, what the gate has yet to say is weighed against its exit.
                event = next_event(&mut self.gate), if !matches!(stop, Some(Stop::Gone)) => self.journal.hear(event).map(Stop::Guard),
                () = self.journal.tend(&host.reader) => None,
                output = next_output(self.junie.as_mut().ok()), if may_read => match output {
                    Output::Exited(exit) => break exit,
                    Output::Stdout(chunk) => self.read(&chunk, &mut stop_at),
                },
            };
            if let Some(reason) = reason {
                self.begin_to_stop(reason, &mut stop);
            }
        };
        self.report(&exit, stop)
    }

    fn obey(&mut self, request: Request) -> Option<Stop> {
        match request {
            Request::Cancel => return Some(Stop::Cancelled),
            Request::Fail(problem) => return Some(Stop::Guard(problem)),
            Request::Warn(warning) => self.journal.warn(warning),
        }
        None
    }

    fn read(&mut self, chunk: &[u8], stop_at: &mut Option<Instant>) -> Option<Stop> {
        let decoder = self.decoder.as_mut()?;
        let mut events = Vec::new();
        let directive = decoder.feed(chunk, &mut events);
        self.journal.add(events, chunk.len());
        if let Some(id) = decoder.unconfirmed_id().filter(|_| self.needs_recovery) {
            self.journal.recorder.unconfirmed_id(id);
            self.journal.is_recoverable = true;
        }
        if self
            .gate
            .as_ref()
            .is_some_and(|gate| is_bypassed(gate, decoder, self.began.stamp))
        {
            return Some(Stop::Guard(Problem::fatal(
                junie_codes::GATE_BYPASSED,
                "Junie took a step without calling any hook, so the policy could not check it, and Junie was stopped. \
                 Look over the project, and check this Junie with `junie-adapter doctor --live`.",
            )));
        }
        match directive {
            Directive::Stop => return Some(Stop::BadStream),
            Directive::StopAfter(wait) => *stop_at = stop_at.or(Some(Instant::now() + wait)),
            Directive::Continue => {}
        }
        None
    }

    /// Tools are denied first, since Junie runs one whose hook dies undecided.
    fn begin_to_stop(&mut self, reason: Stop, stop: &mut Option<Stop>) {
        match (&*stop, &reason) {
            (None, Stop::Gone) => return *stop = Some(reason),
            (None, _) => {}
            // What is learnt after Junie's exit may have happened before it.
            (Some(Stop::Gone), Stop::Guard(_) | Stop::Cancelled) => {
                return *stop = Some(reason);
            }
            (Some(_), _) => return,
        }
        if let Some(gate) = &self.gate {
            gate.deny_all();
        }
        if let Ok(junie) = &self.junie {
            junie.stop();
        }
        self.journal
            .label(|| "Stopping Junie and cleaning up".to_owned());
        *stop = Some(reason);
    }

    fn report(&mut self, exit: &Exit, stop: Option<Stop>) -> Report {
        let ending = match (&stop, exit.cause, exit.code) {
            (_, Cause::TimedOut, _) => Ending::TimedOut,
            (_, Cause::IdleTimedOut, _) => Ending::IdleTimedOut,
            (Some(Stop::Cancelled), ..) => Ending::Cancelled,
            (Some(Stop::Guard(_)), ..) => Ending::Stopped,
            (_, Cause::Itself, Some(code)) => Ending::Exited(code),
            (_, Cause::Itself, None) => Ending::Signalled(exit.signal.unwrap_or_default()),
            _ => Ending::Stopped,
        };
        let mut events = Vec::new();
        let mut report = match self.decoder.take() {
            Some(mut decoder) => {
                if self.gate.as_ref().is_some_and(Gate::has_seen_closing_call) {
                    decoder.note_closing_call();
                }
                decoder.report(ending, &String::from_utf8_lossy(&exit.stderr), &mut events)
            }
            None => Report::new(Outcome::of_direct_mode(ending)),
        };
        self.journal.add(events, 0);
        if let Some(Stop::Guard(problem)) = stop {
            report.fail(problem.code, problem.message);
        }
        self.note_ended(&exit.ended);
        report
    }

    pub(super) fn note_ended(&mut self, programs: &[String]) {
        if programs.is_empty() {
            return;
        }
        let mut names = programs.to_vec();
        names.dedup();
        let message = format!(
            "stopped the processes that Junie left running ({}); set `keepDaemons: true` to keep them after a completed turn",
            names.join(", ")
        );
        self.journal
            .warn(Problem::warning(junie_codes::PROCESSES_ENDED, message));
    }
}

/// Junie skips a hook config that it dislikes. A replayed step has an earlier stamp, or none.
fn is_bypassed(gate: &Gate, decoder: &Decoder, began: u64) -> bool {
    gate.guards_tool_calls()
        && !gate.has_been_reached()
        && decoder
            .latest_step_time()
            .is_some_and(|stamp| stamp > began)
}

async fn at(deadline: Option<Instant>) {
    match deadline {
        Some(deadline) => tokio::time::sleep_until(deadline).await,
        None => pending().await,
    }
}

async fn next_event(gate: &mut Option<Gate>) -> GateEvent {
    match gate {
        Some(gate) => gate.next_event().await,
        None => pending().await,
    }
}

async fn next_output(junie: Option<&mut Child>) -> Output {
    match junie {
        Some(junie) => junie.next_output().await,
        None => pending().await,
    }
}
