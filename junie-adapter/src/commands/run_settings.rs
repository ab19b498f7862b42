//! Turns the flags of `run` into a session and a prompt.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::time::Duration;

use junie_args::Prompt;
use junie_env::{Assets, Link, McpServers, SessionDir, SessionName};
use junie_process::{Child, Command, Launcher, SystemLauncher};
use junie_protocol::Mode;
use junie_session::{Config, Continuation, Error, Session};
use serde_json::Value;

use crate::cli::RunArgs;
use crate::inputs::Input;
use crate::view::status_line::StatusLine;

pub(super) fn session(
    args: &RunArgs,
    mode: Mode,
    status_line: &StatusLine,
) -> Result<Session, Error> {
    let config = config(args)?;
    let (project, state_dir) = (args.place.project(), args.place.state_dir()?);
    let name = match (&args.session, args.resume) {
        (Some(name), _) => Some(name.parse()?),
        (None, true) => Some(latest_session(&state_dir, &project)?),
        (None, false) => None,
    };
    let status_line = status_line.clone();
    let installer = args.setup.installer(&config, &project);

    let mut builder = Session::builder(project)
        .state_dir(state_dir)
        .continuation(if args.resume {
            Continuation::Resume
        } else {
            Continuation::Auto
        })
        .cli(installer.on_progress(move |progress| status_line.install(progress)))
        .config(config)
        .mode(mode)
        .model(args.model.clone().unwrap_or_default())
        .permission_mode(args.permission_mode.parse()?)
        .assets(assets(args)?)
        .extra_options(&args.extra_options);
    if let Some(name) = name {
        builder = builder.name(name);
    }
    if mode == Mode::Direct && args.setup.json {
        builder = builder.launcher(BesideEvents);
    }
    builder.build()
}

/// Keeps Junie's own text from landing between the events.
struct BesideEvents;

impl Launcher for BesideEvents {
    fn launch(&self, command: Command) -> Result<Child, junie_process::Error> {
        SystemLauncher.launch(command.stdout_to_stderr())
    }
}

/// `None` lets Junie ask for its task at the terminal.
pub(super) fn prompt(args: &RunArgs, mode: Mode) -> Result<Option<String>, Error> {
    match args.prompt.as_deref() {
        None if mode == Mode::Direct => Ok(None),
        None if io::stdin().is_terminal() => Err(Error::new(
            "junie_prompt_empty",
            "there is no prompt; give one, as in `junie-adapter run \"Explain this project\"`",
        )),
        None | Some("-") => match prose(Input::new("the prompt", Path::new("-"))) {
            Err(error) if error.code() == "junie_input_too_large" => {
                Err(junie_args::Error::PromptTooLarge.into())
            }
            other => other.map(Some),
        },
        Some(prompt) => Ok(Some(prompt.to_owned())),
    }
}

fn config(args: &RunArgs) -> Result<Config, Error> {
    let mut config = args.setup.load_config()?;
    if let Some(effort) = &args.effort {
        config.effort = Some(effort.parse()?);
    }
    if let Some(provider) = &args.provider {
        config.provider = Some(provider.parse()?);
    }
    if let Some(timeout) = &args.timeout {
        config.limits.turn_timeout = Some(duration(timeout)?);
    }
    Ok(config)
}

fn duration(text: &str) -> Result<Duration, Error> {
    let duration = humantime::parse_duration(text)
        .ok()
        .filter(|duration| !duration.is_zero());
    duration.ok_or_else(|| {
        Error::new(
            "junie_usage",
            "`--timeout` needs a duration above 0 with its unit, such as 90s or 30m",
        )
    })
}

/// Worktrees and subfolders of one repository share a state folder, but not their conversations.
fn latest_session(state_dir: &Path, project: &Path) -> Result<SessionName, Error> {
    let is_ours = |other: &PathBuf| other.canonicalize().ok() == project.canonicalize().ok();
    let sessions = SessionDir::list(state_dir)?;
    let latest = sessions
        .iter()
        .find(|session| session.project.as_ref().is_none_or(is_ours));
    latest.map(|session| session.dir.name().clone()).ok_or_else(|| {
        let message = "this project has no session to resume; leave out `--resume`, or check `--project` and `--state-dir`";
        Error::new("junie_session_not_found", message)
    })
}

fn assets(args: &RunArgs) -> Result<Assets, Error> {
    let mut assets = Assets::default();
    if let Some(file) = &args.system_prompt_file {
        assets.system_prompt = prose(Input::new("the system prompt", file))?;
    }
    if let Some(file) = &args.mcp_config {
        assets.mcp_servers = mcp_servers(Input::new("the MCP config", file))?;
    }
    for folder in &args.skill {
        assets.skills.push(link(
            "the skill",
            folder,
            Path::is_dir,
            "is not a folder; name the one that holds SKILL.md",
        )?);
    }
    for file in &args.agent {
        assets.agents.push(link(
            "the agent",
            file,
            Path::is_file,
            "is not a file; name the agent's Markdown file",
        )?);
    }
    Ok(assets)
}

fn prose(input: Input<'_>) -> Result<String, Error> {
    Ok(input.text(Prompt::MAX_BYTES)?.replace("\r\n", "\n"))
}

fn mcp_servers(input: Input<'_>) -> Result<McpServers, Error> {
    let options = serde_saphyr::options! { strict_booleans: true };
    let parsed = serde_saphyr::from_str_with_options(&input.text(Config::MAX_BYTES)?, options);
    let document: Value = parsed.map_err(|error| {
        // The parser's own message quotes the line, which may hold a token.
        let place = error.location().map(|at| format!(" at line {}", at.line()));
        let problem = format!(
            "is not valid JSON or YAML{}; look for a `//` comment, a repeated key, or an open quote or bracket",
            place.unwrap_or_default()
        );
        input.error("junie_mcp_config_invalid", &problem)
    })?;
    Ok(McpServers::new(&document["mcpServers"])?)
}

fn link(
    what: &'static str,
    path: &Path,
    fits: fn(&Path) -> bool,
    otherwise: &str,
) -> Result<Link, Error> {
    let input = Input::new(what, path);
    let real = path
        .canonicalize()
        .map_err(|cause| input.unreadable(cause))?;
    if !fits(&real) {
        return Err(input.error("junie_input_unreadable", otherwise));
    }
    let name = path.file_name().or(real.file_name()).unwrap_or_default();
    Ok(Link::new(&name.to_string_lossy(), &real))
}
