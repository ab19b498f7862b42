//! The smoke test of a signed-in Junie: one short turn for each thing that the adapter assumes.

mod endpoint;
mod findings;
mod hosts;
mod mcp_server;
mod shell;
mod stage;

use std::ops::ControlFlow;
use std::time::{Duration, SystemTime};

use junie_session::Error;

use self::findings::Evidence;
pub(crate) use self::mcp_server::mcp_server_if_invoked;
use self::stage::{Props, Stage};
use super::leaks;
use super::report::{Check, Report};
use super::trial::Trial;
use crate::view::status_line::StatusLine;

/// `wait` is how long the simulated person takes to answer. It breaks off if the user cancels.
pub(super) async fn check(
    mut trial: Trial<'_>,
    wait: Duration,
    status_line: &StatusLine,
    report: &mut Report,
) -> Result<ControlFlow<()>, Error> {
    let began = SystemTime::now();
    let count = Stage::ALL.len();
    status_line.say(&format!(
        "The live checks run {count} short turns with your key, in a scratch project. They cost tokens."
    ));
    let props = Props::set_up(&trial.project(), wait).await?;
    let mut can_run = true;
    for stage in Stage::ALL {
        if !can_run {
            report.add(Check::skipped(stage.name(), "the first turn failed"));
            continue;
        }
        if stage == Stage::Sandbox && !junie_sandbox::is_available() {
            report.add(Check::skipped(stage.name(), "this system has no sandbox"));
            continue;
        }
        if stage == Stage::Shell && cfg!(windows) {
            let reason = "on Windows, Junie's commands inherit its keys";
            report.add(Check::skipped(stage.name(), reason));
            continue;
        }
        if stage == Stage::Network && !can_restrict() {
            report.add(Check::skipped(
                stage.name(),
                "this system cannot restrict the network",
            ));
            continue;
        }
        status_line.busy(format!("Running the live check `{}`", stage.name()));
        let errand = stage.errand(&props, trial.sandbox)?;
        let Some(seen) = trial.turn(errand, stage.cancel_point(&props)).await? else {
            return Ok(ControlFlow::Break(()));
        };
        let evidence = Evidence::gather(stage, &seen, &props, &trial);
        let check = findings::judge(stage, &evidence);
        if stage == Stage::Turn || (check.has_failed() && report.is_ok()) {
            report.transcript = Some(seen.transcript.clone());
        }
        can_run = stage != Stage::Turn || !check.has_failed();
        report.add(check);
        if stage == Stage::Turn && can_run {
            report.add(findings::cost(&seen));
        }
    }
    report.add(match trial.secrets.is_empty() {
        true => Check::skipped("keys", "there is no key long enough to search for"),
        false => Check::of("keys", leaks::search(trial.folder(), began, trial.secrets)),
    });
    Ok(ControlFlow::Continue(()))
}

fn can_restrict() -> bool {
    junie_sandbox::is_available() && junie_network::check_system().is_ok()
}
