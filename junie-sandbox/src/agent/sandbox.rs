//! The sandbox of one turn: planned before anything is written, and entered after staging.

use std::fs;
use std::path::{Path, PathBuf};

use junie_git::Repository;
use junie_process::Confinement;
use junie_trust::Writable;

use super::config::absolute_paths;
use super::conflicts::check_layout;
use super::notes::{Notes, Place};
use super::places::{distrust_links, optional_folders, repository, scratch_folder, shared_folders};
use super::temporary::{Temporary, create_shared};
use super::{Choice, Layout, Refusal, SandboxMode};
use crate::resolved::Resolved;
use crate::route::route;
use crate::{Access, Closed, Plan, Profile, real_path, system_backend};

/// A sandbox that this system can enforce in full.
#[derive(Clone, Debug)]
pub struct Sandbox {
    pub(super) mode: SandboxMode,
    pub(super) plan: Plan,
    pub(super) layout: Layout,
    pub(super) temporary: Temporary,
    rules: Resolved,
    repository: Repository,
    notes: Notes,
}

impl Sandbox {
    /// Decides what a turn may reach, or `None` if its mode is `off`. It writes nothing.
    ///
    /// # Errors
    ///
    /// If the layout defeats the mode, or an entry of the config is no plain path.
    pub fn plan(choice: &Choice, layout: Layout) -> Result<Option<Self>, Refusal> {
        let (mode, config) = (choice.mode(), &choice.config);
        if mode == SandboxMode::Off {
            return Ok(None);
        }
        let paths = |key, paths| absolute_paths(key, paths, &layout.home, &layout.project);
        let write = paths("write", &config.write)?;
        let project = route(&layout.project)?;
        let earlier = choice.notes.place(&layout.project);
        let repository = repository(&layout, earlier.as_ref());
        let checkout = repository.checkout();

        let mut profile = Profile::new().write(&write);
        if mode == SandboxMode::Workspace {
            profile = profile
                .write([&layout.project])
                .write(checkout.map(|checkout| &checkout.git_dir))
                .write(&layout.tools_write);
        }
        profile = distrust_links(profile, &layout, &project, earlier);
        let opened = profile.plan()?;
        check_layout(choice, &opened, &write, &layout)?;

        let temporary = Temporary::locate(layout.agent, &layout.session.join("tmp"));
        let others_temporary = temporary.shared_parent.iter().filter(|parent| {
            real_path(parent).is_ok_and(|real| opened.access(&real) != Access::Write)
        });
        // For one path the last rule counts, so the user's own come last.
        let rules = optional_folders(profile, mode, &layout, checkout)?
            .distrust_links_in(&layout.session)
            .write(layout.own.iter().chain([&temporary.path]))
            .read([&layout.project])
            .read(checkout.map(|checkout| &checkout.common_dir))
            .read(layout.needed.iter().chain(&layout.tools_write))
            .hide_secrets(&layout.secrets)
            .hide(others_temporary.chain([&layout.sessions]))
            .read(&layout.tools_read)
            .hide(paths("hide", &config.hide)?)
            .read(paths("read", &config.read)?)
            .resolve()?;
        let plan = rules.plan()?;
        system_backend().check(&plan)?;
        Ok(Some(Self {
            mode,
            plan,
            layout,
            temporary,
            rules,
            repository,
            notes: choice.notes.clone(),
        }))
    }

    /// Adds what was not known at first: more of [`Layout::needed`] and of [`Layout::trusted`].
    ///
    /// # Errors
    ///
    /// If a needed path is hidden, and reached by a link that the agent could have made.
    pub fn add(&mut self, needed: &[PathBuf], trusted: &[PathBuf]) -> Result<(), Refusal> {
        let more = Profile::new().read(needed).protect(trusted);
        self.rules.add_weaker(more.resolve()?);
        self.plan = self.rules.plan()?;
        Ok(())
    }

    /// `workspace` or `read-only`.
    pub fn mode(&self) -> SandboxMode {
        self.mode
    }

