//! One entry of `policy.rules`.

use regex::{Regex, RegexBuilder};
use serde::{Deserialize, Deserializer, de};
use serde_json::Value;

use crate::settings::Decision;
use crate::verdict::{Ruling, Source};

/// A verdict on the tool calls that match.
#[derive(Clone, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Rule {
    /// A regex for the whole name of the tool, in any case. Without one, every tool.
    #[serde(default, deserialize_with = "whole_name")]
    #[cfg_attr(feature = "schema", schemars(with = "Option<String>", skip_serializing_if = "Option::is_none", !default))]
    tool: Option<Regex>,
    /// A regex to find in any string of the tool's input. Without one, every input.
    #[serde(default, rename = "match", deserialize_with = "anywhere")]
    #[cfg_attr(feature = "schema", schemars(with = "Option<String>", skip_serializing_if = "Option::is_none", !default))]
    input: Option<Regex>,
    /// The verdict.
    decision: Decision,
    /// What Junie and the person watching are told.
    reason: Option<String>,
}

impl Rule {
    /// `position` names a rule that gives no reason.
    pub(crate) fn judge(&self, position: usize, tool: &str, input: &Value) -> Option<Ruling> {
        let applies = self
            .tool
            .as_ref()
            .is_none_or(|pattern| pattern.is_match(tool))
            && self
                .input
                .as_ref()
                .is_none_or(|pattern| is_in_any_string(pattern, input));
        let reason = || {
            self.reason
                .clone()
                .unwrap_or_else(|| format!("rule {position} of the policy"))
        };
        applies.then(|| Ruling {
            decision: self.decision,
            reason: reason(),
            source: Source::Rule { position },
        })
    }
}

// By hand, because a pattern may spell out the secret that it guards.
impl std::fmt::Debug for Rule {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Rule({:?})", self.decision)
    }
}

fn is_in_any_string(pattern: &Regex, value: &Value) -> bool {
    match value {
        Value::String(text) => pattern.is_match(text),
        Value::Array(items) => items.iter().any(|item| is_in_any_string(pattern, item)),
        Value::Object(entries) => entries.values().any(|item| is_in_any_string(pattern, item)),
        _ => false,
    }
}

fn anywhere<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Regex>, D::Error> {
    let pattern = Option::<String>::deserialize(deserializer)?;
    pattern
        .map(|pattern| Regex::new(&pattern).map_err(unquoted))
        .transpose()
}

fn whole_name<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Regex>, D::Error> {
    // Compiled alone first, or `a)(b` would be valid inside the group.
    let anchored = |pattern: Regex| {
        RegexBuilder::new(&format!("^(?:{pattern})$"))
            .case_insensitive(true)
            .build()
    };
    anywhere(deserializer)?
        .map(|pattern| anchored(pattern).map_err(unquoted))
        .transpose()
}

/// The last line names the fault; those before it quote the pattern.
fn unquoted<E: de::Error>(error: regex::Error) -> E {
    let error = error.to_string();
    let fault = error
        .lines()
        .last()
        .unwrap_or_default()
        .trim_start_matches("error: ");
    E::custom(format_args!(
        "this is not a valid regex ({fault}); correct it"
    ))
}
