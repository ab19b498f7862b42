//! Variables that have to be waited for.

use async_trait::async_trait;
use junie_env::{EnvSource, Vars};

use crate::Error;

/// An [`EnvSource`] that may wait or fail, such as a vault or another process.
/// [`SessionBuilder::open`](crate::SessionBuilder::open) takes one.
#[async_trait]
pub trait AsyncEnvSource: Send + Sync {
    /// The variables as they are now. It is asked before every turn.
    ///
    /// # Errors
    ///
    /// Any error refuses the turn.
    async fn vars(&self) -> Result<Vars, Error>;
}

/// A source that answers at once.
pub(crate) struct Immediate(pub(crate) Box<dyn EnvSource>);

#[async_trait]
impl AsyncEnvSource for Immediate {
    async fn vars(&self) -> Result<Vars, Error> {
        Ok(self.0.vars())
    }
}
