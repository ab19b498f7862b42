//! The lines of `serve`. Their JSON Schema and TypeScript types are generated from these.

use std::path::PathBuf;

use junie_hooks::{Answer, HookInput, Question, ToolFilter};
use junie_policy::Lists;
use junie_protocol::{Event, Init};
use junie_store::SessionEntry;
use junie_undo::Restored;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::change_lines::{DiffRequest, RestoreRequest, TurnDiff};

/// It changes only if an existing host could break. New fields and lines do not change it.
pub(crate) const PROTOCOL_VERSION: u32 = 1;

/// A line from the host.
#[derive(Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "camelCase")]
pub(crate) enum Request {
    /// Opens the session. The answer is `started` or `refused`.
    Start(Box<Start>),
    /// Queues one turn, whose events end with `stop` and `exit`.
    Message {
        /// Text, or a list of One Works' content items.
        #[schemars(with = "MessageContent")]
        content: Value,
    },
    /// Cancels the running turn. Queued ones still run.
    Interrupt,
    /// Cancels the running turn, drops the queued ones, and ends the server.
    Stop,
    /// Answers a `call`.
    Reply(Reply),
    /// Asks what turns changed. The answer is `diff` or `error`, after the turns that are queued.
    Diff(DiffRequest),
    /// Restores the files to how they were before the last turn that changed any. The answer is
    /// `restored` or `error`.
    Undo(RestoreRequest),
    /// Reverses the last `undo`.
    Redo(RestoreRequest),
}

/// What a `message` holds. Only the schema needs the type: items are read one by one.
#[derive(JsonSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "it exists for the schema")]
enum MessageContent {
    Text(String),
    Items(Vec<Map<String, Value>>),
}

/// The settings of the session. A relative path starts at the project. Any key of the config may
/// also stand here, and then wins over `config`.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Start {
    /// The folder that Junie works on.
    pub(crate) project: PathBuf,
    /// The session's name; a random one by default.
    pub(crate) session: Option<String>,
    /// Where sessions are kept; by default One Works' home for the project.
    pub(crate) state_dir: Option<PathBuf>,
    /// How the session relates to an earlier one of its name; `auto` by default.
    pub(crate) continuation: Option<Continuation>,
    /// `stream`, the default, or `direct`, which needs `serve --connect`.
    pub(crate) mode: Option<String>,
    /// A One Works config, or just its `junie` entry.
    #[serde(default)]
    pub(crate) config: Value,
    /// One of Junie's own model names, or `default`.
    pub(crate) model: Option<String>,
    /// `low`, `medium` or `high`. It wins over the config.
    pub(crate) effort: Option<String>,
    /// One Works' permission mode. `plan` denies edits; the others settle what `permissions` asks.
    pub(crate) permission_mode: Option<String>,
    /// Instructions for every turn.
    pub(crate) system_prompt: Option<String>,
    /// Further options for Junie.
    pub(crate) extra_options: Option<Vec<String>>,
    /// The tools that Junie may use.
    pub(crate) tools: Option<ToolFilter>,
    /// One Works' lists of what is allowed, asked about and denied.
    pub(crate) permissions: Option<Lists>,
    /// MCP servers by name.
    pub(crate) mcp_servers: Option<Value>,
    /// Skills and agents.
    pub(crate) overlays: Option<Vec<Overlay>>,
    /// Notes that `init` hands back.
    pub(crate) asset_diagnostics: Option<Vec<Value>>,
    /// What hook calls say about the kind of host; `cli` by default.
    pub(crate) runtime: Option<String>,
    /// The calls that the host answers.
    pub(crate) calls: Option<Calls>,
    /// Whether turns have `operation` events, a few seconds apart, that say what is going on.
    pub(crate) activity: Option<bool>,
    /// Whether a turn that changed files sends a `diff` line just before its `result`.
    pub(crate) diffs: Option<bool>,
    /// The fields that are none of the above, and the paths of unknown keys within those.
    #[serde(skip)]
    pub(crate) other_fields: Map<String, Value>,
}

