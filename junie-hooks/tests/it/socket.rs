//! A gate, with the test in the place of its relay.

use std::path::PathBuf;
use std::time::Duration;

use junie_hooks::*;
use junie_scrub::KnownSecrets;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::UnixStream;

pub(crate) const KEY: &str = "perm-FAKE-0123456789";

pub(crate) fn secrets() -> KnownSecrets {
    KnownSecrets::new([KEY.into()])
}

pub(crate) fn policy(config: Value) -> Policy {
    Policy::new(serde_json::from_value(config).unwrap())
}

pub(crate) fn builder(policy: Policy) -> GateBuilder {
    Gate::builder(policy, HookContext::new("/", "s")).secrets(secrets())
}

pub(crate) fn open(builder: GateBuilder) -> (Gate, Socket) {
    let gate = builder.open(&Relay::at("/bin/sh")).unwrap();
    let socket = Socket(gate.folder().unwrap().join("socket"));
    (gate, socket)
}

pub(crate) async fn finish(gate: Gate) -> Vec<GateEvent> {
    gate.finish(Duration::MAX).await
}

pub(crate) struct Socket(PathBuf);

/// A hook that waits for its answer.
pub(crate) struct Waiting(pub(crate) UnixStream);

impl Socket {
    pub(crate) async fn send(&self, event: &str, payload: impl ToString) -> Waiting {
        let payload = payload.to_string();
        let mut stream = UnixStream::connect(&self.0).await.unwrap();
        let request = format!("{event} {}\n{payload}", payload.len());
        stream.write_all(request.as_bytes()).await.unwrap();
        Waiting(stream)
    }

    pub(crate) async fn begin(&self, tool: &str, input: Value) -> Waiting {
        self.send(
            "PreToolUse",
            json!({"tool_name": tool, "tool_input": input}),
        )
        .await
    }

    pub(crate) async fn begin_bash(&self, line: &str) -> Waiting {
        self.begin("Bash", json!({"command": line})).await
    }

    pub(crate) async fn call(&self, tool: &str, input: Value) -> Value {
        self.begin(tool, input).await.answer().await
    }

    pub(crate) async fn bash(&self, line: &str) -> Value {
        self.begin_bash(line).await.answer().await
    }

    pub(crate) async fn stop(&self, answer: &str) -> Value {
        self.send("Stop", json!({"last_assistant_message": answer}))
            .await
            .answer()
            .await
    }
}

impl Waiting {
    pub(crate) async fn answer(self) -> Value {
        let mut line = String::new();
        BufReader::new(self.0).read_line(&mut line).await.unwrap();
        serde_json::from_str(&line).unwrap()
    }
}
