//! Shares, with a scratch home. Every credential here has `FAKE` in it, and none may be staged.

// It drives Git through `sh`. Wine has neither.
#[cfg(unix)]
mod git;
mod home;
mod machine;
mod settings;
