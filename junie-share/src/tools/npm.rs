//! npm, and what pnpm and Yarn take from it.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use junie_env::Platform;
use junie_scrub::is_credential_name;
use regex::Regex;

use crate::credentials::pattern;
use crate::plan::Plan;

static REFERENCE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\$\{([^${}?]+)(\??)\}"));

const PREFIX: &str = "npm_config_";
/// Settings that name the user's own files, and those that npm sets for a program it runs, as
/// when `npx` starts the adapter.
#[rustfmt::skip]
const NOT_INHERITED: [&str; 15] = [
    "userconfig", "globalconfig", "cache", "logs_dir", "local_prefix", "global_prefix", "user_agent",
    "node_gyp", "npm_version", "init_module", "call", "package", "yes", "argv", "tmp",
];
const WAY_IN: &str = "write `${NAME}` in a value's place, and add `passSecrets: [NAME]`";

pub(super) fn plan(plan: &mut Plan<'_>) {
    let user = plan.user;
    let setting = |name: &str| {
        let variables = user.names(PREFIX).into_iter();
        let mut named = variables.filter(|other| other[PREFIX.len()..].eq_ignore_ascii_case(name));
        named.find_map(|variable| user.path(variable))
    };
    let file = setting("userconfig").unwrap_or_else(|| user.home.join(".npmrc"));
    let cache_in_file = settings(plan, &file);

    let is_inherited = |name: &&str| {
        let setting = name[PREFIX.len()..].to_ascii_lowercase().replace('-', "_");
        !NOT_INHERITED.contains(&setting.as_str())
    };
    plan.pass(user.names(PREFIX).into_iter().filter(is_inherited));
    plan.pass(["NODE_EXTRA_CA_CERTS", "NODE_OPTIONS", "NODENV_VERSION"]);
    plan.pass(["COREPACK_NPM_REGISTRY"]);
    plan.pass(plan.user.names("COREPACK_ENABLE_"));
    plan.check_not_passed("NPM_CONFIG_USERCONFIG");

    let (default, place) = match user.platform() {
        Platform::Windows => (user.native_cache().join("npm-cache"), "npm-cache/_cacache"),
        _ => (user.home.join(".npm"), ".npm/_cacache"),
    };
    // Beside the downloads lie npm's logs, and the programs of `npx`.
    let downloads = (setting("cache").or(cache_in_file).unwrap_or(default)).join("_cacache");
    plan.create_cache(&downloads);
    plan.link_cache(&downloads, place);
    other_managers(plan);
}

fn other_managers(plan: &mut Plan<'_>) {
    let user = plan.user;
    plan.toolchain("NVM_DIR", ".nvm");
    plan.toolchain("VOLTA_HOME", ".volta");
    plan.toolchain("NODENV_ROOT", ".nodenv");
    plan.toolchain("FNM_DIR", user.xdg_data().join("fnm"));
    plan.toolchain("COREPACK_HOME", user.xdg_cache().join("node/corepack"));

    let pnpm = user.path("PNPM_HOME").unwrap_or(match user.platform() {
        Platform::Linux => user.xdg_data().join("pnpm"),
        Platform::MacOs => user.home.join("Library/pnpm"),
        Platform::Windows => user.native_cache().join("pnpm"),
    });
    // No link: pnpm refuses a `node_modules` that was filled from a store at another path.
    if plan.toolchain("PNPM_HOME", &pnpm) {
        plan.cache(&pnpm.join("store"));
    }
    plan.link_cache(&user.xdg_cache().join("yarn"), ".cache/yarn");
    plan.link_cache(&user.xdg_cache().join("node-gyp"), ".cache/node-gyp");
    let berry = user.home.join(".yarn/berry/cache");
    plan.link_cache(&berry, ".local/share/yarn/berry/cache");
    plan.hide(&user.home.join(".yarnrc.yml"));
}

/// Stages the user's `.npmrc`, and returns the cache that it names.
fn settings(plan: &mut Plan<'_>, file: &Path) -> Option<PathBuf> {
    let mut text = plan.text(file)?;
    for (name, folder) in plan.user.home_variables() {
        text = text.replace(&format!("${{{name}}}"), &folder.to_string_lossy());
    }
    let (mut staged, mut cache) = (String::new(), None);
    // Comments go too, since old tokens are kept in them.
    let lines = text.lines().map(str::trim);
    for line in lines.filter(|line| !line.is_empty() && !line.starts_with([';', '#'])) {
        let (key, value) = line.split_once('=').unwrap_or((line, "true"));
        let (key, value) = (
            without_comment(key.trim()),
            without_spaced_comment(value.trim()),
        );
        let plain = value.trim_matches(['"', '\'']);
        if key == "cache" {
            cache = plan
                .user
                .absolute(without_comment(value).trim_matches(['"', '\'']));
        } else if key != "logs-dir"
            && let Some(kept) = keep(plan, file, key, plain)
        {
            let kept = if is_path(key) {
                plan.user.expand(&kept)
            } else {
                kept
            };
            let value = value.replacen(plain, &kept, 1);
            let value = without_comment(&value);
            staged.push_str(&format!("{key}={value}\n"));
        }
    }
    plan.report(file, WAY_IN);
    plan.file(".npmrc", staged);
    cache
}

/// npm, pnpm and node-gyp name their paths so. In any other setting, `~` is only a character.
fn is_path(key: &str) -> bool {
    let ends_like_path = ["dir", "file", "path", "cache"]
        .iter()
        .any(|end| key.ends_with(end));
    let others = [
        "prefix",
        "init-module",
        "init.module",
        "node-gyp",
        "python",
        "tmp",
    ];
    ends_like_path || others.contains(&key) || key.ends_with("config")
}

fn is_quoted(value: &str) -> bool {
    let has_quotes = |quote: char| value.starts_with(quote) && value.ends_with(quote);
    value.len() > 1 && (has_quotes('"') || has_quotes('\''))
}

/// A `;` or `#` right after the value may be inside a password, which must first be seen whole.
fn without_spaced_comment(value: &str) -> &str {
    let start = [" ;", " #", "\t;", "\t#"]
        .iter()
        .filter_map(|mark| value.find(mark))
        .min();
    start
        .filter(|_| !is_quoted(value))
        .map_or(value, |start| value[..start].trim_end())
}

/// As npm reads it: outside quotes, a `;` or `#` with no backslash before it starts a comment.
fn without_comment(value: &str) -> &str {
    let mut marks = value.match_indices([';', '#']).map(|(start, _)| start);
    let start = marks.find(|start| !value[..*start].ends_with('\\'));
    start
        .filter(|_| !is_quoted(value))
        .map_or(value, |start| value[..start].trim_end())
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
