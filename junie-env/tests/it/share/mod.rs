//! Shares, with a scratch home. Every credential here has `FAKE` in it, and none may be staged.

mod git;
mod home;
mod machine;
mod settings;
