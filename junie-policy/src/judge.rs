//! Every source of verdicts, in their order.

use std::collections::HashSet;
use std::fmt;
use std::sync::Arc;

use junie_shell::{Action, Location, Match, ShellFolders, UNKNOWN};
use serde_json::Value;

use crate::call::{self, Call};
use crate::error::Error;
use crate::lists::{Entries, Lists};
use crate::own_work::{Inspector, OwnWork};
use crate::places::Places;
use crate::rule::{Candidate, Rule};
use crate::settings::{Decision, Mode, Preset};
use crate::verdict::{Finding, Ruling, Source, Verdict};
use crate::{blocked, presets, remedy, tools};

const OWN_WORK: &str = "this only discards what was made in this turn";
const NO_RULE: &str =
    "no rule of the policy allows this; use what the rules allow, or ask a person to add one";
const NO_QUESTIONS: &str = "; this needs approval, and the permission mode is `dontAsk`";
const STILL_ELSEWHERE: &str = ". The shell may still be in the folder of an earlier `cd`; if you mean the project, start the line with `cd` and its full path";

/// Judges tool calls by rules, a preset, a default and a host's lists.
#[derive(Clone, Default)]
#[must_use]
pub struct Judge {
    places: Places,
    rules: Vec<Rule>,
    preset: Option<Preset>,
    is_guarded_by_default: bool,
    default: Option<Decision>,
    lists: Entries,
    /// Why the lists cannot be enforced.
    fault: Option<Error>,
    mode: Mode,
    own_work: Option<Arc<dyn OwnWork>>,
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

    /// Where no preset is named, the [mode's default](Mode::default_preset) applies.
    pub fn guarded_by_default(mut self) -> Self {
        self.is_guarded_by_default = true;
        self
    }

