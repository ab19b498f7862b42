//! The `junie-adapter` program: the command line, the terminal view and `serve`.

mod cli;
mod commands;
mod doctor;
mod inputs;
mod run;
mod serve;
mod signals;
mod status;
mod trust;
mod usage;
mod view;

use std::panic::PanicHookInfo;
use std::process::ExitCode;

use junie_env::{EnvSource, ProcessEnv};
use junie_session::Error;
use junie_undo::Direction;

use crate::cli::Command;
use crate::commands::{changes, describe, init, policy, prepare, replay, scrub, sessions};
use crate::status::Status;

fn main() -> ExitCode {
    junie_session::helpers_if_invoked();
    doctor::mcp_server_if_invoked();
    std::panic::set_hook(Box::new(report_panic));

    let vars = ProcessEnv.vars();
    let secrets = vars.turn_secrets();
    let command = match usage::parse(&secrets) {
        Ok(command) => command,
        Err(status) => return status.into(),
    };
    let secrets = cli::with_secrets_of(&command.config_files(), &secrets);
    let result = match command {
        Command::Run(args) => block_on(run::run(*args, &secrets)),
        Command::Diff(args) => changes::diff(&args, &secrets),
        Command::Undo(args) => changes::restore(Direction::Undo, &args, &secrets),
        Command::Redo(args) => changes::restore(Direction::Redo, &args, &secrets),
        Command::Replay(args) => replay::replay(&args, &secrets),
        Command::Scrub(args) => scrub::scrub(&args, &vars.secrets()),
        Command::Init(args) => init::init(&args, &secrets),
        Command::Prepare(args) => block_on(prepare::prepare(&args, &secrets)),
        Command::Doctor(args) => block_on(doctor::doctor(&args, &secrets)),
        Command::Sessions(args) => block_on(sessions::sessions(&args, &secrets)),
        Command::Policy(action) => policy::policy(&action, &secrets),
        Command::Serve(args) => block_on(serve::serve(&args, &secrets)),
        Command::Capabilities => describe::capabilities(),
        Command::Schema { subject } => describe::schema(subject),
        Command::Completions { shell } => describe::completions(shell),
    };
    let status = result.unwrap_or_else(|error| {
        view::report_refusal(&error, &secrets);
        Status::Refused
    });
    status.into()
}

/// A panic's own message can quote the text that was being worked on, keys and all.
fn report_panic(panic: &PanicHookInfo<'_>) {
    let place = panic
        .location()
        .map(ToString::to_string)
        .unwrap_or_default();
    view::say(&format!(
        "error[junie_internal_error]: a bug at {place}; please report it"
    ));
}

fn block_on(command: impl Future<Output = Result<Status, Error>>) -> Result<Status, Error> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build();
    let runtime = runtime.map_err(status::out_of_resources)?;
    let result = runtime.block_on(command);
    // A read of stdin or a cancelled download may still hold a thread.
    runtime.shutdown_background();
    result
}
