/// Why the gate cannot be set up, or cannot read what it was given.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There is no program to be the relay.
    #[error("the policy gate has no relay: {0}")]
    Relay(&'static str),
    /// The socket or pipe could not be made.
    #[error("the policy gate cannot listen: {0}; check that the temporary folder is writable")]
    Endpoint(std::io::Error),
    /// Junie's payload is not what its event calls for.
    #[error("Junie's hook payload is malformed; check that this Junie build is supported")]
    PayloadInvalid,
    /// A handler's answer is not a normalized output.
    #[error("the answer is not a hook output; print one JSON object, such as {{}}")]
    OutputInvalid,
}

impl Error {
    /// The stable code to branch on.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Relay(_) | Self::Endpoint(_) => "junie_gate_unavailable",
            Self::PayloadInvalid => "junie_hook_payload_invalid",
            Self::OutputInvalid => "junie_hook_output_invalid",
        }
    }
}
