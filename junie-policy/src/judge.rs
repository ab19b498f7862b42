//! Every source of verdicts, in their order.

use std::collections::HashSet;

use junie_shell::{Action, Match, UNKNOWN};
use serde_json::Value;

use crate::error::Error;
use crate::lists::{Entries, Lists};
use crate::places::Places;
use crate::rule::{Candidate, Rule};
use crate::settings::{Decision, Mode, Preset};
use crate::tools;
use crate::verdict::{Finding, Ruling, Source, Verdict};
use crate::{call, presets};

/// Judges tool calls by rules, a preset, a default and a host's lists.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Judge {
    places: Places,
    rules: Vec<Rule>,
    preset: Option<Preset>,
    default: Option<Decision>,
    lists: Entries,
    /// Why the lists cannot be enforced.
    fault: Option<Error>,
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
        self.fault = self.fault.or(self.lists.add(lists).err());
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
            && !self.lists.can_object()
            && self.fault.is_none()
    }

    /// The verdict on one call. Junie's closing calls are exempt from everything.
    ///
    /// Give it the real input: a command whose keys were masked may read differently.
    pub fn judge(&self, tool: &str, input: &Value) -> Verdict {
        if tools::is_closing(tool) || self.is_empty() {
            return Verdict::default();
        }
        if let Some(fault) = &self.fault {
            let ruling = Ruling {
                decision: Decision::Deny,
                reason: fault.to_string(),
                source: Source::Default,
            };
            return Verdict {
                ruling: Some(ruling),
                findings: Vec::new(),
            };
        }
        let rules: Vec<Candidate<'_>> = self
            .rules
            .iter()
            .zip(1..)
            .filter_map(|(rule, position)| rule.candidate(position, tool, input))
            .collect();
        let actions = call::actions(tool, input, &self.places);
        // A line with nothing but wrappers and variables answers to the default after all.
        let is_all_auxiliary = actions.iter().all(|action| action.is_auxiliary);
        let mut findings: Vec<Finding> = actions
            .iter()
            .map(|action| Finding {
                text: action.text.replace(UNKNOWN, "…"),
                ruling: self.on_action(
                    tool,
                    action,
                    &rules,
                    is_all_auxiliary || !action.is_auxiliary,
                ),
            })
            .collect();
        // A loop repeats its commands.
        let mut seen = HashSet::new();
        findings.retain(|finding| seen.insert(finding.clone()));
        let on_call = rules.iter().filter_map(Candidate::on_call);
        let ruling = Ruling::strictest(
            on_call.chain(findings.iter().filter_map(|finding| finding.ruling.clone())),
        );
        Verdict { ruling, findings }
    }

    fn on_action(
        &self,
        tool: &str,
        action: &Action,
        rules: &[Candidate<'_>],
        needs_a_rule: bool,
    ) -> Option<Ruling> {
        let matched: Vec<_> = rules
            .iter()
            .filter_map(|rule| rule.on_action(action, &self.places))
            .collect();
        let is_settled = matched.iter().any(|(_, caught)| *caught == Match::Yes);
        let mut rulings: Vec<Ruling> = matched.into_iter().map(|(ruling, _)| ruling).collect();
        if !is_settled {
            rulings.extend(self.preset_ruling(tool, action));
            rulings.extend(self.default_ruling().filter(|_| needs_a_rule));
        }
        rulings.extend(self.list_ruling(tool, action));
        Ruling::strictest(rulings)
    }

    fn preset_ruling(&self, tool: &str, action: &Action) -> Option<Ruling> {
        let ruling = presets::judge(self.preset?, action, &self.places)?;
        let answer = (ruling.decision == Decision::Ask)
            .then(|| self.lists.answer(tool, action, &self.places));
        answer.flatten().or(Some(ruling))
    }

    fn default_ruling(&self) -> Option<Ruling> {
        let decision = self
            .default
            .filter(|decision| *decision != Decision::Allow)?;
        let reason = "no rule of the policy allows this; use what the rules allow, or ask a person to add one".to_owned();
        Some(Ruling {
            decision,
            reason,
            source: Source::Default,
        })
    }

    fn list_ruling(&self, tool: &str, action: &Action) -> Option<Ruling> {
        let asks = match self.mode {
            Mode::Default => true,
            Mode::AcceptEdits => !tools::writes_files(tool),
            Mode::DontAsk | Mode::BypassPermissions => false,
        };
        let mut ruling = self.lists.objection(tool, action, &self.places, asks)?;
        if self.lists_cannot_ask && ruling.decision == Decision::Ask {
            ruling.decision = Decision::Deny;
            ruling.reason.push_str(", and nobody can be asked");
        }
        Some(ruling)
    }
}
