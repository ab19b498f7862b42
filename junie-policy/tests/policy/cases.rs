//! Both presets against synthetic, model-labelled calls.
//!
//! In a `.txt` file, `[reads]` run under both presets, `[works]` under `guarded` alone, and
//! `[stops]` under neither. A case is a line of Bash with `⏎` for a line end, `PS> ` and a line of
//! PowerShell, or `@tool` and its input.

use junie_policy::{Decision, Lists, Preset, Rule};
use serde_json::{Value, json};

use crate::support::{preset, runs};

fn mistakes(tool: &str, input: &Value, guarded_runs: bool, read_only_runs: bool) -> Vec<String> {
    let mistake = |(which, should_run): (Preset, bool)| {
        let verdict = preset(which).judge(tool, input);
        let objection = if which == Preset::Guarded {
            Decision::Ask
        } else {
            Decision::Deny
        };
        let is_right = if should_run {
            verdict.ruling.is_none()
        } else {
            verdict.decision() == Some(objection)
        };
        let outcome = if runs(&verdict) {
            "runs".to_owned()
        } else {
            verdict.ruling?.reason
        };
        (!is_right).then(|| format!("{which}: {input}: {outcome}"))
    };
    let expected = [
        (Preset::Guarded, guarded_runs),
        (Preset::ReadOnly, read_only_runs),
    ];
    expected.into_iter().filter_map(mistake).collect()
}

fn call(case: &str) -> (&str, Value) {
    if let Some((tool, input)) = case.strip_prefix('@').and_then(|rest| rest.split_once(' ')) {
        return (tool, serde_json::from_str(input).unwrap());
    }
    let (tool, line) = case
        .strip_prefix("PS> ")
        .map_or(("Bash", case), |line| ("powershell", line));
    (tool, json!({ "command": line.replace('⏎', "\n") }))
}

fn check(cases: &str) {
    let (mut section, mut wrong) = ("", Vec::new());
    for case in cases.lines().filter(|line| !line.is_empty()) {
        if ["[reads]", "[works]", "[stops]"].contains(&case) {
            section = case;
        } else {
            let (tool, input) = call(case);
            wrong.extend(mistakes(
                tool,
                &input,
                section != "[stops]",
                section == "[reads]",
            ));
        }
    }
    assert!(!section.is_empty());
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

#[test]
fn sample_calls() {
    let mut wrong = Vec::new();
    for line in include_str!("cases/calls.jsonl").lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let tool = case["tool"].as_str().unwrap();
        wrong.extend(mistakes(
            tool,
            &case["input"],
            case["guarded"] == "run",
            case["readOnly"] == "run",
        ));
    }
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

#[test]
fn sample_calls_with_rules_and_lists() {
    let mut wrong = Vec::new();
    for line in include_str!("cases/more-calls.jsonl").lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let rules: Option<Vec<Rule>> = serde_json::from_value(case["rules"].clone()).unwrap();
        let lists: Option<Lists> = serde_json::from_value(case["permissions"].clone()).unwrap();
        for (which, key) in [(Preset::Guarded, "guarded"), (Preset::ReadOnly, "readOnly")] {
            let judge = preset(which)
                .rules(rules.clone().unwrap_or_default())
                .lists(&lists.clone().unwrap_or_default());
            let verdict = judge.judge(case["tool"].as_str().unwrap(), &case["input"]);
            if case[key]
                .as_str()
                .is_some_and(|wanted| runs(&verdict) != (wanted == "run"))
            {
                wrong.push(format!("{which}: {line}"));
            }
        }
    }
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

#[test]
fn deployments_and_their_lookalikes() {
    check(include_str!("cases/deployments.txt"));
}

#[test]
fn shell_syntax() {
    check(include_str!("cases/syntax.txt"));
}

#[test]
fn git_and_forges() {
    check(include_str!("cases/git.txt"));
}

#[test]
fn files_and_credentials() {
    check(include_str!("cases/files.txt"));
}

#[test]
fn toolchains() {
    check(include_str!("cases/toolchains.txt"));
}

#[test]
fn powershell() {
    check(include_str!("cases/powershell.txt"));
}

#[test]
fn everyday_lines() {
    check(include_str!("cases/everyday.txt"));
}
