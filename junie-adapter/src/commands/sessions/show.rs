//! `sessions show`: a session's history, drawn as `run` drew it.

use std::io;

use console::style;
use junie_protocol::Event;
use junie_scrub::{KnownSecrets, Scrub};
use junie_session::Error;
use junie_store::{HistoryRecord, RecordedTurn, SessionSettings, StoredSession};
use serde_json::json;

use super::facts;
use crate::status::Status;
use crate::view::text::printable;
use crate::view::{HumanView, View, print, say};

const NO_END: &str = "This turn has no recorded end. The adapter was probably killed.";

pub(super) fn show(
    session: &StoredSession,
    as_json: bool,
    secrets: &KnownSecrets,
) -> Result<Status, Error> {
    let mut pages = Pages::new(secrets);
    let mut is_empty = true;
    for record in session.history()? {
        is_empty = false;
        let written = if as_json {
            print(format!("{}\n", secrets.scrub_strings(&json!(record?))))
        } else {
            pages.draw(record?)
        };
        if written.is_err() {
            return Ok(Status::Success.after_writing(written));
        }
    }
    if is_empty {
        say(
            "This session has no history. Its turns ran with `history: false`, or in an adapter that keeps no history.",
        );
    }
    let written = if as_json {
        Ok(())
    } else {
        pages.close(session)
    };
    Ok(Status::Success.after_writing(written))
}

/// Gives each turn a heading and a view of its own.
struct Pages<'a> {
    secrets: &'a KnownSecrets,
    view: HumanView,
    state: State,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Blank,
    InTurn,
    AfterResult,
}

impl<'a> Pages<'a> {
    fn new(secrets: &'a KnownSecrets) -> Self {
        Self {
            secrets,
            view: HumanView::history(secrets, 0),
            state: State::Blank,
        }
    }

    fn draw(&mut self, record: HistoryRecord) -> io::Result<()> {
        match record {
            HistoryRecord::Turn(turn) => self.heading(&turn),
            HistoryRecord::Gap { message, .. } => self.note(&message),
            HistoryRecord::Event(event) => self.event(*event),
            // A reason may say where a copy of discarded work is.
            HistoryRecord::Verdict(verdict) if !verdict.reason.is_empty() => {
                self.event(Event::Verdict(verdict))
            }
            _ => Ok(()),
        }
    }

    fn heading(&mut self, turn: &RecordedTurn) -> io::Result<()> {
        self.end_turn(NO_END)?;
        (self.view, self.state) = (
            HumanView::history(self.secrets, turn.started_at),
            State::InTurn,
        );
        let title = style(format!("Turn {}", turn.number)).bold();
        let mut heading = format!(
            "{title} {}\n",
            style(facts::epoch_time(turn.started_at)).dim()
        );
        for line in printable(&turn.prompt, self.secrets).trim().lines() {
            heading.push_str(&format!("{} {line}\n", style(">").dim()));
        }
        print(heading)
    }

    fn event(&mut self, event: Event) -> io::Result<()> {
        match &event {
            Event::Unknown(event) => {
                return self.note(&format!(
                    "A record of the unknown type `{}`; `--json` shows it.",
                    event.kind
                ));
            }
            Event::Result(_) => self.state = State::AfterResult,
            _ => {}
        }
        self.view.show(&[event])
    }

    fn end_turn(&self, without_result: &str) -> io::Result<()> {
        if self.state == State::InTurn {
            self.note(without_result)?;
        }
        print(if self.state == State::Blank { "" } else { "\n" })
    }

    fn close(self, session: &StoredSession) -> io::Result<()> {
        self.end_turn(if session.is_running() {
            "This turn is still running."
        } else {
            NO_END
        })?;
        match session.settings() {
            Ok(settings) => self.remembered(&settings)?,
            Err(error) => facts::warn(&error, self.secrets),
        }
        let summary = session
            .summary()
            .inspect_err(|error| facts::warn(error, self.secrets));
        let Some(summary) = summary.ok().filter(|summary| summary.turns > 0) else {
            return Ok(());
        };
        let plural = if summary.turns == 1 { "" } else { "s" };
        let cost = facts::cost(&summary).unwrap_or_else(|| "cost unknown".to_owned());
        print(format!(
            "{} {} turn{plural} · {cost}\n",
            style("In all:").bold(),
            summary.turns
        ))
    }

    fn remembered(&self, settings: &SessionSettings) -> io::Result<()> {
        let flags = facts::remembered_flags(settings).join(" ");
        if flags.is_empty() {
            return Ok(());
        }
        let flags = printable(&flags, self.secrets);
        print(format!("{} {flags}\n", style("Remembers:").bold()))
    }

    fn note(&self, text: &str) -> io::Result<()> {
        print(format!(
            "{}\n",
            style(format!("[{}]", facts::line(text, self.secrets))).dim()
        ))
    }
}
