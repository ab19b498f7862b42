//! The real binary against `fake-junie`. Every key here is made up.
#![allow(
    clippy::unwrap_used,
    reason = "a helper should fail the test that calls it"
)]

#[cfg(unix)]
mod approvals;
mod assets;
#[cfg(unix)]
mod canary;
#[cfg(unix)]
mod checks;
#[cfg(unix)]
mod doctor;
#[cfg(target_os = "linux")]
mod endings;
mod files;
#[cfg(unix)]
mod guards;
#[cfg(unix)]
mod handlers;
mod history;
mod isolation;
// Its examples are for a Unix shell.
#[cfg(unix)]
mod manual;
#[cfg(unix)]
mod policy;
mod policy_check;
#[cfg(unix)]
mod processes;
mod replay;
mod run;
#[cfg(target_os = "linux")]
mod sandbox;
mod scrub;
#[cfg(unix)]
mod serve;
#[cfg(unix)]
mod server;
mod sessions;
mod settings;
// It needs util-linux's `script`.
#[cfg(target_os = "linux")]
mod terminal;
#[cfg(unix)]
mod toolchains;
#[cfg(unix)]
mod workflows;
mod world;
