//! Decides from the config and its overrides where to look, and in which order.

use std::path::{Path, PathBuf};

use junie_env::{Platform, Vars};

use crate::release::{DEFAULT_ADDRESS, PINNED_BUILD};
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
    Archive { base_url: String },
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
                "`cli.path` and its override must be absolute; give the whole path",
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
            falls_back_to_path: source.is_none(),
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
    if !is_pinned || config.installer == Some(Route::Npm) {
        return Ok(Managed::Npm(package));
    }
    let base_url = match config.mirror.as_deref().map(str::trim) {
        None => format!("{DEFAULT_ADDRESS}/{PINNED_BUILD}"),
        Some(url) if url.starts_with("https://") || url.starts_with("http://") => {
            url.trim_end_matches('/').to_owned()
        }
        Some(_) => {
            return Err(Error::SettingInvalid(
                "`cli.mirror` is no URL; give one that starts with https:// or http://",
            ));
        }
    };
    Ok(Managed::Archive { base_url })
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
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use serde_json::{Value, json};

    use super::*;

    fn planned(
        config: Value,
        platform: Platform,
        overrides: &[(&str, &str)],
    ) -> Result<Plan, Error> {
        let vars = overrides
            .iter()
            .map(|(name, value)| (format!("__ONEWORKS_PROJECT_ADAPTER_JUNIE_{name}__"), *value));
        plan(
            &serde_json::from_value(config).unwrap(),
            &Vars::new(platform, vars),
        )
    }

    fn route(config: Value, overrides: &[(&str, &str)]) -> String {
        match planned(config, Platform::Linux, overrides).unwrap() {
            Plan::Managed {
                installs: false, ..
            } => "no install".into(),
            Plan::Managed {
                managed: Managed::Npm(package),
                ..
            } => format!("{} {}", package.npm, package.spec()),
            Plan::Managed { .. } => "archive".into(),
            Plan::System(_) => "system".into(),
            Plan::Explicit(path) => path.display().to_string(),
        }
    }

    #[test]
    fn anything_but_the_pin_takes_npm() {
        for pin in [
            json!({}),
            json!({"version": "2651.4.0"}),
            json!({"version": 2651.4}),
            json!({"package": "@jetbrains/junie"}),
        ] {
            assert_eq!(route(pin, &[]), "archive");
        }
        assert_eq!(
            route(json!({"installer": "npm"}), &[]),
            "npm @jetbrains/junie@2651.4.0"
        );
        assert_eq!(
            route(json!({"version": "3110.7"}), &[]),
            "npm @jetbrains/junie@3110.7.0"
        );
        assert_eq!(
            route(json!({"package": "@a/b@1.0.0"}), &[]),
            "npm @a/b@1.0.0"
        );
        assert!(serde_json::from_value::<CliConfig>(json!({"version": 3110.1})).is_err());
    }

    #[test]
    fn every_override_wins_unless_it_is_blank() {
        let config = json!({"package": "a", "version": "1", "npmPath": "n", "source": "managed", "autoInstall": true});
        for (name, value, expected) in [
            ("INSTALL_PACKAGE", "b", "n b@1"),
            ("INSTALL_VERSION", "2", "n a@2"),
            ("NPM_PATH", "m", "m a@1"),
            ("AUTO_INSTALL", "OFF", "no install"),
            ("CLI_SOURCE", "system", "system"),
            ("CLI_SOURCE", "nonsense", "n a@1"),
            ("CLI_PATH", "/j", "/j"),
        ] {
            assert_eq!(route(config.clone(), &[(name, value)]), expected);
            assert_eq!(route(config.clone(), &[(name, " ")]), "n a@1");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(2651),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn a_path_wins_if_it_is_absolute_on_its_platform(
            root in prop::sample::select(&["/", r"C:\", r"\\host\", "./", "~/", "C:"][..]),
            rest in "[a-z][a-z /]{0,8}[a-z]",
            source in "managed|system|path",
        ) {
            let path = format!("{root}{rest}");
            for (platform, roots) in [(Platform::MacOs, &["/"][..]), (Platform::Windows, &[r"C:\", r"\\host\"])] {
                let plan = planned(json!({"source": source, "path": "/other"}), platform, &[("CLI_PATH", &path)]);
                prop_assert_eq!(plan.ok(), roots.contains(&root).then(|| Plan::Explicit(path.as_str().into())));
            }
        }
    }
}
