//! Checks what a turn reads and runs outside its sandbox against what Junie can write inside it.

use std::path::PathBuf;

use junie_assets::ProjectAssets;
use junie_env::Vars;
use junie_sandbox::Sandbox;
use junie_trust::{TrustedCommand, Writable};
use serde_json::Value;

use crate::Error;
use crate::options::Options;

/// What a turn may use outside its sandbox. The default is for a turn without one.
#[derive(Clone, Debug, Default)]
pub(crate) struct Trust {
    pub(crate) writable: Writable,
    /// Each `policy.command`, as it is to be run.
    pub(crate) commands: Vec<TrustedCommand>,
}

impl Trust {
    /// It also closes the shared folders that hold a policy command.
    pub(super) fn check(
        options: &Options,
        vars: &Vars,
        sandbox: &mut Sandbox,
    ) -> Result<Self, Error> {
        let writable = sandbox.distrusted();
        for file in &options.user_configs {
            let advice = "leave it out with `--no-user-config`, or move it";
            (writable.check("the user config", file)).map_err(|error| refusal(&error, advice))?;
        }
        for file in named_files(options) {
            let advice = "if you mean that file, name it by its own path";
            let checked = writable.check_links(&file, |real| sandbox.is_hidden(real));
            checked.map_err(|error| refusal(&error, advice))?;
        }

        let policy = &options.config.policy;
        let commands = policy.trusted_commands(&writable, &options.project, vars.get("PATH"))?;
        let files: Vec<_> = commands.iter().flat_map(|it| it.files.clone()).collect();
        if !files.is_empty() {
            sandbox.add(&[], &files)?;
        }
        Ok(Self { writable, commands })
    }
}

/// Every file whose text the adapter reads itself, and hands to Junie or obeys.
fn named_files(options: &Options) -> Vec<PathBuf> {
    let (config, project) = (&options.config, &options.project);
    let schema = config.output_schema.as_ref().and_then(Value::as_str);
    let of_config = (config.model_profiles.iter())
        .chain(&config.network.trust_store)
        .map(|file| project.join(file))
        .chain(schema.map(|file| project.join(file)));
    let assets = config.project_assets.then(|| ProjectAssets::find(project));
    let of_project = assets
        .into_iter()
        .flat_map(|assets| assets.models.into_iter().chain(assets.mcp_file));
    let of_host = options.named_files.iter().chain(&options.guard_files);
    of_config
        .chain(of_project)
        .chain(of_host.cloned())
        .collect()
}

fn refusal(error: &junie_trust::Error, advice: &str) -> Error {
    Error::new(error.code(), format!("{error}; {advice}"))
}
