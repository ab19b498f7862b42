//! The one resolver of proxies: for Junie's JVM, for its commands and for downloads.

mod address;
mod config;
mod exemption;
mod jvm_properties;
mod restricted;
mod routes;

pub use config::{NetworkConfig, Proxy};
