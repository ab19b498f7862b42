//! The mappings and the verdicts.

use std::sync::Arc;

use junie_hooks::*;
use proptest::prelude::*;
use serde_json::{Value, json};

fn policy(config: Value) -> Policy {
    Policy::new(serde_json::from_value(config).unwrap())
}

fn verdict(policy: &Policy, tool: &str, input: Value) -> Option<Decision> {
    let input = HookContext::new("/app", "s").input(HookEvent::tool_call(tool, input));
    let runtime = tokio::runtime::Builder::new_current_thread()
        .build()
        .unwrap();
    runtime.block_on(policy.handle(&input)).unwrap().decision
}

fn answer(event: &str, normalized: Value) -> Value {
    HookOutput::from_json(&normalized).unwrap().to_native(event)
}

#[test]
fn each_event_has_its_normalized_form() {
    let tool = json!({"tool_name": "Write", "tool_input": {"file_path": "a"}});
    for (name, payload, can_block, fields) in [
        (
            "SessionStart",
            json!({"source": "resume", "cwd": "/home", "session_id": "native"}),
            false,
            json!({"source": "resume"}),
        ),
        (
            "SessionStart",
            json!({"source": "compact"}),
            false,
            json!({"source": "startup"}),
        ),
        (
            "PreToolUse",
            tool,
            true,
            json!({"toolName": "Write", "toolInput": {"file_path": "a"}}),
        ),
        (
            "Stop",
            json!({"stop_hook_active": true, "last_assistant_message": "m"}),
            true,
            json!({"stopHookActive": true, "lastAssistantMessage": "m"}),
        ),
        (
            "StopFailure",
            json!({}),
            false,
            json!({"error": "unknown", "errorDetails": ""}),
        ),
        ("SessionEnd", json!({}), false, json!({"reason": "other"})),
    ] {
        let mut expected = json!({
            "hookEventName": name, "cwd": "/app", "sessionId": "s", "runtime": "cli",
            "adapter": "junie", "hookSource": "native", "canBlock": can_block,
        });
        expected
            .as_object_mut()
            .unwrap()
            .extend(fields.as_object().unwrap().clone());
        let input =
            HookContext::new("/app", "s").input(HookEvent::from_native(name, &payload).unwrap());
        assert_eq!(json!(input), expected);
    }
}

#[test]
fn malformed_payloads_and_answers_are_errors() {
    for payload in [
        json!([]),
        json!({"tool_name": 1}),
        json!({"tool_name": " "}),
        json!({"tool": "Bash", "tool_input": {}}),
        json!({"hook_event_name": "Stop"}),
    ] {
        assert!(
            HookEvent::from_native("PreToolUse", &payload).is_err(),
            "{payload}"
        );
    }
    let typo = json!({"hookSpecificOutput": {"permissionDecision": "Denied"}});
    for output in [
        json!([]),
        json!("deny"),
        json!({"continue": "no"}),
        json!({"hookSpecificOutput": "deny"}),
        json!({"permit": false}),
        json!({"permit": false, "reason": "no"}),
        json!({"hookSpecificOutput": {"permit": false}}),
        typo,
    ] {
        assert!(HookOutput::from_json(&output).is_err(), "{output}");
    }
}

#[test]
fn answers_have_their_native_form() {
    let halt = json!({"continue": false, "stopReason": "r"});
    for silent in [
        json!({}),
        json!({"continue": true, "trace": 1}),
        json!({"reason": "fine"}),
    ] {
        assert_eq!(answer("PreToolUse", silent), json!({}));
    }
    assert_eq!(
        answer("PreToolUse", halt.clone()),
        json!({"decision": "deny", "reason": "r"})
    );
    assert_eq!(answer("Stop", halt.clone()), halt);
    let more = json!({"decision": "block", "reason": "run the tests"});
    assert_eq!(answer("Stop", more.clone()), more);
    assert_eq!(
        answer("SessionStart", json!({"systemMessage": "hi"})),
        json!({"systemMessage": "hi"})
    );
    let torn = json!({"continue": false, "hookSpecificOutput": {"permissionDecision": "allow"}});
    assert_eq!(answer("PreToolUse", torn)["decision"], "deny");
}

#[test]
fn a_rule_takes_the_whole_name_and_any_string() {
    let policy = policy(
        json!({"rules": [{"tool": "bash|Write", "match": "^git push", "decision": "deny"}]}),
    );
    assert_eq!(
        verdict(&policy, "Bash", json!({"a": [1, {"b": "git push -f"}]})),
        Some(Decision::Deny)
    );
    assert_eq!(
        verdict(&policy, "Bash", json!({"git push": "git status"})),
        None
    );
    assert_eq!(verdict(&policy, "TodoWrite", json!("git push")), None);
}

