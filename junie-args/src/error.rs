/// A value that must not reach the command line. The message names flags, never their values.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// An extra option is not allowed.
    #[error("extra option {position} is refused: {reason}")]
    OptionRefused {
        /// Its place among the extra options, counted from 1.
        position: usize,
        /// Why, and what to do instead.
        reason: String,
    },
    /// There is no prompt, or it is blank.
    #[error("the prompt is empty; say what Junie should do")]
    PromptEmpty,
    /// The prompt is over [`Prompt::MAX_BYTES`](crate::Prompt::MAX_BYTES).
    #[error(
        "the prompt is longer than 8 MiB; put the material in a file and name it in the prompt"
    )]
    PromptTooLarge,
    /// The prompt cannot be an argument.
    #[error(
        "in direct mode the prompt is an argument, so it must be at most 32 KiB and hold no NUL; use stream mode"
    )]
    PromptUnfitForDirectMode,
    /// The model's name is no name.
    #[error("a model's name must be one line of at most 256 bytes; check `model`")]
    ModelInvalid,
}

impl Error {
    /// The stable code to branch on.
    pub fn code(&self) -> &'static str {
        match self {
            Self::OptionRefused { .. } => junie_codes::OPTION_REFUSED,
            Self::PromptEmpty => junie_codes::PROMPT_EMPTY,
            Self::PromptTooLarge | Self::PromptUnfitForDirectMode => junie_codes::PROMPT_TOO_LARGE,
            Self::ModelInvalid => junie_codes::MODEL_INVALID,
        }
    }
}
