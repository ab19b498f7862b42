//! Where a path really leads, and by which links.

use std::collections::HashMap;
use std::ffi::OsStr;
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

#[derive(Clone, Debug, Default)]
pub(crate) struct Route {
    /// Absolute, and free of links.
    pub(crate) real: PathBuf,
    /// Where each link on the way is.
    pub(crate) links: Vec<PathBuf>,
}

/// Finds many routes, and that to each parent folder only once.
#[derive(Default)]
pub(crate) struct Routes<'p>(HashMap<&'p OsStr, Route>);

impl<'p> Routes<'p> {
    pub(crate) fn of(&mut self, path: &'p Path) -> Result<Route, Error> {
        let parent = path.parent().filter(|parent| parent.is_absolute());
        let (Some(parent), Some(name)) = (parent, path.file_name()) else {
            return Route::of(path);
        };
        let mut route = match self.0.get(parent.as_os_str()) {
            Some(known) => known.clone(),
            None => {
                let found = self.of(parent)?;
                self.0.insert(parent.as_os_str(), found.clone());
                found
            }
        };
        route.follow(Path::new(name));
        Ok(route)
    }
}

impl Route {
    pub(crate) fn of(path: &Path) -> Result<Self, Error> {
        let absolute = std::path::absolute(path).map_err(|cause| Error::rule(path, cause))?;
        let mut route = Self::default();
        route.follow(&absolute);
        Ok(route)
    }

    /// Whoever can replace one of these decides what the path means.
    pub(crate) fn steps(&self) -> impl Iterator<Item = &PathBuf> {
        self.links.iter().chain([&self.real])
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
