//! What the walk through a line carries along.

use super::history::History;
use super::state::State;
use crate::action::{Action, Extras};
use crate::arg::Arg;
use crate::parse::syntax::{Dialect, MAX_DEPTH};
use crate::shell::Shell;

/// How many bytes a line may grow to, once its loops, variables and braces are written out.
const BUDGET: usize = 16 * 1024 * 1024;
/// What a word costs beside its text.
pub(super) const WORD_COST: usize = 48;

/// The line is past a limit, so the walk ends.
pub(super) struct TooLarge;

pub(super) type Walked<T> = Result<T, TooLarge>;

/// What a command inherits from those around it.
#[derive(Clone, Copy)]
pub(super) struct Context {
    pub(super) dialect: Dialect,
    pub(super) extras: Extras,
    pub(super) is_remote: bool,
}

pub(super) struct Walker<'p> {
    pub(super) shell: &'p Shell,
    pub(super) state: State,
    pub(super) context: Context,
    pub(super) depth: usize,
    pub(super) actions: Vec<Action>,
    pub(super) history: History,
    budget: usize,
}

impl<'p> Walker<'p> {
    pub(super) fn new(shell: &'p Shell, dialect: Dialect) -> Self {
        Self {
            shell,
            state: State::new(match shell.folders.is_empty() {
                true => vec![shell.project.clone()],
                false => shell.folders.clone(),
            }),
            context: Context {
                dialect,
                extras: Extras::default(),
                is_remote: false,
            },
            depth: 0,
            actions: Vec::new(),
            history: History::default(),
            budget: BUDGET,
        }
    }

    pub(super) fn spend(&mut self, bytes: usize) -> Walked<()> {
        self.budget = self.budget.checked_sub(bytes).ok_or(TooLarge)?;
        Ok(())
    }

    pub(super) fn spend_on(&mut self, words: &[Arg]) -> Walked<()> {
        self.spend(words.iter().map(|word| WORD_COST + word.text.len()).sum())
    }

    pub(super) fn snapshot(&mut self) -> Walked<State> {
        self.spend(self.state.size())?;
        Ok(self.state.clone())
    }

    /// Walks one level deeper. Changes to the context end with it.
    pub(super) fn nested<T>(&mut self, walk: impl FnOnce(&mut Self) -> Walked<T>) -> Walked<T> {
        if self.depth >= MAX_DEPTH {
            return Err(TooLarge);
        }
        let context = self.context;
        self.depth += 1;
        let outcome = walk(self);
        self.depth -= 1;
        self.context = context;
        outcome
    }

    /// Walks what runs in a process of its own, and so leaves this shell as it is.
    pub(super) fn apart<T>(&mut self, walk: impl FnOnce(&mut Self) -> Walked<T>) -> Walked<T> {
        let before = self.snapshot()?;
        let outcome = walk(self);
        self.state = before;
        outcome
    }

    /// Walks what may or may not run.
    pub(super) fn maybe(&mut self, walk: impl FnOnce(&mut Self) -> Walked<()>) -> Walked<()> {
        let before = self.snapshot()?;
        walk(self)?;
        self.state.merge(&before);
        Ok(())
    }
}
