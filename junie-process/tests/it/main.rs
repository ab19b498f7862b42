//! Real children, made of `sh`.
#![cfg(unix)]
#![allow(clippy::unwrap_used, clippy::panic)]

mod control;
#[cfg(target_os = "linux")]
mod daemons;

use std::time::Duration;

use junie_process::{Cause, Child, Command, Exit, Launcher, Output, SystemLauncher, is_alive};

const SHORT: Duration = Duration::from_millis(100);

fn sh(script: &str) -> Command {
    Command::new("/bin/sh")
        .args(["-c", script])
        .envs([("PATH", "/usr/bin:/bin")])
        .grace(SHORT)
}

async fn first_line(child: &mut Child) -> String {
    match child.next_output().await {
        Output::Stdout(chunk) => String::from_utf8(chunk).unwrap().trim().to_owned(),
        Output::Exited(exit) => panic!("{exit:?}"),
    }
}

async fn rest(mut child: Child) -> (Vec<u8>, Exit) {
    let mut stdout = Vec::new();
    loop {
        match child.next_output().await {
            Output::Stdout(chunk) => stdout.extend(chunk),
            Output::Exited(exit) => return (stdout, exit),
        }
    }
}

#[tokio::test]
async fn the_environment_starts_empty_and_a_wrapper_goes_first() {
    let command = Command::new("/usr/bin/env")
        .envs([("A", "1")])
        .wrapped_in("/usr/bin/env", ["B=2"]);
    assert_eq!(command.output().await.unwrap().stdout, b"A=1\nB=2\n");
}

#[tokio::test]
async fn large_input_blocks_nothing_whether_or_not_it_is_read() {
    let input = vec![b'x'; 8 << 20];
    let echo = SystemLauncher
        .launch(sh("cat").stdin(input.clone()))
        .unwrap();
    assert!(rest(echo).await.0 == input);
    assert_eq!(
        sh("exit 3").stdin(input).output().await.unwrap().exit.code,
        Some(3)
    );
}

#[tokio::test]
async fn capture_keeps_the_head_and_no_half_word() {
    let script = "yes word | head -c 1000000 >&2; echo one two three four";
    let captured = sh(script).capture_limit(12).output().await.unwrap();
    assert_eq!(captured.exit.stderr, b"word\nword");
    assert_eq!(
        (&captured.stdout[..], captured.stdout_is_cut),
        (&b"one two"[..], true)
    );
    assert!(captured.exit.success());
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
async fn timeouts_name_themselves() {
    let chatty = sh("while :; do echo; sleep 0.01; done").timeout(SHORT);
    assert_eq!(chatty.output().await.unwrap().exit.cause, Cause::TimedOut);
    let silent = sh("exec sleep 600").idle_timeout(SHORT);
    assert_eq!(
        silent.output().await.unwrap().exit.cause,
        Cause::IdleTimedOut
    );
}

#[tokio::test]
async fn a_late_owner_loses_nothing_and_stops_nothing() {
    let child = SystemLauncher
        .launch(sh("head -c 9000 /dev/zero").idle_timeout(SHORT))
        .unwrap();
    while is_alive(child.pid()) {
        tokio::time::sleep(SHORT).await;
    }
    child.stop();
    let (stdout, exit) = rest(child).await;
    assert_eq!((stdout.len(), exit.success()), (9000, true));
}

#[tokio::test]
async fn a_grandchild_that_holds_stdout_does_not_hold_the_owner() {
    assert!(
        sh("sleep 600 & echo done")
            .output()
            .await
            .unwrap()
            .exit
            .success()
    );
}

#[tokio::test]
async fn a_missing_program_is_named() {
    let error = Command::new("/no/such/program").output().await.unwrap_err();
    assert_eq!(error.code(), "junie_spawn_error");
    assert!(
        error
            .to_string()
            .starts_with("could not start /no/such/program: ")
    );
}
