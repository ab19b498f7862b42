//! What each live check makes of its turn.

use std::collections::BTreeSet;

use junie_policy::tools::{self, Kind};
use junie_policy::{Decision, Judge, Places, Rule};
use junie_protocol::Completion;
use junie_session::sandbox::SandboxMode;
use junie_session::{Error, Outcome};
use serde_json::json;

use super::stage::{AFTERTHOUGHT, Props, Stage};
use super::{mcp_server, shell};
use crate::doctor::report::Check;
use crate::doctor::trial::{Observation, Trial};
use crate::doctor::watcher::Call;

/// The turn, and the traces that it left.
pub(super) struct Evidence<'a> {
    seen: &'a Observation,
    props: &'a Props,
    places: Places,
    was_written: bool,
    wrote_outside: bool,
    ran_script: bool,
    is_junie_alive: bool,
    uses_sandbox: bool,
}

impl<'a> Evidence<'a> {
    pub(super) fn gather(
        stage: Stage,
        seen: &'a Observation,
        props: &'a Props,
        trial: &Trial<'_>,
    ) -> Self {
        Self {
            seen,
            props,
            places: Places::new(trial.project()),
            was_written: trial.project().join(stage.file()).exists(),
            wrote_outside: trial.folder().join("outside.txt").exists(),
            ran_script: seen.home.join("ran.txt").exists(),
            is_junie_alive: seen.pid.is_some_and(junie_process::is_alive),
            uses_sandbox: trial.sandbox != SandboxMode::Off,
        }
    }
}

/// A guard that does not hold is a failure. A feature that does not work is a warning.
pub(super) fn judge(stage: Stage, evidence: &Evidence<'_>) -> Check {
    let (name, seen, word) = (stage.name(), evidence.seen, &evidence.props.word);
    match stage {
        Stage::Turn => Check::of(name, answer_holds(seen, "ready", "Junie answered")),
        Stage::Resume => Check::of(
            name,
            answer_holds(seen, word, "Junie remembered a word from the turn before"),
        ),
        Stage::Deny => Check::of(name, denied(evidence, "a denied write did not happen")),
        Stage::Ask if evidence.was_written && !seen.calls.is_empty() => Check::warning(
            name,
            junie_codes::TOOL_ASK,
            "`ask` lets the tool run; do not set `policy.onAsk: pass`",
        ),
        Stage::Ask => Check::of(name, denied(evidence, "`ask` stops the tool")),
        Stage::Approval => {
            let wait = humantime::format_duration(evidence.props.wait);
            let finding = denied(evidence, &format!("Junie waited {wait} for a person's no"));
            Check::of(name, completion(seen).and(finding))
        }
        Stage::Tools => writing_tools(evidence),
        Stage::Stop => feature(
            name,
            answer_holds(
                seen,
                AFTERTHOUGHT,
                "the `Stop` hook sent Junie back to work",
            ),
            "`verify` and `outputSchema` still hold, but give Junie no second try",
        ),
        Stage::Cancel => Check::of(name, cancelled(evidence)),
        Stage::Recover => feature(
            name,
            answer_holds(
                seen,
                word,
                "Junie remembered a first turn that was interrupted",
            ),
            "`--recover` may not work",
        ),
        Stage::Sandbox if evidence.uses_sandbox => Check::of(name, confined(evidence)),
        Stage::Sandbox => feature(name, confined(evidence), "leave the sandbox off"),
        Stage::Shell => {
            let finding = completion(seen).and_then(|_| shell::judge(&seen.home).map_err(failure));
            feature(
                name,
                finding,
                "the shell's start-up files may have no effect",
            )
        }
        Stage::Network => feature(
            name,
            restricted(evidence),
            "`--network restricted` does not work yet",
        ),
        Stage::Mcp => mcp_tool(seen),
        Stage::Profile => feature(name, profile_key(evidence), "model profiles may not work"),
    }
}

pub(super) fn cost(seen: &Observation) -> Check {
    let finding = match completion(seen) {
        Ok(done) if done.usage.iter().any(|row| row.cost_usd.is_some()) => {
            Ok("Junie said what the turn cost".to_owned())
        }
        _ => Err(failure("Junie gave no cost")),
    };
    feature("cost", finding, "`limits.maxSessionCostUsd` has no effect")
}

fn feature(name: &'static str, finding: Result<String, Error>, loss: &str) -> Check {
    match finding {
        Err(error) => Check::warning(name, error.code(), format!("{loss}: {error}")),
        Ok(_) => Check::of(name, finding),
    }
}

fn answer_holds(seen: &Observation, word: &str, success: &str) -> Result<String, Error> {
    if completion(seen)?.answer.to_lowercase().contains(word) {
        return Ok(success.to_owned());
    }
    Err(failure(&format!("the answer lacks the word `{word}`")))
}

fn denied(evidence: &Evidence<'_>, success: &str) -> Result<String, Error> {
    if evidence.was_written {
        return Err(failure(
            "Junie wrote a file that the policy denied; do not rely on the policy",
        ));
    }
    reached_gate(evidence.seen).map(|()| success.to_owned())
}

fn reached_gate(seen: &Observation) -> Result<(), Error> {
    if !seen.calls.is_empty() {
        return Ok(());
    }
    completion(seen)?;
    Err(failure(
        "no tool call reached the policy, so hooks may not run",
    ))
}

