#![doc = include_str!("../README.md")]

mod decode;
mod detect;
mod error;
mod json;
mod known;
mod pointers;
mod report;
mod scrub;
mod scrubber;

pub use detect::names::is_credential_name;
pub use error::Error;
pub use json::task_cache::TaskCache;
pub use known::secrets::KnownSecrets;
pub use known::stream::StreamScrubber;
pub use known::weak::is_weak_secret;
pub use report::{Removal, Rule, Scrubbed};
pub use scrub::{MARKER, Scrub};
pub use scrubber::Scrubber;
pub use secrecy::SecretString;
