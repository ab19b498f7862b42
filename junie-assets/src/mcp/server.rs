//! One server's entry, whichever tool it was written for.

use serde_json::{Map, Value};

use super::tool_lists::{self, ToolList};

const URL_FIELDS: [&str; 3] = ["httpUrl", "url", "serverUrl"];
const KIND_FIELDS: [&str; 3] = ["type", "transport", "transportType"];
/// Junie tells these apart by the address, without being told.
const LOCAL_KINDS: [&str; 2] = ["stdio", "local"];
const REMOTE_KINDS: [&str; 4] = ["http", "streamablehttp", "sse", "remote"];
/// Each with the value that turns a server off.
const SWITCHES: [(&str, bool); 3] = [("disabled", true), ("enabled", false), ("isActive", false)];
/// Gemini and opencode count a timeout in milliseconds, and only they write these.
const MILLISECOND_FIELDS: [&str; 5] = [
    "httpUrl",
    "trust",
    "includeTools",
    "excludeTools",
    "environment",
];
const MILLISECOND_KINDS: [&str; 2] = ["local", "remote"];

#[derive(Clone)]
pub(super) struct Server {
    pub(super) address: Address,
    /// A local server's variables, or a remote one's headers.
    pub(super) entries: Vec<(String, String)>,
    pub(super) timeout_ms: Option<u64>,
    pub(super) tool_lists: Vec<ToolList>,
    /// The names of the fields that have no effect.
    pub(super) dropped: Vec<String>,
}

#[derive(Clone)]
pub(super) enum Address {
    Local {
        command: String,
        args: Option<Vec<String>>,
        cwd: Option<String>,
    },
    Remote(String),
}

pub(super) fn has_address(entry: &Value) -> bool {
    has_command(entry) || URL_FIELDS.iter().any(|field| is_text(&entry[field]))
}

fn has_command(entry: &Value) -> bool {
    let command = &entry["command"];
    [command, &command[0], &command["path"]]
        .into_iter()
        .any(is_text)
}

fn is_text(value: &Value) -> bool {
    value.as_str().is_some_and(|text| !text.trim().is_empty())
}

pub(super) fn is_disabled(entry: &Value) -> bool {
    SWITCHES
        .into_iter()
        .any(|(field, off)| switch(&entry[field]) == Some(off))
}

fn switch(value: &Value) -> Option<bool> {
    match text(value)?.to_ascii_lowercase().as_str() {
        "true" | "yes" | "on" | "1" => Some(true),
        "false" | "no" | "off" | "0" => Some(false),
        _ => None,
    }
}

/// JSON has no comments, so people write them as keys.
pub(super) fn is_comment(key: &str, value: &Value) -> bool {
    let is_note = !has_address(value) && key.trim_start_matches(['_', '$']).starts_with("comment");
    is_note || key.starts_with("//") || key.starts_with('#')
}

impl Server {
    /// The error is a predicate, to follow the server's position.
    pub(super) fn read(entry: &Value) -> Result<Self, String> {
        let mut fields = Fields(entry.as_object().cloned().unwrap_or_default());
        fields.0.retain(|key, value| !is_comment(key, value));
        let tool_lists = tool_lists::take_all(&mut fields.0)?;
        let timeout_ms = fields.timeout_ms(counts_milliseconds(entry));

        let url = URL_FIELDS.into_iter().find(|field| is_text(&entry[field]));
        let is_called_remote = KIND_FIELDS
            .iter()
            .any(|field| is_kind(&entry[field], &REMOTE_KINDS));
        let (address, entries, kinds) = match url {
            Some(url) if is_called_remote || !has_command(entry) => {
                let url = fields.text(url)?.unwrap_or_default();
                let headers = fields.entries(["headers", "http_headers"])?;
                (
                    Address::Remote(url.trim().to_owned()),
                    headers,
                    REMOTE_KINDS.as_slice(),
                )
            }
            _ if has_command(entry) => {
                let address = fields.local_address()?;
                let variables = fields.entries(["env", "environment"])?;
                (address, variables, LOCAL_KINDS.as_slice())
            }
            _ => return Err("needs a `command` or a `url`; add one".to_owned()),
        };
        Ok(Self {
            address,
            entries,
            timeout_ms,
            tool_lists,
            dropped: fields.without_effect(kinds),
        })
    }
}

fn counts_milliseconds(entry: &Value) -> bool {
    MILLISECOND_FIELDS
        .iter()
        .any(|field| entry.get(field).is_some())
        || is_kind(&entry["type"], &MILLISECOND_KINDS)
}

fn is_kind(value: &Value, kinds: &[&str]) -> bool {
    let kind = value.as_str().unwrap_or_default().replace(['-', '_'], "");
    kinds.contains(&kind.to_ascii_lowercase().as_str())
}

