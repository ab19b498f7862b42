//! The two snapshots of a running turn.

use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use junie_args::Prompt;
use junie_hooks::{GateBuilder, Policy};
use junie_protocol::{Change, ChangeKind, Mode, Problem};
use junie_scrub::{KnownSecrets, Scrub};
use junie_snapshot::git::User;
use junie_undo::{Access, Outcome, Recording, Timeline, Turn};
use tokio::sync::watch;

use super::archive::archive;
use super::own_work::TurnsWork;
use super::stored::listed;
use crate::plan::{Facts, Plan};
use crate::settings::Settings;

/// Junie is not started until the first snapshot is done or has had this long. Most are done by
/// then, and so do not depend on Junie's hooks.
const HEAD_START: Duration = Duration::from_millis(100);
/// A tool call that has waited this long for it is denied.
const LONGEST_HOLD: Duration = Duration::from_secs(300);

type Opened = Result<(), junie_undo::Error>;

/// Dropping it takes the closing snapshot, or forgets a turn that never started.
pub(crate) struct Snapshots {
    timeline: Timeline,
    /// `None` if the archive cannot be written, and once the turn is closed.
    recording: Option<Arc<Recording>>,
    /// Until the opening snapshot is known to be done.
    opening: Option<mpsc::Receiver<Opened>>,
    is_open: watch::Receiver<bool>,
    began: Instant,
    has_started: bool,
    warnings: Vec<Problem>,
}

/// What the snapshots say of a turn.
#[derive(Default)]
pub(crate) struct Findings {
    /// `None` if the turn was not recorded.
    changes: Option<Vec<Change>>,
    pub(crate) leak: Option<Problem>,
    pub(crate) warnings: Vec<Problem>,
}

impl Findings {
    /// The changes, with nothing in their paths that `secrets` removes.
    pub(crate) fn changes_without(&self, secrets: &dyn Scrub) -> Option<Vec<Change>> {
        let mut changes = self.changes.clone()?;
        for change in &mut changes {
            change.path = secrets.scrub(&change.path).into_owned();
            if let ChangeKind::Renamed { from } = &mut change.kind {
                *from = secrets.scrub(from).into_owned();
            }
        }
        Some(changes)
    }
}

impl Snapshots {
    /// Begins the opening snapshot on a thread of its own. It blocks while an undo runs.
    pub(crate) fn begin(
        settings: &Settings,
        facts: &Facts,
        number: u64,
        keys: &KnownSecrets,
    ) -> Self {
        let mut archive = archive(&settings.dir, keys);
        archive.user = User::from_variables(|name| facts.vars.get(name).map(Into::into));
        if let Some(sandbox) = facts.setup.sandbox.clone() {
            archive.user = archive.user.avoiding(move |file| sandbox.is_hidden(file));
        }
        let timeline = archive.session(settings.dir.segment());
        let (set_open, is_open) = watch::channel(false);
        let (set_opened, opening) = mpsc::channel();
        let recording = timeline.begin(turn(settings, facts, number)).map(Arc::new);
        match &recording {
            Ok(recording) => {
                let recording = Arc::clone(recording);
                thread::spawn(move || {
                    let opened = recording.open();
                    drop(recording);
                    set_open.send_replace(true);
                    set_opened.send(opened)
                });
            }
            Err(_) => drop(set_opened),
        }
        Self {
            timeline,
            warnings: Vec::from_iter(recording.as_ref().err().map(not_recorded)),
            recording: recording.ok(),
            opening: Some(opening),
            is_open,
            began: Instant::now(),
            has_started: false,
        }
    }

    /// Tells Junie of undos and redos since its last turn. That goes after the prompt where it can,
    /// because a resumed conversation may not read its instructions again.
    pub(crate) fn tell_of_restores(&self, plan: &mut Plan, prompt: Option<&str>) {
        let Some(news) = self.timeline.news() else {
            return;
        };
        let news = format!(
            "{news}\nWhat you remember of these files is out of date. Read them again before you rely on them."
        );
        let prompt = prompt.filter(|_| plan.invocation.mode != Mode::Direct);
        match prompt.and_then(|prompt| Prompt::new(format!("{prompt}\n\n{news}")).ok()) {
            Some(prompt) => plan.invocation.prompt = Some(prompt),
            None => plan.staging.instructions.push(news),
        }
    }

