//! A session's settings, checked once. Checking reads the files that they name, and writes none.

use std::path::{Path, PathBuf};

use junie_args::{ExtraOptions, Invocation, Model, ReservedFlags};
use junie_checks::OutputSchema;
use junie_env::{ChildEnv, SessionName, Vars};
use junie_install::CliProvider;
use junie_scrub::{KnownSecrets, Scrub, Scrubber};
use junie_store::{SessionSettings, StoredSession};

use crate::boundaries::Boundaries;
use crate::named_files;
use crate::options::Options;
use crate::redactor::Redactor;
use crate::{Config, Error, remembered};

pub(crate) struct Settings {
    /// Its paths are absolute, and its assets include those that the config names.
    pub(crate) options: Options,
    pub(crate) boundaries: Boundaries,
    pub(crate) cli: Box<dyn CliProvider>,
    pub(crate) state_dir: PathBuf,
    pub(crate) dir: StoredSession,
    /// What the session is to remember once a turn starts.
    pub(crate) remembered: SessionSettings,
    /// What every turn's command line has in common.
    pub(crate) invocation: Invocation,
    pub(crate) child_env: ChildEnv,
    pub(crate) output_schema: Option<OutputSchema>,
}

impl Settings {
    /// `redactor` learns the keys as they are found, so that it can scrub an error too.
    pub(crate) fn check(
        mut options: Options,
        mut boundaries: Boundaries,
        vars: &Vars,
        redactor: &mut Redactor,
    ) -> Result<Self, Error> {
        redactor.learn(&child_env(&options).secrets(vars).known);
        options.project = project_folder(&options.project)?;
        named_files::load(&mut options)?;
        let child_env = child_env(&options);
        redactor.learn(&child_env.secrets(vars).known);

        let invocation = invocation(&options, &boundaries, redactor)?;
        let state_dir = match &options.state_dir {
            Some(folder) => absolute(folder, "the state folder")?,
            None => absolute(
                &junie_store::state_folder(vars, &options.project)?,
                "the state folder",
            )?,
        };
        let dir = StoredSession::new(
            &state_dir,
            options.name.clone().unwrap_or_else(SessionName::random),
        );
        refuse_keys_in_arguments(&invocation, &dir, &options.project, &redactor.keys)?;
        let remembered = remembered::recall(&mut options, &dir)?;
        remembered::refuse_keys(&remembered, &redactor.keys)?;
        refuse_blind_checks(&options.config, &invocation)?;

        let installer = || Box::new(options.config.installer().project(&options.project)) as _;
        Ok(Self {
            output_schema: named_files::output_schema(&options)?,
            cli: boundaries.cli.take().unwrap_or_else(installer),
            options,
            boundaries,
            state_dir,
            dir,
            remembered,
            invocation,
            child_env,
        })
    }

    pub(crate) fn config(&self) -> &Config {
        &self.options.config
    }

    pub(crate) fn model(&self) -> Option<&str> {
        self.invocation.model.as_ref().map(Model::as_str)
    }
}

fn child_env(options: &Options) -> ChildEnv {
    let mut child = options.config.child_env();
    child.extra_secrets = options.assets.model_keys();
    child
}

fn invocation(
    options: &Options,
    boundaries: &Boundaries,
    redactor: &Redactor,
) -> Result<Invocation, Error> {
    let config = &options.config;
    let scrubber = Scrubber::new(redactor.keys.clone());
    let is_secret = |text: &str| scrubber.scrub(text) != text || redactor.scrub(text) != text;
    let mut invocation = Invocation {
        extra: ExtraOptions::new(&options.extra_options, &ReservedFlags::junie(), is_secret)?,
        ..Invocation::default()
    };
    if let Some(policy) = &boundaries.arg_policy {
        ExtraOptions::new(&options.extra_options, policy.as_ref(), is_secret)?;
    }

    let model = config
        .model
        .as_ref()
        .filter(|_| options.model.trim().is_empty());
    invocation.model = Model::new(model.unwrap_or(&options.model))?;
    if let Some(model) = &invocation.model {
        options.assets.check_model(model.as_str())?;
    }
    invocation.mode = options.mode;
    invocation.provider = config.provider;
    invocation.effort = config.effort;
    invocation.agent_mode = config.agent_mode;
    invocation.review = config.review;
    invocation.check_for_updates = config.disable_auto_update == Some(false);
    invocation.share_statistics = config.share_anonymous_statistics;
    Ok(invocation)
}

fn refuse_keys_in_arguments(
    invocation: &Invocation,
    dir: &StoredSession,
    project: &Path,
    keys: &KnownSecrets,
) -> Result<(), Error> {
    let model = invocation.model.as_ref().map_or("", Model::as_str);
    let root = dir.root();
    let texts = [
        model,
        dir.name().as_str(),
        &root.to_string_lossy(),
        &project.to_string_lossy(),
    ];
    // In an absolute path, Windows has turned each `/` of a key into `\`.
    let holds_key = |text: &str| keys.found_in(text) || keys.found_in(text.replace('\\', "/"));
    if texts.iter().any(|text| holds_key(text)) {
        let message = "the model, the session's name or a path holds an API key, which other users could then read; remove it";
        return Err(Error::new(junie_codes::SECRET_IN_ARGUMENT, message));
    }
    Ok(())
}

/// A check that could never fail must not pass for a guard.
fn refuse_blind_checks(config: &Config, invocation: &Invocation) -> Result<(), Error> {
    if config.verify.iter().any(|line| line.trim().is_empty()) {
        return Err(Error::invalid_config(
            "`verify` is blank, so it would always pass; give a command, or leave it out",
        ));
    }
    let has_lines = |line: &String| line.trim().contains(['\r', '\n']);
    if cfg!(windows) && config.verify.iter().any(has_lines) {
        return Err(Error::invalid_config(
            "`verify` has several lines, and `cmd` would run only the first; make each a command of the list",
        ));
    }
    let needs_stream = [
        ("outputSchema", config.output_schema.is_some()),
        (
            "limits.maxSessionCostUsd",
            config.limits.max_session_cost_usd.is_some(),
        ),
    ];
    match needs_stream.iter().find(|(_, is_set)| *is_set) {
        Some((key, _)) if invocation.mode == junie_protocol::Mode::Direct => {
            Err(Error::invalid_config(format!(
                "`{key}` cannot be enforced in direct mode, where the adapter sees no answer and no cost; use stream mode"
            )))
        }
        _ => Ok(()),
    }
}

fn project_folder(path: &Path) -> Result<PathBuf, Error> {
    let project = absolute(path, "the project folder")?;
    if !project.is_dir() {
        let message = format!(
            "the project {} is not a folder; check its path",
            project.display()
        );
        return Err(Error::new(junie_codes::PROJECT_NOT_FOUND, message));
    }
    Ok(project)
}

/// Junie gets paths inside text, so they must be UTF-8.
fn absolute(path: &Path, what: &str) -> Result<PathBuf, Error> {
    let path = std::path::absolute(path)
        .ok()
        .filter(|path| path.to_str().is_some());
    path.ok_or_else(|| {
        Error::new(
            junie_codes::PATH_INVALID,
            format!("the path of {what} is empty or not UTF-8; choose another"),
        )
    })
}
