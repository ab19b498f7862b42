//! The content of `mcp.json`.

use std::fmt;

use junie_protocol::Problem;
use junie_scrub::{KnownSecrets, Scrub};
use serde_json::{Map, Value, json};

use crate::Error;

/// The fields that Junie reads for each kind of server: its address, a list and a map.
const KINDS: [(&str, Option<&str>, &str); 2] =
    [("command", Some("args"), "env"), ("url", None, "headers")];

/// MCP servers by name. They may hold tokens of their own, so `Debug` shows only their number.
#[derive(Clone, Default)]
pub struct McpServers(Map<String, Value>);

impl McpServers {
    /// Takes the value of `mcpServers`, and leaves out disabled servers and unknown fields.
    pub fn new(servers: &Value) -> Result<Self, Error> {
        let servers = servers.as_object().ok_or_else(|| {
            Error::McpInvalid(
                r#"write it as {"mcpServers": {"NAME": {"command": "…"}}}"#.to_owned(),
            )
        })?;
        let mut checked = Map::new();
        for ((name, server), position) in servers.iter().zip(1..) {
            if server["disabled"] == true || server["enabled"] == false {
                continue;
            }
            let server = check(server)
                .map_err(|reason| Error::McpInvalid(format!("server {position} {reason}")))?;
            checked.insert(name.clone(), server.into());
        }
        Ok(Self(checked))
    }

    /// The file's content without any of `secrets`, and a warning for each server that held one.
    pub(crate) fn to_file(&self, secrets: &KnownSecrets) -> (Value, Vec<Problem>) {
        let mut servers = self.0.clone();
        let mut warnings = Vec::new();
        for (name, server) in &mut servers {
            if secrets.scrub_strings(server) == *server {
                continue;
            }
            for (_, _, map) in KINDS {
                if let Some(Value::Object(entries)) = server.get_mut(map) {
                    entries.retain(|_, value| {
                        !value.as_str().is_some_and(|text| secrets.found_in(text))
                    });
                }
            }
            let message = format!(
                "the MCP server `{name}` runs without the Junie or provider key in its settings; give it a token of its own"
            );
            warnings.push(Problem::warning("junie_mcp_secret_removed", message));
        }
        (
            secrets.scrub_strings(&json!({ "mcpServers": servers })),
            warnings,
        )
    }
}

fn check(server: &Value) -> Result<Map<String, Value>, String> {
    let has_address = |field: &str| {
        server[field]
            .as_str()
            .is_some_and(|text| !text.trim().is_empty())
    };
    let kind = KINDS.into_iter().find(|(address, ..)| has_address(address));
    let (address, list, map) = kind.ok_or("needs a `command` or a `url`; add one")?;

    let mut checked = Map::from_iter([(address.to_owned(), server[address].clone())]);
    if let Some(list) = list.filter(|list| !server[list].is_null()) {
        let items = server[list]
            .as_array()
            .and_then(|items| items.iter().map(text).collect::<Option<Value>>());
        checked.insert(
            list.to_owned(),
            items.ok_or(format!("has bad `{list}`; give a list of strings"))?,
        );
    }
    if !server[map].is_null() {
        let entry = |(name, value): (&String, &Value)| Some((name.clone(), text(value)?));
        let entries = server[map]
            .as_object()
            .and_then(|entries| entries.iter().map(entry).collect::<Option<Value>>());
        checked.insert(
            map.to_owned(),
            entries.ok_or(format!("has bad `{map}`; give names with strings"))?,
        );
    }
    Ok(checked)
}

/// People write ports and switches without quotes.
fn text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

impl fmt::Debug for McpServers {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "McpServers({} servers)", self.0.len())
    }
}
