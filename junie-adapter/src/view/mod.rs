//! What people and scripts read of a turn.

pub(crate) mod changes;
mod denied;
mod human;
mod json;
mod output;
mod printer;
pub(crate) mod shell_words;
pub(crate) mod status_line;
pub(crate) mod text;

pub(crate) use human::{Detail, HumanView};
pub(crate) use json::{JsonView, push_json_line};
pub(crate) use output::{View, print, problem_line, report_refusal, say};
pub(crate) use printer::{Printer, READER_PATIENCE, Suggestion};
