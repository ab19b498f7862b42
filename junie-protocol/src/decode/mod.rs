//! Junie's json-stream in, events and a report out.

mod decoder;
mod directive;
mod fault;
mod framing;
mod options;
mod outlet;
mod quote;
mod result;
mod surrogates;
mod turn;
mod unknown;
mod verdict;
mod wire;

pub use decoder::Decoder;
pub use directive::Directive;
