/// Why the gate cannot be set up, or cannot read what it was given.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// There is no program to be the relay.
    #[error("the program that Junie runs as its hook is not available: {0}")]
    Relay(&'static str),
    /// The socket or pipe could not be made.
    #[error(
        "the adapter cannot listen for Junie's hooks: {0}; check that the state folder or the temporary folder is writable"
    )]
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
    CommandNotFound {
        /// The program, up to its first space.
        program: String,
    },
    /// A sandboxed Junie could have written the program or the script of `policy.command`.
    #[error("`policy.command`: {0}; move it out of that folder")]
    CommandUntrusted(#[source] junie_trust::Error),
    /// An entry of the host's lists cannot be enforced.
    #[error("{0}")]
    Lists(#[source] junie_policy::Error),
}

impl Error {
    /// The stable code to branch on.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Relay(_) | Self::Endpoint(_) => junie_codes::GATE_UNAVAILABLE,
            Self::PayloadInvalid => junie_codes::HOOK_PAYLOAD_INVALID,
            Self::OutputInvalid => junie_codes::HOOK_OUTPUT_INVALID,
            Self::CommandNotFound { .. } | Self::CommandUntrusted(_) | Self::Lists(_) => {
                junie_codes::POLICY_INVALID
            }
        }
    }
}
