//! What can be wrong with a policy.

/// A policy that cannot be understood.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// An entry of the host's `ask` or `deny` list that cannot be enforced.
    #[error("the entry `{entry}` of the host's `{list}` list cannot be enforced: {advice}")]
    EntryNotUnderstood {
        /// `ask` or `deny`.
        list: &'static str,
        /// The entry, as it was written.
        entry: String,
        /// How to write it instead.
        advice: &'static str,
    },
}
