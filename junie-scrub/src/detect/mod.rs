//! Finds credentials that nobody named, by their shape or by what stands before them.

pub(crate) mod assignments;
pub(crate) mod commands;
pub(crate) mod flags;
pub(crate) mod lookalikes;
pub(crate) mod names;
pub(crate) mod shapes;
pub(crate) mod text;
pub(crate) mod urls;
pub(crate) mod values;
pub(crate) mod words;
