//! Decides from the config and its overrides where to look, and in which order.

use std::path::{Path, PathBuf};

use junie_env::{Platform, Vars};

use crate::release::{Build, DEFAULT_ADDRESS, PINNED_BUILD};
use crate::{CliConfig, Error, Route, Source};

const DEFAULT_PACKAGE: &str = "@jetbrains/junie";
const DEFAULT_NPM: &str = "npm";

#[derive(Debug, PartialEq)]
pub(crate) enum Plan {
    Explicit(PathBuf),
    /// `PATH`, then a managed build that is already there.
    System(Managed),
    Managed {
        managed: Managed,
        installs: bool,
        falls_back_to_path: bool,
    },
}

#[derive(Debug, PartialEq)]
pub(crate) enum Managed {
    Archive { base_url: String, build: Build },
    Npm(Package),
}

#[derive(Debug, PartialEq)]
pub(crate) struct Package {
    pub(crate) name: String,
    pub(crate) version: String,
    pub(crate) npm: String,
}

impl Package {
    /// What npm is asked for. A path, a URL or a name with a version is complete as it is.
    pub(crate) fn spec(&self) -> String {
        let name = &self.name;
        let is_place =
            name.starts_with(['.', '/', '~']) || name.contains(':') || name.ends_with(".tgz");
        if is_place || name.rfind('@').is_some_and(|at| at > 0) {
            return name.clone();
        }
        format!("{name}@{}", self.version)
    }

    /// Where the package is, if its name is a path. A relative one starts at `project`.
    pub(crate) fn path(&self, project: &Path) -> Option<PathBuf> {
        let name = &self.name;
        let is_path = name.starts_with(['.', '/']) || name.ends_with(".tgz") && !name.contains(':');
        let path = (name.strip_prefix("file:")).or(is_path.then_some(name))?;
        // npm expands the `~` itself.
        (!path.starts_with('~')).then(|| project.join(path))
    }

    /// Junie's build, if the version is one: 2651.4 for 2651.4.0.
    pub(crate) fn build(&self) -> Option<String> {
        let spec = self.spec();
        let build = spec.rsplit('@').next()?.rsplit_once('.')?.0;
        is_build(build).then(|| build.to_owned())
    }
}

fn is_build(text: &str) -> bool {
    text.split_once('.')
        .is_some_and(|(major, minor)| major.parse::<u32>().is_ok() && minor.parse::<u32>().is_ok())
}

pub(crate) fn plan(config: &CliConfig, vars: &Vars) -> Result<Plan, Error> {
    let configured = config
        .path
        .as_deref()
        .filter(|path| !path.as_os_str().is_empty());
    if let Some(path) = overridden(vars, "CLI_PATH").map(Path::new).or(configured) {
        if !is_absolute(path, vars.platform()) {
            return Err(Error::SettingInvalid(
                "`cli.path`, or the variable that overrides it, is not an absolute path; give the whole path",
            ));
        }
        return Ok(Plan::Explicit(path.to_owned()));
    }
    let source = overridden(vars, "CLI_SOURCE")
        .and_then(|word| serde_json::from_value(word.into()).ok())
        .or(config.source);
    let is_on = |word: &str| {
        !["0", "false", "no", "off"]
            .iter()
            .any(|off| off.eq_ignore_ascii_case(word))
    };
    let installs = overridden(vars, "AUTO_INSTALL")
        .map(is_on)
        .or(config.auto_install)
        .unwrap_or(true);
    let managed = managed(config, vars)?;
    match source {
        Some(Source::Path) => Err(Error::SettingInvalid(
            "`cli.source` is `path`, but there is no `cli.path`; add one",
        )),
        Some(Source::System) => Ok(Plan::System(managed)),
        Some(Source::Managed) | None => Ok(Plan::Managed {
            managed,
            installs,
            // Nothing vouches for the Junie on `PATH`.
            falls_back_to_path: source.is_none() && config.sha256.is_none(),
        }),
    }
}

fn managed(config: &CliConfig, vars: &Vars) -> Result<Managed, Error> {
    let setting = |variable: &str, configured: &Option<String>, default: &str| {
        let configured = configured
            .as_deref()
            .map(str::trim)
            .filter(|text| !text.is_empty());
        overridden(vars, variable)
            .or(configured)
            .unwrap_or(default)
            .to_owned()
    };
    let version = setting("INSTALL_VERSION", &config.version, PINNED_BUILD);
    let package = Package {
        name: setting("INSTALL_PACKAGE", &config.package, DEFAULT_PACKAGE),
        version: if is_build(&version) {
            format!("{version}.0")
        } else {
            version
        },
        npm: setting("NPM_PATH", &config.npm_path, DEFAULT_NPM),
    };
    if package.name.starts_with('-') {
        return Err(Error::SettingInvalid(
            "`cli.package` looks like an option; give a package's name or path",
        ));
    }
    let is_pinned = package.spec() == format!("{DEFAULT_PACKAGE}@{PINNED_BUILD}.0")
        && package.npm == DEFAULT_NPM;
    let build = match &config.sha256 {
        Some(digest) => checked_build(digest, &package, config.installer)?,
        None if is_pinned && config.installer != Some(Route::Npm) => Build::Pinned,
        None => return Ok(Managed::Npm(package)),
    };
    let base_url = match config.mirror.as_deref().map(str::trim) {
        None => format!("{DEFAULT_ADDRESS}/{}", build.number()),
        Some(url) if url.starts_with("https://") || url.starts_with("http://") => {
            url.trim_end_matches('/').to_owned()
        }
        Some(_) => {
            return Err(Error::SettingInvalid(
                "`cli.mirror` is not a URL; give one that starts with https:// or http://",
            ));
        }
    };
    Ok(Managed::Archive { base_url, build })
}

/// A digest that cannot be checked is refused, never ignored.
fn checked_build(digest: &str, package: &Package, route: Option<Route>) -> Result<Build, Error> {
    let digest = digest.trim().to_ascii_lowercase();
    // GitHub's release pages show it with this prefix.
    let sha256 = digest.trim_start_matches("sha256:").to_owned();
    let is_jetbrains = package.spec().starts_with(&format!("{DEFAULT_PACKAGE}@"));
    let objection = if sha256.len() != 64 || !sha256.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        "`cli.sha256` is not 64 hex digits; copy it from JetBrains' `update-info.jsonl`"
    } else if route == Some(Route::Npm) || !is_jetbrains {
        "npm cannot check `cli.sha256`; remove `cli.installer` and `cli.package`, or the digest"
    } else if let Some(number) = package.build() {
        return Ok(Build::Checked { number, sha256 });
    } else {
        "`cli.sha256` needs one build in `cli.version`; give its number, such as \"4171.6\""
    };
    Err(Error::SettingInvalid(objection))
}

fn overridden<'v>(vars: &'v Vars, setting: &str) -> Option<&'v str> {
    vars.non_blank(&format!("__ONEWORKS_PROJECT_ADAPTER_JUNIE_{setting}__"))
}

fn is_absolute(path: &Path, platform: Platform) -> bool {
    match (platform, path.as_os_str().as_encoded_bytes()) {
        (Platform::Windows, [drive, b':', b'\\' | b'/', ..]) => drive.is_ascii_alphabetic(),
        (Platform::Windows, bytes) => bytes.starts_with(br"\\"),
        (_, bytes) => bytes.starts_with(b"/"),
    }
}

#[cfg(test)]
mod tests;
