//! Signals and suspension, with children made of `sh`.

use std::time::Duration;

use junie_process::{Cause, Command, Control, Launcher, SystemLauncher, is_alive};
use tokio::time::timeout;

use crate::{SHORT, first_line, rest};

pub(crate) fn sh(script: &str) -> Command {
    Command::new("/bin/sh")
        .args(["-c", script])
        .envs([("PATH", "/usr/bin:/bin")])
        .grace(SHORT)
}

#[tokio::test]
async fn a_stop_starts_with_sigint() {
    let script = "trap 'echo saved; exit 0' INT; echo ready; while :; do sleep 0.05; done";
    let mut child = SystemLauncher
        .launch(sh(script).grace(Duration::from_secs(60)))
        .unwrap();
    first_line(&mut child).await;
    child.stop();
    let (stdout, exit) = rest(child).await;
    assert_eq!(
        (&stdout[..], exit.code, exit.cause),
        (&b"saved\n"[..], Some(0), Cause::Stopped)
    );
    assert!(!exit.success());
}

#[tokio::test]
async fn a_deaf_child_is_killed_while_its_owner_looks_away() {
    let mut child = SystemLauncher
        .launch(sh("trap '' INT TERM; echo ready; sleep 600"))
        .unwrap();
    first_line(&mut child).await;
    child.stop();
    while is_alive(child.pid()) {
        tokio::time::sleep(SHORT).await;
    }
    assert_eq!(rest(child).await.1.signal, Some(9));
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
