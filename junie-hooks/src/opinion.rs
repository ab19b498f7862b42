//! Where the verdicts on one tool call stand, and who is behind a question.

use std::collections::BTreeSet;

use junie_policy::{Source, Verdict};

use crate::approval::QuestionSource;
use crate::output::{Decision, HookOutput};

/// The strictest opinion so far on a tool call.
#[derive(Default)]
pub(crate) struct Opinion {
    pub(crate) output: HookOutput,
    /// Who asks, if the decision is `ask`.
    pub(crate) source: Option<QuestionSource>,
    /// The entries of the host's list that ask, if nothing else does.
    pub(crate) entries: Vec<String>,
}

impl Opinion {
    pub(crate) fn of(verdict: &Verdict) -> Self {
        let Some(ruling) = &verdict.ruling else {
            return Self::default();
        };
        let decision = match ruling.decision {
            junie_policy::Decision::Allow => Decision::Allow,
            junie_policy::Decision::Ask => Decision::Ask,
            junie_policy::Decision::Deny => Decision::Deny,
        };
        let source = match ruling.source {
            Source::List { .. } => QuestionSource::HostList,
            Source::Preset { .. } => QuestionSource::Preset,
            Source::Default => QuestionSource::Default,
            _ => QuestionSource::Rule,
        };
        let of_parts = verdict
            .findings
            .iter()
            .filter_map(|part| part.ruling.as_ref());
        let entries: Option<BTreeSet<String>> = of_parts
            .chain([ruling])
            .filter(|ruling| ruling.decision == junie_policy::Decision::Ask)
            .map(|ruling| match &ruling.source {
                Source::List { entry, .. } => Some(entry.clone()),
                _ => None,
            })
            .collect();
        Self {
            output: HookOutput::decide(decision, &ruling.reason),
            source: Some(source),
            entries: entries.into_iter().flatten().collect(),
        }
    }

    /// A plugin's question replaces the list's, which an answer for the whole entry would settle.
    pub(crate) fn and(self, answer: HookOutput, source: QuestionSource) -> Self {
        let is_first_to_ask = !self.asks() || self.source == Some(QuestionSource::HostList);
        if answer.decision == Some(Decision::Ask) && is_first_to_ask {
            return Self {
                output: answer,
                source: Some(source),
                entries: Vec::new(),
            };
        }
        Self {
            output: self.output.stricter(answer),
            ..self
        }
    }

    pub(crate) fn asks(&self) -> bool {
        self.output.tool_decision() == Some(Decision::Ask)
    }

    pub(crate) fn denies(&self) -> bool {
        self.output.tool_decision() == Some(Decision::Deny)
    }

    pub(crate) fn reason(&self) -> &str {
        self.output
            .reason
            .as_deref()
            .unwrap_or("the policy asks about this call")
    }
}
