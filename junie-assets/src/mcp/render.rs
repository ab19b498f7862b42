//! Writes one server as Junie reads it.

use std::ops::RangeInclusive;
use std::path::Path;

use junie_env::{AUTH_VARIABLES, KEEP_KEYS_VARIABLE, Platform};
use junie_protocol::Problem;
use junie_scrub::{KnownSecrets, Scrub};
use serde_json::{Map, Value};

use super::expand::Expander;
use super::server::{Address, Server};
use crate::passed::Passed;

/// What Junie accepts, in milliseconds.
const TIMEOUTS: RangeInclusive<u64> = 1_000..=3_600_000;
/// Junie has no `cwd`. The folder and the command are arguments, so the shell parses neither.
const IN_FOLDER: [&str; 3] = ["-c", r#"cd -- "$1" && shift && exec "$@""#, "sh"];
const SHELLS: [&str; 7] = ["sh", "bash", "zsh", "dash", "fish", "pwsh", "powershell"];
const FIELD_DROPPED: &str = junie_codes::MCP_FIELD_DROPPED;

/// The server's entry in `mcp.json`, and a warning for all that is not in it as written.
pub(super) fn entry(
    name: &str,
    server: &Server,
    project: &Path,
    passed: &Passed,
    secrets: &KnownSecrets,
) -> (Value, Vec<Problem>) {
    let mut writer = Writer {
        project,
        passed,
        secrets,
        expander: Expander::new(project, passed),
        entry: Map::new(),
        complaints: Vec::new(),
        held_key: false,
    };
    match &server.address {
        Address::Local { command, args, cwd } => {
            writer.command(command, args.as_deref(), cwd.as_deref());
            writer.entries("env", &server.entries);
            if is_shell(command) {
                writer.keep_own_keys();
            }
        }
        Address::Remote(url) => {
            let url = writer.expander.text(url);
            let url = writer.without_keys(url);
            writer.entry.insert("url".to_owned(), url);
            writer.entries("headers", &server.entries);
        }
    }
    if let Some(timeout) = server.timeout_ms {
        writer.timeout(timeout);
    }
    writer.dropped(&server.dropped);
    writer.finish(name)
}

fn is_shell(command: &str) -> bool {
    let program = Path::new(command).file_stem().unwrap_or_default();
    SHELLS.iter().any(|shell| program == *shell)
}

struct Writer<'a> {
    project: &'a Path,
    passed: &'a Passed,
    secrets: &'a KnownSecrets,
    expander: Expander<'a>,
    entry: Map<String, Value>,
    /// Each is a code and a predicate, to follow the server's name.
    complaints: Vec<(&'static str, String)>,
    held_key: bool,
}

impl Writer<'_> {
    fn command(&mut self, command: &str, args: Option<&[String]>, cwd: Option<&str>) {
        let mut words = cwd.map_or(Vec::new(), |folder| self.words_to_enter(folder));
        words.push(self.expander.path(command));
        for arg in args.unwrap_or_default() {
            words.push(match is_shell(command) {
                true => self.expander.script(arg),
                false => self.expander.text(arg),
            });
        }
        let mut words: Vec<Value> = words.into_iter().map(|w| self.without_keys(w)).collect();
        self.entry.insert("command".to_owned(), words.remove(0));
        if args.is_some() || !words.is_empty() {
            self.entry.insert("args".to_owned(), words.into());
        }
    }

    /// The start of a command line that runs the rest of it in `folder`.
    fn words_to_enter(&mut self, folder: &str) -> Vec<String> {
        // `cmd` would parse the user's text again.
        if self.passed.platform() == Platform::Windows {
            let complaint = "runs without its `cwd`, which cannot be set on Windows; use full paths, or start it from a script";
            self.complaints.push((FIELD_DROPPED, complaint.to_owned()));
            return Vec::new();
        }
        let folder = self.project.join(self.expander.path(folder));
        if !folder.is_dir() {
            let complaint = "will not start, since its `cwd` is not a folder; check that path";
            self.complaints.push((FIELD_DROPPED, complaint.to_owned()));
        }
        let start = ["/bin/sh"].into_iter().chain(IN_FOLDER).map(str::to_owned);
        start.chain([folder.to_string_lossy().into()]).collect()
    }

    fn entries(&mut self, field: &str, entries: &[(String, String)]) {
        let mut kept = Map::new();
        for (name, value) in entries {
            let value = self.expander.text(value);
            if self.secrets.found_in(name) || self.passed.withholds(&value, self.secrets) {
                self.held_key = true;
            } else {
                kept.insert(name.clone(), value.into());
            }
        }
        if !entries.is_empty() {
            self.entry.insert(field.to_owned(), kept.into());
        }
    }

    /// A shell's start-up files unset Junie's keys by name, and the server's own may have that name.
    fn keep_own_keys(&mut self) {
        let is_junies_name =
            |name: &String| AUTH_VARIABLES.contains(&&**name) && self.passed.reaches_junie(name);
        if let Some(Value::Object(env)) = self.entry.get_mut("env")
            && env.keys().any(is_junies_name)
        {
            env.insert(KEEP_KEYS_VARIABLE.to_owned(), "1".into());
        }
    }

    fn timeout(&mut self, wanted: u64) {
        let timeout = wanted.clamp(*TIMEOUTS.start(), *TIMEOUTS.end());
        if timeout != wanted {
            let complaint = format!(
                "gets a `timeout` of {timeout} ms, the nearest that Junie takes; give one from 1 second to 1 hour"
            );
            self.complaints.push((FIELD_DROPPED, complaint));
        }
        self.entry.insert("timeout".to_owned(), timeout.into());
    }

    fn dropped(&mut self, fields: &[String]) {
        let advice = match fields {
            [] => return,
            _ if fields.iter().any(|field| field == "envFile") => {
                "list the variables under `env` instead"
            }
            _ => "check that the server works without it",
        };
        let complaint = format!(
            "runs without `{}`, which Junie cannot use; {advice}",
            fields.join("`, `")
        );
        self.complaints.push((FIELD_DROPPED, complaint));
    }

    fn without_keys(&mut self, text: String) -> Value {
        if !self.passed.withholds(&text, self.secrets) {
            return text.into();
        }
        self.held_key = true;
        self.secrets.scrub(&text).into()
    }

    fn finish(mut self, name: &str) -> (Value, Vec<Problem>) {
        if self.held_key || self.secrets.found_in(name) {
            let complaint = "runs without the Junie or provider key in its settings; give it a token of its own";
            self.complaints
                .push((junie_codes::MCP_SECRET_REMOVED, complaint.to_owned()));
        }
        let unexpanded = self.expander.into_complaints();
        let warnings = unexpanded
            .map(|complaint| (junie_codes::VARIABLE_NOT_PASSED, complaint))
            .chain(self.complaints)
            .map(|(code, complaint)| {
                Problem::warning(code, format!("the MCP server `{name}` {complaint}"))
            });
        (self.entry.into(), warnings.collect())
    }
}
