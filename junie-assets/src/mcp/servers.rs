//! A session's servers, gathered from a host's plan or from files.

use std::fmt;
use std::path::Path;

use indexmap::IndexMap;
use junie_document::read_document_as_typed;
use junie_protocol::Problem;
use junie_scrub::{KnownSecrets, Scrub};
use serde_json::{Map, Value, json};

use super::expand::Expander;
use super::server::{self, Address, Server};
use super::tool_lists::{self, McpToolLists};
use super::{dialects, render};
use crate::error::Error;
use crate::passed::Passed;

const MAX_SERVERS: usize = 500;

/// MCP servers by name. They may hold tokens of their own, so `Debug` shows only their number.
#[derive(Clone, Default)]
pub struct McpServers {
    /// `None` is one that is disabled.
    by_name: IndexMap<String, Option<Server>>,
    warnings: Vec<Problem>,
}

impl McpServers {
    /// Takes the value of `mcpServers`, and leaves out disabled servers.
    /// Staging warns of each field that has no effect.
    ///
    /// # Errors
    ///
    /// If it is no map or has over 500 entries, or if a server has no address or a field of the
    /// wrong shape.
    pub fn new(servers: &Value) -> Result<Self, Error> {
        let mut read = Self::default();
        let entries = servers.as_object().ok_or_else(wrong_shape)?;
        if entries.len() > MAX_SERVERS {
            let reason = format!("it has over {MAX_SERVERS} servers; keep those that you need");
            return Err(Error::McpInvalid(reason));
        }
        for ((name, entry), position) in entries.iter().zip(1..) {
            if server::is_comment(name, entry) {
                continue;
            }
            if server::is_disabled(entry) {
                read.by_name.insert(name.clone(), None);
            } else if is_defined_elsewhere(entry) {
                read.warnings.push(skipped(format!(
                    "the MCP server `{name}` is left out, since only the tool that the file was written for knows how to start it; give it a `command` or a `url`"
                )));
            } else {
                let server = Server::read(entry).map_err(|reason| {
                    Error::McpInvalid(format!("server {position} (`{name}`) {reason}"))
                })?;
                read.by_name.insert(name.clone(), Some(server));
            }
        }
        Ok(read)
    }

    /// Reads a whole file in JSON, with or without comments, or in YAML, as Claude, Cursor,
    /// VS Code, Gemini, Windsurf, opencode or Zed would keep it. A bare map of servers will do too.
    /// `project` selects the entry in a file that has one for each project.
    ///
    /// # Errors
    ///
    /// If the text does not parse or has no place for servers, and as [`McpServers::new`].
    pub fn parse(text: &str, project: &Path) -> Result<Self, Error> {
        let file = read_document_as_typed(text).map_err(Error::McpUnparsed)?;
        let mut servers = Self::default();
        if file.is_null() || file == json!({}) {
            let message =
                "an MCP file is empty, and adds no server; check that it is the right one";
            servers.warnings.push(skipped(message.to_owned()));
            return Ok(servers);
        }
        for section in dialects::sections(&file, project).ok_or_else(wrong_shape)? {
            servers.merge(Self::new(&section)?);
        }
        servers.warnings.extend(dialects::strays(&file).map(|name| {
            skipped(format!(
                "`{name}` is left out, since it lies beside `mcpServers`; move it in if it is a server"
            ))
        }));
        for (name, slot) in &mut servers.by_name {
            slot.take_if(|_| dialects::is_turned_off(&file, project, name));
            if let Some(server) = slot {
                server
                    .tool_lists
                    .extend(tool_lists::beside_servers(&file, name));
            }
        }
        Ok(servers)
    }

    /// Adds the servers of a later file. Each replaces, or disables, an earlier one of its name,
    /// and staging warns of that.
    pub fn merge(&mut self, later: Self) {
        self.warnings.extend(later.warnings);
        for (name, server) in later.by_name {
            if let Some(Some(_)) = self.by_name.insert(name.clone(), server) {
                self.warnings.push(skipped(format!(
                    "the MCP server `{name}` is given twice, and only the later entry counts; rename one to keep both"
                )));
            }
        }
    }

    /// The servers' own lists of tools, for a gate to enforce.
    pub fn tool_lists(&self) -> McpToolLists {
        let lists = self.enabled();
        McpToolLists(
            lists
                .map(|(name, s)| (name.clone(), s.tool_lists.clone()))
                .collect(),
        )
    }

    /// The content of `mcp.json`, and a warning for all that did not arrive in it as written.
    pub(crate) fn to_file(
        &self,
        project: &Path,
        passed: &Passed,
        secrets: &KnownSecrets,
    ) -> (Value, Vec<Problem>) {
        let mut warnings = self.warnings.clone();
        let mut servers = Map::new();
        for (name, server) in self.enabled() {
            let (entry, own_warnings) = render::entry(name, server, project, passed, secrets);
            servers.insert(secrets.scrub(name).into_owned(), entry);
            warnings.extend(own_warnings);
        }
        (json!({ "mcpServers": servers }), warnings)
    }

    /// The remote servers' addresses, and those that a local one gets as an argument, as a bridge
    /// such as `mcp-remote` does.
    pub(crate) fn urls(&self, project: &Path, passed: &Passed) -> Vec<String> {
        let mut expander = Expander::new(project, passed);
        let texts = self
            .enabled()
            .flat_map(|(_, server)| match &server.address {
                Address::Remote(url) => std::slice::from_ref(url),
                Address::Local { args, .. } => args.as_deref().unwrap_or_default(),
            });
        let is_url = |text: &String| text.starts_with("https://") || text.starts_with("http://");
        texts
            .map(|text| expander.text(text))
            .filter(is_url)
            .collect()
    }

    fn enabled(&self) -> impl Iterator<Item = (&String, &Server)> {
        let entries = self.by_name.iter();
        entries.filter_map(|(name, server)| Some((name, server.as_ref()?)))
    }
}

/// opencode's `{"enabled": true}`, a Zed extension's `settings`, or a server in Claude's process.
fn is_defined_elsewhere(entry: &Value) -> bool {
    let is_reference = entry["enabled"] == true && entry.get("type").is_none()
        || entry["settings"].is_object()
        || entry["type"] == "sdk";
    is_reference && !server::has_address(entry)
}

fn skipped(message: String) -> Problem {
    Problem::warning(junie_codes::ASSET_SKIPPED, message)
}

fn wrong_shape() -> Error {
    Error::McpInvalid(r#"write it as {"mcpServers": {"NAME": {"command": "…"}}}"#.to_owned())
}

impl fmt::Debug for McpServers {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "McpServers({} servers)", self.enabled().count())
    }
}
