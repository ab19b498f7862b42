//! Questions to a person, and the answers that last.

use std::sync::Arc;
use std::time::Duration;

use junie_hooks::*;
use serde_json::{Value, json};
use tokio::sync::{mpsc, oneshot};

use crate::socket::{KEY, Socket, builder, finish, next_code, open, policy};

type Asked = (Question, oneshot::Sender<Answer>);

/// Hands each question to the test.
struct Person(mpsc::UnboundedSender<Asked>);

#[async_trait]
impl Approver for Person {
    async fn approve(&self, question: &Question) -> Result<Answer, HandlerError> {
        let (reply, answer) = oneshot::channel();
        self.0.send((question.clone(), reply))?;
        Ok(answer.await?)
    }
}

struct Desk {
    gate: Gate,
    socket: Socket,
    questions: mpsc::UnboundedReceiver<Asked>,
}

impl Desk {
    fn new(builder: GateBuilder) -> Self {
        let (sender, questions) = mpsc::unbounded_channel();
        let (gate, socket) = open(builder.approver(Arc::new(Person(sender))));
        Self {
            gate,
            socket,
            questions,
        }
    }

    async fn next(&mut self) -> Asked {
        let asked = tokio::time::timeout(Duration::from_secs(30), self.questions.recv());
        asked.await.unwrap().unwrap()
    }

    /// Makes a call that must be asked about, and gives the question and Junie's decision.
    async fn answer(&mut self, line: &str, answer: Answer) -> (Question, Value) {
        let waiting = self.socket.begin_bash(line).await;
        let (question, reply) = self.next().await;
        reply.send(answer).unwrap();
        (question, waiting.answer().await["decision"].take())
    }

    /// The answers as the next turn gets them.
    async fn stored_answers(self) -> Vec<Remembered> {
        let events = finish(self.gate).await.into_iter();
        let answers: Vec<_> = events
            .filter_map(|event| match event {
                GateEvent::Remember(answer) => Some(answer),
                _ => None,
            })
            .collect();
        serde_json::from_value(json!(answers)).unwrap()
    }
}

fn asking() -> Policy {
    policy(json!({"rules": [{"match": "deploy", "decision": "ask", "reason": "it is live"}]}))
}

fn listing(policy: Policy, ask: &[&str]) -> Policy {
    policy.lists(&serde_json::from_value(json!({"ask": ask})).unwrap())
}

#[tokio::test]
async fn a_person_sees_the_call_without_keys_and_decides_once() {
    let mut desk = Desk::new(builder(asking()));
    let line = format!("deploy {KEY}");
    let (question, decision) = desk.answer(&line, Answer::AllowOnce).await;
    assert_eq!(
        json!(question),
        json!({
            "toolName": "Bash", "toolInput": {"command": "deploy [REDACTED]"},
            "reason": "it is live", "source": "rule", "subjectKey": "Bash", "listEntries": [],
            "kind": "deploy [REDACTED]",
        })
    );
    assert_eq!(decision, "allow");
    assert!(matches!(
        desk.gate.next_event().await,
        GateEvent::QuestionOpened { .. }
    ));
    assert_eq!(desk.gate.next_event().await, GateEvent::QuestionClosed);
    assert_eq!(desk.answer(&line, Answer::DenyOnce).await.1, "deny");
    assert_eq!(desk.stored_answers().await, []);
}

#[tokio::test]
async fn an_answer_for_the_session_covers_the_exact_call_and_lifts_no_denial() {
    let mut desk = Desk::new(builder(asking()));
    let line = format!("deploy {KEY}");
    desk.answer(&line, Answer::AllowForSession).await;
    desk.answer("deploy [REDACTED]", Answer::DenyForSession)
        .await;
    let answers = desk.stored_answers().await;
    assert!(!json!(answers).to_string().contains("deploy"));

    let mut desk = Desk::new(builder(asking()).remembered(answers.clone()));
    assert_eq!(desk.socket.bash(&line).await["decision"], "allow");
    assert_eq!(
        desk.socket.bash("deploy [REDACTED]").await["decision"],
        "deny"
    );
    desk.answer(&format!("{line} --all"), Answer::DenyOnce)
        .await;

    for strict in [
        json!({"default": "deny"}),
        json!({"default": "ask", "onAsk": "deny"}),
    ] {
        let desk = Desk::new(builder(policy(strict)).remembered(answers.clone()));
        assert_eq!(desk.socket.bash(&line).await["decision"], "deny");
    }
}

#[tokio::test]
async fn a_stored_answer_keeps_its_meaning_in_any_order_of_keys() {
    // The digest of `["call","Bash",{"command":"deploy","timeout":5}]`.
    let stored = json!([{"sha256": "1935e1dd39cfc16354db255cb17956905be74994259af5a7c95d24c1076f2198", "allow": true}]);
    let answers = serde_json::from_value(stored).unwrap();
    let (_gate, socket) = open(builder(asking()).remembered(answers));
    let answer = socket
        .call("Bash", json!({"timeout": 5, "command": "deploy"}))
        .await;
    assert_eq!(answer["decision"], "allow");
}

