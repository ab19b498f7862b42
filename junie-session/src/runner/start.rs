//! Checks and decides a turn, and then starts Junie. Any error here is a refusal.

use std::sync::Arc;
use std::time::SystemTime;

use junie_assets::Attachment;
use junie_env::Vars;
use junie_protocol::Init;
use junie_store::SessionRecords;
use tokio::sync::OwnedMutexGuard;

use super::stage::{Claim, Preparation};
use super::state::{Runner, off_thread};
use crate::continuation::Past;
use crate::id_store::store_failure;
use crate::memory::Memory;
use crate::network::Restriction;
use crate::plan::{self, Facts, Plan, Task};
use crate::sandbox::Setup;
use crate::settings::Settings;
use crate::{Continuation, Error, guards};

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
