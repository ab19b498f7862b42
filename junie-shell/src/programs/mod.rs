//! What programs do with their arguments. The facts are in `tables`; the rest reads them.

pub(crate) mod arguments;
pub(crate) mod command;
pub(crate) mod facts;
mod find;
mod general_form;
pub(crate) mod inner;
mod names;
pub(crate) mod output;
mod pattern;
pub(crate) mod program;
mod scripts;
mod tables;
pub(crate) mod variables;
mod wrapped;
