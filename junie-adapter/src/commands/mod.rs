//! One module for each of the simpler commands.

pub(crate) mod changes;
pub(crate) mod describe;
pub(crate) mod init;
pub(crate) mod policy;
pub(crate) mod prepare;
pub(crate) mod replay;
pub(crate) mod scrub;
pub(crate) mod sessions;
