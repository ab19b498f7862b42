//! The kind of command that one answer covers, and the rule that would allow a call.

use junie_policy::{Preset, Rule};
use serde_json::json;

use crate::support::{bash, preset, runs};

fn kind(line: &str) -> Option<String> {
    let verdict = bash(&preset(Preset::Guarded), line);
    verdict.questions().next().unwrap().0.kind.clone()
}

#[test]
fn a_kind_leaves_out_names_and_keeps_options() {
    for (line, expected) in [
        ("git push", "git push"),
        ("npm test && git push -u origin HEAD:topic 2>&1", "git push"),
        ("git push origin $(git branch --show-current)", "git push"),
        ("git push --force origin main", "git push --force"),
        ("git push origin main -uf", "git push -f"),
        ("git push --delete origin main", "git push --delete origin"),
        ("kubectl -n prod apply -f a.yaml", "kubectl apply -n prod"),
        ("kubectl delete namespace a", "kubectl delete namespace a"),
        ("gh pr merge 12 --squash", "gh pr merge"),
        ("gh pr merge 12 --admin", "gh pr merge --admin"),
        ("./git push", "./git push"),
    ] {
        assert_eq!(kind(line).as_deref(), Some(expected), "{line}");
    }
}

#[test]
fn what_may_hide_a_more_dangerous_form_has_no_kind() {
    for line in [
        "git push origin +main",
        "git push origin :main",
        "git push https://example.com/a.git",
        "git push $FLAGS",
        "GIT_SSH_COMMAND=x git push",
        "git push > ~/.bashrc",
        "rm -rf src",
        "cat .env",
    ] {
        assert_eq!(kind(line), None, "{line}");
    }
}

#[test]
fn the_rule_that_a_remedy_names_allows_the_call() {
    let calls = [
        (
            "Bash",
            json!({"command": "npm test && git push origin 'a b' 2>&1"}),
        ),
        ("Bash", json!({"command": "rm -rf src"})),
        ("Read", json!({"path": "api/.env"})),
        ("Read", json!({"path": "/home/pat/.aws/config"})),
        ("Write", json!({"path": ".git/hooks/pre-push"})),
    ];
    for (tool, input) in calls {
        let judge = preset(Preset::Guarded);
        let remedy = judge.judge(tool, &input).ruling.unwrap().remedy.unwrap();
        let fields = remedy
            .strip_prefix("the rule {")
            .and_then(|rest| rest.strip_suffix(", decision: allow}"));
        let (key, value) = fields
            .and_then(|field| field.split_once(": "))
            .expect(&remedy);
        let value: String = serde_json::from_str(value).unwrap();
        let rule: Rule = serde_json::from_value(json!({key: value, "decision": "allow"})).unwrap();
        assert!(runs(&judge.rules([rule]).judge(tool, &input)), "{remedy}");
    }
    let remedy = |line: &str| {
        bash(&preset(Preset::Guarded), line)
            .ruling
            .unwrap()
            .remedy
            .unwrap()
    };
    assert!(remedy("touch ../a").starts_with("--add-dir"));
    assert_eq!(
        remedy("git push; npm publish").matches("the rule").count(),
        2
    );
    assert_eq!(remedy("$program"), "--preset none");
    let pushes: String = (1..9).map(|at| format!("git push remote{at};")).collect();
    assert_eq!(remedy(&pushes).matches("the rule").count(), 5);
}

#[test]
fn no_rule_is_offered_for_a_name_that_a_glob_would_read_as_a_pattern() {
    let verdict = preset(Preset::Guarded).judge("Read", &json!({ "path": "[id]/.env" }));
    assert_eq!(verdict.ruling.unwrap().remedy.unwrap(), "--preset none");
}
