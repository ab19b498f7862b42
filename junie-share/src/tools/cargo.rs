//! Cargo and rustup. The project has a Cargo home of its own, at one path for all its sessions,
//! since Cargo compiles a dependency again when its sources move.

use std::fs;
use std::path::Path;

use toml::{Table, Value};

use super::cargo_downloads;
use super::toml_settings::{self, each};
use crate::caches::Fixed;
use crate::plan::Plan;

/// Of the two names Cargo prefers the old one.
const CONFIG_NAMES: [&str; 2] = ["config", "config.toml"];
/// The highest folder in which Cargo looks for settings. Cargo made it for its own tests and does
/// not document it, but nothing else keeps Cargo from failing on a config that the sandbox hides.
const SEARCH_TOP: &str = "__CARGO_TEST_ROOT";
const CACHES: [&str; 2] = ["registry", "git"];
/// Whoever writes to the caches must hold the same locks as the user's own Cargo.
const LOCKS: [&str; 2] = [".package-cache", ".package-cache-mutate"];

#[rustfmt::skip]
const VARIABLES: [&str; 10] = [
    "RUSTUP_TOOLCHAIN", "RUSTUP_DIST_SERVER", "RUSTUP_UPDATE_ROOT", "RUSTFLAGS", "RUSTDOCFLAGS",
    "RUSTC_WRAPPER", "CARGO_INCREMENTAL", "CARGO_TARGET_DIR", "CARGO_ENCODED_RUSTFLAGS",
    "RUSTUP_AUTO_INSTALL",
];
/// Sections of the config, which variables can stand for.
#[rustfmt::skip]
const PREFIXES: [&str; 9] = [
    "CARGO_BUILD_", "CARGO_HTTP_", "CARGO_NET_", "CARGO_PROFILE_", "CARGO_REGISTRY_",
    "CARGO_REGISTRIES_", "CARGO_RESOLVER_", "CARGO_TARGET_", "CARGO_TERM_",
];

/// Settings that are relative to the folder above Cargo's home.
#[rustfmt::skip]
const PATHS: [&str; 8] = [
    "paths", "patch.*.*.path", "source.*.directory", "source.*.local-registry", "build.target-dir",
    "http.cainfo", "http.proxy-cainfo", "install.root",
];
/// The same, but only if they have a slash. Otherwise they are looked up on `PATH`.
#[rustfmt::skip]
const PROGRAMS: [&str; 6] = [
    "build.rustc", "build.rustdoc", "build.rustc-wrapper", "build.rustc-workspace-wrapper",
    "target.*.linker", "target.*.runner",
];
/// Each key under `build`, and its variables from the strongest on.
const BUILD_FOLDERS: [(&str, &[&str]); 2] = [
    (
        "target-dir",
        &["CARGO_TARGET_DIR", "CARGO_BUILD_TARGET_DIR"],
    ),
    ("build-dir", &["CARGO_BUILD_BUILD_DIR"]),
];
const WAY_IN: &str = "put a token in CARGO_REGISTRY_TOKEN or CARGO_REGISTRIES_<NAME>_TOKEN, and name that in `passSecrets`";

pub(super) fn plan(plan: &mut Plan<'_>) {
    let user = plan.user;
    let cargo_home = user.path_or("CARGO_HOME", ".cargo");
    plan.check_not_passed("CARGO_HOME");
    let name = if plan.is_named {
        "cargo-shared"
    } else {
        "cargo"
    };
    let own_home = plan.own_cache_at(name, ".cargo");
    plan.set("CARGO_HOME", &own_home);
    plan.toolchain("RUSTUP_HOME", ".rustup");
    plan.read(&cargo_home.join("bin"));

    let prefixed = PREFIXES.iter().flat_map(|prefix| user.names(prefix));
    let names = VARIABLES.into_iter().chain(prefixed);
    plan.pass(names.filter(|name| !name.contains("CREDENTIAL_PROVIDER")));
    let wrappers = ["RUSTC_WRAPPER", "CARGO_BUILD_RUSTC_WRAPPER"].map(|name| user.var(name));
    if wrappers.into_iter().flatten().any(is_daemon) {
        turn_off_wrapper(plan);
    }

    let mut files = CONFIG_NAMES.map(|name| cargo_home.join(name)).into_iter();
    let file = files.find(|file| file.is_file());
    let config = file.and_then(|file| settings(plan, &file, &cargo_home));
    let copy = config.as_ref().filter(|config| config.needs_copy);
    let copy = copy.map_or(Fixed::Absent, |config| {
        Fixed::File(config.table.to_string())
    });
    plan.fix(own_home.join("config.toml"), copy);
    plan.fix(own_home.join("config"), Fixed::Absent);
    for name in ["credentials", "credentials.toml"] {
        tokens(plan, &cargo_home.join(name));
    }
    if plan.is_named {
        open_downloads(plan, &cargo_home, &own_home);
    } else {
        cargo_downloads::seed(plan, &cargo_home, &own_home);
        move_build_folders(plan, &config.map(|config| config.table).unwrap_or_default());
    }
}

