//! Puts a decided turn in place: its folders, files, sandbox, gate and records.

use std::sync::Arc;

use junie_checks::Checks;
use junie_hooks::Gate;
use junie_process::Command;
use junie_protocol::Problem;
use junie_store::{Janitor, OpenTurn, SessionLock, SessionRecords, TurnStart};
use serde::Deserialize;
use tokio::sync::OwnedMutexGuard;
use tokio::time::Instant;

use super::journal::Journal;
use super::state::{Began, Runner};
use super::surroundings::{KeylessLauncher, Surroundings};
use crate::changes::Snapshots;
use crate::memory::Memory;
use crate::plan::{Facts, Plan, Task};
use crate::redactor::Redactor;
use crate::settings::Settings;
use crate::{Error, checks, guards, remembered};

/// The sole right to run a turn, across processes and within this one.
///
/// It goes along into blocking work, which a cancel cannot stop. The session's next turn then waits
/// for that work, and does not find the lock taken.
pub(super) struct Claim<Lock> {
    pub(super) lock: Lock,
    pub(super) memory: OwnedMutexGuard<Memory>,
}

/// A turn that is decided, and has yet to be put in place.
pub(super) struct Preparation {
    pub(super) settings: Arc<Settings>,
    pub(super) task: Task,
    pub(super) facts: Facts,
    pub(super) plan: Plan,
    pub(super) records: SessionRecords,
}

impl Preparation {
    /// Gives a runner that lacks only its child, and the command that starts it. It blocks.
    pub(super) fn stage(
        mut self,
        mut claim: Claim<SessionLock>,
    ) -> Result<(Runner, Command), Error> {
        let settings = Arc::clone(&self.settings);
        let redactor = claim.memory.redactor.clone();
        let (project, keys) = (&settings.options.project, &redactor.keys);
        let janitor = start_janitor(&settings, &mut claim)?;
        let mut claim: Claim<OpenTurn> = Claim {
            lock: claim.lock.open_turn(project, keys)?,
            memory: claim.memory,
        };
        let number = self.records.summary().turns + 1;
        // First, so that no kill can leave a recorded turn that the janitor does not know of.
        if let Some(janitor) = &janitor {
            janitor.close_turn_later(number);
        }
        let mut snapshots = Snapshots::begin(&settings, &self.facts, number, keys);
        snapshots.tell_of_restores(&mut self.plan, self.task.text.as_deref());
        let staged = self.plan.staging.stage(&settings.dir, project, keys)?;
        self.plan.set_paths(&settings, &staged);
        self.facts.setup.add_assets(&staged.sources)?;
        let Facts { vars, setup, .. } = &self.facts;
        if let (Some(janitor), Some(sandbox)) = (&janitor, &setup.sandbox) {
            janitor.remove_later(sandbox.temporary());
        }
        let (surroundings, share_warnings) =
            Surroundings::stage(&settings, vars, setup, &mut claim.lock)?;
        let mut command = surroundings.around_junie(self.command()?);

        let restriction = surroundings.restriction.clone();
        let checks = self.checks(&redactor, surroundings);
        let gate = self.open_gate(&claim.memory, &checks, &mut snapshots)?;
        if let (Some(janitor), Some(folder)) = (&janitor, gate.as_ref().and_then(Gate::folder)) {
            janitor.remove_later(folder);
        }
        if let (Some(restriction), Some(gate)) = (&restriction, &gate) {
            restriction.report_to(gate, &settings.dir.gate())?;
        }
        let hooks = gate.as_ref().map(Gate::hooks).cloned().unwrap_or_default();
        let config_warnings = self
            .plan
            .staging
            .write_config(&settings.dir, &hooks, keys)?;
        if let Some(janitor) = janitor {
            command = command.hold_until_gone(janitor.into_pipe());
        }

        if claim.memory.is_first_turn {
            remembered::store(&settings, self.facts.setup.sandbox.as_ref())?;
        }
        let warnings = self.news(
            [
                std::mem::take(&mut claim.lock.warnings),
                config_warnings,
                staged.warnings,
                share_warnings,
            ]
            .concat(),
        );

        let approvals = self.records.summary().approvals.clone();
        let turn_start = self.turn_start();
        let (recorder, record_warnings) = self.records.begin(project, turn_start)?;
        let mut journal = Journal::open(&settings, self.plan.init, recorder, redactor, approvals);
        for warning in [record_warnings, warnings, snapshots.start()].concat() {
            journal.warn(warning);
        }

        let runner = Runner {
            junie: Err(Error::interrupted_task()),
            decoder: self.plan.decoder,
            gate,
            _restriction: restriction,
            checks,
            journal,
            snapshots,
            open_turn: claim.lock,
            memory: claim.memory,
            settings,
            began: Began {
                instant: Instant::now(),
                stamp: self.facts.now,
            },
            needs_recovery: self.plan.needs_recovery,
        };
        Ok((runner, command))
    }

