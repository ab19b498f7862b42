//! Makes a worktree at `HEAD`.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use junie_git::Checkout;
use junie_snapshot::git::Repository;
use junie_snapshot::{TreePath, create_private_folder};

use crate::git::Git;
use crate::status::Status;
use crate::worktree::plain;
use crate::{Error, Worktree, Worktrees};

pub(crate) const BRANCH_PREFIX: &str = "junie/";

/// A new worktree.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Created {
    /// The worktree.
    pub worktree: Worktree,
    /// The project's folder in it.
    pub project: PathBuf,
    /// The checkout's uncommitted paths, which the worktree lacks.
    pub left_out: Vec<String>,
}

/// The branch of the session with this name. What Git refuses in a name becomes `-`.
pub fn branch_name(session: &str) -> String {
    let is_plain = |character: char| character.is_ascii_alphanumeric() || "_-.".contains(character);
    let name = session.replace(|character| !is_plain(character), "-");
    let has_bad_dot = name.starts_with('.')
        || name.ends_with('.')
        || name.ends_with(".lock")
        || name.contains("..");
    match &*name {
        "" => format!("{BRANCH_PREFIX}-"),
        _ if has_bad_dot => format!("{BRANCH_PREFIX}{}", name.replace('.', "-")),
        _ => format!("{BRANCH_PREFIX}{name}"),
    }
}

impl Worktrees {
    /// Makes a worktree of the checkout around `project`, on a new branch at its `HEAD`. The
    /// repository's filters run, as Git LFS needs, but its hooks do not. It blocks while another
    /// worktree is being made.
    ///
    /// # Errors
    ///
    /// If there is no commit to start from, the branch or the folder is taken, or Git fails. Nothing
    /// is left behind.
    pub async fn create(&self, project: &Path, session: &str) -> Result<Created, Error> {
        let no_repository = || Error::NoRepository(project.to_owned());
        let found =
            junie_git::Repository::of(project, self.user.home().unwrap_or(Path::new("/none")));
        let checkout = found.checkout().ok_or_else(no_repository)?;
        let real_project = project.canonicalize().map_err(|_| no_repository())?;
        let inner = TreePath::below(&checkout.top, &real_project).ok_or_else(no_repository)?;
        let worktree = self.plan(checkout, session)?;

        let _lock = self.lock()?;
        let git = Git::new(self, &checkout.git_dir);
        let head = git.id_of("HEAD^{commit}").await?;
        let has_project = git.id_of(&format!("HEAD:{inner}")).await?.is_some();
        let head = head
            .filter(|_| has_project)
            .ok_or_else(|| Error::NotCommitted(project.to_owned()))?;
        if git
            .id_of(&format!("refs/heads/{}", worktree.branch))
            .await?
            .is_some()
        {
            return Err(Error::BranchExists(worktree.branch));
        }
        let repository = Repository::at(&checkout.top).ok_or_else(no_repository)?;
        let left_out = Status::of(&repository, &head, self)?.uncommitted;
        add(&git, &worktree, &head).await?;
        Ok(Created {
            project: inner.under(&worktree.folder),
            worktree,
            left_out,
        })
    }

    fn plan(&self, checkout: &Checkout, session: &str) -> Result<Worktree, Error> {
        let branch = branch_name(session);
        let folder = self
            .folder_of(checkout)
            .join(&branch[BRANCH_PREFIX.len()..]);
        let folder = junie_sandbox::real_path(&folder)?;
        for outer in self.avoided.iter().chain([&checkout.top]) {
            if folder.starts_with(junie_sandbox::real_path(outer)?) {
                let outer = outer.clone();
                return Err(Error::Inside { folder, outer });
            }
        }
        Ok(Worktree {
            folder: plain(&folder),
            branch,
            checkout: plain(&checkout.top),
            repository: plain(&checkout.common_dir),
        })
    }
}

async fn add(git: &Git<'_>, worktree: &Worktree, head: &str) -> Result<(), Error> {
    let Worktree {
        folder,
        branch,
        repository,
        ..
    } = worktree;
    if folder.symlink_metadata().is_ok() {
        return Err(Error::FolderExists(folder.clone()));
    }
    create_private_folder(folder).map_err(junie_snapshot::Error::io("make", folder))?;
    let git = git.writing(&[folder, repository]);
    let args = ["worktree", "add", "--quiet", "-b", branch].map(OsStr::new);
    let added = git
        .run(&[&args[..], &[folder.as_os_str(), head.as_ref()]].concat())
        .await;
    if added.is_err() {
        let _ = fs::remove_dir_all(folder);
        let _ = git
            .run(&["update-ref", "-d", &format!("refs/heads/{branch}"), head])
            .await;
    }
    added.map(drop)
}
