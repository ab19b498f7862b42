//! The crate's tests. `junie-policy` has many more lines, with the verdict on each.

mod laws;
mod limits;
mod reading;
mod support;
