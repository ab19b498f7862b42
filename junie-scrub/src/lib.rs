#![doc = include_str!("../README.md")]

mod assignments;
mod encoding;
mod error;
mod escapes;
mod flags;
mod handover;
mod known;
mod named;
mod names;
mod pointers;
mod report;
mod scrub;
mod scrubber;
mod search;
mod shapes;
mod stream;
mod task_cache;
mod terminal;
mod text;
mod tree;
mod urls;
mod values;
mod weak;
mod words;

pub use error::Error;
pub use known::KnownSecrets;
pub use names::is_credential_name;
pub use report::{Removal, Rule, Scrubbed};
pub use scrub::{MARKER, Scrub};
pub use scrubber::Scrubber;
pub use secrecy::SecretString;
pub use stream::StreamScrubber;
pub use task_cache::TaskCache;
pub use weak::is_weak_secret;
