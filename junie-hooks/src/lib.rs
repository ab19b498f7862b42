#![doc = include_str!("../README.md")]

mod approval;
mod error;
mod gate;
mod handler;
mod native;
mod policy;
mod relay;

pub use approval::question::{Answer, Approver, Question, QuestionSource};
pub use approval::remembered::Remembered;
pub use async_trait::async_trait;
pub use error::Error;
pub use gate::builder::GateBuilder;
pub use gate::connections::Connections;
pub use gate::events::{GateEvent, JudgedCall, Notice};
pub use gate::handle::Gate;
pub use gate::stop_check::{Objection, StopCheck};
pub use handler::contract::{HandlerError, HookHandler};
pub use handler::input::{HookContext, HookEvent, HookInput};
pub use handler::output::HookOutput;
pub use junie_policy::{Decision, Rule};
pub use policy::config::{OnAsk, PolicyConfig};
pub use policy::sources::Policy;
pub use policy::tool_filter::ToolFilter;
pub use relay::program::{Relay, relay_if_invoked};
pub use relay::shell::Shell;
