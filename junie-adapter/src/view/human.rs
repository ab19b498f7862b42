//! The view for a person: the answer on stdout, everything else on stderr.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use console::{StyledObject, Term};
use junie_protocol::{
    Change, ChangeKind, Completion, Content, Event, Init, Message, Outcome, Problem, ToolUse,
};
use junie_scrub::KnownSecrets;

use super::status_line::StatusLine;
use super::text::{clock, first_line, printable, totals};
use super::{View, print, problem_line};

/// How wide a step may be in a log.
const PIPED_WIDTH: usize = 200;
const MIN_WIDTH: usize = 40;

enum Clock {
    Live(Instant),
    /// The first and the latest timestamp of a transcript.
    Recorded(Option<(u64, u64)>),
}

pub(crate) struct HumanView {
    status: StatusLine,
    secrets: KnownSecrets,
    clock: Clock,
    /// Held back, since a later record can still fail the turn.
    answer: Option<String>,
    /// The command that continues the session.
    next_command: Option<String>,
}

impl HumanView {
    pub(crate) fn live(status: StatusLine, secrets: &KnownSecrets, next_command: String) -> Self {
        Self {
            status,
            clock: Clock::Live(Instant::now()),
            next_command: Some(next_command),
            ..Self::recorded(secrets)
        }
    }

    pub(crate) fn recorded(secrets: &KnownSecrets) -> Self {
        Self {
            status: StatusLine::hidden(),
            secrets: secrets.clone(),
            clock: Clock::Recorded(None),
            answer: None,
            next_command: None,
        }
    }

    fn header(&self, init: &Init) -> String {
        let model = (init.model != "default").then_some(init.model.clone());
        let effort = init.effort.map(|effort| format!("{effort} effort"));
        let facts = [init.version.clone()]
            .into_iter()
            .chain(model)
            .chain(effort);
        let facts: Vec<_> = facts.chain([format!("session {}", init.uuid)]).collect();
        format!(
            "{} {}",
            styled("Junie").bold(),
            styled(self.line(&facts.join(" · "))).dim()
        )
    }

    fn message(&mut self, message: &Message) {
        if let Clock::Recorded(span) = &mut self.clock
            && message.created_at > 0
        {
            *span = Some((
                span.map_or(message.created_at, |(first, _)| first),
                message.created_at,
            ));
        }
        match &message.content {
            Content::ToolUse(step) => self.step(step),
            Content::Text(remark) => self.entry(styled("·").dim(), remark),
            Content::Answer(answer) => self.answer = Some(answer.clone()),
            _ => {}
        }
    }

    fn step(&self, step: &ToolUse) {
        let about = step.input.message.as_ref().or(step.input.details.as_ref());
        let about = about.map(|text| format!("  {}", styled(self.line(text)).dim()));
        let line = format!(
            "{} {} {}{}",
            self.time(),
            styled("●").cyan(),
            self.line(step.step_name()),
            about.unwrap_or_default()
        );
        let width = Term::stderr()
            .size_checked()
            .map_or(PIPED_WIDTH, |(_, columns)| columns.into());
        self.status
            .say(&console::truncate_str(&line, width.max(MIN_WIDTH), "…"));
    }

    fn problem(&self, problem: &Problem) {
        match problem.code {
            "junie_tool_denied" => self.entry(styled("✗").red().bold(), &problem.message),
            "junie_tool_ask" | "junie_stop_blocked" => {
                self.entry(styled("!").yellow().bold(), &problem.message)
            }
            _ => self.status.say(&problem_line(problem, &self.secrets)),
        }
    }

    /// Text in full, with its further lines under its first.
    fn entry(&self, mark: StyledObject<&str>, text: &str) {
        let text = printable(text, &self.secrets);
        let text = text.trim().replace('\n', "\n         ");
        self.status.say(&format!("{} {mark} {text}", self.time()));
    }

    fn completed(&self, done: &Completion) -> io::Result<()> {
        let answer = printable(&done.answer, &self.secrets);
        let answer = answer.trim_end();
        let mut written = Ok(());
        if !answer.is_empty() {
            self.gap();
            written = print(format!("{answer}\n"));
        }
        self.gap();
        for change in &done.changes {
            self.status.say(&self.change(change));
        }
        let facts = totals(&done.usage)
            .into_iter()
            .map(|fact| format!(" · {fact}"));
        let facts = format!("in {}{}", clock(self.elapsed()), facts.collect::<String>());
        self.status.say(&format!(
            "{} {}",
            styled("Done").green().bold(),
            styled(facts).dim()
        ));
        if let Some(command) = self.next_command.as_ref().filter(|_| done.id.is_some()) {
            self.status.say(&format!(
                "{} {}",
                styled("Continue:").dim(),
                self.line(command)
            ));
        }
        written
    }

    fn change(&self, change: &Change) -> String {
        let (mark, path) = match &change.kind {
            ChangeKind::Added => (styled("A").green(), change.path.clone()),
            ChangeKind::Deleted => (styled("D").red(), change.path.clone()),
            ChangeKind::Renamed { from } => {
                (styled("R").cyan(), format!("{from} → {}", change.path))
            }
            _ => (styled("M").yellow(), change.path.clone()),
        };
        format!("  {mark} {}", self.line(&path))
    }

    /// Sets the answer off where both streams share a screen.
    fn gap(&self) {
        if io::stdout().is_terminal() && io::stderr().is_terminal() {
            self.status.say("");
        }
    }

    fn line(&self, text: &str) -> String {
        first_line(&printable(text, &self.secrets))
    }

    fn time(&self) -> StyledObject<String> {
        styled(format!("{:>6}", clock(self.elapsed()))).dim()
    }

    fn elapsed(&self) -> Duration {
        match self.clock {
            Clock::Live(start) => start.elapsed(),
            Clock::Recorded(span) => Duration::from_millis(
                span.map_or(0, |(first, latest)| latest.saturating_sub(first)),
            ),
        }
    }
}

impl View for HumanView {
    fn show(&mut self, events: &[Event]) -> io::Result<()> {
        for event in events {
            match event {
                Event::Init(init) => self.status.say(&self.header(init)),
                Event::Message(message) => self.message(message),
                Event::Error(problem) if !problem.fatal => self.problem(problem),
                _ => {}
            }
        }
        Ok(())
    }

    fn finish(&mut self, outcome: &Outcome) -> io::Result<()> {
        self.status.clear();
        if let Outcome::Completed(done) = outcome {
            return self.completed(done);
        }
        if let Some(answer) = &self.answer {
            self.entry(styled("·").dim(), answer);
        }
        match outcome {
            Outcome::Failed(failure) => self.problem(&failure.problem),
            _ => self.status.say(&format!(
                "{} after {}",
                styled("Cancelled").yellow().bold(),
                clock(self.elapsed())
            )),
        }
        Ok(())
    }
}

fn styled<T>(text: T) -> StyledObject<T> {
    console::style(text).for_stderr()
}
