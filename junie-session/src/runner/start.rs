//! Everything between a prompt and Junie's start. Any error here is a refusal.

use std::sync::Arc;
use std::time::SystemTime;

use junie_assets::Attachment;
use junie_checks::Checks;
use junie_env::Vars;
use junie_hooks::Gate;
use junie_process::Command;
use junie_protocol::Init;
use junie_store::{Janitor, OpenTurn, SessionLock, SessionRecords, TurnStart};
use serde::Deserialize;
use tokio::sync::OwnedMutexGuard;
use tokio::time::Instant;

use super::journal::Journal;
use super::state::{Began, Runner, off_thread};
use super::surroundings::{KeylessLauncher, Surroundings};
use crate::changes::Snapshots;
use crate::continuation::Past;
use crate::id_store::store_failure;
use crate::memory::Memory;
use crate::network::Restriction;
use crate::plan::{self, Facts, Plan, Task};
use crate::sandbox::Setup;
use crate::settings::Settings;
use crate::{Continuation, Error, checks, guards, remembered};

/// The sole right to run a turn, across processes and within this one.
///
/// It goes along into blocking work, which a cancel cannot stop. The session's next turn then waits
/// for that work, and does not find the lock taken.
struct Claim<Lock> {
    lock: Lock,
    memory: OwnedMutexGuard<Memory>,
}

/// Checks all that a turn would check before it writes anything.
pub(crate) async fn rehearse(
    settings: &Arc<Settings>,
    memory: &Memory,
    vars: &Vars,
) -> Result<Init, Error> {
    let setup = check_guards(settings, memory, vars, true).await?;
    check_past(settings, memory).await?;
    let cli = settings
        .cli
        .provide_outside(vars, setup.distrusted())
        .await?;
    Ok(plan::init(settings, &cli, &setup, &memory.redactor))
}

impl Runner {
    pub(crate) async fn start(
        settings: Arc<Settings>,
        memory: OwnedMutexGuard<Memory>,
        vars: Vars,
        prompt: Option<String>,
        attachments: Vec<Attachment>,
    ) -> Result<Self, Error> {
        let task = Task::check(prompt, attachments, &settings, &memory.redactor)?;
        let mut setup = check_guards(&settings, &memory, &vars, false).await?;

        let dir = settings.dir.clone();
        let claim = off_thread(move || dir.lock().map(|lock| Claim { lock, memory })).await??;
        // A refusal must not wait for a download.
        let (records, past) = check_past(&settings, &claim.memory).await?;
        let cli = settings
            .cli
            .provide_outside(&vars, setup.distrusted())
            .await?;
        setup.add_junie(&cli.executable)?;

        let since_epoch = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        let now = since_epoch.as_millis().try_into().unwrap_or(0);
        let facts = Facts {
            vars,
            cli,
            past,
            setup,
            now,
        };
        let plan = Plan::new(&task, &settings, &claim.memory, &facts)?;
        let preparation = Preparation {
            settings,
            task,
            facts,
            plan,
            records,
        };
        let (mut runner, command) = off_thread(move || preparation.stage(claim)).await??;
        runner.memory.is_first_turn = false;
        runner.junie = runner
            .settings
            .boundaries
            .launcher
            .launch(command)
            .map_err(Restriction::explain);
        Ok(runner)
    }
}

/// A guard that cannot be enforced refuses before anything is staged or downloaded.
async fn check_guards(
    settings: &Arc<Settings>,
    memory: &Memory,
    vars: &Vars,
    is_trial: bool,
) -> Result<Setup, Error> {
    let setup = Setup::plan(settings, vars, is_trial).await?;
    let policy = guards::policy(settings, vars, &setup, &memory.redactor);
    policy.check(&settings.options.project)?;
    Ok(setup)
}

/// Reads what earlier turns have left, and checks that the session may go on from there.
async fn check_past(settings: &Settings, memory: &Memory) -> Result<(SessionRecords, Past), Error> {
    let records = settings.dir.records()?;
    if let Some(limit) = settings.config().limits.max_session_cost_usd {
        records.check_cost(limit)?;
    }
    let stored_id = match memory.continuation {
        Continuation::Create => None,
        _ => settings
            .boundaries
            .store
            .load(&settings.dir)
            .await
            .map_err(store_failure)?,
    };
    let starts_anew = stored_id.is_none()
        && matches!(
            memory.continuation,
            Continuation::Auto | Continuation::Resume
        );
    let past = Past {
        recap: starts_anew.then(|| settings.dir.recap()).flatten(),
        has_folder: settings.dir.exists(),
        stored_id,
        unconfirmed_id: records.summary().unconfirmed_id(),
    };
    memory.continuation.start(settings.invocation.mode, &past)?;
    Ok((records, past))
}

/// A turn that is decided, and has yet to be put in place.
struct Preparation {
    settings: Arc<Settings>,
    task: Task,
    facts: Facts,
    plan: Plan,
    records: SessionRecords,
}

impl Preparation {
    /// Gives a runner that lacks only its child, and the command that starts it. It blocks.
    fn stage(mut self, mut claim: Claim<SessionLock>) -> Result<(Runner, Command), Error> {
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
        let verify_launcher = Arc::new(KeylessLauncher {
            launcher: Arc::clone(&settings.boundaries.launcher),
            surroundings,
        });
        let checks = Arc::new(checks::of_turn(
            &settings,
            &self.facts.vars,
            &redactor,
            verify_launcher,
        ));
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
        let mut warnings = [
            std::mem::take(&mut self.plan.warnings),
            std::mem::take(&mut claim.lock.warnings),
            config_warnings,
            staged.warnings,
            share_warnings,
        ]
        .concat();
        let fail_on = &settings.config().fail_on;
        warnings.retain(|warning| {
            let is_fatal = fail_on.iter().any(|code| code.as_str() == warning.code);
            !self.records.is_repeated_note(warning) || is_fatal
        });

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
