//! The npm route, in the isolated install home.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use junie_env::Vars;
use junie_process::Command;

use crate::launcher::real_executable;
use crate::layout::{Layout, Scratch, beside, create_dir, move_into_place};
use crate::locks::epoch_millis;
use crate::plan::Package;
use crate::search::Settings;
use crate::{Error, store};

const TIMEOUT: Duration = Duration::from_secs(30 * 60);
const QUOTED_LINES: usize = 8;

/// Passed in upper and in lower case, as are the `NPM_CONFIG_` forms of [`SETTINGS`].
#[rustfmt::skip]
const NETWORK_VARIABLES: [&str; 7] =
    ["HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE", "NPM_CONFIG_USERCONFIG", "CI"];
const TOKEN_VARIABLES: [&str; 2] = ["NODE_AUTH_TOKEN", "NPM_TOKEN"];
/// Also read from the user's `.npmrc`, which the isolated home hides.
const SETTINGS: [&str; 6] = [
    "registry",
    "proxy",
    "https-proxy",
    "noproxy",
    "strict-ssl",
    "cafile",
];

/// The real executable of an installed package.
pub(crate) fn installed(package: &Package, layout: &Layout) -> Result<PathBuf, Error> {
    let name = if cfg!(windows) { "junie.cmd" } else { "junie" };
    let launcher = layout
        .npm_prefix(package)
        .join("node_modules")
        .join(".bin")
        .join(name);
    // `current` is shared by all versions, so it is only the second choice.
    let own = package
        .build()
        .map(|build| store::version(&layout.store(), &build));
    let builds: Vec<PathBuf> = own
        .into_iter()
        .chain([store::current(&layout.store())])
        .collect();
    real_executable(&launcher, &builds)
}

/// The caller holds the prefix's lock.
pub(crate) async fn install(
    package: &Package,
    layout: &Layout,
    vars: &Vars,
    settings: &Settings,
) -> Result<(), Error> {
    let (writable, project) = (&settings.writable, &settings.project);
    let project = std::path::absolute(project).map_err(Error::io(project))?;
    let search_path = vars.get("PATH").unwrap_or_default();
    let npm = writable
        .program(&package.npm, &project, search_path)?
        .ok_or_else(|| Error::Npm("npm was not found".to_owned()))?;
    let mut spec = package.spec();
    if let Some(path) = package.path(&project) {
        writable.check("the package", &path)?;
        spec = path.to_string_lossy().into_owned();
    }
    let prefix = layout.npm_prefix(package);
    create_dir(&layout.home())?;
    let scratch = Scratch::new(beside(
        &prefix,
        &format!(".tmp-{}-{}", std::process::id(), epoch_millis()),
    ))?;

    let command = Command::new(npm)
        .args(["install", "--prefix"])
        .args([&scratch.0]);
    let command = command.args(["--no-save", "--no-audit", "--no-fund", &spec]);
    let command = command
        .envs(writable.environment(environment(layout, vars).iter()))
        // In the project, a version manager's shim would obey files that Junie can write.
        .current_dir(if writable.is_empty() {
            &project
        } else {
            &scratch.0
        })
        .timeout(TIMEOUT);
    let exit = command
        .output()
        .await
        .map_err(|error| Error::Npm(error.to_string()))?
        .exit;
    if !exit.success() {
        return Err(Error::Npm(quote(
            &String::from_utf8_lossy(&exit.stderr),
            vars,
        )));
    }
    move_into_place(&scratch.0, &prefix)
}

/// `vars` with these hosts added to `NO_PROXY`.
pub(crate) fn exempting(mut vars: Vars, hosts: &[String]) -> Vars {
    if !hosts.is_empty() {
        let inherited = vars.non_blank("NO_PROXY").or(vars.non_blank("no_proxy"));
        let entries: Vec<&str> = hosts.iter().map(String::as_str).chain(inherited).collect();
        let list = entries.join(",");
        vars.set("NO_PROXY", &list);
        vars.set("no_proxy", list);
    }
    vars
}

fn environment(layout: &Layout, vars: &Vars) -> Vars {
    let variable =
        |setting: &str| format!("NPM_CONFIG_{}", setting.replace('-', "_").to_uppercase());
    let names = NETWORK_VARIABLES
        .into_iter()
        .chain(TOKEN_VARIABLES)
        .map(str::to_owned)
        .chain(SETTINGS.map(variable));
    let names: Vec<String> = names.flat_map(|name| [name.to_lowercase(), name]).collect();
    let mut env = vars.isolated(
        &layout.home(),
        &layout.store(),
        names.iter().map(String::as_str),
    );

    let npmrc = junie_env::real_home(vars)
        .ok()
        .and_then(|home| fs::read_to_string(home.join(".npmrc")).ok());
    for (setting, value) in npmrc
        .iter()
        .flat_map(|text| text.lines())
        .filter_map(|line| line.split_once('='))
    {
        let setting = setting.trim_start_matches('\u{feff}').trim();
        let name = variable(setting);
        if SETTINGS.contains(&setting)
            && vars.get(&name).or(vars.get(&name.to_lowercase())).is_none()
        {
            env.set(&name, value.trim().trim_matches('"'));
        }
    }
    env.set("npm_config_cache", layout.npm_cache().to_string_lossy());
    env.set("npm_config_replace_registry_host", "never");
    env.set("npm_config_update_notifier", "false");
    env
}

/// npm's complaint, without any line that has a token or a URL with a login.
fn quote(stderr: &str, vars: &Vars) -> String {
    let has_token = |line: &str| {
        TOKEN_VARIABLES
            .iter()
            .filter_map(|name| vars.non_blank(name))
            .any(|token| line.contains(token))
    };
    let has_login = |line: &str| {
        line.split("://")
            .skip(1)
            .any(|url| url.split('/').next().is_some_and(|host| host.contains('@')))
    };
    let is_useful = |line: &&str| {
        !line.trim().is_empty()
            && !line.starts_with("npm warn")
            && !has_token(line)
            && !has_login(line)
    };
    let lines: Vec<&str> = stderr
        .lines()
        .filter(is_useful)
        .take(QUOTED_LINES)
        .collect();
    if lines.is_empty() {
        "it failed without a message".to_owned()
    } else {
        lines.join("\n")
    }
}
