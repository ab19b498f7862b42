//! The model that Junie is asked to use.

use crate::Error;

/// A model's name, fit for the command line. Whether the model exists is for Junie to say.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Model(String);

impl Model {
    /// The longest name.
    pub const MAX_BYTES: usize = 512;

    /// Gives `None` for `default` or a blank name, which leave the choice to Junie.
    /// Outer whitespace is not part of a name.
    pub fn parse(name: &str) -> Result<Option<Self>, Error> {
        let name = name.trim();
        if name.is_empty() || name.eq_ignore_ascii_case("default") {
            return Ok(None);
        }
        if name.len() > Self::MAX_BYTES || name.contains(char::is_control) {
            return Err(Error::InvalidModel);
        }
        Ok(Some(Self(name.to_owned())))
    }

    /// The name as Junie gets it.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}