    /// Gives the policy the facts by which Junie may discard what it has made.
    pub(crate) fn inform(&self, policy: Policy) -> Policy {
        match self.recording.as_ref().filter(|it| it.is_recorded()) {
            Some(recording) => policy.own_work(Arc::new(TurnsWork(Arc::clone(recording)))),
            None => policy,
        }
    }

    /// Makes sure that no tool runs before the opening snapshot is done. It blocks, and without a
    /// gate it does so until then.
    pub(crate) fn hold_tools(&mut self, gate: GateBuilder) -> GateBuilder {
        match gate.is_needed() {
            true => self.await_opening(HEAD_START.saturating_sub(self.began.elapsed())),
            false => self.await_opening(Duration::MAX),
        }
        match self.opening {
            Some(_) => gate.ready(self.is_open.clone(), LONGEST_HOLD),
            None => gate,
        }
    }

    /// Says that nothing refuses the turn any more, and gives the warnings so far.
    pub(crate) fn start(&mut self) -> Vec<Problem> {
        self.has_started = true;
        std::mem::take(&mut self.warnings)
    }

    /// Takes the closing snapshot, once Junie has gone. It blocks.
    pub(crate) fn close(&mut self, has_completed: bool) -> Findings {
        self.await_opening(Duration::MAX);
        let closed = self.recording.take().map_or(Ok(None), |it| it.close());
        let mut findings = match closed {
            Ok(outcome) => outcome.map(findings).unwrap_or_default(),
            Err(error) => {
                let message = format!(
                    "{error} The end of this turn was not recorded, so its list of changes is \
                     Junie's own. `junie-adapter undo --force` can still go back to its start."
                );
                self.warnings.push(Problem::warning(error.code(), message));
                Findings::default()
            }
        };
        // After any other ending, Junie may not have read its prompt.
        if has_completed || findings.changes.as_ref().is_some_and(|it| !it.is_empty()) {
            self.timeline.forget_news();
        }
        findings.warnings.append(&mut self.warnings);
        findings
    }

    fn await_opening(&mut self, patience: Duration) {
        match self.opening.as_ref().map(|it| it.recv_timeout(patience)) {
            Some(Err(mpsc::RecvTimeoutError::Timeout)) => return,
            Some(Ok(Err(error))) => self.warnings.push(not_recorded(&error)),
            _ => {}
        }
        self.opening = None;
    }
}

impl Drop for Snapshots {
    fn drop(&mut self) {
        self.await_opening(Duration::MAX);
        match self.recording.take() {
            Some(recording) if self.has_started => drop(recording.close()),
            Some(recording) => recording.forget(),
            None => {}
        }
    }
}

fn turn(settings: &Settings, facts: &Facts, number: u64) -> Turn {
    let (project, config) = (&settings.options.project, settings.config());
    let mut turn = Turn::new(number, project);
    turn.added_folders = facts.setup.added_folders().to_vec();
    turn.access = match &facts.setup.sandbox {
        Some(sandbox) if !sandbox.can_write(project) && turn.added_folders.is_empty() => {
            Access::ReadOnly
        }
        _ if config.snapshots == Some(false) => Access::Unrecorded,
        _ => Access::Recorded,
    };
    turn
}

fn not_recorded(error: &junie_undo::Error) -> Problem {
    let advice = match error.code() {
        junie_codes::SNAPSHOT_SKIPPED => {
            " Add the large folders to .gitignore, or set `snapshots: false`."
        }
        _ => "",
    };
    let message = format!(
        "{error} This turn has no snapshot, so it has no diff and cannot be undone.{advice}"
    );
    Problem::warning(error.code(), message)
}

fn findings(outcome: Outcome) -> Findings {
    Findings {
        changes: Some(listed(&outcome.diff)),
        leak: outcome
            .leak_message()
            .map(|it| Problem::fatal(junie_codes::SECRET_IN_PROJECT, it)),
        warnings: Vec::from_iter(
            outcome
                .programs_message()
                .map(|it| Problem::warning(junie_codes::GIT_HOOKS_CHANGED, it)),
        ),
    }
}
