//! What the judge answers.

use std::cmp::Reverse;

use junie_shell::{Action, Risk};
use serde::Serialize;

use crate::own_work::Discard;
use crate::remedy;
use crate::settings::{Decision, Preset};

/// The verdict on one tool call.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Verdict {
    /// The opinion that decides. Without one, nothing objects to the call and no rule allows it.
    pub ruling: Option<Ruling>,
    /// Each command of a shell line, or each file of a file tool, in order.
    pub findings: Vec<Finding>,
    /// The agent's own work that the call throws away. Save it before the call runs, with
    /// [`OwnWork::save`](crate::OwnWork::save).
    pub discards: Vec<Discard>,
}

impl Verdict {
    /// The decision, if anything has an opinion.
    pub fn decision(&self) -> Option<Decision> {
        self.ruling.as_ref().map(|ruling| ruling.decision)
    }

    /// Takes in an opinion on the whole call, such as a plugin's. The strictest one decides.
    pub fn add(&mut self, ruling: Ruling) {
        self.findings.push(Finding {
            text: String::new(),
            ruling: Some(ruling.clone()),
            kind: None,
        });
        self.ruling = Ruling::strictest(self.ruling.take().into_iter().chain([ruling]));
    }

    /// Each part of the call that is asked about, with its question.
    pub fn questions(&self) -> impl Iterator<Item = (&Finding, &Ruling)> {
        let rulings = self
            .findings
            .iter()
            .filter_map(|finding| Some((finding, finding.ruling.as_ref()?)));
        rulings.filter(|(_, ruling)| ruling.decision == Decision::Ask)
    }
}

impl From<Ruling> for Verdict {
    fn from(ruling: Ruling) -> Self {
        let mut verdict = Self::default();
        verdict.add(ruling);
        verdict
    }
}

/// A decision, with its reason and its source.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Ruling {
    /// What is to happen.
    pub decision: Decision,
    /// Why, for the agent and for the person watching. It quotes nothing of the call.
    pub reason: String,
    /// Who says so.
    pub source: Source,
    /// The flag or the rule with which a person can let such a call run. It may quote the call.
    pub remedy: Option<String>,
}

impl Ruling {
    /// A ruling with the remedy that is usual for its source.
    pub fn new(decision: Decision, reason: impl Into<String>, source: Source) -> Self {
        Self {
            decision,
            reason: reason.into(),
            remedy: remedy::of_source(&source).filter(|_| decision != Decision::Allow),
            source,
        }
    }

    /// The question of a rule or an entry that cannot tell whether it applies.
    pub(crate) fn in_doubt(action: &Action, source: Source) -> Self {
        let reason = action.unreadable.unwrap_or(Risk::Computed).reason();
        Self::new(Decision::Ask, reason, source)
    }

    /// The first of the strictest. A list's question comes last, because a person may answer it
    /// for a whole tool.
    pub(crate) fn strictest(rulings: impl IntoIterator<Item = Self>) -> Option<Self> {
        let rank = |ruling: &Self| {
            (
                Reverse(ruling.decision),
                matches!(ruling.source, Source::List { .. }),
            )
        };
        rulings.into_iter().min_by_key(rank)
    }
}

/// The part of the policy that a ruling comes from.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Source {
    /// One of the rules.
    Rule {
        /// Its position, from 1.
        position: usize,
    },
    /// The preset.
    Preset {
        /// Which one.
        preset: Preset,
    },
    /// The default, for what no rule matches.
    Default,
    /// One of the host's lists. It is the source of a question only when nothing else asks.
    List {
        /// The entry, as it was written.
        entry: String,
        /// The entry's bare key, such as `Bash`.
        subject: String,
    },
    /// The sandbox, which would block the call.
    Sandbox,
    /// Plan mode.
    PlanMode,
    /// A list of the tools that may or may not be used.
    ToolList,
    /// The limit on a turn's tool calls.
    Limit,
    /// The program of `policy.command`.
    Command,
    /// A host's own code, such as a plugin.
    Handler,
    /// A person's answer.
    Person,
    /// The gate that asks all of these, when it has no verdict from them.
    Gate,
}

/// The verdict on one command or file of a call.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Finding {
    /// The command or the path, or nothing for an opinion on the whole call. It may hold a secret.
    pub text: String,
    /// The opinion that decides about it, if there is one.
    pub ruling: Option<Ruling>,
    /// If it is asked about, the kind of command that one answer may cover, such as `git push`.
    pub kind: Option<String>,
}
