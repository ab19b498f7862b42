//! What a caller asks for.

use std::path::PathBuf;

use crate::resolved::{Resolved, Rule};
use crate::{Error, Plan};

/// What a child may do with files. It starts as: read everything, write nothing.
///
/// A rule covers all that is beneath its path. Between hiding and reading the longest path
/// decides, and for one path the last rule. Building a profile touches no file.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Profile {
    rules: Vec<(PathBuf, Rule)>,
}

impl Profile {
    /// A profile that reads everything and writes nothing but `/dev/null` and terminals.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes folders or files writable, also within a hidden folder.
    pub fn write(self, paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        self.with(Rule::Write, paths)
    }

    /// Makes folders writable where that costs nothing. One that is hidden, holds something hidden
    /// or [protected](Self::protect), or is named by way of a link stays closed, without an error.
    pub fn write_if_safe(self, paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        self.with(Rule::WriteIfSafe, paths)
    }

    /// Keeps [`write_if_safe`](Self::write_if_safe) from opening these paths, or a link on the
    /// way to them.
    pub fn protect(self, paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        self.with(Rule::Protect, paths)
    }

    /// Excepts paths from the hidden ones.
    pub fn read(self, paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        self.with(Rule::Read, paths)
    }

    /// Hides paths, whether or not they exist yet.
    pub fn hide(self, paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        self.with(Rule::Hide, paths)
    }

    /// Hides places where secrets may be, such as [`credential_paths`](crate::credential_paths).
    ///
    /// Unlike [`hide`](Self::hide), it also hides what the links directly inside them lead to,
    /// as a dotfile manager makes them, and a place that is missing may be in a writable folder.
    pub fn hide_secrets(self, paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        self.with(Rule::HideSecret, paths)
    }

    /// Lets no link within `folder` open anything. That holds for writable folders anyway; name
    /// those that an earlier child could write.
    pub fn distrust_links_in(self, folder: impl Into<PathBuf>) -> Self {
        self.with(Rule::DistrustLinks, [folder])
    }

    pub(crate) fn with(
        mut self,
        rule: Rule,
        paths: impl IntoIterator<Item = impl Into<PathBuf>>,
    ) -> Self {
        let rules = paths.into_iter().map(|path| (path.into(), rule));
        self.rules.extend(rules);
        self
    }

    /// Resolves the paths as they are now, and checks that the rules can all hold at once.
    /// It writes nothing, and the paths need not exist.
    ///
    /// # Errors
    ///
    /// [`Error::HiddenInWritable`], [`Error::UntrustedLink`], or [`Error::Rule`] for an empty path.
    pub fn plan(&self) -> Result<Plan, Error> {
        self.resolve()?.plan()
    }

    pub(crate) fn resolve(&self) -> Result<Resolved, Error> {
        Resolved::new(&self.rules)
    }
}
