//! A gate, with the test in the place of its relay.

use std::time::Duration;

use junie_hooks::*;
use junie_scrub::KnownSecrets;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
#[cfg(unix)]
use tokio::net::UnixStream as Stream;
#[cfg(windows)]
use tokio::net::windows::named_pipe::{ClientOptions, NamedPipeClient as Stream};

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
    let gate = builder
        .open(&Relay::at(std::env::current_exe().unwrap()))
        .unwrap();
    // The address is the command's last quoted word.
    let command = gate.hooks()["PreToolUse"][0]["hooks"][0]["command"].as_str();
    let address = command.unwrap().rsplit(['\'', '"']).nth(1).unwrap();
    let socket = Socket(address.to_owned());
    (gate, socket)
}

/// The code of the next warning or failure.
pub(crate) async fn next_code(gate: &mut Gate) -> &'static str {
    loop {
        if let GateEvent::Notice(Notice { code, .. }) | GateEvent::Fatal { code, .. } =
            gate.next_event().await
        {
            return code;
        }
    }
}

pub(crate) async fn finish(gate: Gate) -> Vec<GateEvent> {
    gate.finish(Duration::MAX).await
}

pub(crate) struct Socket(String);

/// A hook that waits for its answer.
pub(crate) struct Waiting(pub(crate) Stream);

impl Socket {
    #[cfg(unix)]
    async fn connect(&self) -> Stream {
        Stream::connect(&self.0).await.unwrap()
    }

    /// The pipe is busy until the gate has taken the call before.
    #[cfg(windows)]
    async fn connect(&self) -> Stream {
        const ERROR_PIPE_BUSY: i32 = 231;
        loop {
            match ClientOptions::new().open(&self.0) {
                Err(error) if error.raw_os_error() == Some(ERROR_PIPE_BUSY) => {
                    tokio::task::yield_now().await;
                }
                other => return other.unwrap(),
            }
        }
    }

    pub(crate) async fn send(&self, event: &str, payload: impl ToString) -> Waiting {
        let payload = payload.to_string();
        let mut stream = self.connect().await;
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
