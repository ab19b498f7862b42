//! Keeps a session's summary and history up to date through one turn.

use std::path::Path;

use junie_env::files::{Durability, FileError};
use junie_env::repository_of;
use junie_protocol::{Content, Event, Mode, NativeId, Problem, Report, Usage};
use serde_json::Value;

use crate::cost;
use crate::error::Error;
use crate::history::{RecordedTurn, Writer};
use crate::session::StoredSession;
use crate::summary::SessionSummary;

/// The facts that a turn's record starts with. Start from `default()` and set fields.
#[derive(Clone, Debug, Default)]
pub struct TurnStart {
    /// The prompt, without keys.
    pub prompt: String,
    /// Milliseconds since the Unix epoch.
    pub started_at: u64,
    /// Who reads Junie's output.
    pub mode: Mode,
    /// One word for each guard that is on, such as `policy` or `sandbox`.
    pub guards: Vec<String>,
    /// The names of the variables that Junie gets as secrets, for a later clean-up to look up.
    pub passed_secrets: Vec<String>,
    /// Whether to keep only the totals, and none of the turn's text.
    pub totals_only: bool,
}

/// What a session's earlier turns have left for the next one.
#[derive(Debug)]
pub struct SessionRecords {
    dir: StoredSession,
    summary: SessionSummary,
    warnings: Vec<Problem>,
}

impl StoredSession {
    /// Reads the records before a turn, and writes nothing. Call it with the session's lock held,
    /// and before staging. A damaged summary starts anew, with a warning.
    ///
    /// # Errors
    /// [`Error::Io`] if the summary cannot be read.
    pub fn records(&self) -> Result<SessionRecords, Error> {
        let mut warnings = Vec::new();
        let mut summary = match self.summary() {
            Err(error @ Error::SummaryDamaged(_)) => {
                warnings.push(Problem::warning(error.code(), DAMAGE_WARNING));
                let mut anew = SessionSummary::default();
                anew.totals_lost = true;
                anew
            }
            other => other?,
        };
        if summary.repository.is_none() {
            // A folder that has gone may have been a worktree of any repository.
            let project = self.last_turn().map(|turn| turn.project);
            let project = project.filter(|folder| Path::new(folder).is_dir());
            summary.repository = project.map(|folder| repository_name(folder.as_ref()));
        }
        Ok(SessionRecords {
            dir: self.clone(),
            summary,
            warnings,
        })
    }
}

const DAMAGE_WARNING: &str =
    "the session's summary was damaged, so its totals and its remembered approvals start anew";

impl SessionRecords {
    /// The summary as the last turn left it.
    pub fn summary(&self) -> &SessionSummary {
        &self.summary
    }

    /// Checks that the session has spent less than `limit_usd`. A turn that was cut before Junie
    /// reported its cost counts as the session's dearest.
    ///
    /// # Errors
    /// [`Error::CostLimit`] if it has not. [`Error::CostUnknown`] or [`Error::SummaryDamaged`] if
    /// the total is not known.
    pub fn check_cost(&self, limit_usd: f64) -> Result<(), Error> {
        self.summary.check_cost(limit_usd)?;
        if self.summary.totals_lost {
            return Err(Error::SummaryDamaged(self.dir.summary_file()));
        }
        Ok(())
    }

    /// Whether an earlier turn gave this warning, and it only tells of something that is missing.
    /// Ask before [`begin`](Self::begin), which stores the answer.
    pub fn is_repeated_note(&mut self, warning: &Problem) -> bool {
        self.summary.given_notes.is_repeat(warning)
    }

    /// Counts a turn in `project` that nothing can refuse any more, and records its prompt.
    /// The warnings say how it differs from the last one.
    ///
    /// # Errors
    /// [`Error::Io`] if the summary cannot be written, since no limit could then be kept.
    pub fn begin(
        self,
        project: &Path,
        start: TurnStart,
    ) -> Result<(Recorder, Vec<Problem>), Error> {
        let (dir, mut summary, mut warnings) = (self.dir, self.summary, self.warnings);
        let repository = repository_name(project);
        warnings.extend(dropped_guards(&summary.guards, &start.guards));
        warnings.extend(moved(summary.repository.as_deref(), &repository));

        summary.turns = summary.turns.saturating_add(1);
        summary.last_status = None;
        summary.open_cost();
        summary.passed_secrets.extend(start.passed_secrets);
        summary.guards = start.guards;
        summary.repository = Some(repository);
        if !start.totals_only {
            summary.note_prompt(&start.prompt);
        }
        dir.write_summary(&summary, Durability::Scratch)?;

        let turn = RecordedTurn {
            number: summary.turns,
            started_at: start.started_at,
            prompt: start.prompt,
        };
        let mut recorder = Recorder {
            dir,
            summary,
            mode: start.mode,
            history: None,
            progress: Progress::Started,
            first_error: None,
        };
        if !start.totals_only {
            match Writer::begin(&recorder.dir, &turn) {
                Ok(writer) => recorder.history = Some(writer),
                Err(error) => recorder.first_error = Some(error),
            }
        }
        Ok((recorder, warnings))
    }
}

