//! The view for a person: the answer on stdout, everything else on stderr.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use console::{StyledObject, Term};
use junie_protocol::{
    Content, Event, Init, Message, Operation, ToolUse, TurnResult, TurnStatus, Verdict,
};
use junie_scrub::KnownSecrets;

use super::changes::change_lines;
use super::denied;
use super::output::{View, coded_line, print};
use super::status_line::StatusLine;
use super::text::{clock, first_line, inert_json, printable, totals};

const MAX_SHOWN_CHANGES: usize = 100;

/// How wide a step may be in a log.
const PIPED_WIDTH: usize = 200;
const MIN_WIDTH: usize = 40;

enum Clock {
    Live(Instant),
    /// The first and the latest timestamp of a transcript.
    Recorded(Option<(u64, u64)>),
}

/// Where the lines around the answer go.
enum Margin {
    Stderr(StatusLine),
    /// A history is read as one text.
    Stdout,
}

/// How much is shown beside the answer and errors.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Detail {
    Quiet,
    Normal,
    Verbose,
}

pub(crate) struct HumanView {
    detail: Detail,
    margin: Margin,
    secrets: KnownSecrets,
    clock: Clock,
}

impl HumanView {
    pub(crate) fn live(status: StatusLine, secrets: &KnownSecrets) -> Self {
        Self {
            detail: Detail::Normal,
            margin: Margin::Stderr(status),
            secrets: secrets.clone(),
            clock: Clock::Live(Instant::now()),
        }
    }

    pub(crate) fn recorded(secrets: &KnownSecrets) -> Self {
        Self {
            clock: Clock::Recorded(None),
            ..Self::live(StatusLine::hidden(), secrets)
        }
    }

    /// For a past turn that began at this many milliseconds since the Unix epoch.
    pub(crate) fn history(secrets: &KnownSecrets, started_at: u64) -> Self {
        Self {
            detail: Detail::Normal,
            margin: Margin::Stdout,
            secrets: secrets.clone(),
            clock: Clock::Recorded(Some((started_at, started_at))),
        }
    }

    pub(crate) fn detail(self, detail: Detail) -> Self {
        Self { detail, ..self }
    }

    /// Any verdict but `allow` is followed by a warning, which shows it.
    fn verdict(&self, verdict: &Verdict) {
        if verdict.decision != "allow" {
            return;
        }
        let Verdict {
            tool,
            summary,
            reason,
            ..
        } = verdict;
        let call = format!("allowed {tool} `{summary}`");
        self.entry(styled("✓").green(), &format!("{call}\n{reason}"));
    }

    fn output(&self, text: &str) {
        for line in printable(text, &self.secrets).trim_end().lines() {
            self.say(&format!("         {}", styled(format!("│ {line}")).dim()));
        }
    }

    fn denied(&self, result: &TurnResult) {
        if !result.denied.is_empty() {
            self.say(&styled("Denied:").red().bold().to_string());
        }
        for line in denied::lines(&result.denied) {
            self.say(&printable(&line, &self.secrets));
        }
    }

    fn warning(&self, code: &str, message: &str) {
        match code {
            junie_codes::TOOL_DENIED => self.entry(styled("✗").red().bold(), message),
            junie_codes::TOOL_ASK | junie_codes::STOP_BLOCKED => {
                self.entry(styled("!").yellow().bold(), message)
            }
            _ => self.say(&coded_line(false, code, message, &self.secrets)),
        }
    }

    /// What is in force. A turn of an earlier release may not have recorded all of it.
    fn header(&self, init: &Init) -> String {
        let facts = [
            Some(init.version.clone()),
            Some(format!("model {}", init.model)),
            init.effort.map(|effort| format!("effort {effort}")),
            init.preset
                .as_ref()
                .map(|preset| format!("preset {preset}")),
            init.sandbox.as_ref().map(|mode| format!("sandbox {mode}")),
            init.network.as_ref().map(|mode| format!("network {mode}")),
            Some(format!("session {}", init.uuid)),
            Some(format!("in {}", init.cwd)),
        ];
        let facts: Vec<String> = facts.into_iter().flatten().collect();
        let facts = printable(&facts.join(" · "), &self.secrets).replace('\n', " ");
        format!("{} {}", styled("Junie").bold(), styled(facts).dim())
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
            Content::ToolResult(result) if self.detail == Detail::Verbose => {
                self.output(&result.content)
            }
            Content::Text(remark) => self.entry(styled("·").dim(), remark),
            // The answer waits for the result, since a later record can still fail the turn.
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
        self.say(&console::truncate_str(&line, width.max(MIN_WIDTH), "…"));
    }

