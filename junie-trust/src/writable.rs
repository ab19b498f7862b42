//! The folders in which a file may be the agent's work.

use std::path::{Path, PathBuf};

use crate::{Error, Route};

/// What these hold depends on who looks. `/proc/self/environ` has the reader's own secrets.
const READERS_OWN: [&str; 2] = ["/proc", "/dev/fd"];

/// The folders that an agent can write. The default has none, and trusts everything.
#[derive(Clone, Debug, Default)]
pub struct Writable {
    folders: Vec<PathBuf>,
    closable: Vec<PathBuf>,
}

impl Writable {
    /// Nothing in these folders is trusted.
    pub fn new(folders: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        Self {
            folders: real_paths(folders),
            closable: Vec::new(),
        }
    }

    /// Adds folders that the sandbox closes if they hold something trusted, such as `/tmp`.
    ///
    /// A file that is named there passes [`check`](Self::check), and the caller must then close
    /// the folder. The links there are not trusted, and a search looks there last.
    #[must_use]
    pub fn closable(mut self, folders: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        self.closable.extend(real_paths(folders));
        self
    }

    /// Whether there are no folders, as without a sandbox.
    pub fn is_empty(&self) -> bool {
        self.folders.is_empty() && self.closable.is_empty()
    }

    /// Whether the agent may have decided what is at `path`. Closable folders count.
    pub fn may_have_changed(&self, path: &Path) -> bool {
        let route = Route::of(path);
        route.is_ok_and(|route| route.steps().any(|step| self.is_in_any(step)))
    }

    /// Checks a file that is to be run or obeyed outside the sandbox. It need not exist.
    /// `what` names it for the message.
    ///
    /// # Errors
    ///
    /// [`Error::Writable`] if the agent can replace it, or a link on the way to it.
    pub fn check(&self, what: &str, path: &Path) -> Result<(), Error> {
        // A path without a route cannot be opened either.
        let route = Route::of(path).unwrap_or_default();
        for step in route.steps() {
            if let Some(folder) = self.folders.iter().find(|it| step.starts_with(it)) {
                return Err(Error::Writable {
                    what: what.to_owned(),
                    path: std::path::absolute(path).unwrap_or_default(),
                    step: step.clone(),
                    folder: folder.clone(),
                });
            }
        }
        Ok(())
    }

    /// Checks a file that is to be read for the agent. `is_hidden` gets a path without links.
    ///
    /// # Errors
    ///
    /// [`Error::LinkToHidden`] if a link that the agent could have made leads somewhere hidden.
    pub fn check_links(&self, path: &Path, is_hidden: impl Fn(&Path) -> bool) -> Result<(), Error> {
        let Route { real, links } = Route::of(path).unwrap_or_default();
        let is_readers_own = || READERS_OWN.iter().any(|folder| real.starts_with(folder));
        match links.into_iter().find(|link| self.is_in_any(link)) {
            Some(link) if is_hidden(&real) || is_readers_own() => {
                Err(Error::LinkToHidden { link, target: real })
            }
            _ => Ok(()),
        }
    }

    fn is_in_any(&self, real: &Path) -> bool {
        let mut all = self.folders.iter().chain(&self.closable);
        all.any(|folder| real.starts_with(folder))
    }
}

fn real_paths(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Vec<PathBuf> {
    let routes = paths.into_iter().flat_map(|path| Route::of(path.as_ref()));
    routes.map(|route| route.real).collect()
}
