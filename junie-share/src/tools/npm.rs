//! npm, and the managers of Node.js versions.

use std::path::PathBuf;

use junie_env::Platform;

use super::{npmrc, pnpm, yarn};
use crate::caches::Means;
use crate::plan::Plan;

const PREFIX: &str = "npm_config_";
/// Settings that name the user's own files, and those that npm sets for a program it runs, as
/// when `npx` starts the adapter.
#[rustfmt::skip]
const NOT_INHERITED: [&str; 16] = [
    "userconfig", "globalconfig", "cache", "logs_dir", "local_prefix", "global_prefix", "user_agent",
    "node_gyp", "npm_version", "init_module", "call", "package", "yes", "argv", "tmp", "store_dir",
];

pub(super) fn plan(plan: &mut Plan<'_>) {
    let user = plan.user;
    let variable = |name: &str| {
        let variables = user.names(PREFIX).into_iter();
        let mut named = variables.filter(|other| other[PREFIX.len()..].eq_ignore_ascii_case(name));
        named.find_map(|variable| user.path(variable))
    };
    let file = variable("userconfig").unwrap_or_else(|| user.home.join(".npmrc"));
    let mut folders = Default::default();
    if let Some((staged, named)) = npmrc::read(plan, &file) {
        plan.file(".npmrc", staged);
        folders = named;
    }

    let is_inherited = |name: &&str| {
        let setting = name[PREFIX.len()..].to_ascii_lowercase().replace('-', "_");
        !NOT_INHERITED.contains(&setting.as_str())
    };
    plan.pass(user.names(PREFIX).into_iter().filter(is_inherited));
    plan.pass(["NODE_EXTRA_CA_CERTS", "NODE_OPTIONS", "NODENV_VERSION"]);
    plan.check_not_passed("NPM_CONFIG_USERCONFIG");

    downloads(plan, variable("cache").or(folders.remove("cache")));
    version_managers(plan);
    pnpm::plan(plan, variable("store_dir").or(folders.remove("store-dir")));
    yarn::plan(plan);
}

fn downloads(plan: &mut Plan<'_>, users_cache: Option<PathBuf>) {
    let user = plan.user;
    let (default, place) = match user.platform() {
        Platform::Windows => (user.native_cache().join("npm-cache"), "npm-cache/_cacache"),
        _ => (user.home.join(".npm"), ".npm/_cacache"),
    };
    if !plan.is_named {
        plan.own_cache_at("npm", place);
        return;
    }
    // Beside the downloads lie npm's logs, and the programs of `npx`.
    let downloads = users_cache.unwrap_or(default).join("_cacache");
    plan.create_cache(&downloads);
    plan.link_cache(&downloads, place);
}

fn version_managers(plan: &mut Plan<'_>) {
    let user = plan.user;
    plan.toolchain("NVM_DIR", ".nvm");
    plan.toolchain("VOLTA_HOME", ".volta");
    plan.toolchain("NODENV_ROOT", ".nodenv");
    plan.toolchain("FNM_DIR", user.xdg_data().join("fnm"));

    plan.pass(["COREPACK_NPM_REGISTRY"]);
    plan.pass(user.names("COREPACK_ENABLE_"));
    let default = || user.xdg_cache().join("node/corepack");
    let corepack = user.path("COREPACK_HOME").unwrap_or_else(default);
    if plan.read(&corepack) {
        let cache = plan.own_cache("corepack");
        plan.seed_programs(&corepack, &cache, "v1", 2);
        plan.seed(&corepack, &cache, "lastKnownGood.json".into(), Means::Copy);
        plan.set("COREPACK_HOME", cache);
    }
}
