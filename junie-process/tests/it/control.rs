//! Pauses, and endings that nobody reads.

use std::time::Duration;

use junie_fixtures::Helper;
use junie_process::{Cause, Control, Launcher, SystemLauncher};
use tokio::time::timeout;

use crate::{LONG, SHORT, command, rest};

#[tokio::test]
async fn a_paused_clock_fires_only_after_the_pause() {
    let control = Control::default();
    let silent = || command(Helper::new().hang()).control(control.clone());
    let (all, idle) = (control.pause_clocks(), control.pause_idle_clock());
    let timed = SystemLauncher.launch(silent().timeout(SHORT)).unwrap();
    let idling = SystemLauncher.launch(silent().idle_timeout(SHORT)).unwrap();
    assert!(timeout(3 * SHORT, timed.stopping()).await.is_err());

    drop(all);
    assert_eq!(timed.gone().await.cause, Cause::TimedOut);
    assert!(timeout(3 * SHORT, idling.stopping()).await.is_err());
    drop(idle);
    assert_eq!(idling.gone().await.cause, Cause::IdleTimedOut);
}

#[tokio::test]
async fn a_suspension_is_ready_when_nobody_defers_it() {
    let control = Control::default();
    let deferral = control.defer_suspension();
    assert!(
        timeout(3 * SHORT, control.ready_to_suspend())
            .await
            .is_err()
    );
    drop(deferral);
    assert!(
        timeout(Duration::ZERO, control.ready_to_suspend())
            .await
            .is_ok()
    );
}

#[tokio::test]
async fn a_timeout_ends_a_child_that_nobody_reads_and_its_output_is_kept() {
    let child = SystemLauncher.launch(command(Helper::new().flood()).timeout(LONG));
    let child = child.unwrap();
    assert_eq!(child.stopping().await, Cause::TimedOut);
    assert_eq!(child.gone().await.cause, Cause::TimedOut);
    let unread = rest(child).await.0.len();
    assert!((1..2 << 20).contains(&unread), "{unread} bytes");
}

#[tokio::test]
async fn a_child_that_nobody_reads_is_idle_only_if_it_could_write() {
    let launch = |helper| SystemLauncher.launch(command(helper).idle_timeout(LONG));
    let held_back = launch(Helper::new().flood()).unwrap();
    let two_lines = Helper::new().print("one\n").sleep(3 * SHORT).print("two\n");
    let silent = launch(two_lines.hang()).unwrap();
    assert_eq!(silent.gone().await.cause, Cause::IdleTimedOut);
    assert!(timeout(3 * SHORT, held_back.stopping()).await.is_err());
}
