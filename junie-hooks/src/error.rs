/// Why the gate cannot be set up, cannot read what it was given, or does not accept a turn's work.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There is no program to be the relay.
    #[error("the policy gate has no relay: {0}")]
    Relay(&'static str),
    /// The socket or pipe could not be made.
    #[error("the policy gate cannot listen: {0}; check that the temporary folder is writable")]
    Endpoint(#[source] std::io::Error),
    /// Junie's payload is not what its event calls for.
    #[error("Junie's hook payload is malformed; check that this Junie build is supported")]
    PayloadInvalid,
    /// A handler's answer is not a normalized output.
    #[error(
        "the answer is not a hook output; print one JSON object, such as {{}} or {{\"decision\": \"deny\"}}"
    )]
    OutputInvalid,
    /// The program of `policy.command` is missing or not executable.
    #[error(
        "the program `{program}` of `policy.command` is missing or not executable; give a name on PATH or a path from the project, and each argument as a list item of its own"
    )]
    #[non_exhaustive]
    CommandNotFound {
        /// The program, up to its first space.
        program: String,
    },
    /// An entry of the host's lists cannot be enforced.
    #[error("{0}")]
    Lists(#[source] junie_policy::Error),
    /// The output schema is no JSON Schema, or refers to another document.
    #[error(
        "the output schema cannot be used{place}: {source}; give one valid JSON Schema that refers to no other document"
    )]
    #[non_exhaustive]
    SchemaInvalid {
        /// Where in the schema, as ` at /a/b`, or empty.
        place: String,
        /// What the validator said.
        source: Box<dyn std::error::Error + Send + Sync>,
    },
    /// Junie's answer holds no JSON that fits the output schema.
    #[error("Junie's answer does not fit the output schema: {reasons}")]
    #[non_exhaustive]
    AnswerInvalid {
        /// What is wrong with the likeliest JSON in it.
        reasons: String,
    },
    /// The command that verifies the work did not pass.
    #[error("the verify command {report}")]
    #[non_exhaustive]
    VerifyFailed {
        /// How it ended, and the end of its output, without keys.
        report: String,
        /// Why it did not start, if it did not.
        source: Option<junie_process::Error>,
    },
}

impl Error {
    /// The stable code to branch on.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Relay(_) | Self::Endpoint(_) => junie_codes::GATE_UNAVAILABLE,
            Self::PayloadInvalid => junie_codes::HOOK_PAYLOAD_INVALID,
            Self::OutputInvalid => junie_codes::HOOK_OUTPUT_INVALID,
            Self::CommandNotFound { .. } | Self::Lists(_) => junie_codes::POLICY_INVALID,
            Self::SchemaInvalid { .. } => junie_codes::OUTPUT_SCHEMA_INVALID,
            Self::AnswerInvalid { .. } => junie_codes::OUTPUT_INVALID,
            Self::VerifyFailed { .. } => junie_codes::VERIFY_FAILED,
        }
    }
}
