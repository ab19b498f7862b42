//! Plans the way to toolchains and caches, and what a sandbox does with them.

use std::fs;
use std::path::Path;

use super::state::Plan;
use crate::home::Entry;
use crate::settings::Sandboxing;

impl Plan<'_> {
    pub(crate) fn hide(&mut self, path: &Path) {
        // A sandbox cannot hide what lies in a project that it opens.
        let project = self.user.writable([self.user.project]);
        if path.exists() && !project.may_have_changed(path) {
            self.shared.hide.push(path.to_owned());
        }
    }

    /// Keeps a toolchain readable, and says whether it is there.
    pub(crate) fn read(&mut self, path: &Path) -> bool {
        let exists = path.exists();
        // To ask for the home itself would uncover all that a sandbox hides in it.
        if exists && !self.holds_home(path) {
            self.shared.read.push(path.to_owned());
        }
        exists
    }

    /// Points `name` at the user's toolchain folder, which is `default` unless `name` moves it.
    pub(crate) fn toolchain(&mut self, name: &str, default: impl AsRef<Path>) -> bool {
        let folder = (self.user.path(name)).unwrap_or_else(|| self.user.home.join(default));
        let exists = self.read(&folder);
        if exists {
            self.set(name, folder);
        }
        exists
    }

    /// Opens a download cache, or its lock file, and says whether it is there.
    pub(crate) fn cache(&mut self, path: &Path) -> bool {
        if self.holds_home(path) || !self.read(path) {
            return false;
        }
        if self.sandboxing != Sandboxing::ReadOnly {
            self.shared.write.push(path.to_owned());
        }
        true
    }

    /// Makes a cache that the tool has not needed yet, or each session would fill one of its own.
    pub(crate) fn create_cache(&self, folder: &Path) {
        if self.is_named && self.may_create && self.share.is_used_by(self.user) {
            // Where this fails, the cache is not shared.
            let _ = fs::create_dir_all(folder);
        }
    }

    /// Opens a download cache, and links it to where the session's tool looks for it.
    pub(crate) fn link_cache(&mut self, cache: &Path, place: &str) {
        if self.cache(cache) {
            self.link(cache, place);
        }
    }

    pub(crate) fn link(&mut self, target: &Path, place: impl AsRef<Path>) {
        self.shared
            .entries
            .insert(place.as_ref().to_owned(), Entry::Link(target.to_owned()));
    }

    fn holds_home(&self, path: &Path) -> bool {
        let real = |path: &Path| fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        real(&self.user.home).starts_with(real(path))
    }
}
