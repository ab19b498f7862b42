//! What the judge answers.

use std::cmp::Reverse;

use junie_shell::{Action, Risk};
use serde::Serialize;

use crate::settings::{Decision, Preset};

/// The verdict on one tool call.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verdict {
    /// The opinion that decides. Without one, nothing objects to the call and no rule allows it.
    pub ruling: Option<Ruling>,
    /// Each command of a shell line, or each file of a file tool, in order.
    pub findings: Vec<Finding>,
}

impl Verdict {
    /// The decision, if anything has an opinion.
    pub fn decision(&self) -> Option<Decision> {
        self.ruling.as_ref().map(|ruling| ruling.decision)
    }
}

/// A decision, with its reason and its source.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct Ruling {
    /// What is to happen.
    pub decision: Decision,
    /// Why, for the agent and for the person watching. It quotes nothing of the call.
    pub reason: String,
    /// Who says so.
    pub source: Source,
}

impl Ruling {
    /// The question of a rule or an entry that cannot tell whether it applies.
    pub(crate) fn in_doubt(action: &Action, source: Source) -> Self {
        let reason = action
            .unreadable
            .unwrap_or(Risk::Computed)
            .reason()
            .to_owned();
        Self {
            decision: Decision::Ask,
            reason,
            source,
        }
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
#[non_exhaustive]
pub enum Source {
    /// One of the rules.
    #[non_exhaustive]
    Rule {
        /// Its position, from 1.
        position: usize,
    },
    /// The preset.
    #[non_exhaustive]
    Preset {
        /// Which one.
        preset: Preset,
    },
    /// The default, for what no rule matches.
    Default,
    /// One of the host's lists. It is the source of a question only when nothing else asks.
    #[non_exhaustive]
    List {
        /// The entry, as it was written.
        entry: String,
        /// The entry's bare key, such as `Bash`.
        subject: String,
    },
}

/// The verdict on one command or file of a call.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Finding {
    /// The command or the path. It comes from the call, so it may hold a secret.
    pub text: String,
    /// The opinion that decides about it, if there is one.
    pub ruling: Option<Ruling>,
}
