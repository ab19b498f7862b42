//! Turns a `start` line into a session.

use junie_assets::{Assets, Link, McpServers};
use junie_protocol::{Effort, Init, Mode};
use junie_scrub::KnownSecrets;
use junie_session::{
    Changes, Config, ConfigLayers, Continuation, Error, Session, SessionBuilder, Turn,
};
use serde_json::Value;

use super::host::Host;
use super::prompt::Prompt;
use super::wire::{self, Calls, Start};
use crate::signals;

/// The guards that `start` has besides those of the config.
const OWN_GUARDS: [&str; 6] = [
    "tools",
    "permissionMode",
    "permissions",
    "permissions.allow",
    "permissions.ask",
    "permissions.deny",
];

/// What `hello` promises.
pub(super) fn enforced_guards() -> Vec<&'static str> {
    let has_sandbox = junie_sandbox::is_available();
    let has_fence = has_sandbox && junie_network::check_system().is_ok();
    let guards = Config::guards().filter(|guard| *guard != "sandbox" || has_sandbox);
    guards
        .chain(OWN_GUARDS)
        .filter(|path| !path.contains('.'))
        .chain(has_fence.then_some("sandbox.network"))
        .collect()
}

/// Whether Junie could have the terminal.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stdio {
    CarriesProtocol,
    Free,
}

pub(super) struct Served {
    session: Session,
    mode: Mode,
    pub(super) sends_diffs: bool,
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
            return Err(Error::new(junie_codes::SERVE_NEEDS_SOCKET, message));
        }
        let sends_diffs = start.diffs.unwrap_or_default();
        let calls = start.calls.unwrap_or_default();
        let builder = builder(start, mode, calls, host)?;
        let (session, init) = if calls.env {
            builder.open(host.clone()).await?
        } else {
            let session = builder.build()?;
            let init = session.prepare().await?;
            (session, init)
        };
        signals::pause_on_ctrl_z(session.control().clone())?;
        Ok((
            Self {
                session,
                mode,
                sends_diffs,
            },
            init,
        ))
    }

    pub(super) fn changes(&self) -> Changes {
        self.session.changes()
    }

    pub(super) fn mode(&self) -> Mode {
        self.mode
    }

    pub(super) async fn turn(
        &self,
        content: &Value,
        secrets: &KnownSecrets,
    ) -> Result<Turn, Error> {
        let Prompt { text, attachments } = Prompt::read(content, self.session.dir(), secrets)?;
        if self.mode == Mode::Direct && text.is_empty() {
            self.session.interactive_turn().await
        } else {
            self.session.turn_with_attachments(text, attachments).await
        }
    }
}

fn config(start: &Start) -> Result<Config, Error> {
    let mut overrides = start.other_fields.clone();
    if let Some(effort) = &start.effort {
        overrides.insert(
            "effort".to_owned(),
            effort.parse::<Effort>()?.as_str().into(),
        );
    }
    let layers = ConfigLayers::default().host_config(&start.config)?;
    // The schema is made only when there is a field to compare with it.
    let schema = (!start.other_fields.is_empty()).then(|| schemars::schema_for!(Start));
    let fields = schema
        .iter()
        .filter_map(|it| it.get("properties")?.as_object());
    let fields = fields.flat_map(|fields| fields.keys().map(String::as_str));
    let own_keys: Vec<&str> = fields.chain(OWN_GUARDS).collect();
    Ok(layers.overrides(overrides, &own_keys)?.build()?)
}

fn builder(start: Start, mode: Mode, calls: Calls, host: &Host) -> Result<SessionBuilder, Error> {
    let continuation = match start.continuation {
        None | Some(wire::Continuation::Auto) => Continuation::Auto,
        Some(wire::Continuation::Resume) => Continuation::Resume,
        Some(wire::Continuation::Create) => Continuation::Create,
        Some(wire::Continuation::Recover) => Continuation::Recover,
    };
    let mut builder = Session::builder(&start.project)
        .assets(assets(&start)?)
        .config(config(&start)?)
        .continuation(continuation)
        .mode(mode)
        .model(start.model.unwrap_or_default())
        .extra_options(start.extra_options.unwrap_or_default())
        .tools(start.tools.unwrap_or_default())
        .permissions(start.permissions.unwrap_or_default())
        .activity(start.activity.unwrap_or_default())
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
    if calls.approve {
        builder = builder.approver(host.clone());
    }
    Ok(builder)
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
