//! The adapter's settings. Each is declared here once; flags and `serve`'s `start` are laid over them.

use std::fmt;
use std::path::PathBuf;

use junie_env::{ChildEnv, NetworkConfig, PassedSecret, PassedVariable};
use junie_hooks::PolicyConfig;
use junie_install::{CliConfig, Installer};
use junie_protocol::{AgentMode, Effort, Problem, Provider};
use junie_sandbox::SandboxConfig;
use junie_share::Shares;
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value};

use crate::fail_on::WarningCode;
use crate::guards::GUARDS;
use crate::limits::Limits;
use crate::permissions::Permissions;

/// The `junie` entry under One Works' `adapters`. Every key is optional.
#[derive(Clone, Default, Deserialize, schemars::JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Config {
    /// Where Junie comes from.
    pub cli: CliConfig,
    /// The model provider that Junie calls with your own key, instead of JetBrains' service.
    pub provider: Option<Provider>,
    /// One of Junie's own model names, or `custom:` and the name of a model profile.
    pub model: Option<String>,
    /// Files that describe local models or gateways to Junie.
    pub model_profiles: Vec<PathBuf>,
    /// How hard the model thinks.
    pub effort: Option<Effort>,
    /// Runs Junie's code review.
    pub review: bool,
    /// Which of Junie's agents takes the task.
    pub agent_mode: Option<AgentMode>,
    /// Skips Junie's update check; true by default.
    pub disable_auto_update: Option<bool>,
    /// Lets Junie send JetBrains anonymous statistics.
    pub share_anonymous_statistics: bool,
    /// Settings for Junie's own config file. Credentials are removed from it.
    pub config_content: Map<String, Value>,
    /// What Junie's tools may do.
    pub policy: PolicyConfig,
    /// Which files Junie, and all that it starts, may read and write.
    pub sandbox: SandboxConfig,
    /// Junie's proxy and trust store.
    pub network: NetworkConfig,
    /// Further environment variables that Junie gets. Credentials are refused.
    pub pass_env: Vec<PassedVariable>,
    /// Environment variables with credentials that Junie's commands get. They are masked like keys.
    pub pass_secrets: Vec<PassedSecret>,
    /// Tools that may write your own download caches. Git and the project's tools get your
    /// settings anyway, without credentials, unless this is `none`.
    pub share: Shares,
    /// Loads the skills, agents, MCP servers and models in the project's own `.junie` folder.
    pub project_assets: bool,
    /// Leaves the processes that a completed turn started, such as a build daemon. They hold the key.
    pub keep_daemons: bool,
    /// A shell command that must pass before a turn counts, or a list of them.
    #[serde(deserialize_with = "one_or_more")]
    #[schemars(with = "OneOrMore")]
    pub verify: Vec<String>,
    /// A JSON Schema that the answer must fit, or the path of a file that holds one.
    pub output_schema: Option<Value>,
    /// The codes of the warnings that fail a turn.
    pub fail_on: Vec<WarningCode>,
    /// Records each turn beside the session; true by default. Without it only the totals are kept.
    pub history: Option<bool>,
    /// Records the project's files before and after each turn, for diff and undo; true by default.
    pub snapshots: Option<bool>,
    /// Timeouts, sizes and budgets.
    pub limits: Limits,
    /// What stood beside `adapters` in a file.
    #[serde(skip)]
    pub permissions: Permissions,
    #[serde(skip)]
    pub(crate) warnings: Vec<Problem>,
}

#[derive(Deserialize, schemars::JsonSchema)]
#[serde(
    untagged,
    expecting = "expected a command in quotes, or a list of commands"
)]
#[schemars(inline)]
enum OneOrMore {
    One(String),
    More(Vec<String>),
}

fn one_or_more<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    Ok(match OneOrMore::deserialize(deserializer)? {
        OneOrMore::One(command) => vec![command],
        OneOrMore::More(commands) => commands,
    })
}

impl Config {
    /// The keys that switch a guard on.
    pub fn guards() -> impl Iterator<Item = &'static str> {
        GUARDS.iter().map(|guard| guard.key)
    }

    /// Whether a warning with this code fails the turn.
    pub fn fails_on(&self, code: &str) -> bool {
        self.fail_on.iter().any(|named| named.as_str() == code)
    }

    /// One for each key that was not understood. A session's first turn reports them too.
    pub fn warnings(&self) -> &[Problem] {
        &self.warnings
    }

    /// What decides a session's variables, apart from its shares, sandbox and model profiles.
    pub fn child_env(&self) -> ChildEnv {
        ChildEnv {
            provider: self.provider,
            pass_env: self.pass_env.clone(),
            pass_secrets: self.pass_secrets.clone(),
            network: self.network.clone(),
            ..ChildEnv::default()
        }
    }

    /// The installer for `cli`, behind the proxy of `network`.
    pub fn installer(&self) -> Installer {
        Installer::new(self.cli.clone()).network(self.network.clone())
    }
}

// By hand, because `config_content` has not been scrubbed.
impl fmt::Debug for Config {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Config")
            .field("provider", &self.provider)
            .finish_non_exhaustive()
    }
}