    /// The preset that it judges by.
    pub fn preset_in_force(&self) -> Preset {
        let default = self
            .is_guarded_by_default
            .then(|| self.mode.default_preset());
        self.preset.or(default).unwrap_or(Preset::None)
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

    /// Gives it the facts with which `guarded` lets the agent discard its own work.
    pub fn own_work(mut self, facts: Option<Arc<dyn OwnWork>>) -> Self {
        self.own_work = facts;
        self
    }

    /// Whether it can never have an opinion.
    pub fn is_empty(&self) -> bool {
        self.rules.is_empty()
            && self.preset_in_force() == Preset::None
            && self.default <= Some(Decision::Allow)
            && !self.lists.can_object()
            && self.fault.is_none()
    }

    /// The verdict on one call. Junie's closing calls are exempt from everything.
    ///
    /// Give it the real input: a command whose keys were masked may read differently.
    pub fn judge(&self, tool: &str, input: &Value) -> Verdict {
        self.judge_in(&ShellFolders::default(), tool, input)
    }

    /// The same, for a shell that is in the project or in one of these folders.
    pub fn judge_in(&self, folders: &ShellFolders, tool: &str, input: &Value) -> Verdict {
        if tools::is_closing(tool) || self.is_empty() {
            return Verdict::default();
        }
        if let Some(fault) = &self.fault {
            return Ruling::new(Decision::Deny, fault.to_string(), Source::Default).into();
        }
        let project = &self.places.project;
        let others = folders
            .locations()
            .filter(|folder| folder.text() != project.text());
        let starts: Vec<Location> = [project].into_iter().chain(others).cloned().collect();
        let has_moved = starts.len() > 1;
        let mut verdict = self.on_call(tool, input, starts);
        if let Some(ruling) = &mut verdict.ruling
            && has_moved
            && ruling.decision > Decision::Allow
            && self.on_call(tool, input, Vec::new()).decision() <= Some(Decision::Allow)
        {
            ruling.reason.push_str(STILL_ELSEWHERE);
        }
        verdict
    }

    /// Notes where a call that runs may leave the shell.
    pub fn follow(&self, folders: &mut ShellFolders, tool: &str, input: &Value) {
        if let Some((dialect, line)) = call::dialect(tool).zip(input["command"].as_str()) {
            folders.follow(self.places.shell(Vec::new()), line, dialect);
        }
    }

    fn on_call(&self, tool: &str, input: &Value, starts: Vec<Location>) -> Verdict {
        let call = Call::new(tool, input, &self.places, &self.places.shell(starts));
        let rules: Vec<Candidate<'_>> = (self.rules.iter().zip(1..))
            .filter_map(|(rule, position)| rule.candidate(position, tool, input))
            .collect();
        // A line with nothing but wrappers and variables answers to the default after all.
        let is_all_auxiliary = call.actions.iter().all(|action| action.is_auxiliary);
        let mut inspector =
            (self.own_work.as_deref()).map(|facts| Inspector::new(facts, &self.places));
        let mut verdict = Verdict::default();
        for (number, action) in call.actions.iter().enumerate() {
            let is_own_work = || {
                let inspector = inspector.as_mut();
                let own = inspector.and_then(|it| it.own_discards(action, &call.actions[..number]));
                own.map(|discards| verdict.discards.extend(discards))
                    .is_some()
            };
            let needs_a_rule = is_all_auxiliary || !action.is_auxiliary;
            let ruling = self.on_action(&call, action, &rules, needs_a_rule, is_own_work);
            let is_asked = ruling
                .as_ref()
                .is_some_and(|it| it.decision == Decision::Ask);
            verdict.findings.push(Finding {
                text: action.text.replace(UNKNOWN, "…"),
                kind: is_asked.then(|| self.kind_of(action)).flatten(),
                ruling,
            });
        }
        // A loop repeats its commands.
        let mut seen = HashSet::new();
        verdict
            .findings
            .retain(|finding| seen.insert(finding.clone()));
        let on_parts = verdict
            .findings
            .iter()
            .filter_map(|finding| finding.ruling.clone());
        verdict.ruling =
            Ruling::strictest(rules.iter().filter_map(Candidate::on_call).chain(on_parts));
        remedy::cover_each_part(&mut verdict);
        verdict
    }

    fn on_action(
        &self,
        call: &Call<'_>,
        action: &Action,
        rules: &[Candidate<'_>],
        needs_a_rule: bool,
        is_own_work: impl FnOnce() -> bool,
    ) -> Option<Ruling> {
        let matched: Vec<_> = rules
            .iter()
            .filter_map(|rule| rule.on_action(action, &self.places))
            .collect();
        let is_settled = matched.iter().any(|(_, caught)| *caught == Match::Yes);
        let mut rulings: Vec<Ruling> = matched.into_iter().map(|(ruling, _)| ruling).collect();
        if !is_settled {
            rulings.extend(self.preset_ruling(call, action, is_own_work));
            rulings.extend(self.default_ruling(action).filter(|_| needs_a_rule));
        }
        rulings.extend(self.list_ruling(call, action));
        let ruling = Ruling::strictest(rulings)?;
        let denial = (ruling.decision == Decision::Ask).then(|| blocked::denial(call, action));
        denial.flatten().or(Some(ruling))
    }

    fn preset_ruling(
        &self,
        call: &Call<'_>,
        action: &Action,
        is_own_work: impl FnOnce() -> bool,
    ) -> Option<Ruling> {
        let mut ruling = presets::judge(self.preset_in_force(), action, &self.places)?;
        if ruling.decision != Decision::Ask {
            return Some(ruling);
        }
        let own =
            || is_own_work().then(|| Ruling::new(Decision::Allow, OWN_WORK, ruling.source.clone()));
        if let Some(settled) = self.lists.answer(call, action).or_else(own) {
            return Some(settled);
        }
        if self.preset.is_none() && self.mode == Mode::DontAsk {
            ruling.decision = Decision::Deny;
            ruling.reason.push_str(NO_QUESTIONS);
        }
        Some(ruling)
    }

    fn default_ruling(&self, action: &Action) -> Option<Ruling> {
        let decision = self
            .default
            .filter(|decision| *decision != Decision::Allow)?;
        let mut ruling = Ruling::new(decision, NO_RULE, Source::Default);
        ruling.remedy = remedy::of_action(action, None, &self.places).or(ruling.remedy);
        Some(ruling)
    }

    fn list_ruling(&self, call: &Call<'_>, action: &Action) -> Option<Ruling> {
        let asks = match self.mode {
            Mode::Default => true,
            Mode::AcceptEdits => !tools::writes_files(call.tool),
            Mode::DontAsk | Mode::BypassPermissions => false,
        };
        self.lists.objection(call, action, asks)
    }

    /// There is none if the danger lies in files, in variables or in what cannot be read.
    fn kind_of(&self, action: &Action) -> Option<String> {
        let is_plain = !action.extras.has_variables
            && action.unreadable.is_none()
            && presets::file_risks(action, &self.places).next().is_none();
        action.command.as_ref().filter(|_| is_plain)?.general_form()
    }
}

impl fmt::Debug for Judge {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Judge")
            .field("preset", &self.preset)
            .field("default", &self.default)
            .field("rules", &self.rules)
            .finish_non_exhaustive()
    }
}
