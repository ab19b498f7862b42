//! The `cli` section of the config.

use std::fmt;
use std::path::PathBuf;

use junie_words::words;
use serde::{Deserialize, Deserializer, de};
use serde_json::Value;

use crate::release::PINNED_BUILD;

/// Where Junie comes from. One Works' `__ONEWORKS_PROJECT_ADAPTER_JUNIE_*` variables win over it.
#[derive(Clone, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, rename_all = "camelCase")]
pub struct CliConfig {
    /// Where to look for Junie. By default it is `path` if that is set, else the adapter's own install, else `PATH`.
    pub source: Option<Source>,
    /// The absolute path of Junie or its launcher. It wins over `source`.
    pub path: Option<PathBuf>,
    /// The npm package; `@jetbrains/junie` by default.
    pub package: Option<String>,
    /// Junie's build, or the package's version; 2651.4.0 by default.
    #[serde(deserialize_with = "version")]
    #[cfg_attr(feature = "schema", schemars(extend("type" = ["string", "number", "null"])))]
    pub version: Option<String>,
    /// The SHA-256 of that build's archive for this platform. With it, npm is not used.
    pub sha256: Option<String>,
    /// Whether the adapter installs Junie when it is missing; true by default.
    pub auto_install: Option<bool>,
    /// Whether One Works prepares Junie when it is itself installed.
    pub prepare_on_install: Option<bool>,
    /// The npm executable.
    pub npm_path: Option<String>,
    /// Runs a build of Junie other than 26.8.x (2651.4), with a warning.
    pub allow_unverified: bool,
    /// How Junie is installed. It is `archive`, unless you name another package, version or npm without `sha256`.
    pub installer: Option<Route>,
    /// A URL from which to download Junie's archive. The archive's file name is added to it.
    pub mirror: Option<String>,
}

words! {
    /// Where to look for Junie.
    #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
    Source, "source", junie_codes::CONFIG_INVALID {
        /// The adapter's own install.
        Managed = "managed",
        /// The user's, on `PATH`.
        System = "system",
        /// The one at `path`.
        Path = "path",
    }
}

words! {
    /// How to install the managed build.
    #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
    Route, "installer", junie_codes::CONFIG_INVALID {
        /// JetBrains' release archive, checked against its digest.
        Archive = "archive",
        /// The npm package.
        Npm = "npm",
    }
}

/// YAML reads `2651.4` as a number. Only the pin is taken so, since 3110.10 would become 3110.1.
fn version<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    match Value::deserialize(deserializer)? {
        Value::Null => Ok(None),
        Value::String(version) => Ok(Some(version)),
        Value::Number(number) if number.to_string() == PINNED_BUILD => {
            Ok(Some(PINNED_BUILD.to_owned()))
        }
        _ => Err(de::Error::custom(
            "a version is text, and as a number it may lose digits; put it in quotes",
        )),
    }
}

// By hand, because a mirror's or a package's URL may hold a password.
impl fmt::Debug for CliConfig {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("CliConfig")
            .field("source", &self.source)
            .finish_non_exhaustive()
    }
}
