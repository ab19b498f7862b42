//! Junie's model profiles, with their keys taken out.

mod fields;
mod profile;

pub use profile::ModelProfile;
