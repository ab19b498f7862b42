//! `policy.command`: a program that decides.

use std::env;
use std::path::{Path, PathBuf};

use junie_process::Command;
use junie_trust::{TrustedCommand, Writable, programs_in};
use serde_json::Value;

use crate::error::Error;
use crate::handler::contract::HandlerError;
use crate::handler::input::HookInput;
use crate::handler::output::HookOutput;
use crate::policy::config::PolicyConfig;

const MAX_ANSWER_BYTES: usize = 1 << 20;
/// Without `PATH`, the C library searches these two folders.
const SYSTEM_PATH: &str = "/bin:/usr/bin";

/// Where and with what the commands run.
#[derive(Clone, Default)]
pub(crate) struct Launch {
    pub(crate) vars: Vec<(String, String)>,
    /// With a sandbox, these run in place of the config's own words.
    pub(crate) trusted: Option<Vec<TrustedCommand>>,
    /// `None` stands for the project.
    pub(crate) folder: Option<PathBuf>,
}

impl PolicyConfig {
    /// The commands for a turn whose sandbox lets Junie write in `writable`, to give to
    /// [`Policy::trusted_commands`](crate::Policy::trusted_commands). `search_path` is `PATH`.
    ///
    /// # Errors
    ///
    /// [`Error::CommandNotFound`], or [`Error::CommandUntrusted`] if Junie could have written one.
    pub fn trusted_commands(
        &self,
        writable: &Writable,
        project: &Path,
        search_path: Option<&str>,
    ) -> Result<Vec<TrustedCommand>, Error> {
        let find = |words| {
            let found = writable.command(words, project, search_path.unwrap_or(SYSTEM_PATH));
            found
                .map_err(Error::CommandUntrusted)?
                .ok_or_else(|| not_found(words))
        };
        self.commands().map(find).collect()
    }
}

/// Runs the program, with the normalized input on stdin.
pub(crate) async fn ask(
    words: &[String],
    launch: &Launch,
    input: &HookInput,
) -> Result<HookOutput, HandlerError> {
    let project = Path::new(&input.context.cwd);
    let mut line = serde_json::to_vec(input)?;
    line.push(b'\n');

    let command = Command::new(program(words, launch, project)?)
        .args(words.iter().skip(1))
        .envs(launch.vars.iter().cloned())
        .current_dir(launch.folder.as_deref().unwrap_or(project));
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

/// The file that [`ask`] would run.
pub(crate) fn program(words: &[String], launch: &Launch, project: &Path) -> Result<PathBuf, Error> {
    let name = words.first().map_or("", String::as_str);
    let search_path = match name.contains(std::path::is_separator) {
        true => ".",
        false => search_path(&launch.vars),
    };
    let folders = env::split_paths(search_path).map(|folder| project.join(folder));
    let found = programs_in(name, folders).next();
    found.ok_or_else(|| not_found(words))
}

fn not_found(words: &[String]) -> Error {
    // A whole line given as one word may hold a token.
    let program = words.first().and_then(|it| it.split_whitespace().next());
    Error::CommandNotFound {
        program: program.unwrap_or_default().to_owned(),
    }
}

fn search_path(vars: &[(String, String)]) -> &str {
    let is_path = |name: &str| name == "PATH" || cfg!(windows) && name.eq_ignore_ascii_case("PATH");
    vars.iter()
        .find(|(name, _)| is_path(name))
        .map_or(SYSTEM_PATH, |(_, value)| value)
}
