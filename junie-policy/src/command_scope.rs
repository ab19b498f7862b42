//! The part in brackets of a host's entry such as `Bash(git push:*)`.

use std::collections::HashSet;

use junie_shell::wildcard::{matches, matches_exactly};
use junie_shell::{Action, CommandPattern, Match};

use crate::call::Call;

#[derive(Clone)]
pub(crate) struct CommandScope {
    /// One for each command of a scope such as `curl * | sh`.
    steps: Vec<Step>,
    /// For the whole line, as it was written.
    line: String,
}

#[derive(Clone)]
struct Step {
    /// Patterns for the text of a command.
    texts: Vec<String>,
    /// Its words, if no `*` stands among them. They are then tested as a rule's `run` is.
    leading: Vec<CommandPattern>,
    /// Whether no further arguments may follow those words.
    is_exact: bool,
    /// The other ways in which a denial reads it.
    wide: Vec<CommandPattern>,
}

impl Step {
    fn parse(scope: &str) -> Self {
        let start = scope.strip_suffix(":*").or(scope.strip_suffix(" *"));
        let words = start.unwrap_or(scope);
        let patterns = |readings: &[&str]| {
            let patterns = readings
                .iter()
                .filter_map(|words| CommandPattern::parse(words).ok());
            patterns.collect::<Vec<_>>()
        };
        let (leading, wide) = if words.contains('*') {
            // `git push --force*` must stop all that `git push --force` stops.
            let fixed: Vec<&str> = words.split(' ').filter(|word| *word != "*").collect();
            let fixed = fixed.join(" ");
            let starts_with_program = !words.starts_with('*');
            let readings = [words, &fixed, fixed.trim_end_matches('*')];
            (
                Vec::new(),
                patterns(if starts_with_program { &readings } else { &[] }),
            )
        } else if scope.ends_with(":*") && words.contains(' ') {
            // `npm run test:*` is read as `test` with arguments, and as `test:unit`.
            (patterns(&[words, scope]), Vec::new())
        } else {
            (patterns(&[words]), Vec::new())
        };
        let with_arguments = start.map(|words| format!("{words} *"));
        Self {
            texts: [words.to_owned()]
                .into_iter()
                .chain(with_arguments)
                .collect(),
            leading,
            is_exact: start.is_none(),
            wide,
        }
    }

    fn catches(&self, action: &Action) -> Match {
        let expanded = action.command.as_ref().map(|command| command.text());
        let texts = || [&action.text].into_iter().chain(&expanded);
        let by_text = self
            .texts
            .iter()
            .any(|pattern| texts().any(|text| matches(pattern, text)));
        let by_words = self
            .leading
            .iter()
            .chain(&self.wide)
            .map(|words| words.catches(action));
        by_words.fold(
            Match::from(by_text).max(Match::in_doubt(action)),
            Match::max,
        )
    }

    fn covers(&self, action: &Action) -> bool {
        if !self.leading.is_empty() {
            return self
                .leading
                .iter()
                .any(|words| words.covers(action, self.is_exact));
        }
        action.command.as_ref().is_some_and(|command| {
            let is_plain =
                command.is_on_the_path() && command.args.iter().all(|arg| arg.is_plain());
            is_plain
                && self
                    .texts
                    .iter()
                    .any(|pattern| matches_exactly(pattern, &command.text()))
        })
    }
}

impl CommandScope {
    pub(crate) fn parse(scope: &str) -> Self {
        let is_one_command = CommandPattern::parse(&scope.replace('*', "x")).is_ok();
        let steps = match is_one_command {
            true => vec![scope],
            false => scope
                .split(['|', ';'])
                .flat_map(|part| part.split("&&"))
                .collect(),
        };
        let steps = steps
            .into_iter()
            .map(str::trim)
            .filter(|step| !step.is_empty());
        Self {
            steps: steps.map(Step::parse).collect(),
            line: scope.replace(":*", "*"),
        }
    }

    /// The test of `deny` and `ask`.
    pub(crate) fn catches(&self, call: &Call<'_>, action: &Action) -> Match {
        let [first, later @ ..] = &self.steps[..] else {
            return Match::No;
        };
        if later.is_empty() {
            return first.catches(action);
        }
        // Several commands are a matter of the whole line, which is tested once.
        if !call
            .actions
            .first()
            .is_some_and(|start| std::ptr::eq(start, action))
        {
            return Match::No;
        }
        // `curl * | sh` is not about `curl … && sh build.sh`.
        let piped = piped_words(call.line());
        let must_be_piped = piped_words(&self.line);
        let is_step = |step: &Step, action: &Action| {
            let program = action.command.as_ref().map_or("", |command| &command.name);
            step.catches(action) == Match::Yes
                && (piped.contains(program) || !must_be_piped.contains(program))
        };
        let mut actions = call.actions.iter();
        let has_each = (self.steps.iter()).all(|step| actions.any(|action| is_step(step, action)));
        (has_each || matches(&self.line, call.line())).into()
    }

    /// The test of `allow`. Several commands are covered only as that very line.
    pub(crate) fn covers(&self, call: &Call<'_>, action: &Action) -> bool {
        match &self.steps[..] {
            [only] => only.covers(action),
            _ => !self.line.contains('*') && self.line == call.line(),
        }
    }
}

/// The words of the commands that follow a `|`, each without its folder.
fn piped_words(line: &str) -> HashSet<&str> {
    let pipelines = line
        .split(';')
        .flat_map(|part| part.split("&&"))
        .flat_map(|part| part.split("||"));
    let later = pipelines.filter_map(|pipeline| Some(pipeline.split_once('|')?.1));
    later
        .flat_map(|text| text.split([' ', '|', '/', '*', '&', '"', '\'', ')']))
        .collect()
}
