//! What tools need in a sandbox, whether or not they have a share.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use crate::credentials::pattern;
use crate::plan::Plan;
use crate::settings::Sandboxing;

/// Yarn reads these in every folder above the project, and dies if it is refused.
const YARN_SETTINGS: [&str; 3] = [".npmrc", ".yarnrc", ".yarnrc.yml"];
const SCRIPT: &str = include_str!("absent_settings.cjs");
const MAX_FILE_BYTES: usize = 1 << 16;

/// A comment, a login, a variable that Yarn would miss, or a folder that it could not write.
static NOT_PLAIN: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)[#;]|\$\{|auth|token|passw|secret|key|otp|cert|folder|cache|path")
});

pub(crate) fn plan(plan: &mut Plan<'_>) {
    if plan.sandboxing != Sandboxing::Off {
        yarn(plan);
    }
    if plan.sandboxing == Sandboxing::ReadOnly {
        // `git status` and `git diff` run LFS's clean filter, which stores what it is given.
        plan.set("GIT_CONFIG_COUNT", "1");
        plan.set("GIT_CONFIG_KEY_0", "lfs.storage");
        plan.set("GIT_CONFIG_VALUE_0", plan.session_home.join(".git-lfs"));
    }
}

fn yarn(plan: &mut Plan<'_>) {
    let real = |path: &Path| fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let (home, project) = (real(&plan.user.home), real(plan.user.project));
    if project == home || !project.starts_with(&home) {
        return;
    }
    let files = YARN_SETTINGS.map(|name| home.join(name)).into_iter();
    let (plain, hidden): (Vec<_>, Vec<_>) = files
        .filter(|file| file.is_file())
        .partition(|file| is_plain(plan, file));
    for file in plain {
        plan.shared.hide.retain(|other| real(other) != real(&file));
        plan.read(&file);
    }
    if hidden.is_empty() {
        return;
    }
    let names = hidden.iter().map(|file| file.to_string_lossy());
    let list = serde_json::json!(Vec::from_iter(names)).to_string();
    let script = plan.file(
        ".absent-settings.cjs",
        SCRIPT.replace("[/* files */]", &list),
    );
    let script = script.to_string_lossy();
    let quoted = script.replace('\\', r"\\").replace('"', r#"\""#);
    let option = format!("--require \"{quoted}\"");
    plan.shared
        .extended
        .push(("NODE_OPTIONS".to_owned(), option));
}

/// Whether a file can stay readable as it is. A link is not followed, as it could lead anywhere.
fn is_plain(plan: &Plan<'_>, file: &Path) -> bool {
    let text = junie_document::read_text_file(file, MAX_FILE_BYTES);
    !file.is_symlink()
        && text
            .is_ok_and(|text| !NOT_PLAIN.is_match(&text) && plan.credentials.redact(&text) == text)
}
