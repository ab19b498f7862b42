//! The warnings that `failOn` can name.

use std::str::FromStr;

use junie_codes::{Code, Kind};
use serde::Deserialize;

use crate::Error;

/// The code of a warning that a turn can give.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WarningCode(&'static str);

impl WarningCode {
    /// The code as events spell it.
    pub fn as_str(self) -> &'static str {
        self.0
    }
}

/// To name a failure changes nothing, so a script stays valid when a warning becomes one.
fn can_be_named(code: &Code) -> bool {
    code.can_be(Kind::Warning) || code.can_be(Kind::Failure)
}

impl FromStr for WarningCode {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let code = Code::find(text).filter(can_be_named);
        code.map(|code| Self(code.name)).ok_or_else(|| {
            Error::invalid("no warning has this code; give one such as junie_empty_result or junie_tool_denied")
        })
    }
}

impl<'de> Deserialize<'de> for WarningCode {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?
            .parse()
            .map_err(serde::de::Error::custom)
    }
}

impl schemars::JsonSchema for WarningCode {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "WarningCode".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        let warnings = junie_codes::ALL.iter().filter(|code| can_be_named(code));
        let mut names: Vec<&str> = warnings.map(|code| code.name).collect();
        names.sort_unstable();
        schemars::json_schema!({ "type": "string", "enum": names })
    }
}
