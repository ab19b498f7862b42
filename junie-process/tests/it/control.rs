//! Pauses, and endings that nobody reads.

use std::time::Duration;

use junie_process::{Cause, Control, Launcher, SystemLauncher};
use tokio::time::timeout;

use crate::{SHORT, first_line, rest, sh};

#[tokio::test]
async fn a_paused_clock_fires_only_after_the_pause() {
    let control = Control::default();
    let silent = || sh("exec sleep 600").control(control.clone());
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
async fn a_suspended_child_still_saves_its_work() {
    let control = Control::default();
    let script = "trap 'echo saved; exit 0' INT; echo ready; while :; do sleep 0.05; done";
    let command = sh(script).grace(Duration::from_secs(60));
    let mut child = SystemLauncher
        .launch(command.control(control.clone()))
        .unwrap();
    first_line(&mut child).await;
    let _pause = control.suspend();
    child.stop();
    let (stdout, exit) = rest(child).await;
    assert_eq!((&stdout[..], exit.code), (&b"saved\n"[..], Some(0)));
}

#[tokio::test]
async fn a_child_that_starts_during_a_suspension_waits_for_its_end() {
    let control = Control::default();
    let pause = control.suspend();
    let command = sh("sleep 0.1").control(control.clone());
    let child = SystemLauncher.launch(command).unwrap();
    assert!(timeout(4 * SHORT, child.gone()).await.is_err());
    drop(pause);
    assert!(child.gone().await.success());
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
    let child = SystemLauncher.launch(sh("exec yes").timeout(5 * SHORT));
    let child = child.unwrap();
    assert_eq!(child.stopping().await, Cause::TimedOut);
    assert_eq!(child.gone().await.cause, Cause::TimedOut);
    let unread = rest(child).await.0.len();
    assert!((1..2 << 20).contains(&unread), "{unread} bytes");
}

#[tokio::test]
async fn a_child_that_nobody_reads_is_idle_only_if_it_could_write() {
    let launch = |script| SystemLauncher.launch(sh(script).idle_timeout(10 * SHORT));
    let held_back = launch("exec yes").unwrap();
    let silent = launch("echo one; sleep 0.3; echo two; exec sleep 600").unwrap();
    assert_eq!(silent.gone().await.cause, Cause::IdleTimedOut);
    assert!(timeout(3 * SHORT, held_back.stopping()).await.is_err());
}
