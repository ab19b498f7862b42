#![doc = include_str!("../README.md")]

mod approval;
mod builder;
mod command;
mod config;
mod endpoint;
mod error;
mod events;
mod gate;
mod handler;
mod input;
mod native;
mod opinion;
mod output;
mod payload;
mod policy;
mod questions;
mod redactor;
mod relay;
mod remembered;
mod responder;
mod server;
mod shell;
mod stop_check;
mod summary;
mod tool_calls;
mod tool_filter;
mod unknown_keys;
mod wire;

pub use approval::{Answer, Approver, Question, QuestionSource};
pub use async_trait::async_trait;
pub use builder::GateBuilder;
pub use config::{OnAsk, PolicyConfig, Rule};
pub use error::Error;
pub use events::{GateEvent, JudgedCall, Notice};
pub use gate::Gate;
pub use handler::{HandlerError, HookHandler};
pub use input::{HookContext, HookEvent, HookInput};
pub use output::{Decision, HookOutput};
pub use policy::Policy;
pub use relay::{Relay, relay_if_invoked};
pub use remembered::Remembered;
#[doc(hidden)]
pub use shell::Shell;
pub use stop_check::{Objection, StopCheck};
pub use tool_filter::ToolFilter;