junie_words::words! {
    /// `resume` refuses a session that does not exist, `create` replaces one that does, and `recover`
    /// continues a first turn that was interrupted.
    #[derive(JsonSchema)]
    #[allow(unreachable_pub, reason = "the macro makes every enum public")]
    Continuation, "continuation", junie_codes::USAGE {
        Auto = "auto",
        Resume = "resume",
        Create = "create",
        Recover = "recover",
    }
}

/// A skill or an agent, as in One Works' asset plan.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Overlay {
    /// `skill` or `agent`. Any other kind is skipped.
    pub(crate) kind: String,
    /// A skill's folder or an agent's file.
    pub(crate) source_path: PathBuf,
    /// `skills/<name>` or `agents/<file name>`.
    pub(crate) target_path: String,
}

/// The calls that the host answers. Each is off by default.
#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Calls {
    /// `env`, in place of the server's own environment.
    pub(crate) env: bool,
    /// `loadSession` and `saveSession`, in place of the cache file.
    pub(crate) session: bool,
    /// `hook`, besides the config's policy.
    pub(crate) hooks: bool,
    /// `approve`, for a tool call that the policy asks about.
    pub(crate) approve: bool,
}

/// The result of the call `approve`.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct Approval {
    /// Whether the tool runs.
    decision: ApprovalDecision,
    /// How long the answer holds; `once` by default.
    scope: Option<ApprovalScope>,
    /// With `deny`, a sentence that Junie is told.
    reason: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
enum ApprovalDecision {
    Allow,
    Deny,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
enum ApprovalScope {
    /// This time.
    Once,
    /// This exact call, for the session.
    Session,
    /// With `allow`, every command of the question's `kind`, for the session. Otherwise as `session`.
    Kind,
}

impl Approval {
    /// The decision may also stand alone.
    pub(crate) fn read(result: Value) -> Option<Self> {
        let result = match result {
            Value::String(decision) => Value::from_iter([("decision", decision)]),
            Value::Object(_) => result,
            _ => return None,
        };
        serde_json::from_value(result).ok()
    }
}

impl From<Approval> for Answer {
    fn from(approval: Approval) -> Self {
        let scope = approval.scope.unwrap_or(ApprovalScope::Once);
        let for_session = !matches!(scope, ApprovalScope::Once);
        let reason = approval.reason.filter(|reason| !reason.trim().is_empty());
        match (approval.decision, scope, reason) {
            (ApprovalDecision::Allow, ApprovalScope::Once, _) => Self::AllowOnce,
            (ApprovalDecision::Allow, ApprovalScope::Session, _) => Self::AllowForSession,
            (ApprovalDecision::Allow, ApprovalScope::Kind, _) => Self::AllowKind,
            (ApprovalDecision::Deny, _, Some(reason)) => Self::DenyWithReason {
                reason,
                for_session,
            },
            (ApprovalDecision::Deny, ApprovalScope::Once, None) => Self::DenyOnce,
            (ApprovalDecision::Deny, _, None) => Self::DenyForSession,
        }
    }
}

/// The host's answer to a `call`.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct Reply {
    /// The id of the call.
    pub(crate) id: u64,
    /// What the call asked for.
    #[serde(default)]
    pub(crate) result: Value,
    /// Why there is no result.
    pub(crate) error: Option<String>,
}