/// The fields that are not yet read. What is left in the end is reported.
struct Fields(Map<String, Value>);

impl Fields {
    fn take(&mut self, field: &str) -> Option<Value> {
        self.0.shift_remove(field).filter(|value| !value.is_null())
    }

    fn text(&mut self, field: &str) -> Result<Option<String>, String> {
        let bad = || format!("has bad `{field}`; give a string");
        let value = self.take(field);
        value.map(|value| text(&value).ok_or_else(bad)).transpose()
    }

    fn list(&mut self, field: &str) -> Result<Option<Vec<String>>, String> {
        let bad = || format!("has bad `{field}`; give a list of strings");
        let read = |list: Value| list.as_array()?.iter().map(text).collect::<Option<_>>();
        let value = self.take(field);
        value.map(|list| read(list).ok_or_else(bad)).transpose()
    }

    fn entries(&mut self, spellings: [&str; 2]) -> Result<Vec<(String, String)>, String> {
        let mut entries = Vec::new();
        for field in spellings {
            let bad = || format!("has bad `{field}`; give a map from names to strings");
            let map = match self.take(field) {
                Some(Value::Object(map)) => map,
                Some(other) if !is_empty(&other) => return Err(bad()),
                _ => continue,
            };
            for (name, value) in map {
                if value.is_null() {
                    // VS Code unsets a variable so, which Junie cannot.
                    self.0.insert(format!("{field}.{name}"), true.into());
                } else {
                    entries.push((name, text(&value).ok_or_else(bad)?));
                }
            }
        }
        Ok(entries)
    }

    fn local_address(&mut self) -> Result<Address, String> {
        // Zed nests the program's `path`, `args` and `env`.
        if let Some(Value::Object(mut nested)) = self.0.get("command").cloned() {
            self.0["command"] = nested.shift_remove("path").unwrap_or_default();
            self.0.extend(nested);
        }
        let mut args = self.list("args")?;
        let mut words = if self.0.get("command").is_some_and(Value::is_array) {
            self.list("command")?.unwrap_or_default()
        } else {
            let line = self.text("command")?.unwrap_or_default();
            match args.as_ref().is_none_or(Vec::is_empty) && is_command_line(&line) {
                true => line.split_whitespace().map(str::to_owned).collect(),
                false => vec![line],
            }
        }
        .into_iter();
        let command = words.next().unwrap_or_default();
        if words.len() > 0 {
            args = Some(words.chain(args.into_iter().flatten()).collect());
        }
        let cwd = self.text("cwd")?.filter(|folder| !folder.is_empty());
        Ok(Address::Local { command, args, cwd })
    }

    /// A field that is no duration stays, and is reported.
    fn timeout_ms(&mut self, counts_milliseconds: bool) -> Option<u64> {
        if let Some(number) = self.take_number("timeout") {
            // Nobody means under a second, and the tools that count seconds stop at an hour.
            let is_seconds = number < 1000.0 || (!counts_milliseconds && number <= 3600.0);
            return Some(if is_seconds { number * 1000.0 } else { number } as u64);
        }
        // Junie has one timeout, which must leave room for both.
        let seconds = self.take_number("tool_timeout_sec")?;
        let startup = self.take_number("startup_timeout_sec").unwrap_or(0.0);
        Some((seconds.max(startup) * 1000.0) as u64)
    }

    fn take_number(&mut self, field: &str) -> Option<f64> {
        let number = text(self.0.get(field)?)?.parse::<f64>().ok();
        let number = number.filter(|number| number.is_finite() && *number > 0.0)?;
        self.take(field).map(|_| number)
    }

    fn without_effect(self, kinds: &[&str]) -> Vec<String> {
        let is_honoured = |field: &str, value: &Value| match field {
            _ if KIND_FIELDS.contains(&field) => is_kind(value, kinds),
            // A One Works plan asks for what headless Junie does anyway.
            "default_tools_approval_mode" => value == "approve",
            _ => SWITCHES.iter().any(|(name, _)| *name == field) && switch(value).is_some(),
        };
        let fields = self.0.into_iter();
        fields
            .filter(|(field, value)| !is_empty(value) && !is_honoured(field, value))
            .map(|(field, _)| field)
            .collect()
    }
}

/// Cursor takes `npx -y server` as a command. A path may have spaces, and quotes need a shell.
fn is_command_line(command: &str) -> bool {
    let program = command.split_whitespace().next().unwrap_or_default();
    !program.contains(['/', '\\', '$', '{', '='])
        && !command.contains(['"', '\'', '`', ';', '&', '|', '<', '>', '('])
}

fn is_empty(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::String(text) => text.is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(entries) => entries.is_empty(),
        Value::Bool(_) | Value::Number(_) => false,
    }
}

/// People write ports and switches without quotes.
fn text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}
