//! Which variables every session gets, which are ours, and which a user may let through.

use junie_scrub::is_credential_name;
use serde::Deserialize;

use super::{jvm, locators};
use crate::error::Error;

/// The variables that every session inherits.
#[rustfmt::skip]
pub const BASIC_VARIABLES: &[&str] = &[
    "PATH", "PATHEXT", "SystemRoot", "WINDIR", "COMSPEC", "TMPDIR", "TEMP", "TMP", "LANG", "LANGUAGE",
    "LC_ALL", "LC_CTYPE", "TZ", "TERM", "COLORTERM", "SHELL", "USER", "LOGNAME", "USERNAME",
];

/// Each stands for `__ONEWORKS_PROJECT_<entry>__`.
#[rustfmt::skip]
pub(super) const PROJECT_ENTRIES: &[&str] = &[
    "WORKSPACE_FOLDER", "WORKSPACE_FOLDER_RESOLVE_CWD", "LAUNCH_CWD", "BASE_DIR", "BASE_DIR_RESOLVE_CWD",
    "CONFIG_DIR", "CONFIG_DIR_RESOLVE_CWD", "PACKAGE_DIR", "CLI_PACKAGE_DIR", "NODE_PATH", "CTX_ID",
    "SESSION_ID", "RUN_TYPE", "PERMISSION_MODE", "SERVER_HOST", "SERVER_PORT",
    "ENABLE_BUILTIN_PERMISSION_HOOKS",
    // These tell `oneworks mem` which chat it is in. The key is the channel's name in the config.
    "CHANNEL_MEMORY_ROOT", "CHANNEL_CONTEXT_PATH", "CHANNEL_TYPE", "CHANNEL_KEY", "CHANNEL_LINK",
    "CHANNEL_ENTITY", "CHANNEL_SESSION_TYPE", "CHANNEL_ID", "CHANNEL_SENDER_ID", "CHANNEL_THREAD_ID",
    "CHANNEL_THREAD_KEY", "CHANNEL_CONVERSATION_STATE_ID", "CHANNEL_CHILD_RUN_ID",
];

/// Each with its place under the isolated home.
pub(super) const XDG_FOLDERS: [(&str, &[&str]); 3] = [
    ("XDG_CACHE_HOME", &[".cache"]),
    ("XDG_CONFIG_HOME", &[".config"]),
    ("XDG_DATA_HOME", &[".local", "share"]),
];
pub(super) const HOMES: [&str; 2] = ["HOME", "USERPROFILE"];
pub(super) const WORKING_DIR: &str = "EJ_RUNNER_PWD";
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

impl PassedVariable {
    /// The name.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl TryFrom<String> for PassedVariable {
    type Error = Error;

    fn try_from(name: String) -> Result<Self, Error> {
        if (PROJECT_ENTRIES.iter()).any(|entry| project_entry(entry) == name) {
            return Ok(Self(name));
        }
        check_passable(&name)?;
        if is_credential_name(&name) {
            return Err(Error::SettingInvalid(
                "this name looks like a credential's, and Junie logs its environment; move it to `passSecrets`",
            ));
        }
        Ok(Self(name))
    }
}

/// The name of a variable that the user lets through, and whose value is kept secret like a key.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(inline))]
#[serde(try_from = "String")]
pub struct PassedSecret(String);

impl PassedSecret {
    /// The name.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl TryFrom<String> for PassedSecret {
    type Error = Error;

    fn try_from(name: String) -> Result<Self, Error> {
        check_passable(&name)?;
        if BASIC_VARIABLES
            .iter()
            .any(|basic| basic.eq_ignore_ascii_case(&name))
        {
            return Err(Error::SettingInvalid(
                "every session gets this variable, and it is no secret; remove it from the list",
            ));
        }
        Ok(Self(name))
    }
}

impl std::str::FromStr for PassedSecret {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        name.to_owned().try_into()
    }
}

fn check_passable(name: &str) -> Result<(), Error> {
    // Parentheses are for Windows' `ProgramFiles(x86)`.
    let is_name_byte = |byte: u8| byte.is_ascii_alphanumeric() || b"_()".contains(&byte);
    let objection = if name.is_empty() || !name.bytes().all(is_name_byte) {
        "give a variable's name alone, without a value or a wildcard"
    } else if name.to_ascii_uppercase().starts_with("__ONEWORKS") {
        "this variable of One Works would give Junie's commands the host's own files, and those that they need are passed already; remove it from the list"
    } else if is_owned(&name.to_ascii_uppercase()) {
        "the adapter sets this variable itself; remove it from the list"
    } else {
        return Ok(());
    };
    Err(Error::SettingInvalid(objection))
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
    name.starts_with("JUNIE_") || owned.any(|owned| owned == name)
}
