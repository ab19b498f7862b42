//! Free text that has been checked for the command line.

use std::fmt;

use crate::Error;

/// What Junie is asked to do.
#[derive(Clone, PartialEq, Eq)]
pub struct Prompt(pub(crate) String);

impl Prompt {
    /// 8 MiB.
    pub const MAX_BYTES: usize = 8_388_608;

    /// Keeps the text exactly.
    ///
    /// # Errors
    ///
    /// If it is blank, or over [`Prompt::MAX_BYTES`].
    pub fn new(text: impl Into<String>) -> Result<Self, Error> {
        let text = text.into();
        if text.len() > Self::MAX_BYTES {
            return Err(Error::PromptTooLarge);
        }
        if text.trim().is_empty() {
            return Err(Error::PromptEmpty);
        }
        Ok(Self(text))
    }
}

impl fmt::Debug for Prompt {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Prompt({} bytes)", self.0.len())
    }
}

/// One of Junie's own model names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Model(String);

impl Model {
    /// `None` for `default` or a blank, which leave the choice to Junie.
    ///
    /// # Errors
    ///
    /// If the name is over 256 bytes, or has a control character.
    pub fn new(name: &str) -> Result<Option<Self>, Error> {
        match name.trim() {
            "" | "default" => Ok(None),
            name if name.len() > 256 || name.contains(char::is_control) => Err(Error::ModelInvalid),
            name => Ok(Some(Self(name.to_owned()))),
        }
    }

    /// The name as Junie gets it.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}
