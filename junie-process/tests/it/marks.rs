//! Descendants that leave their session, their parent and their environment behind.

use std::io::{BufRead, BufReader, Read};
use std::os::fd::AsFd;
use std::process::Stdio;
use std::time::Duration;

use junie_process::{Child, Control, Launcher, SystemLauncher};

use crate::signals::sh;
use crate::{SHORT, first_line, rest};

/// Prints the id of a process with another session, no parent and no environment.
const DAEMON: &str = "(setsid env -i sh -c 'echo $$; exec sleep 600' &); read -r _ < /dev/null";

fn state(pid: &str) -> Option<char> {
    let stat = std::fs::read_to_string(format!("/proc/{pid}/stat")).ok()?;
    stat.rsplit(") ").next()?.chars().next()
}

fn runs(pid: &str) -> bool {
    state(pid).is_some_and(|state| !"ZX".contains(state))
}

async fn with_daemon(then: &str) -> (Child, String) {
    let mut child = SystemLauncher
        .launch(sh(&format!("{DAEMON}; {then}")))
        .unwrap();
    let daemon = first_line(&mut child).await;
    assert!(runs(&daemon));
    (child, daemon)
}

#[tokio::test]
async fn a_daemon_ends_with_its_own_family_only() {
    let (stopped, first) = with_daemon("sleep 600").await;
    let (dropped, second) = with_daemon("sleep 600").await;
    stopped.stop();
    rest(stopped).await;
    assert_eq!((runs(&first), runs(&second)), (false, true));
    drop(dropped);
    assert!(!runs(&second));
}

#[tokio::test]
async fn a_daemon_ends_after_a_normal_exit() {
    let folder = tempfile::tempdir().unwrap();
    let go = folder.path().join("go");
    let (child, daemon) = with_daemon(&format!("until [ -e {go:?} ]; do sleep 0.01; done")).await;
    std::fs::write(go, "").unwrap();
    let exit = rest(child).await.1;
    assert_eq!((exit.success(), exit.ended), (true, vec!["sleep".into()]));
    assert!(!runs(&daemon));
}

#[tokio::test]
async fn one_left_over_may_save_its_work_and_a_deaf_one_is_killed() {
    let folder = tempfile::tempdir().unwrap();
    let script = "(trap 'echo >> saved; exit' TERM; touch a; while :; do sleep 1 & wait; done) &
        (trap '' TERM; touch b; exec sleep 600) & echo $!
        until [ -e a ] && [ -e b ]; do sleep 0.01; done";
    let captured = sh(script).current_dir(folder.path()).output().await;
    let deaf = String::from_utf8(captured.unwrap().stdout).unwrap();
    assert!(!runs(deaf.trim()));
    assert_eq!(std::fs::read(folder.path().join("saved")).unwrap(), b"\n");
}

#[tokio::test]
async fn a_suspension_reaches_a_daemon_and_ends_with_the_last_guard() {
    let control = Control::default();
    let command = sh(&format!("{DAEMON}; exec sleep 600")).control(control.clone());
    let mut child = SystemLauncher.launch(command).unwrap();
    let family = [first_line(&mut child).await, child.pid().to_string()];
    let is_stopped = |pid: &String| state(pid) == Some('T');

    let (first, second) = (control.suspend(), control.suspend());
    while !family.iter().all(is_stopped) {
        tokio::time::sleep(SHORT).await;
    }
    drop(first);
    assert!(family.iter().all(is_stopped));
    drop(second);
    assert!(!family.iter().any(is_stopped));
}

const OWNER: [&str; 4] = ["--ignored", "--exact", "--nocapture", "marks::owner"];

/// Its child holds its stderr, as a pipe to wait on.
#[tokio::test]
#[ignore = "the owner that other tests start"]
async fn owner() {
    let stderr = std::io::stderr().as_fd().try_clone_to_owned().unwrap();
    let command = sh(&format!("{DAEMON}; sleep 600")).hold_until_gone(stderr.into());
    let mut child = SystemLauncher.launch(command).unwrap();
    let daemon = first_line(&mut child).await;
    let mut helper = std::process::Command::new("sleep");
    helper.arg("60").stdout(Stdio::null()).stderr(Stdio::null());
    junie_process::detach(&mut helper);
    let mut helper = helper.spawn().unwrap();
    println!("\npids {} {daemon} {}", child.pid(), helper.id());
    tokio::time::sleep(Duration::from_secs(60)).await;
    helper.wait().unwrap();
}

/// Whether the owner's child, its daemon and its detached helper run. It then ends the helper.
fn running(line: &str) -> Vec<bool> {
    let pids: Vec<_> = line.split_whitespace().skip(1).collect();
    let running = pids.iter().copied().map(runs).collect();
    let mut kill = std::process::Command::new("sh");
    kill.args(["-c", "kill -9 $0", pids[2]]).status().unwrap();
    running
}

#[test]
fn only_a_detached_helper_outlives_a_killed_owner() {
    let mut owner = std::process::Command::new(std::env::current_exe().unwrap())
        .args(OWNER)
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(owner.stdout.take().unwrap()).lines();
    let pids = lines.find_map(|line| line.ok().filter(|line| line.starts_with("pids ")));
    owner.kill().unwrap();
    owner.wait().unwrap();

    let mut held_pipe = owner.stderr.take().unwrap();
    held_pipe.read_to_end(&mut Vec::new()).unwrap();
    assert_eq!(running(&pids.unwrap()), [false, false, true]);
}

#[tokio::test]
async fn the_family_of_an_owner_inside_is_ours_too() {
    let command = junie_process::Command::new(std::env::current_exe().unwrap())
        .args(OWNER)
        .envs([("PATH", "/usr/bin:/bin")]);
    let mut owner = SystemLauncher.launch(command).unwrap();
    let pids = loop {
        let text = first_line(&mut owner).await;
        if let Some(start) = text.find("pids ") {
            break text[start..].to_owned();
        }
    };
    drop(owner);
    assert_eq!(running(&pids), [false, false, true]);
}