    /// Text in full, with its further lines under its first.
    fn entry(&self, mark: StyledObject<&str>, text: &str) {
        let text = printable(text, &self.secrets);
        let text = text.trim().replace('\n', "\n         ");
        self.say(&format!("{} {mark} {text}", self.time()));
    }

    fn result(&self, result: &TurnResult) -> io::Result<()> {
        if let Margin::Stderr(status) = &self.margin {
            status.clear();
        }
        if result.status == TurnStatus::Completed {
            return self.completed(result);
        }
        if !result.answer.trim().is_empty() {
            self.entry(styled("·").dim(), &result.answer);
        }
        self.changes(result);
        self.denied(result);
        if let (Some(code), Some(message)) = (&result.code, &result.message) {
            self.say_always(&coded_line(true, code, message, &self.secrets));
        }
        match result.status {
            TurnStatus::Cancelled => self.summary(styled("Cancelled").yellow(), "after", result),
            _ if !totals(result).is_empty() => {
                self.summary(styled("Failed").red(), "after", result)
            }
            _ => {}
        }
        Ok(())
    }

    fn completed(&self, result: &TurnResult) -> io::Result<()> {
        let answer = match &result.output {
            Some(output) => inert_json(output),
            None => printable(&result.answer, &self.secrets),
        };
        let answer = answer.trim_end();
        let mut written = Ok(());
        if !answer.is_empty() {
            self.gap();
            written = print(format!("{answer}\n"));
        }
        self.gap();
        self.changes(result);
        self.denied(result);
        self.summary(styled("Done").green(), "in", result);
        written
    }

    fn summary(&self, status: StyledObject<&str>, preposition: &str, result: &TurnResult) {
        let duration = match result.duration_ms {
            0 => self.elapsed(),
            millis => Duration::from_millis(millis),
        };
        let facts = [format!("{preposition} {}", clock(duration))];
        let facts: Vec<_> = facts.into_iter().chain(totals(result)).collect();
        self.say(&format!(
            "{} {}",
            status.bold(),
            styled(facts.join(" · ")).dim()
        ));
    }

    fn changes(&self, result: &TurnResult) {
        let (shown, others) = result
            .changes
            .split_at(result.changes.len().min(MAX_SHOWN_CHANGES));
        let plain = console::Style::new().for_stderr();
        change_lines(shown, &plain, &self.secrets)
            .iter()
            .for_each(|line| self.say(line));
        if !others.is_empty() {
            self.say(&format!(
                "  and {} more; `junie-adapter diff --stat` lists them all",
                others.len()
            ));
        }
    }

    /// Sets the answer off where both streams share a screen.
    fn gap(&self) {
        if io::stdout().is_terminal() && io::stderr().is_terminal() {
            self.say("");
        }
    }

    fn say(&self, line: &str) {
        if self.detail != Detail::Quiet {
            self.say_always(line);
        }
    }

    fn say_always(&self, line: &str) {
        match &self.margin {
            Margin::Stderr(status) => status.say(line),
            // The lines are styled for stderr. A closed stdout shows at the answer.
            Margin::Stdout if console::colors_enabled() => drop(print(format!("{line}\n"))),
            Margin::Stdout => drop(print(format!("{}\n", console::strip_ansi_codes(line)))),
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
                Event::Init(init) => self.say(&self.header(init)),
                Event::Message(message) => self.message(message),
                Event::Error(problem) if !problem.fatal => {
                    self.warning(&problem.code, &problem.message)
                }
                Event::Operation(Operation::Started { message, .. }) => {
                    if let Margin::Stderr(status) = &self.margin {
                        status.busy(self.line(message));
                    }
                }
                Event::Verdict(verdict) => self.verdict(verdict),
                Event::Result(result) => self.result(result)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn suggest(&mut self, label: &str, command: &str) {
        let command = printable(command, &self.secrets);
        self.say(&format!("{} {command}", styled(label).dim()));
    }
}

fn styled<T>(text: T) -> StyledObject<T> {
    console::style(text).for_stderr()
}
