//! Junie's flags: the one table behind both the command line and the policy.

use std::sync::LazyLock;

use crate::TablePolicy;

const TASK: &str = "give the task as the prompt";
const PROJECT: &str = "run the session in that project folder";
const SESSION: &str = "resume the session by its name, and the adapter passes Junie's id";
const FORMAT: &str = "the adapter picks the formats, so choose stream or direct mode";
const MODEL: &str = "use the `model` setting";
const PROVIDER: &str = "use the `provider` setting";
const EFFORT: &str = "use the `effort` setting: low, medium or high";
const REVIEW: &str = "use the `review` setting";
const AGENT_MODE: &str = "use the `agentMode` setting";
const UPDATES: &str = "use the `disableAutoUpdate` setting";
const STATISTICS: &str = "use the `shareAnonymousStatistics` setting";
const CONFIG: &str = "put Junie's own settings in `configContent`";
const GUIDELINES: &str = "give the session a system prompt";
const ASSETS: &str = "select MCP servers, skills and agents for the session";
const ISOLATION: &str = "each session has folders of its own, so choose the state folder";
const KEYS: &str = "set JUNIE_API_KEY or the provider's key in the environment";
const LITELLM: &str = "set JUNIE_LITELLM_URL in the environment";
const PERMISSIONS: &str = "use the permission mode and the `policy` setting";
const OTHER_MODE: &str = "it would not run a headless turn, so run Junie itself for that";
const BUILD: &str = "choose Junie's build with the `cli` setting";

/// Declares the flags that the adapter passes, so that none can be passed and not reserved.
macro_rules! controlled {
    ($($variant:ident = $flag:literal, $instead:ident;)+) => {
        #[derive(Clone, Copy)]
        pub(crate) enum Flag {
            $($variant,)+
        }

        impl Flag {
            pub(crate) const fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $flag,)+
                }
            }
        }

        const CONTROLLED: &[(&str, &str)] = &[$(($flag, $instead)),+];
    };
}

controlled! {
    Task = "--task", TASK;
    Project = "--project", PROJECT;
    SessionId = "--session-id", SESSION;
    Resume = "--resume", SESSION;
    InputFormat = "--input-format", FORMAT;
    OutputFormat = "--output-format", FORMAT;
    Model = "--model", MODEL;
    Provider = "--provider", PROVIDER;
    Effort = "--effort", EFFORT;
    Review = "--review", REVIEW;
    AgentMode = "--agent-mode", AGENT_MODE;
    SkipUpdateCheck = "--skip-update-check", UPDATES;
    ShareStatistics = "--share-anonymous-statistics", STATISTICS;
    CacheDir = "--cache-dir", ISOLATION;
    ConfigLocation = "--config-location", CONFIG;
    Guidelines = "--ide-guidelines", GUIDELINES;
    McpLocation = "--mcp-location", ASSETS;
    SkillLocation = "--skill-location", ASSETS;
    AgentLocation = "--agent-location", ASSETS;
    ExtensionsLocation = "--extensions-default-location", ASSETS;
    ConfigDefaults = "--config-default-locations", CONFIG;
    McpDefaults = "--mcp-default-locations", ASSETS;
    SkillDefaults = "--skill-default-locations", ASSETS;
    AgentDefaults = "--agent-default-location", ASSETS;
    CommandDefaults = "--command-default-location", ASSETS;
    ModelDefaults = "--model-default-locations", MODEL;
}

/// Flags that the adapter never passes, but which would undo what it sets.
const WITHHELD: &[(&str, &str)] = &[
    ("--prompt", TASK),
    ("--goal", TASK),
    ("--fork-session", SESSION),
    ("--json-output-file", FORMAT),
    ("--act-as-interactive", FORMAT),
    ("--model-location", MODEL),
    ("--command-location", ASSETS),
    ("--agent", ASSETS),
    ("--guidelines-filename", GUIDELINES),
    ("--system-prompt", GUIDELINES),
    ("--brave", PERMISSIONS),
    ("--plan", PERMISSIONS),
    ("--trust-project", PERMISSIONS),
    ("--auth", KEYS),
    ("--anthropic-api-key", KEYS),
    ("--google-api-key", KEYS),
    ("--grok-api-key", KEYS),
    ("--litellm-api-key", KEYS),
    ("--openai-api-key", KEYS),
    ("--openrouter-api-key", KEYS),
    ("--litellm-url", LITELLM),
    ("--acp", OTHER_MODE),
    ("--acp-logging", OTHER_MODE),
    ("--gateway", OTHER_MODE),
    ("--gateway-status", OTHER_MODE),
    ("--gateway-stop", OTHER_MODE),
    ("--__run-gateway", OTHER_MODE),
    ("--demo", OTHER_MODE),
    ("--merge", OTHER_MODE),
    ("--merge-conflicts", OTHER_MODE),
    ("--rebase", OTHER_MODE),
    ("--prepare-pr-structure", OTHER_MODE),
    ("--help", OTHER_MODE),
    ("--version", OTHER_MODE),
    ("--use-version", BUILD),
    ("--channel", BUILD),
    ("--release", BUILD),
    ("--eap", BUILD),
    ("--nightly", BUILD),
    ("--experimental", BUILD),
    ("--force", BUILD),
    ("--switch-version", BUILD),
    ("--list-versions", BUILD),
    ("--shim-version", BUILD),
];

/// Families of flags, so that an alias or a later build's addition is covered too.
const PATTERNS: &[(&str, &str)] = &[
    ("--*-api-key", KEYS),
    ("--*effort*", EFFORT),
    ("--*-location", ASSETS),
    ("--*-locations", ASSETS),
];

const LETTERS: &[(char, &str)] = &[
    ('a', KEYS),
    ('c', ISOLATION),
    ('e', EFFORT),
    ('p', PROJECT),
    ('h', OTHER_MODE),
    ('f', BUILD),
];

/// Harmless flags that are known to take a value.
const VALUED: &[&str] = &["--timeout", "--max-steps"];

impl TablePolicy {
    /// The policy for Junie. Clone it to reserve more.
    pub fn junie() -> &'static Self {
        static POLICY: LazyLock<TablePolicy> = LazyLock::new(|| {
            let mut policy = TablePolicy::new();
            for &(flag, instead) in CONTROLLED.iter().chain(WITHHELD) {
                policy = policy.reserve(flag, instead);
            }
            for &(pattern, instead) in PATTERNS {
                policy = policy.reserve_pattern(pattern, instead);
            }
            for &(letter, instead) in LETTERS {
                policy = policy.reserve_short(letter, instead);
            }
            for flag in VALUED {
                policy = policy.with_value(flag);
            }
            policy
        });
        &POLICY
    }
}
