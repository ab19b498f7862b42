//! Every server and socket that these tests aim at is one that they started, on loopback.
#![allow(clippy::unwrap_used, clippy::panic, reason = "helpers of tests")]

#[cfg(target_os = "linux")]
mod kernel;
#[cfg(target_os = "linux")]
mod probe;
#[cfg(target_os = "linux")]
mod proxy;
mod rules;
#[cfg(target_os = "linux")]
mod world;