/// Records one turn, while the session's lock is held. It removes no secrets: its caller must.
///
/// Each call has written its file when it returns, so a kill loses nothing before it. A write
/// that fails does not disturb the turn; [`finish`](Self::finish) tells of it.
#[derive(Debug)]
pub struct Recorder {
    dir: StoredSession,
    summary: SessionSummary,
    mode: Mode,
    history: Option<Writer>,
    progress: Progress,
    first_error: Option<FileError>,
}

/// How far a turn has come, as far as its cost is concerned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Progress {
    Started,
    Worked,
    CostSettled,
}

impl Recorder {
    /// Records events in one write. It skips `operation` labels, and the closing events.
    /// A cost is counted at once, so give the `usage` events of a turn together.
    pub fn events(&mut self, events: &[Event]) {
        let mut usage = Vec::new();
        for event in events {
            match event {
                Event::Usage(row) => usage.push(row),
                Event::Message(message) if matches!(message.content, Content::ToolUse(_)) => {
                    self.progress = self.progress.max(Progress::Worked);
                }
                _ => {}
            }
        }
        self.settle_cost(&usage);
        self.append(|history| history.progress(events));
    }

    /// Keeps the id of a new conversation until a turn is confirmed. A repeat costs nothing.
    pub fn unconfirmed_id(&mut self, id: &NativeId) {
        if self.summary.set_unconfirmed_id(Some(id)) {
            self.save(Durability::Scratch);
        }
    }

    /// Replaces the remembered approvals, the oldest first. The newest 256 KiB are kept.
    pub fn approvals(&mut self, approvals: Vec<Value>) {
        if self.summary.approvals != approvals {
            self.summary.set_approvals(approvals);
            self.save(Durability::Scratch);
        }
    }

    /// Records the ending and its cost. Call it once any confirmed id has been stored.
    /// It returns a warning if some of the turn could not be recorded.
    #[must_use = "the user should hear of a turn that was not recorded"]
    pub fn finish(mut self, report: &Report) -> Option<Problem> {
        self.summary.last_status = Some(report.status());
        if report.confirmed_id().is_some() {
            self.summary.set_unconfirmed_id(None);
        }
        self.settle_cost(&Vec::from_iter(report.usage()));
        if self.progress != Progress::CostSettled
            && !cost::was_cut(report, self.progress == Progress::Worked)
        {
            self.summary.settle_cost(&[]);
        }
        // Only money is worth the wait for the disk: a limit depends on it.
        self.save(match self.progress {
            Progress::CostSettled => Durability::Synced,
            _ => Durability::Scratch,
        });
        let closing = report.closing_events(self.mode);
        self.append(|history| history.ending(&closing));

        let message = format!("this turn is not fully recorded: {}", self.first_error?);
        Some(Problem::warning(junie_codes::HISTORY_FAILED, message))
    }

    fn settle_cost(&mut self, usage: &[&Usage]) {
        if !usage.is_empty() && self.progress != Progress::CostSettled {
            self.progress = Progress::CostSettled;
            self.summary.settle_cost(usage);
            self.save(Durability::Scratch);
        }
    }

    fn append(&mut self, write: impl FnOnce(&mut Writer) -> Result<(), FileError>) {
        if let Some(Err(error)) = self.history.as_mut().map(write) {
            self.history = None;
            self.first_error.get_or_insert(error);
        }
    }

    fn save(&mut self, durability: Durability) {
        if let Err(error) = self.dir.write_summary(&self.summary, durability) {
            self.first_error.get_or_insert(error);
        }
    }
}

fn repository_name(project: &Path) -> String {
    repository_of(project).to_string_lossy().into_owned()
}

fn dropped_guards(before: &[String], now: &[String]) -> Option<Problem> {
    let dropped = before.iter().filter(|guard| !now.contains(guard));
    let dropped: Vec<&str> = dropped.map(String::as_str).collect();
    let message = format!(
        "this turn runs without the {} that the session's last turn had; \
         if you did not intend that, stop it and check your flags and config",
        dropped.join(" and the ")
    );
    (!dropped.is_empty()).then(|| Problem::warning(junie_codes::GUARD_DROPPED, message))
}

fn moved(before: Option<&str>, now: &str) -> Option<Problem> {
    let before = before.filter(|before| *before != now)?;
    let message = format!(
        "this session last ran in {before} and now runs in {now}, so Junie may remember other code; \
         if this is a different project, use another session name"
    );
    Some(Problem::warning(junie_codes::SESSION_MOVED, message))
}
