//! The one table of Junie's flags that an extra option may not name.

use crate::policy::ReservedFlags;

pub(crate) const MODEL: &str = "model";
pub(crate) const PROVIDER: &str = "provider";
pub(crate) const EFFORT: &str = "effort";
pub(crate) const REVIEW: &str = "review";
pub(crate) const AGENT_MODE: &str = "agent-mode";
pub(crate) const SKIP_UPDATE_CHECK: &str = "skip-update-check";
pub(crate) const STATISTICS: &str = "share-anonymous-statistics";
pub(crate) const SESSION_ID: &str = "session-id";
pub(crate) const RESUME: &str = "resume";
pub(crate) const TASK: &str = "task";
pub(crate) const PROJECT: &str = "project";
pub(crate) const INPUT_FORMAT: &str = "input-format";
pub(crate) const OUTPUT_FORMAT: &str = "output-format";
pub(crate) const CACHE_DIR: &str = "cache-dir";
pub(crate) const CONFIG_LOCATION: &str = "config-location";
pub(crate) const GUIDELINES: &str = "ide-guidelines";
pub(crate) const MCP_LOCATION: &str = "mcp-location";
pub(crate) const SKILL_LOCATION: &str = "skill-location";
pub(crate) const AGENT_LOCATION: &str = "agent-location";
pub(crate) const MODEL_LOCATION: &str = "model-location";
pub(crate) const EXTENSIONS_LOCATION: &str = "extensions-default-location";
/// Each is set to `false`. The mix of singular and plural is Junie's.
pub(crate) const DISCOVERY: [&str; 6] = [
    "config-default-locations",
    "mcp-default-locations",
    "skill-default-locations",
    "agent-default-location",
    "command-default-location",
    "model-default-locations",
];

#[rustfmt::skip]
const RESERVED: &[(&[&str], &str)] = &[
    (&[MODEL, PROVIDER, EFFORT, "reasoning-effort", "reasoning", "thinking-effort", "effort-level", "e"],
        "give the model, provider and effort to the adapter, which checks them"),
    (&[REVIEW, AGENT_MODE], "set `review` or `agentMode` in the config"),
    (&[SKIP_UPDATE_CHECK, "auto-update", STATISTICS],
        "set `disableAutoUpdate` or `shareAnonymousStatistics` in the config"),
    (&[SESSION_ID, RESUME, "fork-session"], "the adapter resumes a session by its name"),
    (&[TASK, "prompt", "goal"], "give the task as the prompt"),
    (&[PROJECT, "trust-project", "p"], "give the project folder to the adapter"),
    (&[INPUT_FORMAT, OUTPUT_FORMAT, "json-output-file"], "the adapter owns Junie's input and output"),
    (&[CACHE_DIR, GUIDELINES, "guidelines-filename", "system-prompt", "agent", "*-location", "*-locations", "c"],
        "give prompts, MCP servers, skills and agents with the adapter's own flags"),
    (&["auth", "*-api-key", "api-key", "litellm-url", "a"], "credentials come from environment variables"),
    (&["brave", "plan"], "use the permission mode and `policy`"),
    (&[
        "acp", "acp-logging", "gateway", "gateway-status", "gateway-stop", "__run-gateway",
        "act-as-interactive", "demo", "merge", "rebase", "merge-conflicts", "prepare-pr-structure",
        "help", "h", "version",
    ], "it makes Junie do something other than one headless turn"),
    (&[
        "use-version", "channel", "release", "eap", "nightly", "experimental", "force", "f",
        "switch-version", "list-versions", "shim-version",
    ], "choose the build under `cli` in the config"),
];

impl ReservedFlags {
    /// The flags that this adapter owns, and those that change Junie's mode or build.
    pub fn junie() -> Self {
        let reserve =
            |policy: Self, (names, advice): &(&[&str], &str)| policy.reserve(names, advice);
        RESERVED.iter().fold(Self::default(), reserve)
    }
}
