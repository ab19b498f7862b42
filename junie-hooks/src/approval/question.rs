//! The boundary at which a person is asked.

use async_trait::async_trait;
use junie_policy::Source;
use serde::Serialize;
use serde_json::Value;

use crate::handler::contract::HandlerError;

/// Puts the policy's questions to a person, one at a time.
#[async_trait]
pub trait Approver: Send + Sync {
    /// The person's answer. The future is dropped when the question closes unanswered, as after a
    /// timeout or a cancel.
    ///
    /// # Errors
    ///
    /// Any error denies the call.
    async fn approve(&self, question: &Question) -> Result<Answer, HandlerError>;
}

/// A tool call that waits for a person. It holds no known key.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Question {
    /// Such as `Bash`, `Write` or `mcp_<server>_<tool>`.
    pub tool_name: String,
    /// The tool's arguments, whole.
    pub tool_input: Value,
    /// Why the policy asks.
    pub reason: String,
    /// The part of the policy that asks.
    pub source: QuestionSource,
    /// The tool's bare key in a host's permission lists, such as `Bash` or an MCP server's name.
    pub subject_key: String,
    /// The entries of the host's lists that ask, as they were written, if nothing else does.
    pub list_entries: Vec<String>,
    /// The kind of command that an answer may cover for the session, such as `git push`. It never
    /// covers a more dangerous form, such as `git push --force`. Not every call has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<String>,
}

/// The part of the policy that asks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub enum QuestionSource {
    /// One of `policy.rules`.
    Rule,
    /// `policy.preset`.
    Preset,
    /// `policy.default`.
    Default,
    /// `policy.command`.
    Command,
    /// A hook handler, such as a host's plugin.
    Handler,
    /// The host's `ask` list, and nothing else.
    HostList,
    /// `sandbox.network`. The tool is `Network`, and its input is the `host`.
    Network,
}

impl From<&Source> for QuestionSource {
    fn from(source: &Source) -> Self {
        match source {
            Source::Rule { .. } => Self::Rule,
            Source::Preset { .. } => Self::Preset,
            Source::Default => Self::Default,
            Source::List { .. } => Self::HostList,
            Source::Command => Self::Command,
            _ => Self::Handler,
        }
    }
}

/// What a person says.
///
/// An answer for the session covers this exact call. If only the host's `ask` list asks, it covers
/// the entries of that list that the call matches.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    /// Run it this time.
    AllowOnce,
    /// Run it, now and for the rest of the session.
    AllowForSession,
    /// Run it, and for the rest of the session every command of the question's `kind`. Where there
    /// is no kind, it covers this exact call.
    AllowKind,
    /// Do not run it this time.
    DenyOnce,
    /// Do not run it, now or for the rest of the session.
    DenyForSession,
    /// Do not run it, and tell Junie why.
    DenyWithReason {
        /// What Junie is told, such as "use a branch".
        reason: String,
        /// Whether it holds for the rest of the session.
        for_session: bool,
    },
}
