//! A profile with its paths resolved: what a child may do with any path. Nothing here does I/O.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// What a child may do with a path, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Access {
    /// Its content cannot be read.
    Hidden,
    /// It can be read and run.
    Read,
    /// It can also be written, and within it anything can be made, moved and removed.
    Write,
}

/// Rules that do not contradict each other, on paths that are absolute and free of links.
/// [`Profile::plan`](crate::Profile::plan) makes one. The default reads all and writes nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Plan {
    // The keys are text, which compares many times faster than a path. Each has one spelling.
    pub(crate) writable: BTreeSet<OsString>,
    /// [`Access::Hidden`] or [`Access::Read`]. The nearest entry above a path counts.
    pub(crate) visibility: BTreeMap<OsString, Access>,
    pub(crate) closed: Vec<Closed>,
    /// Text for the end of a Seatbelt profile, since those sandboxes do not nest.
    pub(crate) seatbelt_rules: String,
}

/// A folder that [`Profile::write_if_safe`](crate::Profile::write_if_safe) did not open.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Closed {
    /// The folder.
    pub folder: PathBuf,
    /// The hidden or protected path, or the link, that keeps it closed.
    pub because_of: PathBuf,
}

impl Plan {
    /// What the child may do with `path`, which must be absolute and free of links.
    pub fn access(&self, path: &Path) -> Access {
        self.access_of_real(&PathBuf::from_iter(path.components()))
    }

    /// `real` is spelt as a route spells it: with no `.`, and no doubled or closing slash.
    pub(crate) fn access_of_real(&self, real: &Path) -> Access {
        let mut nearest = None;
        for step in real.ancestors().map(Path::as_os_str) {
            if self.writable.contains(step) {
                return Access::Write;
            }
            nearest = nearest.or_else(|| self.visibility.get(step));
        }
        nearest.copied().unwrap_or(Access::Read)
    }

    /// The writable paths.
    pub fn writable(&self) -> impl Iterator<Item = &Path> {
        self.writable.iter().map(Path::new)
    }

    /// The folders that were not safe to open.
    pub fn closed(&self) -> &[Closed] {
        &self.closed
    }

    /// Every rule, in an order in which the last that covers a path decides.
    pub fn rules(&self) -> impl Iterator<Item = (&Path, Access)> {
        let visibility = self.visibility.iter();
        visibility
            .map(|(path, access)| (Path::new(path), *access))
            .chain(self.writable().map(|path| (path, Access::Write)))
    }

    pub(crate) fn writable_around<'p>(&self, real: &'p Path) -> Option<&'p Path> {
        real.ancestors()
            .find(|it| self.writable.contains(it.as_os_str()))
    }
}
