use junie_document::DocumentError;

/// Why a config cannot be used. No message repeats a value, which could be secret.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The text is neither JSON nor YAML.
    #[error("the config {0}")]
    Unparsed(#[from] DocumentError),
    /// A key or a value is wrong. The message names the key.
    #[error("{0}")]
    Invalid(String),
}

impl Error {
    /// The stable code to branch on.
    pub fn code(&self) -> &'static str {
        junie_codes::CONFIG_INVALID
    }

    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::Invalid(message.into())
    }
}
