//! Everything between a prompt and Junie's start. Any error here is a refusal.

use std::sync::Arc;
use std::time::SystemTime;

use junie_args::{Invocation, Prompt};
use junie_env::{ChildEnv, SessionDir, SessionLock, Staged, Staging, Vars, key_variables};
use junie_hooks::{Gate, HookContext, Policy};
use junie_install::{Cli, CliProvider};
use junie_process::Command;
use junie_protocol::{CliVersion, Decoder, Event, Init, Mode, PermissionMode, Problem};
use junie_scrub::{KnownSecrets, Scrub};

use crate::continuation::Start;
use crate::session::Memory;
use crate::store::store_failure;
use crate::{Continuation, Error, SessionBuilder};

/// A session's checked settings.
pub(crate) struct Setup {
    pub(crate) settings: SessionBuilder,
    pub(crate) dir: SessionDir,
    pub(crate) invocation: Invocation,
    pub(crate) cli: Box<dyn CliProvider>,
}

/// A turn that is staged and ready.
pub(crate) struct Launch {
    pub(crate) command: Command,
    /// `None` in direct mode.
    pub(crate) decoder: Option<Decoder>,
    pub(crate) gate: Option<Gate>,
    pub(crate) staged: Staged,
    /// `init` and the warnings so far.
    pub(crate) opening: Vec<Event>,
}

impl Setup {
    pub(crate) async fn prepare(
        &self,
        memory: &Memory,
        vars: &Vars,
    ) -> Result<(Start, Cli), Error> {
        let stored = match memory.continuation {
            Continuation::Create => None,
            _ => self
                .settings
                .store
                .load(&self.dir)
                .await
                .map_err(store_failure)?,
        };
        let start = memory
            .continuation
            .start(self.invocation.mode, stored, self.dir.exists())?;
        Ok((start, self.cli.provide(vars).await?))
    }

    pub(crate) async fn launch(
        &self,
        prompt: Option<String>,
        memory: &Memory,
        vars: &Vars,
    ) -> Result<Launch, Error> {
        let secrets = &memory.secrets;
        let mut warnings = if memory.is_first_turn {
            self.settings.config.warnings.clone()
        } else {
            Vec::new()
        };
        let mut invocation = self.invocation.clone();
        if let Some(prompt) = prompt {
            invocation.prompt = Some(checked_prompt(prompt, secrets, &mut warnings)?);
        }
        // Only for its verdict on the prompt, which must come before anything is written.
        invocation.command_line()?;

        let lock = self.dir.lock()?;
        let (start, cli) = self.prepare(memory, vars).await?;
        match start {
            Start::Resume(id) => invocation.resume = Some(id),
            Start::New { warning } => warnings.extend(warning),
        }
        warnings.extend(unverified(&cli.version));
        warnings.extend(self.settings.config.network.warning(vars));

        let gate = self.open_gate(vars, secrets)?;
        let mut staged = self.stage(lock, gate.as_ref(), secrets).await?;
        warnings.append(&mut staged.warnings);
        warnings
            .iter_mut()
            .for_each(|warning| warning.message = secrets.scrub(&warning.message).into_owned());

        Ok(Launch {
            decoder: (invocation.mode != Mode::Direct).then(|| self.decoder(&invocation)),
            command: self.command(&cli, invocation, &staged, vars)?,
            opening: [Event::Init(self.init(&cli, secrets))]
                .into_iter()
                .chain(warnings.into_iter().map(Event::Error))
                .collect(),
            gate,
            staged,
        })
    }

    pub(crate) fn init(&self, cli: &Cli, secrets: &KnownSecrets) -> Init {
        let mut init = Init::new(
            self.dir.name().as_str(),
            self.settings.project.to_string_lossy(),
            cli.version,
        );
        init.model = self.model().unwrap_or(init.model);
        init.effort = self.invocation.effort;
        init.asset_diagnostics = self
            .settings
            .asset_diagnostics
            .iter()
            .map(|note| secrets.scrub_strings(note))
            .collect();
        init
    }

    fn model(&self) -> Option<String> {
        self.invocation
            .model
            .as_ref()
            .map(|model| model.as_str().to_owned())
    }

    fn is_planning(&self) -> bool {
        self.settings.permission_mode == PermissionMode::Plan
    }

