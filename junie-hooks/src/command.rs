//! `policy.command`: a program that decides.

use std::path::{Path, PathBuf};

use junie_process::Command;
use serde_json::Value;

use crate::{HandlerError, HookInput, HookOutput};

const MAX_ANSWER_BYTES: usize = 1 << 20;

/// Runs the program in the project, with the normalized input on stdin.
pub(crate) async fn ask(
    words: &[String],
    vars: &[(String, String)],
    input: &HookInput,
) -> Result<HookOutput, HandlerError> {
    let Some((program, args)) = words.split_first() else {
        return Ok(HookOutput::default());
    };
    let project = Path::new(&input.context.cwd);
    let is_path = program.contains(std::path::is_separator);
    let program = if is_path {
        project.join(program)
    } else {
        PathBuf::from(program)
    };
    let mut line = serde_json::to_vec(input)?;
    line.push(b'\n');

    let command = Command::new(program)
        .args(args)
        .envs(vars.iter().cloned())
        .current_dir(project);
    let captured = command
        .stdin(line)
        .capture_limit(MAX_ANSWER_BYTES)
        .output()
        .await?;
    if !captured.exit.success() {
        let status = captured
            .exit
            .code
            .map_or("a signal".to_owned(), |code| format!("status {code}"));
        let said = String::from_utf8_lossy(captured.exit.stderr.trim_ascii());
        let separator = if said.is_empty() { "" } else { ": " };
        return Err(format!("`policy.command` ended with {status}{separator}{said}").into());
    }

    let answer = String::from_utf8_lossy(&captured.stdout);
    let answer = answer.trim_start_matches('\u{feff}').trim();
    if answer.is_empty() && !captured.stdout_is_cut {
        return Ok(HookOutput::default());
    }
    let json = serde_json::from_str(answer)
        .ok()
        .filter(|_| !captured.stdout_is_cut);
    HookOutput::from_json(&json.unwrap_or(Value::Null))
        .map_err(|error| format!("`policy.command`: {error}").into())
}
