//! A small HTTP proxy, for `CONNECT` and plain requests. It decrypts nothing.

mod body;
mod exchange;
mod message;
mod server;
mod upstream;

pub(crate) use server::{Proxy, Route};
pub use upstream::Upstream;
