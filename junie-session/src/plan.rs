//! Decides what one turn will do. It touches no file, clock or process.

use junie_args::{Invocation, Prompt};
use junie_assets::{Attachment, Passed, Staged, Staging};
use junie_checks::OutputSchema;
use junie_env::{HostTask, Vars, key_variables};
use junie_install::Cli;
use junie_protocol::{CliVersion, Decoder, Init, Mode, PermissionMode, Problem};
use junie_scrub::Scrub;

use crate::continuation::{Past, Start};
use crate::memory::Memory;
use crate::network::{NetworkPlan, unused_allow_lists};
use crate::redactor::Redactor;
use crate::sandbox::{Sandbox, Setup};
use crate::settings::Settings;
use crate::{Error, guards};

/// A prompt that suits the mode and holds no key.
pub(crate) struct Task {
    pub(crate) text: Option<String>,
    attachments: Vec<Attachment>,
    had_secret: bool,
}

impl Task {
    /// A key in the prompt would go to the model's provider, and in direct mode into the arguments.
    pub(crate) fn check(
        prompt: Option<String>,
        attachments: Vec<Attachment>,
        settings: &Settings,
        redactor: &Redactor,
    ) -> Result<Self, Error> {
        if prompt
            .as_ref()
            .is_some_and(|text| text.len() > Prompt::MAX_BYTES)
        {
            return Err(junie_args::Error::PromptTooLarge.into());
        }
        let text = prompt
            .as_deref()
            .map(|text| redactor.scrub(text).into_owned());
        let task = Self {
            had_secret: text != prompt,
            text,
            attachments,
        };
        task.invocation(settings)?.command_line()?;
        Ok(task)
    }

    fn invocation(&self, settings: &Settings) -> Result<Invocation, Error> {
        let mut invocation = settings.invocation.clone();
        invocation.prompt = self.text.as_deref().map(Prompt::new).transpose()?;
        Ok(invocation)
    }
}

/// What had to be looked up for a turn.
pub(crate) struct Facts {
    pub(crate) vars: Vars,
    pub(crate) cli: Cli,
    pub(crate) past: Past,
    pub(crate) setup: Setup,
    /// In milliseconds since the Unix epoch.
    pub(crate) now: u64,
}

pub(crate) struct Plan {
    /// It lacks only the paths, which staging gives.
    pub(crate) invocation: Invocation,
    pub(crate) staging: Staging,
    pub(crate) init: Init,
    pub(crate) warnings: Vec<Problem>,
    /// `None` in direct mode.
    pub(crate) decoder: Option<Decoder>,
    /// Whether a cut would lose the conversation, because its id is not the stored one.
    pub(crate) needs_recovery: bool,
}

impl Plan {
    pub(crate) fn new(
        task: &Task,
        settings: &Settings,
        memory: &Memory,
        facts: &Facts,
    ) -> Result<Self, Error> {
        let mut invocation = task.invocation(settings)?;
        let start = memory.continuation.start(invocation.mode, &facts.past)?;
        let needs_recovery = !matches!(start, Start::Resume(_));
        let mut warnings = warnings(task, settings, memory, facts);
        match start {
            Start::Resume(id) | Start::Recover(id) => invocation.resume = Some(id),
            Start::New { warning } => warnings.extend(warning),
        }
        let is_read = invocation.mode != Mode::Direct;
        Ok(Self {
            decoder: is_read.then(|| decoder(&invocation, settings, &memory.redactor, facts.now)),
            staging: staging(task, settings, &memory.redactor, facts),
            init: init(settings, &facts.cli, &facts.setup, &memory.redactor),
            invocation,
            warnings,
            needs_recovery,
        })
    }

    pub(crate) fn set_paths(&mut self, settings: &Settings, staged: &Staged) {
        let paths = &mut self.invocation.paths;
        paths.project = settings.options.project.clone();
        paths.cache = settings.dir.cache();
        paths.config = settings.dir.config_file();
        paths.guidelines = staged.guidelines.clone().unwrap_or_default();
        paths.mcp = staged.mcp.clone();
        paths.skills = staged.skills.clone();
        paths.agents = staged.agents.clone();
        paths.models = staged.models.clone().unwrap_or_default();
        paths.extensions = staged.extensions.clone();
    }
}

pub(crate) fn init(settings: &Settings, cli: &Cli, setup: &Setup, redactor: &Redactor) -> Init {
    let options = &settings.options;
    let mut init = Init::new(
        settings.dir.name().as_str(),
        options.project.to_string_lossy(),
        cli.version,
    );
    init.model = settings.model().map_or(init.model, str::to_owned);
    init.effort = settings.invocation.effort;
    init.preset = Some(guards::preset(settings, setup).to_string());
    init.sandbox = Some(setup.mode().to_string());
    init.network = setup.network.as_ref().map(|_| "restricted".to_owned());
    let notes = options.asset_diagnostics.iter();
    init.asset_diagnostics = notes.map(|note| redactor.scrub_strings(note)).collect();
    init
}

