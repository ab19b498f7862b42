//! Why a value cannot go on a command line.

use crate::{ExtraOptions, Model, Prompt, Refusal};

/// A value that was refused. No message repeats the value.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The prompt is blank, or stream mode was given none.
    #[error("the prompt is empty; say what Junie should do")]
    EmptyPrompt,

    /// The prompt is over [`Prompt::MAX_BYTES`].
    #[error(
        "the prompt is {bytes} bytes, over the limit of {limit}; \
         save the bulk in a file of the project and name that file in the prompt",
        limit = Prompt::MAX_BYTES
    )]
    #[non_exhaustive]
    PromptTooLarge {
        /// The prompt's size.
        bytes: usize,
    },

    /// The prompt is over [`Prompt::MAX_DIRECT_BYTES`] in direct mode.
    #[error(
        "the prompt is {bytes} bytes, but direct mode passes it as an argument, \
         which holds at most {limit}; shorten it or use stream mode",
        limit = Prompt::MAX_DIRECT_BYTES
    )]
    #[non_exhaustive]
    DirectPromptTooLarge {
        /// The prompt's size.
        bytes: usize,
    },

    /// The prompt holds NUL in direct mode.
    #[error(
        "the prompt holds a NUL character, which direct mode cannot pass as an argument; \
         remove it or use stream mode"
    )]
    DirectPromptHoldsNul,

    /// The model's name holds a control character or is over [`Model::MAX_BYTES`].
    #[error(
        "the model's name holds a control character or is over {limit} bytes; \
         give a name that Junie knows, or `default`",
        limit = Model::MAX_BYTES
    )]
    InvalidModel,

    /// An extra option did not pass the policy.
    #[error("extra option {position} is refused: {refusal}")]
    #[non_exhaustive]
    OptionRefused {
        /// The option's place in the list, from 1.
        position: usize,
        /// What is wrong with it.
        refusal: Refusal,
    },

    /// The extra options are over [`ExtraOptions::MAX_BYTES`] together.
    #[error(
        "the extra options are {bytes} bytes, over the limit of {limit}; pass fewer or shorter ones",
        limit = ExtraOptions::MAX_BYTES
    )]
    #[non_exhaustive]
    OptionsTooLarge {
        /// Their size together.
        bytes: usize,
    },
}

impl Error {
    /// A stable name for this kind of error.
    pub fn code(&self) -> &'static str {
        match self {
            Self::EmptyPrompt => "junie_prompt_empty",
            Self::PromptTooLarge { .. } | Self::DirectPromptTooLarge { .. } => {
                "junie_prompt_too_large"
            }
            Self::DirectPromptHoldsNul => "junie_prompt_invalid",
            Self::InvalidModel => "junie_model_invalid",
            Self::OptionRefused { .. } | Self::OptionsTooLarge { .. } => "junie_option_refused",
        }
    }
}
