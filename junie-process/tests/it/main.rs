//! Real children.
#![allow(clippy::unwrap_used, clippy::panic)]

mod control;
mod daemons;
// It reads `/proc`, and tries what only Linux's mark can follow.
#[cfg(target_os = "linux")]
mod marks;
// Windows has no signals, and suspends nothing.
#[cfg(unix)]
mod signals;

use std::time::Duration;

use junie_fixtures::Helper;
use junie_process::{Cause, Child, Command, Exit, Launcher, Output, SystemLauncher, is_alive};

const SHORT: Duration = Duration::from_millis(100);
/// Longer than a helper takes to start.
const LONG: Duration = Duration::from_secs(if cfg!(windows) { 5 } else { 1 });

fn command(helper: Helper) -> Command {
    let words = helper.words();
    Command::new(&words[0]).args(&words[1..]).grace(SHORT)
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
    let wrapper = Helper::new().print("wrapper\n").run_rest().words();
    let command = command(Helper::new().print_env())
        .envs([("A", "1")])
        .wrapped_in(&wrapper[0], &wrapper[1..]);
    let printed = String::from_utf8(command.output().await.unwrap().stdout).unwrap();
    // Wine gives every process these of its own.
    let is_wines =
        |line: &str| cfg!(windows) && (line.starts_with("WINE") || line.starts_with("System"));
    let lines: Vec<_> = printed.lines().filter(|line| !is_wines(line)).collect();
    assert_eq!(lines, ["wrapper", "A=1"]);
}

#[tokio::test]
async fn large_input_blocks_nothing_whether_or_not_it_is_read() {
    let input = vec![b'x'; 8 << 20];
    let echo = SystemLauncher
        .launch(command(Helper::new().print_input()).stdin(input.clone()))
        .unwrap();
    assert!(rest(echo).await.0 == input);
    let deaf = command(Helper::new().exit(3)).stdin(input);
    assert_eq!(deaf.output().await.unwrap().exit.code, Some(3));
}

#[tokio::test]
async fn capture_keeps_the_head_and_no_half_word() {
    let helper = Helper::new()
        .eprint_times("word\n", 200_000)
        .print("one two three four");
    let captured = command(helper).capture_limit(12).output().await.unwrap();
    assert_eq!(captured.exit.stderr, b"word\nword");
    assert_eq!(
        (&captured.stdout[..], captured.stdout_is_cut),
        (&b"one two"[..], true)
    );
    assert!(captured.exit.success());
}

#[tokio::test]
async fn joined_outputs_keep_their_order() {
    let helper = Helper::new().print("1").eprint("2").print("3");
    let captured = command(helper).stderr_to_stdout().output().await.unwrap();
    assert_eq!(
        (captured.stdout, captured.exit.stderr),
        (b"123".into(), vec![])
    );
}

#[cfg(windows)]
#[tokio::test]
async fn a_stop_on_windows_waits_for_no_grace() {
    let working = command(Helper::new().print("ready").hang()).grace(Duration::from_secs(3600));
    let mut child = SystemLauncher.launch(working).unwrap();
    first_line(&mut child).await;
    child.stop();
    let exit = child.gone().await;
    assert_eq!((exit.cause, exit.code), (Cause::Stopped, Some(1)));
}

#[cfg(windows)]
#[tokio::test]
async fn cmd_gets_its_line_as_written_and_never_half_of_it() {
    let cmd = |line| {
        Command::new("cmd")
            .args(["/d", "/c"])
            .shell_line(line)
            .envs([("A", "1")])
            .output()
    };
    let printed = cmd("echo \"a & b\" %A%\n").await.unwrap().stdout;
    assert_eq!(printed, b"\"a & b\" 1\r\n");
    assert!(cmd("echo a\nexit 1").await.is_err());
}

#[tokio::test]
async fn timeouts_name_themselves() {
    let chatty = command(Helper::new().chatter()).timeout(SHORT);
    assert_eq!(chatty.output().await.unwrap().exit.cause, Cause::TimedOut);
    let silent = command(Helper::new().hang()).idle_timeout(SHORT);
    assert_eq!(
        silent.output().await.unwrap().exit.cause,
        Cause::IdleTimedOut
    );
}

#[tokio::test]
async fn a_late_owner_loses_nothing_and_stops_nothing() {
    let brief = command(Helper::new().print_times("x", 9000)).idle_timeout(LONG);
    let child = SystemLauncher.launch(brief).unwrap();
    while is_alive(child.pid()) {
        tokio::time::sleep(SHORT).await;
    }
    tokio::time::sleep(LONG).await;
    child.stop();
    let (stdout, exit) = rest(child).await;
    assert_eq!((stdout.len(), exit.success()), (9000, true));
}

#[tokio::test]
async fn a_grandchild_that_holds_stdout_does_not_hold_the_owner() {
    let captured = command(Helper::new().daemon()).output().await.unwrap();
    assert!(captured.exit.success());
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
