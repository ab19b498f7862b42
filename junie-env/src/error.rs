use crate::files::FileError;

/// Why a session's variables or folders could not be worked out.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A file or folder could not be used.
    #[error(transparent)]
    Io(#[from] FileError),
    /// The session's name is blank or too long.
    #[error("a session's name must have 1 to 1,024 bytes and not be blank; choose another")]
    SessionNameInvalid,
    /// A setting has a value that cannot be used.
    #[error("{0}")]
    SettingInvalid(&'static str),
    /// No variable names the user's home.
    #[error("the home folder is unknown; set HOME")]
    HomeUnknown,
}

impl Error {
    /// The stable code to branch on.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Io(error) => error.code(),
            Self::SessionNameInvalid => junie_codes::SESSION_NAME_INVALID,
            Self::SettingInvalid(_) => junie_codes::CONFIG_INVALID,
            Self::HomeUnknown => junie_codes::HOME_UNKNOWN,
        }
    }
}
