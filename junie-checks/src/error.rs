//! A check that cannot be set up, and one that did not pass.

/// Why a check cannot be set up.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The output schema is no JSON Schema, or refers to another document.
    #[error(
        "the output schema cannot be used{place}: {source}; give one valid JSON Schema that refers to no other document"
    )]
    SchemaInvalid {
        /// Where in the schema, as ` at /a/b`, or empty.
        place: String,
        /// What the validator said.
        source: Box<dyn std::error::Error + Send + Sync>,
    },
}

impl Error {
    /// The stable code to branch on.
    pub fn code(&self) -> &'static str {
        match self {
            Self::SchemaInvalid { .. } => junie_codes::OUTPUT_SCHEMA_INVALID,
        }
    }
}

/// Why a turn's work does not count.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Failure {
    /// The stable code to branch on.
    pub code: &'static str,
    /// What is wrong, for the user. Its first line makes sense alone.
    pub message: String,
    /// What is wrong and what to do about it, for the agent.
    pub feedback: String,
    /// How often in one turn a failure of this kind may send the agent back.
    pub max_retries: u32,
}
