//! The child's variables, built up from nothing.

use std::path::Path;

use junie_protocol::Provider;
use junie_scrub::is_credential_name;
use serde::Deserialize;

use super::{jvm, locators};
use crate::{Error, NetworkConfig, SessionDir, Vars, key_variables};

#[rustfmt::skip]
const BASICS: &[&str] = &[
    "PATH", "PATHEXT", "SystemRoot", "WINDIR", "COMSPEC", "TMPDIR", "TEMP", "TMP", "LANG", "LANGUAGE",
    "LC_ALL", "LC_CTYPE", "TZ", "TERM", "COLORTERM", "SHELL", "USER", "LOGNAME", "USERNAME",
];

/// Each stands for `__ONEWORKS_PROJECT_<entry>__`.
#[rustfmt::skip]
const PROJECT_ENTRIES: &[&str] = &[
    "WORKSPACE_FOLDER", "WORKSPACE_FOLDER_RESOLVE_CWD", "LAUNCH_CWD", "BASE_DIR", "BASE_DIR_RESOLVE_CWD",
    "CONFIG_DIR", "CONFIG_DIR_RESOLVE_CWD", "PACKAGE_DIR", "CLI_PACKAGE_DIR", "NODE_PATH", "CTX_ID",
    "SESSION_ID", "RUN_TYPE", "PERMISSION_MODE", "SERVER_HOST", "SERVER_PORT",
    "ENABLE_BUILTIN_PERMISSION_HOOKS",
];

/// Each with its place under the isolated home.
const XDG_FOLDERS: [(&str, &[&str]); 3] = [
    ("XDG_CACHE_HOME", &[".cache"]),
    ("XDG_CONFIG_HOME", &[".config"]),
    ("XDG_DATA_HOME", &[".local", "share"]),
];
const HOMES: [&str; 2] = ["HOME", "USERPROFILE"];
const WORKING_DIR: &str = "EJ_RUNNER_PWD";
const LITELLM_URL: &str = "JUNIE_LITELLM_URL";
/// The JVM reads these after ours, so they could move `user.home` back.
const JVM_OVERRIDES: [&str; 2] = ["_JAVA_OPTIONS", "JDK_JAVA_OPTIONS"];

pub(crate) fn project_entry(entry: &str) -> String {
    format!("__ONEWORKS_PROJECT_{entry}__")
}

/// The name of a variable that the user lets through. It is neither a credential's nor ours.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(inline))]
#[serde(try_from = "String")]
pub struct PassedVariable(String);

impl TryFrom<String> for PassedVariable {
    type Error = Error;

    fn try_from(name: String) -> Result<Self, Error> {
        // Parentheses are for Windows' `ProgramFiles(x86)`.
        let is_name_byte = |byte: u8| byte.is_ascii_alphanumeric() || b"_()".contains(&byte);
        let objection = if name.is_empty() || !name.bytes().all(is_name_byte) {
            "give a variable's name alone, without a value or a wildcard"
        } else if is_owned(&name.to_ascii_uppercase()) {
            "the adapter sets this variable itself; remove it from the list"
        } else if is_credential_name(&name) {
            "this name looks like a credential's, and Junie logs its environment; remove it from the list"
        } else {
            return Ok(Self(name));
        };
        Err(Error::SettingInvalid(objection))
    }
}

fn is_owned(name: &str) -> bool {
    let singles = [
        WORKING_DIR,
        jvm::OPTIONS,
        locators::RUNTIME_DIR,
        locators::BUS_ADDRESS,
    ];
    let mut owned = singles
        .into_iter()
        .chain(HOMES)
        .chain(JVM_OVERRIDES)
        .chain(XDG_FOLDERS.map(|(name, _)| name));
    name.starts_with("JUNIE_") || name.starts_with("__ONEWORKS") || owned.any(|owned| owned == name)
}

/// What decides a session's variables. Start from `default()` and set fields.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ChildEnv {
    /// Only this provider's keys pass.
    pub provider: Option<Provider>,
    /// Further variables to let through.
    pub pass_env: Vec<PassedVariable>,
    /// The JVM's proxy and trust store.
    pub network: NetworkConfig,
}

impl ChildEnv {
    /// The whole environment of one turn.
    pub fn build(&self, ambient: &Vars, session: &SessionDir, project: &Path) -> Vars {
        let passed = self
            .pass_env
            .iter()
            .map(|PassedVariable(name)| name.as_str());
        let mut vars = ambient.isolated(&session.home(), &session.data(), passed);
        vars.set(WORKING_DIR, project.to_string_lossy());
        vars.set(
            jvm::OPTIONS,
            jvm::options(&session.home(), self.network.properties(ambient)),
        );

        let url = (self.provider == Some(Provider::LiteLlm)).then_some(LITELLM_URL);
        for name in key_variables(self.provider).chain(url) {
            if let Some(value) = ambient.non_blank(name) {
                vars.set(name, value);
            }
        }
        vars
    }
}

impl Vars {
    /// An environment without keys, for a program that is to live in `home` and keep Junie's
    /// state in `data`. It has the platform's basics and the variables named in `also`.
    pub fn isolated<'n>(
        &self,
        home: &Path,
        data: &Path,
        also: impl IntoIterator<Item = &'n str>,
    ) -> Self {
        let names = (BASICS
            .iter()
            .copied()
            .chain(locators::valid(self))
            .map(str::to_owned))
        .chain(PROJECT_ENTRIES.iter().copied().map(project_entry))
        .chain(also.into_iter().map(str::to_owned));
        let inherited = names.filter_map(|name| {
            let value = self.get(&name).filter(|value| !value.contains('\0'))?;
            Some((name, value))
        });
        let mut vars = Self::new(self.platform(), inherited).without_keys(&self.secrets());

        for name in HOMES {
            vars.set(name, home.to_string_lossy());
        }
        for (name, segments) in XDG_FOLDERS {
            let folder = segments
                .iter()
                .fold(home.to_owned(), |folder, segment| folder.join(segment));
            vars.set(name, folder.to_string_lossy());
        }
        vars.set("JUNIE_HOME", data.to_string_lossy());
        vars.set("JUNIE_DATA", data.to_string_lossy());
        vars.set(WORKING_DIR, home.to_string_lossy());
        vars.set(jvm::OPTIONS, jvm::options(home, Vec::new()));
        vars
    }
}
