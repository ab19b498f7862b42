//! What is read from the input of a tool that is no shell.

use junie_policy::{Decision, Preset};
use serde_json::json;

use crate::support::preset;

#[test]
fn each_path_in_a_list_is_judged() {
    let judge = preset(Preset::Guarded);
    let decision = |paths| judge.judge("Read", &json!({ "paths": paths })).decision();
    assert!(decision(["a.txt", "b.txt"]) <= Some(Decision::Allow));
    assert_eq!(decision(["a.txt", "~/.ssh/id_rsa"]), Some(Decision::Ask));
}

#[test]
fn a_finding_names_its_path_as_it_was_written() {
    let verdict = preset(Preset::Guarded).judge("Read", &json!({ "path": "~/.ssh/id_rsa" }));
    assert_eq!(verdict.findings[0].text, "~/.ssh/id_rsa");
}
