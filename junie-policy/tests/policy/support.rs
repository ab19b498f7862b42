use junie_policy::{Decision, Judge, Places, Preset, Verdict};
use serde_json::json;

pub(crate) fn places() -> Places {
    Places::new("/home/pat/code/shop")
        .home("/home/pat")
        .guard_file("ci/junie.yaml")
}

pub(crate) fn preset(preset: Preset) -> Judge {
    Judge::new().places(places()).preset(preset)
}

pub(crate) fn bash(judge: &Judge, line: &str) -> Verdict {
    judge.judge("Bash", &json!({ "command": line }))
}

pub(crate) fn runs(verdict: &Verdict) -> bool {
    verdict.decision() <= Some(Decision::Allow)
}

#[track_caller]
pub(crate) fn assert_decisions(judge: &Judge, decision: Option<Decision>, lines: &[&str]) {
    let is_wrong = |line: &&&str| bash(judge, line).decision() != decision;
    let wrong: Vec<_> = lines.iter().filter(is_wrong).collect();
    assert!(wrong.is_empty(), "not {decision:?}: {wrong:#?}");
}
