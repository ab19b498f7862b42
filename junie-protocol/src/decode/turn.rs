//! The state machine: one line of the stream in, events out.

use std::time::Duration;

use bstr::ByteSlice;
use serde::de::IgnoredAny;

use super::directive::Directive;
use super::fault::Fault;
use super::options::Options;
use super::outlet::Outlet;
use super::quote::{self, LONG, SHORT, quote};
use super::wire::{Field, Record};
use super::{result, surrogates, unknown};
use crate::events::{Content, Event, Message, Problem, ToolInput, ToolResult, ToolUse};
use crate::id::NativeId;
use crate::outcome::Completion;

/// How long a Junie that has failed may take to give its cause and its usage.
const LAST_WORDS_WAIT: Duration = Duration::from_secs(1);
const MAX_DIAGNOSTICS: u64 = 20;
/// The step that repeats the answer.
const ANSWER_STEP: &str = "TASK RESULT";

#[derive(Default)]
pub(crate) enum Phase {
    /// No record yet.
    #[default]
    Silent,
    Working,
    /// A valid `result` has come.
    Answered,
    Faulted(Fault),
}

#[derive(Default)]
pub(crate) struct Turn {
    pub(crate) options: Options,
    pub(crate) phase: Phase,
    pub(crate) tentative_id: Option<NativeId>,
    /// What the first `result` held. It outlasts a fault, and has no id until the exit confirms it.
    pub(crate) work: Option<Completion>,
    pub(crate) latest_step_time: Option<u64>,
    pub(crate) last_system_message: String,
    pub(crate) first_noise: String,
    pub(crate) unknown_records: u64,
    pub(crate) made_closing_call: bool,
    /// The last timestamp seen, which stands in for a missing one.
    time: Option<u64>,
    lines: u64,
    records: u64,
    diagnostics: u64,
}

/// Whether a line's LF arrived.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum LineEnd {
    Seen,
    Missing,
}

impl Turn {
    pub(crate) fn read_line(&mut self, bytes: &[u8], end: LineEnd, out: &mut Outlet<'_>) {
        self.lines += 1;
        let text = bytes.to_str_lossy();
        let text = text.trim_start_matches('\u{feff}').trim();
        if text.is_empty() {
            return;
        }
        match &self.phase {
            Phase::Faulted(_) => self.read_last_words(text, out),
            _ => {
                if let Err(fault) = self.read_text(text, end, out) {
                    self.phase = Phase::Faulted(fault);
                }
            }
        }
    }

    pub(crate) fn directive(&self) -> Directive {
        let wait = Directive::StopAfter(LAST_WORDS_WAIT);
        match &self.phase {
            Phase::Faulted(fault) if fault.may_be_a_symptom() => wait,
            Phase::Faulted(Fault::CliError(_)) if self.work.is_none() => wait,
            Phase::Faulted(_) => Directive::Stop,
            _ => Directive::Continue,
        }
    }

    pub(crate) fn refuse_long_line(&mut self) {
        if !matches!(self.phase, Phase::Faulted(_)) {
            self.phase = Phase::Faulted(Fault::RecordTooLarge {
                line: self.lines + 1,
                limit: self.options.max_record_bytes,
            });
        }
    }

    fn read_text(&mut self, text: &str, end: LineEnd, out: &mut Outlet<'_>) -> Result<(), Fault> {
        let line = self.lines;
        if !text.starts_with('{') {
            return self.read_noise(text, out);
        }
        let json = surrogates::replace_unpaired(text);
        match serde_json::from_str(&json) {
            Ok(record) => self.read_record(&record, out),
            Err(_) if end == LineEnd::Missing || began_as_result(text) => {
                Err(Fault::Truncated { line })
            }
            Err(error) => Err(Fault::InvalidJson {
                line,
                column: error.column(),
            }),
        }
    }

    fn read_noise(&mut self, text: &str, out: &mut Outlet<'_>) -> Result<(), Fault> {
        if serde_json::from_str::<IgnoredAny>(text).is_ok() {
            return Err(Fault::InvalidEvent {
                line: self.lines,
                fault: "it is JSON, but not an object".to_owned(),
            });
        }
        let noise = quote(text, SHORT, out);
        let message = format!("Skipped a line that is not JSON: {noise}");
        self.diagnose(junie_codes::PROTOCOL_NOISE, message, out);
        if self.first_noise.is_empty() && !quote::is_jvm_echo(text) {
            self.first_noise = noise;
        }
        Ok(())
    }

