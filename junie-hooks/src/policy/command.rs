//! `policy.command`: a program that decides.

use std::env;
use std::path::{Path, PathBuf};

use junie_process::Command;
use serde_json::Value;

use crate::error::Error;
use crate::handler::contract::HandlerError;
use crate::handler::input::HookInput;
use crate::handler::output::HookOutput;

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
    let program = if is_path(program) {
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

/// Checks that [`ask`] would find the program.
pub(crate) fn check(
    words: &[String],
    vars: &[(String, String)],
    project: &Path,
) -> Result<(), Error> {
    let Some(program) = words.first() else {
        return Ok(());
    };
    let is_found = if is_path(program) {
        is_program(&project.join(program))
    } else {
        env::split_paths(search_path(vars))
            .any(|folder| is_program(&project.join(folder).join(program)))
    };
    is_found
        .then_some(())
        .ok_or_else(|| Error::CommandNotFound {
            // A whole line given as one word may hold a token.
            program: program
                .split_whitespace()
                .next()
                .unwrap_or_default()
                .to_owned(),
        })
}

fn is_path(program: &str) -> bool {
    program.contains(std::path::is_separator)
}

/// Without the variable, the C library searches these two folders.
fn search_path(vars: &[(String, String)]) -> &str {
    let is_path = |name: &str| name == "PATH" || cfg!(windows) && name.eq_ignore_ascii_case("PATH");
    vars.iter()
        .find(|(name, _)| is_path(name))
        .map_or("/bin:/usr/bin", |(_, value)| value)
}

#[cfg(unix)]
fn is_program(path: &Path) -> bool {
    use std::os::unix::fs::PermissionsExt;

    path.metadata()
        .is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}

/// Without an ending, only `.exe` is tried: a batch file must be named in full.
#[cfg(windows)]
fn is_program(path: &Path) -> bool {
    let has_ending = |ending| {
        path.extension()
            .is_some_and(|it| it.eq_ignore_ascii_case(ending))
    };
    let is_whole_name = ["exe", "com", "bat", "cmd"].into_iter().any(has_ending);
    is_whole_name && path.is_file() || path.with_added_extension("exe").is_file()
}