    /// The session's private temporary folder. Remove it after the turn.
    pub fn temporary(&self) -> &Path {
        &self.temporary.path
    }

    /// The project's repository.
    pub fn repository(&self) -> &Repository {
        &self.repository
    }

    /// What a confined child may do at `path`. Links are followed, and the path need not exist.
    pub fn access(&self, path: &Path) -> Access {
        real_path(path).map_or(Access::Hidden, |real| self.plan.access(&real))
    }

    /// Whether a confined child may write at `path`.
    pub fn can_write(&self, path: &Path) -> bool {
        self.access(path) == Access::Write
    }

    /// Whether a confined child is kept from reading `path`.
    pub fn is_hidden(&self, path: &Path) -> bool {
        self.access(path) == Access::Hidden
    }

    /// Where a file may be the agent's work. That includes a project which is read-only now, if an
    /// earlier turn could write it. Name a file in a closable folder to [`add`](Self::add).
    pub fn distrusted(&self) -> Writable {
        let project = self.layout.project.as_path();
        let was_writable = self.notes.place(project).map(|_| project);
        let checkout = self.repository.checkout().into_iter();
        Writable::new(self.rules.always_writable().into_iter().chain(was_writable))
            .closable(self.plan.writable().chain([project]))
            .closable(shared_folders(&self.layout))
            .closable(checkout.flat_map(|checkout| [&checkout.top, &checkout.common_dir]))
    }

    /// All writable paths, without links.
    pub fn writable(&self) -> impl Iterator<Item = &Path> {
        self.plan.writable()
    }

    /// The folders that this mode usually opens, and that stay closed in this layout.
    pub fn closed(&self) -> &[Closed] {
        self.plan.closed()
    }

    /// Why `git commit` will not work, though the mode promises it.
    pub fn git_warning(&self) -> Option<String> {
        let Repository::Unconfirmed { dot_git } = &self.repository else {
            return None;
        };
        (self.mode == SandboxMode::Workspace).then(|| {
            format!(
                "Junie cannot commit in the sandbox, because the repository of {} does not confirm that this \
                 project belongs to it; if it does, run `git worktree repair`, or add the checkout \
                 to `sandbox.write`",
                dot_git.display()
            )
        })
    }

    /// Makes the temporary folders, and gives what confines a command to the plan. Call it after
    /// staging, as a folder that is missing now stays closed. It blocks for a few milliseconds.
    ///
    /// # Errors
    ///
    /// If a folder cannot be made, or the system refuses a rule.
    pub fn confinement(&self) -> Result<Confinement, Refusal> {
        let cannot_make = |path: &Path| {
            let path = path.display().to_string();
            move |cause| {
                Refusal::Unavailable(format!(
                    "{path} cannot be made ({cause}); remove what is in its way"
                ))
            }
        };
        (self.temporary.create()).map_err(cannot_make(&self.temporary.path))?;
        // It exists already, or the agent could not make it without a sandbox either.
        let _ = create_shared(&scratch_folder(&self.layout)?);
        if let Some(checkout) = self.repository.checkout()
            && checkout.is_linked()
            && self.mode == SandboxMode::Workspace
        {
            // A bare repository lacks it, and a commit needs it.
            let _ = fs::create_dir(checkout.common_dir.join("logs"));
        }
        let project = &self.layout.project;
        (self.take_notes()).map_err(cannot_make(&self.notes.place_file(project)))?;
        Ok(system_backend().confine(&self.plan)?)
    }

    fn take_notes(&self) -> std::io::Result<()> {
        self.notes.note_self_test()?;
        if self.mode != SandboxMode::Workspace {
            return Ok(());
        }
        let project = &self.layout.project;
        let top = self.repository.checkout().map(|found| found.top.clone());
        let earlier_top = || self.notes.place(project)?.top;
        let place = Place {
            real: project.canonicalize()?,
            top: top.or_else(earlier_top),
        };
        self.notes.note_place(project, &place)
    }
}
