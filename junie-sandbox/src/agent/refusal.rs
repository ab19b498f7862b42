//! Why a turn cannot have its sandbox, in the user's terms.

use crate::Error;

/// A turn must not run. The message names the settings that would let it.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Refusal {
    /// A setting is wrong.
    #[error("{0}")]
    Config(String),
    /// One setting needs a sandbox, and another turns it off.
    #[error("{0}")]
    Conflict(String),
    /// The system or the layout defeats the sandbox.
    #[error("the sandbox cannot be enforced: {0}. To run without one, set {off}", off = Self::OFF)]
    Unavailable(String),
}

impl Refusal {
    /// How the messages name the way to do without a sandbox.
    pub const OFF: &str = "`sandbox.mode: off`";

    /// The stable code to branch on.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Config(_) => junie_codes::CONFIG_INVALID,
            Self::Conflict(_) | Self::Unavailable(_) => junie_codes::SANDBOX_UNAVAILABLE,
        }
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        let advice = match error {
            Error::HiddenInWritable { .. } => {
                "; move it, open a narrower folder, or name it in `sandbox.read` to leave it readable"
            }
            _ => "",
        };
        Self::Unavailable(format!("{error}{advice}"))
    }
}
