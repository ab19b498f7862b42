//! `prepare`: installs and checks Junie ahead of the first turn.

use std::path::Path;

use junie_env::{EnvSource, ProcessEnv};
use junie_install::{Cli, CliProvider};
use junie_protocol::Problem;
use junie_scrub::{KnownSecrets, Scrub};
use junie_session::Error;
use serde_json::json;

use crate::cli::SetupArgs;
use crate::signals::Interrupts;
use crate::status::Status;
use crate::trust;
use crate::view::status_line::StatusLine;
use crate::view::text::printable;
use crate::view::{print, problem_line, say};

pub(crate) async fn prepare(args: &SetupArgs, secrets: &KnownSecrets) -> Result<Status, Error> {
    let mut interrupts = Interrupts::listen()?;
    let status_line = StatusLine::new();
    let provided = tokio::select! {
        provided = provide(args, status_line.clone(), secrets) => Some(provided),
        () = interrupts.next() => None,
    };
    status_line.clear();
    let cli = match provided {
        None => return Ok(Status::Cancelled),
        Some(Ok(cli)) => cli,
        Some(Err(error)) => {
            if args.json {
                let failure =
                    json!({ "error": { "code": error.code(), "message": error.to_string() } });
                let _ = print(format!("{}\n", secrets.scrub_strings(&failure)));
            }
            return Err(error);
        }
    };

    let (path, version) = (cli.executable.to_string_lossy(), &cli.version);
    if !version.is_verified() {
        let warning = Problem::warning(
            junie_codes::CLI_UNVERIFIED,
            format!("Junie {version} is unverified"),
        );
        say(&problem_line(&warning, secrets));
    }
    let line = if args.json {
        json!({ "executable": path, "version": version.to_string(), "verified": version.is_verified() }).to_string()
    } else {
        printable(&path, secrets)
    };
    Ok(Status::Success.after_writing(print(line + "\n")))
}

async fn provide(
    args: &SetupArgs,
    status_line: StatusLine,
    secrets: &KnownSecrets,
) -> Result<Cli, Error> {
    let config = args.load_config()?;
    for warning in config.warnings() {
        say(&problem_line(warning, secrets));
    }
    let folder = Path::new(".");
    trust::check_user_config(args, folder)?;
    let installer = args.installer(&config, folder);
    let installer = installer.outside(trust::where_junie_worked(&config, folder)?);
    let installer = installer.on_progress(move |progress| status_line.install(progress));
    Ok(installer.provide(&ProcessEnv.vars()).await?)
}
