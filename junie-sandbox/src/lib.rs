#![doc = include_str!("../README.md")]

mod backend;
mod error;
mod git;
#[cfg(target_os = "linux")]
mod linux;
mod plan;
mod profile;
mod route;
mod seatbelt;
mod system;

pub use backend::Backend;
pub use error::Error;
pub use git::Repository;
pub use junie_credentials::credential_paths;
pub use plan::{Access, Plan};
pub use profile::Profile;
pub use route::real_path;
pub use seatbelt::Seatbelt;
pub use system::{is_available, system_backend};