    fn read_record(&mut self, record: &Record<'_>, out: &mut Outlet<'_>) -> Result<(), Fault> {
        let line = self.lines;
        let kind = record.kind.nonblank().ok_or(Fault::MissingType { line })?;
        self.records += 1;
        self.note_time(record);
        if let Phase::Silent = self.phase {
            self.phase = Phase::Working;
        }

        match kind {
            "error" => Err(cli_error(record, out)),
            "result" => self.read_result(record, out),
            "session" | "step" | "system" if matches!(self.phase, Phase::Answered) => {
                if kind == "system" {
                    self.last_system_message = quote(&record.prose(), LONG, out);
                }
                let message = format!("Ignored a `{kind}` record that came after the result.");
                self.diagnose(junie_codes::PROTOCOL_LATE_EVENT, message, out);
                Ok(())
            }
            "session" => self.read_session(record, out),
            "step" | "system" => self.read_progress(kind, record, out),
            _ => self.read_unknown(kind, out),
        }
    }

    fn read_session(&mut self, record: &Record<'_>, out: &Outlet<'_>) -> Result<(), Fault> {
        // An id gets stored and passed as an argument, so one that holds a secret is unusable.
        let text = record.session_id.text().filter(|id| out.redact(id) == *id);
        let id: Option<NativeId> = text.and_then(|id| id.parse().ok());
        let id = id.ok_or(Fault::BlankSessionId)?;

        if self.options.resume.as_ref().is_some_and(|old| *old != id) {
            return Err(Fault::SessionIdMismatch);
        }
        if *self.tentative_id.get_or_insert_with(|| id.clone()) != id {
            return Err(Fault::SessionIdChanged);
        }
        Ok(())
    }

    fn read_progress(
        &mut self,
        kind: &str,
        record: &Record<'_>,
        out: &mut Outlet<'_>,
    ) -> Result<(), Fault> {
        if let Some(field) = record.field_that_is_not_text() {
            return Err(Fault::InvalidEvent {
                line: self.lines,
                fault: format!("its `{field}` is not a string"),
            });
        }
        match record.name.nonblank().filter(|_| kind == "step") {
            Some(name) if name.trim() == ANSWER_STEP => {}
            Some(name) => {
                let stamp = record.timestamp.non_negative().map(|time| time as u64);
                self.latest_step_time = self.latest_step_time.max(stamp);
                self.emit_tool_call(name, record, out);
            }
            None => {
                let prose = out.redact(&record.prose()).into_owned();
                if prose.is_empty() {
                    return Ok(());
                }
                if kind == "system" {
                    self.last_system_message = quote(&prose, LONG, out);
                }
                self.emit_text(kind, Content::Text(prose), out);
            }
        }
        Ok(())
    }

    fn read_result(&mut self, record: &Record<'_>, out: &mut Outlet<'_>) -> Result<(), Fault> {
        let line = self.lines;
        let work = result::validate(record, out).map_err(|fault| {
            self.salvage(record, out);
            Fault::InvalidResult { line, fault }
        })?;
        if let Phase::Answered = self.phase {
            let message = "Ignored a second `result` record.".to_owned();
            self.diagnose(junie_codes::PROTOCOL_DUPLICATE_RESULT, message, out);
            return Ok(());
        }

        if !work.answer.trim().is_empty() {
            self.emit_text("result", Content::Answer(work.answer.clone()), out);
        }
        self.keep(work, out);
        self.phase = Phase::Answered;
        Ok(())
    }

    /// A failed turn has cost money too.
    fn salvage(&mut self, record: &Record<'_>, out: &mut Outlet<'_>) {
        if self.work.is_none()
            && let Ok(work) = result::salvage(record, out)
        {
            self.keep(work, out);
        }
    }

    fn keep(&mut self, mut work: Completion, out: &mut Outlet<'_>) {
        let session = self.tentative_id.as_ref().map_or("none", NativeId::as_str);
        for (row, usage) in work.usage.iter_mut().enumerate() {
            usage.id = format!("junie-usage-{session}-{}-{row}", self.options.started_at);
            usage.observed_at = self.now();
            out.emit(Event::Usage(usage.clone()));
        }
        self.work = Some(work);
    }

