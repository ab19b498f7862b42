//! The sandbox of one turn: planned before anything is written, and built after staging.

use std::fs;
use std::path::{Path, PathBuf};

use junie_env::Vars;
use junie_process::Confinement;
use junie_protocol::Problem;
use junie_sandbox::{Plan, Profile, Repository, credential_paths, system_backend};

use super::SandboxConfig;
use super::SandboxMode;
use super::layout::{Layout, own_secrets};
use super::paths::absolute_paths;
use crate::error::Error;

/// A sandbox that this system can enforce in full.
#[derive(Clone, Debug)]
pub struct Sandbox {
    mode: SandboxMode,
    plan: Plan,
    temporary: PathBuf,
    /// What is writable for the user's sake: the project and `sandbox.write`.
    opened: Vec<PathBuf>,
    repository: Repository,
}

impl Sandbox {
    /// Decides what a turn may reach, or `None` if the mode is `off`. It writes nothing.
    ///
    /// # Errors
    ///
    /// `junie_sandbox_unavailable` if the system or the layout defeats the mode, and
    /// `junie_config_invalid` for an entry that is no plain path.
    pub fn plan(
        config: &SandboxConfig,
        layout: &Layout,
        vars: &Vars,
    ) -> Result<Option<Self>, Error> {
        if config.mode == SandboxMode::Off {
            return Ok(None);
        }
        let backend = system_backend();
        backend.check(&Plan::default()).map_err(refusal)?;

        let (home, project) = (junie_env::real_home(vars)?, &layout.project);
        let paths = |key, paths| absolute_paths(key, paths, &home, project);
        let mut opened = paths("write", &config.write)?;
        let repository = Repository::of(project, &home);
        let mut profile = Profile::new().distrust_links_in(project);
        if config.mode == SandboxMode::Workspace {
            opened.insert(0, project.clone());
            profile = profile
                .write(repository.writable())
                .write(&layout.shared_write);
        }
        let profile = profile.write(&opened);
        check_layout(config.mode, &profile, &opened, layout)?;

        // For one path the last rule counts, so the user's own come last.
        let profile = profile
            .distrust_links_in(layout.dir.root())
            .write(layout.own_folders())
            .read([project])
            .read(repository.readable())
            .read(layout.staged_folders())
            .read(layout.install())
            .read(layout.needed.iter().chain(&layout.shared_write))
            .hide_secrets(credential_paths(&home, |name| vars.non_blank(name)))
            .hide_secrets(own_secrets(&home, vars))
            .hide_secrets(&layout.shared_hide)
            .hide([layout.sessions()])
            .read(&layout.shared_read)
            .hide(paths("hide", &config.hide)?)
            .read(paths("read", &config.read)?);
        let plan = profile.plan().map_err(refusal)?;
        backend.check(&plan).map_err(refusal)?;
        Ok(Some(Self {
            mode: config.mode,
            plan,
            temporary: layout.temporary(),
            opened,
            repository,
        }))
    }

    /// The session's private temporary folder.
    pub fn temporary(&self) -> &Path {
        &self.temporary
    }

    /// Whether a confined child may write at `path`, which need not exist yet.
    pub fn can_write(&self, path: &Path) -> bool {
        let real = junie_sandbox::real_path(path);
        real.is_ok_and(|real| self.plan.access(&real) == junie_sandbox::Access::Write)
    }

    /// A warning if `git commit` will not work, though the mode promises it.
    pub fn warning(&self) -> Option<Problem> {
        let Repository::Unconfirmed { dot_git, .. } = &self.repository else {
            return None;
        };
        let message = format!(
            "Junie cannot commit: the repository of {} does not confirm that this project belongs \
             to it; if it does, run `git worktree repair`, or add the repository to `sandbox.write`",
            dot_git.display()
        );
        (self.mode == SandboxMode::Workspace)
            .then(|| Problem::warning(junie_codes::SANDBOX_GIT_CLOSED, message))
    }