    /// The plan's warnings and those of staging, without the notes that an earlier turn gave.
    fn news(&mut self, of_staging: Vec<Problem>) -> Vec<Problem> {
        let mut warnings = [std::mem::take(&mut self.plan.warnings), of_staging].concat();
        warnings.retain(|warning| {
            !self.records.is_repeated_note(warning)
                || self.settings.config().fails_on(&warning.code)
        });
        warnings
    }

    fn checks(&self, redactor: &Redactor, surroundings: Surroundings) -> Arc<Checks> {
        let launcher = Arc::new(KeylessLauncher {
            launcher: Arc::clone(&self.settings.boundaries.launcher),
            surroundings,
        });
        Arc::new(checks::of_turn(
            &self.settings,
            &self.facts.vars,
            redactor,
            launcher,
        ))
    }

    fn open_gate(
        &self,
        memory: &Memory,
        checks: &Arc<Checks>,
        snapshots: &mut Snapshots,
    ) -> Result<Option<Gate>, Error> {
        let approvals = self.records.summary().approvals.iter();
        // An answer that this release cannot read is asked for again.
        let remembered = approvals.filter_map(|answer| Deserialize::deserialize(answer).ok());
        let policy = guards::policy(
            &self.settings,
            &self.facts.vars,
            &self.facts.setup,
            &memory.redactor,
        );
        let gate = guards::gate(&self.settings, snapshots.inform(policy), &memory.redactor)
            .stop_check(checks::at_stop(checks))
            .remembered(remembered.collect());
        let gate = snapshots.hold_tools(gate);
        // A restricted network asks and reports through it.
        let needed = (gate.is_needed() || self.facts.setup.network.is_some()).then_some(gate);
        let open = |gate| guards::open(gate, &self.settings, &self.facts.setup);
        needed.map(open).transpose()
    }

    fn command(&self) -> Result<Command, Error> {
        let limits = &self.settings.config().limits;
        let line = self.plan.invocation.command_line()?;
        let mut command = Command::new(&self.facts.cli.executable)
            .args(line.args)
            .current_dir(&self.settings.options.project)
            .timeout(limits.turn_timeout)
            .idle_timeout(limits.idle_timeout);
        if let Some(grace) = limits.cancel_grace {
            command = command.grace(grace);
        }
        if self.settings.config().keep_daemons {
            command = command.defer_sweep();
        }
        Ok(match line.stdin {
            Some(task) => command.stdin(task),
            None => command.terminal(),
        })
    }

    fn turn_start(&self) -> TurnStart {
        TurnStart {
            prompt: self.task.text.clone().unwrap_or_default(),
            started_at: self.facts.now,
            mode: self.settings.invocation.mode,
            guards: guards::lasting_guards(&self.settings, &self.facts.setup),
            passed_secrets: self
                .settings
                .config()
                .pass_secrets
                .iter()
                .map(|name| name.as_str().to_owned())
                .collect(),
            totals_only: self.settings.config().history == Some(false),
        }
    }
}

/// `None` for a host that has no program to be the janitor.
fn start_janitor(
    settings: &Settings,
    claim: &mut Claim<SessionLock>,
) -> Result<Option<Janitor>, Error> {
    let Some(mut command) = settings.boundaries.janitor.command() else {
        return Ok(None);
    };
    junie_process::detach(&mut command);
    Ok(Some(
        claim
            .lock
            .start_janitor(command, &claim.memory.redactor.keys)?,
    ))
}
