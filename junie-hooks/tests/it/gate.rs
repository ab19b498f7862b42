//! What the gate answers and reports when no person is involved.

use std::borrow::Cow;
use std::sync::Arc;
use std::time::Duration;

use junie_hooks::*;
use junie_scrub::Scrub;
use serde_json::json;
use tokio::io::AsyncWriteExt;

use crate::socket::{KEY, builder, finish, next_code, open, policy};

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
    assert_eq!(
        notice.message,
        "denied Bash: [REDACTED]\n`echo bird [REDACTED]`"
    );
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
    assert_eq!(next_code(&mut gate).await, "junie_tool_denied");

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
    let (gate, _) = open(builder(Policy::default().handler(Arc::new(Hangs))));
    let hook = |event: &str| gate.hooks()[event][0]["hooks"][0].clone();
    assert_eq!(hook("PreToolUse")["blockOnError"], true);
    assert_eq!(hook("PreToolUse")["timeout"], 10);
    assert!(hook("Stop")["blockOnError"].is_null());
}

#[tokio::test]
async fn only_the_events_that_something_listens_to_are_registered() {
    let events = |policy| Vec::from_iter(open(builder(policy)).0.hooks().keys().cloned());
    assert_eq!(events(Policy::default()), ["PreToolUse"]);
    assert_eq!(
        events(policy(json!({"preset": "guarded"}))),
        ["SessionStart", "PreToolUse"]
    );
    assert_eq!(events(Policy::default().handler(Arc::new(Hangs))).len(), 5);
}

#[tokio::test]
async fn a_call_waits_until_the_turn_is_ready() {
    let (ready, is_ready) = tokio::sync::watch::channel(false);
    let (_gate, socket) =
        open(builder(Policy::default()).ready(is_ready, Duration::from_millis(50)));
    assert_eq!(socket.bash("ls").await["decision"], "deny");
    ready.send_replace(true);
    assert_eq!(socket.bash("ls").await, json!({}));
}

#[tokio::test]
async fn only_a_cd_that_ran_carries_over() {
    let (_gate, socket) = open(builder(policy(json!({"preset": "guarded"}))));
    assert_eq!(socket.bash("cd /etc && git push").await["decision"], "deny");
    assert_eq!(socket.bash("touch a").await, json!({}));
    assert_eq!(socket.bash("cd /etc").await, json!({}));
    let answer = socket.bash("touch a").await;
    assert!(answer["reason"].as_str().unwrap().contains("earlier `cd`"));
}

/// Everything is Junie's own, and only `kept` can be saved.
struct AllOwn;

impl junie_policy::OwnWork for AllOwn {
    fn is_own(&self, _: &junie_policy::Discard) -> bool {
        true
    }

    fn save(&self, discard: &junie_policy::Discard) -> Result<String, String> {
        let is_kept = format!("{discard:?}").contains("kept");
        is_kept
            .then(|| "A copy is in /saved".to_owned())
            .ok_or("the disk is full".to_owned())
    }

    fn names_in(&self, _: &std::path::Path) -> Vec<String> {
        vec!["kept".to_owned(), "lost".to_owned()]
    }
}

#[tokio::test]
async fn own_work_is_discarded_only_once_it_is_saved() {
    let (_gate, socket) = open(builder(
        policy(json!({"preset": "guarded"})).own_work(Arc::new(AllOwn)),
    ));
    let answer = socket.bash("rm -r kept").await;
    assert_eq!(answer["decision"], "allow");
    assert!(
        answer["reason"]
            .as_str()
            .unwrap()
            .ends_with("A copy is in /saved")
    );
    assert_eq!(socket.bash("rm -r lost").await["decision"], "deny");
}

#[cfg(unix)]
#[tokio::test]
async fn the_socket_lies_in_the_given_folder_however_long_its_path() {
    let root = tempfile::tempdir().unwrap();
    let folder = root.path().join("a".repeat(120)).join("gate");
    std::fs::create_dir_all(folder.join("left-over")).unwrap();
    let (gate, _) = open(builder(Policy::default()).folder(&folder));
    assert_eq!(gate.folder(), Some(&*folder));
    assert!(folder.join("socket").exists() && !folder.join("left-over").exists());
    finish(gate).await;
    assert!(!folder.exists());
}
