#![doc = include_str!("../README.md")]

mod table;

pub use table::*;

/// How a code reaches its reader.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// The turn ended before Junie was started.
    Refusal,
    /// The turn started, and then failed.
    Failure,
    /// The turn goes on, unless `failOn` names the code.
    Warning,
    /// It comes from something other than a turn, such as `doctor` or `scrub`.
    Other,
}

/// One row of the table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Code {
    /// The code as events spell it.
    pub name: &'static str,
    /// The ways in which it can appear, the most usual first.
    pub kinds: &'static [Kind],
    /// What it means, in Markdown.
    pub meaning: &'static str,
}

impl Code {
    /// The row for a code as a user typed it, in any letter case.
    pub fn find(name: &str) -> Option<Self> {
        let is_named = |code: &&Self| code.name.eq_ignore_ascii_case(name.trim());
        ALL.iter().find(is_named).copied()
    }

    /// Whether it only says that a line of Junie's output was skipped, which is no news to a user.
    pub fn is_diagnostic(self) -> bool {
        self.can_be(Kind::Warning) && self.name.starts_with("junie_protocol_")
    }

    /// Whether the code can appear in this way.
    pub fn can_be(self, kind: Kind) -> bool {
        self.kinds.contains(&kind)
    }
}
