//! A running `serve`, and a host's ways to talk to it.

use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout};

use serde_json::{Value, json};

use crate::world::{World, wait};

pub(crate) struct Server<'w> {
    world: &'w World,
    pub(crate) child: Child,
    pub(crate) lines: Lines<BufReader<ChildStdout>>,
}

impl<'w> Server<'w> {
    pub(crate) fn spawn(world: &'w World) -> Self {
        let mut child = world.command(&["serve"]).spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let mut server = Self {
            world,
            child,
            lines,
        };
        assert_eq!(server.next()["protocol"], 1);
        server
    }

    pub(crate) fn started(world: &'w World) -> Self {
        let mut server = Self::spawn(world);
        server.start(json!({}));
        assert_eq!(server.next()["type"], "started");
        server
    }

    pub(crate) fn start(&mut self, mut settings: Value) {
        (settings["type"], settings["session"]) = (json!("start"), json!("s"));
        settings["project"] = json!(self.world.path("project"));
        self.send(settings);
    }

    pub(crate) fn send(&mut self, line: impl std::fmt::Display) {
        self.child
            .stdin
            .as_ref()
            .unwrap()
            .write_all(format!("{line}\n").as_bytes())
            .unwrap();
    }

    pub(crate) fn message(&mut self, content: impl Into<Value>) {
        self.send(json!({"type": "message", "content": content.into()}));
    }

    pub(crate) fn next(&mut self) -> Value {
        serde_json::from_str(&self.lines.next().unwrap().unwrap()).unwrap()
    }

    /// The lines up to a turn's `exit`, with each call answered.
    pub(crate) fn turn_with(
        &mut self,
        mut answer: impl FnMut(&Value) -> Result<Value, &str>,
    ) -> Vec<Value> {
        let mut lines = Vec::<Value>::new();
        while lines
            .last()
            .is_none_or(|line| line["event"]["type"] != "exit")
        {
            let line = self.next();
            if line["type"] == "call" {
                self.send(match answer(&line["call"]) {
                    Ok(result) => json!({"type": "reply", "id": line["id"], "result": result}),
                    Err(error) => json!({"type": "reply", "id": line["id"], "error": error}),
                });
            }
            lines.push(line);
        }
        lines
    }

    pub(crate) fn exit_code(&mut self) -> Value {
        self.turn_with(|_| Err("unasked for")).pop().unwrap()["event"]["data"]["exitCode"].take()
    }

    pub(crate) fn stop(mut self) {
        self.send(json!({"type": "stop"}));
        assert!(self.lines.next().is_none());
        wait(self.child).ok();
    }
}