fn warnings(task: &Task, settings: &Settings, memory: &Memory, facts: &Facts) -> Vec<Problem> {
    let config = settings.config();
    let mut warnings = Vec::new();
    if memory.is_first_turn {
        warnings.extend_from_slice(config.warnings());
        warnings.extend(unread_permissions(settings));
        warnings.extend(unchosen_profile(settings));
        warnings.extend(unused_allow_lists(&config.sandbox));
    }
    if !facts.past.has_folder {
        warnings.extend(facts.setup.missing_sandbox());
    }
    warnings.extend(task.had_secret.then(|| {
        Problem::warning(
            junie_codes::PROMPT_SECRET_REMOVED,
            "the prompt held a secret, which Junie gets as [REDACTED]",
        )
    }));
    warnings.extend(settings.child_env.secrets(&facts.vars).warnings);
    warnings.extend(unverified(&facts.cli.version));
    // Otherwise the adapter, and not Junie's JVM, talks to the user's proxy.
    if facts.setup.network.is_none() {
        warnings.extend(config.network.warning(&facts.vars));
    }
    warnings
}

/// An entry under `ask` or `deny` that is not understood refuses the turn instead.
fn unread_permissions(settings: &Settings) -> impl Iterator<Item = Problem> {
    let lists = [
        &settings.options.permissions,
        &settings.config().permissions.lists,
    ];
    let entries = lists
        .into_iter()
        .flat_map(|lists| lists.check().unwrap_or_default());
    entries.map(|entry| {
        let message = format!("the `allow` entry `{entry}` of `permissions` is not understood, and allows nothing; check its spelling");
        Problem::warning(junie_codes::CONFIG_KEY_DROPPED, message)
    })
}

/// Whoever names a local model does not expect the code to go to Junie's default one.
fn unchosen_profile(settings: &Settings) -> Option<Problem> {
    let named = settings.config().model_profiles.len();
    let mut profiles = settings.options.assets.models.iter().take(named);
    let meant =
        profiles.find(|profile| settings.model().is_none_or(|model| model == profile.name()))?;
    let name = meant.name();
    let message =
        format!("the model profile `{name}` is not in use; choose it with `--model custom:{name}`");
    Some(Problem::warning(junie_codes::ASSET_SKIPPED, message))
}

fn unverified(version: &CliVersion) -> Option<Problem> {
    let message = || {
        format!(
            "Junie {version} is unverified; if turns fail, use {}",
            CliVersion::verified_builds()
        )
    };
    (!version.is_verified()).then(|| Problem::warning(junie_codes::CLI_UNVERIFIED, message()))
}

fn staging(task: &Task, settings: &Settings, redactor: &Redactor, facts: &Facts) -> Staging {
    let (options, config) = (&settings.options, settings.config());
    let in_flags = [
        config.provider.map(|_| "provider"),
        config.effort.map(|_| "effort"),
        settings.model().map(|_| "model"),
    ];
    let instructions = [
        HostTask::of(&facts.vars).map(|_| HostTask::INSTRUCTIONS.to_owned()),
        facts.setup.sandbox.as_ref().map(Sandbox::instructions),
        facts.setup.network.as_ref().map(NetworkPlan::instructions),
        settings
            .output_schema
            .as_ref()
            .map(OutputSchema::instructions),
        facts
            .past
            .recap
            .as_deref()
            .map(|recap| redactor.scrub(recap).into_owned()),
    ];
    let mut staging = Staging {
        assets: options.assets.clone(),
        attachments: task.attachments.clone(),
        ..Staging::default()
    };
    staging.assets.system_prompt = redactor.scrub(&options.assets.system_prompt).into_owned();
    staging.plan = options.permission_mode == PermissionMode::Plan;
    staging.instructions = instructions.into_iter().flatten().collect();
    staging.config_content = config.config_content.clone();
    staging.settings_in_flags = in_flags.into_iter().flatten().collect();
    staging.passed = passed(settings, &facts.vars);
    staging
}

/// The variables that MCP servers and model profiles may refer to.
pub(crate) fn passed(settings: &Settings, vars: &Vars) -> Passed {
    let config = settings.config();
    Passed::new(vars)
        .env(config.pass_env.iter().map(|name| name.as_str()))
        .secrets(config.pass_secrets.iter().map(|name| name.as_str()))
        .provider(config.provider)
}

fn decoder(invocation: &Invocation, settings: &Settings, redactor: &Redactor, now: u64) -> Decoder {
    let limit = settings.config().limits.max_record_bytes;
    let redactor = redactor.clone();
    let mut decoder = Decoder::new()
        .redacting(move |text| redactor.scrub(text))
        .max_record_bytes(limit.map_or(Decoder::DEFAULT_MAX_RECORD_BYTES, usize::from))
        .started_at(now);
    // The first is the account's key, which the decoder always names.
    for name in key_variables(invocation.provider).skip(1) {
        decoder = decoder.key_variable(name);
    }
    if let Some(model) = settings.model() {
        decoder = decoder.model(model);
    }
    if let Some(id) = &invocation.resume {
        decoder = decoder.resuming(id.clone());
    }
    decoder
}
