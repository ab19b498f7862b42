//! Tests of the judge. Every line in them is only judged, never run.

mod cases;
mod laws;
mod lists;
mod rules;
mod support;
