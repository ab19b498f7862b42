//! Turns the flags of `run` into a session's settings.

use std::path::Path;

use junie_assets::{Assets, Link, McpServers};
use junie_document::MAX_DOCUMENT_BYTES;
use junie_process::{Child, Command, Launcher, SystemLauncher};
use junie_protocol::Mode;
use junie_session::{ConfigLayers, Error, Session, SessionBuilder};

use super::prompt::{self, prose};
use super::question::TerminalApprover;
use super::recall::Recalled;
use crate::cli::RunArgs;
use crate::inputs::Input;
use crate::trust;
use crate::view::status_line::StatusLine;

pub(super) fn builder(
    args: &RunArgs,
    recalled: Recalled,
    mode: Mode,
    status_line: &StatusLine,
) -> Result<SessionBuilder, Error> {
    prompt::check_stdin(args)?;
    let layers = recalled.keys.lay_over(args.setup.config_layers()?)?;
    let mut config = layers.build()?;
    recalled.keys.choose_profile(&mut config)?;
    let permission_mode = match &args.permission_mode {
        Some(mode) => mode.parse()?,
        None => config.permissions.mode.unwrap_or_default(),
    };
    let project = args.place.project();
    let of_flags = recalled.keys.lay_over(ConfigLayers::default())?.build();
    if !of_flags.is_ok_and(|flags| flags.sandbox.mode.is_some()) {
        trust::check_user_config(&args.setup, &project)?;
    }
    let progress = (!args.quiet).then(|| status_line.clone());
    let installer = args.setup.installer(&config, &project);
    let has_person = !args.setup.json && mode != Mode::Direct;

    let mut builder = Session::builder(project)
        .state_dir(recalled.state_dir)
        .continuation(recalled.continuation)
        .remember(recalled.settings)
        .cli(installer.on_progress(move |step| progress.iter().for_each(|line| line.install(step))))
        .config(config)
        .guard_files(args.setup.config_files())
        .user_configs(args.setup.user_configs())
        .named_files(named_files(args))
        .mode(mode)
        .permission_mode(permission_mode)
        .assets(assets(args)?)
        .activity(has_person && status_line.is_live())
        .verdicts(args.verbose)
        .extra_options(&args.extra_options);
    if let Some(name) = recalled.name {
        builder = builder.name(name);
    }
    if let Some(approver) = TerminalApprover::new(status_line).filter(|_| has_person) {
        builder = builder.approver(approver);
    }
    if mode == Mode::Direct && args.setup.json {
        builder = builder.launcher(StdoutToStderr);
    }
    Ok(builder)
}

/// The files that are read here for Junie. The session knows of those that the config names.
fn named_files(args: &RunArgs) -> impl Iterator<Item = &Path> {
    let files = args.attach.iter().chain(&args.mcp_config);
    let files = files.chain(&args.system_prompt_file).map(Path::new);
    files.chain(args.settings.schema_file().map(Path::new))
}

/// Keeps Junie's own text from landing between the events.
struct StdoutToStderr;

impl Launcher for StdoutToStderr {
    fn launch(&self, command: Command) -> Result<Child, junie_process::Error> {
        SystemLauncher.launch(command.stdout_to_stderr())
    }
}

fn assets(args: &RunArgs) -> Result<Assets, Error> {
    let mut assets = Assets::default();
    if let Some(file) = &args.system_prompt_file {
        assets.system_prompt = prose(Input::new("the system prompt", file))?;
    }
    for file in &args.mcp_config {
        let text = Input::new("the MCP config", file).text(MAX_DOCUMENT_BYTES)?;
        let in_file = |error: junie_assets::Error| {
            Error::new(error.code(), format!("{}: {error}", file.display()))
        };
        assets
            .mcp_servers
            .merge(McpServers::parse(&text, &args.place.project()).map_err(in_file)?);
    }
    for folder in &args.skill {
        let advice = "is not a folder; name the one that holds SKILL.md";
        assets
            .skills
            .push(link("the skill", folder, Path::is_dir, advice)?);
    }
    for file in &args.agent {
        let advice = "is not a file; name the agent's Markdown file";
        assets
            .agents
            .push(link("the agent", file, Path::is_file, advice)?);
    }
    Ok(assets)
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
        return Err(input.error(junie_codes::INPUT_UNREADABLE, otherwise));
    }
    let name = path.file_name().or(real.file_name()).unwrap_or_default();
    // As written, so that the sandbox can see a link in the project for what it is.
    let source = std::path::absolute(path).map_err(|cause| input.unreadable(cause))?;
    Ok(Link::new(&name.to_string_lossy(), source))
}