    /// Tells Junie where it may write, so that it does not fight the sandbox.
    pub fn instructions(&self) -> String {
        let project = match (self.mode, &self.repository) {
            (SandboxMode::ReadOnly, _) => "The project is read-only. ",
            (_, Repository::Worktree { .. }) => {
                "Git may print an error about packed-refs.lock; go by its exit status. "
            }
            _ => "",
        };
        let places: String = (self.opened.iter())
            .map(|path| format!("- {path:?}\n"))
            .collect();
        format!(
            "You and every command that you run are in a {} sandbox, which the operating system \
             enforces. {project}You may write only in:\n{places}- your home folder, $HOME\n\
             - $TMPDIR, for temporary files (not /tmp)\n\
             The user's credentials are hidden. \"Permission denied\" or \"Operation not permitted\" \
             anywhere else is the sandbox: do not retry or work around it, and say in your answer \
             what you could not do.",
            self.mode
        )
    }

    /// What confines a command to the plan. Call it after staging, as a folder that is missing now
    /// stays closed. It makes the temporary folder, and it blocks for a few milliseconds.
    ///
    /// # Errors
    ///
    /// `junie_sandbox_unavailable` if that folder cannot be made, or the system refuses a rule.
    pub fn confinement(&self) -> Result<Confinement, Error> {
        let mut builder = fs::DirBuilder::new();
        builder.recursive(true);
        if self.mode == SandboxMode::Workspace
            && let Some(folder) = self.repository.folder_to_make()
        {
            // If this fails, Git could not commit without a sandbox either.
            let _ = builder.create(folder);
        }
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.create(&self.temporary).map_err(|cause| {
            let folder = self.temporary.display();
            unavailable(&format!(
                "{folder} cannot be made: {cause}; remove what is in its way"
            ))
        })?;
        system_backend().confine(&self.plan).map_err(refusal)
    }
}

/// Refuses what `sandbox.read` must not be able to excuse. `profile` holds what is writable
/// besides the session's own folders.
fn check_layout(
    mode: SandboxMode,
    profile: &Profile,
    opened: &[PathBuf],
    layout: &Layout,
) -> Result<(), Error> {
    let plan = profile.plan().map_err(refusal)?;
    let real = |path: &Path| junie_sandbox::real_path(path).map_err(refusal);
    let (sessions, project) = (real(&layout.sessions())?, real(&layout.project)?);
    for writable in plan.writable() {
        let shown = writable.display();
        if sessions.starts_with(writable) || writable.starts_with(&sessions) {
            return Err(unavailable(&format!(
                "the state folder {} overlaps {shown}, which is writable, so Junie could rewrite \
                 its own config and other sessions; keep the two apart, with --state-dir or a \
                 narrower project or `sandbox.write`",
                layout.state_dir.display()
            )));
        }
        if mode == SandboxMode::ReadOnly && project.starts_with(writable) {
            return Err(unavailable(&format!(
                "`sandbox.write` opens {shown}, and with it the whole project; name a narrower \
                 folder, or use the mode workspace"
            )));
        }
    }
    for path in opened {
        let real = real(path)?;
        let is_covered = |folder: &Path| folder != real && real.starts_with(folder);
        if !real.exists() && !plan.writable().any(is_covered) {
            return Err(unavailable(&format!(
                "{} cannot be made writable, as it does not exist; create it, or take it out of \
                 `sandbox.write`",
                path.display()
            )));
        }
    }
    Ok(())
}

fn refusal(error: junie_sandbox::Error) -> Error {
    let advice = match error {
        junie_sandbox::Error::HiddenInWritable { .. } => {
            "; move it, open a narrower folder, or let Junie have it by naming it in `sandbox.read`"
        }
        junie_sandbox::Error::Unsupported { .. } => "; or go without, with --sandbox off",
        _ => "",
    };
    unavailable(&format!("{error}{advice}"))
}

fn unavailable(reason: &str) -> Error {
    let message = format!("the sandbox cannot be enforced: {reason}");
    Error::new(junie_codes::SANDBOX_UNAVAILABLE, message)
}
