//! Scrubs JSON documents in place.

pub(crate) mod context;
pub(crate) mod reader;
pub(crate) mod rewriter;
pub(crate) mod task_cache;
pub(crate) mod walk;