    fn read_unknown(&mut self, kind: &str, out: &mut Outlet<'_>) -> Result<(), Fault> {
        let quoted = quote(kind, SHORT, out);
        if unknown::sounds_terminal(kind) {
            return Err(Fault::UnknownTerminal {
                line: self.lines,
                kind: quoted,
            });
        }
        self.unknown_records += 1;
        let message = format!("Skipped a record of the unknown type `{quoted}`.");
        self.diagnose(junie_codes::PROTOCOL_UNKNOWN_EVENT, message, out);
        Ok(())
    }

    /// After a fault only the usage still matters, and Junie's own account of a malformed ending.
    fn read_last_words(&mut self, text: &str, out: &mut Outlet<'_>) {
        let json = surrogates::replace_unpaired(text);
        let Ok(record) = serde_json::from_str::<Record<'_>>(&json) else {
            return;
        };
        let seeks_cause = matches!(&self.phase, Phase::Faulted(fault) if fault.may_be_a_symptom());
        match record.kind.text() {
            Some("result") => {
                self.note_time(&record);
                self.salvage(&record, out);
            }
            Some("error") if seeks_cause => self.phase = Phase::Faulted(cli_error(&record, out)),
            Some("system") if seeks_cause => {
                self.last_system_message = quote(&record.prose(), LONG, out);
            }
            _ => {}
        }
    }

    fn emit_tool_call(&self, name: &str, record: &Record<'_>, out: &mut Outlet<'_>) {
        let redacted = |field: &Field<'_>| Some(out.redact(field.nonblank()?).into_owned());
        let input = ToolInput {
            message: redacted(&record.message),
            details: redacted(&record.details),
        };
        let output = redacted(&record.output).or_else(|| input.details.clone());

        let id = self.message_id("step");
        let result_id = [&id, ":result"].concat();
        let call = ToolUse::new(id.clone(), &out.redact(name), input);
        let result = ToolResult::new(id.clone(), output.unwrap_or_default());
        let message = |id, content| Event::Message(Message::new(id, self.now(), content));
        out.emit(message(id, Content::ToolUse(call)));
        out.emit(message(result_id, Content::ToolResult(result)));
    }

    fn emit_text(&self, kind: &str, content: Content, out: &mut Outlet<'_>) {
        let mut message = Message::new(self.message_id(kind), self.now(), content);
        message.model.clone_from(&self.options.model);
        out.emit(Event::Message(message));
    }

    fn diagnose(&mut self, code: &'static str, message: String, out: &mut Outlet<'_>) {
        self.diagnostics += 1;
        let problem = match self.diagnostics.cmp(&MAX_DIAGNOSTICS) {
            std::cmp::Ordering::Less => Problem::warning(code, message),
            std::cmp::Ordering::Equal => Problem::warning(
                junie_codes::PROTOCOL_DIAGNOSTICS_CAPPED,
                "Further warnings about Junie's stream are left out for this turn.",
            ),
            std::cmp::Ordering::Greater => return,
        };
        out.emit(Event::Error(problem));
    }

    fn message_id(&self, kind: &str) -> String {
        // `format!` would cost a tenth of a step's time.
        let (mut time, mut number) = (itoa::Buffer::new(), itoa::Buffer::new());
        [
            "junie-",
            kind,
            "-",
            time.format(self.now()),
            "-",
            number.format(self.records),
        ]
        .concat()
    }

    fn note_time(&mut self, record: &Record<'_>) {
        if let Some(timestamp) = record.timestamp.non_negative() {
            self.time = Some(timestamp as u64);
        }
    }

    fn now(&self) -> u64 {
        self.time.unwrap_or(self.options.started_at)
    }
}

fn cli_error(record: &Record<'_>, out: &Outlet<'_>) -> Fault {
    Fault::CliError(quote(&record.prose(), LONG, out))
}

/// Junie writes `type` first, so even a broken line shows what it was meant to be.
fn began_as_result(line: &str) -> bool {
    line.split('"')
        .skip(1)
        .step_by(2)
        .take(2)
        .eq(["type", "result"])
}