#[test]
fn a_bad_regex_is_refused_without_being_quoted() {
    for rule in [
        json!({"match": "FAKE-secret(", "decision": "deny"}),
        json!({"tool": "FAKE)(b", "decision": "deny"}),
    ] {
        let error = serde_json::from_value::<Rule>(rule)
            .unwrap_err()
            .to_string();
        assert!(
            error.contains("not a valid regex") && !error.contains("FAKE"),
            "{error}"
        );
    }
}

#[test]
fn filters_and_plan_mode_deny_by_name_but_spare_submit() {
    let filter = json!({"include": ["read", "write", "MCP_*_get*"], "exclude": ["*_secrets_*"]});
    let named = Policy::default()
        .tools(serde_json::from_value(filter).unwrap())
        .plan_mode(true);
    for (tool, is_denied) in [
        ("Read", false),
        ("open_entire_file", false),
        ("create", true),
        ("Write", true),
        ("Bash", true),
        ("mcp_db_get_row", false),
        ("mcp_secrets_get", true),
        ("mcp_get", true),
        ("submit", false),
        ("answer", false),
    ] {
        assert_eq!(
            verdict(&named, tool, json!({})).is_some(),
            is_denied,
            "{tool}"
        );
    }
    assert_eq!(
        verdict(
            &policy(json!({"rules": [{"decision": "deny"}]})),
            "submit",
            json!({})
        ),
        None
    );
}

#[test]
fn a_program_that_cannot_relay_opens_no_gate() {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .unwrap();
    let _inside = runtime.enter();
    for relay in [Relay::default(), Relay::at("/missing")] {
        let gate = Gate::builder(Policy::default(), HookContext::new("/", "s")).open(&relay);
        assert_eq!(gate.unwrap_err().code(), "junie_gate_unavailable");
    }
}

#[test]
fn cmd_gets_quotes_and_no_percent() {
    assert_eq!(
        Shell::Cmd.join(&[r"C:\A & B\x.exe", "Stop"]).unwrap(),
        r#"@"C:\A & B\x.exe" "Stop""#
    );
    assert!(Shell::Cmd.join(&[r"C:\%PATH%\x.exe"]).is_err());
}

fn decisions() -> impl Strategy<Value = Decision> {
    prop::sample::select(&[Decision::Allow, Decision::Ask, Decision::Deny][..])
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, ..junie_fixtures::seeded() })]

    #[test]
    fn the_strictest_verdict_wins_wherever_it_stands(
        rules in prop::collection::vec(decisions(), 0..4),
        handlers in prop::collection::vec(decisions(), 0..4),
        hardens: bool,
    ) {
        let as_rules = |all: &[Decision]| all.iter().map(|decision| json!({"decision": decision})).collect::<Value>();
        let mut whole = policy(json!({"rules": as_rules(&rules), "onAsk": if hardens { "deny" } else { "pass" }}));
        for decision in &handlers {
            whole = whole.handler(Arc::new(policy(json!({"rules": as_rules(&[*decision]), "onAsk": "pass"}))));
        }
        let has = |decision| rules.contains(&decision) || handlers.contains(&decision);
        let expected = [Decision::Deny, Decision::Ask, Decision::Allow].into_iter().find(|&decision| has(decision));
        let expected = expected.map(|decision| if hardens && decision == Decision::Ask { Decision::Deny } else { decision });
        prop_assert_eq!(verdict(&whole, "Bash", json!({})), expected);
    }

    #[test]
    fn a_verdict_keeps_its_reason_and_blocks_only_where_it_may(decision in decisions(), reason in "x\\PC*") {
        let output = json!({"hookSpecificOutput": {"permissionDecision": decision, "permissionDecisionReason": reason}});
        prop_assert_eq!(answer("PreToolUse", output.clone()), json!({"decision": decision, "reason": reason}));
        for event in ["SessionStart", "StopFailure", "SessionEnd"] {
            prop_assert_eq!(answer(event, output.clone()), json!({}));
        }
    }

    // `cmd` has no command that prints a word without its quotes.
    #[cfg(unix)]
    #[test]
    fn a_real_shell_reads_back_any_word(word in "[ '\"$`\\\\!*;\n(a-cé]{0,12}") {
        let line = Shell::Posix.join(&["printf", "%s", &word]).unwrap();
        let output = std::process::Command::new("sh").args(["-c", &line]).output().unwrap();
        prop_assert_eq!(output.stdout, word.as_bytes());
    }
}
