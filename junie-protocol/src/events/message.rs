//! Junie's steps, remarks and answer.

use std::borrow::Cow;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

const TOOL_PREFIX: &str = "adapter:junie:";
/// As JSON, an answer differs from a remark only by its id.
const ANSWER_ID_PREFIX: &str = "junie-result-";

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

impl<'de> Deserialize<'de> for Message {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let written = WrittenMessage::deserialize(deserializer)?;
        let content = match written.content {
            WrittenContent::Text(text) if written.id.starts_with(ANSWER_ID_PREFIX) => {
                Content::Answer(text)
            }
            WrittenContent::Text(text) => Content::Text(text),
            WrittenContent::ToolUse([call]) => Content::ToolUse(call),
            WrittenContent::ToolResult([result]) => Content::ToolResult(result),
        };
        Ok(Self {
            model: written.model,
            ..Self::new(written.id, written.created_at, content)
        })
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct WrittenMessage {
    id: String,
    created_at: u64,
    content: WrittenContent,
    model: Option<String>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "text, or a list of one tool call or result")]
enum WrittenContent {
    Text(String),
    ToolUse([ToolUse; 1]),
    ToolResult([ToolResult; 1]),
}

/// A step that Junie has carried out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct ToolUse {
    #[serde(rename = "type")]
    #[cfg_attr(feature = "schema", schemars(extend("const" = "tool_use")))]
    kind: Cow<'static, str>,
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
            kind: "tool_use".into(),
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
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct ToolResult {
    #[serde(rename = "type")]
    #[cfg_attr(feature = "schema", schemars(extend("const" = "tool_result")))]
    kind: Cow<'static, str>,
    /// The id of the tool call.
    pub tool_use_id: String,
    /// The step's `output`, or else its `details`.
    pub content: String,
}

impl ToolResult {
    pub(crate) fn new(tool_use_id: String, content: String) -> Self {
        Self {
            kind: "tool_result".into(),
            tool_use_id,
            content,
        }
    }
}
