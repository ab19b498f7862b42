//! One entry of `policy.rules`.

use junie_shell::{Access, Action, CommandPattern, FileUse, Match};
use regex::{Regex, RegexBuilder};
use serde::{Deserialize, Deserializer, de};
use serde_json::Value;

use crate::call::each_string;
use crate::glob::PathGlob;
use crate::places::Places;
use crate::settings::Decision;
use crate::tools::{self, Kind};
use crate::verdict::{Ruling, Source};

/// A verdict on the tool calls that match. Every field that is given must match.
#[derive(Clone, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Rule {
    /// A regex for the whole name of the tool, in any case. Without one, every tool.
    #[serde(default, deserialize_with = "whole_name")]
    #[cfg_attr(feature = "schema", schemars(with = "Option<String>", skip_serializing_if = "Option::is_none", !default))]
    tool: Option<Regex>,
    /// A regex to find in any string of the tool's input. Without one, every input.
    #[serde(default, rename = "match", deserialize_with = "anywhere")]
    #[cfg_attr(feature = "schema", schemars(with = "Option<String>", skip_serializing_if = "Option::is_none", !default))]
    input: Option<Regex>,
    /// The leading words of a command in a shell line, such as `git push`.
    #[serde(default, deserialize_with = "leading_words")]
    #[cfg_attr(feature = "schema", schemars(with = "Option<String>", skip_serializing_if = "Option::is_none", !default))]
    run: Option<CommandPattern>,
    /// A glob for the files of a file tool or a command, such as `src/**`.
    #[serde(default, deserialize_with = "glob")]
    #[cfg_attr(feature = "schema", schemars(with = "Option<String>", skip_serializing_if = "Option::is_none", !default))]
    path: Option<PathGlob>,
    /// The verdict.
    decision: Decision,
    /// What Junie and the person watching are told.
    reason: Option<String>,
}

/// A rule whose `tool` and `match` fit a call.
pub(crate) struct Candidate<'r> {
    rule: &'r Rule,
    position: usize,
    is_shell: bool,
}

impl Rule {
    /// `position` names a rule that gives no reason.
    pub(crate) fn candidate(
        &self,
        position: usize,
        tool: &str,
        input: &Value,
    ) -> Option<Candidate<'_>> {
        let is_shell = matches!(tools::kind(tool), Kind::Bash | Kind::PowerShell);
        let is_tested_per_command = is_shell && self.decision == Decision::Allow;
        let fits_input = |pattern: &Regex| {
            let mut is_found = is_tested_per_command;
            each_string("", input, &mut |_, text| {
                is_found = is_found || pattern.is_match(text)
            });
            is_found
        };
        let fits = self
            .tool
            .as_ref()
            .is_none_or(|pattern| tools::aliases(tool).any(|name| pattern.is_match(name)))
            && self.input.as_ref().is_none_or(fits_input);
        fits.then_some(Candidate {
            rule: self,
            position,
            is_shell,
        })
    }
}

