//! A position in a line.

use std::cell::OnceCell;
use std::rc::Rc;

use super::syntax::{Fault, MAX_DEPTH, Word};

pub(super) type Parsed<T> = Result<T, Fault>;

/// A here-document whose text starts on the next line.
pub(super) struct PendingDocument {
    pub(super) delimiter: String,
    pub(super) is_quoted: bool,
    pub(super) strips_tabs: bool,
    pub(super) body: Rc<OnceCell<Word>>,
}

pub(super) struct Cursor<'t> {
    pub(super) rest: &'t str,
    pub(super) depth: usize,
    pub(super) pending: Vec<PendingDocument>,
    pub(super) is_in_substitution: bool,
}

impl<'t> Cursor<'t> {
    pub(super) fn new(text: &'t str, depth: usize) -> Self {
        Self {
            rest: text,
            depth,
            pending: Vec::new(),
            is_in_substitution: false,
        }
    }

    pub(super) fn peek(&self) -> Option<char> {
        self.rest.chars().next()
    }

    /// The next letter, where the line must not end.
    pub(super) fn letter(&mut self) -> Parsed<char> {
        let letter = self.peek().ok_or(Fault::Syntax)?;
        self.take(letter.len_utf8());
        Ok(letter)
    }

    pub(super) fn take(&mut self, length: usize) -> &'t str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    pub(super) fn take_while(&mut self, keeps: impl Fn(char) -> bool) -> &'t str {
        self.take(
            self.rest
                .find(|letter| !keeps(letter))
                .unwrap_or(self.rest.len()),
        )
    }

    /// The text before `end`. The cursor moves past both.
    pub(super) fn take_until(&mut self, end: &str) -> Parsed<&'t str> {
        let (taken, rest) = self.rest.split_once(end).ok_or(Fault::Syntax)?;
        self.rest = rest;
        Ok(taken)
    }

    pub(super) fn is_at(&self, text: &str) -> bool {
        self.rest.starts_with(text)
    }

    pub(super) fn eat(&mut self, text: &str) -> bool {
        self.rest
            .strip_prefix(text)
            .map(|rest| self.rest = rest)
            .is_some()
    }

    pub(super) fn expect(&mut self, text: &str) -> Parsed<()> {
        self.eat(text).then_some(()).ok_or(Fault::Syntax)
    }

    /// What was read since `start` was the rest.
    pub(super) fn since(&self, start: &'t str) -> &'t str {
        &start[..start.len() - self.rest.len()]
    }

    /// Reads one level deeper.
    pub(super) fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth >= MAX_DEPTH {
            return Err(Fault::TooLarge);
        }
        self.depth += 1;
        let outcome = read(self);
        self.depth -= 1;
        outcome
    }
}
