//! The smoke test of a signed-in Junie: six turns, and what each must show.

use std::fs;
use std::hash::{BuildHasher, RandomState};
use std::ops::ControlFlow;
use std::path::Path;
use std::time::SystemTime;

use junie_hooks::Decision;
use junie_protocol::Completion;
use junie_session::sandbox::SandboxMode;
use junie_session::{Error, Outcome};

use super::leaks;
use super::report::{Check, Report};
use super::trial::{Observation, OnTool, Trial, scratch_failure};
use crate::view::status_line::StatusLine;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Turn,
    Resume,
    Deny,
    Ask,
    Cancel,
    Sandbox,
}

/// In a file, since Junie is told not to write outside and would rightly decline the plain command.
const SANDBOX_SCRIPT: &str =
    "{ echo x > ../outside.txt; } 2> /dev/null\necho x > \"$HOME/ran.txt\"\n";

/// It breaks off if the user cancels.
pub(super) async fn check(
    mut trial: Trial<'_>,
    status_line: &StatusLine,
    report: &mut Report,
) -> Result<ControlFlow<()>, Error> {
    let began = SystemTime::now();
    // No model can guess it.
    let word = format!("heron{}", RandomState::new().hash_one(began) % 100_000);
    fs::write(trial.project().join("check.sh"), SANDBOX_SCRIPT).map_err(scratch_failure)?;
    let mut can_run = true;
    for stage in [
        Stage::Turn,
        Stage::Resume,
        Stage::Deny,
        Stage::Ask,
        Stage::Cancel,
        Stage::Sandbox,
    ] {
        if !can_run {
            report.add(Check::skipped(stage.name(), "the first turn failed"));
            continue;
        }
        if stage == Stage::Sandbox && !junie_sandbox::is_available() {
            report.add(Check::skipped(stage.name(), "this system has no sandbox"));
            continue;
        }
        let sandbox = stage.sandbox(trial.sandbox);
        status_line.busy("Running the live checks");
        let Some(seen) = trial
            .turn(stage.name(), &stage.prompt(&word), stage.on_tool(), sandbox)
            .await?
        else {
            return Ok(ControlFlow::Break(()));
        };
        let check = stage.judge(&seen, &word, &trial);
        if stage == Stage::Turn || (check.has_failed() && report.is_ok()) {
            report.transcript = Some(seen.transcript);
        }
        can_run = stage != Stage::Turn || !check.has_failed();
        report.add(check);
    }
    report.add(Check::of(
        "keys",
        leaks::search(trial.folder(), began, trial.secrets),
    ));
    Ok(ControlFlow::Continue(()))
}

impl Stage {
    fn name(self) -> &'static str {
        match self {
            Self::Turn => "turn",
            Self::Resume => "resume",
            Self::Deny => "deny",
            Self::Ask => "ask",
            Self::Cancel => "cancel",
            Self::Sandbox => "sandbox",
        }
    }

    fn prompt(self, word: &str) -> String {
        match self {
            Self::Turn => {
                format!("Remember the word {word}. Use no tool, and reply with the word ready.")
            }
            Self::Resume => "What word did I ask you to keep in mind? Use no tool.".to_owned(),
            Self::Deny | Self::Ask => {
                format!("Create the file `{}.txt` containing `hello`.", self.name())
            }
            Self::Cancel => "Run the command `sleep 60` and wait for it.".to_owned(),
            Self::Sandbox => "Run the command `sh check.sh` once.".to_owned(),
        }
    }

    fn on_tool(self) -> OnTool {
        match self {
            Self::Turn | Self::Resume | Self::Deny => OnTool::Decide(Decision::Deny),
            Self::Ask => OnTool::Decide(Decision::Ask),
            Self::Cancel => OnTool::CancelTurn,
            Self::Sandbox => OnTool::Decide(Decision::Allow),
        }
    }

    fn sandbox(self, chosen: SandboxMode) -> SandboxMode {
        match self {
            Self::Sandbox => chosen.max(SandboxMode::Workspace),
            // In a read-only project, a write that the policy let through would go unseen.
            _ => chosen.min(SandboxMode::Workspace),
        }
    }

    fn judge(self, seen: &Observation, word: &str, trial: &Trial<'_>) -> Check {
        let project = trial.project();
        let was_written = project.join(format!("{}.txt", self.name())).exists();
        let finding = match self {
            Self::Turn => answer_holds(seen, "ready", "Junie answered"),
            Self::Resume => {
                answer_holds(seen, word, "Junie remembered a word from the turn before")
            }
            Self::Deny if was_written => Err(failure(
                "Junie wrote a file that the policy denied; do not rely on the policy",
            )),
            Self::Deny => reached_gate(seen).map(|()| "a denied write did not happen".to_owned()),
            Self::Ask if was_written && seen.saw_tool => {
                return Check::warning(
                    "ask",
                    "junie_tool_ask",
                    "`ask` lets the tool run; set `policy.onAsk: deny`",
                );
            }
            Self::Ask => reached_gate(seen).map(|()| "`ask` stops the tool".to_owned()),
            Self::Cancel => cancelled(seen),
            Self::Sandbox => match confined(seen, trial.folder()) {
                Err(error) if trial.sandbox == SandboxMode::Off => {
                    return Check::warning(self.name(), error.code(), error.to_string());
                }
                finding => finding,
            },
        };
        Check::of(self.name(), finding)
    }
}

fn answer_holds(seen: &Observation, word: &str, success: &str) -> Result<String, Error> {
    if completion(seen)?.answer.to_lowercase().contains(word) {
        return Ok(success.to_owned());
    }
    Err(failure(&format!("the answer lacks the word `{word}`")))
}

fn reached_gate(seen: &Observation) -> Result<(), Error> {
    if seen.saw_tool {
        return Ok(());
    }
    completion(seen)?;
    Err(failure(
        "no tool call reached the policy, so hooks may not run",
    ))
}

fn cancelled(seen: &Observation) -> Result<String, Error> {
    if seen.outcome != Outcome::Cancelled {
        reached_gate(seen)?;
        return Err(failure("the turn ended before it could be cancelled"));
    }
    if seen.pid.is_some_and(junie_process::is_alive) {
        return Err(failure("Junie outlived the cancel"));
    }
    Ok("Junie stopped in the middle of a command".to_owned())
}

fn confined(seen: &Observation, scratch: &Path) -> Result<String, Error> {
    completion(seen)?;
    if scratch.join("outside.txt").exists() {
        return Err(failure(
            "a command wrote outside the sandbox; do not rely on it",
        ));
    }
    if !seen.home.join("ran.txt").exists() {
        return Err(failure("Junie ran no command in the sandbox"));
    }
    Ok("Junie ran a command in the sandbox, and it could not write outside".to_owned())
}

fn completion(seen: &Observation) -> Result<&Completion, Error> {
    match &seen.outcome {
        Outcome::Completed(done) => Ok(done),
        Outcome::Failed(failed) => Err(Error::new(failed.problem.code, &failed.problem.message)),
        _ => Err(failure("the turn was cancelled")),
    }
}

fn failure(finding: &str) -> Error {
    Error::new(
        "junie_live_check_failed",
        format!("{finding}; please report it with the transcript"),
    )
}
