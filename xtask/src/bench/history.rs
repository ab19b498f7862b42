//! Looking back at sessions.

use anyhow::Result;
use serde_json::json;

use super::measure::{Target, process_millis, race, report, report_growth, typical};
use super::programs::{adapter, instant_turn};
use crate::scratch::Scratch;

pub(super) fn growth() -> Result<()> {
    let session_of = |steps: usize| {
        let actions = json!([{ "Session": null }, { "Steps": steps }, { "Finish": "Done." }]);
        let scratch = Scratch::new("release", &json!({ "actions": actions }))?;
        let run = ["run", "--json", "--session=s", "go"];
        process_millis(&mut adapter(&scratch, &run)?)?;
        anyhow::Ok(scratch)
    };
    let show =
        |scratch: &Scratch| process_millis(&mut adapter(scratch, &["sessions", "show", "s"])?);
    // Both stay below the cap on a turn's steps.
    let (long, short) = (session_of(8_000)?, session_of(800)?);
    let times = race(21, || show(&long), || show(&short))?;
    report_growth("`sessions show` of 8,000 steps against 800", times);
    Ok(())
}

pub(super) fn list() -> Result<()> {
    let scratch = instant_turn()?;
    for _ in 0..1_000 {
        process_millis(&mut adapter(&scratch, &["run", "--json", "go"])?)?;
    }
    let mut list = adapter(&scratch, &["sessions", "list"])?;
    report(
        "`sessions list` of 1,000 sessions",
        typical(11, || process_millis(&mut list))? / 1000.0,
        "s",
        "",
        Target::AtMost(0.5),
    );
    Ok(())
}