    fn open_gate(&self, vars: &Vars, secrets: &KnownSecrets) -> Result<Option<Gate>, Error> {
        let settings = &self.settings;
        let policy = Policy::new(settings.config.policy.clone())
            .tools(settings.tools.clone())
            .plan_mode(self.is_planning());
        let policy = settings
            .handlers
            .iter()
            .cloned()
            .fold(policy, Policy::handler);
        if policy.is_empty() {
            return Ok(None);
        }
        let policy = policy.command_env(vars.without_keys(secrets).iter());
        let mut context = HookContext::new(&settings.project, self.dir.name().as_str());
        context.model = self.model();
        context.runtime = settings.runtime.clone().unwrap_or(context.runtime);
        Ok(Some(Gate::open(
            Arc::new(policy),
            context,
            secrets.clone(),
            &settings.relay,
        )?))
    }

    async fn stage(
        &self,
        lock: SessionLock,
        gate: Option<&Gate>,
        secrets: &KnownSecrets,
    ) -> Result<Staged, Error> {
        let invocation = &self.invocation;
        let in_flags = [
            invocation.provider.map(|_| "provider"),
            invocation.effort.map(|_| "effort"),
            self.model().map(|_| "model"),
        ];
        let mut staging = Staging::default();
        staging.assets = self.settings.assets.clone();
        staging.plan = self.is_planning();
        staging.config_content = self.settings.config.config_content.clone();
        staging.settings_in_flags = in_flags.into_iter().flatten().collect();
        staging.hooks = gate.map(|gate| gate.hooks().clone()).unwrap_or_default();

        let (project, secrets) = (self.settings.project.clone(), secrets.clone());
        Ok(off_thread(move || lock.stage(&project, &staging, &secrets)).await??)
    }

    fn decoder(&self, invocation: &Invocation) -> Decoder {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        let limit = self
            .settings
            .config
            .limits
            .max_record_bytes
            .map_or(Decoder::DEFAULT_MAX_RECORD_BYTES, usize::from);
        let decoder = Decoder::new()
            .max_record_bytes(limit)
            .started_at(now.as_millis().try_into().unwrap_or(0));
        let decoder = key_variables(invocation.provider)
            .skip(1)
            .fold(decoder, Decoder::key_variable);
        let decoder = self.model().into_iter().fold(decoder, Decoder::model);
        invocation
            .resume
            .clone()
            .into_iter()
            .fold(decoder, Decoder::resuming)
    }

    fn command(
        &self,
        cli: &Cli,
        mut invocation: Invocation,
        staged: &Staged,
        vars: &Vars,
    ) -> Result<Command, Error> {
        let SessionBuilder {
            project, config, ..
        } = &self.settings;
        let paths = &mut invocation.paths;
        paths.project = project.clone();
        paths.cache = self.dir.cache();
        paths.config = staged.config.clone();
        paths.guidelines = staged.guidelines.clone().unwrap_or_default();
        paths.mcp = staged.mcp.clone();
        paths.skills = staged.skills.clone();
        paths.agents = staged.agents.clone();
        paths.extensions = staged.extensions.clone();
        let line = invocation.command_line()?;

        let mut child = ChildEnv::default();
        child.provider = config.provider;
        child.pass_env = config.pass_env.clone();
        child.network = config.network.clone();

        let limits = &config.limits;
        let command = Command::new(&cli.executable)
            .args(line.args)
            .envs(child.build(vars, &self.dir, project).iter());
        let command = command
            .current_dir(project)
            .timeout(limits.turn_timeout)
            .idle_timeout(limits.idle_timeout);
        let command = limits
            .cancel_grace
            .into_iter()
            .fold(command, Command::grace);
        Ok(match line.stdin {
            Some(task) => command.stdin(task),
            None => command.terminal(),
        })
    }
}

/// A key in the prompt would go to the model's provider, and in direct mode into the arguments.
fn checked_prompt(
    text: String,
    secrets: &KnownSecrets,
    warnings: &mut Vec<Problem>,
) -> Result<Prompt, Error> {
    if text.len() > Prompt::MAX_BYTES || !secrets.found_in(&text) {
        return Ok(Prompt::new(text)?);
    }
    warnings.push(Problem::warning(
        "junie_prompt_secret_removed",
        "the prompt held an API key, which Junie gets as [REDACTED]",
    ));
    Ok(Prompt::new(secrets.scrub(&text))?)
}

fn unverified(version: &CliVersion) -> Option<Problem> {
    let message = || {
        format!(
            "Junie {version} is unverified; if turns fail, use {}",
            CliVersion::verified_builds()
        )
    };
    (!version.is_verified()).then(|| Problem::warning("junie_cli_unverified", message()))
}

/// File work would hold up every other session on the runtime.
pub(crate) async fn off_thread<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, Error> {
    tokio::task::spawn_blocking(work)
        .await
        .map_err(|_| cut_short())
}

pub(crate) fn cut_short() -> Error {
    Error::new(
        "junie_internal_error",
        "the turn was cut short by a panic or a shutdown; try again",
    )
}
