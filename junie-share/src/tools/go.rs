//! Go.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use junie_env::Platform;

use super::netrc;
use crate::plan::Plan;

#[rustfmt::skip]
const VARIABLES: [&str; 21] = [
    "GOROOT", "GOBIN", "GOFLAGS", "GOPROXY", "GOPRIVATE", "GONOPROXY", "GOSUMDB", "GONOSUMDB",
    "GOINSECURE", "GOVCS", "GOTOOLCHAIN", "GOEXPERIMENT", "GO111MODULE", "GOOS", "GOARCH", "GOWORK",
    "CGO_ENABLED", "CGO_CFLAGS", "CGO_CXXFLAGS", "CGO_LDFLAGS", "GOENV_VERSION",
];
/// What Go compiles is the session's own.
const BUILD_FOLDERS: [&str; 3] = ["GOCACHE", "GOCACHEPROG", "GOTMPDIR"];
const WAY_IN: &str = "export the whole setting, such as GOPROXY, and name it in `passSecrets`";

pub(super) fn plan(plan: &mut Plan<'_>) {
    let user = plan.user;
    plan.check_not_passed("GOENV");
    plan.toolchain("GOENV_ROOT", ".goenv");
    plan.pass(VARIABLES);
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

    // There Go looks in `LOCALAPPDATA`, which a session lacks, and builds nothing without a cache.
    if user.platform() == Platform::Windows {
        plan.set("GOCACHE", plan.session_home.join(".cache/go-build"));
    }

    let setting = |name| user.var(name).or(stored.get(name).map(String::as_str));
    let default = user.home.join("go");
    let go_path = setting("GOPATH").map_or(default.as_path(), Path::new);
    plan.set("GOPATH", go_path);
    let first = std::env::split_paths(go_path).find(|folder| folder.is_absolute());
    let packages = first.unwrap_or_else(|| default.clone()).join("pkg");
    let modules = setting("GOMODCACHE").and_then(|folder| user.absolute(folder));
    let modules: PathBuf = modules.unwrap_or_else(|| packages.join("mod"));
    plan.set("GOMODCACHE", &modules);
    for cache in [modules, packages.join("sumdb")] {
        plan.create_cache(&cache);
        plan.cache(&cache);
    }
    if let Some(root) = setting("GOROOT").and_then(|folder| user.absolute(folder)) {
        plan.read(&root);
    }
}

/// Stages what `go env -w` has stored, and returns it.
fn settings(plan: &mut Plan<'_>, file: &Path) -> BTreeMap<String, String> {
    let mut stored = BTreeMap::new();
    let Some(text) = plan.text(file) else {
        return stored;
    };
    for (name, value) in text.lines().filter_map(|line| line.trim().split_once('=')) {
        if name.starts_with('#') || BUILD_FOLDERS.contains(&name) {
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
