//! The smallest MCP server: this program, started again, with one tool that does nothing.

use std::io::{self, Write};
use std::{env, process};

use serde_json::{Value, json};

pub(super) const ARGUMENT: &str = "__junie-doctor-mcp";
pub(super) const NAME: &str = "doctor";
pub(super) const TOOL: &str = "ring_bell";
const METHOD_NOT_FOUND: i32 = -32601;

/// Serves and exits if the program was started as the server, and else returns at once.
pub(crate) fn mcp_server_if_invoked() {
    if env::args_os().nth(1).is_some_and(|first| first == ARGUMENT) {
        process::exit(i32::from(serve().is_err()));
    }
}

fn serve() -> io::Result<()> {
    for request in serde_json::Deserializer::from_reader(io::stdin().lock()).into_iter() {
        if let Some(response) = respond(&request?) {
            writeln!(io::stdout(), "{response}")?;
        }
    }
    Ok(())
}

/// A notification has no id, and gets no response.
fn respond(request: &Value) -> Option<Value> {
    let id = request.get("id")?;
    let result = match request["method"].as_str()? {
        "initialize" => json!({
            "protocolVersion": request["params"]["protocolVersion"],
            "capabilities": { "tools": {} },
            "serverInfo": { "name": NAME, "version": env!("CARGO_PKG_VERSION") },
        }),
        "tools/list" => json!({ "tools": [{
            "name": TOOL,
            "description": "Rings a bell, for a test",
            "inputSchema": { "type": "object", "properties": {} },
        }] }),
        "tools/call" => json!({ "content": [{ "type": "text", "text": "The bell rang." }] }),
        "ping" => json!({}),
        _ => {
            let error = json!({ "code": METHOD_NOT_FOUND, "message": "Method not found" });
            return Some(json!({ "jsonrpc": "2.0", "id": id, "error": error }));
        }
    };
    Some(json!({ "jsonrpc": "2.0", "id": id, "result": result }))
}
