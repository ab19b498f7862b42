//! What a host sees of a turn. Every type here serializes to One Works' event format.

use std::borrow::Cow;

use serde::{Serialize, Serializer};
use serde_json::{Map, Value};

use crate::{CliVersion, Effort};

const TOOL_PREFIX: &str = "adapter:junie:";
const TOOLS: [&str; 6] = ["read", "write", "terminal", "mcp", "web", "subagent"];

/// Receives events as a [`Decoder`](crate::Decoder) makes them.
pub trait EventSink {
    /// Takes the next event.
    fn emit(&mut self, event: Event);

    /// Removes secrets from a piece of Junie's text.
    ///
    /// The decoder calls this before it shortens a text or puts it in an event or an outcome.
    fn redact<'t>(&self, text: &'t str) -> Cow<'t, str> {
        Cow::Borrowed(text)
    }
}

impl EventSink for Vec<Event> {
    fn emit(&mut self, event: Event) {
        self.push(event);
    }
}

/// One thing that happened in a turn.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "type", content = "data", rename_all = "lowercase")]
#[non_exhaustive]
pub enum Event {
    /// First, once the turn has been accepted.
    Init(Init),
    /// A step, its result, a remark or the answer.
    Message(Message),
    /// What one model consumed. It comes before `stop`.
    Usage(Usage),
    /// A warning, or the turn's one fatal error.
    Error(Problem),
    /// The turn is over: its id is stored, its files are clean and its lock is free.
    Stop,
    /// Last.
    Exit(Exit),
}

/// The facts that a turn starts with.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Init {
    /// The host's name for the session.
    pub uuid: String,
    adapter: &'static str,
    /// The chosen model, or `default`.
    pub model: String,
    /// The chosen effort.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub effort: Option<Effort>,
    /// The version that Junie reported.
    pub version: String,
    tools: Vec<&'static str>,
    slash_commands: Vec<String>,
    /// The project folder.
    pub cwd: String,
    agents: Vec<String>,
    /// The host's notes on its assets, handed back unread.
    pub asset_diagnostics: Vec<Value>,
}

impl Init {
    /// The start of a turn with Junie's default model and effort.
    pub fn new(session: impl Into<String>, project: impl Into<String>, cli: CliVersion) -> Self {
        Self {
            uuid: session.into(),
            adapter: "junie",
            model: "default".to_owned(),
            effort: None,
            version: cli.to_string(),
            tools: TOOLS.to_vec(),
            slash_commands: Vec::new(),
            cwd: project.into(),
            agents: Vec::new(),
            asset_diagnostics: Vec::new(),
        }
    }
}

/// Something that Junie said or did.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Message {
    /// Unique within the turn.
    pub id: String,
    role: &'static str,
    /// Milliseconds since the Unix epoch.
    pub created_at: u64,
    /// Text, or a list that holds one tool call or one tool result.
    pub content: Content,
    /// On text, the model that the host asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
}

impl Message {
    pub(crate) fn new(id: String, created_at: u64, content: Content) -> Self {
        Self {
            id,
            role: "assistant",
            created_at,
            content,
            model: None,
        }
    }
}

/// What a message holds.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(untagged)]
#[non_exhaustive]
pub enum Content {
    /// A remark along the way.
    Text(String),
    /// The turn's answer.
    Answer(String),
    /// A named step. Its result is the next message.
    #[serde(serialize_with = "as_list")]
    #[cfg_attr(feature = "schema", schemars(with = "Vec<ToolUse>"))]
    ToolUse(ToolUse),
    /// What a named step gave back.
    #[serde(serialize_with = "as_list")]
    #[cfg_attr(feature = "schema", schemars(with = "Vec<ToolResult>"))]
    ToolResult(ToolResult),
}

fn as_list<T: Serialize, S: Serializer>(item: &T, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq([item])
}

/// A step that Junie has carried out.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct ToolUse {
    #[serde(rename = "type")]
    #[cfg_attr(feature = "schema", schemars(extend("const" = "tool_use")))]
    kind: &'static str,
    /// What the result refers to.
    pub id: String,
    /// `adapter:junie:` and then the step's name.
    pub name: String,
    /// What Junie said about the step.
    pub input: ToolInput,
}

impl ToolUse {
    pub(crate) fn new(id: String, step_name: &str, input: ToolInput) -> Self {
        Self {
            kind: "tool_use",
            id,
            name: [TOOL_PREFIX, step_name].concat(),
            input,
        }
    }

    /// The name as Junie wrote it: prose such as `Opened file`, or a whole command line.
    pub fn step_name(&self) -> &str {
        self.name.strip_prefix(TOOL_PREFIX).unwrap_or(&self.name)
    }
}

/// Junie's description of a step. The tool's real arguments are not on the wire.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct ToolInput {
    /// The step's `message`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// The step's `details`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub details: Option<String>,
}

/// The end of a step.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct ToolResult {
    #[serde(rename = "type")]
    #[cfg_attr(feature = "schema", schemars(extend("const" = "tool_result")))]
    kind: &'static str,
    /// The id of the tool call.
    pub tool_use_id: String,
    /// The step's `output`, or else its `details`.
    pub content: String,
}

impl ToolResult {
    pub(crate) fn new(tool_use_id: String, content: String) -> Self {
        Self {
            kind: "tool_result",
            tool_use_id,
            content,
        }
    }
}

/// What one model consumed in the turn. Rows add up; a count that Junie left out is 0.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Usage {
    /// Unique across turns and sessions.
    pub id: String,
    /// The model, which may be one of Junie's helpers.
    pub model: String,
    /// Input that did not come from the provider's cache.
    pub input_tokens: u64,
    /// Generated tokens.
    pub output_tokens: u64,
    /// Input read from the provider's cache.
    pub cache_read_input_tokens: u64,
    /// Input written to the provider's cache.
    pub cache_creation_input_tokens: u64,
    /// The cost in US dollars, if Junie gave one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cost_usd: Option<f64>,
    pub(crate) aggregation_mode: &'static str,
    pub(crate) quality: &'static str,
    /// Milliseconds since the Unix epoch.
    pub observed_at: u64,
}

/// A warning or a fatal error.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Problem {
    /// What happened and what to do next, for a person.
    pub message: String,
    /// The stable code, for a program.
    pub code: &'static str,
    /// Further facts, which depend on the code.
    pub details: Map<String, Value>,
    /// Whether the turn failed because of it.
    pub fatal: bool,
}

impl Problem {
    /// Something worth knowing that leaves the turn running.
    pub fn warning(code: &'static str, message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            code,
            details: Map::new(),
            fatal: false,
        }
    }

    /// The reason that a turn failed.
    pub fn fatal(code: &'static str, message: impl Into<String>) -> Self {
        Self {
            fatal: true,
            ..Self::warning(code, message)
        }
    }

    pub(crate) fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.details.insert(key.to_owned(), value.into());
        self
    }
}

/// How the turn ended, as a process status.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Exit {
    /// 0 after a success, 130 after a cancel, and never 0 after a failure.
    pub exit_code: i32,
    /// After a failure, the head of Junie's stderr.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stderr: Option<String>,
}

impl Exit {
    /// An exit with nothing on stderr.
    pub fn new(exit_code: i32) -> Self {
        Self {
            exit_code,
            stderr: None,
        }
    }
}