/// A default share writes nothing of the user's, so a build folder outside the project gives way
/// to one in the project's caches.
fn move_build_folders(plan: &mut Plan<'_>, config: &Table) {
    let user = plan.user;
    for (key, variables) in BUILD_FOLDERS {
        let in_config = || config.get("build")?.get(key)?.as_str();
        let folder = variables.iter().find_map(|name| user.var(name));
        let folder = folder.or_else(in_config).map(Path::new);
        if folder.is_some_and(|folder| folder.is_absolute() && !user.is_in_project(folder)) {
            let own = plan.own_cache(&format!("cargo-{key}"));
            plan.set(variables[0], own);
        }
    }
}

fn open_downloads(plan: &mut Plan<'_>, cargo_home: &Path, own_home: &Path) {
    let link = |plan: &mut Plan<'_>, name: &str| {
        if plan.cache(&cargo_home.join(name)) {
            plan.fix(own_home.join(name), Fixed::Link(cargo_home.join(name)));
        }
    };
    for name in CACHES {
        plan.create_cache(&cargo_home.join(name));
        link(plan, name);
    }
    for name in LOCKS {
        if plan.may_create {
            // This fails if the lock is there already, or if there are no caches to guard.
            let _ = fs::File::create_new(cargo_home.join(name));
        }
        link(plan, name);
    }
    // The session's record of use is its own, so it would take the user's crates for unused.
    plan.set("CARGO_CACHE_AUTO_CLEAN_FREQUENCY", "never");
}

/// The user's settings, without credentials and with absolute paths.
struct Config {
    table: Table,
    /// False where Cargo finds the user's own file.
    needs_copy: bool,
}

impl Config {
    fn found_by_cargo(table: Table) -> Self {
        Self {
            table,
            needs_copy: false,
        }
    }
}

fn settings(plan: &mut Plan<'_>, file: &Path, cargo_home: &Path) -> Option<Config> {
    let mut config = toml_settings::read(plan, file)?;
    let base = cargo_home.parent().unwrap_or(cargo_home);
    let mut has_daemon = false;
    each(&mut config, "build.rustc-wrapper", &mut |wrapper| {
        has_daemon = wrapper.as_str().is_some_and(is_daemon);
    });
    if has_daemon {
        turn_off_wrapper(plan);
    }
    toml_settings::remove_credentials(plan, &mut config);
    make_absolute(&mut config, base);

    // Cargo reads `.cargo` in every folder above the project, and would join the lists of a copy
    // to those of the original.
    let real = |path: &Path| fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let (project, base) = (real(plan.user.project), real(base));
    if cargo_home.ends_with(".cargo") && project.starts_with(&base) {
        let top = project.ancestors().find(|it| it.parent() == Some(&base));
        match top {
            _ if plan.left_out.is_empty() => {
                plan.read(file);
                return Some(Config::found_by_cargo(config));
            }
            Some(top) if !has_config_above(&base) => plan.set(SEARCH_TOP, top),
            _ => {
                plan.left_out.clear();
                plan.hide(file);
                plan.incomplete(&format!(
                    "{} holds a credential, and Cargo fails where a sandbox hides that file; move the value to `credentials.toml`, or to a variable that `passSecrets` names",
                    file.display()
                ));
                return Some(Config::found_by_cargo(config));
            }
        }
    }
    remove_helpers(plan, &mut config);
    plan.report(file, WAY_IN);
    if config.remove("include").is_some() {
        let file = file.display();
        plan.incomplete(&format!(
            "`include` in {file} is left out; move those settings into it"
        ));
    }
    Some(Config {
        table: config,
        needs_copy: true,
    })
}

