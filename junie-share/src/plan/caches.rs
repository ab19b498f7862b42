//! Plans the caches in the state folder, and what they get of the user's downloads.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::state::Plan;
use crate::caches::{Fixed, Means, Seed};
use crate::home::Entry;
use crate::settings::Sandboxing;

impl Plan<'_> {
    /// Whether the tool writes the user's own download cache.
    pub(crate) fn writes_users_cache(&self) -> bool {
        self.is_named && self.sandboxing != Sandboxing::ReadOnly
    }

    /// A cache of the project's.
    pub(crate) fn own_cache(&mut self, name: &str) -> PathBuf {
        let folder = self.cache_root.join(name);
        self.shared.caches.folders.insert(folder.clone());
        folder
    }

    /// A cache of the project's, linked to where the session's tool looks for it.
    pub(crate) fn own_cache_at(&mut self, name: &str, place: &str) -> PathBuf {
        let folder = self.own_cache(name);
        let link = Entry::CacheLink(folder.clone());
        self.shared.entries.insert(place.into(), link);
        folder
    }

    /// `place` lies directly in a cache of the project's.
    pub(crate) fn fix(&mut self, place: PathBuf, content: Fixed) {
        self.shared.caches.fixed.insert(place, content);
    }

    /// Gives `cache` the user's file at `place` below `users`, if there is one.
    pub(crate) fn seed(&mut self, users: &Path, cache: &Path, place: PathBuf, means: Means) {
        let source = users.join(&place);
        if cache.join(&place).symlink_metadata().is_ok() || !source.exists() {
            return;
        }
        // A turn with a named share can write the user's cache, and leave a link to a credential.
        let mut inner = place.ancestors().filter(|it| it.iter().count() > 1);
        if matches!(means, Means::Copy) && inner.any(|it| users.join(it).is_symlink()) {
            return;
        }
        self.shared.caches.seeds.push(Seed {
            source,
            cache: cache.to_owned(),
            place,
            // This cache is only ever used in the sandbox, where nothing is written through a link.
            means: match self.sandboxing {
                Sandboxing::ReadOnly => Means::Link,
                Sandboxing::Off | Sandboxing::Workspace => means,
            },
        });
    }

    /// Links each program that the user's tool has unpacked `depth` folders below `users/place`.
    /// The tool finds those, and downloads any other beside the links.
    pub(crate) fn seed_programs(&mut self, users: &Path, cache: &Path, place: &str, depth: usize) {
        let folder = users.join(place);
        if !self.read(&folder) {
            return;
        }
        let entries = WalkDir::new(folder).min_depth(depth).max_depth(depth);
        for entry in entries.into_iter().flatten() {
            // Playwright keeps its own records in `.links`.
            let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
            if let Ok(below) = entry.path().strip_prefix(users)
                && entry.path().is_dir()
                && !is_hidden
            {
                self.seed(users, cache, below.to_owned(), Means::Link);
            }
        }
    }
}
