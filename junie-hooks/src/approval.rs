//! The boundary at which a person is asked.

use async_trait::async_trait;
use serde::Serialize;
use serde_json::Value;

use crate::handler::HandlerError;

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
#[non_exhaustive]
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
}

impl Question {
    /// A question, for instance to test an [`Approver`].
    pub fn new(
        tool: impl Into<String>,
        input: Value,
        reason: impl Into<String>,
        source: QuestionSource,
    ) -> Self {
        let tool_name = tool.into();
        Self {
            subject_key: junie_policy::tools::subject_key(&tool_name),
            tool_name,
            tool_input: input,
            reason: reason.into(),
            source,
            list_entries: Vec::new(),
        }
    }
}

/// The part of the policy that asks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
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
}

/// What a person says.
///
/// An answer for the session covers this exact call. If only the host's `ask` list asks, it covers
/// the entries of that list that the call matches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Answer {
    /// Run it this time.
    AllowOnce,
    /// Run it, now and for the rest of the session.
    AllowForSession,
    /// Do not run it this time.
    DenyOnce,
    /// Do not run it, now or for the rest of the session.
    DenyForSession,
}

impl Answer {
    pub(crate) fn allows(self) -> bool {
        matches!(self, Self::AllowOnce | Self::AllowForSession)
    }

    pub(crate) fn lasts(self) -> bool {
        matches!(self, Self::AllowForSession | Self::DenyForSession)
    }
}
