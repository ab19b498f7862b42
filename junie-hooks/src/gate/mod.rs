//! The server that answers one turn's hooks, and what it tells its owner.

pub(crate) mod builder;
pub(crate) mod connections;
pub(crate) mod events;
pub(crate) mod handle;
pub(crate) mod redactor;
pub(crate) mod responder;
pub(crate) mod server;
pub(crate) mod stop_check;
pub(crate) mod summary;
pub(crate) mod tool_calls;
