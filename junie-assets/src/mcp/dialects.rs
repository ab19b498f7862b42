//! Where in its settings each tool keeps its servers.

use std::path::Path;

use serde_json::{Map, Value};

use super::server;

/// JSON pointers. A file may have several of these.
const SECTIONS: [&str; 10] = [
    // Claude, Cursor, Gemini, Windsurf, Cline, Copilot and Junie.
    "/mcpServers",
    // VS Code: mcp.json, settings.json in both forms, a workspace and a dev container.
    "/servers",
    "/mcp/servers",
    "/mcp.servers",
    "/settings/mcp/servers",
    "/customizations/vscode/mcp/servers",
    // opencode, Zed, Codex and Amp.
    "/mcp",
    "/context_servers",
    "/mcp_servers",
    "/amp.mcpServers",
];

/// What VS Code and Gemini keep under `mcp`, where opencode has its servers.
const MCP_SETTINGS: [&str; 5] = ["servers", "inputs", "allowed", "excluded", "serverCommand"];

/// The maps of servers in a file, a later one above an earlier, or `None` if it is no MCP file.
pub(super) fn sections(file: &Value, project: &Path) -> Option<Vec<Value>> {
    let mut found: Vec<Value> = SECTIONS
        .into_iter()
        .filter_map(|pointer| section(file, pointer))
        .collect();
    let local = own_entry(file, project).and_then(|entry| entry.get("mcpServers"));
    found.extend(local.cloned());
    if !found.is_empty() || file["projects"].is_object() {
        return Some(found);
    }
    let mut bare = file.as_object()?.clone();
    bare.retain(|key, entry| entry.is_object() || !["$schema", "inputs"].contains(&key.as_str()));
    let has_server = bare.values().any(server::has_address);
    has_server.then(|| vec![bare.into()])
}

/// The names of servers that lie beside `mcpServers`, as after a slip in the indentation.
pub(super) fn strays(file: &Value) -> impl Iterator<Item = &String> {
    let entries = file
        .as_object()
        .filter(|file| file.contains_key("mcpServers"));
    // Claude's `statusLine` and its like are commands too.
    let is_stray = |entry: &Value| server::has_address(entry) && entry["type"] != "command";
    let entries = entries.into_iter().flatten();
    entries.filter_map(move |(name, entry)| is_stray(entry).then_some(name))
}

fn section(file: &Value, pointer: &str) -> Option<Value> {
    match file.pointer(pointer)? {
        // In a bare map, a server may be called `mcp`.
        entry if server::has_address(entry) => None,
        Value::Null => Some(Map::new().into()),
        Value::Array(list) => Some(by_name(list).unwrap_or(Value::Null)),
        Value::Object(entries) if pointer == "/mcp" => {
            let mut entries = entries.clone();
            entries.retain(|key, entry| {
                server::has_address(entry)
                    || (!MCP_SETTINGS.contains(&key.as_str())
                        && entry.get("type").or(entry.get("enabled")).is_some())
            });
            Some(entries.into())
        }
        other => Some(other.clone()),
    }
}

/// Continue lists its servers, each with a `name`.
fn by_name(list: &[Value]) -> Option<Value> {
    let mut servers = Map::new();
    for entry in list {
        let mut entry = entry.as_object()?.clone();
        let name = entry.shift_remove("name")?.as_str()?.to_owned();
        if servers.insert(name, entry.into()).is_some() {
            return None;
        }
    }
    Some(servers.into())
}

/// `~/.claude.json` has an entry for each project.
fn own_entry<'f>(file: &'f Value, project: &Path) -> Option<&'f Value> {
    let mut entries = file["projects"].as_object()?.iter();
    let own = entries.find(|(folder, _)| project == Path::new(folder));
    own.map(|(_, entry)| entry)
}

/// Whether a list beside the servers, Gemini's or Claude's, turns this one off.
pub(super) fn is_turned_off(file: &Value, project: &Path, name: &str) -> bool {
    let names_it = |list: &Value| list.as_array().map(|list| list.iter().any(|n| n == name));
    let own = own_entry(file, project).unwrap_or(&Value::Null);
    let allowed = [&file["mcp"]["allowed"], &file["allowMCPServers"]];
    let excluded = [
        &file["mcp"]["excluded"],
        &file["excludeMCPServers"],
        &file["disabledMcpjsonServers"],
        &own["disabledMcpServers"],
    ];
    allowed
        .into_iter()
        .any(|list| names_it(list) == Some(false))
        || excluded
            .into_iter()
            .any(|list| names_it(list) == Some(true))
}
