//! Runs Git on the real repository, where that cannot be avoided: without hooks, and in a sandbox.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use junie_network::{Fence, Rules};
use junie_process::Command;
use junie_sandbox::{Profile, system_backend};
use junie_trust::Writable;

use crate::worktree::plain;
use crate::{Error, Worktrees};

const NO_PROGRAMS: [&str; 4] = [
    "-c",
    "core.hooksPath=/dev/null",
    "-c",
    "core.fsmonitor=false",
];

pub(crate) struct Git<'a> {
    worktrees: &'a Worktrees,
    git_dir: &'a Path,
    writable: Vec<PathBuf>,
}

impl<'a> Git<'a> {
    /// It can write nothing.
    pub(crate) fn new(worktrees: &'a Worktrees, git_dir: &'a Path) -> Self {
        Self {
            worktrees,
            git_dir,
            writable: Vec::new(),
        }
    }

    pub(crate) fn writing(&self, folders: &[&Path]) -> Self {
        Self {
            writable: folders.iter().map(PathBuf::from).collect(),
            ..*self
        }
    }

    /// What it printed, without the last line's end.
    pub(crate) async fn run(&self, args: &[impl AsRef<OsStr>]) -> Result<String, Error> {
        let failure = |reason: String| Error::Git {
            command: args
                .first()
                .map(|it| it.as_ref().display().to_string())
                .unwrap_or_default(),
            reason,
        };
        let folder = &self.worktrees.folder;
        let temporary =
            tempfile::tempdir_in(folder).map_err(junie_snapshot::Error::io("write in", folder))?;
        let mut command = Command::new(self.program())
            .args(NO_PROGRAMS)
            .args([OsStr::new("--git-dir"), plain(self.git_dir).as_os_str()])
            .args(args.iter().map(AsRef::as_ref))
            .envs(self.worktrees.variables.clone())
            .envs(["TMPDIR", "TMP"].map(|name| (name, temporary.path().to_string_lossy())))
            .current_dir(temporary.path());
        if self.worktrees.is_sandboxed {
            let plan = Profile::new()
                .write(
                    self.writable
                        .iter()
                        .map(|it| &**it)
                        .chain([temporary.path()]),
                )
                .hide_secrets(&self.worktrees.secrets)
                .plan()?;
            command = command.confined(system_backend().confine(&plan)?);
        }
        let fence = self.fence()?;
        if let Some(fence) = &fence {
            command = command.confined(fence.confinement());
        }
        let ran = command
            .output()
            .await
            .map_err(|error| failure(error.to_string()))?;
        match ran.exit.success() {
            true => Ok(String::from_utf8_lossy(&ran.stdout).trim_end().to_owned()),
            false => Err(failure(
                String::from_utf8_lossy(&ran.exit.stderr).trim().to_owned(),
            )),
        }
    }

    /// A fence with no rules, which closes every host.
    fn fence(&self) -> Result<Option<Fence>, Error> {
        if !self.worktrees.is_offline {
            return Ok(None);
        }
        if !(cfg!(target_os = "linux") && self.worktrees.is_sandboxed) {
            return Err(Error::CannotBeOffline);
        }
        Ok(Some(Fence::builder(Rules::new()).start()?))
    }

    /// `PATH` may name a checkout's `.venv` or `node_modules/.bin`, where the agent can put a `git`.
    fn program(&self) -> PathBuf {
        let mut variables = self.worktrees.variables.iter();
        let path = variables.find(|(name, _)| *name == "PATH");
        let checkout = Writable::new(self.git_dir.parent());
        let found = path.and_then(|(_, path)| checkout.find_system_program("git", path));
        found.unwrap_or_else(|| "git".into())
    }

    /// The id of what `name` names, if it names anything.
    pub(crate) async fn id_of(&self, name: &str) -> Result<Option<String>, Error> {
        match self.run(&["rev-parse", "--verify", "--quiet", name]).await {
            Err(Error::Git { reason, .. }) if reason.is_empty() => Ok(None),
            found => found.map(Some),
        }
    }
}
