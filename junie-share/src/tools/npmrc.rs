//! Copies a file in the format of `.npmrc` without its credentials.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use junie_scrub::is_credential_name;
use regex::Regex;

use crate::credentials::pattern;
use crate::ini::{self, Dialect};
use crate::plan::Plan;

static REFERENCE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\$\{([^${}?]+)(\??)\}"));

pub(super) const WAY_IN: &str = "write `${NAME}` in a value's place, and add `passSecrets: [NAME]`";
/// The user's folders, which the session has its own of.
const FOLDERS: [&str; 5] = ["cache", "logs-dir", "store-dir", "cache-dir", "state-dir"];

/// The copy's text, and those of the [`FOLDERS`] that the file sets.
pub(super) fn read(
    plan: &mut Plan<'_>,
    file: &Path,
) -> Option<(String, BTreeMap<String, PathBuf>)> {
    let mut text = plan.text(file)?;
    for (name, folder) in plan.user.home_variables() {
        text = text.replace(&format!("${{{name}}}"), &folder.to_string_lossy());
    }
    let (mut staged, mut folders) = (String::new(), BTreeMap::new());
    for (key, value) in ini::settings(&text, Dialect::Npm) {
        let plain = value.trim_matches(['"', '\'']);
        if FOLDERS.contains(&key) {
            folders.extend(plan.user.absolute(plain).map(|path| (key.to_owned(), path)));
        } else if let Some(kept) = keep(plan, file, key, plain) {
            let kept = if is_path(key) {
                plan.user.expand(&kept)
            } else {
                kept
            };
            staged.push_str(&format!("{key}={}\n", value.replacen(plain, &kept, 1)));
        }
    }
    plan.report(file, WAY_IN);
    Some((staged, folders))
}

/// In any other setting, such as `save-prefix`, a `~` is only a character.
fn is_path(key: &str) -> bool {
    let endings = [
        "file",
        "dir",
        "config",
        "module",
        "shell",
        "path",
        "destination",
    ];
    matches!(
        key,
        "prefix" | "tmp" | "python" | "node-gyp" | "git" | "editor"
    ) || endings.iter().any(|ending| key.ends_with(ending))
}

fn keep(plan: &mut Plan<'_>, file: &Path, key: &str, value: &str) -> Option<String> {
    // As in `//registry.example.com/:_authToken`.
    let (scope, name) = key.rsplit_once(':').unwrap_or(("", key));
    if matches!(
        name,
        "key" | "keyfile" | "cert" | "certfile" | "otp" | "tokenHelper"
    ) {
        plan.leave_out(name);
        return None;
    }
    plan.keep_as(name, "", scope).filter(|kept| kept == scope)?;
    let kept = plan.keep(name, value)?;

    // Yarn and older npm refuse to start while a reference has no value.
    let mut is_complete = true;
    for reference in REFERENCE.captures_iter(&format!("{key} {kept}")) {
        let (_, [variable, optional]) = reference.extract();
        let is_set = plan.user.var(variable).is_some();
        if !plan.is_passed(variable) && (is_set || optional.is_empty()) {
            plan.missing_variable(file, variable, is_credential_name(name));
        }
        is_complete &= (is_set && plan.is_passed(variable)) || !optional.is_empty();
    }
    // A registry stays, since without it npm would ask the public one for private names.
    (is_complete || name == "registry").then_some(kept)
}
