//! What the gate does at the end of Junie's work, and when it is cut off from Junie.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use junie_hooks::*;
use serde_json::json;

use crate::socket::{builder, open, policy};

#[derive(Default)]
struct WantsDone {
    tools_run: AtomicU32,
}

#[async_trait]
impl StopCheck for WantsDone {
    async fn objection(&self, answer: Option<&str>) -> Option<Objection> {
        (answer != Some("done")).then(|| Objection {
            headline: "it is not done".to_owned(),
            for_junie: "Say done.".to_owned(),
        })
    }

    fn longest_run(&self) -> Duration {
        Duration::from_secs(600)
    }

    fn note_tool_run(&self) {
        self.tools_run.fetch_add(1, Ordering::Relaxed);
    }
}

#[tokio::test]
async fn a_check_sends_junie_back_and_hears_of_each_tool_that_runs() {
    let check = Arc::new(WantsDone::default());
    let no_writes = policy(json!({"rules": [{"tool": "Write", "decision": "deny"}]}));
    let (gate, socket) = open(builder(no_writes).stop_check(Some(check.clone())));
    assert!(gate.hooks()["Stop"][0]["hooks"][0]["timeout"].as_u64() > Some(600 + 598));
    assert_eq!(
        socket.stop("no").await,
        json!({"decision": "block", "reason": "Say done."})
    );
    assert_eq!(socket.stop("done").await, json!({}));
    for (tool, expected) in [("submit", 0), ("Write", 0), ("Read", 1)] {
        socket.call(tool, json!({})).await;
        assert_eq!(check.tools_run.load(Ordering::Relaxed), expected, "{tool}");
    }
}

#[tokio::test]
async fn a_closing_call_counts_only_while_it_is_the_last_thing_that_junie_did() {
    let check = Arc::new(WantsDone::default());
    let (gate, socket) = open(builder(Policy::default()).stop_check(Some(check)));
    assert!(!gate.has_seen_closing_call() && !gate.guards_tool_calls());
    socket.call("submit", json!({})).await;
    socket.stop("done").await;
    assert!(gate.has_seen_closing_call());
    socket.stop("no").await;
    assert!(!gate.has_seen_closing_call());
    socket.call("answer", json!({})).await;
    socket.bash("ls").await;
    assert!(!gate.has_seen_closing_call());
}

#[cfg(unix)]
#[tokio::test]
async fn a_deleted_socket_is_fatal_during_the_turn_and_at_its_end() {
    use crate::socket::finish;

    let is_unavailable = |event: &GateEvent| matches!(event, GateEvent::Fatal { code, .. } if *code == "junie_gate_unavailable");
    let cut_off = || {
        let (gate, _) = open(builder(Policy::default()).max_tool_calls(9));
        std::fs::remove_dir_all(gate.folder().unwrap()).unwrap();
        gate
    };
    assert!(is_unavailable(&cut_off().next_event().await));
    assert!(matches!(&finish(cut_off()).await[..], [event] if is_unavailable(event)));
}
