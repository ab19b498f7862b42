//! A flag whose value is one of a list of words.

use std::ffi::OsStr;
use std::fmt::Display;

use clap::builder::{PossibleValue, StringValueParser, TypedValueParser};

/// Lists words in help and completions but takes any, so that a refusal has its own code.
#[derive(Clone)]
pub(super) struct Words(Vec<String>);

impl Words {
    pub(super) fn of(words: &[impl Display]) -> Self {
        Self(words.iter().map(ToString::to_string).collect())
    }
}

impl TypedValueParser for Words {
    type Value = String;

    fn parse_ref(
        &self,
        command: &clap::Command,
        arg: Option<&clap::Arg>,
        value: &OsStr,
    ) -> Result<String, clap::Error> {
        StringValueParser::new().parse_ref(command, arg, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(self.0.iter().map(PossibleValue::new)))
    }
}
