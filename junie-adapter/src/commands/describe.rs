//! `capabilities`, `schema` and `completions`: the adapter describes itself.

use clap::CommandFactory;
use junie_env::AUTH_VARIABLES;
use junie_policy::Preset;
use junie_protocol::{AgentMode, CliVersion, Effort, Event, Mode, PermissionMode, Provider};
use junie_session::sandbox::SandboxMode;
use junie_session::{Config, Error};
use junie_share::Share;
use schemars::generate::SchemaSettings;
use serde_json::{Value, json};

use crate::cli::{Cli, SchemaSubject};
use crate::serve::wire::{Approval, PROTOCOL_VERSION, Request, Response};
use crate::status::Status;
use crate::view::print;

pub(crate) fn capabilities() -> Result<Status, Error> {
    let diagnostics = junie_codes::ALL.iter().filter(|code| code.is_diagnostic());
    print_json(&json!({
        "adapter": "junie",
        "version": env!("CARGO_PKG_VERSION"),
        "serveProtocol": PROTOCOL_VERSION,
        "verifiedCli": CliVersion::verified_builds(),
        "modes": Mode::ALL,
        "efforts": Effort::ALL,
        "providers": Provider::ALL,
        "agentModes": AgentMode::ALL,
        "permissionModes": PermissionMode::ALL,
        "presets": names(Preset::ALL),
        "sandboxModes": names(SandboxMode::ALL),
        "shares": names(Share::ALL),
        "authVariables": AUTH_VARIABLES,
        "diagnostics": diagnostics.map(|code| code.name).collect::<Vec<_>>(),
        "hooks": {
            "SessionStart": true,
            "PreToolUse": true,
            "Stop": true,
            "StopFailure": true,
            "SessionEnd": true,
            "UserPromptSubmit": false,
            "PostToolUse": false,
            "PermissionRequest": false,
        },
        "features": {
            "resume": true,
            "usage": true,
            "mcp": true,
            "skills": true,
            "agents": true,
            "historyImport": false,
            "tokenDeltas": false,
            "subagentTrees": false,
            "nativePlanMode": false,
            "modelServiceRouting": false,
            "sandbox": junie_sandbox::is_available(),
            "approvals": true,
            "history": true,
            "outputSchema": true,
            "verify": true,
        },
    }))
}

pub(crate) fn schema(subject: SchemaSubject) -> Result<Status, Error> {
    let mut of_input = SchemaSettings::draft07().for_deserialize().into_generator();
    let mut of_output = SchemaSettings::draft07().for_serialize().into_generator();
    let schema = match subject {
        SchemaSubject::Config => of_input.into_root_schema_for::<Config>().to_value(),
        SchemaSubject::Events => of_output.into_root_schema_for::<Event>().to_value(),
        SchemaSubject::Serve => {
            let lines = [
                of_input.subschema_for::<Request>(),
                of_output.subschema_for::<Response>(),
            ];
            // A reply's `result` can be anything, so nothing else refers to this.
            of_input.subschema_for::<Approval>();
            let mut definitions = of_input.take_definitions(true);
            definitions.extend(of_output.take_definitions(true));
            json!({
                "$schema": of_input.settings().meta_schema,
                "title": "ServeLine",
                "description": format!("A line of `junie-adapter serve`, protocol {PROTOCOL_VERSION}."),
                "anyOf": lines,
                "definitions": definitions,
            })
        }
    };
    print_json(&schema)
}

pub(crate) fn completions(shell: clap_complete::Shell) -> Result<Status, Error> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "junie-adapter", &mut script);
    Ok(Status::Success.after_writing(print(script)))
}

fn names(words: &[impl ToString]) -> Vec<String> {
    words.iter().map(ToString::to_string).collect()
}

fn print_json(value: &Value) -> Result<Status, Error> {
    Ok(Status::Success.after_writing(print(format!("{value:#}\n"))))
}
