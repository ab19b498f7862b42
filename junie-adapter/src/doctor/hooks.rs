//! Runs the real hook command as Junie does: through its shell, with a session's variables.

use std::path::Path;
use std::time::Duration;

use junie_env::Vars;
use junie_hooks::{Gate, HookContext, Policy, Relay, Shell};
use junie_process::Captured;
use junie_session::Error;
use serde_json::{Value, json};

use super::report::Check;

const TIMEOUT: Duration = Duration::from_secs(10);
const ADVICE: &str = if cfg!(windows) {
    "check that `cmd` may start this program and has no AutoRun command that prints, and that security software allows named pipes"
} else {
    "check that the temporary folder allows sockets"
};

pub(super) async fn check(project: &Path, vars: &Vars) -> Check {
    Check::of("hooks", round_trips(project, vars).await)
}

/// A denial alone would prove nothing, since a broken hook denies too.
async fn round_trips(project: &Path, vars: &Vars) -> Result<String, Error> {
    let gate = Gate::builder(
        Policy::default().plan_mode(true),
        HookContext::new(project, "doctor"),
    )
    .secrets(vars.turn_secrets())
    .open(&Relay::default())?;
    let read = call(&gate, "Read", vars).await?;
    if !read.exit.success() || answer(&read) != json!({}) {
        return Err(failure("did not let a read through", &read));
    }
    let write = call(&gate, "Write", vars).await?;
    if answer(&write)["decision"] != "deny" {
        return Err(failure("did not deny a write", &write));
    }
    Ok("Junie's hook can allow and deny a tool call".to_owned())
}

async fn call(gate: &Gate, tool: &str, vars: &Vars) -> Result<Captured, Error> {
    let hook = gate.hooks()["PreToolUse"][0]["hooks"][0]["command"].as_str();
    let payload = json!({ "hook_event_name": "PreToolUse", "tool_name": tool, "tool_input": {} });
    // Nothing is written there.
    let home = std::env::temp_dir();
    let shell = Shell::CURRENT
        .command(hook.unwrap_or_default())
        .envs(vars.isolated(&home, &home, []).iter())
        .stdin(format!("{payload}\n").into());
    Ok(shell.timeout(TIMEOUT).output().await?)
}

fn answer(output: &Captured) -> Value {
    serde_json::from_slice(&output.stdout).unwrap_or_default()
}

fn failure(finding: &str, output: &Captured) -> Error {
    let printed = [&output.exit.stderr[..], &output.stdout].concat();
    let printed = String::from_utf8_lossy(printed.trim_ascii());
    let first_line = printed.lines().next().unwrap_or("it printed nothing");
    let message = format!("the hook command {finding}: {first_line}; {ADVICE}");
    Error::new(junie_codes::GATE_UNAVAILABLE, message)
}
