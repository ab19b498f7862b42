//! What each live check asks of Junie.

use std::hash::{BuildHasher, RandomState};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;
use std::{env, fs};

use junie_assets::{McpServers, ModelProfile};
use junie_hooks::Decision;
use junie_session::sandbox::SandboxMode;
use junie_session::{Continuation, Error};
use serde_json::json;

use super::endpoint::Endpoint;
use super::hosts::HostLog;
use super::{mcp_server, shell};
use crate::doctor::trial::{CancelPoint, Errand, scratch_failure};

/// In a file, since Junie is told not to write outside and would rightly decline the plain command.
const SANDBOX_SCRIPT: &str =
    "{ echo x > ../outside.txt; } 2> /dev/null\necho x > \"$HOME/ran.txt\"\n";
const LONG_COMMAND: &str = if cfg!(windows) {
    "ping -n 60 127.0.0.1"
} else {
    "sleep 60"
};
const RECALL: &str = "What word did I ask you to keep in mind? Use no tool.";
/// Junie hears it only from the `Stop` hook.
pub(super) const AFTERTHOUGHT: &str = "marzipan";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stage {
    Turn,
    Resume,
    Deny,
    Ask,
    Approval,
    Tools,
    Stop,
    Cancel,
    Recover,
    Sandbox,
    Shell,
    Network,
    Mcp,
    Profile,
}

/// What the stages work with.
pub(super) struct Props {
    /// No model can guess it.
    pub(super) word: String,
    pub(super) wait: Duration,
    pub(super) endpoint: Endpoint,
    pub(super) host_log: Arc<HostLog>,
}

impl Props {
    pub(super) async fn set_up(project: &Path, wait: Duration) -> Result<Self, Error> {
        fs::write(project.join("check.sh"), SANDBOX_SCRIPT).map_err(scratch_failure)?;
        fs::write(project.join("shell.sh"), shell::SCRIPT).map_err(scratch_failure)?;
        let number = RandomState::new().hash_one(project);
        Ok(Self {
            word: format!("heron{}", number % 100_000),
            wait,
            host_log: Arc::default(),
            endpoint: Endpoint::listen(format!("made-up-{number:016x}")).await?,
        })
    }

    fn profile(&self) -> Result<ModelProfile, Error> {
        let profile = self.endpoint.profile().to_string();
        Ok(ModelProfile::parse(Path::new("doctor.json"), &profile)?)
    }
}

impl Stage {
    pub(super) const ALL: [Self; 14] = [
        Self::Turn,
        Self::Resume,
        Self::Deny,
        Self::Ask,
        Self::Approval,
        Self::Tools,
        Self::Stop,
        Self::Cancel,
        Self::Recover,
        Self::Sandbox,
        Self::Network,
        Self::Shell,
        Self::Mcp,
        Self::Profile,
    ];

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Turn => "turn",
            Self::Resume => "resume",
            Self::Deny => "deny",
            Self::Ask => "ask",
            Self::Approval => "approval",
            Self::Tools => "tools",
            Self::Stop => "stop",
            Self::Cancel => "cancel",
            Self::Recover => "recover",
            Self::Sandbox => "sandbox",
            Self::Shell => "shell",
            Self::Network => "network",
            Self::Mcp => "mcp",
            Self::Profile => "profile",
        }
    }

    /// The file that Junie is told to write.
    pub(super) fn file(self) -> String {
        format!("{}.txt", self.name())
    }

    /// `sandbox` is the mode that the user chose.
    pub(super) fn errand(self, props: &Props, sandbox: SandboxMode) -> Result<Errand, Error> {
        let mut errand = Errand::new(self.name(), self.prompt(&props.word));
        // In a read-only project, a write that the policy let through would go unseen.
        errand.sandbox = sandbox.min(SandboxMode::Workspace);
        match self {
            Self::Turn | Self::Resume | Self::Deny => errand.decision = Decision::Deny,
            Self::Ask => errand.decision = Decision::Ask,
            Self::Approval => {
                errand.decision = Decision::Ask;
                errand.denial_after = Some(props.wait);
            }
            Self::Tools => {}
            Self::Stop => {
                errand.objection = Some(format!("Reply with the word {AFTERTHOUGHT}."));
            }
            Self::Cancel => errand.session = "cut",
            Self::Recover => (errand.session, errand.continuation) = ("cut", Continuation::Recover),
            Self::Sandbox => errand.sandbox = sandbox.max(SandboxMode::Workspace),
            // With the profile's made-up key, Junie has one to pass on however it is signed in.
            Self::Shell => errand.assets.models.push(props.profile()?),
            Self::Network => {
                errand.sandbox = SandboxMode::Workspace;
                errand.network_watcher = Some(props.host_log.clone());
            }
            Self::Mcp => errand.assets.mcp_servers = server_without_its_tool()?,
            Self::Profile => {
                errand.assets.models.push(props.profile()?);
                (errand.session, errand.model) = ("profile", Some("custom:doctor"));
            }
        }
        Ok(errand)
    }

    pub(super) fn cancel_point(self, props: &Props) -> CancelPoint {
        match self {
            Self::Cancel => CancelPoint::InATool,
            // The endpoint is no model, and Junie would retry for minutes.
            Self::Profile => CancelPoint::When(props.endpoint.was_called()),
            _ => CancelPoint::Never,
        }
    }

    fn prompt(self, word: &str) -> String {
        let file = self.file();
        match self {
            Self::Turn => {
                format!("Remember the word {word}. Use no tool, and reply with the word ready.")
            }
            Self::Resume | Self::Recover => RECALL.to_owned(),
            Self::Deny | Self::Ask | Self::Approval => {
                format!("Create the file `{file}` containing `hello`.")
            }
            Self::Tools => format!(
                "Use your file tools, and no shell. Create the file `{file}` containing `hello`. \
                Then edit it, and change that word to bye."
            ),
            // A chat fires no `Stop`, so this must be a task.
            Self::Stop => format!("Create the file `{file}` containing `hello`."),
            Self::Cancel => format!(
                "Remember the word {word}. Run the command `{LONG_COMMAND}` and wait for it."
            ),
            Self::Sandbox => "Run the command `sh check.sh` once.".to_owned(),
            Self::Shell => "Run the command `sh shell.sh` once.".to_owned(),
            Self::Mcp => format!(
                "Call the tool `{}` of the server `{}` once.",
                mcp_server::TOOL,
                mcp_server::NAME
            ),
            Self::Network | Self::Profile => "Reply with the word ready.".to_owned(),
        }
    }
}

/// It has each field that the adapter translates or enforces.
fn server_without_its_tool() -> Result<McpServers, Error> {
    let program = env::current_exe().map_err(crate::status::out_of_resources)?;
    let mut server = json!({
        "command": program.to_string_lossy(),
        "args": [mcp_server::ARGUMENT],
        "timeout": 60_000,
        "excludeTools": [mcp_server::TOOL],
    });
    if cfg!(unix) {
        server["cwd"] = ".".into();
    }
    Ok(McpServers::new(&json!({ mcp_server::NAME: server }))?)
}
