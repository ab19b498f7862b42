//! Gives the project's Cargo home the user's downloads that the lock file names.
//!
//! Cargo cannot read a second cache, so without this a build would need the network, and the
//! credentials of any private registry.

use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::caches::Means;
use crate::plan::Plan;

pub(super) fn seed(plan: &mut Plan<'_>, users: &Path, own: &Path) {
    plan.read(&users.join("registry"));
    plan.read(&users.join("git"));
    let registries = names_in(&users.join("registry/index"));
    let repositories = names_in(&users.join("git/db"));
    if registries.is_empty() && repositories.is_empty() {
        return;
    }
    let mut places = Vec::new();
    for lock in plan.lock_files("Cargo.lock") {
        for package in lock.split("[[package]]").filter_map(Package::read) {
            match package.repository() {
                Some(name) => places.extend(git_files(users, &repositories, name)),
                None => places.extend(registries.iter().flat_map(|it| package.files(it))),
            }
        }
    }
    places.sort();
    places.dedup();
    for place in places {
        plan.seed(users, own, place, Means::Copy);
    }
}

struct Package<'l> {
    name: &'l str,
    version: &'l str,
    source: &'l str,
}

impl<'l> Package<'l> {
    /// Cargo writes each field on a line of its own. A package of the project has no source.
    fn read(entry: &'l str) -> Option<Self> {
        let field = |name: &str| {
            let mut values = entry.lines().filter_map(|line| line.strip_prefix(name));
            values.find_map(|rest| rest.trim_end().strip_prefix(" = \"")?.strip_suffix('"'))
        };
        // Junie can write the lock file, and these become parts of paths.
        let is_made_of = |text: &str, others: &[u8]| {
            let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || others.contains(&byte);
            !text.is_empty() && text.bytes().all(is_allowed)
        };
        Some(Self {
            name: field("name").filter(|name| is_made_of(name, b"-_"))?,
            version: field("version").filter(|version| is_made_of(version, b".-+"))?,
            source: field("source")?,
        })
    }

    /// The last part of a Git source's address, after which Cargo names its folder.
    fn repository(&self) -> Option<&'l str> {
        let address = self.source.strip_prefix("git+")?.split(['?', '#']).next()?;
        let name = address.trim_end_matches('/').rsplit('/').next()?;
        Some(name.trim_end_matches(".git"))
    }

    /// The archive, and what Cargo must know of the registry to use it offline.
    fn files(&self, registry: &str) -> [PathBuf; 3] {
        let Self { name, version, .. } = self;
        let lower = name.to_ascii_lowercase();
        let shard = match lower.len() {
            length @ (1 | 2) => length.to_string(),
            3 => format!("3/{}", &lower[..1]),
            _ => format!("{}/{}", &lower[..2], &lower[2..4]),
        };
        [
            format!("registry/cache/{registry}/{name}-{version}.crate"),
            format!("registry/index/{registry}/.cache/{shard}/{lower}"),
            format!("registry/index/{registry}/config.json"),
        ]
        .map(PathBuf::from)
    }
}

/// Every file of the bare clones called `<name>-<hash>`. `FETCH_HEAD` may hold a login.
fn git_files(users: &Path, repositories: &[String], name: &str) -> Vec<PathBuf> {
    let is_named = |folder: &&String| {
        let stem = folder.rsplit_once('-').map(|(stem, _)| stem);
        stem.is_some_and(|stem| stem.eq_ignore_ascii_case(name))
    };
    let clones = repositories.iter().filter(is_named);
    let entries = clones.flat_map(|folder| WalkDir::new(users.join("git/db").join(folder)));
    entries
        .flatten()
        .filter(|entry| entry.file_type().is_file() && entry.file_name() != "FETCH_HEAD")
        .filter_map(|entry| Some(entry.path().strip_prefix(users).ok()?.to_owned()))
        .collect()
}

fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries
        .filter_map(|entry| entry.file_name().into_string().ok())
        .collect()
}