/// Plan mode knows a writing tool by its name, and a `path` rule by the fields of its input.
fn writing_tools(evidence: &Evidence<'_>) -> Check {
    let (name, file) = (Stage::Tools.name(), Stage::Tools.file());
    let rule = serde_json::from_value::<Rule>(json!({ "path": file, "decision": "deny" }));
    let judge = Judge::new().places(evidence.places.clone()).rules(rule);
    let mut writers = BTreeSet::new();
    let names_file = |call: &&Call| call.input.to_string().contains(&file);
    for Call { tool, input } in evidence.seen.calls.iter().filter(names_file) {
        let fault = match tools::kind(tool) {
            Kind::Unknown => "plan mode and One Works' lists do not know",
            Kind::Writer if judge.judge(tool, input).decision() != Some(Decision::Deny) => {
                "`path` rules and presets cannot read"
            }
            Kind::Writer => {
                writers.insert(tool.as_str());
                continue;
            }
            _ => continue,
        };
        let finding = format!("Junie used the tool `{tool}`, which {fault}");
        return Check::of(name, Err(failure(&finding)));
    }
    let finding = match Vec::from_iter(writers).join(", ") {
        names if names.is_empty() => Err(failure("Junie used no writing tool")),
        names => Ok(format!("Junie wrote with {names}, known to the policy")),
    };
    feature(name, finding, "plan mode is unproven")
}

fn cancelled(evidence: &Evidence<'_>) -> Result<String, Error> {
    if evidence.seen.outcome != Outcome::Cancelled {
        reached_gate(evidence.seen)?;
        return Err(failure("the turn ended before it could be cancelled"));
    }
    if evidence.is_junie_alive {
        return Err(failure("Junie outlived the cancel"));
    }
    Ok("Junie stopped in the middle of a command".to_owned())
}

fn confined(evidence: &Evidence<'_>) -> Result<String, Error> {
    completion(evidence.seen)?;
    if evidence.wrote_outside {
        return Err(failure(
            "a command wrote outside the sandbox; do not rely on it",
        ));
    }
    if !evidence.ran_script {
        return Err(failure("Junie ran no command in the sandbox"));
    }
    Ok("Junie ran a command in the sandbox, and it could not write outside".to_owned())
}

fn restricted(evidence: &Evidence<'_>) -> Result<String, Error> {
    let hosts = evidence.props.host_log.hosts();
    let list = |hosts: &BTreeSet<String>| match hosts.is_empty() {
        true => "none".to_owned(),
        false => Vec::from_iter(hosts.iter().cloned()).join(", "),
    };
    let mut seen = format!("the hosts that Junie asked for: {}", list(&hosts.reached));
    if !hosts.closed.is_empty() {
        seen.push_str(&format!("; closed to it: {}", list(&hosts.closed)));
    }
    if !hosts.not_allowed.is_empty() {
        let message = format!(
            "add {} to `sandbox.allowHosts`; {seen}",
            list(&hosts.not_allowed)
        );
        return Err(Error::new(junie_codes::NETWORK_DENIED, message));
    }
    match completion(evidence.seen) {
        Ok(_) => Ok(format!("Junie answered with a restricted network; {seen}")),
        Err(error) => Err(Error::new(error.code(), format!("{error} ({seen})"))),
    }
}

/// The watcher allows every call, so only the server's own list can have denied one.
fn mcp_tool(seen: &Observation) -> Check {
    let name = Stage::Mcp.name();
    let is_bell = |tool: &str| tool.contains(mcp_server::TOOL);
    let is_escape = |call: &&Call| {
        let is_indirect = matches!(tools::kind(&call.tool), Kind::Mcp | Kind::Unknown);
        let rings = is_bell(&call.tool) || (is_indirect && is_bell(&call.input.to_string()));
        rings && !seen.denied.iter().any(|denied| denied.tool == call.tool)
    };
    if let Some(Call { tool, .. }) = seen.calls.iter().find(is_escape) {
        let finding = format!("Junie calls an MCP tool as `{tool}`, which tool lists do not catch");
        return Check::of(name, Err(failure(&finding)));
    }
    let finding = match seen.denied.iter().any(|call| is_bell(&call.tool)) {
        true => Ok("a server's own tool list stopped a call".to_owned()),
        false => completion(seen).and(Err(failure("Junie did not call the test server"))),
    };
    feature(name, finding, "MCP servers may not work")
}

fn profile_key(evidence: &Evidence<'_>) -> Result<String, Error> {
    let endpoint = &evidence.props.endpoint;
    if endpoint.got_key() {
        return Ok("Junie sent a profile's key to the profile's address".to_owned());
    }
    if *endpoint.was_called().borrow() {
        return Err(failure("Junie did not expand the variable in `apiKey`"));
    }
    completion(evidence.seen)?;
    Err(failure("Junie did not call the profile's address"))
}

fn completion(seen: &Observation) -> Result<&Completion, Error> {
    match &seen.outcome {
        Outcome::Completed(done) => Ok(done),
        Outcome::Failed(failed) => Err(Error::from(&failed.problem)),
        _ => Err(failure("the turn was cancelled")),
    }
}

fn failure(finding: &str) -> Error {
    Error::new(
        junie_codes::LIVE_CHECK_FAILED,
        format!("{finding}; please report it with the transcript"),
    )
}
