//! Decides which mode a turn really runs in.

use std::path::Path;

use super::notes::Notes;
use super::{Refusal, SandboxConfig, SandboxMode};
use crate::{Backend, Error, Profile, self_test};

/// What a turn is for, as far as that changes its sandbox.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// Ordinary work.
    Work,
    /// A plan, which may write nothing, whatever the config opens.
    Plan,
    /// The user has lifted the default guards. A sandbox that the config asks for stays.
    Bypass,
}

/// The mode of one turn, proven to work on this system.
#[derive(Clone, Debug)]
pub struct Choice {
    pub(super) config: SandboxConfig,
    pub(super) notes: Notes,
    mode: SandboxMode,
    missing: Option<String>,
}

impl Choice {
    /// Resolves `auto`. It runs the [`self_test`], unless a note in the folder `notes` says that
    /// this system has passed it. It writes nothing there.
    ///
    /// # Errors
    ///
    /// If the config asks for a sandbox that the system cannot give.
    pub async fn make(
        config: &SandboxConfig,
        purpose: Purpose,
        project: &Path,
        notes: &Path,
        backend: &dyn Backend,
    ) -> Result<Self, Refusal> {
        let mut choice = Self {
            config: config.clone(),
            notes: Notes::new(notes),
            mode: wanted(config, purpose)?,
            missing: None,
        };
        if purpose == Purpose::Plan {
            choice.config.write.clear();
        }
        if choice.mode == SandboxMode::Off {
            return Ok(choice);
        }
        match choice.prove(project, backend).await {
            Err(error @ (Error::Unsupported { .. } | Error::FileSystem { .. }))
                if !config.demands_sandbox() =>
            {
                (choice.mode, choice.missing) = (SandboxMode::Off, Some(error.to_string()));
            }
            result => result?,
        }
        Ok(choice)
    }

    /// The mode. It is never `auto`.
    pub fn mode(&self) -> SandboxMode {
        self.mode
    }

    /// Why `auto` found no sandbox, if it found none.
    pub fn missing(&self) -> Option<&str> {
        self.missing.as_deref()
    }

    async fn prove(&self, project: &Path, backend: &dyn Backend) -> Result<(), Error> {
        let written = (self.mode == SandboxMode::Workspace).then_some(project);
        backend.check(&Profile::new().write(written).plan()?)?;
        match self.notes.has_passed_self_test() {
            true => Ok(()),
            false => self_test(backend).await,
        }
    }
}

/// The mode on a system that has a sandbox.
fn wanted(config: &SandboxConfig, purpose: Purpose) -> Result<SandboxMode, Refusal> {
    Ok(match (config.mode, purpose) {
        (Some(SandboxMode::Off), _) if config.is_restricted() => {
            let message = "the network cannot be restricted while the sandbox is off; \
                set `sandbox.network: open`, or choose another `sandbox.mode`";
            return Err(Refusal::Conflict(message.to_owned()));
        }
        (Some(SandboxMode::Off), _) if config.demands_sandbox() => {
            let message = "`sandbox.hide` hides nothing while the sandbox is off; \
                remove the list, or choose another `sandbox.mode`";
            return Err(Refusal::Conflict(message.to_owned()));
        }
        (Some(SandboxMode::Off), _) => SandboxMode::Off,
        (None, Purpose::Bypass) if !config.demands_sandbox() => SandboxMode::Off,
        (Some(SandboxMode::ReadOnly), _) | (_, Purpose::Plan) => SandboxMode::ReadOnly,
        (None | Some(SandboxMode::Auto | SandboxMode::Workspace), _) => SandboxMode::Workspace,
    })
}
