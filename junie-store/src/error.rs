use std::path::PathBuf;

use junie_env::files::FileError;

/// Why a stored session could not be read, locked or changed.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A file or folder could not be used.
    #[error(transparent)]
    Io(#[from] FileError),
    /// Another turn holds the session's lock.
    #[error("this session is in the middle of a turn; wait for it, or use another session name")]
    SessionBusy,
    /// The file with the native id is unreadable.
    #[error("{} holds no valid session id; restore the file, or delete it to start the session anew", .0.display())]
    CacheCorrupt(PathBuf),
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
    /// The file with the remembered settings is unreadable.
    #[error("{} is damaged, so the session's settings are unknown; give its flags again, with `--reset-settings`", .0.display())]
    SettingsDamaged(PathBuf),
    /// A remembered file is gone, or was stdin or a pipe.
    #[error(
        "this session was given `--{flag} {}`, which cannot be read again; name the file again, or forget the session's flags with `--reset-settings`",
        file.display()
    )]
    RememberedFileMissing {
        /// The flag that named it.
        flag: String,
        /// The file.
        file: PathBuf,
    },
    /// A remembered file has changed in a place where Junie can write.
    #[error(
        "{} has changed since this session was given `--{flag}`, and Junie can write there; read the change, and then run a turn with `--{flag}` again",
        file.display()
    )]
    RememberedFileChanged {
        /// The flag that brought it in.
        flag: String,
        /// The file.
        file: PathBuf,
    },
    /// The session has spent what it may.
    #[error(
        "this session has spent ${spent_usd:.4}{} and its limit is ${limit_usd}; raise `limits.maxSessionCostUsd`, or start a new session",
        if *estimated_usd > 0.0 { ", with each turn that was cut counted as its dearest," } else { "" }
    )]
    CostLimit {
        /// The total that Junie has reported, and the estimate.
        spent_usd: f64,
        /// The estimate for the turns that were cut before Junie reported a cost.
        estimated_usd: f64,
        /// The limit.
        limit_usd: f64,
    },
    /// The session has a cost limit, and Junie gave no cost for this model.
    #[error(
        "Junie gave no cost for the tokens of `{0}`, so the cost limit cannot be enforced for this model; to go on without it, drop `--max-session-cost-usd` and `limits.maxSessionCostUsd`"
    )]
    CostUnknown(String),
}

impl Error {
    /// The stable code to branch on.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Io(error) => error.code(),
            Self::SessionBusy => junie_codes::SESSION_BUSY,
            Self::CacheCorrupt(_) => junie_codes::CACHE_CORRUPT,
            Self::SessionNotFound(_) | Self::NothingToResume => junie_codes::SESSION_NOT_FOUND,
            Self::SummaryDamaged(_) => junie_codes::SUMMARY_DAMAGED,
            Self::SettingsDamaged(_) => junie_codes::SETTINGS_DAMAGED,
            Self::RememberedFileMissing { .. } => junie_codes::REMEMBERED_FILE_MISSING,
            Self::RememberedFileChanged { .. } => junie_codes::REMEMBERED_FILE_CHANGED,
            Self::CostLimit { .. } | Self::CostUnknown(_) => junie_codes::COST_LIMIT,
        }
    }
}
