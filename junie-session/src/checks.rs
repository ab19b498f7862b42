//! Puts a turn's checks together, and shows them to the gate.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use junie_checks::{Checks, Verify};
use junie_env::{PassedSecret, Vars};
use junie_hooks::{Objection, StopCheck};
use junie_process::Launcher;

use crate::redactor::Redactor;
use crate::settings::Settings;

/// `launcher` starts the `verify` commands, which run only once the answer fits.
pub(crate) fn of_turn(
    settings: &Settings,
    vars: &Vars,
    redactor: &Redactor,
    launcher: Arc<dyn Launcher>,
) -> Checks {
    let config = settings.config();
    // A command must come out as it does in the user's own CI job.
    let names = config
        .pass_secrets
        .iter()
        .map(PassedSecret::as_str)
        .chain(["CI"]);
    let passed = names.filter_map(|name| Some((name, vars.get(name)?)));
    let commands = config.verify.iter().map(|script| {
        Verify::new(script, &settings.options.project, Arc::clone(&launcher))
            .timeout(config.limits.verify_timeout)
            .envs(passed.clone())
            .secrets(redactor.keys.clone())
    });
    let checks = Checks::new().scrub(Arc::new(redactor.clone()));
    let checks = settings
        .output_schema
        .iter()
        .cloned()
        .fold(checks, Checks::with);
    commands.fold(checks, Checks::with)
}

/// `None` if there is nothing to check, so that the gate need not open for it.
pub(crate) fn at_stop(checks: &Arc<Checks>) -> Option<Arc<dyn StopCheck>> {
    (!checks.is_empty()).then(|| Arc::new(AtStop(Arc::clone(checks))) as _)
}

struct AtStop(Arc<Checks>);

#[async_trait]
impl StopCheck for AtStop {
    async fn objection(&self, answer: Option<&str>) -> Option<Objection> {
        let failure = self.0.send_back(answer).await?;
        let headline = failure.message.lines().next().unwrap_or_default();
        Some(Objection {
            headline: headline.trim_end_matches(':').to_owned(),
            for_junie: failure.feedback,
        })
    }

    fn longest_run(&self) -> Duration {
        self.0.longest_run()
    }

    fn note_tool_run(&self) {
        self.0.note_tool_run();
    }
}
