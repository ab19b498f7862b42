//! What the gate answers and reports when no person is involved.

use std::borrow::Cow;
use std::sync::Arc;
use std::time::Duration;

use junie_hooks::*;
use junie_scrub::Scrub;
use serde_json::json;
use tokio::io::AsyncWriteExt;

use crate::socket::{KEY, builder, finish, open, policy};

struct Hangs;

#[async_trait]
impl HookHandler for Hangs {
    async fn handle(&self, _: &HookInput) -> Result<HookOutput, HandlerError> {
        std::future::pending().await
    }
}

struct HidesHerons;

impl Scrub for HidesHerons {
    fn scrub<'t>(&self, text: &'t str) -> Cow<'t, str> {
        text.replace("heron", "bird").into()
    }
}

fn codes(events: &[GateEvent]) -> Vec<&str> {
    let code = |event: &GateEvent| match event {
        GateEvent::Notice(Notice { code, .. }) | GateEvent::Fatal { code, .. } => Some(*code),
        _ => None,
    };
    events.iter().filter_map(code).collect()
}

#[tokio::test]
async fn rules_see_a_key_and_nobody_else_does() {
    let rules = json!({"rules": [{"match": "perm-FAKE", "decision": "deny", "reason": KEY}]});
    let (gate, socket) = open(builder(policy(rules)).scrub(Arc::new(HidesHerons)));
    assert!(!gate.has_been_reached());
    assert_eq!(
        socket.bash(&format!("echo \x1b heron\n {KEY}")).await,
        json!({"decision": "deny", "reason": "[REDACTED]"})
    );
    assert_eq!(socket.bash("ls").await, json!({}));
    assert!(gate.has_been_reached());

    let events = finish(gate).await;
    let [
        GateEvent::Judged(denied),
        GateEvent::Notice(notice),
        GateEvent::Judged(allowed),
    ] = &events[..]
    else {
        unreachable!("{events:?}")
    };
    assert_eq!(
        (&*denied.summary, denied.decision),
        ("echo bird [REDACTED]", Decision::Deny)
    );
    assert_eq!(notice.message, "denied Bash: [REDACTED]");
    assert_eq!(
        (&*allowed.summary, allowed.decision),
        ("ls", Decision::Allow)
    );
}

#[tokio::test]
async fn the_call_past_the_limit_is_denied_and_the_closing_call_is_free() {
    let (gate, socket) = open(builder(Policy::default()).max_tool_calls(2));
    for tool in ["Read", "submit", "answer", "Read", "submit"] {
        assert_eq!(socket.call(tool, json!({})).await, json!({}));
    }
    for _ in 0..2 {
        assert_eq!(socket.bash("ls").await["decision"], "deny");
    }
    let events = finish(gate).await;
    assert_eq!(
        codes(&events)
            .iter()
            .filter(|code| **code == "junie_tool_limit")
            .count(),
        1
    );
}

#[tokio::test]
async fn an_abandoned_call_is_fatal_and_closes_the_gate() {
    let (mut gate, socket) = open(builder(Policy::default().handler(Arc::new(Hangs))));
    drop(socket.begin_bash("ls").await);
    assert_eq!(codes(&[gate.next_event().await]), ["junie_gate_bypassed"]);
    assert_eq!(socket.bash("ls").await["reason"], "the turn is ending");
}

#[tokio::test]
async fn a_cancel_or_a_relay_that_denied_is_no_bypass() {
    let (mut gate, socket) = open(builder(Policy::default().handler(Arc::new(Hangs))));
    let mut impatient = socket.begin_bash("ls").await;
    impatient.0.write_all(b"g").await.unwrap();
    assert_eq!(gate.next_notice().await.code, "junie_tool_denied");

    let (patient, dying) = (socket.begin_bash("ls").await, socket.begin_bash("ls").await);
    gate.deny_all();
    drop(dying);
    assert_eq!(patient.answer().await["decision"], "deny");
    assert_eq!(
        codes(&gate.finish(Duration::ZERO).await),
        ["junie_hook_failed"]
    );
}

#[tokio::test]
async fn a_full_queue_says_so_and_keeps_what_matters() {
    let rules = json!({"rules": [{"tool": "Write", "decision": "deny"}]});
    let (gate, socket) = open(builder(policy(rules)).max_tool_calls(1100));
    socket.call("Write", json!({})).await;
    for _ in 0..1100 {
        socket.call("Read", json!({})).await;
    }
    let events = finish(gate).await;
    assert_eq!(events.len(), 1025);
    assert_eq!(
        codes(&events),
        [
            "junie_notices_dropped",
            "junie_tool_denied",
            "junie_tool_denied",
            "junie_tool_limit"
        ]
    );
}

#[tokio::test]
async fn a_payload_without_a_tool_or_with_too_many_values_is_denied() {
    let (_gate, socket) = open(builder(Policy::default()));
    let nameless = socket.send("PreToolUse", json!({"tool_input": {}})).await;
    assert_eq!(nameless.answer().await["decision"], "deny");
    assert_eq!(
        socket.call("mcp_a_b", json!(vec![1; 49_000])).await,
        json!({})
    );
    assert_eq!(
        socket.call("mcp_a_b", json!(vec![1; 51_000])).await["decision"],
        "deny"
    );
    assert_eq!(
        socket.call("Write", json!("\",[".repeat(51_000))).await,
        json!({})
    );
}

#[tokio::test]
async fn only_a_tool_call_blocks_on_an_error_and_its_timeout_is_as_before() {
    let (gate, _) = open(builder(Policy::default()));
    let hook = |event: &str| gate.hooks()[event][0]["hooks"][0].clone();
    assert_eq!(hook("PreToolUse")["blockOnError"], true);
    assert_eq!(hook("PreToolUse")["timeout"], 10);
    assert!(hook("Stop")["blockOnError"].is_null());
}
