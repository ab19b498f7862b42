//! The boundary between a plan and a system's means to enforce it.

use junie_process::Confinement;

use crate::{Error, Plan};

/// Enforces plans. [`system_backend`](crate::system_backend) gives this system's own.
pub trait Backend: Send + Sync {
    /// Whether `plan` could be enforced here. Its paths need not exist yet, and nothing is written.
    ///
    /// # Errors
    ///
    /// [`Error::Unsupported`] if the system lacks the means, or another that names a path.
    fn check(&self, plan: &Plan) -> Result<(), Error>;

    /// Turns `plan` into something that confines any number of commands. Call it when the
    /// writable paths exist: one that is missing now may stay closed.
    ///
    /// # Errors
    ///
    /// [`Error::Unsupported`] if the system lacks the means, and [`Error::Rule`] if it refuses
    /// a path.
    fn confine(&self, plan: &Plan) -> Result<Confinement, Error>;
}