#[tokio::test]
async fn an_answer_to_the_hosts_list_covers_its_entry_and_no_other_question() {
    let mut desk = Desk::new(builder(listing(
        asking(),
        &["Bash(docker:*)", "Bash(kill:*)"],
    )));
    let (question, _) = desk.answer("docker ps", Answer::AllowForSession).await;
    assert_eq!(question.source, QuestionSource::HostList);
    assert_eq!(question.list_entries, ["Bash(docker:*)"]);
    assert_eq!(desk.socket.bash("docker images").await["decision"], "allow");
    assert_eq!(
        desk.answer("docker ps; kill 1", Answer::DenyOnce).await.1,
        "deny"
    );
    let (question, _) = desk.answer("docker stack deploy", Answer::DenyOnce).await;
    assert_eq!(question.source, QuestionSource::Rule);
    assert!(question.list_entries.is_empty());

    let passes_on = json!({"onAsk": "pass", "rules": [{"match": "deploy", "decision": "ask"}]});
    let plugin = Policy::default().handler(Arc::new(policy(passes_on)));
    let answers = desk.stored_answers().await;
    let mut desk = Desk::new(builder(listing(plugin, &["Bash(docker:*)"])).remembered(answers));
    let (question, _) = desk.answer("docker stack deploy", Answer::DenyOnce).await;
    assert_eq!(question.source, QuestionSource::Handler);
}

#[tokio::test]
async fn questions_queue_and_a_lasting_answer_settles_those_that_wait() {
    let mut desk = Desk::new(builder(asking()));
    let first = desk.socket.begin_bash("deploy a").await;
    let (_, reply) = desk.next().await;
    let other = desk.socket.begin_bash("deploy b").await;
    let same = desk.socket.begin_bash("deploy a").await;
    assert_eq!(desk.socket.bash("ls").await, json!({}));
    assert!(desk.questions.is_empty());

    reply.send(Answer::AllowForSession).unwrap();
    assert_eq!(first.answer().await["decision"], "allow");
    assert_eq!(same.answer().await["decision"], "allow");
    let (question, reply) = desk.next().await;
    assert_eq!(question.tool_input["command"], "deploy b");
    drop(reply);
    assert_eq!(other.answer().await["decision"], "deny");
}

#[tokio::test]
async fn silence_denies_every_question_before_junies_timeout() {
    let mut desk = Desk::new(builder(asking()).approval_timeout(Duration::from_millis(100)));
    let mut calls = Vec::new();
    for number in 0..20 {
        calls.push(desk.socket.begin_bash(&format!("deploy {number}")).await);
    }
    for call in calls {
        let answer = call.answer().await;
        assert!(
            answer["reason"]
                .as_str()
                .unwrap()
                .contains("approvalTimeout"),
            "{answer}"
        );
    }
    assert!(desk.questions.len() < 20 && desk.next().await.1.is_closed());

    let timeout = |desk: Desk| desk.gate.hooks()["PreToolUse"][0]["hooks"][0]["timeout"].clone();
    assert_eq!(timeout(Desk::new(builder(asking()))), 3 * 600 + 21);
    let longest = timeout(Desk::new(builder(asking()).approval_timeout(Duration::MAX)));
    assert!(longest.as_i64().unwrap() * 1000 < i32::MAX.into());
}

#[tokio::test]
async fn a_cancel_closes_the_question_with_a_denial() {
    let mut desk = Desk::new(builder(asking()));
    let waiting = desk.socket.begin_bash("deploy").await;
    let (_, reply) = desk.next().await;
    desk.gate.deny_all();
    assert_eq!(waiting.answer().await["decision"], "deny");
    assert!(reply.is_closed());
    assert!(finish(desk.gate).await.contains(&GateEvent::QuestionClosed));
}

#[tokio::test]
async fn a_stop_during_a_question_is_a_bypass() {
    let mut desk = Desk::new(builder(asking()));
    let _waiting = desk.socket.begin_bash("deploy").await;
    let _open = desk.next().await;
    desk.socket.stop("done").await;
    assert_eq!(next_code(&mut desk.gate).await, "junie_gate_bypassed");
}

#[tokio::test]
async fn with_nobody_to_ask_only_pass_leaves_it_to_junie() {
    let rules = json!([{"match": "deploy", "decision": "ask"}]);
    for (policy, expected) in [
        (asking(), "deny"),
        (policy(json!({"rules": rules, "onAsk": "Pass"})), "ask"),
        (listing(policy(json!({"onAsk": "pass"})), &["Bash"]), "ask"),
        (policy(json!({"rules": rules, "default": "allow"})), "deny"),
        (policy(json!({"rules": rules, "preset": "guarded"})), "deny"),
        (listing(asking(), &["Bash"]), "deny"),
    ] {
        let (_gate, socket) = open(builder(policy.clone()));
        assert_eq!(
            socket.bash("deploy").await["decision"],
            expected,
            "{policy:?}"
        );
    }
}

#[tokio::test]
async fn an_answer_for_a_kind_covers_no_more_dangerous_form_and_no_other_question() {
    let rules = json!([{"run": "git push origin main", "decision": "ask"}, {"match": "#urgent", "decision": "ask"}]);
    let guarded = || builder(policy(json!({"preset": "guarded", "rules": rules})));
    let mut desk = Desk::new(guarded());
    let (question, _) = desk.answer("git push -u origin a", Answer::AllowKind).await;
    assert_eq!(question.kind.as_deref(), Some("git push"));

    let mut desk = Desk::new(guarded().remembered(desk.stored_answers().await));
    assert_eq!(
        desk.socket.bash("npm test && git push origin b").await["decision"],
        "allow"
    );
    for line in [
        "git push --force",
        "git push origin +b",
        "git push && npm publish",
        "git push origin main",
        "git push #urgent",
    ] {
        assert_eq!(desk.answer(line, Answer::DenyOnce).await.1, "deny");
    }
}

#[tokio::test]
async fn a_persons_reason_reaches_junie() {
    let mut desk = Desk::new(builder(asking()));
    let waiting = desk.socket.begin_bash("deploy").await;
    let answer = Answer::DenyWithReason {
        reason: "use a branch".to_owned(),
        for_session: false,
    };
    desk.next().await.1.send(answer).unwrap();
    assert_eq!(
        waiting.answer().await,
        json!({"decision": "deny", "reason": "a person denied this, and said: use a branch"})
    );
}
