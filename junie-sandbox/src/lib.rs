#![doc = include_str!("../README.md")]

mod agent;
mod backend;
mod error;
#[cfg(target_os = "linux")]
mod linux;
mod plan;
mod profile;
mod resolved;
mod route;
mod seatbelt;
mod self_test;
mod system;

pub use agent::{
    Choice, Layout, NetworkMode, Purpose, Refusal, Sandbox, SandboxConfig, SandboxMode,
};
pub use backend::Backend;
pub use error::Error;
pub use junie_credentials::credential_paths;
pub use plan::{Access, Closed, Plan};
pub use profile::Profile;
pub use route::real_path;
pub use seatbelt::Seatbelt;
pub use self_test::self_test;
pub use system::{is_available, system_backend};
