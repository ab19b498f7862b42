//! The `policy` section of a config.

use std::fmt;

use junie_policy::{Decision, Judge, Preset, Rule};
use serde::{Deserialize, Deserializer};

use crate::policy::unknown_keys;

const KEYS: [&str; 5] = ["preset", "default", "rules", "command", "onAsk"];

/// The `policy` section of the config. An unknown key in it is an error.
#[derive(Clone, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "schema", schemars(deny_unknown_fields))]
#[serde(default, rename_all = "camelCase")]
pub struct PolicyConfig {
    /// A ready-made policy; in a session, `guarded` by default. A rule beats it for the command that the rule matches.
    #[cfg_attr(feature = "schema", schemars(skip_serializing_if = "Option::is_none"))]
    pub preset: Option<Preset>,
    /// What happens to a call that no rule matches; `allow` by default. A stricter preset still applies.
    #[cfg_attr(feature = "schema", schemars(skip_serializing_if = "Option::is_none"))]
    pub default: Option<Decision>,
    /// Rules that allow, ask about or deny tool calls. Of those that match, the strictest wins.
    pub rules: Vec<Rule>,
    /// Your own program that judges tool calls, with its arguments. It gets JSON on stdin and answers on stdout.
    pub command: Vec<String>,
    /// What happens when the policy wants to ask. By default a person is asked, and with nobody there the call is denied.
    #[cfg_attr(feature = "schema", schemars(skip_serializing_if = "Option::is_none"))]
    pub on_ask: Option<OnAsk>,
    /// The commands of later layers.
    #[serde(skip)]
    later_commands: Vec<Vec<String>>,
    #[serde(flatten, deserialize_with = "no_other_keys")]
    #[cfg_attr(feature = "schema", schemars(skip))]
    _other_keys: (),
}

junie_words::words! {
    /// What the verdict `ask` becomes. Later ones are stricter.
    #[derive(PartialOrd, Ord)]
    #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
    OnAsk, "`onAsk`", junie_codes::CONFIG_INVALID {
        /// A person is asked. With nobody there, Junie is told `ask`, and may run the tool.
        Pass = "pass",
        /// A person is asked. With nobody there, the call is denied.
        Ask = "ask",
        /// Nobody is asked, and the call is denied.
        Deny = "deny",
    }
}

impl PolicyConfig {
    /// Lays a later config's policy over this one, and drops no guard of either.
    ///
    /// Rules add up, every command runs, and the stricter preset, default and `onAsk` count.
    pub fn add_layer(&mut self, later: Self) {
        self.preset = self.preset.max(later.preset);
        self.default = self.default.max(later.default);
        self.rules.extend(later.rules);
        self.on_ask = self.on_ask.max(later.on_ask);
        for command in [later.command].into_iter().chain(later.later_commands) {
            if self.command.is_empty() {
                self.command = command;
            } else if !self.commands().any(|known| known == command) {
                self.later_commands.push(command);
            }
        }
    }

    /// The judge of its rules, preset and default.
    pub fn judge(&self) -> Judge {
        Judge::new()
            .rules(self.rules.iter().cloned())
            .preset(self.preset)
            .default_decision(self.default)
    }

    pub(crate) fn commands(&self) -> impl Iterator<Item = &[String]> {
        [&self.command]
            .into_iter()
            .chain(&self.later_commands)
            .map(Vec::as_slice)
            .filter(|words| !words.is_empty())
    }
}

fn no_other_keys<'de, D: Deserializer<'de>>(rest: D) -> Result<(), D::Error> {
    match unknown_keys::leftovers(rest)?.first() {
        Some(key) => Err(unknown_keys::refusal(key, &KEYS)),
        None => Ok(()),
    }
}

// It leaves out the command, whose arguments may hold tokens.
impl fmt::Debug for PolicyConfig {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("PolicyConfig")
            .field("preset", &self.preset)
            .field("default", &self.default)
            .field("rules", &self.rules)
            .finish_non_exhaustive()
    }
}
