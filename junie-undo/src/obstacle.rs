//! The reasons for which an undo or a redo changes nothing unless it is forced.

use std::fmt;

const MAX_NAMED: usize = 20;

/// Why restoring could overwrite work that is not the turn's.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Obstacle {
    /// These files have changed since.
    ChangedSince(Vec<String>),
    /// Other files are where these belong. Forcing leaves them out.
    InTheWay(Vec<String>),
    /// Turns of these sessions ran in the checkout at the same time.
    Overlapped(Vec<String>),
    /// The turn's end was not recorded.
    NoClosingSnapshot,
    /// A later turn may have changed files, and was not recorded.
    LaterTurnUnrecorded {
        /// Its number.
        turn: u64,
        /// Why, as the end of a sentence.
        reason: String,
    },
    /// The checkout is, or was left, on another branch.
    BranchSwitched {
        /// Such as "the branch `main`".
        from: String,
        /// The same, for the other one.
        to: String,
    },
    /// Git is in the middle of this, such as "merge".
    GitBusy(&'static str),
}

impl Obstacle {
    /// The whole message of a refusal.
    pub fn explain(obstacles: &[Self]) -> String {
        let reasons: String = obstacles.iter().map(|it| format!("{it}\n")).collect();
        format!(
            "Nothing was changed.\n{reasons}`--dry-run` lists what would be restored. `--force` \
             goes on, and first saves a copy of each file that it replaces."
        )
    }
}

impl fmt::Display for Obstacle {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::ChangedSince(paths) => write!(
                formatter,
                "These files have changed since the turn: {}.",
                some_of(paths)
            ),
            Self::InTheWay(paths) => write!(
                formatter,
                "Files that the turn did not record, such as ignored ones, are in the way of {}. \
                 Move them first, or these are not restored.",
                some_of(paths)
            ),
            Self::Overlapped(sessions) => write!(
                formatter,
                "Another session ({}) worked in this checkout during the turn, and its changes \
                 would be undone too.",
                some_of(sessions)
            ),
            Self::NoClosingSnapshot => formatter.write_str(
                "The end of the turn was not recorded, so every change since its start would be \
                 undone, whoever made it.",
            ),
            Self::LaterTurnUnrecorded { turn, reason } => write!(
                formatter,
                "Turn {turn} cannot be undone, because {reason}. An earlier turn would be undone \
                 in its place."
            ),
            Self::BranchSwitched { from, to } => {
                write!(
                    formatter,
                    "The checkout has been switched from {from} to {to}."
                )
            }
            Self::GitBusy(operation) => write!(
                formatter,
                "Git is in the middle of a {operation}. Finish or abort it first."
            ),
        }
    }
}

/// A list for a sentence, which stays short.
pub(crate) fn some_of(names: &[String]) -> String {
    let (named, others) = names.split_at(names.len().min(MAX_NAMED));
    match others.len() {
        0 => named.join(", "),
        more => format!("{} and {more} more", named.join(", ")),
    }
}
