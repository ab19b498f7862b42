//! Puts a turn's policy and gate together from the settings.

use std::sync::Arc;

use junie_env::Vars;
use junie_hooks::{Gate, GateBuilder, HookContext, Policy, Relay};
use junie_policy::{Places, Preset};
use junie_protocol::PermissionMode;

use crate::Error;
use crate::redactor::Redactor;
use crate::sandbox::Setup;
use crate::settings::Settings;

/// The guards whose absence in the next turn is worth a warning. Plan mode is meant to end.
pub(crate) fn lasting_guards(settings: &Settings, setup: &Setup) -> Vec<String> {
    let guards = [
        ("policy", !standing_policy(settings, None).is_empty()),
        ("sandbox", setup.sandbox.is_some()),
        ("restricted network", setup.network.is_some()),
    ];
    let present = guards.into_iter().filter(|(_, is_on)| *is_on);
    present.map(|(name, _)| name.to_owned()).collect()
}

/// The preset that the turn's calls are judged by.
pub(crate) fn preset(settings: &Settings, setup: &Setup) -> Preset {
    standing_policy(settings, preset_of_plan(settings, setup)).preset()
}

/// Without a sandbox, only this preset keeps a plan's commands from writing.
fn preset_of_plan(settings: &Settings, setup: &Setup) -> Option<Preset> {
    let is_plan = settings.options.permission_mode == PermissionMode::Plan;
    (is_plan && setup.sandbox.is_none()).then_some(Preset::ReadOnly)
}

/// `preset` replaces the config's.
fn standing_policy(settings: &Settings, preset: Option<Preset>) -> Policy {
    let mut config = settings.config().policy.clone();
    config.preset = preset.or(config.preset);
    let policy = Policy::new(config)
        .guarded_by_default()
        .mode(list_mode(settings.options.permission_mode))
        .lists(&settings.options.permissions)
        .lists(&settings.config().permissions.lists);
    settings
        .boundaries
        .handlers
        .iter()
        .cloned()
        .fold(policy, Policy::handler)
}

pub(crate) fn policy(
    settings: &Settings,
    vars: &Vars,
    setup: &Setup,
    redactor: &Redactor,
) -> Policy {
    let options = &settings.options;
    let is_plan = options.permission_mode == PermissionMode::Plan;
    let policy = standing_policy(settings, preset_of_plan(settings, setup))
        .places(setup.describe(places(settings, vars)))
        .tools(options.tools.clone())
        .plan_mode(is_plan);
    let policy = with_commands(policy, settings, &vars.without_keys(&redactor.keys), setup);
    match options.assets.mcp_servers.tool_lists() {
        lists if lists.is_empty() => policy,
        lists => policy.deny_tools(move |tool| lists.denial(tool)),
    }
}

fn with_commands(policy: Policy, settings: &Settings, vars: &Vars, setup: &Setup) -> Policy {
    let vars = setup.distrusted().environment(vars.iter());
    let policy = policy.command_env(vars.iter().map(|(name, value)| (&**name, &**value)));
    match setup.trust.commands.clone() {
        commands if commands.is_empty() => policy,
        commands => policy.trusted_commands(commands, &settings.dir.policy()),
    }
}

/// Opens the gate, with what it needs in the session's folder.
pub(crate) fn open(gate: GateBuilder, settings: &Settings, setup: &Setup) -> Result<Gate, Error> {
    if !setup.trust.commands.is_empty() {
        junie_env::files::create_dir(&settings.dir.policy())?;
    }
    Ok(gate.open(&relay(settings, setup)?)?)
}

/// The adapter may lie in the project, where Junie could replace it and answer its own hooks.
fn relay(settings: &Settings, setup: &Setup) -> Result<Relay, junie_hooks::Error> {
    let relay = &settings.boundaries.relay;
    let program = relay.program()?;
    match setup.distrusted().check("the relay", &program) {
        Ok(()) => Ok(relay.clone()),
        Err(_) => relay.copied_to(&settings.dir.assets("relay")),
    }
}

fn places(settings: &Settings, vars: &Vars) -> Places {
    let options = &settings.options;
    let mut places = Places::new(&options.project);
    if let Ok(home) = junie_env::real_home(vars) {
        places = places.home(home);
    }
    for folder in ["TMPDIR", "TEMP", "TMP"]
        .iter()
        .filter_map(|name| vars.non_blank(name))
    {
        places = places.temporary(folder);
    }
    let files = options
        .guard_files
        .iter()
        .filter_map(|file| std::path::absolute(file).ok());
    files.fold(places, Places::guard_file)
}

fn list_mode(mode: PermissionMode) -> junie_policy::Mode {
    match mode {
        PermissionMode::AcceptEdits => junie_policy::Mode::AcceptEdits,
        PermissionMode::DontAsk => junie_policy::Mode::DontAsk,
        PermissionMode::BypassPermissions => junie_policy::Mode::BypassPermissions,
        _ => junie_policy::Mode::Default,
    }
}

pub(crate) fn gate(settings: &Settings, policy: Policy, redactor: &Redactor) -> GateBuilder {
    let (options, boundaries) = (&settings.options, &settings.boundaries);
    let limits = &settings.config().limits;
    let mut context = HookContext::new(&options.project, settings.dir.name().as_str());
    context.model = settings.model().map(str::to_owned);
    context.runtime = options.runtime.clone().unwrap_or(context.runtime);

    let mut gate = Gate::builder(policy, context)
        .folder(settings.dir.gate())
        .secrets(redactor.keys.clone())
        .control(boundaries.control.clone())
        .approval_timeout(limits.approval_timeout)
        .max_tool_calls(limits.max_tool_calls.map(u64::from));
    if let Some(scrub) = &redactor.hosts_own {
        gate = gate.scrub(Arc::clone(scrub));
    }
    if let Some(approver) = &boundaries.approver {
        gate = gate.approver(Arc::clone(approver));
    }
    gate
}
