//! A host's permission lists.

use junie_shell::{Action, Match};
use serde::Deserialize;

use crate::call::Call;
use crate::entry::Entry;
use crate::error::Error;
use crate::settings::Decision;
use crate::verdict::Ruling;

/// A host's permission lists. An entry is a tool's key, such as `Bash`, an MCP server, or a key
/// with a scope, such as `Bash(docker:*)`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Lists {
    /// A scoped entry here answers a preset's question. It lifts no denial.
    pub allow: Vec<String>,
    /// A person is asked before these.
    pub ask: Vec<String>,
    /// These never run.
    pub deny: Vec<String>,
}

impl Lists {
    /// Whether the lists can object to nothing, as when they only allow.
    pub fn is_empty(&self) -> bool {
        self.ask.is_empty() && self.deny.is_empty()
    }

    /// Checks the entries, and returns those of `allow` that are not understood and so have no effect.
    ///
    /// # Errors
    ///
    /// [`Error::EntryNotUnderstood`] for the first such entry of `deny` or `ask`.
    pub fn check(&self) -> Result<Vec<&str>, Error> {
        Entries::default().add(self)?;
        let allowed = self.allow.iter().map(String::as_str);
        Ok(allowed
            .filter(|entry| Entry::parse(entry).is_err())
            .collect())
    }
}

/// The entries of any number of lists, each with its list's decision.
#[derive(Clone, Default)]
pub(crate) struct Entries(Vec<(Decision, Entry)>);

impl Entries {
    pub(crate) fn add(&mut self, lists: &Lists) -> Result<(), Error> {
        for (decision, texts) in [(Decision::Deny, &lists.deny), (Decision::Ask, &lists.ask)] {
            for text in texts {
                let refusal = |advice| Error::EntryNotUnderstood {
                    list: decision.as_str(),
                    entry: text.clone(),
                    advice,
                };
                self.0
                    .push((decision, Entry::parse(text).map_err(refusal)?));
            }
        }
        let allowed = lists
            .allow
            .iter()
            .filter_map(|text| Entry::parse(text).ok());
        self.0.extend(allowed.map(|entry| (Decision::Allow, entry)));
        // Of a bare and a scoped entry that both match, the scoped one is reported.
        self.0.sort_by_key(|(_, entry)| !entry.is_scoped());
        Ok(())
    }

    pub(crate) fn can_object(&self) -> bool {
        self.0
            .iter()
            .any(|(decision, _)| *decision != Decision::Allow)
    }

    /// What `deny` and `ask` say of an action. Without `asks`, only `deny` counts.
    pub(crate) fn objection(&self, call: &Call<'_>, action: &Action, asks: bool) -> Option<Ruling> {
        let counts =
            |decision: Decision| decision == Decision::Deny || (asks && decision == Decision::Ask);
        let entries = self.0.iter().filter(|(decision, _)| counts(*decision));
        Ruling::strictest(entries.filter_map(
            |(decision, entry)| match entry.catches(call, action) {
                Match::No => None,
                Match::Maybe => Some(Ruling::in_doubt(action, entry.source())),
                Match::Yes => Some(ruling(*decision, entry)),
            },
        ))
    }

    /// The scoped entry of `allow` that answers a preset's question about an action.
    pub(crate) fn answer(&self, call: &Call<'_>, action: &Action) -> Option<Ruling> {
        let mut allowed = self
            .0
            .iter()
            .filter(|(decision, _)| *decision == Decision::Allow);
        allowed
            .find(|(_, entry)| entry.covers(call, action))
            .map(|(decision, entry)| ruling(*decision, entry))
    }
}

fn ruling(decision: Decision, entry: &Entry) -> Ruling {
    let reason = format!("the host's `{decision}` list has `{}`", entry.text);
    Ruling::new(decision, reason, entry.source())
}

impl std::fmt::Debug for Entries {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Entries({})", self.0.len())
    }
}
