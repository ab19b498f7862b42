//! The real binary against `fake-junie`. Every key here is made up.
#![allow(
    clippy::unwrap_used,
    reason = "a helper should fail the test that calls it"
)]

mod approvals;
mod assets;
mod canary;
mod checks;
#[cfg(windows)]
mod console;
mod doctor;
// They use signals, job control and `/proc`. `processes` has the endings of every platform.
#[cfg(target_os = "linux")]
mod endings;
mod files;
mod guards;
// It needs util-linux's `script`, and Landlock.
#[cfg(target_os = "linux")]
mod guide;
mod handlers;
mod history;
mod input;
mod isolation;
// Its examples are for a Unix shell.
#[cfg(unix)]
mod manual;
#[cfg(target_os = "linux")]
mod network;
mod passed_secrets;
mod policy;
mod policy_check;
mod processes;
mod remembered;
mod replay;
mod run;
// It tries Landlock.
#[cfg(target_os = "linux")]
mod sandbox;
mod scrub;
mod serve;
mod server;
mod sessions;
mod settings;
mod stored_state;
// Windows has no start-up files.
#[cfg(unix)]
mod shell_startup;
// It needs util-linux's `script`. `console` is its counterpart.
#[cfg(target_os = "linux")]
mod terminal;
mod toolchains;
// It needs Landlock.
#[cfg(target_os = "linux")]
mod trust;
mod undo;
// The workflows are Bash, for Linux runners.
#[cfg(unix)]
mod workflows;
#[cfg(unix)]
mod worktrees;
mod world;
