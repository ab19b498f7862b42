//! Where a path really leads, and by which links.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

/// Linux gives up after as many.
const MAX_LINKS: usize = 40;

/// The way along a path. Unlike `canonicalize`, it also works for a path that does not exist yet.
#[derive(Clone, Debug, Default)]
pub struct Route {
    /// Where the path ends: absolute, and free of links.
    pub real: PathBuf,
    /// Where each link on the way is.
    pub links: Vec<PathBuf>,
}

/// Finds many routes, and that to each parent folder only once.
#[derive(Debug, Default)]
pub struct Routes<'p>(HashMap<&'p OsStr, Route>);

impl<'p> Routes<'p> {
    /// Like [`Route::of`].
    ///
    /// # Errors
    ///
    /// As [`Route::of`].
    pub fn of(&mut self, path: &'p Path) -> io::Result<Route> {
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
    /// Follows `path` as the files are now.
    ///
    /// # Errors
    ///
    /// If the path is empty, or relative to a working folder that has gone.
    pub fn of(path: &Path) -> io::Result<Self> {
        let mut route = Self::default();
        route.follow(&std::path::absolute(path)?);
        Ok(route)
    }

    /// The links and then the end. Whoever can replace one of these decides what the path means.
    pub fn steps(&self) -> impl Iterator<Item = &PathBuf> {
        self.links.iter().chain([&self.real])
    }

    fn follow(&mut self, path: &Path) {
        // On Windows, `\\?\C:\a` and `C:\a` must have the same route.
        for component in dunce::simplified(path).components() {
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

#[cfg(all(test, windows))]
mod tests {
    use super::*;

    #[test]
    fn both_forms_of_a_windows_path_have_one_route() {
        for written in [r"\\?\C:\missing\a", r"C:\missing\a"] {
            let route = Route::of(Path::new(written)).unwrap();
            assert_eq!(route.real, Path::new(r"C:\missing\a"));
        }
    }
}
