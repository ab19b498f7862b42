#![doc = include_str!("../README.md")]

mod command;
mod endpoint;
mod error;
mod gate;
mod input;
mod judge;
mod native;
mod output;
mod policy;
mod relay;
mod rules;
mod shell;
mod tools;

pub use async_trait::async_trait;
pub use error::Error;
pub use gate::Gate;
pub use input::{HookContext, HookEvent, HookInput};
pub use judge::Notice;
pub use output::{Decision, HookOutput};
pub use policy::{OnAsk, Policy, PolicyConfig};
pub use relay::{Relay, relay_if_invoked};
pub use rules::Rule;
#[doc(hidden)]
pub use shell::Shell;
pub use tools::ToolFilter;

/// Why a handler has no answer. Its text becomes the reason for a denial.
pub type HandlerError = Box<dyn std::error::Error + Send + Sync>;

/// Decides about Junie's hook events. Calls may overlap.
#[async_trait]
pub trait HookHandler: Send + Sync {
    /// The answer to one event. [`HookOutput::default`] has no opinion.
    async fn handle(&self, input: &HookInput) -> Result<HookOutput, HandlerError>;
}
