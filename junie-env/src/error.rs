use std::io;
use std::path::{Path, PathBuf};

use crate::document::DocumentError;

/// Why a session's world could not be read or made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file or folder could not be used.
    #[error("cannot {action} {}: {cause}; {}", path.display(), advice(cause))]
    #[non_exhaustive]
    Io {
        /// What was tried.
        action: &'static str,
        /// On what.
        path: PathBuf,
        /// What the OS said.
        #[source]
        cause: io::Error,
    },
    /// Another turn holds the session's lock.
    #[error("this session is in the middle of a turn; wait for it, or use another session name")]
    SessionBusy,
    /// The file with the native id is unreadable.
    #[error("{} holds no valid session id; restore the file, or delete it to start the session anew", .0.display())]
    CacheCorrupt(PathBuf),
    /// The session's name is blank or too long.
    #[error("a session's name must have 1 to 1,024 bytes and not be blank; choose another")]
    SessionNameInvalid,
    /// The MCP servers have the wrong shape.
    #[error("the MCP config is invalid: {0}")]
    McpInvalid(String),
    /// An MCP file is neither JSON nor YAML.
    #[error("the MCP config {0}")]
    McpUnparsed(#[source] DocumentError),
    /// A model profile is neither JSON nor YAML.
    #[error("the model profile {0}")]
    ModelProfileUnparsed(#[source] DocumentError),
    /// A model profile has the wrong shape.
    #[error("the model profile is invalid: {0}")]
    ModelProfileInvalid(&'static str),
    /// The model is `custom:NAME`, and none of these profiles has that name.
    #[error(
        "the model `custom:NAME` needs a profile called NAME.json{}; give it with `--model-profile`, or keep it in `.junie/models` and use `--project-assets`",
        other_profiles(.0)
    )]
    ModelProfileMissing(Vec<String>),
    /// One of a project's own files is wrong.
    #[error("{}: {cause}", path.display())]
    #[non_exhaustive]
    InFile {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        #[source]
        cause: Box<Error>,
    },
    /// A setting has a value that cannot be used.
    #[error("{0}")]
    SettingInvalid(&'static str),
    /// No variable names the user's home.
    #[error("the home folder is unknown; set HOME")]
    HomeUnknown,
    /// No session has this name.
    #[error(
        "there is no session `{0}`; `junie-adapter sessions list` shows the names, and with `--all` those of other projects"
    )]
    SessionNotFound(String),
    /// The project has no session at all.
    #[error(
        "this project has no session to resume; leave out `--resume`, or find it with `junie-adapter sessions list --all`"
    )]
    NothingToResume,
    /// The file with the session's totals is unreadable, or was so at an earlier turn.
    #[error("{} was damaged, so the session's cost is unknown; restore the file, delete it to count from 0, or start a new session", .0.display())]
    SummaryDamaged(PathBuf),
    /// The session has spent what it may.
    #[error(
        "this session has spent ${spent_usd:.4} and its limit is ${limit_usd}; raise `limits.maxSessionCostUsd`, or start a new session"
    )]
    #[non_exhaustive]
    CostLimit {
        /// The total that Junie has reported.
        spent_usd: f64,
        /// The limit.
        limit_usd: f64,
    },
}

impl Error {
    /// The stable code to branch on.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Io { .. } => junie_codes::STATE_IO,
            Self::SessionBusy => junie_codes::SESSION_BUSY,
            Self::CacheCorrupt(_) => junie_codes::CACHE_CORRUPT,
            Self::SessionNameInvalid => junie_codes::SESSION_NAME_INVALID,
            Self::McpInvalid(_) | Self::McpUnparsed(_) => junie_codes::MCP_CONFIG_INVALID,
            Self::ModelProfileUnparsed(_) | Self::ModelProfileInvalid(_) => {
                junie_codes::MODEL_PROFILE_INVALID
            }
            Self::ModelProfileMissing(_) => junie_codes::MODEL_INVALID,
            Self::InFile { cause, .. } => cause.code(),
            Self::SettingInvalid(_) => junie_codes::CONFIG_INVALID,
            Self::HomeUnknown => junie_codes::HOME_UNKNOWN,
            Self::SessionNotFound(_) | Self::NothingToResume => junie_codes::SESSION_NOT_FOUND,
            Self::SummaryDamaged(_) => junie_codes::SUMMARY_DAMAGED,
            Self::CostLimit { .. } => junie_codes::COST_LIMIT,
        }
    }

    pub(crate) fn io(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Io {
            action,
            path: path.to_owned(),
            cause,
        }
    }
}

fn other_profiles(names: &[String]) -> String {
    match names {
        [] => String::new(),
        _ => format!(" (there is only custom:{})", names.join(", custom:")),
    }
}

fn advice(cause: &io::Error) -> &'static str {
    match cause.kind() {
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => {
            "free some space and try again"
        }
        _ => "check that path and its permissions, or choose another state folder",
    }
}
