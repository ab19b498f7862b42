//! The first event of a turn.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::version::CliVersion;
use crate::words::Effort;

const TOOLS: [&str; 6] = ["read", "write", "terminal", "mcp", "web", "subagent"];

/// The facts that a turn starts with.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Init {
    /// The host's name for the session.
    pub uuid: String,
    adapter: Cow<'static, str>,
    /// The chosen model, or `default`.
    pub model: String,
    /// The chosen effort.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub effort: Option<Effort>,
    /// The version that Junie reported.
    pub version: String,
    tools: Vec<Cow<'static, str>>,
    slash_commands: Vec<String>,
    /// The project folder.
    pub cwd: String,
    agents: Vec<String>,
    /// The host's notes on its assets, handed back unread.
    pub asset_diagnostics: Vec<Value>,
    /// The policy's preset, which may be `none`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub preset: Option<String>,
    /// The mode of the sandbox that Junie runs in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sandbox: Option<String>,
    /// `restricted` if Junie can reach only the hosts that are allowed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub network: Option<String>,
}

impl Init {
    /// The start of a turn with Junie's default model and effort.
    pub fn new(session: impl Into<String>, project: impl Into<String>, cli: CliVersion) -> Self {
        Self {
            uuid: session.into(),
            adapter: "junie".into(),
            model: "default".to_owned(),
            effort: None,
            version: cli.to_string(),
            tools: TOOLS.map(Cow::Borrowed).to_vec(),
            slash_commands: Vec::new(),
            cwd: project.into(),
            agents: Vec::new(),
            asset_diagnostics: Vec::new(),
            preset: None,
            sandbox: None,
            network: None,
        }
    }
}
