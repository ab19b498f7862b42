//! What Maven and Gradle have in common: the JDK, options for it, and unpacked programs.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
use walkdir::WalkDir;

use crate::credentials::pattern;
use crate::plan::Plan;
use crate::settings::Sandboxing;

/// One option, with any quoted parts.
static OPTION: LazyLock<Regex> = LazyLock::new(|| pattern(r#"(?:"[^"]*"|'[^']*'|\S)+"#));

/// These would lead back to the user's own settings and daemons.
pub(super) const HOME_PROPERTIES: [&str; 3] = [
    "user.home",
    "gradle.user.home",
    "org.gradle.daemon.registry.base",
];

pub(super) fn plan(plan: &mut Plan<'_>) {
    // `JAVA_HOME_17_X64` and the like are how CI names further JDKs.
    let homes = plan.user.names("JAVA_HOME");
    for jdk in homes.iter().filter_map(|name| plan.user.path(name)) {
        plan.read(&jdk);
    }
    plan.pass(homes);
    plan.pass(["JENV_VERSION"]);
    plan.toolchain("JENV_ROOT", ".jenv");
    plan.toolchain("SDKMAN_CANDIDATES_DIR", ".sdkman/candidates");
    plan.toolchain("SDKMAN_DIR", ".sdkman");
}

/// A line of options without those that hold a credential.
pub(super) fn keep_options(plan: &mut Plan<'_>, label: &str, options: &str) -> Option<String> {
    let kept = OPTION.find_iter(options).filter_map(|option| {
        let option = option.as_str();
        let bare = option.trim_start_matches(['"', '\'']);
        let property = bare.strip_prefix("-D").or(bare.strip_prefix("-P"));
        match property.and_then(|property| property.split_once('=')) {
            Some((name, _)) if HOME_PROPERTIES.contains(&name) => None,
            Some((name, value)) => {
                let kept = plan.keep_as(label, name, value)?;
                Some(option.replacen(value, &kept, 1))
            }
            None => plan.keep_as(label, "", option),
        }
    });
    Some(kept.collect::<Vec<_>>().join(" "))
}

/// Shares a folder into which a tool unpacks programs, each `depth` folders down.
///
/// In a sandbox or a default share they must stay read-only, yet the tool takes a lock beside them. So each program
/// gets its own link, and the marker files around it are made anew.
pub(super) fn programs(plan: &mut Plan<'_>, folder: &Path, place: &str, depth: usize) {
    let has_wrapper = ["mvnw", "gradlew"].map(|name| plan.user.project.join(name).exists());
    let is_writable = plan.is_named && plan.sandboxing == Sandboxing::Off;
    if is_writable && has_wrapper.contains(&true) {
        plan.create_cache(folder);
    }
    if !plan.read(folder) {
        return;
    }
    if is_writable {
        return plan.link(folder, place);
    }
    let entries = WalkDir::new(folder).min_depth(depth).max_depth(depth);
    for entry in entries.into_iter().flatten() {
        let below = entry.path().strip_prefix(folder).unwrap_or(entry.path());
        let place = Path::new(place).join(below);
        if entry.path().is_dir() {
            plan.link(entry.path(), place);
        } else if place.extension() == Some("ok".as_ref()) {
            plan.file(place, "");
        }
    }
}