/// A search that stops early would miss such a config.
fn has_config_above(folder: &Path) -> bool {
    let mut above = folder.ancestors().skip(1);
    above.any(|it| {
        CONFIG_NAMES
            .iter()
            .any(|name| it.join(".cargo").join(name).exists())
    })
}

/// Leaves `cargo:token` as the only provider, which takes a passed variable.
fn remove_helpers(plan: &mut Plan<'_>, config: &mut Table) {
    config.remove("credential-alias");
    let plain = "cargo:token";
    for (path, replacement) in [
        ("registry.credential-provider", Value::from(plain)),
        ("registries.*.credential-provider", Value::from(plain)),
        ("registry.global-credential-providers", vec![plain].into()),
    ] {
        each(config, path, &mut |provider| {
            if std::mem::replace(provider, replacement.clone()) != replacement {
                plan.leave_out("credential-provider");
            }
        });
    }
}

fn make_absolute(config: &mut Table, base: &Path) {
    fn rebase(value: &mut Value, base: &Path) {
        match value {
            Value::String(path) => *path = base.join(&*path).to_string_lossy().into_owned(),
            Value::Array(paths) => paths.iter_mut().for_each(|path| rebase(path, base)),
            _ => {}
        }
    }
    for path in PATHS {
        each(config, path, &mut |value| rebase(value, base));
    }
    each(config, "build.build-dir", &mut |folder| {
        // A template such as `{workspace-root}` stands for an absolute path.
        if !folder.as_str().is_some_and(|path| path.starts_with('{')) {
            rebase(folder, base);
        }
    });
    for path in PROGRAMS {
        each(config, path, &mut |command| {
            let program = match command {
                Value::Array(words) => words.first_mut(),
                line => Some(line),
            };
            let has_slash = |program: &&mut Value| {
                let word = program.as_str().and_then(|line| line.split(' ').next());
                word.is_some_and(|word| word.contains(['/', '\\']))
            };
            if let Some(program) = program.filter(has_slash) {
                rebase(program, base);
            }
        });
    }
    each(config, "env.*", &mut |variable| {
        let is_relative = variable.get("relative") == Some(&Value::Boolean(true));
        if let Some(value) = variable.get_mut("value").filter(|_| is_relative) {
            rebase(value, base);
        }
    });
}

/// Warns of each stored token that no passed variable stands in for.
fn tokens(plan: &mut Plan<'_>, file: &Path) {
    plan.hide(file);
    let Some(stored) = toml_settings::read(plan, file) else {
        return;
    };
    let registries = stored.get("registries").and_then(Value::as_table);
    let named = registries.into_iter().flat_map(Table::keys).map(|name| {
        let name = name.to_ascii_uppercase().replace('-', "_");
        format!("CARGO_REGISTRIES_{name}_TOKEN")
    });
    let default = (stored.contains_key("registry")).then(|| "CARGO_REGISTRY_TOKEN".to_owned());
    for variable in default.into_iter().chain(named) {
        if !plan.is_passed(&variable) {
            plan.leave_out(&variable);
        }
    }
    let way_in = "to pass a token to Junie's commands, export it under that name and add the name to `passSecrets`";
    plan.report(file, way_in);
}

fn is_daemon(wrapper: &str) -> bool {
    Path::new(wrapper).file_stem() == Some("sccache".as_ref())
}

fn turn_off_wrapper(plan: &mut Plan<'_>) {
    if !plan.is_passed("RUSTC_WRAPPER") {
        plan.set("RUSTC_WRAPPER", "");
        plan.incomplete(
            "sccache is off, since its daemon would get Junie's key and run outside a sandbox; to accept that, export RUSTC_WRAPPER and name it in `passEnv`",
        );
    }
}
