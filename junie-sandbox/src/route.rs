//! Where a path really leads, and by which links.

use std::fs;
use std::path::{Component, Path, PathBuf};

use crate::Error;

/// Linux gives up after as many.
const MAX_LINKS: usize = 40;

/// The absolute path without links, as a [`Plan`](crate::Plan) has them. Unlike `canonicalize`,
/// it also works for a path that does not exist yet.
///
/// # Errors
///
/// [`Error::Rule`] if the path is empty, or relative to a working folder that has gone.
pub fn real_path(path: &Path) -> Result<PathBuf, Error> {
    Route::of(path).map(|route| route.real)
}

#[derive(Debug, Default)]
pub(crate) struct Route {
    /// Absolute, and free of links.
    pub(crate) real: PathBuf,
    /// Where each link on the way is.
    pub(crate) links: Vec<PathBuf>,
}

impl Route {
    pub(crate) fn of(path: &Path) -> Result<Self, Error> {
        let absolute = std::path::absolute(path).map_err(|cause| Error::rule(path, cause))?;
        let mut route = Self::default();
        route.follow(&absolute);
        Ok(route)
    }

    fn follow(&mut self, path: &Path) {
        for component in path.components() {
            match component {
                Component::CurDir => {}
                Component::ParentDir => drop(self.real.pop()),
                Component::Prefix(_) | Component::RootDir => self.real.push(component),
                Component::Normal(name) => {
                    self.real.push(name);
                    self.follow_link();
                }
            }
        }
    }

    fn follow_link(&mut self) {
        if self.links.len() < MAX_LINKS
            && let Ok(target) = fs::read_link(&self.real)
        {
            self.links.push(self.real.clone());
            self.real.pop();
            self.follow(&target);
        }
    }
}