/// A line from the server.
#[derive(Serialize, JsonSchema)]
#[serde(tag = "type", rename_all = "camelCase")]
pub(crate) enum Response {
    /// The first line.
    Hello {
        /// The version of this protocol.
        protocol: u32,
        /// The version of the program.
        version: &'static str,
        /// The guards that this build enforces on this system, by their keys.
        guards: Vec<&'static str>,
    },
    /// Junie is installed and a turn could start.
    Started {
        /// What each turn's `init` will say.
        init: Init,
    },
    /// The `start` failed. Another may follow.
    Refused(Complaint),
    /// Something happened in the running turn.
    Event {
        /// As in `run --json`.
        event: Event,
    },
    /// The server waits for a `reply`. Calls may overlap.
    Call {
        /// What the reply refers to.
        id: u64,
        /// The question.
        call: Call,
    },
    /// An `approve` call has timed out or was cancelled, and its tool is denied.
    Withdrawn {
        /// The id of the call.
        id: u64,
    },
    /// The answer to `diff`. With `diffs` in `start`, it also comes just before a turn's `result`.
    Diff(TurnDiff),
    /// The answer to `undo` or `redo`.
    Restored(Restored),
    /// A line was not understood, came at the wrong time, or could not be carried out.
    Error(Complaint),
}

/// What went wrong.
#[derive(Serialize, JsonSchema)]
pub(crate) struct Complaint {
    /// The stable code, for a program.
    pub(crate) code: &'static str,
    /// What happened and what to do next, for a person.
    pub(crate) message: String,
}

/// A question to the host.
#[derive(Serialize, JsonSchema)]
#[serde(tag = "method", rename_all = "camelCase")]
pub(crate) enum Call {
    /// Before the start and each turn. The result is the whole environment, keys included.
    Env,
    /// The result is the entry that was last saved, or null.
    LoadSession,
    /// After a successful turn, before its `stop`.
    SaveSession {
        /// What to keep.
        entry: SessionEntry,
    },
    /// The result is a normalized hook output. An error denies a tool call.
    Hook {
        /// The normalized hook input.
        input: HookInput,
    },
    /// The result is an `Approval`. An error denies the tool call.
    Approve(Question),
}

impl Request {
    /// The error says what is wrong, and quotes nothing of the line.
    pub(crate) fn parse(line: &[u8]) -> Result<Self, String> {
        let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
        let value: Value = serde_json::from_slice(line)
            .map_err(|error| format!("the line is not valid JSON at column {}", error.column()))?;
        match value["type"].as_str() {
            // A tagged enum would lose the path to a wrong field.
            Some("start") => Start::parse(&value).map(Self::Start),
            Some("message") if !(value["content"].is_string() || value["content"].is_array()) => {
                Err("`message` needs `content`, as text or a list of items".to_owned())
            }
            Some("diff") => serde_json::from_value(value)
                .map_err(|_| "`diff` takes only `turn`, a number, and `all`, true or false".to_owned()),
            Some("undo" | "redo") => serde_json::from_value(value)
                .map_err(|_| "`undo` and `redo` take only `force` and `dryRun`, true or false".to_owned()),
            Some("message" | "interrupt" | "stop" | "reply") => serde_json::from_value(value)
                .map_err(|_| {
                    "`reply` needs a call's `id`, and its `error` must be text".to_owned()
                }),
            _ => Err(
                "the line needs a `type` of start, message, interrupt, stop, reply, diff, undo or redo".to_owned(),
            ),
        }
    }
}

impl Start {
    fn parse(line: &Value) -> Result<Box<Self>, String> {
        let mut other_fields = Map::new();
        let mut keep = |path: serde_ignored::Path<'_>| {
            let path = path.to_string().replace(".?", "");
            // One Works' overlays have fields for the host itself.
            if path != "type" && !path.starts_with("overlays.") {
                let value = line.get(&path).cloned().unwrap_or(Value::Bool(true));
                other_fields.insert(path, value);
            }
        };
        let parsed =
            serde_path_to_error::deserialize(serde_ignored::Deserializer::new(line, &mut keep));
        let start: Self = parsed.map_err(|error| match error.path().to_string().as_str() {
            "." => "`start` needs `project`".to_owned(),
            path => format!("`{path}` in `start` has the wrong type or lacks a field"),
        })?;
        Ok(Box::new(Self {
            other_fields,
            ..start
        }))
    }
}
