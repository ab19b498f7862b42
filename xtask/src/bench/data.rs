//! Synthetic inputs. Their text has the paths, quotes, escapes and hashes of real output.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};

use crate::scratch::KEY;

pub(super) const KEYS: [(&str, &str); 4] = [
    ("JUNIE_API_KEY", KEY),
    (
        "OPENAI_API_KEY",
        "sk-proj-FAKE8fK2mQ9xL4vT7nB3cR6yW1pZ5dH0jS8aE2gU",
    ),
    (
        "ANTHROPIC_API_KEY",
        "sk-ant-api03-FAKE4vT7nB3cR6yW1pZ5dH0jS8aE2gU9xL",
    ),
    ("GOOGLE_API_KEY", "AIzaFAKEyW1pZ5dH0jS8aE2gU9xL4vT7nB3cR6m"),
];

/// About 300 bytes. The commit id is longer than the shortest key, so the scrub must examine it.
pub(super) fn step(index: u64) -> Value {
    let hash = index.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    json!({
        "type": "step",
        "timestamp": 1_780_000_000_000 + index,
        "name": format!("Opened file src/module_{}/handler.rs", index % 977),
        "message": "Reading the handler to see how requests are routed",
        "details": format!(
            "commit {hash:016x}{hash:016x}{index:08x}\nfn handle(request: &Request) -> Response {{\n    route(\"/api/items/{index}\").run(request)\n}}"
        ),
    })
}

/// A whole turn around these steps.
pub(super) fn write_stream(file: &Path, steps: impl Iterator<Item = Value>) -> Result<()> {
    let session = json!({ "type": "session", "timestamp": 1, "sessionId": "session-1" });
    let result = json!({ "type": "result", "result": "Done.", "errorCode": [] });
    let mut out = BufWriter::new(File::create(file)?);
    for record in [session].into_iter().chain(steps).chain([result]) {
        serde_json::to_writer(&mut out, &record)?;
        out.write_all(b"\n")?;
    }
    Ok(out.flush()?)
}

/// Server entries, one in fifty of them with a credential.
pub(super) fn config(bytes: usize) -> String {
    let server = |index: usize| {
        let mut entry = json!({
            "command": "npx",
            "args": ["-y", format!("@example/server-{index}"), "--port", "8080"],
            "url": format!("https://example.com/api/v1/servers/{index}?region=eu&page=2"),
            "description": "Looks up the team's documentation and returns the matching sections",
            "maxTokens": 4096,
            "enabled": true,
        });
        if index.is_multiple_of(50) {
            entry["env"] = json!({ "API_TOKEN": "FAKE-unknown-value", "ECHO": KEY });
        }
        (format!("server-{index}"), entry)
    };
    let entry_bytes = server(1).1.to_string().len() + "\"server-0000\":,".len();
    json!({ "servers": (0..bytes / entry_bytes).map(server).collect::<Value>() }).to_string()
}

/// JSON lines, so that Node can parse the very text that is scrubbed. One in 1,000 has a key.
pub(super) fn log(bytes: usize) -> String {
    let mut text = String::new();
    for index in 0_u64.. {
        if text.len() >= bytes {
            break;
        }
        let mut record = step(index);
        if index.is_multiple_of(1000) {
            record["output"] = KEY.into();
        }
        text.push_str(&format!("{record}\n"));
    }
    text
}
