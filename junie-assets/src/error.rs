use std::path::PathBuf;

use junie_document::{DocumentError, TextError};
use junie_env::files::FileError;

/// Why an asset could not be read or staged.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A file of the session could not be written.
    #[error(transparent)]
    Io(#[from] FileError),
    /// One of a project's own files could not be read.
    #[error("the file {0}")]
    Unreadable(#[from] TextError),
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
    /// The attachment of this name is over its size limit.
    #[error(
        "the attachment `{0}` is over {limit} MiB; put it in the project, and name its path in the message",
        limit = crate::Attachment::MAX_BYTES >> 20
    )]
    AttachmentTooLarge(String),
    /// One of a project's own files is wrong.
    #[error("{}: {cause}", path.display())]
    InFile {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        #[source]
        cause: Box<Error>,
    },
    /// The scrubber gave up on `configContent`.
    #[error("`configContent` is too complex to check for secrets; simplify it")]
    ConfigTooComplex,
}

impl Error {
    /// The stable code to branch on.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Io(error) => error.code(),
            Self::Unreadable(error) => error.code(),
            Self::McpInvalid(_) | Self::McpUnparsed(_) => junie_codes::MCP_CONFIG_INVALID,
            Self::ModelProfileUnparsed(_) | Self::ModelProfileInvalid(_) => {
                junie_codes::MODEL_PROFILE_INVALID
            }
            Self::ModelProfileMissing(_) => junie_codes::MODEL_INVALID,
            Self::AttachmentTooLarge(_) => junie_codes::ATTACHMENT_TOO_LARGE,
            Self::InFile { cause, .. } => cause.code(),
            Self::ConfigTooComplex => junie_codes::CONFIG_INVALID,
        }
    }
}

fn other_profiles(names: &[String]) -> String {
    match names {
        [] => String::new(),
        _ => format!(" (there is only custom:{})", names.join(", custom:")),
    }
}
