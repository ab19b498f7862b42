//! What can be wrong with a pattern. A line is never an error: it gives an unreadable action.

/// A pattern that cannot be understood. The message does not quote it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The text is not the first words of one plain command.
    #[error("{}", self.advice())]
    NotACommand,
}

impl Error {
    /// What to write instead.
    pub fn advice(self) -> &'static str {
        "write the first words of one command, such as `git push`, with no variables, pipes or redirections"
    }
}
