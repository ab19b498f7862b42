/// A value that is not one of Junie's words. The message never repeats the value.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The word is not in its table.
    #[error(transparent)]
    UnknownWord(#[from] junie_words::UnknownWord),
    /// The text cannot be passed to Junie as a session id.
    #[error("a Junie session id must be 1 to 512 bytes, not blank, without control characters")]
    NativeIdInvalid,
}

impl Error {
    /// The stable code to branch on.
    pub fn code(&self) -> &'static str {
        match self {
            Self::UnknownWord(error) => error.code(),
            Self::NativeIdInvalid => junie_codes::SESSION_ID_INVALID,
        }
    }
}
