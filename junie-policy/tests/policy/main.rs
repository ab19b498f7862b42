//! Tests of the judge. Every line in them is only judged, never run.
#![allow(
    clippy::unwrap_used,
    reason = "a helper should fail the test that calls it"
)]

mod cases;
mod inputs;
mod laws;
mod lists;
mod own_work;
mod questions;
mod rules;
mod support;
