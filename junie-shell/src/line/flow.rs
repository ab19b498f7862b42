//! Lists, pipelines, branches and loops.

use super::walker::{WORD_COST, Walked, Walker};
use crate::action::Action;
use crate::arg::{Arg, Origin, UNKNOWN};
use crate::location::Location;
use crate::parse::syntax::{Body, Chain, Dialect, Fault, Pipeline, Script, Stage, Word, bare};
use crate::parse::{self, MAX_LENGTH};
use crate::programs::output::{Stream, is_downloaded};
use crate::risk::Risk;
use crate::shell::Shell;

/// What a line does, and the folders in which it may leave the shell.
pub(crate) fn walk(line: &str, dialect: Dialect, shell: &Shell) -> (Vec<Action>, Vec<Location>) {
    let mut walker = Walker::new(shell, dialect);
    if line.contains(UNKNOWN) {
        walker.actions.push(Action::unreadable("", Risk::Unparsed));
    } else if line.len() > MAX_LENGTH || walker.line(line, &[]).is_err() {
        walker.actions.push(Action::unreadable("", Risk::TooLarge));
    }
    (walker.actions, walker.state.folders)
}

fn unknown_output(is_downloaded: bool) -> Stream {
    vec![Arg::unknown(if is_downloaded {
        Origin::Download
    } else {
        Origin::Computed
    })]
}

impl Walker<'_> {
    pub(super) fn line(&mut self, text: &str, input: &[Arg]) -> Walked<Stream> {
        self.spend(text.len() * 8)?;
        let (script, fault) = parse::parse(text, self.context.dialect, self.depth);
        let output = self.script(&script, input)?;
        self.actions.extend(fault.map(|fault| match fault {
            Fault::Syntax => Action::unreadable(text, Risk::Unparsed),
            Fault::TooLarge => Action::unreadable("", Risk::TooLarge),
        }));
        Ok(output)
    }

    pub(super) fn script(&mut self, script: &Script, input: &[Arg]) -> Walked<Stream> {
        self.spend(WORD_COST)?;
        let mut outputs = Vec::new();
        for chain in script {
            let new_folders = self.state.new_folders.len();
            outputs.push(match chain.is_background {
                true => self.apart(|walker| walker.chain(chain, input))?,
                false => self.chain(chain, input)?,
            });
            // Only `&&` shows that a `mkdir` has succeeded.
            self.state.new_folders.truncate(new_folders);
        }
        Ok(combined(outputs))
    }

    /// The first pipeline is taken to succeed. Each later one may be the last that runs.
    fn chain(&mut self, chain: &Chain, input: &[Arg]) -> Walked<Stream> {
        if let [only] = &chain.pipelines[..] {
            return self.pipeline(only, input);
        }
        let (start, mut ends, mut outputs) = (self.snapshot()?, None, Vec::new());
        for pipeline in &chain.pipelines {
            if pipeline.is_fallback && !leaves(pipeline) {
                self.state.merge(ends.as_ref().unwrap_or(&start));
                self.state.merge(&start);
            }
            outputs.push(self.pipeline(pipeline, input)?);
            if pipeline.is_negated || pipeline.is_fallback {
                self.state.new_folders.truncate(start.new_folders.len());
            }
            let end = self.snapshot()?;
            ends.get_or_insert_with(|| end.clone()).merge(&end);
        }
        self.state = ends.unwrap_or(start);
        Ok(combined(outputs))
    }

    fn pipeline(&mut self, pipeline: &Pipeline, input: &[Arg]) -> Walked<Stream> {
        if let [only] = &pipeline.stages[..] {
            return self.stage(only, input);
        }
        self.spend_on(input)?;
        let mut stream = input.to_vec();
        for stage in &pipeline.stages {
            stream = self.apart(|walker| walker.stage(stage, &stream))?;
        }
        Ok(stream)
    }

    fn stage(&mut self, stage: &Stage, input: &[Arg]) -> Walked<Stream> {
        self.spend(stage.text.len() + 4 * WORD_COST)?;
        self.spend_on(input)?;
        let (action, redirected) = self.redirect(stage)?;
        let input = redirected.as_deref().unwrap_or(input);
        if let Body::Simple { assignments, words } = &stage.body {
            return self.simple(action, assignments, words, input);
        }
        self.nested(|walker| {
            walker.context.extras = action.extras;
            if !action.files.is_empty() {
                walker.push_without_command(action);
            }
            walker.compound(&stage.body, input)
        })
    }

    fn compound(&mut self, body: &Body, input: &[Arg]) -> Walked<Stream> {
        match body {
            Body::Subshell(script) => return self.apart(|walker| walker.script(script, input)),
            Body::Group(script) => return self.script(script, input),
            Body::Branches(words, scripts) => {
                self.values(words)?;
                for script in scripts {
                    self.maybe(|walker| walker.script(script, input).map(drop))?;
                }
            }
            Body::For { name, values, body } => self.for_loop(name, values, body, input)?,
            Body::Loop(words, script) => {
                self.values(words)?;
                self.repeat(script, input)?;
            }
            Body::Function(body) => self.maybe(|walker| {
                // It runs later, when the variables may be others.
                for value in walker.state.variables.values_mut() {
                    *value = Arg::unknown(value.origin.max(Origin::Computed));
                }
                walker.stage(body, &unknown_output(false)).map(drop)
            })?,
            Body::Simple { .. } => {}
        }
        Ok(unknown_output(is_downloaded(input)))
    }

    fn for_loop(
        &mut self,
        name: &str,
        values: &[Word],
        body: &Script,
        input: &[Arg],
    ) -> Walked<()> {
        let mut values = self.values(values)?;
        if values.is_empty() {
            values.push(Arg::unknown(Origin::Computed));
        }
        for value in values {
            self.assign(name, value);
            self.repeat(body, input)?;
        }
        Ok(())
    }

    /// A second round shows what the first one's changes do.
    fn repeat(&mut self, script: &Script, input: &[Arg]) -> Walked<()> {
        let before = self.snapshot()?;
        self.script(script, input)?;
        let is_changed = |(name, value)| self.state.variables.get(name) != Some(value);
        if self.state.folders != before.folders || before.variables.iter().any(is_changed) {
            self.state.merge(&before);
            self.maybe(|walker| walker.script(script, input).map(drop))?;
        }
        Ok(())
    }
}

/// Whether nothing runs after it, as in `cd app || exit`.
fn leaves(pipeline: &Pipeline) -> bool {
    let [
        Stage {
            body: Body::Simple { words, .. },
            ..
        },
    ] = &pipeline.stages[..]
    else {
        return false;
    };
    matches!(
        words.first().and_then(|word| bare(word)),
        Some("exit" | "return" | "continue" | "break")
    )
}

fn combined(mut outputs: Vec<Stream>) -> Stream {
    match outputs.len() {
        1 => outputs.remove(0),
        _ => unknown_output(outputs.iter().any(|output| is_downloaded(output))),
    }
}
