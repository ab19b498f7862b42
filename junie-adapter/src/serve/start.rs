//! Turns a `start` line into a session.

use junie_env::{Assets, Link, McpServers};
use junie_protocol::{Init, Mode};
use junie_session::{Config, Continuation, Error, Session, Turn};

use super::host::Host;
use super::wire::{self, Calls, Start};

/// Whether Junie could have the terminal.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stdio {
    CarriesProtocol,
    Free,
}

pub(super) struct Served {
    session: Session,
    mode: Mode,
    calls: Calls,
}

impl Served {
    pub(super) async fn open(
        start: Start,
        host: &Host,
        stdio: Stdio,
    ) -> Result<(Self, Init), Error> {
        let mode = start.mode.as_deref().map_or(Ok(Mode::Stream), str::parse)?;
        if mode == Mode::Direct && stdio == Stdio::CarriesProtocol {
            let message =
                "in direct mode Junie needs stdin and stdout; start the server with `--connect`";
            return Err(Error::new("junie_serve_needs_socket", message));
        }
        let calls = start.calls.unwrap_or_default();
        if calls.env {
            host.refresh_vars().await?;
        }
        let session = session(start, mode, calls, host)?;
        let init = session.prepare().await?;
        Ok((
            Self {
                session,
                mode,
                calls,
            },
            init,
        ))
    }

    pub(super) async fn turn(&self, prompt: String, host: &Host) -> Result<Turn, Error> {
        if self.calls.env {
            host.refresh_vars().await?;
        }
        if self.mode == Mode::Direct && prompt.is_empty() {
            self.session.interactive_turn().await
        } else {
            self.session.turn(prompt).await
        }
    }
}

fn session(start: Start, mode: Mode, calls: Calls, host: &Host) -> Result<Session, Error> {
    let mut config = Config::from_value(&start.config)?;
    if let Some(effort) = &start.effort {
        config.effort = Some(effort.parse()?);
    }
    let continuation = match start.continuation {
        None | Some(wire::Continuation::Auto) => Continuation::Auto,
        Some(wire::Continuation::Resume) => Continuation::Resume,
        Some(wire::Continuation::Create) => Continuation::Create,
    };
    let mut builder = Session::builder(&start.project)
        .env(host.clone())
        .assets(assets(&start)?)
        .config(config)
        .continuation(continuation)
        .mode(mode)
        .model(start.model.unwrap_or_default())
        .extra_options(start.extra_options.unwrap_or_default())
        .tools(start.tools.unwrap_or_default())
        .asset_diagnostics(start.asset_diagnostics.unwrap_or_default());
    if let Some(name) = start.session {
        builder = builder.name(name.parse()?);
    }
    if let Some(folder) = start.state_dir {
        builder = builder.state_dir(start.project.join(folder));
    }
    if let Some(permission_mode) = start.permission_mode {
        builder = builder.permission_mode(permission_mode.parse()?);
    }
    if let Some(runtime) = start.runtime {
        builder = builder.runtime(runtime);
    }
    if calls.session {
        builder = builder.store(host.clone());
    }
    if calls.hooks {
        builder = builder.hook_handler(host.clone());
    }
    builder.build()
}

fn assets(start: &Start) -> Result<Assets, Error> {
    let mut assets = Assets::default();
    assets.system_prompt = start.system_prompt.clone().unwrap_or_default();
    if let Some(servers) = &start.mcp_servers {
        assets.mcp_servers = McpServers::new(servers)?;
    }
    for overlay in start.overlays.iter().flatten() {
        let target = overlay.target_path.as_str();
        let name = target
            .split_once(['/', '\\'])
            .map_or(target, |(_, name)| name);
        let link = Link::new(name, start.project.join(&overlay.source_path));
        match overlay.kind.as_str() {
            "skill" => assets.skills.push(link),
            "agent" => assets.agents.push(link),
            _ => {}
        }
    }
    Ok(assets)
}
