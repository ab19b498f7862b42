//! `--output-schema`: find the JSON in a report, choose the answer, and then validate it.

mod candidates;
mod choice;
mod schema;
mod sections;
mod validation;

pub use schema::OutputSchema;
pub use validation::validator_if_invoked;
