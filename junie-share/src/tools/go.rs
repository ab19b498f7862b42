//! Go.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use super::netrc;
use crate::caches::Means;
use crate::ini::{self, Dialect};
use crate::plan::Plan;

#[rustfmt::skip]
const VARIABLES: [&str; 21] = [
    "GOROOT", "GOBIN", "GOFLAGS", "GOPROXY", "GOPRIVATE", "GONOPROXY", "GOSUMDB", "GONOSUMDB",
    "GOINSECURE", "GOVCS", "GOTOOLCHAIN", "GOEXPERIMENT", "GO111MODULE", "GOOS", "GOARCH", "GOWORK",
    "CGO_ENABLED", "CGO_CFLAGS", "CGO_CXXFLAGS", "CGO_LDFLAGS", "GOENV_VERSION",
];
/// What Go compiles goes to the project's own cache.
const BUILD_FOLDERS: [&str; 3] = ["GOCACHE", "GOCACHEPROG", "GOTMPDIR"];
const WAY_IN: &str = "export the whole setting, such as GOPROXY, and name it in `passSecrets`";

pub(super) fn plan(plan: &mut Plan<'_>) {
    let user = plan.user;
    plan.check_not_passed("GOENV");
    plan.toolchain("GOENV_ROOT", ".goenv");
    // `go install` would write the user's programs.
    let is_shared = |name: &&str| *name != "GOBIN" || plan.is_named;
    plan.pass(Vec::from_iter(VARIABLES.into_iter().filter(is_shared)));
    let stored = match user.var("GOENV") {
        Some("off") => BTreeMap::new(),
        _ => {
            let default = || user.native_config().join("go/env");
            settings(plan, &user.path("GOENV").unwrap_or_else(default))
        }
    };
    netrc::warn(plan, &["go"], WAY_IN);
    let telemetry = user.native_config().join("go/telemetry/mode");
    plan.copy(&telemetry, ".config/go/telemetry/mode");

    let build_cache = plan.own_cache("go-build");
    plan.set("GOCACHE", build_cache);

    let setting = |name| user.var(name).or(stored.get(name).map(String::as_str));
    let default = user.home.join("go");
    let go_path = setting("GOPATH").map_or(default.as_path(), Path::new);
    let first = std::env::split_paths(go_path).find(|folder| folder.is_absolute());
    let packages = first.unwrap_or_else(|| default.clone()).join("pkg");
    let modules = setting("GOMODCACHE").and_then(|folder| user.absolute(folder));
    let modules: PathBuf = modules.unwrap_or_else(|| packages.join("mod"));
    if plan.is_named {
        plan.set("GOPATH", go_path);
        plan.set("GOMODCACHE", &modules);
        for cache in [modules, packages.join("sumdb")] {
            plan.create_cache(&cache);
            plan.cache(&cache);
        }
    } else {
        let own = plan.own_cache("go");
        let own_modules = plan.own_cache("go-modules");
        seed(plan, &modules, &own_modules);
        plan.set("GOPATH", own);
        plan.set("GOMODCACHE", own_modules);
    }
    if let Some(root) = setting("GOROOT").and_then(|folder| user.absolute(folder)) {
        plan.read(&root);
    }
}

/// Links the user's downloads that `go.sum` names. Go replaces such a file and never writes into it.
fn seed(plan: &mut Plan<'_>, users: &Path, own: &Path) {
    if !plan.read(users) {
        return;
    }
    let sums = [plan.lock_files("go.sum"), plan.lock_files("go.work.sum")].concat();
    for line in sums.iter().flat_map(|sums| sums.lines()) {
        let mut words = line.split_whitespace();
        let (Some(module), Some(version)) = (words.next(), words.next()) else {
            continue;
        };
        let (version, endings): (_, &[&str]) = match version.strip_suffix("/go.mod") {
            Some(version) => (version, &["mod"]),
            None => (version, &["zip", "info"]),
        };
        for ending in endings {
            let file = format!("cache/download/{module}/@v/{version}.{ending}");
            let place = PathBuf::from(escaped(&file));
            // Junie can write `go.sum`.
            if place
                .components()
                .all(|step| matches!(step, Component::Normal(_)))
            {
                plan.seed(users, own, place, Means::Link);
            }
        }
    }
}

/// Go writes a capital letter in a path as `!` and the small one.
fn escaped(path: &str) -> String {
    let mut escaped = String::new();
    for letter in path.chars() {
        escaped.extend(letter.is_ascii_uppercase().then_some('!'));
        escaped.push(letter.to_ascii_lowercase());
    }
    escaped
}

/// Stages what `go env -w` has stored, and returns it.
fn settings(plan: &mut Plan<'_>, file: &Path) -> BTreeMap<String, String> {
    let mut stored = BTreeMap::new();
    let Some(text) = plan.text(file) else {
        return stored;
    };
    for (name, value) in ini::settings(&text, Dialect::Go) {
        if BUILD_FOLDERS.contains(&name) || (name == "GOBIN" && !plan.is_named) {
            continue;
        }
        if name == "GOAUTH" && !matches!(value, "off" | "netrc") {
            plan.leave_out(name);
        } else if let Some(kept) = plan.keep(name, value) {
            stored.insert(name.to_owned(), kept);
        }
    }
    plan.report(file, WAY_IN);
    let lines = stored
        .iter()
        .map(|(name, value)| format!("{name}={value}\n"));
    let staged = plan.file(".config/go/env", lines.collect::<String>());
    plan.set("GOENV", staged);
    stored
}
