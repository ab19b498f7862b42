//! Python, pip and uv.

use std::path::{Path, PathBuf};

use junie_env::Platform;

use super::{netrc, toml_settings};
use crate::ini::{self, Dialect, Line};
use crate::plan::Plan;

#[rustfmt::skip]
const VARIABLES: [&str; 9] = [
    "VIRTUAL_ENV", "CONDA_PREFIX", "CONDA_DEFAULT_ENV", "PYENV_VERSION", "PYTHONPATH", "PYTHONHOME",
    "PYTHONUTF8", "PYTHONDONTWRITEBYTECODE", "REQUESTS_CA_BUNDLE",
];
/// These name the user's own settings, caches, logs, credentials or programs.
#[rustfmt::skip]
const NOT_INHERITED: [&str; 11] = [
    "PIP_CONFIG_FILE", "PIP_CACHE_DIR", "PIP_LOG", "PIP_CLIENT_CERT", "PIP_KEYRING_PROVIDER",
    "UV_CONFIG_FILE", "UV_CACHE_DIR", "UV_KEYRING_PROVIDER", "UV_CREDENTIALS_DIR", "UV_TOOL_DIR",
    "UV_TOOL_BIN_DIR",
];
/// pip's settings that are paths, in which a leading `~` is the home.
#[rustfmt::skip]
const PIP_PATHS: [&str; 14] = [
    "cert", "find-links", "constraint", "build-constraint", "requirement", "editable", "target", "root",
    "prefix", "src", "dest", "wheel-dir", "report", "python",
];
const WAY_IN: &str =
    "export the whole URL as PIP_INDEX_URL or PIP_EXTRA_INDEX_URL, and name that in `passSecrets`";

pub(super) fn plan(plan: &mut Plan<'_>) {
    let user = plan.user;
    let prefixed = user.names("PIP_").into_iter().chain(user.names("UV_"));
    let inherited = prefixed.filter(|name| !NOT_INHERITED.contains(name));
    plan.pass(VARIABLES.into_iter().chain(inherited));
    plan.toolchain("PYENV_ROOT", ".pyenv");
    plan.toolchain("UV_PYTHON_INSTALL_DIR", user.xdg_data().join("uv/python"));
    // For what `pip install --user` has installed.
    let default = user.home.join(".local");
    let has_packages = user.platform() == Platform::Linux && plan.read(&default.join("lib"));
    if let Some(base) = (user.path("PYTHONUSERBASE")).or(has_packages.then_some(default)) {
        plan.set("PYTHONUSERBASE", base);
    }
    plan.hide(&user.home.join(".pypirc"));
    pip(plan);
    uv(plan);
    netrc::warn(plan, &["pip", "uv"], WAY_IN);
}

fn pip(plan: &mut Plan<'_>) {
    let user = plan.user;
    plan.check_not_passed("PIP_CONFIG_FILE");
    let mut cache = None;
    // Each of the user's files goes where the session's pip gives it the same rank.
    let (old, name, folder) = match user.platform() {
        Platform::Windows => ("pip/pip.ini", "pip/pip.ini", "AppData/Roaming"),
        _ => (".pip/pip.conf", "pip/pip.conf", ".config"),
    };
    let native = user.native_config().join(name);
    let current = if native.exists() {
        native
    } else {
        user.xdg_config().join(name)
    };
    for (file, place) in [
        (user.home.join(old), PathBuf::from(old)),
        (current, Path::new(folder).join(name)),
    ] {
        if let Some(text) = pip_settings(plan, &file, &mut cache) {
            plan.file(place, text);
        }
    }
    if let Some(file) = user.path("PIP_CONFIG_FILE").filter(|file| file.exists()) {
        let text = pip_settings(plan, &file, &mut cache).unwrap_or_default();
        let staged = plan.file(".config/pip/named.conf", text);
        plan.set("PIP_CONFIG_FILE", staged);
    }

    let default = user.native_cache().join(match user.platform() {
        Platform::Windows => "pip/Cache",
        _ => "pip",
    });
    let cache = user.path("PIP_CACHE_DIR").or(cache).unwrap_or(default);
    plan.create_cache(&cache);
    share_cache(plan, "pip", &cache);
}

/// The text of a `pip.conf` without credentials. `cache` gets the cache that it names.
fn pip_settings(plan: &mut Plan<'_>, file: &Path, cache: &mut Option<PathBuf>) -> Option<String> {
    let text = plan.text(file)?;
    let mut staged = String::new();
    for line in ini::lines(&text, Dialect::Pip) {
        let normal = |name: &str| name.to_ascii_lowercase().replace('_', "-");
        let (start, name, value) = match line {
            Line::Setting { name, value } => (format!("{} = ", normal(name)), normal(name), value),
            Line::More { name, value } => ("    ".to_owned(), normal(name), value),
            Line::Other(content) => (String::new(), String::new(), content),
        };
        match name.as_str() {
            "cache-dir" => *cache = plan.user.absolute(value),
            "log" => {}
            "client-cert" | "keyring-provider" => plan.leave_out(&name),
            _ => {
                let kept = plan.keep(&name, value).unwrap_or_default();
                let is_path = PIP_PATHS.contains(&name.as_str());
                let kept = if is_path {
                    plan.user.expand(&kept)
                } else {
                    kept
                };
                staged.push_str(&format!("{start}{kept}\n"));
            }
        }
    }
    plan.report(file, WAY_IN);
    Some(staged)
}

fn uv(plan: &mut Plan<'_>) {
    let user = plan.user;
    plan.check_not_passed("UV_CONFIG_FILE");
    let (config, default_cache) = match user.platform() {
        Platform::Windows => (user.native_config(), user.native_cache().join("uv/cache")),
        _ => (user.xdg_config(), user.xdg_cache().join("uv")),
    };
    let named = user.path("UV_CONFIG_FILE");
    let file = named.clone().unwrap_or_else(|| config.join("uv/uv.toml"));
    let mut cache = None;
    if let Some(mut settings) = toml_settings::read(plan, &file) {
        let folder = settings.remove("cache-dir");
        cache = folder.and_then(|folder| user.absolute(folder.as_str()?));
        if settings.remove("keyring-provider").is_some() {
            plan.leave_out("keyring-provider");
        }
        toml_settings::remove_credentials(plan, &mut settings);
        let way_in = "export UV_INDEX_<NAME>_USERNAME and UV_INDEX_<NAME>_PASSWORD, and name the second in `passSecrets`";
        plan.report(&file, way_in);
        let place = match user.platform() {
            Platform::Windows => "AppData/Roaming/uv/uv.toml",
            _ => ".config/uv/uv.toml",
        };
        let staged = plan.file(place, settings.to_string());
        if named.is_some() {
            plan.set("UV_CONFIG_FILE", staged);
        }
    }
    plan.hide(&user.xdg_data().join("uv/credentials"));

    let cache = user.path("UV_CACHE_DIR").or(cache).unwrap_or(default_cache);
    if user.program("uv").is_some() {
        plan.create_cache(&cache);
    }
    share_cache(plan, "uv", &cache);
}

/// Neither tool uses a cache that it cannot write.
fn share_cache(plan: &mut Plan<'_>, tool: &str, users: &Path) {
    let folder = match plan.writes_users_cache() && plan.cache(users) {
        true => users.to_owned(),
        false => plan.own_cache(tool),
    };
    plan.set(&format!("{}_CACHE_DIR", tool.to_ascii_uppercase()), folder);
}
