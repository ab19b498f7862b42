/// A value that is not one of Junie's words. The message never repeats the value.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The word is not in its table.
    #[error("unsupported {what}; use one of: {}", accepted.join(", "))]
    #[non_exhaustive]
    UnknownWord {
        /// The kind of word, such as `effort`.
        what: &'static str,
        /// The stable code for this kind of word.
        code: &'static str,
        /// The words that would have been accepted.
        accepted: &'static [&'static str],
    },
    /// The text cannot be passed to Junie as a session id.
    #[error("a Junie session id must be 1 to 512 bytes, not blank, without control characters")]
    NativeIdInvalid,
}

impl Error {
    /// The stable code to branch on.
    pub fn code(&self) -> &'static str {
        match self {
            Self::UnknownWord { code, .. } => code,
            Self::NativeIdInvalid => junie_codes::SESSION_ID_INVALID,
        }
    }
}
