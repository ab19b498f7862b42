/// Input that cannot be scrubbed. The message never quotes it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The input is not one JSON value.
    #[error(
        "the input is not valid JSON at line {line}, column {column}; correct it, or scrub it as text"
    )]
    JsonInvalid {
        /// Counted from 1.
        line: usize,
        /// Counted from 1.
        column: usize,
    },
    /// The input is JSON, but no task cache.
    #[error("a task cache must be a JSON object; pass a `base.json`, or scrub this as plain JSON")]
    NotATaskCache,
}

impl Error {
    /// The stable code to branch on.
    pub fn code(&self) -> &'static str {
        match self {
            Self::JsonInvalid { .. } => junie_codes::SCRUB_INVALID_JSON,
            Self::NotATaskCache => junie_codes::SCRUB_INVALID_TASK_CACHE,
        }
    }

    pub(crate) fn from_json(error: serde_json::Error) -> Self {
        Self::JsonInvalid {
            line: error.line(),
            column: error.column(),
        }
    }
}
