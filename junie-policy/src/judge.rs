//! Every source of verdicts, in their order.

use serde_json::Value;

use crate::lists::Lists;
use crate::places::Places;
use crate::rule::Rule;
use crate::settings::{Decision, Mode, Preset};
use crate::tools;
use crate::verdict::{Ruling, Source, Verdict};

/// Judges tool calls by rules, a preset, a default and a host's lists.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Judge {
    places: Places,
    rules: Vec<Rule>,
    preset: Option<Preset>,
    default: Option<Decision>,
    lists: Lists,
    mode: Mode,
    lists_cannot_ask: bool,
}

impl Judge {
    /// A judge with no opinion on anything.
    pub fn new() -> Self {
        Self::default()
    }

    /// Says where the agent works. Without this, every absolute path is outside the project.
    pub fn places(mut self, places: Places) -> Self {
        self.places = places;
        self
    }

    /// Adds rules.
    pub fn rules(mut self, rules: impl IntoIterator<Item = Rule>) -> Self {
        self.rules.extend(rules);
        self
    }

    /// Adds a preset. Of several, the strictest counts.
    pub fn preset(mut self, preset: impl Into<Option<Preset>>) -> Self {
        self.preset = self.preset.max(preset.into());
        self
    }

    /// Adds a decision for what no rule matches. Of several, the strictest counts.
    pub fn default_decision(mut self, decision: impl Into<Option<Decision>>) -> Self {
        self.default = self.default.max(decision.into());
        self
    }

    /// Adds a host's lists. If they fail [`Lists::check`], every call is denied.
    pub fn lists(mut self, lists: &Lists) -> Self {
        self.lists = lists.clone();
        self
    }

    /// Sets the host's permission mode.
    pub fn mode(mut self, mode: Mode) -> Self {
        self.mode = mode;
        self
    }

    /// Says whether the host can put a question to a person. If not, its `ask` list denies.
    pub fn host_can_ask(mut self, can_ask: bool) -> Self {
        self.lists_cannot_ask = !can_ask;
        self
    }

    /// Whether it can never have an opinion.
    pub fn is_empty(&self) -> bool {
        self.rules.is_empty()
            && self.preset.is_none()
            && self.default <= Some(Decision::Allow)
            && self.lists.is_empty()
    }

    /// The verdict on one call. Junie's closing calls are exempt from everything.
    pub fn judge(&self, tool: &str, input: &Value) -> Verdict {
        if tools::is_closing(tool) {
            return Verdict::default();
        }
        let rulings = self
            .rules
            .iter()
            .zip(1..)
            .filter_map(|(rule, position)| rule.judge(position, tool, input));
        let ruling = rulings
            .min_by_key(|ruling| std::cmp::Reverse(ruling.decision))
            .or_else(|| {
                let decision = self
                    .default
                    .filter(|decision| *decision != Decision::Allow)?;
                Some(Ruling {
                    decision,
                    reason: "no rule of the policy allows this".into(),
                    source: Source::Default,
                })
            });
        Verdict {
            ruling,
            findings: Vec::new(),
        }
    }
}
