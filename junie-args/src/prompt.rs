//! The task that Junie is given.

use std::fmt;
use std::sync::Arc;

use junie_protocol::Mode;

use crate::Error;

const BYTE_ORDER_MARK: char = '\u{feff}';

/// A task that is neither blank nor too large. Junie gets it unchanged. Cloning is cheap.
#[derive(Clone, PartialEq, Eq)]
pub struct Prompt(Arc<String>);

impl Prompt {
    /// The largest prompt: 8 MiB.
    pub const MAX_BYTES: usize = 8 * 1024 * 1024;

    /// The largest prompt in direct mode: 32 KiB. Junie's launcher crashes at about twice that.
    pub const MAX_DIRECT_BYTES: usize = 32 * 1024;

    /// Refuses text that is blank or over [`Self::MAX_BYTES`].
    pub fn new(text: impl Into<String>) -> Result<Self, Error> {
        let text = text.into();
        if text.len() > Self::MAX_BYTES {
            return Err(Error::PromptTooLarge { bytes: text.len() });
        }
        if text
            .chars()
            .all(|c| c.is_whitespace() || c == BYTE_ORDER_MARK)
        {
            return Err(Error::EmptyPrompt);
        }
        Ok(Self(Arc::new(text)))
    }

    /// The text as it was given.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Whether `mode` can carry this prompt.
    ///
    /// [`Invocation::build`](crate::Invocation::build) checks the same; call this to refuse
    /// before anything is staged.
    pub fn check(&self, mode: Mode) -> Result<(), Error> {
        if mode != Mode::Direct {
            return Ok(());
        }
        let bytes = self.0.len();
        if bytes > Self::MAX_DIRECT_BYTES {
            return Err(Error::DirectPromptTooLarge { bytes });
        }
        if self.0.contains('\0') {
            return Err(Error::DirectPromptHoldsNul);
        }
        Ok(())
    }
}

impl fmt::Debug for Prompt {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Prompt({} bytes)", self.0.len())
    }
}