impl Candidate<'_> {
    /// The ruling of a rule that looks at no single command or file.
    pub(crate) fn on_call(&self) -> Option<Ruling> {
        let rule = self.rule;
        let is_per_action =
            rule.run.is_some() || rule.path.is_some() || rule.decision == Decision::Allow;
        (!is_per_action).then(|| self.ruling())
    }

    /// With `Match::Maybe`, the ruling is a question, and does not stand in for the preset's.
    pub(crate) fn on_action(&self, action: &Action, places: &Places) -> Option<(Ruling, Match)> {
        if self.rule.decision == Decision::Allow {
            return self
                .covers(action, places)
                .then(|| (self.ruling(), Match::Yes));
        }
        match self.catches(action, places) {
            Match::No => None,
            Match::Maybe => Some((Ruling::in_doubt(action, self.ruling().source), Match::Maybe)),
            Match::Yes => Some((self.ruling(), Match::Yes)),
        }
    }

    fn ruling(&self) -> Ruling {
        let position = self.position;
        let reason = self
            .rule
            .reason
            .clone()
            .unwrap_or_else(|| format!("rule {position} of the policy"));
        Ruling::new(self.rule.decision, reason, Source::Rule { position })
    }

    fn covers(&self, action: &Action, places: &Places) -> bool {
        let Rule {
            input, run, path, ..
        } = self.rule;
        let input = input.as_ref().filter(|_| self.is_shell);
        if input.is_none() && run.is_none() && path.is_none() {
            return true;
        }
        let found = input.map(|pattern| pattern.find(&action.text));
        let names_output = path.is_some()
            || found
                .flatten()
                .is_some_and(|found| found.as_str().contains('>'));
        let covers_files = |glob: &PathGlob| {
            let counts =
                |file: &&FileUse| file.access != Access::Mention || !action.extras.has_output_file;
            let mut files = action.files.iter().filter(counts).peekable();
            let is_about_files =
                run.is_some() || (action.is_about_files && !action.extras.has_variables);
            is_about_files
                && files.peek().is_some()
                && files.all(|file| glob.covers(&file.location, places))
        };
        action.unreadable.is_none()
            && (names_output || !action.extras.has_output_file)
            && found.is_none_or(|found| found.is_some())
            && run.as_ref().is_none_or(|run| run.covers(action, false))
            && path.as_ref().is_none_or(covers_files)
    }

    fn catches(&self, action: &Action, places: &Places) -> Match {
        let Rule {
            input, run, path, ..
        } = self.rule;
        if run.is_none() && path.is_none() {
            let input = input.as_ref().filter(|_| self.is_shell);
            return input
                .is_none_or(|pattern| pattern.is_match(&action.text))
                .into();
        }
        let by_words = run.as_ref().map_or(Match::Yes, |run| run.catches(action));
        let by_files = path.as_ref().map_or(Match::Yes, |glob| {
            let is_caught = action.files.iter().any(|file| match file.access {
                // `ls *.json` does nothing to a file that it may list.
                Access::Look => glob.catches_as_written(&file.location, places),
                _ => glob.catches(&file.location, places),
            });
            Match::from(is_caught).max(Match::in_doubt(action))
        });
        by_words.min(by_files)
    }
}

// By hand, because a pattern may spell out the secret that it guards.
impl std::fmt::Debug for Rule {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Rule({:?})", self.decision)
    }
}

// These two refuse an empty value, which would make the rule match everything.

fn leading_words<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<CommandPattern>, D::Error> {
    let words = Option::<String>::deserialize(deserializer)?.unwrap_or_default();
    // `git push *` and `git push:*` are how other tools spell `git push`.
    let words = words.trim().trim_end_matches(":*").trim_end_matches(" *");
    CommandPattern::parse(words)
        .map(Some)
        .map_err(|advice| de::Error::custom(format_args!("this is not a command; {advice}")))
}

fn glob<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<PathGlob>, D::Error> {
    let glob = Option::<String>::deserialize(deserializer)?.unwrap_or_default();
    PathGlob::parse(&glob)
        .map(Some)
        .map_err(|advice| de::Error::custom(format_args!("this is not a valid path; {advice}")))
}

fn anywhere<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Regex>, D::Error> {
    let pattern = Option::<String>::deserialize(deserializer)?;
    pattern
        .map(|pattern| Regex::new(&pattern).map_err(unquoted))
        .transpose()
}

fn whole_name<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Regex>, D::Error> {
    // Compiled alone first, or `a)(b` would be valid inside the group.
    let anchored = |pattern: Regex| {
        RegexBuilder::new(&format!("^(?:{pattern})$"))
            .case_insensitive(true)
            .build()
    };
    anywhere(deserializer)?
        .map(|pattern| anchored(pattern).map_err(unquoted))
        .transpose()
}

/// The last line names the fault; those before it quote the pattern.
fn unquoted<E: de::Error>(error: regex::Error) -> E {
    let error = error.to_string();
    let fault = error
        .lines()
        .last()
        .unwrap_or_default()
        .trim_start_matches("error: ");
    E::custom(format_args!(
        "this is not a valid regex ({fault}); correct it"
    ))
}
