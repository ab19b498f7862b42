//! `doctor`: checks the set-up, and with `--live` Junie itself.

mod commands;
mod hooks;
mod leaks;
mod live;
mod report;
mod sandbox;
mod setup;
mod tools;
mod trial;
mod watcher;

use junie_scrub::KnownSecrets;
use junie_session::Error;

pub(crate) use self::live::mcp_server_if_invoked;
use self::report::{Check, Report};
use crate::cli::DoctorArgs;
use crate::signals::Interrupts;
use crate::status::Status;
use crate::view::status_line::StatusLine;

pub(crate) async fn doctor(args: &DoctorArgs, secrets: &KnownSecrets) -> Result<Status, Error> {
    let mut interrupts = Interrupts::listen()?;
    let status_line = StatusLine::new();
    let report = examine(args, &status_line, &mut interrupts, secrets).await;
    status_line.clear();
    Ok(report?.map_or(Status::Cancelled, |report| {
        report.print(args.setup.json, secrets)
    }))
}

/// `None` after a cancel.
async fn examine(
    args: &DoctorArgs,
    status_line: &StatusLine,
    interrupts: &mut Interrupts,
    secrets: &KnownSecrets,
) -> Result<Option<Report>, Error> {
    status_line.busy("Checking the set-up");
    let mut report = Report::default();
    let ready = tokio::select! {
        ready = setup::check(args, &mut report) => ready,
        () = interrupts.next() => return Ok(None),
    };
    match ready.filter(|_| report.is_ok()) {
        _ if !args.live => {}
        None => report.add(Check::skipped("live", "fix what failed above first")),
        Some((config, cli)) => {
            let project = args.place.project();
            let trial = trial::Trial::new(config, cli, &project, secrets, interrupts)?;
            if live::check(trial, args.wait, status_line, &mut report)
                .await?
                .is_break()
            {
                return Ok(None);
            }
        }
    }
    Ok(Some(report))
}
