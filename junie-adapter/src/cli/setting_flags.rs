//! The flags that set a config key. One row here gives the flag, its help and its effect.

use std::path::Path;

use clap::builder::ValueParser;
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};
use junie_policy::Preset;
use junie_protocol::{Effort, Provider};
use junie_sandbox::NetworkMode;
use junie_session::sandbox::SandboxMode;
use junie_session::{Config, Error};
use junie_share::Shares;
use junie_words::is_same_word;
use serde_json::Value;

use super::flag_keys::FlagKeys;
use super::words::Words;
use crate::inputs::Input;

struct SettingFlag {
    name: &'static str,
    /// The config key, with a dot between a section and its key.
    key: &'static str,
    help: &'static str,
    takes: Takes,
    /// The words that help and completions offer.
    words: Option<fn() -> Words>,
    /// Turns what was typed into the key's value, which the config then checks.
    read: fn(&str) -> Result<Value, Error>,
}

enum Takes {
    /// No value: the flag sets its key to this.
    Nothing(bool),
    /// No value: the flag takes away what the flag of this name, or a config, has set.
    Drops(&'static str),
    /// One value, called this in help.
    One(&'static str),
    /// One item of a list each time that it is repeated.
    Many(&'static str),
}

const fn flag(
    name: &'static str,
    key: &'static str,
    takes: Takes,
    help: &'static str,
) -> SettingFlag {
    SettingFlag {
        name,
        key,
        help,
        takes,
        words: None,
        read: text,
    }
}

#[rustfmt::skip]
const FLAGS: &[SettingFlag] = &[
    flag("model", "model", Takes::One("MODEL"), "One of Junie's own model names, or custom:NAME for a profile"),
    flag("model-profile", "modelProfiles", Takes::Many("FILE"), "A local model or a gateway; may be repeated")
        .read_by(absolute_path),
    flag("effort", "effort", Takes::One("EFFORT"), "How hard the model thinks")
        .offering(|| Words::of(Effort::ALL))
        .read_by(|word| Ok(word.parse::<Effort>()?.as_str().into())),
    flag("provider", "provider", Takes::One("PROVIDER"), "Use your own key for this provider")
        .offering(|| Words::of(Provider::ALL))
        .read_by(|word| Ok(word.parse::<Provider>()?.as_str().into())),
    flag("preset", "policy.preset", Takes::One("PRESET"), "Which tool calls run without a question [default: guarded]")
        .offering(|| Words::of(Preset::ALL)),
    flag("sandbox", "sandbox.mode", Takes::One("MODE"), "What Junie and its commands may write [default: auto]")
        .offering(|| Words::of(SandboxMode::ALL)),
    flag("add-dir", "sandbox.write", Takes::Many("DIR"), "Another folder that Junie may write; may be repeated")
        .read_by(absolute_path),
    flag("network", "sandbox.network", Takes::One("MODE"), "What Junie and its commands may connect to [default: open]")
        .offering(|| Words::of(NetworkMode::ALL)),
    flag("allow-host", "sandbox.allowHosts", Takes::Many("HOST"), "A host that a restricted network leaves open; may be repeated"),
    flag("share", "share", Takes::Many("NAME"), "Let this tool write your own download cache; `none` gives Junie no tool's settings; may be repeated")
        .offering(|| Words::of(&Vec::from_iter(Shares::words()))),
    flag("pass-env", "passEnv", Takes::Many("NAME"), "Give Junie this environment variable; may be repeated"),
    flag("project-assets", "projectAssets", Takes::Nothing(true), "Load the skills, agents, MCP servers and models in the project's .junie folder"),
    flag("keep-daemons", "keepDaemons", Takes::Nothing(true), "Leave the processes that Junie started running after the turn"),
    flag("output-schema", "outputSchema", Takes::One("FILE"), "Demand an answer that fits this JSON Schema")
        .read_by(schema_file),
    flag("verify", "verify", Takes::Many("COMMAND"), "A shell command that must pass before the turn counts; may be repeated"),
    flag("no-verify", "verify", Takes::Drops("verify"), "Run no verify command, and forget the session's"),
    flag("fail-on", "failOn", Takes::Many("CODE"), "Fail the turn on this warning; may be repeated"),
    flag("timeout", "limits.turnTimeout", Takes::One("DURATION"), "Fail the turn after this long, such as 90s or 30m; or `none`")
        .read_by(timeout),
    flag("max-tool-calls", "limits.maxToolCalls", Takes::One("COUNT"), "Fail the turn after this many tool calls; or `none`")
        .read_by(limit),
    flag("max-session-cost-usd", "limits.maxSessionCostUsd", Takes::One("DOLLARS"), "Refuse a new turn once the session has cost this much; or `none`")
        .read_by(limit),
    flag("no-snapshots", "snapshots", Takes::Nothing(false), "Do not record the files, so there is no diff or undo"),
    flag("no-history", "history", Takes::Nothing(false), "Record no prompts or steps, only the session's totals"),
];

/// Each flag's name and its config key, which has its value too if the flag takes none.
pub(crate) fn keys_of_flags() -> impl Iterator<Item = (&'static str, String)> {
    FLAGS.iter().map(|flag| match flag.takes {
        Takes::Nothing(value) => (flag.name, format!("{}: {value}", flag.key)),
        _ => (flag.name, flag.key.to_owned()),
    })
}

impl SettingFlag {
    const fn offering(self, words: fn() -> Words) -> Self {
        Self {
            words: Some(words),
            ..self
        }
    }

    const fn read_by(self, read: fn(&str) -> Result<Value, Error>) -> Self {
        Self { read, ..self }
    }

    fn arg(&self) -> Arg {
        let arg = Arg::new(self.name).long(self.name).help(self.help);
        let parser = self
            .words
            .map_or_else(ValueParser::string, |words| words().into());
        match self.takes {
            Takes::Nothing(_) => arg.action(ArgAction::SetTrue),
            Takes::Drops(other) => arg.action(ArgAction::SetTrue).conflicts_with(other),
            Takes::One(name) => arg.value_name(name).value_parser(parser),
            Takes::Many(name) => arg
                .value_name(name)
                .value_parser(parser)
                .action(ArgAction::Append),
        }
    }

    /// `None` if the flag was not given.
    fn value(&self, matches: &ArgMatches) -> Result<Option<Value>, Error> {
        match self.takes {
            Takes::Nothing(value) => {
                return Ok(matches.get_flag(self.name).then_some(value.into()));
            }
            Takes::Drops(_) => return Ok(matches.get_flag(self.name).then_some(Value::Null)),
            Takes::One(_) | Takes::Many(_) => {}
        }
        let Some(typed) = matches.get_many::<String>(self.name) else {
            return Ok(None);
        };
        let mut values = typed
            .map(|text| (self.read)(text))
            .collect::<Result<Vec<_>, _>>()?;
        Ok(match self.takes {
            Takes::Many(_) => Some(values.into()),
            _ => values.pop(),
        })
    }
}

/// What was typed after the command's name.
pub(crate) struct SettingFlags(ArgMatches);

impl SettingFlags {
    /// The file of `--output-schema`, of which the config gets only the content.
    pub(crate) fn schema_file(&self) -> Option<&String> {
        self.0.get_one("output-schema")
    }

    pub(crate) fn keys(&self) -> Result<FlagKeys, Error> {
        let mut keys = FlagKeys::default();
        for flag in FLAGS {
            if let Some(value) = flag.value(&self.0)? {
                keys.0.insert(flag.key.to_owned(), value);
            }
        }
        Ok(keys)
    }
}

/// The name of the flag that sets a config key.
pub(crate) fn flag_of(key: &str) -> Option<&'static str> {
    let flag = FLAGS.iter().find(|flag| flag.key == key)?;
    Some(flag.name)
}

impl Args for SettingFlags {
    fn augment_args(command: Command) -> Command {
        command.args(FLAGS.iter().map(SettingFlag::arg))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for SettingFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self(matches.clone()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        self.0.clone_from(matches);
        Ok(())
    }
}

fn text(typed: &str) -> Result<Value, Error> {
    Ok(typed.into())
}

/// What is no number stays text, for the config to refuse.
fn limit(typed: &str) -> Result<Value, Error> {
    if is_same_word(typed, "none") {
        return Ok(Value::Null);
    }
    Ok(typed.parse().map_or_else(|_| typed.into(), Value::Number))
}

fn timeout(typed: &str) -> Result<Value, Error> {
    match humantime::parse_duration(typed) {
        Ok(duration) if !duration.is_zero() => text(typed),
        _ if is_same_word(typed, "none") => Ok(Value::Null),
        _ => Err(Error::new(
            junie_codes::USAGE,
            "`--timeout` needs a duration above 0 with its unit, such as 90s or 30m",
        )),
    }
}

/// A path in a flag starts at the current folder, and one in a config at the project.
fn absolute_path(typed: &str) -> Result<Value, Error> {
    let path = std::path::absolute(typed).unwrap_or_else(|_| typed.into());
    Ok(path.to_string_lossy().into())
}

fn schema_file(typed: &str) -> Result<Value, Error> {
    let input = Input::new("the output schema", Path::new(typed));
    let invalid = |problem: &str| input.error(junie_codes::OUTPUT_SCHEMA_INVALID, problem);
    match junie_document::read_document(&input.text(Config::MAX_BYTES)?) {
        Ok(schema @ (Value::Object(_) | Value::Bool(_))) => Ok(schema),
        Ok(_) => Err(invalid(
            "is not a JSON Schema; write one such as {\"type\": \"object\"}",
        )),
        Err(error) => Err(invalid(&error.to_string())),
    }
}
