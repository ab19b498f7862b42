//! Tables of well-known files: credentials, build output and configs that hold guards.

use junie_shell::wildcard::{matches, matches_any};
use junie_shell::{Access, FileUse, Location};

use crate::places::{Places, Zone};

/// Credentials wherever they are.
const SECRET_NAMES: &str = ".env .env.local .env.production .netrc .git-credentials .pgpass .pypirc .vault-token .dev.vars";
const SECRET_PATTERNS: &str =
    ".env.* .env-* .env_* _netrc id_rsa id_dsa id_ecdsa id_ed25519 id_*_sk";
/// A part of a name that makes it a sample, a public key or source code.
const NOT_SECRET: &str =
    "example* sample* template tmpl tpl dist default defaults schema pub md ts js";

const SECRET_SYSTEM_FILES: &str = "/etc/shadow /etc/gshadow /etc/ssh/ssh_host_*_key /etc/ssl/private* \
    /proc/*/environ /run/secrets/* /var/run/secrets/*";
const PUBLIC_NAMES: &str = "*.pub known_hosts";

/// Build output and caches wherever they are.
const GENERATED: &str = "\
    node_modules bower_components __pycache__ .pytest_cache .mypy_cache .ruff_cache .hypothesis \
    .ipynb_checkpoints .tox .nox .venv .eggs *.egg-info *.dist-info htmlcov .coverage .coverage.* \
    .nyc_output .next .nuxt .output .turbo .vite .svelte-kit .astro .angular .docusaurus .expo \
    .parcel-cache .cache .sass-cache .eslintcache .jekyll-cache storybook-static playwright-report \
    test-results TestResults .gradle .kotlin .build _build _site cmake-build-* CMakeFiles \
    CMakeCache.txt DerivedData Pods .dart_tool .stack-work dist-newstyle zig-out zig-cache \
    .pnpm-store .serverless .aws-sam .wrangler cdk.out bazel-out bazel-bin .bloop .metals .bsp \
    .zig-cache .terraform .DS_Store package-lock.json yarn.lock pnpm-lock.yaml \
    *.pyc *.pyo *.o *.class *.tsbuildinfo *.log *.tmp *.orig *.rej";
/// Build output, unless it lies among sources.
const OUTPUT_FOLDERS: &str =
    "target build build-debug build-release dist dist-* out obj coverage venv";

/// Whether this use shows credentials.
pub(crate) fn reads_credentials(file: &FileUse, places: &Places) -> bool {
    let location = &file.location;
    if !file.access.reads() || matches_any(PUBLIC_NAMES, location.name()) {
        return false;
    }
    let is_tree = file.access == Access::ReadTree;
    let is_elsewhere = !matches!(places.zone(location), Zone::Project(_))
        || location.below(places.top()).is_none()
        || location.below(places.first_home()) == location.below(places.top());
    has_secret_name(location, file.access)
        || (is_tree && location.may_hold(places.first_home()))
        || (is_elsewhere && matches_any(SECRET_SYSTEM_FILES, location.text()))
        || (is_elsewhere
            && junie_credentials::usual_places()
                .any(|place| passes_through(location, place, is_tree)))
}

fn has_secret_name(location: &Location, access: Access) -> bool {
    let name = location.name();
    // An argument such as `process.env` is seldom a file.
    let is_named_env = access != Access::Mention && matches("*.env", name);
    let is_secret = is_named_env
        || matches_any(SECRET_PATTERNS, name)
        || SECRET_NAMES
            .split(' ')
            .any(|known| location.may_name(name, known));
    is_secret
        && !name
            .split(['.', '-', '_'])
            .any(|part| matches_any(NOT_SECRET, part))
}

/// Whether the names of `place` follow each other in the location. A tree may end above the last.
fn passes_through(
    location: &Location,
    mut place: impl Iterator<Item = &'static str>,
    is_tree: bool,
) -> bool {
    let first = place.next().unwrap_or_default();
    let is_first = |name: &str| {
        name.eq_ignore_ascii_case(first)
            || (name.starts_with('.') && location.may_name(name, first))
    };
    let mut names = location.names().skip_while(|name| !is_first(name));
    names.next().is_some()
        && place.all(|known| {
            names
                .next()
                .map_or(is_tree, |name| location.may_name(name, known))
        })
}

/// Whether this is a credential, a config with guards, or inside `.git`.
pub(crate) fn is_protected(location: &Location, places: &Places) -> bool {
    let used = |access| FileUse::new(location.clone(), access);
    is_in_git_folder(location)
        || reads_credentials(&used(Access::Read), places)
        || changes_guards(&used(Access::Write), places)
}

/// Whether a path in the project is build output, or lies in some.
pub(crate) fn is_build_output(path: &str) -> bool {
    let mut outside_sources = path.split('/').take_while(|name| *name != "src");
    outside_sources.any(|name| matches_any(OUTPUT_FOLDERS, name))
        || path.split('/').any(|name| matches_any(GENERATED, name))
}

pub(crate) fn is_in_git_folder(location: &Location) -> bool {
    location.names().any(|name| location.may_name(name, ".git"))
}

/// Whether this use changes a config that holds guards.
pub(crate) fn changes_guards(file: &FileUse, places: &Places) -> bool {
    let location = &file.location;
    let name = location.name();
    let is_guard = |guard: &Location| {
        location.may_hold(guard)
            && (file.access != Access::Write || location.names().count() == guard.names().count())
    };
    matches(".oo.*", name)
        || location.may_name(name, ".oo.config.json")
        || matches_any(
            "*/junie-adapter/config.yaml */junie-adapter/config.yml */junie-adapter/config.json",
            location.text(),
        )
        || places.guards.iter().any(is_guard)
}
