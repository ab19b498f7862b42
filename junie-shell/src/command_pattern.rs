//! The leading words of a command, as in `run: git push` or `Bash(git push:*)`.

use crate::action::Action;
use crate::arg::Arg;
use crate::error::Error;
use crate::parse;
use crate::parse::syntax::{Body, Dialect, Part, Stage};
use crate::programs::arguments::Flag;
use crate::programs::command::Command;
use crate::wildcard::{matches, matches_exactly};

/// A program and some of its arguments. `*` in an argument stands for any text.
#[derive(Clone, Debug)]
pub struct CommandPattern {
    words: Command,
}

/// Whether a pattern applies to an action.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Match {
    /// It does not.
    No,
    /// The line does not show enough to tell.
    Maybe,
    /// It does.
    Yes,
}

impl Match {
    /// What holds of an action in which nothing was found.
    pub fn in_doubt(action: &Action) -> Self {
        if action.unreadable.is_some() {
            Self::Maybe
        } else {
            Self::No
        }
    }
}

impl From<bool> for Match {
    fn from(is_caught: bool) -> Self {
        if is_caught { Self::Yes } else { Self::No }
    }
}

fn is_same(wanted: &str, given: &str) -> bool {
    wanted == given || (wanted.contains('*') && matches(wanted, given))
}

/// `tmp/*` does not stand for `tmp/../src`, or for `tmp/$x`.
fn is_surely(wanted: &str, given: &Arg) -> bool {
    wanted == given.text || (given.is_plain() && matches_exactly(wanted, &given.text))
}

impl CommandPattern {
    /// Reads a pattern such as `git push --force`.
    ///
    /// # Errors
    ///
    /// [`Error::NotACommand`] for a text with variables, pipes or redirections.
    pub fn parse(text: &str) -> Result<Self, Error> {
        // A rule that was pasted from a web page must not become one long word that matches nothing.
        let text = text.replace(['\u{a0}', '\u{202f}', '\u{3000}'], " ");
        let words = plain_words(&text).and_then(|words| Command::new(words, Dialect::Bash));
        let words =
            words.filter(|words| !words.name.is_empty() && !words.name.contains(['*', ' ']));
        words.map(|words| Self { words }).ok_or(Error::NotACommand)
    }

    /// Whether the action surely is such a command, and no more. This is the test of an allow.
    pub fn covers(&self, action: &Action, is_exact: bool) -> bool {
        let Some(command) = &action.command else {
            return false;
        };
        let leads =
            |command: &Command| self.rest_of(command).filter(|rest| !is_exact || *rest == 0);
        // `uv run pytest` names the inner command too; `uv run` does not.
        let through_runner = || {
            action
                .runner
                .as_deref()
                .and_then(leads)
                .is_some_and(|rest| rest <= command.args.len())
        };
        !action.extras.has_variables
            && action.unreadable.is_none()
            && (leads(command).is_some() || through_runner())
    }

    /// How many arguments follow these words, if the command starts with them.
    fn rest_of(&self, command: &Command) -> Option<usize> {
        let is_program = match self.words.has_folder() {
            true => self.words.path.text == command.path.text,
            false => command.is_on_the_path() && command.has_name(&self.words.name),
        };
        let arguments = command.sort(&command.args);
        let is_harmless = |flag: &&Flag| command.globals().iter().any(|globals| flag.is(globals));
        let mut after_globals = 0;
        if arguments.leading_flags().all(|flag| is_harmless(&flag)) {
            after_globals = arguments.leading_flags().last().map_or(0, |flag| flag.end);
        }
        let wanted = &self.words.args;
        let rest = |start: usize| {
            let given = command.args.get(start..start + wanted.len())?;
            let leads = wanted
                .iter()
                .zip(given)
                .all(|(wanted, given)| is_surely(&wanted.text, given));
            leads.then(|| command.args.len() - start - wanted.len())
        };
        is_program
            .then(|| rest(0).or_else(|| rest(after_globals)))
            .flatten()
    }

    /// Whether the action may be such a command, with the options in any place and order. This is
    /// the test of a denial or a question.
    pub fn catches(&self, action: &Action) -> Match {
        let command = action.command.as_deref();
        let script = command.and_then(Command::script);
        command
            .into_iter()
            .chain(&script)
            .map(|command| self.catches_command(command))
            .fold(Match::in_doubt(action), Match::max)
    }

    fn catches_command(&self, command: &Command) -> Match {
        if !command.may_have_name(&self.words.name) {
            return Match::No;
        }
        let (wanted, given) = (command.sort(&self.words.args), command.sort(&command.args));
        let has_flag = |wanted: &Flag| {
            given.flags.iter().any(|flag| {
                let values = wanted.value.as_ref().zip(flag.value.as_ref());
                (is_same(&wanted.name, &flag.name) || command.are_synonyms(wanted, flag))
                    && values.is_none_or(|(wanted, given)| is_same(&wanted.text, &given.text))
            })
        };
        let mut caught = match wanted.flags.iter().all(has_flag) {
            true => Match::Yes,
            false if command.args.iter().any(Arg::may_be_any_option) => Match::Maybe,
            false => return Match::No,
        };
        let mut operands = given.operands().enumerate();
        for word in wanted.operands() {
            let is_skipped = |(number, operand): &(usize, &Arg)| {
                let is_aside = given.may_be_a_value(*number, command.globals()[0])
                    || operand.text.starts_with('+');
                is_aside && operand.is_known() && !is_same(&word.text, &operand.text)
            };
            match operands.find(|operand| !is_skipped(operand)) {
                Some((_, operand)) if is_same(&word.text, &operand.text) => {}
                Some((_, operand)) if !operand.is_known() => caught = Match::Maybe,
                _ => return Match::No,
            }
        }
        caught
    }
}

/// The words of a text that is one command with no expansions.
fn plain_words(text: &str) -> Option<Vec<Arg>> {
    let (script, None) = parse::parse(text, Dialect::Bash, 0) else {
        return None;
    };
    let [chain] = &script[..] else { return None };
    let [pipeline] = &chain.pipelines[..] else {
        return None;
    };
    let [
        Stage {
            body: Body::Simple { assignments, words },
            redirects,
            ..
        },
    ] = &pipeline.stages[..]
    else {
        return None;
    };
    let text_of = |part: &Part| match part {
        Part::Bare(text) | Part::Quoted(text) => Some(text.clone()),
        Part::Brace(letter) => Some(letter.to_string()),
        _ => None,
    };
    let words = words.iter().map(|word| {
        word.iter()
            .map(text_of)
            .collect::<Option<String>>()
            .map(Arg::literal)
    });
    words
        .collect::<Option<_>>()
        .filter(|_| assignments.is_empty() && redirects.is_empty())
}
