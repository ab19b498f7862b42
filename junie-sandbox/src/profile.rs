//! What a caller asks for, and how that becomes a plan.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use crate::route::Routes;
use crate::{Access, Error, Plan};

/// Everybody can read these by design, and they have too many entries to grant one by one.
const PUBLIC_STORES: [&str; 2] = ["/nix/store", "/gnu/store"];

/// What a child may do with files. It starts as: read everything, write nothing.
///
/// A rule covers all that is beneath its path. Between hiding and reading the longest path
/// decides, and for one path the last rule. Building a profile touches no file.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Profile {
    rules: Vec<(PathBuf, Rule)>,
    untrusted: Vec<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Rule {
    Write,
    Read,
    Hide,
    HideSecret,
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
    pub fn distrust_links_in(mut self, folder: impl Into<PathBuf>) -> Self {
        self.untrusted.push(folder.into());
        self
    }

    fn with(mut self, rule: Rule, paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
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
        let mut routes = Routes::default();
        let mut untrusted = Vec::new();
        for folder in &self.untrusted {
            untrusted.push(routes.of(folder)?.real);
        }
        let mut rules = Vec::new();
        for (path, rule) in &self.rules {
            let route = routes.of(path)?;
            if *rule == Rule::Write {
                untrusted.push(route.real.clone());
            }
            if *rule != Rule::HideSecret || can_be_secret(&route.real) {
                rules.push((route, *rule));
            }
        }

        let mut plan = Plan::default();
        let mut visibility = BTreeMap::new();
        let mut doubtful = Vec::new();
        for (route, rule) in rules {
            let is_untrusted = |link: &&PathBuf| untrusted.iter().any(|it| link.starts_with(it));
            match (rule, route.links.iter().find(is_untrusted)) {
                (Rule::Write | Rule::Read, Some(link)) => {
                    doubtful.push((link.clone(), route.real, rule.access()));
                }
                (Rule::Write, None) => drop(plan.writable.insert(route.real)),
                _ => drop(visibility.insert(route.real, (rule, route.links))),
            }
        }
        for target in linked_secrets(&visibility) {
            let hidden = (Rule::HideSecret, Vec::new());
            visibility.entry(target).or_insert(hidden);
        }
        for (path, (rule, links)) in visibility {
            if rule == Rule::Hide || (rule == Rule::HideSecret && path.exists()) {
                // A link that can be removed would no longer hide its target the next time.
                refuse_writable(&plan, links.iter().chain([&path]))?;
            }
            if plan.writable_around(&path).is_none() {
                plan.visibility.insert(path, rule.access());
            }
        }
        // A rule by way of an untrusted link is harmless only if it adds nothing.
        match doubtful.into_iter().find(|it| plan.access(&it.1) < it.2) {
            Some((link, target, _)) => Err(Error::UntrustedLink { link, target }),
            None => Ok(plan),
        }
    }
}

impl Rule {
    fn access(self) -> Access {
        match self {
            Self::Write => Access::Write,
            Self::Read => Access::Read,
            Self::Hide | Self::HideSecret => Access::Hidden,
        }
    }
}

fn refuse_writable<'p>(
    plan: &Plan,
    hidden: impl IntoIterator<Item = &'p PathBuf>,
) -> Result<(), Error> {
    for hidden in hidden {
        if let Some(writable) = plan.writable_around(hidden) {
            return Err(Error::HiddenInWritable {
                hidden: hidden.clone(),
                writable: writable.to_owned(),
            });
        }
    }
    Ok(())
}

/// People switch a file off by linking it to `/dev/null`.
fn can_be_secret(real: &Path) -> bool {
    real != Path::new("/dev/null") && !PUBLIC_STORES.iter().any(|store| real.starts_with(store))
}

/// What the links directly inside the folders of secrets lead to.
fn linked_secrets(visibility: &BTreeMap<PathBuf, (Rule, Vec<PathBuf>)>) -> Vec<PathBuf> {
    let folders = visibility
        .iter()
        .filter(|(_, (rule, _))| *rule == Rule::HideSecret);
    let mut targets = Vec::new();
    for (folder, _) in folders {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        let links = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_symlink()));
        let found = links
            .filter_map(|link| fs::canonicalize(link.path()).ok())
            .filter(|target| target.is_file() || target.is_dir())
            .filter(|target| can_be_secret(target) && !folder.starts_with(target));
        targets.extend(found);
    }
    targets
}
