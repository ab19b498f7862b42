//! `serve`: one session for a host, over JSON lines.

mod change_lines;
mod changes;
mod channel;
mod host;
mod orders;
mod prompt;
mod server;
mod start;
pub(crate) mod wire;
mod wording;

pub(crate) use server::serve;
