//! What programs do with their arguments. The facts are in `tables`; the rest reads them.

pub(crate) mod arguments;
pub(crate) mod command;
pub(crate) mod facts;
mod find;
pub(crate) mod inner;
pub(crate) mod output;
mod pattern;
mod program;
mod scripts;
mod tables;
mod tasks;
pub(crate) mod variables;
