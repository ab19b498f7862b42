//! A profile's rules with their paths looked up, and the plan that follows from them.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};

use junie_trust::{Route, Routes};

use crate::{Access, Closed, Error, Plan};

/// Everybody can read these by design, and they have too many entries to grant one by one.
const PUBLIC_STORES: [&str; 2] = ["/nix/store", "/gnu/store"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rule {
    Write,
    WriteIfSafe,
    /// As `WriteIfSafe`, but also within a hidden folder.
    Scratch,
    Read,
    Hide,
    HideSecret,
    Protect,
    DistrustLinks,
}

#[derive(Clone, Debug)]
struct Found {
    rule: Rule,
    route: Route,
    /// False only for a secret that does not exist, which may lie in a writable folder.
    must_hold: bool,
    /// For a folder of secrets, what the links directly inside it lead to.
    linked: Vec<PathBuf>,
}

/// Making one reads the file system. Planning from it does not.
#[derive(Clone, Debug)]
pub(crate) struct Resolved(Vec<Found>);

impl Resolved {
    pub(crate) fn new(rules: &[(PathBuf, Rule)]) -> Result<Self, Error> {
        let mut routes = Routes::default();
        let mut found = Vec::new();
        for &(ref path, rule) in rules {
            let route = routes.of(path).map_err(|cause| Error::rule(path, cause))?;
            let is_secret = rule == Rule::HideSecret;
            if is_secret && !can_be_secret(&route.real) {
                continue;
            }
            let must_hold = !is_secret || route.real.exists();
            let linked = match is_secret && must_hold {
                true => linked_secrets(&route.real),
                false => Vec::new(),
            };
            found.push(Found {
                rule,
                route,
                must_hold,
                linked,
            });
        }
        Ok(Self(found))
    }

    /// Adds rules that give way to the present ones for the same path.
    pub(crate) fn add_weaker(&mut self, earlier: Self) {
        self.0.splice(..0, earlier.0);
    }

    /// The writable paths that nothing trusted can close.
    pub(crate) fn always_writable(&self) -> Vec<&Path> {
        self.paths(&[Rule::Write])
    }

    pub(crate) fn plan(&self) -> Result<Plan, Error> {
        let mut untrusted = self.paths(&[Rule::Write, Rule::DistrustLinks]);
        let mut plan = self.plan_required(&untrusted)?;

        let mut opened = Vec::new();
        for place in self.of_kind(&[Rule::WriteIfSafe, Rule::Scratch]) {
            match self.obstacle(place, &plan) {
                None => opened.push(&*place.route.real),
                Some(because_of) => plan.closed.push(Closed {
                    folder: place.route.real.clone(),
                    because_of: because_of.to_owned(),
                }),
            }
        }
        // The child could also have made the links in the folders that have just opened.
        untrusted.extend(&opened);
        let closed = plan.closed;
        let mut plan = self.plan_required(&untrusted)?;
        plan.closed = closed;
        plan.writable.extend(opened.into_iter().map(OsString::from));
        let mut visibility = std::mem::take(&mut plan.visibility);
        visibility.retain(|path, _| plan.writable_around(path.as_ref()).is_none());
        plan.visibility = visibility;
        self.refuse_widening_links(&plan, &untrusted)?;
        Ok(plan)
    }

    /// The plan without the optional folders, and without what is opened by an untrusted link.
    fn plan_required(&self, untrusted: &[&Path]) -> Result<Plan, Error> {
        let mut plan = Plan::default();
        let writable = self.of_kind(&[Rule::Write]);
        let writable = writable.filter(|found| found.untrusted_link(untrusted).is_none());
        plan.writable = writable
            .map(|found| found.route.real.clone().into())
            .collect();

        let visible = self.visibility(untrusted);
        for (&path, found) in &visible {
            plan.visibility.insert(path.into(), found.rule.access());
        }
        for found in visible.values() {
            for target in &found.linked {
                plan.visibility
                    .entry(target.into())
                    .or_insert(Access::Hidden);
            }
        }
        for hidden in hidden_steps(&visible) {
            if let Some(writable) = plan.writable_around(hidden) {
                return Err(Error::HiddenInWritable {
                    hidden: hidden.to_owned(),
                    writable: writable.to_owned(),
                });
            }
        }
        Ok(plan)
    }

    /// The last rule that hides or shows each path.
    fn visibility(&self, untrusted: &[&Path]) -> BTreeMap<&OsStr, &Found> {
        let rules = self.of_kind(&[Rule::Read, Rule::Hide, Rule::HideSecret]);
        let mut last = BTreeMap::new();
        for found in rules {
            if found.rule != Rule::Read || found.untrusted_link(untrusted).is_none() {
                last.insert(found.route.real.as_os_str(), found);
            }
        }
        last
    }

    /// What keeps an optional folder closed.
    fn obstacle<'s>(&'s self, place: &'s Found, required: &Plan) -> Option<&'s Path> {
        let folder = &place.route.real;
        if let Some(link) = place.route.links.first() {
            return Some(link);
        }
        if place.rule != Rule::Scratch && required.access(folder) == Access::Hidden {
            return Some(folder);
        }
        let hidden = hidden_steps(&self.visibility(&[folder]));
        let protected = self.of_kind(&[Rule::Protect]);
        let protected = protected.flat_map(|found| found.route.steps().map(PathBuf::as_path));
        (hidden.into_iter().chain(protected))
            .find(|path| path.starts_with(folder) && required.access(path) != Access::Write)
    }

    /// A rule by way of an untrusted link is harmless only if it adds nothing.
    fn refuse_widening_links(&self, plan: &Plan, untrusted: &[&Path]) -> Result<(), Error> {
        for found in self.of_kind(&[Rule::Write, Rule::Read]) {
            if let Some(link) = found.untrusted_link(untrusted)
                && plan.access(&found.route.real) < found.rule.access()
            {
                return Err(Error::UntrustedLink {
                    link: link.clone(),
                    target: found.route.real.clone(),
                });
            }
        }
        Ok(())
    }

    fn of_kind(&self, kinds: &'static [Rule]) -> impl Iterator<Item = &Found> {
        self.0.iter().filter(|found| kinds.contains(&found.rule))
    }

    fn paths(&self, kinds: &'static [Rule]) -> Vec<&Path> {
        let found = self.of_kind(kinds);
        found.map(|found| &*found.route.real).collect()
    }
}

impl Found {
    fn untrusted_link(&self, untrusted: &[&Path]) -> Option<&PathBuf> {
        let mut links = self.route.links.iter();
        links.find(|link| untrusted.iter().any(|folder| link.starts_with(folder)))
    }
}

impl Rule {
    fn access(self) -> Access {
        match self {
            Self::Write | Self::WriteIfSafe | Self::Scratch => Access::Write,
            Self::Read | Self::Protect | Self::DistrustLinks => Access::Read,
            Self::Hide | Self::HideSecret => Access::Hidden,
        }
    }
}

/// What must not be writable for the hidden paths to stay hidden. That includes the links to them,
/// since a link that can be removed would no longer hide its target the next time.
fn hidden_steps<'r>(visible: &BTreeMap<&OsStr, &'r Found>) -> Vec<&'r Path> {
    let hidden = visible.values();
    let hidden = hidden.filter(|found| found.rule != Rule::Read && found.must_hold);
    let mut steps = Vec::new();
    for &found in hidden {
        let has_no_rule = |target: &&PathBuf| !visible.contains_key(target.as_os_str());
        steps.extend(found.route.steps());
        steps.extend(found.linked.iter().filter(has_no_rule));
    }
    steps.into_iter().map(PathBuf::as_path).collect()
}

/// People switch a file off by linking it to `/dev/null`.
fn can_be_secret(real: &Path) -> bool {
    real != Path::new("/dev/null") && !PUBLIC_STORES.iter().any(|store| real.starts_with(store))
}

fn linked_secrets(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let links = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_symlink()));
    links
        .filter_map(|link| fs::canonicalize(link.path()).ok())
        .filter(|target| target.is_file() || target.is_dir())
        .filter(|target| can_be_secret(target) && !folder.starts_with(target))
        .collect()
}
